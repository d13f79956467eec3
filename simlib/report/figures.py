"""What the figures of several questions share."""

from collections.abc import Callable, Mapping

import pandas as pd

from simlib.charts.estimates import bar_panels
from simlib.charts.marks import Scale
from simlib.charts.style import Chart
from simlib.experiments.plan import MOSTLY, PATIENCE
from simlib.report.words import about, percentage

WINS = Scale("Games won (%)", True)
IN_TIME = Scale(f"Finished within {PATIENCE} minutes (%)", True)
FAIR, RULEBOOK = "A fair share", "The rulebook's game"
PAIRED = "Both games are played on the same luck, and the lines are the intervals of the change."


def rounded(scale: Scale) -> Scale:
    """So that a figure writes its numbers as the text does."""
    return scale._replace(words=percentage if scale.percent else about)


def bars(
    table: pd.DataFrame, scales: Scale | Mapping[str, Scale], note: str = "", mark: str = ""
) -> Callable[[str], Chart]:
    """`bar_panels`, to be drawn once it has its title."""
    scales = (
        rounded(scales) if isinstance(scales, Scale) else {name: rounded(scales[name]) for name in scales}
    )
    return lambda title: bar_panels(table, title, scales, note, mark)


def after_change(table: pd.DataFrame) -> pd.DataFrame:
    """From a table of changes: the values after them, with those before as a `mark`."""
    before = table["first"]
    return table.assign(value=table.second, low=before + table.low, high=before + table.high, mark=before)


def highest_first(table: pd.DataFrame, by: str) -> pd.DataFrame:
    """By the mean value of each group."""
    means = table.groupby(by).value.transform("mean")
    return table.loc[means.sort_values(ascending=False, kind="stable").index]


def in_time_by_board(table: pd.DataFrame, panels: dict[str, str]) -> Callable[[str], Chart]:
    drawn = table.assign(label=table.board, panel=table.series.map(panels), mark=MOSTLY)
    return bars(drawn, IN_TIME, mark="Nine games in ten")
