"""What the experiments on Crocodile Hop share."""

import pandas as pd

from simlib.crocodile_hop import Rules
from simlib.experiments.plan import Plan

GAMES = 40_000
LADDER = ("random", "greedy", "careful", "expert", "clairvoyant")
PLAYERS = LADDER[1:4]
TURNS, LATE = 18, 6


def ladder(plan: Plan, names: tuple[str, ...] = LADDER) -> dict[str, pd.DataFrame]:
    return {name: plan.play(Rules(), name, GAMES) for name in names}


def thrill_games(strategy: str) -> int:
    """The clairvoyant gets fewer deals, since proving one lost is slow."""
    return GAMES // 20 if strategy == "clairvoyant" else GAMES
