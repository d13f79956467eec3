"""Summ herum's built-in strategies, weakest first. To add one, write it here."""

from simlib.core.compiler.jit import inlined
from simlib.core.compiler.rng import below, draw
from simlib.core.game.strategy import Moves, Tables, best, strategies_in, strategy
from simlib.core.planning import planner
from simlib.core.rules.shortcuts import Shortcut
from simlib.summ_herum.engine import (
    BLACK,
    BLOSSOM,
    HIVE,
    UNROLLED,
    RulesRecord,
    View,
    everyone,
    next_bee,
    of_seat,
    refuge,
    square_bit,
    take_turn,
)
from simlib.summ_herum.players import best_play
from simlib.summ_herum.players.estimates import ESTIMATES, rounds_alone
from simlib.summ_herum.players.lookahead import settle_close_calls
from simlib.summ_herum.players.rating import rate_moves


@strategy()
def random(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Any legal move."""
    return below(rng, len(moves))


@inlined
def head_for_blossom(view: View, moves: Moves, rng: int) -> int:
    for move in moves:
        move.worth = -float(view.rules.steps[view.state.seat & 3, move.end & 127])
    return best(moves, rng)


@strategy()
def child(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Heads for the blossom and ignores the frog, but one turn in five slips and makes any legal move.

    This is a model, not a measurement of children.
    """
    return below(draw(rng, -2), len(moves)) if below(rng, 5) == 0 else head_for_blossom(view, moves, rng)


@strategy()
def runner(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Any move that leaves the bee just flown nearest its blossom. Passes only when it must."""
    return head_for_blossom(view, moves, rng)


@strategy(shortcut=Shortcut("careful", ESTIMATES.understands))
def careful(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Counts the steps that its bees have gained, and discounts those that the frog may take.

    1. A drop in the pot beats any progress.
    2. A bee in a hideout keeps all its steps.
    3. An exposed bee keeps a third within the tongue's reach, two thirds elsewhere in the half of the ring
       ahead of the tongue, and nine tenths behind it. If captured bees go to a hideout, only the steps
       from there are at risk.
    4. The best bee counts three times as much as the others.
    """
    rules, seat = view.rules, view.state.seat
    route = float(rules.steps[seat, HIVE])
    for move in moves:
        after = take_turn(rules, view.state, move, BLACK if view.face == UNROLLED else view.face)[0]
        ring, pocketed, total, lead = of_seat(after.ring, seat), of_seat(after.pocketed, seat), 0.0, 0.0
        for _ in range(rules.bees):
            place, ring, pocketed = next_bee(ring, pocketed)
            safety = _safety(rules, after.tongue, place)
            gained = (route - rules.steps[seat, place]) * safety
            if rules.to_hideout and safety < 1:
                hideout = refuge(rules, everyone(after.ring), everyone(after.pocketed), seat, place)
                gained += (route - rules.steps[seat, hideout]) * (1 - safety)
            total, lead = total + gained, max(lead, gained)
        move.worth = 1_000 * (move.end == BLOSSOM) + total + 2 * lead
    return best(moves, rng)


@inlined
def _safety(rules: RulesRecord, tongue: int, place: int) -> float:
    exposed, reach = square_bit(place) & ~rules.hideouts, 0
    for face in range(BLACK):
        reach |= rules.path[face, tongue] * (rules.face_odds[face] > 0)
    if not exposed:
        return 1.0
    return (
        1 / 3
        if exposed & reach
        else 2 / 3
        if 2 * ((place - tongue) % rules.squares) <= rules.squares
        else 0.9
    )


@strategy(rounds_alone, shortcut=ESTIMATES)
def expert(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Estimates its chance after each face of the frog die, from the rounds each player would need alone.

    Where moves are close, it also looks at the next player's turn.
    """
    rate_moves(view, moves, tables, False)
    settle_close_calls(view, moves, tables)
    return best(moves, rng)


STRATEGIES = strategies_in(globals()) | {"optimal": best_play.optimal, "planner": planner.planner}
