"""What the study measures in a table of Summ herum's games."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.measure import UNFINISHED, Measure


def won(games: pd.DataFrame, seat: int) -> NDArray[np.bool_]:
    return games.winner.to_numpy(int, na_value=-1) == seat


def _unfinished(games: pd.DataFrame) -> pd.Series:
    return games.winner.isna()


def _wins(seat: int) -> Measure:
    about = f"Games won by seat {seat}, of all games played. Seat 0 starts."
    return Measure(f"Wins of seat {seat}", about, lambda games: won(games, seat), percent=True)


MEASURES = {
    "turns": Measure(
        "Mean turns",
        "Turns of all players together. An unfinished game counts as the limit.",
        lambda g: g.turns,
    ),
    "median_turns": Measure(
        "Median turns",
        "Half of all games are no longer.",
        lambda g: g.turns,
        quantile=0.5,
        cut_short=_unfinished,
    ),
    "long_turns": Measure(
        "Turns of a long game",
        "One game in twenty is longer.",
        lambda g: g.turns,
        quantile=0.95,
        cut_short=_unfinished,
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
    UNFINISHED: Measure("Unfinished games", "Games stopped at the turn limit.", _unfinished, percent=True),
}


def measures_for(seats: int) -> dict[str, Measure]:
    absent = [f"wins_{seat}" for seat in range(seats, 4)]
    return {name: measure for name, measure in MEASURES.items() if name not in absent}
