"""Progress and cancelling. Long work reports its steps here, and whoever started it decides what shows."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tqdm.auto import tqdm

Watcher = Callable[[str, float], None]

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
    """Yield a function to call with each number of steps done. A bar appears after a second."""
    watcher = _watcher.get()
    done = 0
    with tqdm(
        desc=label,
        total=total,
        unit=f" {unit}",
        unit_scale=total > 9_999,
        delay=1,
        leave=False,
        disable=True if watcher else None,
    ) as bar:

        def step(count: int) -> None:
            nonlocal done
            done += count
            bar.update(count)
            if watcher:
                watcher(label, done / max(total, 1))

        # Work inside this work gets no bar of its own, but can still be cancelled.
        with watched(lambda *_: step(0)):
            yield step
