"""A section is a question, a chart and an answer. Notebooks and the report show the same ones."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from simlib.charts.style import Chart, series_name
from simlib.core.game import AnyGame
from simlib.games import MEASURES
from simlib.report.tables import Found, Tables, grid, is_undefined
from simlib.study.wording import worded

Answer = Callable[[Tables], str]
Draw = Callable[[Tables], Chart]


class Picture(NamedTuple):
    """A drawn position, to follow a section's answer."""

    caption: str
    svg: str


Illustrate = Callable[[Tables], list[Picture]]


class Section(NamedTuple):
    part: str  # The heading that it stands under in the report.
    game: AnyGame
    question: str
    draw: Draw | None
    answer: Answer
    pictures: Illustrate


SECTIONS: dict[str, Section] = {}


def sections_on(game: AnyGame, part: str | None = None) -> Callable[..., Callable[[Answer], Answer]]:
    """A decorator, `section(question, draw, pictures)`, for a function that answers and names a section."""

    def section(
        question: str, draw: Draw | None = None, pictures: Illustrate = lambda _: []
    ) -> Callable[[Answer], Answer]:
        def add(answer: Answer) -> Answer:
            SECTIONS[answer.__name__] = Section(part or game.title, game, question, draw, answer, pictures)
            return answer

        return add

    return section


def _cell(found: Found, percent: bool) -> str:
    return "nothing to count" if is_undefined(found) else worded(found, percent)


def scorecard(table: pd.DataFrame) -> str:
    names = [series_name(name) for name in dict.fromkeys(table.series)]
    rows = [
        [f"**{MEASURES[name].label}.** {MEASURES[name].definition}"]
        + [_cell(found, bool(MEASURES[name].percent)) for found in measured.itertuples()]
        for name, measured in table.groupby("measure", sort=False)
    ]
    return (
        f"{grid(['Measure', *names], rows)}\n\n"
        f"{table.games.min():,} games a strategy, seed {table.seed.iloc[0]}."
    )
