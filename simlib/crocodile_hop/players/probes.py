"""Players that exist to answer one question each, by changing one thing in a built-in strategy.

A compiled strategy can be given nothing but its `tables`, so each of these finds its settings there.
"""

import numpy as np

from simlib.core.compiler.jit import compiled
from simlib.core.game.strategy import Moves, Strategy, Tables, best
from simlib.crocodile_hop.engine import View, play, score, turns_left
from simlib.crocodile_hop.heuristics import (
    RANK_OF_A_POINT,
    RANK_OF_TALLER_PILE,
    heuristic_rank,
    took_taller_pile,
)
from simlib.crocodile_hop.players.card import follow_card
from simlib.crocodile_hop.players.network import learnt_weights
from simlib.crocodile_hop.players.strategies import expert, greedy

# Each habit, with how much it likes to play from the taller pile.
HABITS = {"ignores the piles": 0, "keeps the piles even": 1, "empties one pile first": -1}

# Compiled code can call a compiled function, but cannot take it from a `Strategy`.
_choose_as_expert = expert.choose
_choose_as_greedy = greedy.choose


def with_habit(base: str, habit: str) -> Strategy:
    """Return `greedy` or `careful`, with this habit in place of careful's third rule."""
    name = f"{base} that {habit}"
    return Strategy(name, _choose_with_habit, lambda rules: [base == "careful", HABITS[habit]])


@compiled
def _choose_with_habit(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    is_careful = tables[0]
    liking = tables[1]
    for move in moves:
        after = play(view.rules, view.state, move)
        pile_rank = RANK_OF_TALLER_PILE * took_taller_pile(after)
        rank = heuristic_rank(view.rules, after) - pile_rank if is_careful else RANK_OF_A_POINT * score(after)
        move.worth = rank + liking * pile_rank
    return best(moves, rng)


def coached_without(rule: int) -> Strategy:
    """Return `coached` without one rule of its card. The rules count from 0."""
    return Strategy(f"coached without rule {rule + 1}", _choose_without_rule, lambda rules: [rule])


@compiled
def _choose_without_rule(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    return follow_card(view, moves, int(tables[0]), rng)


def expert_for(first: int, last: int) -> Strategy:
    """Return a player that is `expert` from the `first` turn to the `last`, and `greedy` in the rest."""
    name = f"expert in turns {first} to {last}, else greedy"
    return Strategy(name, _choose_by_turn, lambda rules: np.append(learnt_weights(), [first, last]))


@compiled
def _choose_by_turn(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    first, last = tables[-2], tables[-1]
    turn = 2 * view.rules.pile_size - turns_left(view.state) + 1
    if first <= turn <= last:
        return _choose_as_expert(view, moves, tables, rng)
    return _choose_as_greedy(view, moves, tables, rng)
