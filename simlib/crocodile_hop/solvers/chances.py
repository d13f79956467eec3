"""The exact chance of a goal, from whichever solver can give it."""

from simlib.core.inputs.checks import check_int, short_repr
from simlib.core.rules.assumptions import Unsolvable
from simlib.core.system import interrupts
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import PERFECT
from simlib.crocodile_hop.solvers import exact
from simlib.crocodile_hop.solvers.endgame import Team, move_chances, team_for


def has_plain_piles(position: Position) -> bool:
    """Return whether the piles are as the solvers assume.

    That is, each pile shows its top tile, and the tile of any other pad may come up next.
    """
    for face_up, face_down in zip(position.face_up, position.face_down, strict=True):
        if face_down and not face_up:
            return False
    tiles_shown = {tile for tile in position.face_up if tile}
    return set(position.unseen) | tiles_shown == set(position.pads)


def check_piles(position: Position) -> None:
    if not has_plain_piles(position):
        raise Unsolvable("the solvers take no account of piles that were rearranged, so they cannot answer")


@interrupts.defer()
def exact_chance(position: Position, goal: int | None = None) -> float:
    """Return the chance of `goal` points or more under best play, with any bonus. The default is a win.

    Any goal is solved with five turns left, or mostly six. One that can spare no frog is solved with up to 15
    pads, which is ten turns of the standard game, and one that can spare only the arms frog with up to 14.
    """
    if not isinstance(position, Position):
        raise ValueError(f"position must be a Crocodile Hop Position, not {short_repr(position)}")
    goal = _parse_goal(position, goal)
    exact.EXACT_SEARCH.check(position.rules)
    is_decided = position.over or goal <= position.safe_points or goal > position.score
    if is_decided:
        return float(position.score >= goal)
    check_piles(position)

    chance = exact.chance_by_search(position, goal - position.safe_points)
    if chance is not None:
        return chance
    team = team_for(position, goal)
    if team and len(position.pads) <= team.most_pads:
        return float(move_chances(position, team).max())
    raise _too_large_error(position, goal, team)


def _parse_goal(position: Position, goal: int | None) -> int:
    to_win = position.rules.points_to_win
    if goal is None:
        return to_win
    lowest = min(position.bonus, 0)
    highest = max(PERFECT + max(position.bonus, 0), to_win)
    return check_int("goal", goal, lowest, highest)


def _too_large_error(position: Position, goal: int, team: Team | None) -> ValueError:
    if team:
        limit = f"{team.most_pads} pads, or {exact.MAX_TURNS - 1} turns"
    else:
        limit = f"{exact.MAX_TURNS - 1} turns, or {exact.MAX_TURNS} with up to {exact.MAX_PADS} pads"
    return ValueError(
        f"the position is too large to solve: it has {position.turns_left} turns left and "
        f"{len(position.pads)} pads, and for a goal of {goal} the limit is {limit}"
    )
