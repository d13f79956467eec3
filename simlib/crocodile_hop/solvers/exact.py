"""Best play for any goal, by searching every tile that could come up. It suits the last few turns."""

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.crossing import entry
from simlib.core.compiler.jit import (
    Integers,
    bit_count,
    compiled,
    compiled_with,
    inlined,
    int64,
    trailing_zeros,
)
from simlib.core.compiler.rng import draw
from simlib.core.game.strategy import Moves, top_move
from simlib.core.rules.shortcuts import Shortcut
from simlib.crocodile_hop.engine import (
    MAX_MOVES,
    MOVE,
    NOBODY,
    NOWHERE,
    RulesRecord,
    State,
    cell_of,
    face_down_to_come,
    legal_moves,
    occupied,
    of_pile,
    play,
    score,
    turn_up,
    turns_left,
    unseen,
)
from simlib.crocodile_hop.heuristics import heuristic_rank
from simlib.crocodile_hop.packed import unpack_state
from simlib.crocodile_hop.positions import Position

MAX_TURNS, MAX_PADS = 6, 13  # Short piles leave more pads, and so more tiles that could come up.
POINTS_GOAL = -1  # In place of a goal: play for the expected score.

# It plays the engine's hops and bites, but turns up the tiles itself. It also takes it that lost frogs stay
# lost, that frogs hop alike, and that any unseen tile is as likely as another.
EXACT_SEARCH = Shortcut(
    "the exact search",
    (
        "thrill_seeker",
        "lap",
        "doomed_pad_is_water",
        "water_per_tile",
        "lone_frog_hops",
        "pile_size",
        "frogs_rest",
        "diagonals",
        "wrap",
        "pads_removed",
        "points_to_win",
    ),
    exact=True,
)

_ENTRY = np.dtype([("key", "i8"), ("value", "f8"), ("exact", "?")], align=True)


@entry
def searched_chance(record: NDArray[np.void], frame: Integers, goal: int) -> float:
    """-1 if the position is too large."""
    state = unpack_state(frame)
    if not is_solvable(state):
        return -1.0
    return value(record[0], state, int64(-1), goal, -1.0, new_stack(), new_memo(turns_left(state)))


def move_values(position: Position, goal: int) -> NDArray[np.float64]:
    """For each legal move, the chance of the goal or, with POINTS_GOAL, the expected score."""
    record, frame, moves = position.as_arrays()
    found = np.zeros(len(moves))
    _search_moves(record, frame, moves, goal, found)
    return found


@entry
def _search_moves(
    record: NDArray[np.void], frame: Integers, moves: Moves, goal: int, found: NDArray[np.float64]
) -> None:
    rules, state, stack = record[0], unpack_state(frame), new_stack()
    memo = new_memo(turns_left(state))
    for i, move in enumerate(moves):
        found[i] = value(rules, play(rules, state, move), int64(move.pile), goal, -1.0, stack, memo)


@inlined
def is_solvable(state: State) -> bool:
    return turns_left(state) + (bit_count(state.pads) > MAX_PADS) <= MAX_TURNS


@compiled
def new_stack() -> NDArray[np.void]:
    """Room for a list of moves at each number of turns left."""
    return np.empty((19, MAX_MOVES), MOVE)


@inlined
def _payoff(state: State, goal: int) -> float:
    return float(score(state) if goal == POINTS_GOAL else score(state) >= goal)


@compiled
def new_memo(turns: int) -> NDArray[np.void]:
    """Room for the values found on the way to one goal. A newer entry takes an older one's slot."""
    return np.zeros(1 << min(4 * turns - 6, 20) if turns > 2 else 1, _ENTRY)


@inlined
def _key(state: State, goal: int) -> int:
    """One number for all positions, between the bite and the next tile, that must have the same value.

    bit  62 ... 59      | 58 ... 54    | 53 ... 49      | 48 ... 24 | 23 ... 0
         tiles to come  | face-up tile | resting's cell | frogs     | pads

    `frogs` is a mask of cells. Where it matters which frog is which, it is a 1 and then five bits for each.
    """
    hidden = face_down_to_come(state)
    resting = NOWHERE if state.resting == NOBODY else cell_of(state, state.resting)
    frogs = occupied(state)  # If no frog can be spared, it does not matter which is which.
    if goal != score(state):
        frogs = 1 << 24
        for frog in range(4):
            frogs |= cell_of(state, frog) << 5 * frog
    return state.pads | frogs << 24 | resting << 49 | min(state.face_up) << 54 | hidden << 59


@compiled_with(_nrt=False)
def value(
    rules: RulesRecord,
    state: State,
    pile: int,
    goal: int,
    floor: float,
    stack: NDArray[np.void],
    memo: NDArray[np.void],
) -> float:
    """The value of a state just after a move with `pile`, or with -1, just before a move.

    A value at or under `floor` is of no use to the caller, and may come back as any value up to `floor`.
    """
    ceiling, left = _payoff(state, goal), turns_left(state)  # Frogs never come back.
    if ceiling <= max(floor, 0) or left == 0:
        return ceiling
    if pile >= 0 and of_pile(state.face_down, pile):
        key = _key(state, goal)
        known = memo[draw(key, 0) & len(memo) - 1]
        if known.key == key and (known.exact or known.value <= floor):
            return known.value
        tiles = unseen(state)
        ways = bit_count(tiles)
        shortfall, allowed = 0.0, (ceiling - floor) * ways
        while tiles:
            # Tiles that threaten a frog go first, since they most often end the search.
            tile = trailing_zeros(tiles & occupied(state) if tiles & occupied(state) else tiles)
            tiles ^= 1 << tile
            least = ceiling - (allowed - shortfall)
            found = value(rules, turn_up(state, pile, tile), int64(-1), goal, least, stack, memo)
            if found <= least:
                known.key, known.value, known.exact = key, floor, False
                return floor
            shortfall += ceiling - found
        known.key, known.value, known.exact = key, ceiling - shortfall / ways, True
        return known.value
    moves, top = stack[left], floor
    n = legal_moves(rules, state, moves)
    for i in range(n):
        moves[i].worth = _rough_rank(rules, play(rules, state, moves[i]))
    for _ in range(n):
        move = moves[top_move(moves[:n])]
        move.worth = -1
        after = play(rules, state, move)
        if _payoff(after, goal) > top:
            top = max(top, value(rules, after, int64(move.pile), goal, top, stack, memo))
            if top >= ceiling:
                break
    return top


@inlined
def _rough_rank(rules: RulesRecord, state: State) -> float:
    """A rough rank for a move's result. The sooner a good move is tried, the more of the rest is pruned."""
    if turns_left(state) < 2:
        return score(state)
    return 1.0 * heuristic_rank(rules, state)
