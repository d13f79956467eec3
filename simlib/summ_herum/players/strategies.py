"""Summ herum's built-in strategies, weakest first. To add one, write it here."""

from simlib.core.compiler.jit import inlined
from simlib.core.compiler.rng import below, draw
from simlib.core.game.strategy import Moves, Tables, best, pick_by_lot, strategies_in, strategy
from simlib.core.planning import planner
from simlib.core.rules.assumptions import Assumptions
from simlib.summ_herum.engine import (
    BLACK,
    BLOSSOM,
    HIVE,
    UNROLLED,
    RulesRecord,
    State,
    View,
    next_bee,
    of_seat,
    refuge,
    square_bit,
    take_turn,
    union_of_seats,
)
from simlib.summ_herum.players import best_play
from simlib.summ_herum.players.estimates import ESTIMATES, rounds_alone
from simlib.summ_herum.players.rating import rate_moves, settle_close_calls

_WORTH_OF_A_DROP = 1_000  # To `careful`, this is more than any number of steps.


@strategy()
def random(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Any legal move."""
    return below(rng, len(moves))


@inlined
def head_for_blossom(view: View, moves: Moves, rng: int) -> int:
    """Return the index of a move that leaves the bee that has flown nearest its blossom."""
    # The masks change nothing, but spare numba its checks for a negative index.
    steps_left = view.rules.steps[view.state.seat & 3]
    last = len(moves) - 1
    if last > 3:
        for move in moves:
            move.worth = -float(steps_left[move.end & 127])
        return best(moves, rng)

    # With two bees there are seldom more than four moves. This picks the one that `best` would, in a third of
    # the instructions. If there are fewer, it reads the last one again, which is quicker than a branch.
    first, second = steps_left[moves[0].end & 127], steps_left[moves[min(1, last) & 3].end & 127]
    third, fourth = steps_left[moves[min(2, last) & 3].end & 127], steps_left[moves[last & 3].end & 127]
    fewest = min(first, second, third, fourth)
    nearest = (first == fewest) | (second == fewest) << 1 | (third == fewest) << 2 | (fourth == fewest) << 3
    return pick_by_lot(nearest & (2 << last) - 1, rng)


@inlined
def pick_by_slip(moves: Moves, rng: int) -> int:
    """Return the index of any move, by other random bits than those which decided that the child slips."""
    return below(draw(rng, -2), len(moves))


@strategy()
def child(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Heads for the blossom and ignores the frog, but one turn in five slips and makes any legal move.

    This is a model, not a measurement of children.
    """
    if below(rng, 5) == 0:
        return pick_by_slip(moves, rng)
    return head_for_blossom(view, moves, rng)


@strategy()
def runner(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Any move that leaves the bee just flown nearest its blossom. Passes only when it must."""
    return head_for_blossom(view, moves, rng)


@strategy(assumptions=Assumptions("careful", ESTIMATES.understands))
def careful(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Counts the steps that its bees have gained, and discounts those that the frog may take.

    1. A drop in the pot beats any progress.
    2. A bee in a hideout keeps all its steps.
    3. An exposed bee keeps a third within the tongue's reach, two thirds elsewhere in the half of the ring
       ahead of the tongue, and nine tenths behind it. If captured bees go to a hideout, only the steps
       from there are at risk.
    4. The best bee counts three times as much as the others.
    """
    rules = view.rules
    seat = view.state.seat
    face = BLACK if view.face == UNROLLED else view.face  # With black, the tongue stays where it is.
    for move in moves:
        after = take_turn(rules, view.state, move, face)[0]
        ring = of_seat(after.ring, seat)
        pocketed = of_seat(after.pocketed, seat)
        all_bees = 0.0
        best_bee = 0.0
        for _ in range(rules.bees):
            place, ring, pocketed = next_bee(ring, pocketed)
            steps = _discounted_steps(rules, after, seat, place)
            all_bees += steps
            best_bee = max(best_bee, steps)
        drop = _WORTH_OF_A_DROP if move.end == BLOSSOM else 0
        move.worth = drop + all_bees + 2 * best_bee
    return best(moves, rng)


@inlined
def _discounted_steps(rules: RulesRecord, state: State, seat: int, place: int) -> float:
    """Return the steps that a bee has gained since its hive, less those that the frog may take."""
    route = float(rules.steps[seat, HIVE])
    safety = _safety(rules, state.tongue, place)
    steps = (route - rules.steps[seat, place]) * safety
    if rules.to_hideout and safety < 1:
        hideout = refuge(rules, union_of_seats(state.ring), union_of_seats(state.pocketed), seat, place)
        steps += (route - rules.steps[seat, hideout]) * (1 - safety)
    return steps


@inlined
def _safety(rules: RulesRecord, tongue: int, place: int) -> float:
    """Return the share of its steps that `careful` expects a bee in this place to keep."""
    exposed_square = square_bit(place) & ~rules.hideouts
    reach = 0
    for face in range(BLACK):
        reach |= rules.path[face, tongue] * (rules.face_odds[face] > 0)  # A product is quicker than a branch.
    if not exposed_square:
        return 1.0
    if exposed_square & reach:
        return 1 / 3
    squares_ahead = (place - tongue) % rules.squares
    return 2 / 3 if 2 * squares_ahead <= rules.squares else 0.9


@strategy(rounds_alone, assumptions=ESTIMATES)
def expert(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Estimates its chance after each face of the frog die, from the rounds each player would need alone.

    Where moves are close, it also looks at the next player's turn.
    """
    rate_moves(view, moves, tables, is_solved=False)
    settle_close_calls(view, moves, tables)
    return best(moves, rng)


STRATEGIES = strategies_in(globals()) | {"optimal": best_play.optimal, "planner": planner.planner}
