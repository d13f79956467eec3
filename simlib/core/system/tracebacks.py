"""How a notebook shows our refusals and interrupts: the message and the user's own lines, without ours.

Every other error is left to IPython, and `%tb` and `%debug` still have the whole traceback.
"""

import dis
import linecache
import site
import sys
import sysconfig
from functools import partial, wraps
from pathlib import Path
from traceback import walk_tb
from types import FrameType
from typing import Any

_LIBRARIES = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
_MOST_PLACES = 8  # A rule that calls itself without end has thousands.


def shorten_tracebacks() -> None:
    """Wrap IPython's `showtraceback`, since its `set_custom_exc` would displace another library's handler."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        return
    show = shell.showtraceback

    @wraps(show)
    def show_briefly(*arguments: Any, **options: Any) -> Any:
        error = sys.exception()  # Under `%tb` there is none.
        if error is None or not (_is_our_refusal(error) or _interrupts_our_work(error)):
            return show(*arguments, **options)
        vars(error)["_render_traceback_"] = partial(_brief_traceback, error, shell)
        try:
            return show(*arguments, **options)
        finally:
            del vars(error)["_render_traceback_"]

    shell.showtraceback = show_briefly


def _is_our_refusal(error: BaseException) -> bool:
    """Whether we raised this ValueError on purpose. One from numpy in a line of ours is a bug."""
    if not isinstance(error, ValueError) or not (last := error.__traceback__):
        return False
    if _is_our_module(type(error).__module__):
        return True
    while last.tb_next:
        last = last.tb_next
    instruction = dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]]
    return _is_our_frame(last.tb_frame) and instruction == "RAISE_VARARGS"


def _interrupts_our_work(error: BaseException) -> bool:
    frames = (frame for frame, _ in walk_tb(error.__traceback__))
    return isinstance(error, KeyboardInterrupt) and any(map(_is_our_frame, frames))


def _is_our_module(name: str) -> bool:
    return name.partition(".")[0] == "simlib"


def _is_our_frame(frame: FrameType) -> bool:
    return _is_our_module(frame.f_globals.get("__name__", ""))


def _is_users_frame(frame: FrameType) -> bool:
    file = Path(frame.f_globals.get("__file__") or frame.f_code.co_filename)
    return not _is_our_frame(frame) and not any(map(file.is_relative_to, _LIBRARIES))


def _brief_traceback(error: BaseException, shell: Any) -> list[str]:
    """Return one line, or else each of the user's lines on the way to the error, and then the message."""
    places = [_describe_line(frame, number, shell) for frame, number in _users_frames(error)]
    places = list(dict.fromkeys(places))[-_MOST_PLACES:]
    is_interrupt = isinstance(error, KeyboardInterrupt)
    message = f"{type(error).__name__}: {'stopped. ' if is_interrupt else ''}{error}".strip()
    if places and (is_interrupt or len(places) == 1):
        last_place, _ = places[-1]
        return [f"{message} [{last_place}]"]
    return [*(f"{place}: {source}" for place, source in places), message]


def _describe_line(frame: FrameType, number: int | None, shell: Any) -> tuple[str, str]:
    """Return a line's place and its source. An interrupt at the end of a loop may have no line number."""
    file, function = frame.f_code.co_filename, frame.f_code.co_name
    place = " ".join(shell.compile.format_code_name(file) or [file])
    if number is not None:
        place += f", line {number}"
    if function != "<module>":
        place += f", in {function}"
    return place, linecache.getline(file, number or 0).strip()


def _users_frames(error: BaseException) -> list[tuple[FrameType, int]]:
    """Return the user's frames and line numbers, from the cell down to whatever first went wrong."""
    frames: list[tuple[FrameType, int]] = []
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in chain:
        chain.append(link)
        frames += [(frame, number) for frame, number in walk_tb(link.__traceback__) if _is_users_frame(frame)]
        link = link.__cause__ or link.__context__
    return frames
