"""Choosing a move with the network: looking ahead along its likeliest lines, and exactly near the end."""

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.jit import (
    Records,
    bit_count,
    compiled,
    compiled_with,
    inlined,
    int64,
    trailing_zeros,
)
from simlib.core.game.strategy import Moves, Tables, top_move
from simlib.crocodile_hop.engine import (
    RulesRecord,
    State,
    View,
    legal_moves,
    occupied,
    of_pile,
    play,
    score,
    turn_up,
    turns_left,
    unseen,
)
from simlib.crocodile_hop.players.network import POINT, Scratch, new_scratch, prospects
from simlib.crocodile_hop.rules import PERFECT
from simlib.crocodile_hop.solvers.exact import POINTS_GOAL, new_memo, new_stack, value

MASTER_BEAM, MASTER_MARGIN = 6, 0.06
_EXACT = 4  # With this many turns left, solving costs about as much as looking a tile further.
_BEAM, _MARGIN = 2, 0.03  # Inside the search: how many moves are followed, and how far behind they may look.


@inlined
def rate_moves(
    rules: RulesRecord, weights: Tables, state: State, moves: Moves, goal: int, scratch: Scratch
) -> None:
    for move in moves:
        chance, points = prospects(rules, weights, play(rules, state, move), goal, scratch)
        move.worth = chance + POINT * points


@compiled_with(_nrt=False)
def look_ahead(
    rules: RulesRecord,
    weights: Tables,
    state: State,
    pile: int,
    goal: int,
    depth: int,
    stack: Records,
    scratch: Scratch,
    memo: Records,
) -> tuple[float, float]:
    """`prospects`, from `depth` more tiles of look-ahead. Given room in `memo`, it solves the last turns."""
    if depth and len(memo) > 1 and 0 < turns_left(state) <= _EXACT and score(state) >= goal:
        chance = value(rules, state, pile, goal, -1.0, stack, memo)
        return chance, prospects(rules, weights, state, goal, scratch)[1]
    if depth == 0 or turns_left(state) == 0 or occupied(state) == 0:
        return prospects(rules, weights, state, goal, scratch)
    turned = of_pile(state.face_down, pile) > 0
    tiles = unseen(state) if turned else 1
    ways, chance, points = bit_count(tiles), 0.0, 0.0
    while tiles:
        shown = turn_up(state, pile, trailing_zeros(tiles)) if turned else state
        tiles &= tiles - 1
        moves = stack[turns_left(shown)]
        moves = moves[: legal_moves(rules, shown, moves)]
        rate_moves(rules, weights, shown, moves, goal, scratch)
        first, best = moves[top_move(moves)].worth, (-1.0, 0.0)
        for _ in range(_BEAM if depth > turned else 1):
            move = moves[top_move(moves)]
            if move.worth < first - _MARGIN:
                break
            move.worth = -1
            found = look_ahead(
                rules,
                weights,
                play(rules, shown, move),
                int64(move.pile),
                goal,
                depth - turned,
                stack,
                scratch,
                memo,
            )
            if found[0] + POINT * found[1] > best[0] + POINT * best[1]:
                best = found
        chance, points = chance + best[0], points + best[1]
    return chance / ways, points / ways


@compiled
def search(
    view: View, moves: Moves, weights: Tables, depth: int, beam: int, margin: float, goal: int
) -> NDArray[np.float64]:
    """Each move's `prospects`. The network rates all, and each tile of look-ahead narrows the field.

    A move's `worth` is left holding both in one number.
    """
    rules, state, stack, scratch = view.rules, view.state, new_stack(), new_scratch()
    memo = new_memo(min(depth + 3, turns_left(state)) if depth > 1 else 0)
    found, levels = np.zeros((len(moves), 2)), np.full(len(moves), -1)
    for level in range(depth + 1):
        first = moves[top_move(moves)].worth
        for followed in range(len(moves)):
            i = followed
            if level:
                i, near = -1, 0  # The best move not yet seen at this level, and how many are near the top.
                for j in range(len(moves)):
                    near += moves[j].worth >= first - margin
                    if levels[j] < level and (i < 0 or moves[j].worth > moves[i].worth):
                        i = j
                if followed == 0 and near == 1:
                    return found
                if levels[top_move(moves)] == level and (followed >= beam or moves[i].worth < first - margin):
                    break
            chance, points = look_ahead(
                rules,
                weights,
                play(rules, state, moves[i]),
                int64(moves[i].pile),
                goal,
                level,
                stack,
                scratch,
                memo,
            )
            found[i, 0], found[i, 1], levels[i], moves[i].worth = (
                chance,
                points,
                level,
                chance + POINT * points,
            )
        if level:
            beam, margin = max(beam * 2 // 3, 2), margin * 0.6
    return found


@compiled
def choose_exactly(view: View, moves: Moves, weights: Tables) -> int:
    """The best chance of a perfect game, and among equals the network's favourite.

    With no such chance, the best expected score: exactly in the last turns, and before them by `search`.
    """
    rules, state, stack = view.rules, view.state, new_stack()
    for goal in (PERFECT, POINTS_GOAL):
        if goal == POINTS_GOAL and turns_left(state) > _EXACT + 1:
            search(view, moves, weights, 2, 4, _MARGIN, int64(PERFECT))
            return top_move(moves)
        # Trying the best first prunes the most.
        rate_moves(rules, weights, state, moves, int64(PERFECT), new_scratch())
        pick, top, memo = -1, 0.0, new_memo(turns_left(state))
        for _ in range(len(moves)):
            i = top_move(moves)
            moves[i].worth = -1
            found = value(
                rules, play(rules, state, moves[i]), int64(moves[i].pile), goal, top + 1e-9, stack, memo
            )
            if found > top + 2e-9:
                pick, top = i, found
        if pick >= 0:
            return pick
    return 0


@inlined
def master_depth(state: State) -> int:
    """Tiles of look-ahead. Each costs less as the pads go, and games are decided late."""
    pads = bit_count(state.pads)
    return 3 if pads <= 13 else 2 if pads <= 17 else 1
