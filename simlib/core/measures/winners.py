"""Who won each game of a table."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def won(games: pd.DataFrame, seat: int) -> NDArray[np.bool_]:
    """Whether a seat won, alone or with others. A table has `won_0` only if a rule named winners."""
    if (column := f"won_{seat}") in games:
        return games[column].to_numpy(bool, na_value=False)
    return games.winner.to_numpy(float, na_value=-1) == seat


def winners(games: pd.DataFrame, seats: int) -> NDArray[np.bool_]:
    """[game, seat]."""
    return np.column_stack([won(games, seat) for seat in range(seats)])
