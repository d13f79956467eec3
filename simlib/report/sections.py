"""A section of the report, which is a question and its answer. Notebooks show the same sections."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from simlib.charts.page import Chart
from simlib.charts.settings import chart_settings
from simlib.core.game.game import AnyGame
from simlib.games import GAMES
from simlib.printing.figure_text import make_legible
from simlib.printing.lettering import replace_unprintable
from simlib.report.figures import DrawChart
from simlib.report.markdown import escape
from simlib.report.tables import Tables


class Picture(NamedTuple):
    """A drawn board or position."""

    caption: str
    svg: str
    alt_text: str  # A description for a reader who cannot see it.


class SectionAnswer(NamedTuple):
    """What a section says and shows, given one study's tables."""

    finding: str  # One plain sentence with no full stop, which is also the figure's title. It may be empty.
    explanation: str  # The Markdown that goes on from the finding.
    draw: DrawChart | None = None
    pictures: Sequence[Picture] = ()

    @property
    def text(self) -> str:
        """The finding in bold and then the explanation, in Markdown."""
        if not self.finding:
            return self.explanation
        starts_with_table_or_list = self.explanation.startswith(("|", "- "))
        separator = "\n\n" if starts_with_table_or_list else " "
        return f"**{escape(self.finding)}.**{separator}{self.explanation}"

    def figure(self) -> Chart:
        """Draw the chart, with the finding as its title."""
        assert self.draw
        chart = self.draw(replace_unprintable(self.finding))
        with chart_settings():
            make_legible(chart)
        return chart


AnswerFunction = Callable[[Tables], SectionAnswer]


class Section(NamedTuple):
    name: str  # Users ask `Study` for it by this name, and its figure's files have the same.
    question: str  # This is its heading.
    has_figure: bool
    answer: AnswerFunction  # It raises `NoAnswer` if the tables allow none.

    @property
    def game(self) -> AnyGame | None:
        """The game that the section's folder is named for, if any."""
        *_, folder, _ = self.answer.__module__.split(".")
        return GAMES.get(folder)


def section(name: str, question: str, figure: bool = True) -> Callable[[AnswerFunction], Section]:
    """Return a decorator that makes a section of the function that answers its question."""
    return lambda answer: Section(name, question, figure, answer)
