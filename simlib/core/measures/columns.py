"""Making the columns of a table of games, and reading those that a table may lack."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def optional_column(numbers: NDArray[np.integer]) -> pd.arrays.IntegerArray:
    """Return a field of the games' records as a column, in which each negative number is missing."""
    return pd.arrays.IntegerArray(np.ascontiguousarray(numbers), numbers < 0)


def category_column(codes: NDArray[np.integer], names: Sequence[str]) -> pd.Categorical:
    """Return a column that has the name of each code. A code of -1 is missing."""
    return pd.Categorical.from_codes(np.ascontiguousarray(codes), list(names))


def read_flags(games: pd.DataFrame, column: str) -> NDArray[np.bool_]:
    """Return a column of true and false that a table only has if it is true for some game."""
    if column in games:
        return games[column].to_numpy(bool, na_value=False)
    return np.zeros(len(games), bool)


def has_seat_won(games: pd.DataFrame, seat: int) -> NDArray[np.bool_]:
    """Return whether a seat won each game, alone or with others.

    A table has the columns `won_0`, `won_1` and so on only if a rule named the winners of some game.
    """
    column = f"won_{seat}"
    if column in games:
        return games[column].to_numpy(bool, na_value=False)
    return games.winner.to_numpy(float, na_value=-1) == seat


def win_matrix(games: pd.DataFrame, seats: int) -> NDArray[np.bool_]:
    """Return whether each seat won each game, indexed by [game, seat]."""
    return np.column_stack([has_seat_won(games, seat) for seat in range(seats)])
