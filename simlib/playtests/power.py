"""`playtests_needed`."""

from statistics import NormalDist

import numpy as np
import pandas as pd

from simlib.batch.chunks import Strategies
from simlib.core import interrupts
from simlib.core.checks import whole
from simlib.core.game import game_of
from simlib.core.intervals import Z, linearised, mean, newcombe
from simlib.core.rules import BaseRules
from simlib.playtests.check import default_player
from simlib.playtests.model import NOTED, Floats, Noted, simulated
from simlib.study.summary import annotated

POWER = 0.8


@interrupts.deferred()
def playtests_needed(
    first: BaseRules,
    second: BaseRules,
    strategy: Strategies | None = None,
    *,
    games: int = 20_000,
    seed: int = 0,
) -> pd.DataFrame:
    """For each measure, the `playtests` of each design that would tell them apart four times in five.

    That is by a two-sided test at 5%, on a measure chosen beforehand. `low` and `high` are the 95% interval
    that so many simulated `games` leave. Where those show no difference, only `low` is known.
    """
    if game_of(first) is not game_of(second):
        raise ValueError(f"cannot compare {game_of(first).title} with {game_of(second).title}")
    strategy, games = default_player(first) if strategy is None else strategy, whole("games", games, 2, 10**7)
    models, rows = [simulated(rules, strategy, games, seed) for rules in (first, second)], {}
    for name, noted in NOTED.items():
        one, other = (_by_game(noted, model) for model in models)
        if name != "minutes" and min(len(one), len(other)) > 1 and (variance := one.var() + other.var()):
            change = newcombe(mean(other), mean(one))
            is_clear, far = change.low * change.high > 0, max(abs(change.low), abs(change.high))
            gaps = (
                [abs(change.value), far, min(abs(change.low), abs(change.high))]
                if is_clear
                else [np.nan, far, np.nan]
            )
            rows[name] = (one.mean(), other.mean(), *_games_for(np.array(gaps), variance))
    table = pd.DataFrame.from_dict(rows, "index", columns=["first", "second", "playtests", "low", "high"])
    table = table.rename_axis("measure").sort_values(["playtests", "low"], kind="stable")
    return annotated(table.assign(games=games, seed=seed), models[1].attrs | {"against": models[0].attrs})


def _by_game(noted: Noted, games: pd.DataFrame) -> Floats:
    top, bottom = noted.parts(games)
    known = ~np.isnan(top + bottom)
    return linearised(top[known], bottom[known])


def _games_for(gaps: Floats, variance: float) -> Floats:
    """The normal formula, with Guenther's correction for a spread that the same games must estimate."""
    return np.maximum(np.ceil((Z + NormalDist().inv_cdf(POWER)) ** 2 * variance / gaps**2 + Z**2 / 4), 3)
