"""What each move is worth: exactly near the end, and before that by `master`'s search."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from simlib.core.compiler.crossing import Tables, entry
from simlib.core.compiler.jit import Integers, Records, int64
from simlib.core.game.game import Advice
from simlib.core.game.luck import Luck
from simlib.core.game.strategy import Moves
from simlib.crocodile_hop.engine import View
from simlib.crocodile_hop.moves import Move
from simlib.crocodile_hop.packed import unpack_state
from simlib.crocodile_hop.players.network import NETWORK, learnt_weights
from simlib.crocodile_hop.players.search import MASTER_BEAM, MASTER_MARGIN, master_depth, search
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import POINTS, WIN, Suit
from simlib.crocodile_hop.solvers.chances import has_plain_piles
from simlib.crocodile_hop.solvers.endgame import move_chances, team_for
from simlib.crocodile_hop.solvers.exact import EXACT_SEARCH, POINTS_GOAL, move_values

Floats = NDArray[np.float64]
Estimates = tuple[
    Floats, Floats, NDArray[np.intp]
]  # Each move's chance and score, and the indices, best first.

SEARCHED_TURNS = 5  # One fewer than `master` solves, since every move needs its value and none can be pruned.

# The network learnt what its own play achieves. Best play does better by about so much in log odds.
_BEST_PLAYS_EDGE = 0.45
_REARRANGED = "the network does not plan for piles that were rearranged"


def advise(position: Position, goal: int) -> list[Advice]:
    """`goal` and the expected points include the bonus so far, of which the engine knows nothing."""
    bonus, is_plain = position.bonus, has_plain_piles(position)
    needed, solvable = max(goal - bonus, 0), is_plain and not EXACT_SEARCH.ignored(position.rules)
    team = team_for(position, goal) if needed else None
    if solvable and position.turns_left <= SEARCHED_TURNS:
        chances, points = move_values(position, needed), move_values(position, POINTS_GOAL)
    elif solvable and team and len(position.pads) < team.most_pads:  # A pad under the limit takes a second.
        chances, points = move_chances(position, team), _searched(position, needed, briefly=True)[1]
    else:
        chances, points, order = estimates(position, needed)
        caveat = NETWORK.caveat(position.rules) or ("" if is_plain else _REARRANGED)
        return [
            Advice(position.moves[i], float(chances[i]), False, float(points[i] + bonus), caveat)
            for i in order
        ]
    order = np.lexsort((-points, -chances.round(9)))
    return [Advice(position.moves[i], float(chances[i]), True, float(points[i] + bonus)) for i in order]


def estimates(position: Position, goal: int, briefly: bool = False) -> Estimates:
    """For a goal in the frogs' own points."""
    if goal >= WIN:
        return _searched(position, goal, briefly)
    # The network only knows the chance of losing no more frogs, which is that of the score after the move.
    luck = Luck.from_generator(np.random.default_rng(0))  # For the next tile, which plays no part.
    afters = [
        position.mechanics.play_turn(position, move, luck).after
        for move in position.moves
        if isinstance(move, Move)
    ]
    teams = [[POINTS[frog] for frog in Suit if after.frogs[frog]] for after in afters]
    found = {score: _searched(position, score, briefly) for score in set(map(sum, teams))}
    chances = np.array([_keeping(goal, team, found[sum(team)][0][i]) for i, team in enumerate(teams)])
    points = np.array([found[sum(team)][1][i] for i, team in enumerate(teams)])
    return chances, points, np.lexsort((-points, -chances.round(9)))


def _keeping(goal: int, team: list[int], keep: float) -> float:
    """The chance that frogs with these points keep `goal` of them, if each lives or is lost by itself."""
    lives = keep ** (1 / max(len(team), 1))
    return sum(
        lives**size * (1 - lives) ** (len(team) - size)
        for size in range(len(team) + 1)
        for kept in combinations(team, size)
        if sum(kept) >= goal
    )


def _searched(position: Position, goal: int, briefly: bool) -> Estimates:
    record, frame, moves = position.as_arrays()
    found = np.zeros((len(moves), 2))
    _estimate_moves(record, frame, moves, learnt_weights(), goal, briefly, found)
    chances = expit(logit(found[:, 0].clip(0, 1)) + _BEST_PLAYS_EDGE)
    return chances, found[:, 1], (-moves["worth"]).argsort(kind="stable")


@entry
def _estimate_moves(
    record: Records, frame: Integers, moves: Moves, weights: Tables, goal: int, briefly: bool, found: Floats
) -> None:
    state = unpack_state(frame)
    view = View(record[0], state, int64(0), (int64(0), int64(0)))
    estimated = search(
        view, moves, weights, 0 if briefly else master_depth(state), MASTER_BEAM, MASTER_MARGIN, goal
    )
    for i in range(len(moves)):
        found[i, 0], found[i, 1] = estimated[i, 0], estimated[i, 1]
