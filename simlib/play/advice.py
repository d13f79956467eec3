"""Advice on a position, and a review of a whole game."""

from typing import Any

import pandas as pd

from simlib.core.game import Advice
from simlib.games import game_of_position


def advise(position: Any) -> pd.DataFrame:
    """Each legal move, best first, with its `chance` and whether that is `exact` or estimated.

    The chance is of a perfect score in Crocodile Hop, which also gives the expected `points`.
    In Summ herum it is the mover's chance of winning, and is exact once `solve` has solved the rules.
    """
    game = game_of_position(position)
    table = pd.DataFrame([] if position.over else game.advise(position), columns=Advice._fields)
    table.insert(1, "in_words", [position.describe(move) for move in table.move])
    return table if hasattr(position, "score") else table.drop(columns="points")
