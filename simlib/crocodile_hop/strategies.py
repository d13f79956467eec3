"""Crocodile Hop's built-in strategies, weakest first. To add one, write it here."""

from simlib.core.rng import below
from simlib.core.strategy import Moves, Tables, best, strategies_in, strategy
from simlib.crocodile_hop.engine import View, play, score


@strategy()
def random(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Any legal move."""
    return below(rng, len(moves))


@strategy()
def greedy(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Any move that leaves the most points alive at the end of this turn."""
    for move in moves:
        move.worth = score(play(view.laws, view.state, move))
    return best(moves, rng)


STRATEGIES = strategies_in(globals())
