"""Players that exist to answer one question each, by changing one thing in a built-in strategy."""

import numpy as np

from simlib.core.compiler.jit import compiled
from simlib.core.game.strategy import Moves, Strategy, Tables, best
from simlib.crocodile_hop.engine import View, play, score, turns_left
from simlib.crocodile_hop.heuristics import EVEN_PILES, heuristic_rank, took_taller
from simlib.crocodile_hop.players.card import follow_card
from simlib.crocodile_hop.players.network import learnt_weights
from simlib.crocodile_hop.players.strategies import expert, greedy

HABITS = {"ignores the piles": 0, "keeps the piles even": 1, "empties one pile first": -1}
_expert, _greedy = expert.choose, greedy.choose


def with_habit(base: str, habit: str) -> Strategy:
    """`greedy` or `careful`, with this habit in place of careful's third rule."""
    return Strategy(f"{base} that {habit}", _habitual, lambda rules: [base == "careful", HABITS[habit]])


@compiled
def _habitual(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    for move in moves:
        after = play(view.rules, view.state, move)
        taller = EVEN_PILES * took_taller(after)
        rank = heuristic_rank(view.rules, after) - taller if tables[0] else 64 * score(after)
        move.worth = rank + tables[1] * taller
    return best(moves, rng)


def coached_without(rule: int) -> Strategy:
    """`rule` counts from 0."""
    return Strategy(f"coached without rule {rule + 1}", _forgetful, lambda rules: [rule])


@compiled
def _forgetful(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    return follow_card(view, moves, int(tables[0]), rng)


def expert_for(first: int, last: int) -> Strategy:
    """`expert` from one turn to another, and `greedy` in the rest."""
    name = f"expert in turns {first} to {last}, else greedy"
    return Strategy(name, _part_time, lambda rules: np.append(learnt_weights(), [first, last]))


@compiled
def _part_time(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    if tables[-2] <= 2 * view.rules.pile_size - turns_left(view.state) + 1 <= tables[-1]:
        return _expert(view, moves, tables, rng)
    return _greedy(view, moves, tables, rng)
