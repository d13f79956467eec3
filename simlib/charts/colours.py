"""The charts' colours, and which series gets which."""

from itertools import cycle
from typing import NamedTuple

import pandas as pd

from simlib.charts.text import series_name

INK = "#1f2328"
MUTED = "#59636e"
GRID = "#e4e7eb"

# These come from Okabe and Ito's palette, which colour-blind readers can tell apart.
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
_SPARE_COLOURS = ("#332288", "#D55E00", "#44AA99", "#882255", "#999933", "#117733", "#CC6677", "#6699CC")
_NEUTRAL_COLOUR = "#7f9bb3"

# More series of one strategy than this are hard to tell apart by their dashes alone.
_MAX_SERIES_OF_A_COLOUR = 3


class ColouredSeries(NamedTuple):
    label: str
    rows: pd.DataFrame
    colour: str
    repeat: int  # The number of earlier series that have the same colour. It picks the dashes and the marker.


def coloured_series(table: pd.DataFrame) -> list[ColouredSeries]:
    """Split a table into its series, and give each the colour of its strategy or else a spare one."""
    groups = list(table.groupby("series", sort=False))
    strategy_colours = [_strategy_colour(label, rows) for label, rows in groups]
    spare_colours = cycle(_SPARE_COLOURS)

    all_series: list[ColouredSeries] = []
    for (label, rows), colour in zip(groups, strategy_colours, strict=True):
        if colour is None or strategy_colours.count(colour) > _MAX_SERIES_OF_A_COLOUR:
            colour = next(spare_colours)
        repeat = sum(earlier.colour == colour for earlier in all_series)
        all_series.append(ColouredSeries(series_name(label), rows, colour, repeat))
    return all_series


def _strategy_colour(label: object, rows: pd.DataFrame) -> str | None:
    """Return the colour of the built-in strategy that a series is named after, or that alone plays in it."""
    if str(label) in STRATEGY_COLOURS:
        return STRATEGY_COLOURS[str(label)]
    # Rows of exact values have no games, and count only if there are no others.
    strategies = set(rows.strategies[rows.games > 0]) or set(rows.strategies)
    if len(strategies) > 1:
        return None
    return STRATEGY_COLOURS.get(strategies.pop())


def bar_colour(series: str) -> str:
    """Return the colour of the strategy that a series is named after, or else a neutral one."""
    return STRATEGY_COLOURS.get(series, _NEUTRAL_COLOUR)
