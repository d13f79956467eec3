"""What each move is worth: exactly once the rules are solved, and otherwise as `expert` finds it."""

from functools import lru_cache

import numpy as np

from simlib.core.game import Advice
from simlib.core.players import Player
from simlib.summ_herum.players.calibration import SEED, calibrated
from simlib.summ_herum.players.strategies import expert, optimal
from simlib.summ_herum.positions import Position
from simlib.summ_herum.referee import Referee
from simlib.summ_herum.rules import Rules
from simlib.summ_herum.solvers.two_players import is_solved


def advise(position: Position) -> list[Advice]:
    exact = is_solved(position.rules) and _limit_is_out_of_reach(position)
    adviser, referee = Player(optimal if exact else expert, position.rules), Referee(position.rules, 0)
    referee.given = position
    referee.start(0)
    referee.choose(adviser, position)  # Which leaves each move's worth.
    worths = referee.moves["worth"][: len(position.moves)]
    chances = worths if exact else calibrated(position, worths)
    order = sorted(range(len(worths)), key=lambda i: (-worths[i], position.moves[i].end != "blossom"))
    return [Advice(position.moves[i], float(chances[i]), exact, caveat=adviser.caveat) for i in order]


def _limit_is_out_of_reach(position: Position) -> bool:
    """The solver ignores the turn limit, so its chances hold only where no game would get that far.

    Lengths tail off geometrically: about one game in a million lasts twice the longest of a thousand.
    """
    return position.rules.turn_limit - position.turn > 2 * _longest_game(position.rules)


@lru_cache(maxsize=64)
def _longest_game(rules: Rules) -> int:
    """The most turns in a thousand games of best play."""
    rows, no_turns = np.zeros(1_000, Referee.ROW), np.zeros(0, Referee.TURN)
    Referee(rules, SEED).play([Player(optimal, rules)] * 2, 0, rows, no_turns)
    return int(rows["turns"].max())
