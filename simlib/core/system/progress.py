"""Progress and cancelling. Long work reports its steps here, and whoever started it decides what shows."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from simlib.core.system import interrupts

if TYPE_CHECKING:
    from tqdm import tqdm

Watcher = Callable[[str, float], None]  # It is called with the work's label and the share that is done.

# Work that ends sooner than this gets no bar, since in a notebook each bar is ten widgets.
_QUIET_SECONDS = 1

_CURRENT_WATCHER: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(Exception):
    """A watcher raises this to stop the work that it watches."""


@contextmanager
def watch_progress(watcher: Watcher) -> Iterator[None]:
    """Send the progress of the work in this block to `watcher`, and show no bar."""
    token = _CURRENT_WATCHER.set(watcher)
    try:
        yield
    finally:
        _CURRENT_WATCHER.reset(token)


@contextmanager
def progress(label: str, total: int, unit: str) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with each number of steps done. Interrupts and cancels are raised from it."""
    watcher = _CURRENT_WATCHER.get()
    start = time.monotonic()
    done = 0
    bar = None

    def advance(steps: int) -> None:
        nonlocal done, bar
        interrupts.check()
        done += steps
        if watcher:
            watcher(label, done / max(total, 1))
        elif bar is not None:
            bar.update(steps)
        elif time.monotonic() - start > _QUIET_SECONDS:
            bar = stack.enter_context(_show_bar(label, total, done, unit))

    def watch_inner_work(inner_label: str, share: float) -> None:
        """Work inside this work gets no bar of its own. It is named beside this one, and can be cancelled."""
        if bar is not None:
            bar.set_postfix_str(f"{inner_label}: {share:.0%}", refresh=False)
        advance(0)

    with interrupts.defer(), ExitStack() as stack, watch_progress(watch_inner_work):
        yield advance


@contextmanager
def _show_bar(label: str, total: int, done: int, unit: str) -> Iterator["tqdm"]:
    """Show a bar that leaves nothing behind, however the work ends."""
    import tqdm.auto  # It is slow to import, and short work shows no bar.

    options = {"desc": label, "initial": done, "unit": f" {unit}", "leave": False, "disable": None}
    options["miniters"] = 0  # It is redrawn even if only the work inside it has moved on.
    if total > 1:
        options |= {"total": total, "unit_scale": total > 9_999}
    else:
        # A single step would stand at 0% until it is over, so it shows only the time that it has taken.
        options["bar_format"] = "{desc}: {elapsed}{postfix}"

    is_in_notebook = tqdm.autonotebook.tqdm is not tqdm.tqdm
    if not is_in_notebook:
        with tqdm.auto.tqdm(**options) as bar:
            yield bar
        return

    from IPython.display import display

    # Only closing the widget would leave its first state, as text, in the saved notebook. So it is shown in
    # an output that can be blanked.
    with tqdm.auto.tqdm(display=False, **options) as bar:
        output = display(bar.container, display_id=True)
        try:
            yield bar
        finally:
            output.update({"text/plain": ""}, raw=True)
