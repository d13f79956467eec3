"""What the study measures in a table of games, each defined once."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.checks import brief
from simlib.crocodile_hop.loop import SUITS
from simlib.crocodile_hop.rules import PERFECT, WIN
from simlib.study.intervals import Estimate, linearised, mean, quantile, wilson

Column = Callable[[pd.DataFrame], Any]


@dataclass(frozen=True)
class Measure:
    """The mean of `of` over games: or its rate for each `per`, or its `quantile`."""

    label: str
    definition: str
    of: Column
    per: Column | None = None
    quantile: float | None = None
    percent: bool = False

    @property
    def is_share(self) -> bool:
        return self.percent and self.per is None

    def by_game(self, games: pd.DataFrame) -> NDArray[Any]:
        return linearised(self.of(games), self.per(games)) if self.per else np.asarray(self.of(games), float)

    def estimate(self, games: pd.DataFrame) -> Estimate:
        if self.quantile:
            return quantile(self.of(games), self.quantile)
        if self.is_share:
            return wilson(self.of(games).sum(), len(games))
        value, low, high = mean(self.by_game(games))
        return Estimate(value, max(low, 0), min(high, 1) if self.percent else high)


def won(games: pd.DataFrame, seat: int) -> NDArray[np.bool_]:
    return games.winner.to_numpy(int, na_value=-1) == seat


def _lost(cause: str) -> Column:
    return lambda games: sum((games[f"{suit}_cause"] == cause).to_numpy("i1") for suit in SUITS)


def _wins(seat: int) -> Measure:
    about = f"Games won by seat {seat}, of all games played. Seat 0 starts."
    return Measure(f"Wins of seat {seat}", about, lambda games: won(games, seat), percent=True)


_CROCODILE_HOP = {
    "score": Measure("Mean score", "Points of the frogs left at the end, out of 10.", lambda g: g.score),
    "win": Measure("Wins", "Games that score 9 or 10.", lambda g: g.score >= WIN, percent=True),
    "perfect": Measure("Perfect games", "Games that score 10.", lambda g: g.score == PERFECT, percent=True),
    "eaten": Measure("Frogs eaten a game", "Frogs on a pad that the crocodile ate.", _lost("eaten")),
    "water": Measure("Frogs in the water a game", "Frogs that had to hop into the water.", _lost("water")),
}
_SUMM_HERUM = {
    "turns": Measure(
        "Mean turns",
        "Turns of all players together. An unfinished game counts as the limit.",
        lambda g: g.turns,
    ),
    "median_turns": Measure(
        "Median turns", "Half of all games are no longer.", lambda g: g.turns, quantile=0.5
    ),
    "long_turns": Measure(
        "Turns of a long game", "One game in twenty is longer.", lambda g: g.turns, quantile=0.95
    ),
    "captures": Measure("Captures a game", "Bees that the frog sent back to the hive.", lambda g: g.captures),
    "captures_per_turn": Measure(
        "Turns with a capture",
        "Captures divided by turns.",
        lambda g: g.captures,
        lambda g: g.turns,
        percent=True,
    ),
    "capture_rate": Measure(
        "Waking rolls that capture",
        "Captures divided by the coloured rolls on which the frog moved.",
        lambda g: g.captures,
        lambda g: g.waking_rolls,
        percent=True,
    ),
    "fresh_captures": Measure(
        "Captures straight out of the hive",
        "Captures of a bee that left the hive in its owner's latest move, of all captures.",
        lambda g: g.fresh_captures,
        lambda g: g.captures,
        percent=True,
    ),
    "passes": Measure("Passes a game", "Turns in which no bee flew.", lambda g: g.passes),
    **{f"wins_{seat}": _wins(seat) for seat in range(4)},
    "unfinished": Measure(
        "Unfinished games", "Games stopped at the turn limit.", lambda g: g.winner.isna(), percent=True
    ),
}
MEASURES = _CROCODILE_HOP | _SUMM_HERUM


def measures_for(game: str, seats: int) -> dict[str, Measure]:
    if game == "crocodile_hop":
        return _CROCODILE_HOP
    absent = [f"wins_{seat}" for seat in range(seats, 4)]
    return {name: measure for name, measure in _SUMM_HERUM.items() if name not in absent}


def measures_of(games: pd.DataFrame) -> dict[str, Measure]:
    """The measures that apply to a table that `simulate` made."""
    if not isinstance(games, pd.DataFrame):
        raise ValueError(f"expected a table of games from simulate, not {brief(games)}")
    if "strategies" not in games.attrs or "game" not in games or "turn" in games:
        raise ValueError("expected a table of games from simulate, with its set-up in attrs")
    if games.empty:
        raise ValueError("the table has no games")
    return measures_for(games.attrs["game"], len(games.attrs["strategies"]))
