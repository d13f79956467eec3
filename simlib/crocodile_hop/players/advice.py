"""What each move is worth: exactly near the end, and before that by `master`'s search."""

import numpy as np
from numpy.typing import NDArray

from simlib.core.crossing import Tables, entry
from simlib.core.game import Advice
from simlib.core.jit import Records, int64
from simlib.core.strategy import Moves
from simlib.crocodile_hop.engine import View, play, turns_left
from simlib.crocodile_hop.frames import state_in
from simlib.crocodile_hop.players.network import NETWORK, learnt_weights
from simlib.crocodile_hop.players.search import MASTER_BEAM, MASTER_MARGIN, master_depth, search
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import PERFECT
from simlib.crocodile_hop.solvers.exact import EXACT_SEARCH, POINTS_GOAL, new_memo, new_stack, value

EXACT_TURNS = 5  # One fewer than `master` solves, since every move needs its value and none can be pruned.


def advise(position: Position) -> list[Advice]:
    record, frame, moves = position._for_engine()
    found = np.zeros((len(moves), 2))  # For each move, the chance of a perfect game and the expected score.
    exact = position.turns_left <= EXACT_TURNS and not EXACT_SEARCH.ignored(position.rules)
    if exact:
        _solve_moves(record, frame, moves, found)
        order = np.lexsort((-found[:, 1], -found[:, 0].round(9)))
    else:
        _estimate_moves(record, frame, moves, learnt_weights(), found)
        order = (-moves["worth"]).argsort(kind="stable")
    caveat = "" if exact else NETWORK.caveat(position.rules)
    return [Advice(position.moves[i], float(found[i, 0]), exact, float(found[i, 1]), caveat) for i in order]


@entry
def _solve_moves(record: Records, frames: Records, moves: Moves, found: NDArray[np.float64]) -> None:
    rules, state, stack = record[0], state_in(frames[0]), new_stack()
    for column, goal in enumerate((PERFECT, POINTS_GOAL)):
        memo = new_memo(turns_left(state))
        for i, move in enumerate(moves):
            found[i, column] = value(
                rules, play(rules, state, move), int64(move.pile), goal, -1.0, stack, memo
            )


@entry
def _estimate_moves(
    record: Records, frames: Records, moves: Moves, weights: Tables, found: NDArray[np.float64]
) -> None:
    state = state_in(frames[0])
    view = View(record[0], state, int64(0), (int64(0), int64(0)))
    estimates = search(view, moves, weights, master_depth(state), MASTER_BEAM, MASTER_MARGIN)
    for i in range(len(moves)):
        found[i, 0], found[i, 1] = estimates[i, 0], estimates[i, 1]
