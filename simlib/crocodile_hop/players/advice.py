"""What each move is worth: exactly near the end, and before that by `master`'s search."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from simlib.core.compiler.crossing import Tables, entry
from simlib.core.compiler.jit import Integers, Records, int64
from simlib.core.game.game import Advice
from simlib.core.game.strategy import Moves
from simlib.crocodile_hop.engine import View
from simlib.crocodile_hop.frames import state_in
from simlib.crocodile_hop.players.network import NETWORK, learnt_weights
from simlib.crocodile_hop.players.search import MASTER_BEAM, MASTER_MARGIN, master_depth, search
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.solvers.endgame import move_chances, team_for
from simlib.crocodile_hop.solvers.exact import EXACT_SEARCH, POINTS_GOAL, move_values

Floats = NDArray[np.float64]

SEARCHED_TURNS = 5  # One fewer than `master` solves, since every move needs its value and none can be pruned.

# The network learnt what its own play achieves. Best play does better by about so much in log odds.
_BEST_PLAYS_EDGE = 0.45


def advise(position: Position, goal: int) -> list[Advice]:
    solvable, team = not EXACT_SEARCH.ignored(position.rules), team_for(position, goal)
    if solvable and position.turns_left <= SEARCHED_TURNS:
        chances, points = move_values(position, goal), move_values(position, POINTS_GOAL)
    elif solvable and team and len(position.pads) < team.most_pads:  # A pad under the limit takes a second.
        chances, points = move_chances(position, team), estimates(position, goal, briefly=True)[1]
    else:
        chances, points, order = estimates(position, goal)
        caveat = NETWORK.caveat(position.rules)
        return [Advice(position.moves[i], float(chances[i]), False, float(points[i]), caveat) for i in order]
    order = np.lexsort((-points, -chances.round(9)))
    return [Advice(position.moves[i], float(chances[i]), True, float(points[i])) for i in order]


def estimates(
    position: Position, goal: int, briefly: bool = False
) -> tuple[Floats, Floats, NDArray[np.intp]]:
    """Each move's chance of the goal and its expected score, and the moves' indices, best first."""
    record, frame, moves = position._for_engine()
    found = np.zeros((len(moves), 2))
    _estimate_moves(record, frame, moves, learnt_weights(), goal, briefly, found)
    chances = expit(logit(found[:, 0].clip(0, 1)) + _BEST_PLAYS_EDGE)
    return chances, found[:, 1], (-moves["worth"]).argsort(kind="stable")


@entry
def _estimate_moves(
    record: Records, frame: Integers, moves: Moves, weights: Tables, goal: int, briefly: bool, found: Floats
) -> None:
    state = state_in(frame)
    view = View(record[0], state, int64(0), (int64(0), int64(0)))
    estimated = search(
        view, moves, weights, 0 if briefly else master_depth(state), MASTER_BEAM, MASTER_MARGIN, goal
    )
    for i in range(len(moves)):
        found[i, 0], found[i, 1] = estimated[i, 0], estimated[i, 1]
