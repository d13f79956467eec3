"""The charts that notebooks, widgets and the report draw. Each takes a table and returns a matplotlib Figure.

The tables are tidy: each row is one estimate, with a `value` and an interval from `low` to `high`. Its
`series` names the set-up that was measured. If the turn limit cut games short, the value may be missing, and
then the interval's ends are only bounds. An end that is infinite is called open.
"""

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
from simlib.charts.page import Chart
from simlib.charts.real_games import playtests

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
