"""A row of a tidy table, and what may be said on the strength of it.

A row holds an estimate as its `value`, with an interval from `low` to `high`. If the turn limit cut off games
that the estimate needs, the value is NaN, and the ends are only bounds. If there was nothing to count, all
three are NaN. A row is usable if it has a value, and nearly all of its games ended.
"""

import json
from math import isnan
from typing import Any, Protocol

import pandas as pd

from simlib.core.game.game import rules_from_setup
from simlib.core.measures.intervals import side_of
from simlib.core.rules.rules import AnyRules

# If a larger share of games did not end, those that did are no fair sample of all.
MOST_UNFINISHED = 0.05

ESTIMATE_COLUMNS = ("value", "low", "high")

CUT_OFF_MESSAGE = "This has no answer on this board, since the turn limit cut off games that it would count."


class TableRow(Protocol):
    """A row of a tidy table, with its columns as attributes."""

    value: float
    low: float
    high: float

    def __getattr__(self, column: str) -> Any: ...


class NoAnswer(ValueError):
    """A section cannot be answered from this study's tables. The message says why, in a whole sentence."""


def rules_in(row: TableRow) -> AnyRules:
    """Return the rules under which a row's games were played."""
    return rules_from_setup({"game": row.game_name, "rules": json.loads(row.rules)})


def unfinished_in(row: TableRow) -> float:
    """Return the share of a row's games that did not end, or 0 if its table does not say."""
    return getattr(row, "unfinished", 0)


def check_enough_ended(unfinished: float) -> None:
    """Raise `NoAnswer` if this share of unfinished games is too large."""
    if unfinished > MOST_UNFINISHED:
        raise NoAnswer(
            f"This has no answer on this board, where up to {unfinished:.0%} of games did not end."
        )


def require_usable(row: TableRow) -> TableRow:
    """Return the row if it is usable. If it is not, raise `NoAnswer` with the reason."""
    check_enough_ended(unfinished_in(row))
    if not isnan(row.value):
        return row
    if not isnan(row.low):
        raise NoAnswer(CUT_OFF_MESSAGE)
    raise NoAnswer(
        "This has no answer on this board, since what it counts never happened: "
        "the frog never woke or captured, or no game ended."
    )


def usable_rows(table: pd.DataFrame) -> pd.DataFrame:
    is_usable = table.value.notna()
    if "unfinished" in table:
        is_usable &= ~(table.unfinished > MOST_UNFINISHED)  # A row that does not say is kept.
    return table[is_usable]


def complement_shares(table: pd.DataFrame) -> pd.DataFrame:
    """Turn the shares of games in which something happened into those in which it did not."""
    return table.assign(value=1 - table.value, low=1 - table.high, high=1 - table.low)


def side_of_line(row: TableRow, line: float = 0, stretch: float = 1) -> int:
    """Return 1 if the row's whole interval is above the line, -1 if it is below, and 0 if it is neither.

    The interval is first made `stretch` times as wide. Bounds, which have no value, are left as they are.
    """
    low = row.low
    high = row.high
    if not isnan(row.value):
        low = row.value + stretch * (low - row.value)
        high = row.value + stretch * (high - row.value)
    return side_of(low, high, line)


def words_by_side(row: TableRow, above: str, below: str, unclear: str, line: float = 0) -> str:
    """Return the words for the side of the line on which the row's interval lies. The row must be usable."""
    side = side_of_line(require_usable(row), line)
    return {1: above, -1: below, 0: unclear}[side]


def words_by_order(first: TableRow, second: TableRow, above: str, below: str, unclear: str) -> str:
    """Return the words for whether the first interval lies wholly above the second, or wholly below it."""
    side = side_of(first.low - second.high, first.high - second.low)
    return {1: above, -1: below, 0: unclear}[side]
