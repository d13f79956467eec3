"""Ctrl-C and the stop button, raised only where it is safe.

Python raises KeyboardInterrupt between any two bytecodes. Inside the compiler, a lock or a destructor, that
corrupts something or is swallowed. So long work defers the interrupt, and raises it between its steps.
"""

import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

PATIENCE = 5  # Seconds. If the first interrupt has waited so long, a second is raised wherever it falls.


class _Handler:
    def __init__(self) -> None:
        self.heard_at: float | None = None
        self.at_once = False
        self.remark = ""

    def __call__(self, signal_number: int, frame: FrameType | None) -> None:
        self.heard_at = self.heard_at or time.monotonic()
        if self.at_once or time.monotonic() - self.heard_at > PATIENCE:
            self.at_once = False  # The clearing up that follows is not to be interrupted.
            raise KeyboardInterrupt(self.remark)


_handler: _Handler | None = None


def _active() -> _Handler | None:
    """Signals reach only the main thread."""
    return _handler if threading.current_thread() is threading.main_thread() else None


def check() -> None:
    """Raise an interrupt that was deferred, or that something swallowed."""
    if (handler := _active()) and handler.heard_at:
        raise KeyboardInterrupt(handler.remark)


@contextmanager
def deferred(remark: str = "") -> Iterator[None]:
    """Hold an interrupt back until `check` or the end of the block. `remark` goes in its message."""
    global _handler
    on_main_thread = threading.current_thread() is threading.main_thread()
    if _active() or not on_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        with _switched(at_once=False, remark=remark):  # A handler of the user's own is left in place.
            yield
        return
    handler = _Handler()
    handler.remark = remark
    signal.signal(signal.SIGINT, handler)
    _handler = handler
    try:
        yield
    except KeyboardInterrupt:
        handler.heard_at = None  # It has been raised, so it must not be raised again below.
        raise
    finally:
        _restore()
        if handler.heard_at:
            raise KeyboardInterrupt(remark)


@contextmanager
def allowed() -> Iterator[None]:
    """Raise an interrupt at once. For users' own code, which may never come back to a `check`."""
    with _switched(at_once=True):
        yield


@contextmanager
def _switched(*, at_once: bool, remark: str = "") -> Iterator[None]:
    if not (handler := _active()):
        yield
        return
    before = handler.at_once, handler.remark
    try:
        handler.at_once, handler.remark = at_once, handler.remark or remark
        check()
        yield
        check()
    finally:
        handler.at_once, handler.remark = before[0] and not handler.heard_at, before[1]


def _restore() -> None:
    global _handler
    if _handler:
        _handler = None
        signal.signal(signal.SIGINT, signal.default_int_handler)


if hasattr(os, "register_at_fork"):  # A worker that is forked in the middle of a block never leaves it.
    os.register_at_fork(after_in_child=_restore)
