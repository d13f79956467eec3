"""A measure's values in one batch, and the interval that suits them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.inputs.checks import brief
from simlib.core.measures.intervals import (
    ANY_NUMBER,
    UNKNOWN,
    Estimate,
    Numbers,
    Span,
    mean,
    proportion,
    quantile,
    ratio,
)
from simlib.core.measures.measure import Column, Measure, Measures
from simlib.study.unfinished import continuations, cut_off

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Taken:
    """Each game's value lies from `least` to `most`. They differ only where the turn limit cut it off."""

    measure: Measure
    least: Numbers
    most: Numbers
    per: Numbers | None
    counted: Mask
    is_share: bool
    less: float

    @property
    def percent(self) -> bool:
        return self.is_share if self.measure.percent is None else self.measure.percent

    @cached_property
    def is_known(self) -> bool:
        """Whether the turn limit hides nothing of it."""
        return np.array_equal(self.least[self.counted], self.most[self.counted])

    @cached_property
    def span(self) -> Span:
        """Unless the measure gives one, it stops at 0, or at 100%, if no game goes beyond."""
        if self.measure.span or self.is_share:
            return self.measure.span or (0, 1)
        per = np.ones(self.counted.sum()) if self.per is None else self.per[self.counted]
        never_negative = (self.least[self.counted] >= 0).all() and (per >= 0).all()
        is_part = self.percent and (self.most[self.counted] <= per).all()
        return 0 if never_negative else -np.inf, 1 if is_part else np.inf

    def estimate(self) -> Estimate:
        if not self.counted.any():
            return UNKNOWN
        value, low, high = self._interval(self.least, -np.inf)
        if not self.is_known:
            highest, _, high = self._interval(self.most, np.inf)
            value = value if value == highest else np.nan  # A quantile may not depend on those games.
        value, low, high = Estimate(value, low, high).within(self.span)
        return Estimate(value - self.less, low - self.less, high - self.less)

    def _interval(self, by_game: Numbers, open_end: float) -> Estimate:
        values = by_game[self.counted]
        if self.measure.quantile:
            with np.errstate(invalid="ignore"):
                return quantile(values, self.measure.quantile)
        if self.is_share:
            return proportion(int(values.sum()), len(values))
        if np.isinf(values).any():
            return Estimate(open_end, *ANY_NUMBER)
        return (
            mean(values, self.span) if self.per is None else ratio(values, self.per[self.counted], self.span)
        )


def take(measure: Measure, games: pd.DataFrame) -> Taken:
    return take_all({"": measure}, games)[""]


def take_all(measures: Measures, games: pd.DataFrame) -> dict[str, Taken]:
    found = {name: _as_played(measure, games) for name, measure in measures.items()}
    if (cut := cut_off(games)) is None or not cut.any():
        return found
    later = list(continuations(games, cut))
    return {name: _had_they_gone_on(taken, cut, later) for name, taken in found.items()}


def _as_played(measure: Measure, games: pd.DataFrame) -> Taken:
    values, is_truth = _read(measure, measure.of, games)
    per = _read(measure, measure.per, games)[0] if measure.per else None
    if np.isinf(values).any() or (per is not None and np.isinf(per).any()):
        raise ValueError(
            f"measure {measure.label!r} is infinite in some games: to divide by a count, give per"
        )
    counted = ~np.isnan(values if per is None else values + per)
    if measure.among:
        counted &= _read(measure, measure.among, games)[0] > 0
    if measure.span and per is None and (np.clip(values, *measure.span) != values)[counted].any():
        raise ValueError(f"measure {measure.label!r} lies outside its span {measure.span} in some games")
    is_share = is_truth and not measure.per and not measure.quantile
    less = measure.less(games) if measure.less else 0
    return Taken(measure, values, values, per, counted, is_share, less)


def _had_they_gone_on(taken: Taken, cut: Mask, later: Sequence[pd.DataFrame]) -> Taken:
    """With the least and the most that each unfinished game could come to."""
    measure, counted = taken.measure, taken.counted.copy()

    def tried(column: Column) -> Numbers:
        """[continuation, unfinished game]. A missing number could be anything."""
        try:
            with np.errstate(all="ignore"):
                return np.array([_read(measure, column, table)[0][cut] for table in later])
        except ValueError:  # Such as making a whole number of an endless game.
            return np.full((1, cut.sum()), np.nan)

    if measure.per and taken.per is not None and (tried(measure.per) != taken.per[cut]).any():
        return taken  # A rate whose divisor would still grow is taken over the turns that were played.
    values = tried(measure.of)
    if not taken.is_share:  # So that a bound is "over" the limit, and not over one turn more.
        values = np.vstack([values, taken.least[cut]])
    if measure.among:
        belongs = tried(measure.among) != 0
        counted[cut] = belongs.any(axis=0) & ~np.isnan(taken.least[cut])
        values[:, ~belongs.all(axis=0)] = np.nan  # It is not even known whether the game counts.
    lowest, highest = measure.span or ((0, 1) if taken.is_share else ANY_NUMBER)
    least, most = taken.least.copy(), taken.most.copy()
    least[cut], most[cut] = np.fmax(values.min(axis=0), lowest), np.fmin(values.max(axis=0), highest)
    return replace(taken, least=least, most=most, counted=counted)


def _read(measure: Measure, column: Column, games: pd.DataFrame) -> tuple[Numbers, bool]:
    """A number for each game, and whether those stand for true and false."""
    try:
        found = column(games)
    except Exception as error:
        raise ValueError(f"measure {measure.label!r} raised {type(error).__name__}: {error}") from error
    if np.shape(found) != (len(games),):
        got = f"{len(found):,}" if np.ndim(found) == 1 else brief(found)  # type: ignore[arg-type]
        raise ValueError(
            f"measure {measure.label!r} must give a value for each of {len(games):,} games, not {got}"
        )
    series = pd.Series(found, copy=False)
    if series.dtype == object:
        series = series.convert_dtypes()
    if series.dtype.kind not in "biuf":
        raise ValueError(
            f"measure {measure.label!r} must give numbers, or true and false, not {series.dtype}"
        )
    is_truth = series.dtype.kind == "b"
    return series.to_numpy(float, na_value=0 if is_truth else np.nan), is_truth
