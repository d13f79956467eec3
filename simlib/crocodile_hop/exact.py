"""Exact answers: best play over every tile that could come up, and best play with the piles in sight."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlib.core.checks import brief, whole
from simlib.core.jit import bit_count, compiled, compiled_with, inlined, int64, trailing_zeros
from simlib.core.rng import draw
from simlib.core.strategy import Moves, top_move
from simlib.crocodile_hop.engine import (
    MAX_MOVES,
    MOVE,
    NOBODY,
    NOWHERE,
    POND,
    Laws,
    State,
    View,
    cell_of,
    face_down_to_come,
    held,
    laws_of,
    legal_moves,
    of_pile,
    play,
    score,
    take_turn,
    turn_up,
    turns_left,
    unseen,
)
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import PERFECT, POINTS
from simlib.crocodile_hop.thumb import thumb_rank

MAX_TURNS, MAX_PADS = 6, 13  # Short piles leave more pads, and so more tiles that could come up.
POINTS_GOAL = -1  # In place of a goal: play for the expected score.

_ENTRY = np.dtype([("key", "i8"), ("value", "f8"), ("exact", "?")], align=True)

# Sets of frogs as bit masks, most points first.
_TEAMS = np.array(sorted(range(16), key=lambda team: -sum(POINTS[f] for f in range(4) if team >> f & 1)))


def exact_chance(position: Position, goal: int = 9) -> float:
    """The chance of `goal` points or more under best play, with up to five turns left, or mostly six."""
    if not isinstance(position, Position):
        raise ValueError(f"position must be a Crocodile Hop Position, not {brief(position)}")
    goal = whole("goal", goal, 0, PERFECT)
    if position.over or not 0 < goal <= position.score:
        return float(position.score >= goal)
    if not is_solvable(position._state):
        raise ValueError(
            f"the position is too large to solve: it has {position.turns_left} turns left and "
            f"{len(position.pads)} pads, "
            f"and the limit is {MAX_TURNS - 1} turns, or {MAX_TURNS} with up to {MAX_PADS} pads"
        )
    return float(
        value(
            laws_of(position.rules),
            position._state,
            -1,
            goal,
            -1.0,
            new_stack(),
            new_memo(position.turns_left),
        )
    )


@inlined
def is_solvable(state: State) -> bool:
    return turns_left(state) + (bit_count(state.pads) > MAX_PADS) <= MAX_TURNS


@compiled
def new_stack() -> NDArray[Any]:
    """Room for a list of moves at each number of turns left."""
    return np.empty((19, MAX_MOVES), MOVE)


@inlined
def _payoff(state: State, goal: int) -> float:
    return float(score(state) if goal == POINTS_GOAL else score(state) >= goal)


@compiled
def new_memo(turns: int) -> NDArray[Any]:
    """Room for the values found on the way to one goal. A newer entry takes an older one's slot."""
    return np.zeros(1 << min(4 * turns - 6, 20) if turns > 2 else 1, _ENTRY)


@inlined
def _key(state: State, goal: int) -> int:
    """One number for all positions, between the bite and the next tile, that must have the same value."""
    hidden = face_down_to_come(state)
    resting = NOWHERE if state.resting == NOBODY else cell_of(state, state.resting)
    frogs = held(state)  # If no frog can be spared, it does not matter which is which.
    if goal != score(state):
        frogs = 1 << 24
        for frog in range(4):
            frogs |= cell_of(state, frog) << 5 * frog
    return state.pads | frogs << 24 | resting << 49 | min(state.face_up) << 54 | hidden << 59


@compiled_with(_nrt=False)
def value(laws: Laws, state: State, pile: int, goal: int, floor: float, stack: Any, memo: Any) -> float:
    """The value of a state just after a move with `pile`, or with -1, just before a move.

    A value at or under `floor` is of no use to the caller, and may come back as any value up to `floor`.
    """
    ceiling, left = _payoff(state, goal), turns_left(state)  # Frogs never come back.
    if ceiling <= max(floor, 0) or left == 0:
        return ceiling
    if pile >= 0 and of_pile(state.face_down, pile):
        key = _key(state, goal)
        entry = memo[draw(key, 0) & len(memo) - 1]
        if entry.key == key and (entry.exact or entry.value <= floor):
            return entry.value
        tiles = unseen(state)
        ways = bit_count(tiles)
        shortfall, allowed = 0.0, (ceiling - floor) * ways
        while tiles:
            # Tiles that threaten a frog go first, since they most often end the search.
            tile = trailing_zeros(tiles & held(state) if tiles & held(state) else tiles)
            tiles ^= 1 << tile
            least = ceiling - (allowed - shortfall)
            found = value(laws, turn_up(state, pile, tile), int64(-1), goal, least, stack, memo)
            if found <= least:
                entry.key, entry.value, entry.exact = key, floor, False
                return floor
            shortfall += ceiling - found
        entry.key, entry.value, entry.exact = key, ceiling - shortfall / ways, True
        return entry.value
    moves, top = stack[left], floor
    n = legal_moves(laws, state, moves)
    for i in range(n):
        moves[i].worth = _promise(laws, play(laws, state, moves[i]))
    for _ in range(n):
        move = moves[top_move(moves[:n])]
        move.worth = -1
        after = play(laws, state, move)
        if _payoff(after, goal) > top:
            top = max(top, value(laws, after, int64(move.pile), goal, top, stack, memo))
            if top >= ceiling:
                break
    return top


@inlined
def _promise(laws: Laws, state: State) -> float:
    """A rough rank for a move's result. The sooner a good move is tried, the more of the rest is pruned."""
    if turns_left(state) < 2:
        return score(state)
    return 1.0 * thumb_rank(laws, state)


@compiled
def foresee(view: View, moves: Moves) -> int:
    """The index of a move that leads to the highest score that these piles allow."""
    stack = new_stack()
    for team in _TEAMS:
        failed = {int64(-1)}
        for i in range(len(moves)):
            after = take_turn(view.laws, view.state, moves[i], view.piles)
            if _can_save(view.laws, after, view.piles, team, failed, stack):
                return i
    return 0


@compiled
def _can_save(
    laws: Laws, state: State, piles: tuple[int, int], team: int, failed: set[int], stack: Any
) -> bool:
    ours = 0
    for frog in range(4):
        ours |= (team >> frog & 1) << cell_of(state, frog)
    if ours > POND or turns_left(state) == 0:
        return ours <= POND
    # The piles' heights decide the pads, and frogs within the team are alike, which cuts the states 24-fold.
    resting = NOWHERE if state.resting == NOBODY else cell_of(state, state.resting)
    left = state.face_down[0] + (state.face_up[0] != NOWHERE)
    key = ours | held(state) << 24 | resting << 48 | left << 53 | turns_left(state) << 57
    if key in failed:
        return False
    moves = stack[turns_left(state)]
    for i in range(legal_moves(laws, state, moves)):
        if _can_save(laws, take_turn(laws, state, moves[i], piles), piles, team, failed, stack):
            return True
    failed.add(key)
    return False
