"""Raising the interrupt of Ctrl-C or the stop button only where it is safe.

Python raises KeyboardInterrupt between any two bytecodes. Inside the compiler, a lock or a destructor, that
corrupts something or is swallowed. So long work runs in a `defer` block, and calls `check` between its steps.
"""

import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

MAX_WAIT_SECONDS = 5  # If the first interrupt has waited so long, a second is raised wherever it falls.


class _Handler:
    """The handler of SIGINT while a `defer` block runs."""

    def __init__(self, remark: str) -> None:
        self.remark = remark  # The message of the KeyboardInterrupt.
        self.received_at: float | None = None  # When the first interrupt came, if one has.
        self.raises_at_once = False

    def __call__(self, signal_number: int, frame: FrameType | None) -> None:
        if not self.received_at:
            self.received_at = time.monotonic()
        if self.raises_at_once or time.monotonic() - self.received_at > MAX_WAIT_SECONDS:
            self.raises_at_once = False  # The clearing up that follows is not to be interrupted.
            raise KeyboardInterrupt(self.remark)


_handler: _Handler | None = None


def check() -> None:
    """Raise an interrupt that was deferred, or that something swallowed."""
    handler = _active_handler()
    if handler and handler.received_at:
        raise KeyboardInterrupt(handler.remark)


@contextmanager
def defer(remark: str = "") -> Iterator[None]:
    """Hold an interrupt back until `check` or the end of the block. `remark` goes in its message."""
    global _handler
    if not _can_install_handler():
        with _set_mode(raises_at_once=False, remark=remark):
            yield
        return

    handler = _Handler(remark)
    signal.signal(signal.SIGINT, handler)
    _handler = handler
    try:
        yield
    except KeyboardInterrupt:
        handler.received_at = None  # It has been raised, so it must not be raised again below.
        raise
    finally:
        _remove_handler()
        if handler.received_at:
            raise KeyboardInterrupt(remark)


@contextmanager
def allow() -> Iterator[None]:
    """Raise an interrupt at once. This is for users' own code, which may never come back to a `check`."""
    with _set_mode(raises_at_once=True):
        yield


@contextmanager
def _set_mode(*, raises_at_once: bool, remark: str = "") -> Iterator[None]:
    """Change how our handler acts during the block, if it is active. An outer block's remark is kept."""
    handler = _active_handler()
    if not handler:
        yield
        return

    outer_raises_at_once = handler.raises_at_once
    outer_remark = handler.remark
    try:
        handler.remark = outer_remark or remark
        handler.raises_at_once = raises_at_once
        check()
        yield
        check()
    finally:
        handler.raises_at_once = outer_raises_at_once and not handler.received_at
        handler.remark = outer_remark


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _active_handler() -> _Handler | None:
    """Return our handler, if it is installed and this is the main thread, which alone gets signals."""
    return _handler if _is_main_thread() else None


def _can_install_handler() -> bool:
    """Return whether Python's default handler is there to replace. A user's own is left in place."""
    if not _is_main_thread() or _handler:
        return False
    return signal.getsignal(signal.SIGINT) is signal.default_int_handler


def _remove_handler() -> None:
    global _handler
    if _handler:
        _handler = None
        signal.signal(signal.SIGINT, signal.default_int_handler)


if hasattr(os, "register_at_fork"):  # A worker that is forked in the middle of a block never leaves it.
    os.register_at_fork(after_in_child=_remove_handler)
