"""Choosing a move with the network: by a beam search, and exactly near the end.

The search is expectimax. It averages over every tile that could come up, but follows only the moves that look
best: at most so many, which is the *beam*, and only those whose worth is within a *margin* of the best. Its
*depth* is the number of tiles that it turns up.
"""

from typing import NamedTuple

import numpy as np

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
    of_pile,
    pads_under_frogs,
    play,
    score,
    turn_up,
    turns_left,
    unseen_tile_mask,
)
from simlib.crocodile_hop.players.network import (
    Activations,
    Prospects,
    estimate_prospects,
    new_activations,
    worth_of,
)
from simlib.crocodile_hop.rules import PERFECT
from simlib.crocodile_hop.solvers.exact import (
    ALREADY_TRIED,
    NO_FLOOR,
    POINTS_GOAL,
    exact_value,
    new_memo,
    new_move_stack,
)

# `master`'s beam and margin for the moves that it chooses among.
MASTER_BEAM = 6
MASTER_MARGIN = 0.06

# The beam and margin for the moves of later turns, inside the search.
_INNER_BEAM = 2
_INNER_MARGIN = 0.03

_SOLVED_TURNS = 4  # With so many turns left, solving costs about as much as looking one tile further.

# The search for points, when a perfect game is out of reach and it is too early to solve for them.
_POINTS_DEPTH = 2
_POINTS_BEAM = 4

_ROUNDING = 1e-9
_NO_MOVE = -1

# What the search has found for a move, and the depth at which it found that.
_RESULT = np.dtype([("chance", "f8"), ("points", "f8"), ("depth", "i8")])


class _Search(NamedTuple):
    """All that stays the same throughout one search."""

    rules: RulesRecord
    weights: Tables
    goal: int
    activations: Activations
    move_stack: Records
    memo: Records  # The exact search's memo. If it has only one entry, nothing is solved.


@inlined
def rate_moves(
    rules: RulesRecord, weights: Tables, state: State, moves: Moves, goal: int, activations: Activations
) -> None:
    """Set each move's `worth` by the network alone."""
    for move in moves:
        after = play(rules, state, move)
        move.worth = worth_of(estimate_prospects(rules, weights, after, goal, activations))


@compiled
def beam_search(
    view: View, moves: Moves, weights: Tables, depth: int, beam: int, margin: float, goal: int
) -> Records:
    """Set each move's `worth`, and return a `_RESULT` for each.

    The network rates every move. Then the best are searched one tile deep, the best of those two tiles deep,
    and so on, with a narrower beam and margin each time. It stops early once one move stands out.
    """
    state = view.state
    memo_turns = min(depth + 3, turns_left(state)) if depth > 1 else 0
    search = _Search(view.rules, weights, goal, new_activations(), new_move_stack(), new_memo(memo_turns))
    results = np.zeros(len(moves), _RESULT)
    for i in range(len(moves)):
        _search_move(search, state, moves, results, i, int64(0))

    for next_depth in range(1, depth + 1):
        threshold = moves[top_move(moves)].worth - margin
        if _count_contenders(moves, threshold) == 1:
            break
        _deepen(search, state, moves, results, next_depth, beam, threshold)
        beam = max(beam * 2 // 3, 2)
        margin *= 0.6
    return results


@inlined
def _count_contenders(moves: Moves, threshold: float) -> int:
    """Return the number of moves that are worth at least the threshold."""
    count = 0
    for move in moves:
        count += move.worth >= threshold
    return count


@compiled_with(_nrt=False)
def _deepen(
    search: _Search, state: State, moves: Moves, results: Records, depth: int, beam: int, threshold: float
) -> None:
    """Search the moves to this depth, best first, until the beam is full or the rest are under the threshold.

    A deeper look may lower a move's worth, and so leave one in the lead that has not had that look. The
    search then goes on whatever the beam, so that no move is chosen only because less is known about it.
    """
    for searched_count in range(len(moves)):
        candidate = _best_shallower_move(moves, results, depth)
        is_in_beam = searched_count < beam and moves[candidate].worth >= threshold
        is_leader_searched = results[top_move(moves)].depth == depth
        if is_leader_searched and not is_in_beam:
            break
        _search_move(search, state, moves, results, candidate, depth)


@inlined
def _best_shallower_move(moves: Moves, results: Records, depth: int) -> int:
    """Return the index of the best move that has not yet been searched to this depth."""
    best = _NO_MOVE
    for i in range(len(moves)):
        if results[i].depth < depth and (best == _NO_MOVE or moves[i].worth > moves[best].worth):
            best = i
    return best


@inlined
def _search_move(search: _Search, state: State, moves: Moves, results: Records, i: int, depth: int) -> None:
    """Search move `i` to this depth, and set its result and its `worth`."""
    move = moves[i]
    prospects = _look_ahead(search, play(search.rules, state, move), int64(move.pile), depth)
    results[i].chance = prospects.chance
    results[i].points = prospects.points
    results[i].depth = depth
    move.worth = worth_of(prospects)


@compiled_with(_nrt=False)
def _look_ahead(search: _Search, state: State, pile: int, depth: int) -> Prospects:
    """Return the prospects of the state just after a move with `pile`, by turning up `depth` more tiles."""
    rules, weights, goal, activations, move_stack, memo = search
    turns = turns_left(state)
    if depth == 0 or turns == 0:
        return estimate_prospects(rules, weights, state, goal, activations)
    if len(memo) > 1 and turns <= _SOLVED_TURNS and score(state) >= goal:
        chance = exact_value(rules, state, pile, goal, NO_FLOOR, move_stack, memo)
        return Prospects(chance, estimate_prospects(rules, weights, state, goal, activations).points)
    if pads_under_frogs(state) == 0:
        return estimate_prospects(rules, weights, state, goal, activations)

    # An empty pile turns up no tile. There is then a single outcome, which uses none of the depth.
    has_next_tile = of_pile(state.face_down, pile) > 0
    tiles = unseen_tile_mask(state) if has_next_tile else 1
    next_depth = depth - 1 if has_next_tile else depth
    beam = _INNER_BEAM if next_depth else 1  # With no depth left, the network's favourite is the best.

    outcomes = bit_count(tiles)
    total_chance = 0.0
    total_points = 0.0
    while tiles:
        next_state = turn_up(state, pile, trailing_zeros(tiles)) if has_next_tile else state
        tiles &= tiles - 1
        move_buffer = move_stack[turns_left(next_state)]
        moves = move_buffer[: legal_moves(rules, next_state, move_buffer)]
        rate_moves(rules, weights, next_state, moves, goal, activations)

        threshold = moves[top_move(moves)].worth - _INNER_MARGIN
        best = Prospects(-1.0, 0.0)
        for _ in range(beam):
            move = moves[top_move(moves)]
            if move.worth < threshold:
                break
            move.worth = ALREADY_TRIED
            prospects = _look_ahead(search, play(rules, next_state, move), int64(move.pile), next_depth)
            if worth_of(prospects) > worth_of(best):
                best = prospects
        total_chance += best.chance
        total_points += best.points
    return Prospects(total_chance / outcomes, total_points / outcomes)


@inlined
def master_depth(state: State) -> int:
    """Return the depth of `master`'s search. A tile costs less as the pads go, and games are decided late."""
    pads = bit_count(state.pads)
    if pads <= 13:
        return 3
    if pads <= 17:
        return 2
    return 1


@compiled
def choose_exactly(view: View, moves: Moves, weights: Tables) -> int:
    """Return the index of the move with the best chance of a perfect game.

    If there is no such chance, play for the expected score: exactly in the last turns, and before them by the
    beam search.
    """
    choice = _solve_for_best_move(view, moves, weights, int64(PERFECT))
    if choice != _NO_MOVE:
        return choice
    if turns_left(view.state) > _SOLVED_TURNS + 1:
        beam_search(view, moves, weights, _POINTS_DEPTH, _POINTS_BEAM, _INNER_MARGIN, int64(PERFECT))
        return top_move(moves)
    choice = _solve_for_best_move(view, moves, weights, int64(POINTS_GOAL))
    return 0 if choice == _NO_MOVE else choice


@compiled
def _solve_for_best_move(view: View, moves: Moves, weights: Tables, goal: int) -> int:
    """Return the index of the move of highest exact value, or `_NO_MOVE` if all are worth nothing.

    The moves are tried in the network's order. That prunes the most, and gives a tie to its favourite.
    """
    rules = view.rules
    state = view.state
    rate_moves(rules, weights, state, moves, int64(PERFECT), new_activations())
    move_stack = new_move_stack()
    memo = new_memo(turns_left(state))
    best = _NO_MOVE
    best_value = 0.0
    for _ in range(len(moves)):
        i = top_move(moves)
        moves[i].worth = ALREADY_TRIED
        after = play(rules, state, moves[i])
        floor = best_value + _ROUNDING
        value = exact_value(rules, after, int64(moves[i].pile), goal, floor, move_stack, memo)
        if value > best_value + 2 * _ROUNDING:
            best = i
            best_value = value
    return best
