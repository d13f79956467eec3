"""Best play with the piles in sight."""

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.jit import compiled, int64
from simlib.core.game.strategy import Moves
from simlib.core.rules.shortcuts import Shortcut
from simlib.crocodile_hop.engine import (
    NOBODY,
    NOWHERE,
    POND,
    RulesRecord,
    State,
    View,
    cell_of,
    legal_moves,
    occupied,
    take_turn,
    turns_left,
)
from simlib.crocodile_hop.rules import POINTS
from simlib.crocodile_hop.solvers.exact import EXACT_SEARCH, new_stack

CLAIRVOYANCE = Shortcut("the clairvoyant's search", EXACT_SEARCH.understands, exact=True)

# Sets of frogs as bit masks, most points first.
_TEAMS = np.array(sorted(range(16), key=lambda team: -sum(POINTS[f] for f in range(4) if team >> f & 1)))


@compiled
def best_with_hindsight(view: View, moves: Moves) -> int:
    """The index of a move that leads to the highest score that these piles allow."""
    stack = new_stack()
    for team in _TEAMS:
        failed = {int64(-1)}
        for i in range(len(moves)):
            after = take_turn(view.rules, view.state, moves[i], view.piles)
            if _can_save(view.rules, after, view.piles, team, failed, stack):
                return i
    return 0


@compiled
def _can_save(
    rules: RulesRecord,
    state: State,
    piles: tuple[int, int],
    team: int,
    failed: set[int],
    stack: NDArray[np.void],
) -> bool:
    """Whether some line of play keeps every frog of the team alive."""
    ours = 0
    for frog in range(4):
        ours |= (team >> frog & 1) << cell_of(state, frog)
    if ours > POND or turns_left(state) == 0:
        return ours <= POND
    # The piles' heights decide the pads, and frogs within the team are alike, which cuts the states 24-fold.
    #   bit  61 ... 57  | 56 ... 53 | 52 ... 48      | 47 ... 24 | 23 ... 0
    #        turns left | left pile | resting's cell | all frogs | the team's frogs
    resting = NOWHERE if state.resting == NOBODY else cell_of(state, state.resting)
    left = state.face_down[0] + (state.face_up[0] != NOWHERE)
    key = ours | occupied(state) << 24 | resting << 48 | left << 53 | turns_left(state) << 57
    if key in failed:
        return False
    moves = stack[turns_left(state)]
    for i in range(legal_moves(rules, state, moves)):
        if _can_save(rules, take_turn(rules, state, moves[i], piles), piles, team, failed, stack):
            return True
    failed.add(key)
    return False
