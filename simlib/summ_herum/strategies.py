"""Summ herum's built-in strategies, weakest first. To add one, write it here."""

from simlib.core.rng import below
from simlib.core.strategy import Moves, Tables, best, strategies_in, strategy
from simlib.summ_herum.engine import View


@strategy()
def random(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Any legal move."""
    return below(rng, len(moves))


@strategy()
def runner(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Any move that leaves the bee just flown nearest its blossom. Passes only when it must."""
    for move in moves:
        move.worth = -float(view.laws.steps[view.state.seat, move.end])
    return best(moves, rng)


STRATEGIES = strategies_in(globals())
