"""A question and its answer. Notebooks and the report show the same ones."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from simlib.charts.settings import styled
from simlib.charts.style import Chart
from simlib.core.game.game import AnyGame
from simlib.games import GAMES
from simlib.printing.figure_text import make_legible
from simlib.printing.lettering import printable
from simlib.report.tables import Tables
from simlib.report.words import plain


class Picture(NamedTuple):
    """A drawn board or position."""

    caption: str
    svg: str
    alt_text: str  # For a reader who cannot see it.


class Answer(NamedTuple):
    finding: str  # One plain sentence with no full stop, which is also the figure's title.
    words: str  # In Markdown.
    draw: Callable[[str], Chart] | None = None  # It takes the title.
    pictures: Sequence[Picture] = ()

    @property
    def text(self) -> str:
        gap = "\n\n" if self.words.startswith(("|", "- ")) else " "
        return f"**{plain(self.finding)}.**{gap}{self.words}" if self.finding else self.words

    def figure(self) -> Chart:
        assert self.draw
        chart = self.draw(printable(self.finding))
        with styled():
            make_legible(chart)
        return chart


class Question(NamedTuple):
    name: str  # For `Study`, and for its figure's files.
    text: str
    has_figure: bool
    answer: Callable[[Tables], Answer]

    @property
    def game(self) -> AnyGame | None:
        """The one that its folder is named for, if any."""
        return GAMES.get(self.answer.__module__.split(".")[-2])


def question(name: str, text: str, figure: bool = True) -> Callable[[Callable[[Tables], Answer]], Question]:
    """A decorator for the function that gives the answer."""
    return lambda answer: Question(name, text, figure, answer)
