"""Which notebook cell made each panel, so that running the cell again stops and closes the old panel.

A cell's name is the id that Jupyter gives it, or else a digest of its source. Either stays the same from run
to run and from kernel to kernel.
"""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any, Protocol
from weakref import WeakSet

from IPython import get_ipython


class TrackedPanel(Protocol):
    """What this module needs of a panel. None in place of a cell's name means outside any cell."""

    home_cell: str | None  # The cell that made the panel.
    showing_cells: set[str | None]  # The cells in whose output it has been shown.

    def stop(self) -> None: ...

    def close(self) -> None: ...


class CellTracker:
    """A listener to IPython's events, which knows the running cell and the panels of every cell."""

    def __init__(self) -> None:
        self._shell: Any = None
        self._panels: WeakSet[TrackedPanel] = WeakSet()
        self._running_cell: str | None = None
        self._panels_made = 0  # The number that the running cell has made so far.
        self._outdated_panels: list[TrackedPanel] = []  # Their cell is running again, or has been deleted.

    def running_cell(self) -> str | None:
        """Return the name of the cell that is running, if any."""
        shell = get_ipython()
        if shell and shell is not self._shell:
            self._listen_to(shell)
        return self._running_cell

    def register(self, panel: TrackedPanel) -> str:
        """Track a new panel. Return a name for its place in the notebook, or "" outside a cell."""
        panel.home_cell = self.running_cell()
        self._panels.add(panel)
        self._panels_made += 1
        return f"{panel.home_cell} {self._panels_made}" if panel.home_cell else ""

    def _listen_to(self, shell: Any) -> None:
        self._shell = shell
        shell.events.register("pre_run_cell", self._before_cell)
        shell.events.register("post_run_cell", self._after_cell)
        # The first panel is made in the middle of a cell, whose `pre_run_cell` has already passed.
        source = shell.history_manager.input_hist_raw[-1]
        self._enter_cell(self._request_metadata().get("cellId"), source)

    def _request_metadata(self) -> Mapping[str, Any]:
        """Return what the browser sent with its request to run the cell."""
        request = getattr(self._shell, "parent_header", None) or {}
        return request.get("metadata", {})

    def _enter_cell(self, cell_id: str | None, source: str) -> None:
        self._running_cell = cell_id or hashlib.sha256(source.strip().encode()).hexdigest()[:16]
        self._panels_made = 0

    def _before_cell(self, info: Any) -> None:
        """Stop each panel that was made and shown only in cells whose output has now gone."""
        self._enter_cell(info.cell_id, info.raw_cell)
        cleared_cells = {self._running_cell, *self._request_metadata().get("deletedCells", [])}
        self._outdated_panels = [
            panel
            for panel in self._panels
            if panel.home_cell in cleared_cells and panel.showing_cells <= cleared_cells
        ]
        for panel in self._outdated_panels:
            panel.stop()

    def _after_cell(self, _: object) -> None:
        """Close each panel whose output has gone, unless the user still has it in a variable."""
        if self._outdated_panels:
            ids_in_use = {id(value) for value in self._users_values()}
            for panel in self._outdated_panels:
                if panel.showing_cells and id(panel) not in ids_in_use:
                    panel.close()
                    self._panels.discard(panel)
        self._outdated_panels = []
        self._running_cell = None

    def _users_values(self) -> Iterator[object]:
        """Yield the value of each of the user's variables, and the items of any list, tuple or dict."""
        for name, value in list(self._shell.user_ns.items()):
            if name.startswith("_") or name == "Out":  # IPython keeps earlier outputs in these.
                continue
            yield value
            if type(value) is dict:
                yield from value.values()
            elif type(value) in (list, tuple):
                yield from value


CELL_TRACKER = CellTracker()
