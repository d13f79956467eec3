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

from simlib.charts.colours import GRID, INK, MUTED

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
    "svg.hashsalt": "simlib",  # Without a fixed salt, an SVG's ids would differ each time.
}
_DEFAULTS = {key: matplotlib.rcParamsDefault[key] for key in matplotlib.rcParamsDefault if key != "backend"}
_SETTINGS = _DEFAULTS | dict(matplotlib.RcParams(_STYLE))

_is_drawing: ContextVar[bool] = ContextVar("is_drawing", default=False)
_drawing_lock = threading.RLock()  # matplotlib is not safe in two threads.


class _PerThreadParams(matplotlib.RcParams):
    """Settings that are ours in the thread that is drawing, and the user's in all others."""

    def __getitem__(self, key: Any) -> Any:
        if _is_drawing.get() and key in _SETTINGS:
            return _SETTINGS[key]
        # `super()` would fail if the drawing has just ended in another thread, which changes our class back.
        return matplotlib.RcParams.__getitem__(self, key)


@contextmanager
def chart_settings() -> Iterator[None]:
    """Use our settings in this thread until the block ends.

    matplotlib reads its one `rcParams` object everywhere, so we change that object's class for a while.
    """
    with _drawing_lock:
        usual_class = type(matplotlib.rcParams)
        token = _is_drawing.set(True)
        try:
            matplotlib.rcParams.__class__ = _PerThreadParams
            yield
        finally:
            matplotlib.rcParams.__class__ = usual_class
            _is_drawing.reset(token)
