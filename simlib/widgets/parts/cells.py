"""Which notebook cell made a panel, so that running that cell again lets the old one go."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any, Protocol
from weakref import WeakSet

from IPython import get_ipython


class Owned(Protocol):
    made_in: str | None
    shown_in: set[str | None]

    def stop(self) -> None: ...

    def close(self) -> None: ...


_panels: WeakSet[Owned] = WeakSet()
_replaced: list[Owned] = []  # Made by an earlier run of the cell that is running.
_running: str | None = None
_made = 0
_shell: Any = None


def running_cell() -> str | None:
    """A name for the cell that is running, which stays the same from run to run and from kernel to kernel."""
    global _shell
    if (shell := get_ipython()) and shell is not _shell:  # The first panel is made in the middle of a cell.
        _shell = shell
        shell.events.register("pre_run_cell", _before_cell)
        shell.events.register("post_run_cell", _after_cell)
        _start(_request().get("metadata", {}).get("cellId"), shell.history_manager.input_hist_raw[-1])
    return _running


def adopt(panel: Owned) -> str:
    """Returns a name for the panel's place in the notebook, or nothing outside a cell."""
    global _made
    panel.made_in = running_cell()
    _panels.add(panel)
    _made += 1
    return f"{panel.made_in} {_made}" if panel.made_in else ""


def _request() -> Mapping[str, Any]:
    return getattr(_shell, "parent_header", None) or {}


def _start(cell_id: str | None, source: str) -> None:
    global _running, _made
    _running, _made = cell_id or hashlib.sha256(source.strip().encode()).hexdigest()[:16], 0


def _before_cell(info: Any) -> None:
    _start(info.cell_id, info.raw_cell)
    gone = {_running, *_request().get("metadata", {}).get("deletedCells", [])}
    _replaced[:] = [panel for panel in _panels if panel.made_in in gone and panel.shown_in <= gone]
    for panel in _replaced:
        panel.stop()


def _after_cell(_: object) -> None:
    """A panel whose output has gone is closed, unless the user still has it in a variable."""
    global _running
    named = {id(value) for value in _variables()} if _replaced else set()
    for panel in _replaced:
        if panel.shown_in and id(panel) not in named:
            panel.close()
            _panels.discard(panel)
    _replaced.clear()
    _running = None


def _variables() -> Iterator[object]:
    for name, value in list(_shell.user_ns.items()):
        if not name.startswith("_") and name != "Out":
            yield value
            if type(value) in (list, tuple, dict):
                yield from value.values() if isinstance(value, dict) else value
