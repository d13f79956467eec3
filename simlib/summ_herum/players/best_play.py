"""Best play for two. The solver knows no turn limit, so its answers are given only far from one."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from simlib.core.game.choosers import Chooser
from simlib.core.game.players import Player
from simlib.core.game.strategy import Moves, Tables, best, strategy
from simlib.core.rules.assumptions import Unsolvable
from simlib.core.system import interrupts
from simlib.summ_herum import records
from simlib.summ_herum.engine import View
from simlib.summ_herum.players.rating import rate_moves
from simlib.summ_herum.positions import Position
from simlib.summ_herum.rules import Rules
from simlib.summ_herum.solvers.two_players import SOLVER, Solution, solve_without_limit

# So many games of best play, from this seed, show how long a game can be.
_SAMPLE_GAMES = 1_000
_SEED = 2**62 + 1


@interrupts.defer()
def solve(rules: Rules) -> Solution:
    """Solve the two-player game. The result is kept in the cache folder, for `optimal` too."""
    solution = solve_without_limit(rules)
    if not is_limit_out_of_reach(rules):
        raise Unsolvable(
            f"turn_limit={rules.turn_limit} could cut games of best play short, which the solver cannot "
            f"allow for: the longest of {_SAMPLE_GAMES:,} reached turn {_longest_game(rules):,}, and the "
            "limit must be more than twice the longest. Raise turn_limit"
        )
    return solution


@strategy(lambda rules: solve(rules)._chances, assumptions=SOLVER)
def optimal(view: View, moves: Moves, tables: Tables, rng: int) -> int:
    """Best play against best play, for two players. The first use solves the game."""
    rate_moves(view, moves, tables, is_solved=True)
    return best(moves, rng)


# This is `optimal` without the check of the turn limit, which needs its games.
_UNCHECKED_OPTIMAL = replace(optimal, prepare=lambda rules: solve_without_limit(rules)._chances)


def is_limit_out_of_reach(rules: Rules, turn: int = 0) -> bool:
    """Return whether best play from this turn is all but sure to end before the turn limit.

    Lengths tail off geometrically, so about one game in a million lasts twice the longest of a thousand.
    """
    return rules.turn_limit - turn > 2 * _longest_game(rules)


@lru_cache(maxsize=64)
def _longest_game(rules: Rules) -> int:
    """Return the number of turns in the longest of the sample games."""
    chooser = Chooser(Player(_UNCHECKED_OPTIMAL, rules), Position.mechanics.engine)
    games = np.zeros(_SAMPLE_GAMES, records.GAME_RECORD)
    no_turns = np.zeros(0, records.TURN_RECORD)
    records.play_compiled([chooser, chooser], _SEED, 0, (), games, no_turns)
    return int(games["turns"].max())
