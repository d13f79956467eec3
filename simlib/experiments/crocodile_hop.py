"""What the experiments on Crocodile Hop share."""

import pandas as pd

from simlib.crocodile_hop import Rules
from simlib.experiments.plan import Plan

GAMES = 40_000  # The games in a usual batch of the full study.
LADDER = ("random", "greedy", "careful", "expert", "clairvoyant")  # The strategies, weakest first.
PLAYERS = ("greedy", "careful", "expert")  # The strategies that stand in for people.
TURNS = 18  # The length of a standard game.
LATE_TURNS = 6  # So many turns at its end count as late.


def play_ladder(plan: Plan, strategies: tuple[str, ...] = LADDER) -> dict[str, pd.DataFrame]:
    """Return each strategy's games under the standard rules."""
    return {strategy: plan.play(Rules(), strategy, GAMES) for strategy in strategies}


def thrill_games(strategy: str) -> int:
    """Return the size of a batch of thrill seeker.

    The clairvoyant gets fewer deals, since it is slow to prove that one is lost.
    """
    return GAMES // 20 if strategy == "clairvoyant" else GAMES
