"""A section is a question and its answer. Notebooks and the report show the same ones."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from simlib.charts.settings import styled
from simlib.charts.style import Chart
from simlib.core.game.game import AnyGame
from simlib.printing.figure_text import make_legible
from simlib.printing.lettering import printable
from simlib.report.tables import Tables
from simlib.report.words import plain

PARTS = HOP, RACE, CHANGES, APPENDIX, VARIANT = (
    "Crocodile Hop",
    "Summ herum",
    "What to change, in detail",
    "Appendix",
    "The variant",
)
UNLISTED = ""  # The part of a section that repeats another. It is shown only to those who ask for it by name.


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


Write = Callable[[Tables], Answer]


class Section(NamedTuple):
    part: str  # The heading that it stands under in the report.
    game: AnyGame | None  # None for either.
    question: str
    answer: Write
    has_figure: bool


SECTIONS: dict[str, Section] = {}


def sections_on(game: AnyGame | None, usual_part: str) -> Callable[..., Callable[[Write], Write]]:
    """A decorator, `section(question)`, for a function that gives an answer and names its section."""

    def section(question: str, part: str = usual_part, figure: bool = True) -> Callable[[Write], Write]:
        def add(answer: Write) -> Write:
            SECTIONS[answer.__name__] = Section(part, game, question, answer, figure)
            return answer

        return add

    return section


def sections_of(tables: Tables) -> dict[str, Section]:
    """A study of a variant has sections of its own."""
    return {name: each for name, each in SECTIONS.items() if (each.part == VARIANT) == bool(tables.variant)}
