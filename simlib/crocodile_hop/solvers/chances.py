"""The exact chance of a goal, from whichever solver can give it."""

from simlib.core.inputs.checks import brief, whole
from simlib.core.system import interrupts
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import PERFECT
from simlib.crocodile_hop.solvers import exact
from simlib.crocodile_hop.solvers.endgame import move_chances, team_for


@interrupts.deferred()
def exact_chance(position: Position, goal: int = 9) -> float:
    """The chance of `goal` points or more under best play.

    Any goal is solved with five turns left, or mostly six. One that can spare no frog is solved with up to 15
    pads, which is ten turns of the standard game, and one that can spare only the arms frog with up to 14.
    """
    if not isinstance(position, Position):
        raise ValueError(f"position must be a Crocodile Hop Position, not {brief(position)}")
    goal = whole("goal", goal, 0, PERFECT)
    exact.EXACT_SEARCH.check(position.rules)
    if position.over or not 0 < goal <= position.score:
        return float(position.score >= goal)
    record, frame, _ = position._for_engine()
    if (chance := exact.searched_chance(record, frame, goal)) >= 0:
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
