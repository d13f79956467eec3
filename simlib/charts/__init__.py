"""Table in, matplotlib Figure out. Notebooks, widgets and the report all draw with these."""

from simlib.charts.batches import (
    captures,
    changes,
    fates,
    length,
    losses,
    scores,
    seats,
    side_by_side,
    verdicts,
)
from simlib.charts.designs import heat_map, sweep_lines, trade_offs
from simlib.charts.notes import playtests
from simlib.charts.style import Chart

__all__ = [
    "Chart",
    "captures",
    "changes",
    "fates",
    "heat_map",
    "length",
    "losses",
    "playtests",
    "scores",
    "seats",
    "side_by_side",
    "sweep_lines",
    "trade_offs",
    "verdicts",
]
