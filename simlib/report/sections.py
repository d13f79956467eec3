"""A section is a question, a chart and an answer. Notebooks and the report show the same ones."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from simlib.charts.style import Chart, shown
from simlib.report.tables import Tables, grid
from simlib.study.measures import MEASURES
from simlib.study.summary import worded

Answer = Callable[[Tables], str]
Draw = Callable[[Tables], Chart]


class Section(NamedTuple):
    question: str
    draw: Draw | None
    answer: Answer


SECTIONS: dict[str, Section] = {}


def section(question: str, draw: Draw | None = None) -> Callable[[Answer], Answer]:
    """The function gives the answer, and its name is the section's and the figure's."""

    def add(answer: Answer) -> Answer:
        SECTIONS[answer.__name__] = Section(question, draw, answer)
        return answer

    return add


def scorecard(table: pd.DataFrame) -> str:
    names = [shown(name) for name in dict.fromkeys(table.series)]
    rows = [
        [f"**{MEASURES[name].label}.** {MEASURES[name].definition}"]
        + [worded(found, MEASURES[name].percent) for found in measured.itertuples()]
        for name, measured in table.groupby("measure", sort=False)
    ]
    return (
        f"{grid(['Measure', *names], rows)}\n\n"
        f"{table.games.min():,} games a strategy, seed {table.seed.iloc[0]}."
    )
