"""Progress and cancelling. Long work reports its steps here, and whoever started it decides what shows."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

import tqdm.auto

from simlib.core.system import interrupts

Watcher = Callable[[str, float], None]

_QUIET_SECONDS = 1

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(Exception):
    """Raised by a watcher to stop the work that it watches."""


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    """Send (label, share done) of the work in this block to `watcher` in place of a bar."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def progress(label: str, total: int, unit: str) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with each number of steps done. Interrupts and cancels are raised from it."""
    watcher, start, done, bar = _watcher.get(), time.monotonic(), 0, None

    def step(count: int) -> None:
        nonlocal done, bar
        interrupts.check()
        done += count
        if watcher:
            watcher(label, done / max(total, 1))
        elif bar is not None:
            bar.update(count)
        elif time.monotonic() - start > _QUIET_SECONDS:  # Not sooner: in a notebook each bar is ten widgets.
            bar = stack.enter_context(_bar(label, total, done, unit))

    # Work inside this work gets no bar of its own, but can still be cancelled.
    with interrupts.deferred(), ExitStack() as stack, watched(lambda *_: step(0)):
        yield step


@contextmanager
def _bar(label: str, total: int, done: int, unit: str) -> Iterator[tqdm.tqdm]:
    """A bar that leaves nothing behind, however the work ends."""
    looks = {"desc": label, "initial": done, "unit": f" {unit}", "leave": False, "disable": None}
    # A single step would stand at 0% until it is over, so it shows only the time that it has taken.
    looks |= (
        {"total": total, "unit_scale": total > 9_999} if total > 1 else {"bar_format": "{desc}: {elapsed}"}
    )
    if tqdm.autonotebook.tqdm is tqdm.tqdm:
        with tqdm.auto.tqdm(**looks) as bar:
            yield bar
        return

    from IPython.display import display

    # Closing the widget would leave its first state, as text, in the saved notebook.
    with tqdm.auto.tqdm(display=False, **looks) as bar:
        output = display(bar.container, display_id=True)
        try:
            yield bar
        finally:
            output.update({"text/plain": ""}, raw=True)
