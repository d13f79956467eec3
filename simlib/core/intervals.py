"""95% intervals. The game is always the unit of sampling."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


UNKNOWN = Estimate(np.nan, np.nan, np.nan)


def wilson(hits: int, games: int) -> Estimate:
    """A share of games."""
    hits, games = int(hits), int(games)
    centre = (hits + Z**2 / 2) / (games + Z**2)
    half = Z * (hits * (games - hits) / games + Z**2 / 4) ** 0.5 / (games + Z**2)
    return Estimate(hits / games, centre - half if hits else 0.0, centre + half if hits < games else 1.0)


def newcombe(first: Estimate, second: Estimate) -> Estimate:
    """`first` minus `second`, from independent samples. On Wilson's intervals this is Newcombe's method."""
    difference = first.value - second.value
    down = np.hypot(first.value - first.low, second.high - second.value)
    up = np.hypot(first.high - first.value, second.value - second.low)
    return Estimate(difference, difference - down, difference + up)


def total(first: Estimate, second: Estimate) -> Estimate:
    """The sum of two estimates from independent samples."""
    return newcombe(first, Estimate(-second.value, -second.high, -second.low))


def mean(values: ArrayLike) -> Estimate:
    """Student's interval."""
    sample = np.asarray(values, float)
    if len(sample) < 2:
        return UNKNOWN._replace(value=sample[0]) if len(sample) else UNKNOWN
    half = special.stdtrit(len(sample) - 1, 0.975) * sample.std(ddof=1) / len(sample) ** 0.5
    return Estimate(sample.mean(), sample.mean() - half, sample.mean() + half)


def linearised(tops: ArrayLike, bottoms: ArrayLike) -> NDArray[np.float64]:
    """The delta method: a value a game, with the mean and the standard error of the ratio of sums."""
    top, bottom = np.asarray(tops, float), np.asarray(bottoms, float)
    if not bottom.any():
        return np.full(len(top), np.nan)
    value = top.sum() / bottom.sum()
    return value + (top - value * bottom) / bottom.mean()


def ratio(tops: ArrayLike, bottoms: ArrayLike) -> Estimate:
    """A rate, such as captures for each waking roll, whose rolls are not independent within a game."""
    return mean(linearised(tops, bottoms))


def part(tops: ArrayLike, bottoms: ArrayLike) -> Estimate:
    """A `ratio` that must lie from 0 to 1."""
    return Estimate(*np.clip(ratio(tops, bottoms), 0, 1))


def quantile(values: ArrayLike, share: float) -> Estimate:
    """From order statistics. A bound that too few games cannot give is missing."""
    sample = np.sort(np.asarray(values))
    n = len(sample)
    low, high = (int(np.ceil(special.bdtrik(tail, n, share))) for tail in (0.025, 0.975))
    return Estimate(
        float(np.quantile(sample, share)),
        float(sample[low - 1]) if low >= 1 else np.nan,
        float(sample[high]) if high < n else np.nan,
    )
