"""What all charts share: the page, its footnote, the colours, and bytes that repeat."""

import hashlib
import io
import json
import textwrap
from collections.abc import Callable, Iterator
from functools import wraps
from itertools import cycle
from typing import Any, Concatenate, ParamSpec

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.container import Container
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox, offset_copy

from simlib.charts.settings import MUTED, styled
from simlib.core.game.game import game_named, rules_from
from simlib.core.inputs.checks import brief, one_of
from simlib.core.inputs.files import PathLike, as_path, write_file
from simlib.core.measures.measure import UNFINISHED

P = ParamSpec("P")
Handle = Artist | Container  # What stands for a series in a legend.

# Okabe and Ito's palette, which colour-blind readers can tell apart.
STRATEGY_COLOURS = {
    "random": "#8f8f8f",
    "child": "#CC79A7",
    "greedy": "#E69F00",
    "runner": "#E69F00",
    "careful": "#56B4E9",
    "coached": "#AA4499",
    "expert": "#0072B2",
    "master": "#009E73",
    "optimal": "#009E73",
    "clairvoyant": "#2b2b2b",
}
OTHER_COLOURS = ("#332288", "#D55E00", "#44AA99", "#882255", "#999933", "#117733", "#CC6677", "#6699CC")
_SHARING = 3  # More series of one strategy than this are hard to tell apart by their dashes alone.
WIDTH = 9.0
INNER_WIDTH = WIDTH - 0.3  # Inches between the margins.
LINE_HEIGHT = 0.18  # Inches, for a line of a panel's title or of a row's name.

_UNDATED: dict[str, dict[str, None]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None},
}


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
        stamped = metadata | {"Title": self.title, "Subject" if kind == "pdf" else "Description": self.stamp}
        with styled():
            self._settle()
            self.savefig(buffer, format=kind, dpi=dpi, metadata=stamped)
        return buffer.getvalue()

    def _settle(self) -> None:
        """Lay the page out once and for all. The solver's last digits vary, and would reach the SVG's ids."""
        if isinstance(engine := self.get_layout_engine(), ConstrainedLayoutEngine):
            engine.execute(self)
            self.set_layout_engine("none")
            for axes in self.axes:
                axes.set_position(Bbox(axes.get_position(original=True).get_points().round(5)))

    def make_room(self, inches: float) -> None:
        """Lengthen the page, and give all of the new room to its panels. Call this before `legend`."""
        engine: Any = self.get_layout_engine()
        left, bottom, width, height = engine.get()["rect"]
        old = self.get_figheight()
        new = old + inches
        self.set_figheight(new)
        engine.set(rect=(left, bottom * old / new, width, (height * old + inches) / new))

    def save(self, path: PathLike) -> None:
        """Write a PNG, SVG or PDF file, by its ending."""
        write_file(path, self.render(as_path(path).suffix.lower().lstrip("."), dpi=150))

    def _repr_png_(self) -> bytes:
        return self.render()


Draw = Callable[Concatenate[pd.DataFrame, P], Chart]


def chart(source: str, *columns: str, game: str | None = None) -> Callable[[Draw[P]], Draw[P]]:
    """For a function that draws a table from `source`, with these columns, and perhaps of one `game`."""

    def decorate(draw: Draw[P]) -> Draw[P]:
        @wraps(draw)
        def checked(table: pd.DataFrame, *args: P.args, **kwargs: P.kwargs) -> Chart:
            expected = f"charts.{draw.__name__} draws a table from {source}"
            if not isinstance(table, pd.DataFrame):
                raise ValueError(f"{expected}, not {brief(table)}")
            if missing := [name for name in columns if name not in table]:
                raise ValueError(f"{expected}, and this one has no column {missing[0]!r}")
            if table.empty:
                raise ValueError(f"{expected}, and this one has no rows")
            if game and (table.game_name != game).any():
                raise ValueError(f"{expected}, for {game_named(game).title} only")
            with styled():
                return draw(table, *args, **kwargs)

        return checked

    return decorate


def text_width(text: str, size: float, *, bold: bool = False) -> float:
    """Return the width of a text's longest line, in inches."""
    font = FontProperties(size=size, weight="bold" if bold else "normal")
    # A letter that the typeface lacks is set in another font later, so a wide one stands in for it.
    glyph_of = get_font(findfont(font)).get_char_index
    text = "".join(letter if letter == "\n" or glyph_of(ord(letter)) else "W" for letter in text)
    sizes = [text_to_path.get_text_width_height_descent(line, font, False) for line in text.split("\n")]
    return max(points for points, _, _ in sizes) / 72


def wrapped(text: str, letters: int, inches: float, size: float, *, bold: bool = False) -> list[str]:
    """Break a text into lines of at most so many letters, or fewer if those would be wider than `inches`."""
    lines = textwrap.wrap(text, letters)
    while letters > 1 and text_width("\n".join(lines), size, bold=bold) > inches:
        letters = letters * 19 // 20
        lines = textwrap.wrap(text, letters)
    return lines


def page(table: pd.DataFrame, title: str, height: float, note: str = "") -> Chart:
    """An empty chart with its title, and a footnote that says where the numbers come from."""
    heading = wrapped(title, 84, INNER_WIDTH, 12.5, bold=True)
    footnote = wrapped(f"{note} {_source(table)}".strip(), 130, INNER_WIDTH, 8.5)
    above, below = 0.2 + 0.23 * len(heading), 0.14 + 0.15 * len(footnote)
    height += above + below
    figure = Chart(figsize=(WIDTH, height))
    figure.table, figure.title = table, title
    figure.set_layout_engine("constrained", rect=(0.008, below / height, 0.98, 1 - (above + below) / height))
    # Both keep their distance from the edge in inches, if the page is lengthened.
    lowered, raised = (offset_copy(figure.transFigure, figure, y=inches) for inches in (-0.12, 0.08))
    figure.text(0.012, 1, "\n".join(heading), size=12.5, weight="bold", va="top", transform=lowered)
    figure.text(0.012, 0, "\n".join(footnote), size=8.5, color=MUTED, transform=raised)
    return figure


def _source(table: pd.DataFrame) -> str:
    sampled = table[table.games > 0]
    sizes = " to ".join(f"{games:,}" for games in sorted({sampled.games.min(), sampled.games.max()}))
    cells = pd.concat([sampled.seed, sampled.get("against_seed")]).dropna().unique()
    seeds = {int(seed) for cell in cells for seed in str(cell).removesuffix(".0").split(" and ")}
    sentences = [f"{sizes} games a set-up, seed {' and '.join(map(str, sorted(seeds)))}, 95% intervals"]
    if UNFINISHED in table and (share := table[UNFINISHED].max()) > 0:
        bounds = ", so some values are only bounds" if table.value.isna().any() else ""
        sentences.append(f"Up to {100 * share:.3g}% of a set-up's games did not end{bounds}")
    sentences += table["note"].dropna().unique().tolist() if "note" in table else []
    return " ".join(f"{sentence}." for sentence in (*sentences, *_caveats(table)) if sentence)


def _caveats(table: pd.DataFrame) -> Iterator[str]:
    """What each game in the table says of its own numbers, such as which board they are for."""
    for name, rows in table.groupby("game_name"):
        texts = pd.concat([rows.get("against_rules"), rows.rules]).dropna().unique()
        yield game_named(name).caveat_for(
            [rules_from({"game": name, "rules": json.loads(text)}) for text in texts]
        )


def series_styles(table: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame, str, int]]:
    """Each series' label, rows and colour, and how many before it had that colour."""
    groups = list(table.groupby("series", sort=False))
    own = [_strategy_colour(label, rows) for label, rows in groups]
    others, used = cycle(OTHER_COLOURS), []
    for (label, rows), colour in zip(groups, own, strict=True):
        used.append(colour if colour and own.count(colour) <= _SHARING else next(others))
        yield series_name(label), rows, used[-1], used.count(used[-1]) - 1


def _strategy_colour(label: object, rows: pd.DataFrame) -> str | None:
    names = set(rows.strategies[rows.games > 0]) or set(rows.strategies)
    return STRATEGY_COLOURS.get(str(label)) or (None if len(names) > 1 else STRATEGY_COLOURS.get(names.pop()))


def colour_of(strategy: str) -> str:
    """Anything else gets a neutral one."""
    return STRATEGY_COLOURS.get(strategy, "#7f9bb3")


def amount(number: float, unit: str) -> str:
    """Return such words as "1 minute" or "2.5 minutes"."""
    return f"1 {unit}" if number == 1 else f"{number:g} {unit}s"


def series_name(label: object) -> str:
    return "clairvoyant (sees the piles)" if label == "clairvoyant" else str(label)


def legend(figure: Chart, handles: dict[str, Handle]) -> None:
    labels = ["\n".join(wrapped(label, 120, INNER_WIDTH - 0.5, 10)) for label in handles]
    across = max(1, min(len(labels), 112 // (max(map(len, labels)) + 6)))
    if sum(len(label) + 7 for label in labels) < 112:
        across = len(labels)
    lines = sum(label.count("\n") for label in labels) - (-len(labels) // across)
    engine: Any = figure.get_layout_engine()
    left, bottom, width, height = engine.get()["rect"]
    engine.set(rect=(left, bottom, width, height - (0.1 + 0.21 * lines) / figure.get_figheight()))
    corner = (left, bottom + height)
    keys: list[Any] = list(handles.values())  # matplotlib takes containers too, though its types do not.
    figure.legend(keys, labels, loc="upper left", ncols=across, borderaxespad=0, bbox_to_anchor=corner)
