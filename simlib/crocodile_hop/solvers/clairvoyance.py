"""Best play with the piles in sight.

Nothing is left to chance, so a depth-first search can tell whether a set of frogs can all be saved. It tries
each set in turn, starting with the one of most points.
"""

import numpy as np

from simlib.core.compiler.jit import Records, compiled, inlined, int64
from simlib.core.game.strategy import Moves
from simlib.core.rules.assumptions import Assumptions
from simlib.crocodile_hop.engine import (
    NOBODY,
    NOWHERE,
    POND,
    RulesRecord,
    State,
    View,
    cell_of,
    legal_moves,
    pads_under_frogs,
    take_turn,
    turns_left,
)
from simlib.crocodile_hop.rules import POINTS
from simlib.crocodile_hop.solvers.exact import EXACT_SEARCH, new_move_stack

CLAIRVOYANCE = Assumptions("the clairvoyant's search", EXACT_SEARCH.understands, exact=True)


def _points_of(frogs: int) -> int:
    return sum(POINTS[frog] for frog in range(4) if frogs >> frog & 1)


_FROG_SETS = np.array(sorted(range(16), key=_points_of, reverse=True))  # Each is a mask of frogs.


@compiled
def best_with_hindsight(view: View, moves: Moves) -> int:
    """Return the index of a move that leads to the highest score that these piles allow."""
    move_stack = new_move_stack()
    for to_save in _FROG_SETS:
        dead_ends = {int64(-1)}  # No state has this key. It only tells numba the type of the set.
        for i in range(len(moves)):
            after = take_turn(view.rules, view.state, moves[i], view.piles)
            if _can_save(view.rules, after, view.piles, to_save, dead_ends, move_stack):
                return i
    return 0


@compiled
def _can_save(
    rules: RulesRecord,
    state: State,
    piles: tuple[int, int],
    to_save: int,
    dead_ends: set[int],
    move_stack: Records,
) -> bool:
    """Return whether some line of play keeps all these frogs alive. If not, add the state to `dead_ends`."""
    their_cells = 0
    for frog in range(4):
        their_cells |= (to_save >> frog & 1) << cell_of(state, frog)
    if their_cells > POND:  # One of them is NOWHERE.
        return False
    if turns_left(state) == 0:
        return True

    key = _state_key(state, their_cells)
    if key in dead_ends:
        return False
    moves = move_stack[turns_left(state)]
    for i in range(legal_moves(rules, state, moves)):
        if _can_save(rules, take_turn(rules, state, moves[i], piles), piles, to_save, dead_ends, move_stack):
            return True
    dead_ends.add(key)
    return False


@inlined
def _state_key(state: State, cells_to_save: int) -> int:
    """Return one number for all states of a deal in which the frogs to save must have the same fate.

    bit  61 ... 57  | 56 ... 53 | 52 ... 48      | 47 ... 24 | 23 ... 0
         turns left | left pile | resting's cell | all frogs | frogs to save

    The piles' heights decide the pads. The frogs to save are alike, which makes the states 24 times fewer.
    """
    resting_cell = NOWHERE if state.resting == NOBODY else cell_of(state, state.resting)
    left_height = state.face_down[0] + (state.face_up[0] != NOWHERE)
    frogs = cells_to_save | pads_under_frogs(state) << 24 | resting_cell << 48
    return frogs | left_height << 53 | turns_left(state) << 57
