"""What is measured in real and simulated games alike."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.inputs.checks import ORDINALS
from simlib.core.measures.columns import read_flags
from simlib.core.measures.measure import ENDED, SHARED

Floats = NDArray[np.float64]

WON_COLUMNS = [f"won_{seat}" for seat in range(4)]


class PlaytestMeasure(NamedTuple):
    """The sum of a column over the number of games, or over the sum of the column `per`.

    Only the games that have both values count.
    """

    label: str
    column: str
    tolerance: float  # This is the least difference that a check should be able to see.
    is_tolerance_relative: bool = False  # If so, it is a share of the expected value.
    is_percentage: bool = False
    per: str | None = None
    fewest_players: int = 0  # A game with fewer does not count.

    def terms(self, games: pd.DataFrame) -> tuple[Floats, Floats]:
        """Return what each game adds to the numerator and to the denominator. What is unknown is NaN."""
        values = games[self.column]
        if self.fewest_players:
            values = values.where(games.players >= self.fewest_players)
        denominators = np.ones(len(games)) if self.per is None else games[self.per].to_numpy(float)
        return values.to_numpy(float), denominators

    def format(self, value: float) -> str:
        if np.isnan(value):
            return "unknown"
        if self.is_percentage:
            return f"{value:.0%}"
        return f"{value:,.0f}" if value >= 100 else f"{value:,.1f}"


def _wins_of(seat: int) -> PlaytestMeasure:
    label = f"Wins of the {ORDINALS[seat]} player"
    return PlaytestMeasure(label, WON_COLUMNS[seat], 0.15, is_percentage=True, fewest_players=seat + 1)


PLAYTEST_MEASURES = {
    "turns": PlaytestMeasure("Turns a game", "turns", 0.25, is_tolerance_relative=True),
    "minutes": PlaytestMeasure("Minutes a game", "minutes", 0.25, is_tolerance_relative=True),
    "captures": PlaytestMeasure("Captures a game", "captures", 0.25, is_tolerance_relative=True),
    "captures_per_turn": PlaytestMeasure(
        "Turns with a capture", "captures", 0.25, is_tolerance_relative=True, is_percentage=True, per="turns"
    ),
    "score": PlaytestMeasure("Score", "score", 1),
    **{f"wins_{seat}": _wins_of(seat) for seat in range(4)},
    ENDED: PlaytestMeasure("Ended by a house rule", ENDED, 0.15, is_percentage=True),
}


def with_won_columns(games: pd.DataFrame, source: pd.DataFrame) -> pd.DataFrame:
    """Return the games with the `WON_COLUMNS`, which hold 1 for each winner, and NaN if nobody won.

    A single winner is read from the games' `winner`, and a shared win from the table that they came from.
    """
    is_shared = read_flags(source, SHARED)
    has_winner = games.winner.notna() | is_shared
    wins = {}
    for seat, column in enumerate(WON_COLUMNS):
        has_won = (games.winner == seat) | (is_shared & read_flags(source, column))
        wins[column] = has_won.astype(float).where(has_winner)
    return games.assign(**wins)
