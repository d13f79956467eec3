"""Short tracebacks in a notebook: the message and the user's own lines, without ours.

They are for our refusals, which are the ValueErrors that simlib raises on purpose, and for interrupts of our
work. Every other error is left to IPython, and `%tb` and `%debug` still have the whole traceback.
"""

import dis
import linecache
import sys
from functools import partial, wraps
from traceback import walk_tb
from types import FrameType
from typing import Any, NamedTuple

from simlib.core.inputs.origins import is_simlib_frame, is_simlib_module, is_users_frame

_MAX_LINES = 8  # A rule that calls itself without end would give thousands.


class _Line(NamedTuple):
    """A line of the user's code."""

    place: str  # For example, "Cell In[3], line 7, in after_turn".
    source: str


def shorten_tracebacks() -> None:
    """Wrap IPython's `showtraceback`, since its `set_custom_exc` would displace another library's handler."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        return
    show_traceback = shell.showtraceback

    @wraps(show_traceback)
    def show_short_traceback(*arguments: Any, **options: Any) -> Any:
        error = sys.exception()  # Under `%tb` there is none.
        if error is None or not (_is_our_refusal(error) or _interrupts_our_work(error)):
            return show_traceback(*arguments, **options)
        # If an error has a method of this name, IPython shows the lines that it returns.
        vars(error)["_render_traceback_"] = partial(_short_traceback, error, shell)
        try:
            return show_traceback(*arguments, **options)
        finally:
            del vars(error)["_render_traceback_"]

    shell.showtraceback = show_short_traceback


def _is_our_refusal(error: BaseException) -> bool:
    """Return whether we raised this ValueError on purpose. One from numpy in a line of ours is a bug."""
    innermost = error.__traceback__
    if not isinstance(error, ValueError) or not innermost:
        return False
    if is_simlib_module(type(error).__module__):
        return True
    while innermost.tb_next:
        innermost = innermost.tb_next
    frame = innermost.tb_frame
    instruction = dis.opname[frame.f_code.co_code[innermost.tb_lasti]]
    return is_simlib_frame(frame) and instruction == "RAISE_VARARGS"


def _interrupts_our_work(error: BaseException) -> bool:
    if not isinstance(error, KeyboardInterrupt):
        return False
    return any(is_simlib_frame(frame) for frame, _ in walk_tb(error.__traceback__))


def _short_traceback(error: BaseException, shell: Any) -> list[str]:
    """Return one line, or else each of the user's lines on the way to the error, and then the message."""
    lines = [_describe_line(frame, number, shell) for frame, number in _users_frames(error)]
    lines = list(dict.fromkeys(lines))[-_MAX_LINES:]

    is_interrupt = isinstance(error, KeyboardInterrupt)
    what_happened = f"stopped. {error}" if is_interrupt else str(error)
    message = f"{type(error).__name__}: {what_happened}".strip()

    if lines and (is_interrupt or len(lines) == 1):
        return [f"{message} [{lines[-1].place}]"]
    return [*(f"{line.place}: {line.source}" for line in lines), message]


def last_users_line(error: BaseException) -> str:
    """Return the user's line in which an error arose, with its number, or "" if it arose in none."""
    for frame, number in reversed(_users_frames(error)):
        source = linecache.getline(frame.f_code.co_filename, number or 0).strip()
        return f"Line {number}, in {frame.f_code.co_name}: {source}".removesuffix(": ")
    return ""


def _describe_line(frame: FrameType, number: int | None, shell: Any) -> _Line:
    """Return a line's place and its source. An interrupt at the end of a loop may have no line number."""
    file = frame.f_code.co_filename
    function = frame.f_code.co_name
    place = " ".join(shell.compile.format_code_name(file) or [file])
    if number is not None:
        place += f", line {number}"
    if function != "<module>":
        place += f", in {function}"
    return _Line(place, linecache.getline(file, number or 0).strip())


def _users_frames(error: BaseException) -> list[tuple[FrameType, int]]:
    """Return the user's frames and line numbers, from the cell down to whatever first went wrong."""
    frames: list[tuple[FrameType, int]] = []
    visited: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in visited:
        visited.append(cause)
        frames += [(frame, number) for frame, number in walk_tb(cause.__traceback__) if is_users_frame(frame)]
        cause = cause.__cause__ or cause.__context__
    return frames
