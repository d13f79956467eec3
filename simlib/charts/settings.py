"""The charts' look, as settings of matplotlib that hold only for the thread that is drawing.

`matplotlib.rc_context` changes the settings of the whole process, and then puts back the old ones. From a
widget's thread that would restyle a user's own plot, and undo whatever they had set in the meantime.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import matplotlib

INK, MUTED, GRID = "#1f2328", "#59636e", "#e4e7eb"

_STYLE = {
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,  # A dollar sign in a user's name is only a dollar sign.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.axisbelow": True,
    "grid.color": GRID,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "svg.hashsalt": "simlib",
}
_DEFAULTS = {key: matplotlib.rcParamsDefault[key] for key in matplotlib.rcParamsDefault if key != "backend"}
_SETTINGS = _DEFAULTS | dict(matplotlib.RcParams(_STYLE))

_is_drawing: ContextVar[bool] = ContextVar("is_drawing", default=False)
_one_at_a_time = threading.RLock()  # matplotlib is not safe in two threads.


class _PerThread(matplotlib.RcParams):
    """Gives our settings to the thread that is drawing, and the user's to all others."""

    def __getitem__(self, key: Any) -> Any:
        if _is_drawing.get() and key in _SETTINGS:
            return _SETTINGS[key]
        return matplotlib.RcParams.__getitem__(self, key)  # Not `super`: the drawing may just have ended.


@contextmanager
def styled() -> Iterator[None]:
    """matplotlib reads its one `rcParams` everywhere, so that is a `_PerThread` until the block ends."""
    with _one_at_a_time:
        usual, token = type(matplotlib.rcParams), _is_drawing.set(True)
        try:
            matplotlib.rcParams.__class__ = _PerThread
            yield
        finally:
            matplotlib.rcParams.__class__ = usual
            _is_drawing.reset(token)
