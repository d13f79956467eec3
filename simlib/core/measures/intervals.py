"""Estimates with 95% confidence intervals. The game is always the unit of sampling."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

# The quantiles at which a 95% interval begins and ends.
_LOW_QUANTILE = 0.025
_HIGH_QUANTILE = 0.975

Z = NormalDist().inv_cdf(_HIGH_QUANTILE)  # The half-width of a normal interval, in standard errors.

Numbers = NDArray[np.float64]
Span = tuple[float, float]  # The least and the most that something can be.

ANY_NUMBER: Span = (-np.inf, np.inf)

_ENOUGH_TO_SURROUND_MEAN = 10  # So many games rarely all lie on one side of the true mean.
_ROUNDING = 1e-12  # Values that differ by no more than this share of their size count as equal.


class Estimate(NamedTuple):
    """A value and its interval. An open end is infinite. Where only bounds are known, `value` is NaN."""

    value: float
    low: float
    high: float

    def within(self, span: Span) -> "Estimate":
        """Return this estimate with its interval cut down to a span."""
        low, high = np.clip((self.low, self.high), *span)
        return Estimate(self.value, low, high)


UNKNOWN = Estimate(np.nan, np.nan, np.nan)


def side_of(low: float, high: float, line: float = 0.0) -> int:
    """Return 1 if an interval lies wholly above the line, -1 if it lies wholly below, and otherwise 0."""
    if low > line:
        return 1
    if high < line:
        return -1
    return 0


# Estimates from one sample


def proportion(hits: int, games: int) -> Estimate:
    """Estimate a share of games, with Clopper and Pearson's interval, which holds however rare a hit is."""
    hits = int(hits)
    misses = int(games) - hits
    low = float(scipy.special.betaincinv(hits, misses + 1, _LOW_QUANTILE)) if hits else 0.0
    high = float(scipy.special.betaincinv(hits + 1, misses, _HIGH_QUANTILE)) if misses else 1.0
    return Estimate(hits / games, low, high)


def mean(values: ArrayLike, span: Span = ANY_NUMBER) -> Estimate:
    """Estimate the mean of a value for each game. `span` holds every value that a game can have."""
    sample = np.asarray(values, float)
    if len(sample) == 0:
        return UNKNOWN
    if len(sample) == 1:
        return Estimate(sample[0], *span)

    least, most = np.clip(_unseen_extremes(sample, span), *span)
    estimate = _cautious_mean(sample, (least, most))
    if len(sample) >= _ENOUGH_TO_SURROUND_MEAN and np.ptp(sample):
        # This keeps the interval to possible values, even where nobody gave a span.
        return estimate.within((sample.min(), sample.max()))
    return estimate.within(span)


def student_mean(sample: Numbers) -> Estimate:
    """Estimate the mean of two values or more, with Student's interval.

    The interval is too narrow if the values are few and skewed.
    """
    size = len(sample)
    margin = scipy.special.stdtrit(size - 1, _HIGH_QUANTILE) * sample.std(ddof=1) / size**0.5
    value = sample.mean()
    return Estimate(value, value - margin, value + margin)


def _cautious_mean(sample: Numbers, unseen: Span) -> Estimate:
    """Return Student's interval, with each end as it would be after one more game, at that end of `unseen`.

    A small sample often lacks the rare game that moves the mean, and its plain interval is then too narrow.
    """
    plain = student_mean(sample)
    least, most = unseen
    low = student_mean(np.append(sample, least)).low if np.isfinite(least) else least
    high = student_mean(np.append(sample, most)).high if np.isfinite(most) else most
    return Estimate(plain.value, min(low, plain.low), max(high, plain.high))


def _unseen_extremes(sample: Numbers, span: Span) -> Span:
    """Return values a little more extreme than any seen. If all were alike, the next could be anything."""
    if are_all_alike(sample):
        return span
    spread = sample.std()
    return sample.min() - spread, sample.max() + spread


def are_all_alike(sample: Numbers) -> bool:
    """Tell whether the values differ by no more than errors of rounding."""
    return bool(np.ptp(sample) <= _ROUNDING * np.abs(sample).max())


def ratio(numerators: ArrayLike, denominators: ArrayLike, span: Span = ANY_NUMBER) -> Estimate:
    """Estimate a rate, which is one sum over the games divided by another.

    An example is the captures for each waking roll. The rolls of one game are not independent, so they
    cannot be counted as a `proportion`.
    """
    numerators = np.asarray(numerators, float)
    denominators = np.asarray(denominators, float)
    if not denominators.sum():
        return UNKNOWN

    value = numerators.sum() / denominators.sum()
    is_informative = (numerators != 0) | (denominators != 0)
    sample = linearise_ratio(numerators[is_informative], denominators[is_informative])
    if len(sample) < 2:
        return Estimate(value, *span)
    _, low, high = _cautious_mean(sample, _unseen_extremes(sample, span))
    return Estimate(value, low, high).within(span)


def share_ratio(parts: ArrayLike, wholes: ArrayLike) -> Estimate:
    """Estimate a `ratio` that must lie from 0 to 1."""
    return ratio(parts, wholes, (0, 1))


def linearise_ratio(numerators: ArrayLike, denominators: ArrayLike) -> Numbers:
    """Return a value for each game, such that their mean and standard error are those of the ratio of sums.

    This is the delta method.
    """
    numerators = np.asarray(numerators, float)
    denominators = np.asarray(denominators, float)
    if not denominators.sum():
        return np.full(len(numerators), np.nan)
    value = numerators.sum() / denominators.sum()
    return value + (numerators - value * denominators) / denominators.mean()


def quantile(values: ArrayLike, share: float) -> Estimate:
    """Estimate a quantile from order statistics. An end for which there are too few games is open."""
    sample = np.sort(np.asarray(values, float))
    size = len(sample)

    place = share * (size - 1)
    below = sample[int(np.floor(place))]
    above = sample[int(np.ceil(place))]
    # Both may be infinite, and then have no difference.
    value = below if below == above else below + (above - below) * (place % 1)

    # The number of games that fall below the true quantile is binomial.
    fewest_below = int(np.ceil(scipy.special.bdtrik(_LOW_QUANTILE, size, share)))
    most_below = int(np.ceil(scipy.special.bdtrik(_HIGH_QUANTILE, size, share)))
    low = float(sample[fewest_below - 1]) if fewest_below >= 1 else -np.inf
    high = float(sample[most_below]) if most_below < size else np.inf
    return Estimate(float(value), low, high)


# Estimates from two samples


def widest_difference(first: Estimate, second: Estimate) -> Span:
    """Return what `first` minus `second` can be, if each lies within its interval."""
    return first.low - second.high, first.high - second.low


def independent_difference(first: Estimate, second: Estimate) -> Estimate:
    """Estimate `first` minus `second`, which come from independent samples.

    This is Newcombe's method, which adds the squares of their margins.
    """
    difference = first.value - second.value
    if np.isnan(difference):
        return Estimate(np.nan, *widest_difference(first, second))
    margin_below = np.hypot(first.value - first.low, second.high - second.value)
    margin_above = np.hypot(first.high - first.value, second.value - second.low)
    return Estimate(difference, difference - margin_below, difference + margin_above)


def independent_sum(first: Estimate, second: Estimate) -> Estimate:
    """Estimate `first` plus `second`, which come from independent samples."""
    negative_of_second = Estimate(-second.value, -second.high, -second.low)
    return independent_difference(first, negative_of_second)


def paired_mean(differences: ArrayLike, reach: float) -> Estimate:
    """Estimate the mean of the difference within each pair of games.

    `reach` is how far the games of a pair might differ, even if no pair in the sample does.
    """
    sample = np.asarray(differences, float)
    if len(sample) < 2:
        return mean(sample, (-reach, reach))
    unseen = (min(sample.min(), -reach), max(sample.max(), reach))
    return _cautious_mean(sample, unseen)


def paired_share(differences: ArrayLike) -> Estimate:
    """Estimate the change in a share of games, from the difference of -1, 0 or 1 within each pair."""
    return paired_mean(differences, 1).within((-1, 1))
