"""Advice on a position, and a review of a whole game."""

import pandas as pd

from simlib.core.game.game import Advice, game_of
from simlib.core.game.positions import Position
from simlib.core.inputs.checks import brief
from simlib.core.rules.rules import M
from simlib.core.system import interrupts
from simlib.core.system.progress import progress
from simlib.play.match import AnyMatch, Match

_REVIEW = ["turn", "seat", "move", "best_move", "chance", "best_chance", "cost", "exact"]


@interrupts.deferred()
def advise(position: Position[M], goal: int | None = None) -> pd.DataFrame:
    """Each legal move, best first, with the mover's `chance` of the game's aim, and whether that is `exact`.

    In a game that is played for points, `goal` is the total to reach, and `points` are those to expect.
    Under a typed rule the advice is `planner`'s, which aims at a win and expects no points. If the estimates
    take no account of some rule, a `note` says so.
    """
    if not hasattr(position, "moves") or not hasattr(position, "turn"):
        raise ValueError(f"position must be a game's Position, such as a Match's, not {brief(position)}")
    game = game_of(position.rules)
    game.aim(position.rules, goal)
    if not position.over and not position.moves:
        raise ValueError("this position has no moves yet, since its dice are still to be rolled")
    table = pd.DataFrame([] if position.over else game.advise(position, goal), columns=Advice._fields)
    table.insert(1, "in_words", [position.describe(move) for move in table.move])
    return _with_note(table.astype({"points": float}) if game.has_points else table.drop(columns="points"))


@interrupts.deferred()
def review(match: AnyMatch, goal: int | None = None) -> pd.DataFrame:
    """A row for each turn played: the `best_chance` on offer, the `chance` after the move, and the `cost`.

    Chances are those of `advise` for the same `goal`, and `player` is who made the move. A game that is
    played for points also has `points` and `points_cost`.
    """
    if not isinstance(match, Match):
        raise ValueError(f"match must be a Match, not {brief(match)}")
    game, rows = game_of(match.rules), []
    game.aim(match.rules, goal)
    with progress("Reviewing", len(match.turns), "turns") as step:
        for turn, player in zip(match.turns, match.played_by, strict=True):
            options, position = game.advise(turn.before, goal), turn.before
            best, made = options[0], next(each for each in options if each.move == turn.move)
            rows.append(
                {
                    "turn": position.turn,
                    "seat": position.seat,
                    "move": position.describe(made.move),
                    "best_move": position.describe(best.move),
                    "chance": made.chance,
                    "best_chance": best.chance,
                    "cost": max(best.chance - made.chance, 0.0),
                    "exact": best.exact,
                    "points": float("nan") if made.points is None else made.points,
                    "points_cost": max((best.points or 0.0) - (made.points or 0.0), 0.0),
                    "player": player.name,
                    "caveat": best.caveat,
                }
            )
            step(1)
    points = ["points", "points_cost"] if game.has_points else []
    table = _with_note(pd.DataFrame(rows, columns=[*_REVIEW, *points, "player", "caveat"]))
    table.attrs = {
        "game": game.name,
        "rules": match.rules.to_dict(),
        "names": [seat.name for seat in match.seats],
        "seed": match.seed,
        "number": match.game,
    } | ({} if goal is None else {"goal": int(goal)})
    return table


def _with_note(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(columns={"caveat": "note"}) if any(table.caveat) else table.drop(columns="caveat")
