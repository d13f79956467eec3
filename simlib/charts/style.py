"""What all charts share: the page, its footnote, the colours, and bytes that repeat."""

import hashlib
import io
import textwrap
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from itertools import cycle
from typing import Any, ParamSpec

import matplotlib.style
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Bbox

from simlib.core.checks import one_of
from simlib.core.files import PathLike, as_path, write_file
from simlib.summ_herum.board import RECONSTRUCTION

P = ParamSpec("P")

INK, MUTED, GRID = "#1f2328", "#59636e", "#e4e7eb"
# Okabe and Ito's palette, which colour-blind readers can tell apart.
STRATEGY_COLOURS = {
    "random": "#8f8f8f",
    "child": "#CC79A7",
    "greedy": "#E69F00",
    "runner": "#E69F00",
    "careful": "#56B4E9",
    "expert": "#0072B2",
    "master": "#009E73",
    "optimal": "#009E73",
    "clairvoyant": "#2b2b2b",
}
OTHER_COLOURS = ("#332288", "#D55E00", "#44AA99", "#882255", "#999933")
WIDTH = 9.0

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
_UNDATED: dict[str, Any] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None},
}
_drawing = threading.RLock()  # matplotlib's settings are global, and it is not safe in two threads.


@contextmanager
def _styled() -> Iterator[None]:
    with _drawing, matplotlib.style.context(["default", _STYLE]):
        yield


class Chart(Figure):
    """A matplotlib Figure that shows itself in a notebook, and keeps the `table` that it draws."""

    table: pd.DataFrame
    title: str

    @property
    def stamp(self) -> str:
        """Written into each file, so that a check can tell whether a figure shows today's table."""
        return f"Table {hashlib.sha256(self.table.to_csv(lineterminator=chr(10)).encode()).hexdigest()[:16]}"

    def render(self, kind: str = "png", dpi: int = 110) -> bytes:
        buffer, metadata = io.BytesIO(), one_of("kind of figure", kind, _UNDATED)
        metadata = metadata | {"Title": self.title, "Subject" if kind == "pdf" else "Description": self.stamp}
        with _styled():
            self._settle()
            self.savefig(buffer, format=kind, dpi=dpi, metadata=metadata)
        return buffer.getvalue()

    def _settle(self) -> None:
        """Lay the page out once and for all. The solver's last digits vary, and would reach the SVG's ids."""
        if isinstance(engine := self.get_layout_engine(), ConstrainedLayoutEngine):
            engine.execute(self)
            self.set_layout_engine("none")
            for axes in self.axes:
                axes.set_position(Bbox(axes.get_position(original=True).get_points().round(5)))

    def save(self, path: PathLike) -> None:
        """Write a PNG, SVG or PDF file, by its ending."""
        write_file(path, self.render(as_path(path).suffix.lower().lstrip("."), dpi=150))

    def _repr_png_(self) -> bytes:
        return self.render()


def chart(draw: Callable[P, Chart]) -> Callable[P, Chart]:
    @wraps(draw)
    def styled(*args: P.args, **kwargs: P.kwargs) -> Chart:
        with _styled():
            return draw(*args, **kwargs)

    return styled


def page(table: pd.DataFrame, title: str, height: float, note: str = "") -> Chart:
    """An empty chart with its title, and a footnote that says where the numbers come from."""
    heading, footnote = textwrap.wrap(title, 84), textwrap.wrap(f"{note} {_source(table)}".strip(), 138)
    above, below = 0.2 + 0.23 * len(heading), 0.14 + 0.15 * len(footnote)
    height += above + below
    figure = Chart(figsize=(WIDTH, height))
    figure.table, figure.title = table, title
    figure.set_layout_engine("constrained", rect=(0.008, below / height, 0.98, 1 - (above + below) / height))
    figure.text(0.012, 1 - 0.12 / height, "\n".join(heading), size=12.5, weight="bold", va="top")
    figure.text(0.012, 0.08 / height, "\n".join(footnote), size=8.5, color=MUTED)
    return figure


def _source(table: pd.DataFrame) -> str:
    if "games" not in table:  # A single game.
        return f"{RECONSTRUCTION}." * (table.attrs["game"] == "summ_herum")
    sampled = table[table.games > 0]
    sizes = " to ".join(f"{games:,}" for games in sorted({sampled.games.min(), sampled.games.max()}))
    seeds = " and ".join(str(seed) for seed in sorted(set(sampled.seed)))
    source = f"{sizes} games a set-up, seed {seeds}, 95% intervals."
    return f"{source} {RECONSTRUCTION}." if (table.game_name == "summ_herum").any() else source


def looks(table: pd.DataFrame, series: str) -> Iterator[tuple[str, pd.DataFrame, str, int]]:
    """Each series' label, rows and colour, and how many before it had that colour."""
    others, used = cycle(OTHER_COLOURS), []
    for label, rows in table.groupby(series, sort=False):
        names = set(rows.strategies[rows.games > 0]) or set(rows.strategies)
        colour = STRATEGY_COLOURS.get(str(label)) or (len(names) == 1 and STRATEGY_COLOURS.get(names.pop()))
        used.append(colour or next(others))
        yield shown(label), rows, used[-1], used.count(used[-1]) - 1


def shown(label: Any) -> str:
    return "clairvoyant (sees the piles)" if label == "clairvoyant" else str(label)


def legend(figure: Chart, handles: dict[str, Any]) -> None:
    labels = [textwrap.fill(label, 120) for label in handles]
    across = max(1, min(len(labels), 112 // (max(map(len, labels)) + 6)))
    if sum(len(label) + 7 for label in labels) < 112:
        across = len(labels)
    lines = sum(label.count("\n") for label in labels) - (-len(labels) // across)
    engine: Any = figure.get_layout_engine()
    left, bottom, width, height = engine.get()["rect"]
    engine.set(rect=(left, bottom, width, height - (0.1 + 0.21 * lines) / figure.get_figheight()))
    corner = (left, bottom + height)
    figure.legend(
        list(handles.values()), labels, loc="upper left", ncols=across, borderaxespad=0, bbox_to_anchor=corner
    )
