"""The model child's rate of slips, estimated from real games of which some may be censored.

The method is the simulated method of moments, with an interval found by inverting a test:

1. Each game is reduced to *statistics* that are nearly normal: the logarithm of its turns, and the square
   root of its captures a turn. If the notes have no turns, the only statistic is the square root of the
   captures. Either way the first one measures the game's length.
2. The model is played at each rate of a coarse grid. A real game's *residual* is its statistic less the
   model's mean for as many players. The *discrepancy* is the sum of the residuals. At the true rate it is
   about normal, with a mean of 0 and a covariance that the model's games give.
3. The discrepancy and its covariance are interpolated to a fine grid of rates.
4. The estimate is the rate at which the discrepancy in length is the fewest standard errors from 0. The 95%
   interval holds every rate at which a z-test does not reject it.
5. A board is tested by the discrepancies in all statistics together, with a chi-squared test.

A game that was given up is right-censored, as `model` explains. If the notes say how far it got, its
statistics are imputed. If not, it is *unseen*, and the discrepancy is only known to lie between two bounds.
The value nearest to 0 is then taken, so that no rate is rejected which the unseen games might explain.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from simlib import summ_herum as summ
from simlib.core.measures.intervals import UNKNOWN, Estimate, Z
from simlib.playtests.check import FALSE_ALARM_RATE
from simlib.playtests.measures import Floats
from simlib.playtests.model import mean_of_longer_games, selection_bias_bounds, simulate_model
from simlib.playtests.real_games import rules_for_players

LENGTH = 0  # This is the index of the statistic that measures a game's length.

_COARSE_RATES = np.linspace(0, 1, 11)
_FINE_RATES = np.linspace(0, 1, 501)
_FINE_STEP = _FINE_RATES[1]

_FAR_TOO_LONG = 4  # Once the model's games are so many standard errors too long, no higher rate is played.
_WIDEST_TIE = 0.1  # If rates further apart than this fit equally well, none of them is the estimate.
_LEAST_INFLUENCE = 1  # A game is named if it moves a discrepancy by over so many standard errors.
_RIDGE = 1e-9  # It keeps a covariance invertible where a statistic never varies.
_ROUNDING = 1e-9


class Discrepancies(NamedTuple):
    """How far the real games are from the model's, at each rate of slips."""

    rates: Floats
    values: Floats  # It is indexed by [rate, statistic].
    covariances: Floats  # It is indexed by [rate, statistic, statistic].
    # It has a row for each game and a column for each statistic. It says by how many standard errors leaving
    # out that game would move the discrepancy, at the best rate.
    influences: pd.DataFrame


class _Comparison(NamedTuple):
    """Real games set against the model at one rate of slips. Each array is indexed by the statistic."""

    lower: Floats  # These are the bounds of the discrepancy. They are equal unless some games are unseen.
    upper: Floats
    covariance: Floats
    residuals: pd.DataFrame  # It has a row for each game, with NaN where the game does not count.


def measure_discrepancies(real: pd.DataFrame, rules: summ.Rules, games: int, seed: int) -> Discrepancies:
    """Play so many games at each rate of slips and number of players, and compare the real ones with them."""
    comparisons = _compare_at_coarse_rates(real, rules, games, seed)
    coarse_rates = _COARSE_RATES[: len(comparisons)]
    rates = _FINE_RATES[coarse_rates[-1] + _ROUNDING >= _FINE_RATES]

    def interpolate(arrays: list[Floats]) -> Floats:
        return np.apply_along_axis(lambda values: np.interp(rates, coarse_rates, values), 0, np.array(arrays))

    lower = interpolate([comparison.lower for comparison in comparisons])
    upper = interpolate([comparison.upper for comparison in comparisons])
    covariances = interpolate([comparison.covariance for comparison in comparisons])
    values = np.clip(0, lower, upper)
    if (lower < upper).any():
        # Each statistic is taken at its own most favourable value, so they no longer move together.
        covariances = covariances * np.eye(lower.shape[1])

    best = np.abs(values[:, LENGTH]).argmin()
    nearest_comparison = comparisons[np.abs(coarse_rates - rates[best]).argmin()]
    influences = _influences(nearest_comparison.residuals, covariances[best])
    return Discrepancies(rates, values, covariances, influences)


def estimate_slip(discrepancies: Discrepancies) -> tuple[Estimate, str]:
    """Return the rate of slips with its interval, and the reason if it has no single value."""
    variances = discrepancies.covariances[:, LENGTH, LENGTH]
    if not variances.all():
        return UNKNOWN, "it needs the turns of games that were played to their end"
    z_scores = np.abs(discrepancies.values[:, LENGTH]) / np.sqrt(variances)
    accepted_rates = discrepancies.rates[z_scores <= Z]
    if not len(accepted_rates):
        return UNKNOWN, "no rate of slips gives such games on this board"

    low = max(accepted_rates[0] - _FINE_STEP, 0)
    high = min(accepted_rates[-1] + _FINE_STEP, 1)
    best_rates = discrepancies.rates[z_scores <= z_scores.min() + _ROUNDING]
    if np.ptp(best_rates) > _WIDEST_TIE:
        return Estimate(np.nan, low, high), "too many games were not played to their end"
    return Estimate(best_rates[len(best_rates) // 2], low, high), ""


def is_rejected_at_every_rate(discrepancies: Discrepancies) -> bool:
    """Return whether the chi-squared test of all statistics together rejects every rate of slips."""
    degrees_of_freedom = np.count_nonzero(discrepancies.covariances[0].diagonal())
    if not degrees_of_freedom:
        return False
    values = discrepancies.values
    # This is the squared Mahalanobis distance at each rate.
    chi_squared = np.einsum("ri,rij,rj->r", values, np.linalg.pinv(discrepancies.covariances), values)
    return bool(chi_squared.min() > scipy.special.chdtri(degrees_of_freedom, FALSE_ALARM_RATE))


def most_influential_game(influences: pd.DataFrame) -> int | None:
    """Return the game that moves any of these statistics the most, if that is a long way."""
    largest = influences.abs().max(axis=1)
    return int(largest.idxmax()) if largest.max() > _LEAST_INFLUENCE else None


def _statistics(games: pd.DataFrame, uses_turns: bool) -> Floats:
    """Return each game's statistics, indexed by [game, statistic]."""
    turns = games.turns.to_numpy()
    captures = games.captures.to_numpy()
    if uses_turns:
        return np.column_stack([np.log(turns), np.sqrt(captures / turns)])
    return np.column_stack([np.sqrt(captures)])


def _compare_at_coarse_rates(
    real: pd.DataFrame, rules: summ.Rules, games: int, seed: int
) -> list[_Comparison]:
    """Return a comparison for each coarse rate, from 0 up to the highest that is worth playing."""
    uses_turns = bool(real.turns.notna().any())
    # If only some finished games have a statistic, the imputed games must not outweigh them. So their weight
    # is the share that have it.
    peers = real if real.given_up.all() else real[~real.given_up]
    imputed_weights = (~np.isnan(_statistics(peers, uses_turns))).mean(axis=0)
    groups = list(real.groupby("players"))

    comparisons = []
    for rate in _COARSE_RATES:
        group_comparisons = []
        for players, group in groups:
            model = simulate_model(rules_for_players(rules, players), summ.child(rate), games, seed)
            group_comparisons.append(_compare(group, model, uses_turns, imputed_weights))
        comparison = _pool(group_comparisons)
        comparisons.append(comparison)

        # More slips only lengthen games, unless a house rule has changed that.
        standard_error = np.sqrt(comparison.covariance[LENGTH, LENGTH])
        if comparison.upper[LENGTH] < -_FAR_TOO_LONG * standard_error and not rules.house:
            break
    return comparisons


def _compare(
    real: pd.DataFrame, model: pd.DataFrame, uses_turns: bool, imputed_weights: Floats
) -> _Comparison:
    """Set real games against simulated ones that have the same number of players."""
    statistics = _statistics(real, uses_turns)
    model_statistics = _statistics(model, uses_turns)
    is_finished = ~real.given_up.to_numpy()
    weights = (~np.isnan(statistics) & is_finished[:, None]).astype(float)

    # Impute the censored games whose length so far is known. None may come out shorter than it already was.
    turns_reached = real.turns_reached.to_numpy()
    is_imputed = ~is_finished & ~np.isnan(turns_reached)
    imputed = mean_of_longer_games(turns_reached[is_imputed], model.turns.to_numpy(), model_statistics)
    imputed[:, LENGTH] = np.fmax(imputed[:, LENGTH], statistics[is_imputed, LENGTH])
    statistics[is_imputed] = imputed
    weights[is_imputed] = imputed_weights

    residuals = pd.DataFrame(weights * (statistics - model_statistics.mean(axis=0)), real.index)
    residuals = residuals.where(weights > 0)
    discrepancy = residuals.sum().to_numpy()

    # The first term is the real games' sampling error. The second is that of the model's mean, which is
    # shared by every residual.
    total_weights = weights.sum(axis=0)
    multipliers = weights.T @ weights + np.outer(total_weights, total_weights) / len(model)
    covariance_of_a_game = np.atleast_2d(np.cov(model_statistics.T)) + _RIDGE * np.eye(len(total_weights))
    covariance = multipliers * covariance_of_a_game

    share_seen = (is_finished | is_imputed).mean()
    if share_seen in (0, 1):
        return _Comparison(discrepancy, discrepancy, covariance, residuals)
    # The games that were seen may be the lowest or the highest of all, which would bias every residual.
    biases = [selection_bias_bounds(values, np.ones(len(model)), share_seen) for values in model_statistics.T]
    lowest_bias, highest_bias = total_weights * np.array(biases).T
    return _Comparison(
        discrepancy - highest_bias, discrepancy - lowest_bias, covariance / share_seen, residuals
    )


def _pool(comparisons: list[_Comparison]) -> _Comparison:
    """Add up the comparisons of independent groups of games."""
    return _Comparison(
        lower=np.sum([comparison.lower for comparison in comparisons], axis=0),
        upper=np.sum([comparison.upper for comparison in comparisons], axis=0),
        covariance=np.sum([comparison.covariance for comparison in comparisons], axis=0),
        residuals=pd.concat([comparison.residuals for comparison in comparisons]),
    )


def _influences(residuals: pd.DataFrame, covariance: Floats) -> pd.DataFrame:
    """Return by how many standard errors each game moves each discrepancy.

    Leaving a game out moves the mean by that game's distance from the mean, shared among the other games.
    """
    counts = residuals.count()
    return (residuals - residuals.mean()) * counts / (counts - 1) / np.sqrt(covariance.diagonal())
