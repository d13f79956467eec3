"""Crocodile Hop's built-in strategies, weakest first. To add one, write it here."""

from simlib.core.compiler.jit import int64
from simlib.core.compiler.rng import below
from simlib.core.game.strategy import Moves, Tables, best, strategies_in, strategy, top_move
from simlib.core.planning import planner
from simlib.core.rules.assumptions import Assumptions
from simlib.crocodile_hop.engine import View, play, score, turns_left
from simlib.crocodile_hop.heuristics import heuristic_rank
from simlib.crocodile_hop.players.card import NO_RULE, follow_card
from simlib.crocodile_hop.players.network import NETWORK, learnt_weights
from simlib.crocodile_hop.players.search import (
    MASTER_BEAM,
    MASTER_MARGIN,
    beam_search,
    choose_exactly,
    master_depth,
)
from simlib.crocodile_hop.rules import PERFECT
from simlib.crocodile_hop.solvers.clairvoyance import CLAIRVOYANCE, best_with_hindsight
from simlib.crocodile_hop.solvers.exact import is_solvable

_EXPERT_SOLVES = 4  # With so many turns left, `expert` solves the game.
_EXPERT_LOOKS_AHEAD = 6  # With so many left, it looks one tile ahead. Before that it trusts the network.
_EXPERT_BEAM = 2
_EXPERT_MARGIN = 0.02


@strategy()
def random(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Any legal move."""
    return below(rng, len(moves))


@strategy()
def greedy(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Any move that leaves the most points alive at the end of this turn."""
    for move in moves:
        move.worth = score(play(view.rules, view.state, move))
    return best(moves, rng)


@strategy(assumptions=Assumptions("careful", NETWORK.understands))
def careful(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Five rules of thumb. Each only breaks the ties of those before it.

    1. Lose no frog, or else the cheapest.
    2. Leave the other face-up tile playable: next turn some frog can hop with it, and none is eaten.
    3. Play from the taller pile.
    4. Leave no frog on the pad of the other face-up tile.
    5. Keep frogs on pads that they could hop off with that pad's own tile.
    """
    for move in moves:
        move.worth = heuristic_rank(view.rules, play(view.rules, view.state, move))
    return best(moves, rng)


@strategy(assumptions=Assumptions("coached", NETWORK.understands))
def coached(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Follows the six rules of the card on how to win, which a person can apply at the table."""
    return follow_card(view, moves, int64(NO_RULE), rng)


@strategy(lambda rules: learnt_weights(), assumptions=NETWORK)
def expert(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Plays for a perfect score, then for points, by a learnt network. Solves the last four turns."""
    turns = turns_left(view.state)
    if turns <= _EXPERT_SOLVES:
        return choose_exactly(view, moves, tables)
    depth = 1 if turns <= _EXPERT_LOOKS_AHEAD else 0
    beam_search(view, moves, tables, depth, _EXPERT_BEAM, _EXPERT_MARGIN, int64(PERFECT))
    return top_move(moves)


@strategy(lambda rules: learnt_weights(), assumptions=NETWORK)
def master(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """`expert` with up to three tiles of look-ahead. Solves the last six turns. Meant for hints."""
    if is_solvable(view.state):
        return choose_exactly(view, moves, tables)
    beam_search(view, moves, tables, master_depth(view.state), MASTER_BEAM, MASTER_MARGIN, int64(PERFECT))
    return top_move(moves)


@strategy(clairvoyant=True, assumptions=CLAIRVOYANCE)
def clairvoyant(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Sees the piles, and gets the best score that they allow. It measures what the hidden tiles cost."""
    return best_with_hindsight(view, moves)


STRATEGIES = strategies_in(globals()) | {"planner": planner.planner}
