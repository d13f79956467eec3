"""Charts about Summ herum's board."""

import json
import textwrap
from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch

from simlib.charts.marks import labelled, set_scale
from simlib.charts.settings import INK, MUTED
from simlib.charts.style import Chart, Handle, chart, legend, page, series_styles
from simlib.experiments.family import Claim
from simlib.summ_herum import Rules
from simlib.summ_herum.drawing.geometry import RING, Geometry, polar
from simlib.summ_herum.drawing.pieces import FACE_COLOURS

_MARKERS = {"yellow": "^", "pink": "o", "blue": "s"}
_BUSH = "#a9d39a"


@chart("an experiment", "series", "value")
def squares(table: pd.DataFrame) -> Chart:
    """Each square's share of the captures, drawn on the board."""
    layout = Geometry(Rules.from_dict(json.loads(table.rules.iloc[0])).board)
    widest = 50 * (table.high - table.low).fillna(0).max()
    note = (
        f"Every interval is within ±{widest:.2f} points. Squares are numbered outside, and the tongue "
        "sweeps clockwise."
    )
    figure = page(table, "Summ herum: where bees are captured, in % of all captures", 4.9, note)
    series, handles = list(series_styles(table, "series")), {}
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


@chart("an experiment", "series", "value")
def family(table: pd.DataFrame, claims: Mapping[str, Claim]) -> Chart:
    """A panel for each claim, with every board's estimate in rising order."""
    note = "The claim holds in the shaded part. Boards with longer games get fewer of them."
    title = f"Summ herum: each finding on {table.board.nunique()} boards, from lowest to highest"
    figure = page(table, title, 2.0 * -(-len(claims) // 3) + 0.3, note)
    handles: dict[str, Handle] = {}
    for axes, (key, claim) in zip(figure.subplots(-(-len(claims) // 3), 3).flat, claims.items(), strict=True):
        for label, found, colour, _ in series_styles(table[table.claim == key], "series"):
            rows = found.sort_values("value", kind="stable").reset_index()
            axes.vlines(rows.index, rows.low, rows.high, color=colour, linewidth=1)
            (handles[label],) = axes.plot(rows.value, "o", color=colour, markersize=3)
            axes.plot(rows.value[rows.studied], "o", color=INK, fillstyle="none", markersize=7.5)
        set_scale(axes.yaxis, labelled(claim.label, claim.percent, claim.line), 22, 4)
        bottom, top = min(axes.get_ylim()[0], claim.line), max(axes.get_ylim()[1], claim.line)
        bottom, top = bottom - 0.06 * (top - bottom), top + 0.06 * (top - bottom)
        axes.axhspan(claim.line, top if claim.side > 0 else bottom, color="#eef3ee", zorder=0)
        axes.set(ylim=(bottom, top), xticks=[], xlabel="Boards")
        axes.set_title(textwrap.fill(claim.words, 32), size=9.5)
    handles[f"the board {table.board[table.studied].iloc[0]}"] = Line2D(
        [], [], marker="o", color=INK, fillstyle="none", linestyle=""
    )
    legend(figure, handles)
    return figure
