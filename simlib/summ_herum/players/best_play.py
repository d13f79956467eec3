"""Best play for two. The solver knows no turn limit, so its answers are given only far from one."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from simlib.core.game.choosers import Chooser
from simlib.core.game.players import Player
from simlib.core.game.strategy import Moves, Tables, best, strategy
from simlib.core.rules.shortcuts import Unsolvable
from simlib.core.system import interrupts
from simlib.summ_herum import records
from simlib.summ_herum.engine import View
from simlib.summ_herum.players.rating import rate_moves
from simlib.summ_herum.positions import Position
from simlib.summ_herum.rules import Rules
from simlib.summ_herum.solvers.two_players import SOLVER, Solution, solve_without_limit

_GAMES, _SEED = 1_000, 2**62 + 1


@interrupts.deferred()
def solve(rules: Rules) -> Solution:
    """Solve the two-player game. The result is kept in the cache folder, for `optimal` too."""
    solution = solve_without_limit(rules)
    if not limit_is_out_of_reach(rules):
        raise Unsolvable(
            f"turn_limit={rules.turn_limit} could cut games of best play short, which the solver cannot "
            f"allow for: the longest of {_GAMES:,} reached turn {_longest_game(rules):,}, and the limit must "
            "be more than twice the longest. Raise turn_limit"
        )
    return solution


@strategy(lambda rules: solve(rules)._chances, shortcut=SOLVER)
def optimal(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Best play against best play, for two players. The first use solves the game."""
    rate_moves(view, moves, tables, True)
    return best(moves, rng)


_WHATEVER_THE_LIMIT = replace(optimal, prepare=lambda rules: solve_without_limit(rules)._chances)


def limit_is_out_of_reach(rules: Rules, turn: int = 0) -> bool:
    """Lengths tail off geometrically: about one game in a million lasts twice the longest of a thousand."""
    return rules.turn_limit - turn > 2 * _longest_game(rules)


@lru_cache(maxsize=64)
def _longest_game(rules: Rules) -> int:
    rows, no_turns = np.zeros(_GAMES, records.GAME_RECORD), np.zeros(0, records.TURN_RECORD)
    records.play_compiled(
        [Chooser(Player(_WHATEVER_THE_LIMIT, rules), Position.mechanics.engine)] * 2,
        _SEED,
        0,
        (),
        rows,
        no_turns,
    )
    return int(rows["turns"].max())
