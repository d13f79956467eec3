"""Each move's chance of winning, from `expert`'s estimates or from the solved game.

The estimates take the other players' bees for a random crowd. So where moves are close, `expert` has a
second look at the real ones, by playing out the next player's turn for every roll.
"""

import numpy as np

from simlib.core.compiler.jit import Record, compiled_with, inlined
from simlib.core.game.strategy import Moves, Tables, top_move
from simlib.summ_herum.engine import (
    BLACK,
    NOWHERE,
    UNROLLED,
    RulesRecord,
    State,
    View,
    extra_steps,
    face_chance,
    flight,
    fly,
    has_won,
    next_bee,
    next_to_play,
    of_seat,
    sweep,
    take_turn,
)
from simlib.summ_herum.players.estimates import estimated_chance, rounds_needed
from simlib.summ_herum.solvers.two_players import solved_chance

# A move gets a second look if it is so near the best, in log odds. A wider margin plays slightly better, and
# much more slowly.
_CLOSE_CALL = 0.12


@inlined
def rate_moves(view: View, moves: Moves, tables: Tables, is_solved: bool) -> None:
    """Set each move's `worth` to its chance of winning, over every face that the frog die could show.

    `tables` is the solved game if `is_solved`, and otherwise the result of `rounds_alone`.
    """
    rules = view.rules
    seat = view.state.seat
    for move in moves:
        chance = 0.0
        for face in range(4):
            probability = face_chance(view, face)
            if probability:
                after = take_turn(rules, view.state, move, face)[0]
                if has_won(rules, after, seat):
                    chance += probability
                elif is_solved:
                    chance += probability * solved_chance(rules, tables, after)
                else:
                    chance += probability * estimated_chance(rules, tables, after, seat)
        move.worth = chance


@inlined
def settle_close_calls(view: View, moves: Moves, table: Tables) -> None:
    """Correct the `worth` of each move that is nearly the best, by a second look."""
    best = top_move(moves)
    best_chance = moves[best].worth
    threshold = best_chance - _CLOSE_CALL * best_chance * (1 - best_chance)
    best_correction = np.nan  # It is worked out only if some move is close.
    for i in range(len(moves)):
        if i != best and moves[i].worth >= threshold:
            if np.isnan(best_correction):
                best_correction = _correction(view, moves[best], table)
            # A correction is relative to the best move's, so that moves with no second look stay comparable.
            corrected = moves[i].worth + (_correction(view, moves[i], table) - best_correction)
            moves[i].worth = min(max(corrected, 0.0), 1.0)


@compiled_with(_nrt=False)
def _correction(view: View, move: Record, table: Tables) -> float:
    """Return what the next player's turn adds to a move's estimate.

    To save time, a frog die that is not yet rolled in this turn is taken as black.
    """
    rules = view.rules
    seat = view.state.seat
    state = take_turn(rules, view.state, move, BLACK if view.face == UNROLLED else view.face)[0]
    if has_won(rules, state, seat):
        return 0.0

    rival = state.seat
    extra = extra_steps(rules, state.drops, rival)
    chance = 0.0
    for pips, probability in enumerate(rules.pip_odds):
        if not probability:
            continue
        after_flight = _after_best_flight(rules, table, state, pips + extra)
        if has_won(rules, after_flight, rival):
            continue
        for face in range(4):
            after_turn = next_to_play(rules, sweep(rules, after_flight, face)[0])
            chance += probability * rules.face_odds[face] * estimated_chance(rules, table, after_turn, seat)
    return chance - estimated_chance(rules, table, state, seat)


@inlined
def _after_best_flight(rules: RulesRecord, table: Tables, state: State, pips: int) -> State:
    """Return the state after the flight that leaves the mover the fewest rounds to go.

    It does not try pockets, or letting the frog go first.
    """
    seat = state.seat
    ring = of_seat(state.ring, seat)
    pocketed = of_seat(state.pocketed, seat)
    best = state
    fewest_rounds = np.inf
    for _ in range(rules.bees):
        start, ring, pocketed = next_bee(ring, pocketed)
        for way in range(2):
            end = flight(rules, state, start, way, pips)
            if end == NOWHERE:
                continue
            after = fly(state, start, end)
            if has_won(rules, after, seat):
                return after
            rounds = rounds_needed(rules, table, next_to_play(rules, after), seat)
            if rounds < fewest_rounds:
                best = after
                fewest_rounds = rounds
    return best
