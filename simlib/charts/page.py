"""What surrounds a chart's panels: the figure itself, its title, its legend and its footnote.

Lengths are in inches, unless they are said to be in letters.
"""

import hashlib
import io
import json
from collections.abc import Callable
from functools import wraps
from math import ceil
from typing import Any, Concatenate, ParamSpec

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.container import Container
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Bbox, offset_copy

from simlib.charts.colours import MUTED
from simlib.charts.settings import chart_settings
from simlib.charts.text import LABEL_SIZE, SMALL_SIZE, TITLE_SIZE, wrap_text
from simlib.core.game.game import game_named, rules_from_setup
from simlib.core.inputs.checks import look_up_choice, short_repr
from simlib.core.inputs.files import PathLike, as_path, write_file
from simlib.core.measures.measure import UNFINISHED

LegendHandles = dict[str, Artist | Container]  # Each label in a legend, with the drawing that stands for it.

PAGE_WIDTH = 9.0
INNER_WIDTH = PAGE_WIDTH - 0.3  # The width between the margins.

# So many letters fit across the page.
_TITLE_LETTERS = 84
_FOOTNOTE_LETTERS = 130
_LEGEND_LABEL_LETTERS = 120
_LEGEND_ROW_LETTERS = 112

# Each kind of file leaves out these entries, so that the same chart always gives the same bytes.
_BLANK_METADATA: dict[str, dict[str, None]] = {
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
        """The table's digest. Each file holds it, so a check can tell whether it shows today's table."""
        csv = self.table.to_csv(lineterminator="\n")
        table_digest = hashlib.sha256(csv.encode()).hexdigest()
        return f"Table {table_digest[:16]}"

    def render(self, kind: str = "png", dpi: int = 110) -> bytes:
        """Return the bytes of a "png", "svg" or "pdf" file."""
        blank_metadata = look_up_choice("kind of figure", kind, _BLANK_METADATA)
        stamp_key = "Subject" if kind == "pdf" else "Description"
        metadata = blank_metadata | {"Title": self.title, stamp_key: self.stamp}
        buffer = io.BytesIO()
        with chart_settings():
            self._freeze_layout()
            self.savefig(buffer, format=kind, dpi=dpi, metadata=metadata)
        return buffer.getvalue()

    def save(self, path: PathLike) -> None:
        """Write a PNG, SVG or PDF file, by its ending."""
        kind = as_path(path).suffix.lower().lstrip(".")
        write_file(path, self.render(kind, dpi=150))

    def _repr_png_(self) -> bytes:
        return self.render()

    def _freeze_layout(self) -> None:
        """Lay the page out once and for all. The solver's last digits vary, and would reach the SVG's ids."""
        engine = self.get_layout_engine()
        if not isinstance(engine, ConstrainedLayoutEngine):
            return
        engine.execute(self)
        self.set_layout_engine("none")
        for axes in self.axes:
            corners = axes.get_position(original=True).get_points()
            axes.set_position(Bbox(corners.round(5)))


P = ParamSpec("P")
ChartFunction = Callable[Concatenate[pd.DataFrame, P], Chart]


def draws_table_from(
    source: str, *columns: str, game: str | None = None
) -> Callable[[ChartFunction[P]], ChartFunction[P]]:
    """Decorate a chart's function, so that it checks its table and draws with our settings.

    The table must have these `columns` and, if a `game` is named, be of that game alone. An error names
    `source` as the place where such a table comes from.
    """

    def decorate(draw: ChartFunction[P]) -> ChartFunction[P]:
        @wraps(draw)
        def check_and_draw(table: pd.DataFrame, *args: P.args, **kwargs: P.kwargs) -> Chart:
            expected = f"charts.{draw.__name__} draws a table from {source}"
            if not isinstance(table, pd.DataFrame):
                raise ValueError(f"{expected}, not {short_repr(table)}")
            for column in columns:
                if column not in table:
                    raise ValueError(f"{expected}, and this one has no column {column!r}")
            if table.empty:
                raise ValueError(f"{expected}, and this one has no rows")
            if game and (table.game_name != game).any():
                raise ValueError(f"{expected}, for {game_named(game).title} only")
            with chart_settings():
                return draw(table, *args, **kwargs)

        return check_and_draw

    return decorate


def new_page(table: pd.DataFrame, title: str, panels_height: float, remark: str = "") -> Chart:
    """Return an empty chart with its title and its footnote.

    The footnote begins with the `remark`, and then says where the table's numbers come from.
    """
    footnote = f"{remark} {_describe_source(table)}".strip()
    title_lines = wrap_text(title, _TITLE_LETTERS, INNER_WIDTH, TITLE_SIZE, bold=True)
    footnote_lines = wrap_text(footnote, _FOOTNOTE_LETTERS, INNER_WIDTH, SMALL_SIZE)
    title_height = 0.2 + 0.23 * len(title_lines)
    footnote_height = 0.14 + 0.15 * len(footnote_lines)
    text_height = title_height + footnote_height
    height = panels_height + text_height

    figure = Chart(figsize=(PAGE_WIDTH, height))
    figure.table = table
    figure.title = title
    # The layout's rectangle holds the panels. It is (left, bottom, width, height), in shares of the page.
    rectangle = (0.008, footnote_height / height, 0.98, 1 - text_height / height)
    figure.set_layout_engine("constrained", rect=rectangle)

    # These offsets are in inches, so the texts keep their distance from the edge if the page is lengthened.
    below_top = offset_copy(figure.transFigure, figure, y=-0.12)
    above_bottom = offset_copy(figure.transFigure, figure, y=0.08)
    figure.text(
        0.012, 1, "\n".join(title_lines), size=TITLE_SIZE, weight="bold", va="top", transform=below_top
    )
    figure.text(0.012, 0, "\n".join(footnote_lines), size=SMALL_SIZE, color=MUTED, transform=above_bottom)
    return figure


def lengthen_page(figure: Chart, inches: float) -> None:
    """Lengthen the page, and give all of the new space to its panels. Call this before `add_legend`."""
    engine: Any = figure.get_layout_engine()
    left, bottom, width, height = engine.get()["rect"]
    old_length = figure.get_figheight()
    new_length = old_length + inches
    figure.set_figheight(new_length)
    new_bottom = bottom * old_length / new_length
    new_height = (height * old_length + inches) / new_length
    engine.set(rect=(left, new_bottom, width, new_height))


def add_legend(figure: Chart, handles: LegendHandles) -> None:
    """Put a legend under the title, in space that is taken from the panels."""
    labels = [
        "\n".join(wrap_text(label, _LEGEND_LABEL_LETTERS, INNER_WIDTH - 0.5, LABEL_SIZE)) for label in handles
    ]
    columns = _legend_columns(labels)
    line_breaks = sum(label.count("\n") for label in labels)
    lines = ceil(len(labels) / columns) + line_breaks
    legend_height = 0.1 + 0.21 * lines

    engine: Any = figure.get_layout_engine()
    left, bottom, width, height = engine.get()["rect"]
    engine.set(rect=(left, bottom, width, height - legend_height / figure.get_figheight()))
    top_left = (left, bottom + height)
    artists: list[Any] = list(handles.values())  # matplotlib takes containers too, though its types do not.
    figure.legend(artists, labels, loc="upper left", ncols=columns, borderaxespad=0, bbox_to_anchor=top_left)


def _legend_columns(labels: list[str]) -> int:
    """Return how many entries fit side by side. An entry's symbol and gaps take six or seven letters."""
    if sum(len(label) + 7 for label in labels) < _LEGEND_ROW_LETTERS:
        return len(labels)
    widest_entry = max(len(label) for label in labels) + 6
    return max(1, min(len(labels), _LEGEND_ROW_LETTERS // widest_entry))


def _describe_source(table: pd.DataFrame) -> str:
    """Return sentences that say where a table's numbers come from, and what to beware of."""
    sentences = [_describe_sample(table)]
    unfinished = table[UNFINISHED].max() if UNFINISHED in table else 0
    if unfinished > 0:
        consequence = ", so some values are only bounds" if table.value.isna().any() else ""
        sentences.append(f"Up to {100 * unfinished:.3g}% of a set-up's games did not end{consequence}")
    if "note" in table:
        sentences += table["note"].dropna().unique().tolist()
    sentences += _game_caveats(table)
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def _describe_sample(table: pd.DataFrame) -> str:
    """Return such words as "2,000 games a set-up, seed 1, 95% intervals"."""
    sampled = table[table.games > 0]  # An exact value has no games.
    sizes = sorted({sampled.games.min(), sampled.games.max()})
    seeds: set[int] = set()
    for cell in pd.concat([sampled.seed, sampled.get("against_seed")]).dropna().unique():
        # A cell holds one seed, which may have become a float, or several, as in "1 and 2".
        seeds.update(int(seed) for seed in str(cell).removesuffix(".0").split(" and "))

    sizes_text = " to ".join(f"{size:,}" for size in sizes)
    seeds_text = " and ".join(str(seed) for seed in sorted(seeds))
    return f"{sizes_text} games a set-up, seed {seeds_text}, 95% intervals"


def _game_caveats(table: pd.DataFrame) -> list[str]:
    """Return what each game in the table says of its own numbers, such as which board they are for."""
    caveats = []
    for game_name, rows in table.groupby("game_name"):
        rules_as_json = pd.concat([rows.get("against_rules"), rows.rules]).dropna().unique()
        all_rules = [
            rules_from_setup({"game": game_name, "rules": json.loads(text)}) for text in rules_as_json
        ]
        caveats.append(game_named(game_name).caveat_for(all_rules))
    return caveats
