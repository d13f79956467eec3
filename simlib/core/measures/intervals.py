"""95% intervals. The game is always the unit of sampling."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

Z = NormalDist().inv_cdf(0.975)

Numbers = NDArray[np.float64]
Span = tuple[float, float]  # The least and the most that something can be.

ANY_NUMBER: Span = (-np.inf, np.inf)
_ENOUGH_TO_SURROUND = 10  # So many games rarely all lie on one side of the true mean.


class Estimate(NamedTuple):
    """An open end is infinite. Where only bounds are known there is no `value`."""

    value: float
    low: float
    high: float

    def within(self, span: Span) -> "Estimate":
        return Estimate(self.value, *np.clip((self.low, self.high), *span))


UNKNOWN = Estimate(np.nan, np.nan, np.nan)


def proportion(hits: int, games: int) -> Estimate:
    """A share of games, with Clopper and Pearson's interval, which holds however rare the event is."""
    hits, misses = int(hits), int(games) - int(hits)
    return Estimate(
        hits / games,
        float(special.betaincinv(hits, misses + 1, 0.025)) if hits else 0.0,
        float(special.betaincinv(hits + 1, misses, 0.975)) if misses else 1.0,
    )


def widest_difference(first: Estimate, second: Estimate) -> Span:
    """What `first` minus `second` can be, if each lies within its interval."""
    return first.low - second.high, first.high - second.low


def newcombe(first: Estimate, second: Estimate) -> Estimate:
    """`first` minus `second`, from independent samples, by adding the squares of their margins."""
    if np.isnan(difference := first.value - second.value):
        return Estimate(np.nan, *widest_difference(first, second))
    down = np.hypot(first.value - first.low, second.high - second.value)
    up = np.hypot(first.high - first.value, second.value - second.low)
    return Estimate(difference, difference - down, difference + up)


def total(first: Estimate, second: Estimate) -> Estimate:
    """The sum of two estimates from independent samples."""
    return newcombe(first, Estimate(-second.value, -second.high, -second.low))


def student(sample: Numbers) -> Estimate:
    """The mean of two values or more. The interval is too narrow if they are few and skewed."""
    half = special.stdtrit(len(sample) - 1, 0.975) * sample.std(ddof=1) / len(sample) ** 0.5
    return Estimate(sample.mean(), sample.mean() - half, sample.mean() + half)


def with_one_more(sample: Numbers, unseen: Span) -> Estimate:
    """Student's interval, with each end as it would be after one more game, at that end of `unseen`.

    A small sample often lacks the rare game that moves the mean, and is then too sure of itself.
    """
    plain, (least, most) = student(sample), unseen
    low = student(np.append(sample, least)).low if np.isfinite(least) else least
    high = student(np.append(sample, most)).high if np.isfinite(most) else most
    return Estimate(plain.value, min(low, plain.low), max(high, plain.high))


def _just_beyond(sample: Numbers, span: Span) -> Span:
    """Games a little more extreme than any seen. Where all were alike, the next could be anything."""
    if np.ptp(sample) <= 1e-12 * np.abs(sample).max():
        return span
    return sample.min() - sample.std(), sample.max() + sample.std()


def mean(values: ArrayLike, span: Span = ANY_NUMBER) -> Estimate:
    """`span` holds every value that a game can have."""
    sample = np.asarray(values, float)
    if len(sample) < 2:
        return Estimate(sample[0], *span) if len(sample) else UNKNOWN
    least, most = np.clip(_just_beyond(sample, span), *span)
    found = with_one_more(sample, (least, most))
    if len(sample) >= _ENOUGH_TO_SURROUND and np.ptp(sample):
        span = sample.min(), sample.max()  # That keeps it possible even where nobody gave a span.
    return found.within(span)


def linearised(tops: ArrayLike, bottoms: ArrayLike) -> Numbers:
    """The delta method: a value a game, with the mean and the standard error of the ratio of sums."""
    top, bottom = np.asarray(tops, float), np.asarray(bottoms, float)
    if not bottom.sum():
        return np.full(len(top), np.nan)
    value = top.sum() / bottom.sum()
    return value + (top - value * bottom) / bottom.mean()


def ratio(tops: ArrayLike, bottoms: ArrayLike, span: Span = ANY_NUMBER) -> Estimate:
    """A rate, such as captures for each waking roll, whose rolls are not independent within a game."""
    top, bottom = np.asarray(tops, float), np.asarray(bottoms, float)
    if not bottom.sum():
        return UNKNOWN
    value, telling = top.sum() / bottom.sum(), (top != 0) | (bottom != 0)
    if len(sample := linearised(top[telling], bottom[telling])) < 2:
        return Estimate(value, *span)
    return with_one_more(sample, _just_beyond(sample, span))._replace(value=value).within(span)


def part(tops: ArrayLike, bottoms: ArrayLike) -> Estimate:
    """A `ratio` that must lie from 0 to 1."""
    return ratio(tops, bottoms, (0, 1))


def paired(differences: ArrayLike, reach: float) -> Estimate:
    """The mean of each game's difference. `reach` is how far a game might differ, though none yet has."""
    sample = np.asarray(differences, float)
    if len(sample) < 2:
        return mean(sample, (-reach, reach))
    return with_one_more(sample, (min(sample.min(), -reach), max(sample.max(), reach)))


def paired_share(differences: ArrayLike) -> Estimate:
    return paired(differences, 1).within((-1, 1))


def quantile(values: ArrayLike, share: float) -> Estimate:
    """From order statistics. An end that too few games cannot give is open."""
    sample = np.sort(np.asarray(values, float))
    n = len(sample)
    low, high = (int(np.ceil(special.bdtrik(tail, n, share))) for tail in (0.025, 0.975))
    below, above = (sample[int(rounded(share * (n - 1)))] for rounded in (np.floor, np.ceil))
    return Estimate(
        float(below if below == above else below + (above - below) * (share * (n - 1) % 1)),
        float(sample[low - 1]) if low >= 1 else -np.inf,
        float(sample[high]) if high < n else np.inf,
    )
