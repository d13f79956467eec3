"""Advice on a position, and a review of a whole game."""

from typing import Any

import pandas as pd

from simlib.core.game.game import Advice, AnyGame, game_of
from simlib.core.game.positions import Position
from simlib.core.game.turns import AnyTurn
from simlib.core.inputs.checks import short_repr
from simlib.core.rules.rules import MoveT
from simlib.core.system import interrupts
from simlib.core.system.progress import progress
from simlib.play.match import AnyMatch, Match

_REVIEW_COLUMNS = ["turn", "seat", "move", "best_move", "chance", "best_chance", "cost", "exact"]


@interrupts.defer()
def advise(position: Position[MoveT], goal: int | None = None) -> pd.DataFrame:
    """Return a table of the legal moves, best first.

    Each has the mover's `chance` of the game's aim, and whether that is `exact`. In a game that is played for
    points, `goal` is the total to reach, and `points` are those to expect. Under a typed rule the advice is
    `planner`'s, which aims at a win and expects no points. If the estimates take no account of some rule, a
    `note` says so.
    """
    if not hasattr(position, "moves") or not hasattr(position, "turn"):
        raise ValueError(f"position must be a game's Position, such as a Match's, not {short_repr(position)}")
    game = game_of(position.rules)
    game.aim(position.rules, goal)  # This refuses a goal that the rules do not have.
    if not position.over and not position.moves:
        raise ValueError("this position has no moves yet, since its dice are still to be rolled")

    advice = [] if position.over else game.advise(position, goal)
    table = pd.DataFrame(advice, columns=Advice._fields)
    table.insert(1, "in_words", [position.describe(move) for move in table.move])
    table = table.astype({"points": float}) if game.has_points else table.drop(columns="points")
    return _with_caveats_as_notes(table)


@interrupts.defer()
def review(match: AnyMatch, goal: int | None = None) -> pd.DataFrame:
    """Return a row for each turn played, with the `best_chance` on offer, the move's `chance` and its `cost`.

    Chances are those of `advise` for the same `goal`, and `player` is who made the move. A game that is
    played for points also has `points` and `points_cost`.
    """
    if not isinstance(match, Match):
        raise ValueError(f"match must be a Match, not {short_repr(match)}")
    game = game_of(match.rules)
    game.aim(match.rules, goal)  # This refuses a goal that the rules do not have.

    rows = []
    with progress("Reviewing", len(match.turns), "turns") as advance:
        for turn, player in zip(match.turns, match.played_by, strict=True):
            rows.append(_review_turn(game, turn, goal) | {"player": player.name})
            advance(1)

    points_columns = ["points", "points_cost"] if game.has_points else []
    table = pd.DataFrame(rows, columns=[*_REVIEW_COLUMNS, *points_columns, "player", "caveat"])
    table = _with_caveats_as_notes(table)
    table.attrs = {
        "game": game.name,
        "rules": match.rules.to_dict(),
        "names": [seat.name for seat in match.seats],
        "seed": match.seed,
        "number": match.game,
    }
    if goal is not None:
        table.attrs["goal"] = int(goal)
    return table


def _review_turn(game: AnyGame, turn: AnyTurn, goal: int | None) -> dict[str, Any]:
    """Return the row that compares a turn's move with the best one."""
    position = turn.before
    options = game.advise(position, goal)
    best = options[0]
    played = next(option for option in options if option.move == turn.move)
    return {
        "turn": position.turn,
        "seat": position.seat,
        "move": position.describe(played.move),
        "best_move": position.describe(best.move),
        "chance": played.chance,
        "best_chance": best.chance,
        "cost": max(best.chance - played.chance, 0.0),
        "exact": best.exact,
        "points": float("nan") if played.points is None else played.points,
        "points_cost": max((best.points or 0.0) - (played.points or 0.0), 0.0),
        "caveat": best.caveat,
    }


def _with_caveats_as_notes(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table with its column `caveat` named `note`, or without it if it is empty."""
    if any(table.caveat):
        return table.rename(columns={"caveat": "note"})
    return table.drop(columns="caveat")
