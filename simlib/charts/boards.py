"""Charts about Summ herum's board."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch

from simlib.charts.marks import MARK, Scale, set_scale, written
from simlib.charts.settings import INK, MUTED
from simlib.charts.style import Chart, Handle, chart, legend, page, series_styles
from simlib.summ_herum import Rules
from simlib.summ_herum.drawing.geometry import RING, Geometry, polar
from simlib.summ_herum.drawing.pieces import FACE_COLOURS

_MARKERS = {"yellow": "^", "pink": "o", "blue": "s"}
_BUSH = "#a9d39a"
_RINGED: dict[str, Any] = {"marker": "o", "color": INK, "fillstyle": "none", "linestyle": "", "markersize": 7}


@chart("an experiment", "series", "value")
def squares(table: pd.DataFrame, title: str) -> Chart:
    """Each square's share of the captures, drawn on the board."""
    layout = Geometry(Rules.from_dict(json.loads(table.rules.iloc[0])).board)
    widest = 50 * (table.high - table.low).fillna(0).max()
    note = (
        f"Each square shows its percentage of all captures, to within ±{widest:.2f}. Squares are numbered"
        " outside, and the tongue sweeps clockwise."
    )
    figure = page(table, title, 4.9, note)
    series, handles = list(series_styles(table)), {}
    for axes, (label, rows, *_) in zip(
        figure.subplots(1, len(series), squeeze=False)[0], series, strict=True
    ):
        handles = _ring(axes, layout, rows.value.fillna(0).tolist(), table.value.max())
        axes.text(0, 0, label, ha="center", va="center", size=13, weight="bold")
    legend(figure, handles)
    return figure


def _ring(axes: Axes, layout: Geometry, shares: list[float], top: float) -> dict[str, Handle]:
    board, size = layout.board, layout.size
    handles: dict[str, Handle] = {}
    centred: dict[str, Any] = {"ha": "center", "va": "center"}
    for square, share in enumerate(shares):
        point, safe = layout.square(square), square in board.hideouts and not board.pockets
        depth = share / top if top > 0 else 0
        axes.add_patch(
            Circle(
                point,
                size,
                facecolor=_BUSH if safe else colormaps["Purples"](depth),
                edgecolor=MUTED,
                linewidth=0.6,
            )
        )
        if square in board.hideouts and board.pockets:
            axes.add_patch(Circle(layout.pocket(square), 0.45 * size, facecolor=_BUSH))
        if not safe:
            axes.text(
                *point,
                f"{100 * share:.1f}",
                size=max(size / 2.9, 4),
                color="white" if depth > 0.55 else INK,
                **centred,
            )
        gates = [name for name, on in (("H", board.hives), ("B", board.blossoms)) if square in on]
        outside = polar(RING + size + 15, layout.angle(square))
        axes.text(*outside, str(square), size=min(8, size / 2), color=MUTED, **centred)
        axes.text(
            *polar(RING + size + 46, layout.angle(square)), "".join(gates), size=8.5, weight="bold", **centred
        )
    for i, (face, on) in enumerate(board.symbols._asdict().items()):
        shared = [sum(square in other for other in board.symbols[:i]) for square in on]
        points = [
            polar(RING - size - 12 - 18 * n, layout.angle(square))
            for square, n in zip(on, shared, strict=True)
        ]
        style: dict[str, Any] = {"color": FACE_COLOURS[face], "markeredgecolor": INK, "markeredgewidth": 0.5}
        (handles[f"{face} symbol"],) = axes.plot(
            [x for x, _ in points], [y for _, y in points], _MARKERS[face], **style
        )
    edge = RING + size + 66
    axes.set(xlim=(-edge, edge), ylim=(edge, -edge), aspect="equal")
    axes.set_axis_off()
    return handles | {"hideout": Patch(color=_BUSH), "H, B: gate of a hive, a blossom": Patch(visible=False)}


@chart("an experiment", "claim", "value")
def family(table: pd.DataFrame, title: str, scales: Mapping[str, Scale]) -> Chart:
    """A strip for each `claim`, with a dot for each board, and its scale's reference as a line."""
    note = "A dot is one board played by one kind of player, and the thin lines are intervals."
    figure = page(table, title, 0.95 * -(-len(scales) // 2) + 0.4, note)
    panels, handles = figure.subplots(-(-len(scales) // 2), 2).flatten(), dict[str, Handle]()
    for axes, (claim, scale) in zip(panels, scales.items(), strict=False):
        rows = table[table.claim == claim].sort_values("value", kind="stable")
        heights = pd.Series(np.arange(len(rows)) % 7 / 6, rows.index)  # Staggered, so that none is hidden.
        for label, found, colour, _ in series_styles(rows):
            axes.hlines(heights[found.index], found.low, found.high, color=colour, linewidth=0.5, alpha=0.6)
            (handles[label],) = axes.plot(found.value, heights[found.index], "o", color=colour, markersize=3)
        axes.plot(rows.value[rows.studied], heights[rows.studied], **_RINGED)
        set_scale(axes.xaxis, scale._replace(label="", reference=None), 50)
        axes.axvline(scale.reference or 0, **MARK)
        low, *_, high = written(rows.iloc[[0, -1]].assign(low=0, high=0), scale)
        axes.set(ylim=(-0.3, 1.3), yticks=[])
        axes.spines["left"].set_visible(False)
        axes.tick_params(labelsize=8.5)
        axes.set_title(f"{scale.label}: {low} to {high}{'%' if scale.percent else ''}", size=9.5)
    for axes in panels[len(scales) :]:
        axes.set_axis_off()
    others = {
        "this study's board": Line2D([], [], **_RINGED),
        "the line in question": Line2D([], [], **MARK),
    }
    legend(figure, dict(sorted(handles.items())) | others)
    return figure
