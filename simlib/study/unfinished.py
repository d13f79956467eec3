"""Which games of a table the turn limit stopped."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.game.game import game_named
from simlib.core.measures.measure import UNFINISHED


def cut_off(games: pd.DataFrame) -> NDArray[np.bool_] | None:
    """Which games reached the turn limit. None for a game that always ends, or if the table does not say."""
    measure = game_named(games.attrs["game"]).measures().get(UNFINISHED)
    return np.asarray(measure.of(games)) if measure and "winner" in games else None
