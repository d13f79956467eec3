"""Advice on a position, and a review of a whole game."""

from typing import Any

import pandas as pd

from simlib.core.checks import brief
from simlib.core.game import Advice
from simlib.core.progress import progress
from simlib.games import game_of, game_of_position
from simlib.play.match import Match


def advise(position: Any) -> pd.DataFrame:
    """Each legal move, best first, with its `chance` and whether that is `exact` or estimated.

    The chance is of a perfect score in Crocodile Hop, which also gives the expected `points`.
    In Summ herum it is the mover's chance of winning, and is exact once `solve` has solved the rules.
    """
    game = game_of_position(position)
    table = pd.DataFrame([] if position.over else game.advise(position), columns=Advice._fields)
    table.insert(1, "in_words", [position.describe(move) for move in table.move])
    return table if hasattr(position, "score") else table.drop(columns="points")


def review(match: Match) -> pd.DataFrame:
    """A row for each turn played: the `best_chance` on offer, the `chance` after the move, and the `cost`.

    Chances are those of `advise`. Crocodile Hop also has `points` and `points_cost`.
    """
    if not isinstance(match, Match):
        raise ValueError(f"match must be a Match, not {brief(match)}")
    game, rows = game_of(match.rules), []
    with progress("Reviewing", len(match.turns), "turns") as step:
        for turn in match.turns:
            options, position = game.advise(turn.before), turn.before
            best, made = options[0], next(each for each in options if each.move == turn.move)
            points = (made.points or 0.0, max((best.points or 0.0) - (made.points or 0.0), 0.0))
            moves = map(position.describe, (made.move, best.move))
            cost = max(best.chance - made.chance, 0.0)
            rows.append(
                (position.turn, position.seat, *moves, made.chance, best.chance, cost, best.exact, *points)
            )
            step(1)
    columns = [
        "turn",
        "seat",
        "move",
        "best_move",
        "chance",
        "best_chance",
        "cost",
        "exact",
        "points",
        "points_cost",
    ]
    table = pd.DataFrame(rows, columns=columns)
    table.attrs = {
        "game": game.NAME,
        "names": [seat.name for seat in match.seats],
        "seed": match.seed,
        "number": match.game,
    }
    return table if hasattr(match.position, "score") else table.drop(columns=columns[-2:])
