"""The exact search: best play for any goal, by trying every tile that could come up. It suits the last turns.

It is expectimax with a memo, and it prunes between two bounds. Lost frogs never come back, so what the living
ones would give is a *ceiling* on a state's value. The best that has been found elsewhere is a *floor*, and a
branch is dropped as soon as it cannot rise above that.
"""

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.crossing import entry_point
from simlib.core.compiler.jit import (
    Integers,
    Record,
    Records,
    bit_count,
    compiled,
    compiled_with,
    inlined,
    int64,
    trailing_zeros,
)
from simlib.core.compiler.rng import draw
from simlib.core.game.strategy import Moves, top_move
from simlib.core.rules.assumptions import Assumptions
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
    of_pile,
    pads_under_frogs,
    play,
    score,
    turn_up,
    turns_left,
    unseen_tile_mask,
)
from simlib.crocodile_hop.heuristics import heuristic_rank
from simlib.crocodile_hop.packed import unpack_state
from simlib.crocodile_hop.positions import Position

# The search takes on so many turns, or one fewer if there are more pads than this. Short piles leave more
# pads, and so more tiles that could come up.
MAX_TURNS = 6
MAX_PADS = 13

POINTS_GOAL = -1  # In place of a goal, this means to play for the expected score.
NO_FLOOR = -1.0  # This is under every value.
ALREADY_TRIED = -1  # This `worth` is under every other, so a move that is given it is not picked again.

# The search plays the engine's hops and bites, but turns up the tiles itself. It also assumes that lost frogs
# stay lost, that frogs hop alike, and that any unseen tile is as likely as another.
EXACT_SEARCH = Assumptions(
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

_BEFORE_MOVE = -1  # In place of the pile that was played, this means that the move is still to be made.
_TOO_LARGE = -1.0
_LONGEST_GAME = 18  # In turns.

# Unless an entry is exact, its value is only an upper bound.
_MEMO_ENTRY = np.dtype([("key", "i8"), ("value", "f8"), ("is_exact", "?")], align=True)


def chance_by_search(position: Position, goal: int) -> float | None:
    """Return the chance of a goal in the frogs' own points, or None if the position is too large."""
    record, packed, _ = position.as_arrays()
    chance = _search_position(record, packed, goal)
    return None if chance == _TOO_LARGE else chance


@entry_point
def _search_position(record: Records, packed: Integers, goal: int) -> float:
    state = unpack_state(packed)
    if not is_solvable(state):
        return _TOO_LARGE
    memo = new_memo(turns_left(state))
    return exact_value(record[0], state, int64(_BEFORE_MOVE), goal, NO_FLOOR, new_move_stack(), memo)


def move_values(position: Position, goal: int) -> NDArray[np.float64]:
    """Return, for each legal move, the chance of the goal or, with POINTS_GOAL, the expected score."""
    record, packed, moves = position.as_arrays()
    values = np.zeros(len(moves))
    _search_moves(record, packed, moves, goal, values)
    return values


@entry_point
def _search_moves(
    record: Records, packed: Integers, moves: Moves, goal: int, values: NDArray[np.float64]
) -> None:
    rules = record[0]
    state = unpack_state(packed)
    move_stack = new_move_stack()
    memo = new_memo(turns_left(state))
    for i, move in enumerate(moves):
        after = play(rules, state, move)
        values[i] = exact_value(rules, after, int64(move.pile), goal, NO_FLOOR, move_stack, memo)


@inlined
def is_solvable(state: State) -> bool:
    """Return whether the state is small enough for the exact search."""
    max_turns = MAX_TURNS if bit_count(state.pads) <= MAX_PADS else MAX_TURNS - 1
    return turns_left(state) <= max_turns


@compiled
def new_move_stack() -> Records:
    """Return a buffer of moves for each number of turns left, so that a search need allocate nothing."""
    return np.empty((_LONGEST_GAME + 1, MAX_MOVES), MOVE)


@compiled
def new_memo(turns: int) -> Records:
    """Return a hash table for the values of one goal, large enough for a search of so many turns.

    Its size is a power of two. A newer entry takes the place of an older one.
    """
    size_bits = min(4 * turns - 6, 20) if turns > 2 else 0
    return np.zeros(1 << size_bits, _MEMO_ENTRY)


@inlined
def _payoff(state: State, goal: int) -> float:
    """Return the value that the state would have if no more frogs were lost."""
    if goal == POINTS_GOAL:
        return float(score(state))
    return 1.0 if score(state) >= goal else 0.0


@inlined
def _memo_key(state: State, goal: int) -> int:
    """Return one number for all states, between the bite and the next tile, that must have the same value.

    bit  62 ... 59      | 58 ... 54    | 53 ... 49      | 48 ... 24 | 23 ... 0
         tiles to come  | face-up tile | resting's cell | frogs     | pads

    If no frog can be spared, it does not matter which is which, and `frogs` is a mask of cells. Otherwise it
    is a 1, and then five bits for each frog's cell.
    """
    frogs = pads_under_frogs(state)
    if goal != score(state):
        frogs = 1 << 24
        for frog in range(4):
            frogs |= cell_of(state, frog) << 5 * frog
    resting_cell = NOWHERE if state.resting == NOBODY else cell_of(state, state.resting)
    pond = state.pads | frogs << 24 | resting_cell << 49
    return pond | min(state.face_up) << 54 | face_down_to_come(state) << 59


@compiled_with(_nrt=False)
def exact_value(
    rules: RulesRecord, state: State, pile: int, goal: int, floor: float, move_stack: Records, memo: Records
) -> float:
    """Return the value of a state just after a move with `pile` or, if that is -1, just before a move.

    A value at or under `floor` is of no use to the caller, and may come back as any value up to `floor`.
    Both kinds of node are in this one function, since numba copes badly with two that call each other.
    """
    ceiling = _payoff(state, goal)
    turns = turns_left(state)
    if ceiling <= max(floor, 0) or turns == 0:
        return ceiling

    # A chance node: the mean over the tiles that could come up.
    if pile >= 0 and of_pile(state.face_down, pile):
        key = _memo_key(state, goal)
        remembered = memo[draw(key, 0) & (len(memo) - 1)]
        if remembered.key == key and (remembered.is_exact or remembered.value <= floor):
            return remembered.value

        # A tile's shortfall is how far its value is under the ceiling. Once the shortfalls add up to the
        # limit, the mean cannot be above the floor, however good the other tiles are.
        tiles = unseen_tile_mask(state)
        outcomes = bit_count(tiles)
        shortfall = 0.0
        shortfall_limit = (ceiling - floor) * outcomes
        while tiles:
            threats = tiles & pads_under_frogs(state)  # These go first, since they most often end the search.
            tile = trailing_zeros(threats if threats else tiles)
            tiles ^= 1 << tile
            next_state = turn_up(state, pile, tile)
            tile_floor = ceiling - (shortfall_limit - shortfall)
            value = exact_value(rules, next_state, int64(_BEFORE_MOVE), goal, tile_floor, move_stack, memo)
            if value <= tile_floor:
                return _remember(remembered, key, floor, is_exact=False)
            shortfall += ceiling - value
        return _remember(remembered, key, ceiling - shortfall / outcomes, is_exact=True)

    # A decision node: the best of the moves, which are tried in the order of a rough rank.
    moves = move_stack[turns]
    move_count = legal_moves(rules, state, moves)
    for i in range(move_count):
        moves[i].worth = _rough_rank(rules, play(rules, state, moves[i]))
    best = floor
    for _ in range(move_count):
        move = moves[top_move(moves[:move_count])]
        move.worth = ALREADY_TRIED
        after = play(rules, state, move)
        if _payoff(after, goal) > best:
            best = max(best, exact_value(rules, after, int64(move.pile), goal, best, move_stack, memo))
            if best >= ceiling:
                break
    return best


@inlined
def _remember(memo_entry: Record, key: int, value: float, is_exact: bool) -> float:
    """Write a value to an entry of the memo, and return that value."""
    memo_entry.key = key
    memo_entry.value = value
    memo_entry.is_exact = is_exact
    return value


@inlined
def _rough_rank(rules: RulesRecord, after: State) -> float:
    """Return a rank for a move's result. The sooner a good move is tried, the more of the rest is pruned."""
    if turns_left(after) < 2:
        return float(score(after))
    return float(heuristic_rank(rules, after))
