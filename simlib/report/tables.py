"""The tables that the report reads, and the words that their numbers call for."""

from collections.abc import Callable, Iterable, Sequence
from math import isnan
from typing import Any

import pandas as pd

from simlib.core.intervals import Estimate
from simlib.experiments.plan import Skipped
from simlib.study.wording import worded

MOST_UNFINISHED = 0.05  # With more, the games that end are no fair sample of all.

Found = Any  # A row of a tidy table, with its columns as attributes.


class NoAnswer(ValueError):
    """A question cannot be answered from this study's tables. The message says why, in a whole sentence."""


class Tables:
    """Each experiment's table, fetched when it is first needed."""

    def __init__(self, fetch: Callable[[str], pd.DataFrame], seconds_a_turn: float) -> None:
        self._fetch, self.seconds_a_turn = fetch, seconds_a_turn
        self._tables: dict[str, pd.DataFrame] = {}
        self.skipped: dict[str, str] = {}

    def __contains__(self, name: str) -> bool:
        if name not in self._tables and name not in self.skipped:
            try:
                self._tables[name] = self._fetch(name)
            except Skipped as why:
                self.skipped[name] = str(why)
        return name in self._tables

    def __call__(self, name: str, **where: object) -> pd.DataFrame:
        if name not in self:
            raise NoAnswer(f"The experiment `{name}` was skipped: {plain(self.skipped[name])}.")
        table = self._tables[name]
        for column, value in where.items():
            table = table[table[column] == value]
        return table

    def at(self, name: str, series: str, measure: str | None = None, **where: object) -> Found:
        """The one row that matches."""
        (found,) = self(name, series=series, **where | ({"measure": measure} if measure else {})).itertuples()
        return found

    @property
    def unfinished(self) -> float:
        """The highest share of Summ herum's games that did not end, at any table."""
        return self("race_measures", measure="unfinished").value.max() if "race_measures" in self else 0

    def check_games_end(self) -> None:
        """For whatever rests on who wins."""
        if self.unfinished > MOST_UNFINISHED:
            raise NoAnswer(
                f"This has no answer on this board, where up to {self.unfinished:.0%} of games did not end."
            )

    def minutes(self, turns: Found) -> str:
        return worded(
            Estimate(*(getattr(turns, part) * self.seconds_a_turn / 60 for part in Estimate._fields)), most=1
        )


def is_undefined(found: Found) -> bool:
    return isnan(found.value) and isnan(found.low)


def defined(found: Found) -> Found:
    """No sentence may rest on a value that is undefined."""
    if is_undefined(found):
        raise NoAnswer(
            "This has no answer on this board, since what it counts never happened: "
            "the frog never woke or captured, or no game ended."
        )
    return found


def number(found: Found) -> str:
    return worded(defined(found))


def share(found: Found) -> str:
    return worded(defined(found), percent=True)


def change(found: Found) -> str:
    return worded(defined(found), signed=True)


def points(found: Found) -> str:
    return worded(defined(found), percent=True, signed=True)


def side(found: Found, line: float = 0) -> int:
    """1 or -1 if the whole interval lies above or below the line, and 0 inside the noise."""
    return int(found.low > line) - int(found.high < line)


def by_side(found: Found, above: str, below: str, noise: str, line: float = 0) -> str:
    return (noise, above, below)[side(defined(found), line)]


def listing(items: Iterable[str], nothing: str = "none") -> str:
    *most, last = list(items) or [nothing]
    return f"{', '.join(most)} and {last}" if most else last


def plain(text: object) -> str:
    """Users' text, kept from being read as Markdown or HTML."""
    return "".join(f"&#{ord(c)};" if c in "\\`*_[]<>&|$~#!" else c for c in str(text))


def grid(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, ["---"] * len(head), *rows))
