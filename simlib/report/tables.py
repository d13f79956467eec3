"""The tables that the report reads, and whether their numbers can bear a sentence."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import isnan
from typing import Any, NamedTuple, Protocol

import pandas as pd

from simlib.core.game.game import rules_from
from simlib.core.rules.rules import AnyRules
from simlib.experiments.plan import Skipped
from simlib.experiments.running import Experiment
from simlib.summ_herum import Board, load_board
from simlib.summ_herum.players.slips import SLIP

MOST_UNFINISHED = 0.05  # With more, the games that end are no fair sample of all.

CUT_OFF = "This has no answer on this board, since the turn limit cut off games that it would count."

Source = Experiment | str


class Found(Protocol):
    """A row of a tidy table, with its columns as attributes."""

    value: float
    low: float
    high: float

    def __getattr__(self, column: str) -> Any: ...


class NoAnswer(ValueError):
    """A question cannot be answered from this study's tables. The message says why, in a whole sentence."""


class Variant(NamedTuple):
    """A designer's own rules, as a stored study can tell of them."""

    game: str
    players: int
    changes: list[str]  # How it differs from the game that it is set beside, in words.
    typed: dict[str, str]  # Each typed rule's name, and its docstring and parameters.
    # How both games differ from the standard one. Studies up to release 0.3 were all set beside that.
    shared: Sequence[str] = ()


@dataclass
class Tables:
    """Each experiment's table, fetched when it is first needed, and what the study took as given.

    A table is asked for by its experiment, or else by its name.
    """

    fetch: Callable[[str], pd.DataFrame]
    seconds_a_turn: float
    board: Board = field(default_factory=load_board)
    slip: float = SLIP
    variant: Variant | None = None
    skipped: dict[str, str] = field(default_factory=dict)
    _tables: dict[str, pd.DataFrame] = field(default_factory=dict)

    def __contains__(self, source: Source) -> bool:
        if (name := _name(source)) not in self._tables and name not in self.skipped:
            try:
                self._tables[name] = self.fetch(name)
            except Skipped as why:
                self.skipped[name] = str(why)
        return name in self._tables

    def __call__(self, source: Source, **where: object) -> pd.DataFrame:
        if (name := _name(source)) not in self:
            raise NoAnswer(f"This is missing, since {self.skipped[name]}.")
        table = self._tables[name]
        for column, value in where.items():
            table = table[table[column] == value]
        return table

    def row(self, source: Source, series: str, measure: str | None = None, **where: object) -> Found:
        """The one row that matches, whatever it holds."""
        where |= {"measure": measure} if measure else {}
        (found,) = self(source, series=series, **where).itertuples()
        return found

    def at(self, source: Source, series: str, measure: str | None = None, **where: object) -> Found:
        """The one row that matches, if a sentence may rest on it."""
        return sound(self.row(source, series, measure, **where))

    def minutes(self, turns: float) -> float:
        return turns * self.seconds_a_turn / 60


def _name(source: Source) -> str:
    return source if isinstance(source, str) else source.name


def check_ended(unfinished: float) -> None:
    if unfinished > MOST_UNFINISHED:
        raise NoAnswer(
            f"This has no answer on this board, where up to {unfinished:.0%} of games did not end."
        )


def sound(found: Found) -> Found:
    check_ended(getattr(found, "unfinished", 0))
    if isnan(found.value) and not isnan(found.low):
        raise NoAnswer(CUT_OFF)
    if isnan(found.value):
        raise NoAnswer(
            "This has no answer on this board, since what it counts never happened: "
            "the frog never woke or captured, or no game ended."
        )
    return found


def sound_rows(table: pd.DataFrame) -> pd.DataFrame:
    """Without those that are undefined, or that rest on games that did not end."""
    return table[table.value.notna() & ~(table.get("unfinished", table.value * 0) > MOST_UNFINISHED)]


def opposite(table: pd.DataFrame) -> pd.DataFrame:
    """Of shares: those in which it did not happen."""
    return table.assign(value=1 - table.value, low=1 - table.high, high=1 - table.low)


def rules_in(found: Found) -> AnyRules:
    return rules_from({"game": found.game_name, "rules": json.loads(found.rules)})


def side(found: Found, line: float = 0, stretch: float = 1) -> int:
    """1 or -1 if the whole interval, made `stretch` times as wide, is above or below the line, or else 0."""
    low, high = found.low, found.high
    if not isnan(found.value):  # Or else they are bounds.
        low, high = (found.value + stretch * (end - found.value) for end in (low, high))
    return int(low > line) - int(high < line)


def by_side(found: Found, above: str, below: str, noise: str, line: float = 0) -> str:
    return (noise, above, below)[side(sound(found), line)]


def by_order(first: Found, second: Found, above: str, below: str, noise: str) -> str:
    """Whether the first interval lies wholly above or below the second."""
    return (noise, above, below)[int(first.low > second.high) - int(first.high < second.low)]
