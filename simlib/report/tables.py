"""The tables that the report reads, and whether their numbers can bear a sentence."""

import json
from collections.abc import Callable
from math import isnan
from typing import Any, NamedTuple

import pandas as pd

from simlib.core.game.game import rules_from
from simlib.core.rules.rules import AnyRules
from simlib.experiments.plan import Skipped
from simlib.summ_herum import Board, load_board
from simlib.summ_herum.players.slips import SLIP

MOST_UNFINISHED = 0.05  # With more, the games that end are no fair sample of all.

CUT_OFF = "This has no answer on this board, since the turn limit cut off games that it would count."

Found = Any  # A row of a tidy table, with its columns as attributes.


class NoAnswer(ValueError):
    """A question cannot be answered from this study's tables. The message says why, in a whole sentence."""


class Variant(NamedTuple):
    """A designer's own rules, as a stored study can tell of them."""

    game: str
    players: int
    changes: list[str]  # In words.
    typed: dict[str, str]  # Each typed rule's name, and its docstring and parameters.


class Tables:
    """Each experiment's table, fetched when it is first needed, and what the study took as given."""

    def __init__(
        self,
        fetch: Callable[[str], pd.DataFrame],
        seconds_a_turn: float,
        board: Board | None = None,
        slip: float = SLIP,
        variant: Variant | None = None,
    ) -> None:
        self._fetch, self.seconds_a_turn = fetch, seconds_a_turn
        self.board, self.slip, self.variant = board or load_board(), slip, variant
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
            raise NoAnswer(f"This is missing, since {self.skipped[name]}.")
        table = self._tables[name]
        for column, value in where.items():
            table = table[table[column] == value]
        return table

    def row(self, name: str, series: str, measure: str | None = None, **where: object) -> Found:
        """The one row that matches, whatever it holds."""
        (found,) = self(name, series=series, **where | ({"measure": measure} if measure else {})).itertuples()
        return found

    def at(self, name: str, series: str, measure: str | None = None, **where: object) -> Found:
        """The one row that matches, if a sentence may rest on it."""
        return sound(self.row(name, series, measure, **where))

    @property
    def unfinished(self) -> float:
        """The highest share of Summ herum's games that did not end, at any table."""
        return self("race_measures", measure="unfinished").value.max() if "race_measures" in self else 0

    def check_games_end(self) -> None:
        """For a table that does not say how many of its own games ended."""
        _check_ended(self.unfinished)

    def minutes(self, turns: float) -> float:
        return turns * self.seconds_a_turn / 60


def _check_ended(unfinished: float) -> None:
    if unfinished > MOST_UNFINISHED:
        raise NoAnswer(
            f"This has no answer on this board, where up to {unfinished:.0%} of games did not end."
        )


def sound(found: Found) -> Found:
    _check_ended(getattr(found, "unfinished", 0))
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
