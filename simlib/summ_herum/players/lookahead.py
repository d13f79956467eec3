"""`expert`'s second look at a close call: the next player's turn, played out for every roll.

The tables in `estimates` take other bees for a random crowd. This looks at the real ones.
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

_CLOSE = 0.12  # In log odds. Wider plays slightly better, and much more slowly.


@inlined
def settle_close_calls(view: View, moves: Moves, table: Tables) -> None:
    """Correct the `worth` of each move that is nearly the best."""
    top = top_move(moves)
    chance, usual = moves[top].worth, np.nan
    for i in range(len(moves)):
        if i != top and moves[i].worth >= chance - _CLOSE * chance * (1 - chance):
            if np.isnan(usual):
                usual = _correction(view, moves[top], table)
            # Relative to the best move's, so that moves with no second look stay comparable.
            moves[i].worth = min(max(moves[i].worth + (_correction(view, moves[i], table) - usual), 0.0), 1.0)


@compiled_with(_nrt=False)
def _correction(view: View, move: Record, table: Tables) -> float:
    """What the next turn adds to a move's estimate. An unrolled frog die is taken as black, to save time."""
    rules, seat, chance = view.rules, view.state.seat, 0.0
    state = take_turn(rules, view.state, move, BLACK if view.face == UNROLLED else view.face)[0]
    if has_won(rules, state, seat):
        return 0.0
    extra = extra_steps(rules, state.drops, state.seat)
    for pips, odds in enumerate(rules.pip_odds):
        flown = _reply(rules, table, state, pips + extra) if odds else state
        for face in range(4 if odds and not has_won(rules, flown, state.seat) else 0):
            after = next_to_play(rules, sweep(rules, flown, face)[0])
            chance += odds * rules.face_odds[face] * estimated_chance(rules, table, after, seat)
    return chance - estimated_chance(rules, table, state, seat)


@inlined
def _reply(rules: RulesRecord, table: Tables, state: State, pips: int) -> State:
    """The flight that leaves the fewest rounds to go. Pockets and the frog-first order are not tried."""
    seat, chosen, least = state.seat, state, np.inf
    ring, pocketed = of_seat(state.ring, seat), of_seat(state.pocketed, seat)
    for _ in range(rules.bees):
        start, ring, pocketed = next_bee(ring, pocketed)
        for way in range(2):
            end = flight(rules, state, start, way, pips)
            if end != NOWHERE:
                flown = fly(state, start, end)
                if has_won(rules, flown, seat):
                    return flown
                rounds = rounds_needed(rules, table, next_to_play(rules, flown), seat)
                if rounds < least:
                    chosen, least = flown, rounds
    return chosen
