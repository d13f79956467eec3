"""Charts about Summ herum's board, and about the family of plausible boards."""

import json
from collections.abc import Mapping
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch

from simlib.charts.colours import INK, MUTED, coloured_series
from simlib.charts.page import Chart, LegendHandles, add_legend, draws_table_from, new_page
from simlib.charts.plots import REFERENCE_LINE
from simlib.charts.scales import Scale, set_scale, value_labels
from simlib.charts.text import SMALL_SIZE
from simlib.summ_herum import Rules
from simlib.summ_herum.drawing.geometry import RING, Geometry, polar
from simlib.summ_herum.drawing.pieces import FACE_COLOURS

_SYMBOL_MARKERS = {"yellow": "^", "pink": "o", "blue": "s"}
_HIDEOUT_COLOUR = "#a9d39a"
_CENTRED: dict[str, Any] = {"ha": "center", "va": "center"}

# A ring in this style goes around each dot of the study's own board.
_STUDIED_BOARD: dict[str, Any] = {
    "marker": "o",
    "color": INK,
    "fillstyle": "none",
    "linestyle": "",
    "markersize": 7,
}


@draws_table_from("an experiment", "series", "value")
def squares(table: pd.DataFrame, title: str) -> Chart:
    """Draw the board for each series, with each square's share of the captures."""
    geometry = Geometry(Rules.from_dict(json.loads(table.rules.iloc[0])).board)
    margin_of_error = 50 * (table.high - table.low).fillna(0).max()  # Half the widest interval, in percent.
    remark = (
        f"Each square shows its percentage of all captures, to within ±{margin_of_error:.2f}. Squares are"
        " numbered outside, and the tongue sweeps clockwise."
    )
    figure = new_page(table, title, 4.9, remark)
    all_series = coloured_series(table)
    panels = figure.subplots(1, len(all_series), squeeze=False)[0]

    handles: LegendHandles = {}
    for axes, series in zip(panels, all_series, strict=True):
        shares = series.rows.value.fillna(0).tolist()
        handles = _draw_board(axes, geometry, shares, table.value.max())
        axes.text(0, 0, series.label, size=13, weight="bold", **_CENTRED)
    handles["hideout"] = Patch(color=_HIDEOUT_COLOUR)
    handles["H, B: gate of a hive, a blossom"] = Patch(visible=False)
    add_legend(figure, handles)
    return figure


def _draw_board(axes: Axes, geometry: Geometry, shares: list[float], largest_share: float) -> LegendHandles:
    """Draw the ring of squares, and return the legend's entries for its symbols."""
    for square, share in enumerate(shares):
        darkness = share / largest_share if largest_share > 0 else 0
        _draw_square(axes, geometry, square, share, darkness)
        _label_square(axes, geometry, square)
    handles = _draw_symbols(axes, geometry)

    edge = RING + geometry.size + 66
    axes.set(xlim=(-edge, edge), ylim=(edge, -edge), aspect="equal")
    axes.set_axis_off()
    return handles


def _draw_square(axes: Axes, geometry: Geometry, square: int, share: float, darkness: float) -> None:
    """Draw a square with its share of the captures. A hideout is the square itself, or a pocket beside it."""
    board = geometry.board
    radius = geometry.size
    centre = geometry.square(square)
    has_pocket = square in board.hideouts and board.pockets
    is_safe = square in board.hideouts and not board.pockets

    fill = _HIDEOUT_COLOUR if is_safe else colormaps["Purples"](darkness)
    axes.add_patch(Circle(centre, radius, facecolor=fill, edgecolor=MUTED, linewidth=0.6))
    if has_pocket:
        axes.add_patch(Circle(geometry.pocket(square), 0.45 * radius, facecolor=_HIDEOUT_COLOUR))
    if not is_safe:
        text_colour = "white" if darkness > 0.55 else INK
        axes.text(*centre, f"{100 * share:.1f}", size=max(radius / 2.9, 4), color=text_colour, **_CENTRED)


def _label_square(axes: Axes, geometry: Geometry, square: int) -> None:
    """Write a square's number outside the ring, and beyond that a letter for each gate that it has."""
    angle = geometry.angle(square)
    outer_edge = RING + geometry.size
    number_size = min(8, geometry.size / 2)
    axes.text(*polar(outer_edge + 15, angle), str(square), size=number_size, color=MUTED, **_CENTRED)

    gates = ""
    if square in geometry.board.hives:
        gates += "H"
    if square in geometry.board.blossoms:
        gates += "B"
    axes.text(*polar(outer_edge + 46, angle), gates, size=SMALL_SIZE, weight="bold", **_CENTRED)


def _draw_symbols(axes: Axes, geometry: Geometry) -> LegendHandles:
    """Draw the symbols inside the ring. Where a square has several, each stands further in than the last."""
    symbols = geometry.board.symbols
    handles: LegendHandles = {}
    for index, (face, squares_with_face) in enumerate(symbols._asdict().items()):
        xs = []
        ys = []
        for square in squares_with_face:
            earlier_symbols = sum(square in earlier_squares for earlier_squares in symbols[:index])
            x, y = polar(RING - geometry.size - 12 - 18 * earlier_symbols, geometry.angle(square))
            xs.append(x)
            ys.append(y)
        (markers,) = axes.plot(
            xs, ys, _SYMBOL_MARKERS[face], color=FACE_COLOURS[face], markeredgecolor=INK, markeredgewidth=0.5
        )
        handles[f"{face} symbol"] = markers
    return handles


@draws_table_from("an experiment", "claim", "value")
def family(table: pd.DataFrame, title: str, scales: Mapping[str, Scale]) -> Chart:
    """Draw a strip for each `claim`, with a dot for each board, and a line at its scale's reference."""
    remark = "A dot is one board played by one kind of player, and the thin lines are intervals."
    down = ceil(len(scales) / 2)
    figure = new_page(table, title, 0.95 * down + 0.4, remark)
    panels = figure.subplots(down, 2).flatten()

    handles: LegendHandles = {}
    for axes, (claim, scale) in zip(panels, scales.items(), strict=False):
        handles |= _draw_strip(axes, table[table.claim == claim], scale)
    for unused_axes in panels[len(scales) :]:
        unused_axes.set_axis_off()

    handles = dict(sorted(handles.items()))
    handles["this study's board"] = Line2D([], [], **_STUDIED_BOARD)
    handles["the line in question"] = Line2D([], [], **REFERENCE_LINE)
    add_legend(figure, handles)
    return figure


def _draw_strip(axes: Axes, rows: pd.DataFrame, scale: Scale) -> LegendHandles:
    """Draw the dots of one claim, under a title that gives their range."""
    rows = rows.sort_values("value", kind="stable")
    rows = rows.assign(y=np.arange(len(rows)) % 7 / 6)  # The dots take seven heights, so that none is hidden.

    handles: LegendHandles = {}
    for label, boards, colour, _ in coloured_series(rows):
        axes.hlines(boards.y, boards.low, boards.high, color=colour, linewidth=0.5, alpha=0.6)
        (dots,) = axes.plot(boards.value, boards.y, "o", color=colour, markersize=3)
        handles[label] = dots
    axes.plot(rows.value[rows.studied], rows.y[rows.studied], **_STUDIED_BOARD)

    set_scale(axes.xaxis, scale._replace(label="", reference=None), label_letters=50)
    axes.axvline(scale.reference or 0, **REFERENCE_LINE)
    axes.set(ylim=(-0.3, 1.3), yticks=[])
    axes.spines["left"].set_visible(False)
    axes.tick_params(labelsize=SMALL_SIZE)

    extremes = rows.iloc[[0, -1]].assign(low=0, high=0)  # Their intervals are to have no say in the rounding.
    lowest, highest = value_labels(extremes, scale)
    unit = "%" if scale.percent else ""
    axes.set_title(f"{scale.label}: {lowest} to {highest}{unit}", size=9.5)
    return handles
