"""What the figures of several sections share."""

from collections.abc import Callable, Mapping

import pandas as pd

from simlib.charts.page import Chart
from simlib.charts.panels import bar_panels
from simlib.charts.scales import Scale
from simlib.experiments.plan import IN_TIME_AIM, PATIENCE
from simlib.report.words import format_number, percent_figure

DrawChart = Callable[[str], Chart]  # It takes the title. Nothing is drawn until a figure is wanted.

WINS = Scale("Games won (%)", percent=True)
IN_TIME = Scale(f"Finished within {PATIENCE} minutes (%)", percent=True)

FAIR_SHARE = "A fair share"
RULEBOOK = "The rulebook's game"
PAIRED_NOTE = "Both games are played on the same luck, and the lines are the intervals of the change."


def with_prose_rounding(scale: Scale) -> Scale:
    """Return the scale, changed to write its numbers as the text does."""
    return scale._replace(words=percent_figure if scale.percent else format_number)


def bar_chart(
    table: pd.DataFrame, scales: Scale | Mapping[str, Scale], note: str = "", mark: str = ""
) -> DrawChart:
    """Return a function that draws a bar for each row, by its `label` and in its `panel`.

    `scales` is one scale for all panels, or a scale for each. `note` goes in the footnote, and `mark` says
    what the table's column of that name stands for.
    """
    if isinstance(scales, Scale):
        scales = with_prose_rounding(scales)
    else:
        scales = {panel: with_prose_rounding(scale) for panel, scale in scales.items()}
    return lambda title: bar_panels(table, title, scales, note, mark)


def after_change(table: pd.DataFrame) -> pd.DataFrame:
    """Turn a table of changes into one of the values after them, with each value before as a `mark`."""
    before = table["first"]
    return table.assign(value=table.second, low=before + table.low, high=before + table.high, mark=before)


def sort_highest_first(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """Group the rows by a column, and sort the groups by their mean value."""
    means = table.groupby(column).value.transform("mean")
    return table.loc[means.sort_values(ascending=False, kind="stable").index]


def in_time_chart(table: pd.DataFrame, panel_titles: dict[str, str]) -> DrawChart:
    """Return a function that draws each board's share of games in time, with a panel for each series."""
    bars = table.assign(label=table.board, panel=table.series.map(panel_titles), mark=IN_TIME_AIM)
    return bar_chart(bars, IN_TIME, mark="Nine games in ten")
