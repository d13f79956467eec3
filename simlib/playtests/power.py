"""`playtests_needed`, a power analysis: how many real games would tell two designs apart."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd

from simlib.batch.batch import Strategies
from simlib.core.game.game import game_of
from simlib.core.inputs.checks import check_int
from simlib.core.measures.intervals import Z, linearise_ratio
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.playtests.measures import PLAYTEST_MEASURES, Floats, PlaytestMeasure
from simlib.playtests.model import MAX_SIMULATED_GAMES, default_player, simulate_model
from simlib.study.batches import caveats_of
from simlib.study.summary import attach_setup

POWER = 0.8  # This is the chance that the playtests show a difference that is there.
_FEWEST_PLAYTESTS = 3


class _Row(NamedTuple):
    """One measure's mean in each design, and the playtests that it takes, with their interval."""

    first: float
    second: float
    playtests: float = np.nan
    low: float = np.nan
    high: float = np.nan
    why: str = ""


@interrupts.defer()
def playtests_needed(
    first: BaseRules,
    second: BaseRules,
    strategy: Strategies | None = None,
    *,
    games: int = 20_000,
    seed: int = 0,
) -> pd.DataFrame:
    """Return, for each measure, the `playtests` of each design that would tell them apart four times in five.

    That is by a two-sided test at 5%, on a measure chosen beforehand. `low` and `high` are the 95% interval
    that so many simulated `games` leave. Where those show no difference, only `low` is known. Where the
    turn limit stops games, a mean is only a bound: it is missing, and `why` gives the bound.
    """
    if game_of(first) is not game_of(second):
        raise ValueError(f"cannot compare {game_of(first).title} with {game_of(second).title}")
    if strategy is None:
        strategy = default_player(first)
    games = check_int("games", games, 2, MAX_SIMULATED_GAMES)
    first_model = simulate_model(first, strategy, games, seed)
    second_model = simulate_model(second, strategy, games, seed)
    have_stopped_games = [bool(first_model.stopped.any()), bool(second_model.stopped.any())]

    rows = {}
    for name, measure in PLAYTEST_MEASURES.items():
        if name == "minutes":  # The model's minutes are only its turns again.
            continue
        first_values = _value_of_each_game(measure, first_model)
        second_values = _value_of_each_game(measure, second_model)
        variance = first_values.var() + second_values.var()
        if name in ("turns", "captures") and any(have_stopped_games):
            rows[name] = _row_of_bounds([first_values.mean(), second_values.mean()], have_stopped_games)
        elif variance > 0:
            rows[name] = _row_of_playtests(first_values.mean(), second_values.mean(), variance, games)

    table = pd.DataFrame.from_dict(rows, "index", columns=list(_Row._fields))
    table = table.rename_axis("measure").sort_values(["playtests", "low"], kind="stable")
    setup = second_model.attrs | {"against": first_model.attrs}
    setup |= caveats_of(first_model.attrs, second_model.attrs)
    setup["differences"] = _differing_fields(first, second)
    return attach_setup(table.assign(games=games, seed=seed), setup)


def _value_of_each_game(measure: PlaytestMeasure, model: pd.DataFrame) -> Floats:
    """Return a value for each game, whose mean and variance are the measure's, by the delta method.

    A game that does not count, such as one that nobody won, is kept, since it still takes a playtest.
    """
    numerators, denominators = measure.terms(model)
    is_known = ~np.isnan(numerators + denominators)
    return linearise_ratio(np.where(is_known, numerators, 0), np.where(is_known, denominators, 0))


def _row_of_playtests(first_mean: float, second_mean: float, variance: float, games: int) -> _Row:
    """Return a measure's row, given the sum of its variances in the two designs."""
    gap = abs(second_mean - first_mean)
    margin = Z * (variance / games) ** 0.5
    gaps = np.array([gap, gap + margin, gap - margin])
    if gap <= margin:  # There may be no difference at all, so only the least number of playtests is known.
        gaps = np.array([np.nan, gap + margin, np.nan])
    playtests, low, high = _sample_sizes(gaps, variance)
    return _Row(first_mean, second_mean, playtests, low, high)


def _sample_sizes(gaps: Floats, variance: float) -> Floats:
    """Return the games of each design that it takes to show each of these differences.

    This is the normal formula, with Guenther's correction for a variance that the same games must estimate.
    """
    normal_sizes = (Z + NormalDist().inv_cdf(POWER)) ** 2 * variance / gaps**2
    return np.maximum(np.ceil(normal_sizes + Z**2 / 4), _FEWEST_PLAYTESTS)


def _row_of_bounds(means: list[float], are_lower_bounds: list[bool]) -> _Row:
    """Return the row of a measure that the turn limit cuts short in one design or both."""
    phrases = []
    for mean, is_lower_bound in zip(means, are_lower_bounds, strict=True):
        phrases.append(f"over {np.floor(10 * mean) / 10:,.1f}" if is_lower_bound else f"{mean:,.1f}")
    why = f"the turn limit stops games, so the means are {' and '.join(phrases)}: raise the limit"
    first_mean, second_mean = np.where(are_lower_bounds, np.nan, means)
    return _Row(first_mean, second_mean, why=why)


def _differing_fields(first: BaseRules, second: BaseRules) -> list[str]:
    """Return the fields in which the two designs differ, since two boards or rules may share a name."""
    changes = first.changes() | second.changes()
    return [name for name in changes if getattr(first, name) != getattr(second, name)]
