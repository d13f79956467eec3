"""Table in, matplotlib Figure out. Notebooks, widgets and the report all draw with these."""

from simlib.charts.batches import captures, changes, fates, length, losses, scores, seats, verdicts
from simlib.charts.matches import chances
from simlib.charts.style import Chart

__all__ = [
    "Chart",
    "captures",
    "chances",
    "changes",
    "fates",
    "length",
    "losses",
    "scores",
    "seats",
    "verdicts",
]
