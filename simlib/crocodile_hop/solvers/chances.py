"""The exact chance of a goal, from whichever solver can give it."""

from simlib.core.inputs.checks import brief, whole
from simlib.core.rules.shortcuts import Unsolvable
from simlib.core.system import interrupts
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import PERFECT
from simlib.crocodile_hop.solvers import exact
from simlib.crocodile_hop.solvers.endgame import move_chances, team_for


def has_plain_piles(position: Position) -> bool:
    """Whether each pile shows its top tile, and any pad's tile but those may come up, as solvers assume."""
    shown = all(up or not down for up, down in zip(position.face_up, position.face_down, strict=True))
    return shown and set(position.unseen) == set(position.pads) - set(position.face_up)


def check_piles(position: Position) -> None:
    if not has_plain_piles(position):
        raise Unsolvable("the solvers take no account of piles that were rearranged, so they cannot answer")


@interrupts.deferred()
def exact_chance(position: Position, goal: int | None = None) -> float:
    """The chance of `goal` points or more under best play, with any bonus. By default it is that of a win.

    Any goal is solved with five turns left, or mostly six. One that can spare no frog is solved with up to 15
    pads, which is ten turns of the standard game, and one that can spare only the arms frog with up to 14.
    """
    if not isinstance(position, Position):
        raise ValueError(f"position must be a Crocodile Hop Position, not {brief(position)}")
    bonus, to_win = position.bonus, position.rules.points_to_win
    goal = (
        to_win if goal is None else whole("goal", goal, min(bonus, 0), max(PERFECT + max(bonus, 0), to_win))
    )
    exact.EXACT_SEARCH.check(position.rules)
    if position.over or not bonus < goal <= position.score:
        return float(position.score >= goal)
    check_piles(position)
    record, frame, _ = position.as_arrays()
    if (chance := exact.searched_chance(record, frame, goal - bonus)) >= 0:
        return chance
    team = team_for(position, goal)
    if team and len(position.pads) <= team.most_pads:
        return float(move_chances(position, team).max())
    limit = (
        f"{team.most_pads} pads, or {exact.MAX_TURNS - 1} turns"
        if team
        else f"{exact.MAX_TURNS - 1} turns, or {exact.MAX_TURNS} with up to {exact.MAX_PADS} pads"
    )
    raise ValueError(
        f"the position is too large to solve: it has {position.turns_left} turns left and "
        f"{len(position.pads)} pads, and for a goal of {goal} the limit is {limit}"
    )
