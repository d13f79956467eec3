"""What each move is worth: exactly near the end, and before that by `master`'s search."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from simlib.core.compiler.crossing import Tables, entry_point
from simlib.core.compiler.jit import Integers, Records, int64
from simlib.core.game.game import Advice
from simlib.core.game.luck import Luck
from simlib.core.game.strategy import Moves
from simlib.crocodile_hop.engine import View
from simlib.crocodile_hop.moves import Move
from simlib.crocodile_hop.packed import unpack_state
from simlib.crocodile_hop.players.network import NETWORK, learnt_weights
from simlib.crocodile_hop.players.search import MASTER_BEAM, MASTER_MARGIN, beam_search, master_depth
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import POINTS, WIN, Suit
from simlib.crocodile_hop.solvers.chances import has_plain_piles
from simlib.crocodile_hop.solvers.endgame import move_chances, team_for
from simlib.crocodile_hop.solvers.exact import EXACT_SEARCH, POINTS_GOAL, move_values

Floats = NDArray[np.float64]

# With so many turns left, the exact search gives the advice. That is one fewer than `master` solves, since
# every move needs its value and none can be pruned.
SEARCHED_TURNS = 5

# The network learnt what its own play achieves. Best play does better by about so much, in log odds.
_EDGE_OF_BEST_PLAY = 0.45
_REARRANGED_CAVEAT = "the network does not plan for piles that were rearranged"


class MoveValues(NamedTuple):
    """What each legal move of a position leads to."""

    chances: Floats  # The chance of reaching the goal.
    points: Floats  # The expected final score, without any bonus.
    best_first: NDArray[np.intp]  # The indices of the moves.


def advise(position: Position, goal: int) -> list[Advice]:
    """Return each move's chance of `goal` points, and its expected points, best first.

    Both kinds of points include the bonus so far, of which the engine knows nothing.
    """
    frog_goal = max(goal - position.safe_points, 0)
    values = _solve_moves(position, goal, frog_goal)
    is_exact = values is not None
    caveat = ""
    if values is None:
        values = estimate_moves(position, frog_goal)
        caveat = NETWORK.caveat(position.rules)
        if not caveat and not has_plain_piles(position):
            caveat = _REARRANGED_CAVEAT

    advice = []
    for i in values.best_first:
        points = float(values.points[i] + position.safe_points)
        advice.append(Advice(position.moves[i], float(values.chances[i]), is_exact, points, caveat))
    return advice


def _solve_moves(position: Position, goal: int, frog_goal: int) -> MoveValues | None:
    """Return the moves' exact chances, or None if no solver can give them soon enough for a hint."""
    if not has_plain_piles(position) or EXACT_SEARCH.ignored_rules(position.rules):
        return None
    if position.turns_left <= SEARCHED_TURNS:
        return _by_chance_then_points(move_values(position, frog_goal), move_values(position, POINTS_GOAL))

    team = team_for(position, goal) if frog_goal else None
    if team and len(position.pads) < team.most_pads:  # One pad under the limit, the table takes a second.
        chances = move_chances(position, team)
        return _by_chance_then_points(chances, _search_moves(position, frog_goal, briefly=True).points)
    return None


def _by_chance_then_points(chances: Floats, points: Floats) -> MoveValues:
    return MoveValues(chances, points, np.lexsort((-points, -chances.round(9))))


def estimate_moves(position: Position, goal: int, briefly: bool = False) -> MoveValues:
    """Estimate each move's value, for a goal in the frogs' own points. If `briefly`, turn up no tiles."""
    if goal >= WIN:
        return _search_moves(position, goal, briefly)

    # The network knows only the chance of losing no more frogs, which is the chance of keeping the score that
    # a move leaves. So search with each such score as the goal, and work out the lower goal's chance from it.
    survivors = _survivors_by_move(position)
    searches = {score: _search_moves(position, score, briefly) for score in set(map(sum, survivors))}
    chances = []
    points = []
    for i, frog_points in enumerate(survivors):
        search = searches[sum(frog_points)]
        chances.append(_chance_of_keeping(goal, frog_points, search.chances[i]))
        points.append(search.points[i])
    return _by_chance_then_points(np.array(chances), np.array(points))


def _survivors_by_move(position: Position) -> list[list[int]]:
    """Return, for each move, the points of each frog that is alive after it."""
    luck = Luck.from_generator(np.random.default_rng(0))  # It draws the next tile, which plays no part.
    survivors = []
    for move in position.moves:
        if isinstance(move, Move):
            after = position.mechanics.play_turn(position, move, luck).after
            survivors.append([POINTS[frog] for frog in Suit if after.frogs[frog]])
    return survivors


def _chance_of_keeping(goal: int, frog_points: list[int], chance_of_all: float) -> float:
    """Return the chance that frogs with these points keep `goal` of them, given the chance that all live.

    It supposes that each frog is as likely to live as another, whatever happens to the rest.
    """
    frogs = len(frog_points)
    chance_of_one = chance_of_all ** (1 / max(frogs, 1))
    return sum(
        chance_of_one**living * (1 - chance_of_one) ** (frogs - living)
        for living in range(frogs + 1)
        for kept in combinations(frog_points, living)
        if sum(kept) >= goal
    )


def _search_moves(position: Position, goal: int, briefly: bool) -> MoveValues:
    """Return the moves' values by `master`'s search, with the chances raised to those of best play."""
    record, packed, moves = position.as_arrays()
    chances = np.zeros(len(moves))
    points = np.zeros(len(moves))
    _run_search(record, packed, moves, learnt_weights(), goal, briefly, chances, points)
    best_play_chances = scipy.special.expit(scipy.special.logit(chances.clip(0, 1)) + _EDGE_OF_BEST_PLAY)
    return MoveValues(best_play_chances, points, (-moves["worth"]).argsort(kind="stable"))


@entry_point
def _run_search(
    record: Records,
    packed: Integers,
    moves: Moves,
    weights: Tables,
    goal: int,
    briefly: bool,
    chances: Floats,
    points: Floats,
) -> None:
    state = unpack_state(packed)
    view = View(record[0], state, int64(0), (int64(0), int64(0)))  # The search needs no suits and no piles.
    depth = 0 if briefly else master_depth(state)
    results = beam_search(view, moves, weights, depth, MASTER_BEAM, MASTER_MARGIN, goal)
    for i in range(len(moves)):
        chances[i] = results[i].chance
        points[i] = results[i].points
