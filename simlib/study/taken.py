"""A measure's values in one batch, and the interval that suits them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.inputs.checks import brief, plural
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
from simlib.study.unfinished import cut_off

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
    stopped = cut_off(games)
    if stopped is None:
        stopped = np.zeros(len(games), bool)
    return {name: _take(measure, games, stopped) for name, measure in measures.items()}


def _take(measure: Measure, games: pd.DataFrame, stopped: Mask) -> Taken:
    values, is_truth = _read(measure, measure.of, games)
    if measure.if_stopped == "unknown":
        values = np.where(stopped, np.nan, values)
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

    least = most = values
    if stopped.any() and measure.if_stopped != "settled":
        least, most = _bounds(measure, values, is_truth, stopped)
        counted |= stopped  # It might have come to count, and counting it gives the wider bounds.
    is_share = is_truth and not measure.per and not measure.quantile
    less = measure.less(games) if measure.less else 0
    return Taken(measure, least, most, per, counted, is_share, less)


def _bounds(measure: Measure, values: Numbers, is_truth: bool, stopped: Mask) -> tuple[Numbers, Numbers]:
    """Return the least and the most that each game could come to, by what the measure declares."""
    if measure.per:
        lowest, highest = ANY_NUMBER  # A rate's span is that of the whole rate, and not of one game's count.
    elif is_truth:
        lowest, highest = 0, 1
    else:
        lowest, highest = measure.span or ANY_NUMBER
    is_missing = np.isnan(values)
    may_fall = stopped & (is_missing | (measure.if_stopped == "at most"))
    may_rise = stopped & (is_missing | (measure.if_stopped == "at least"))
    return np.where(may_fall, lowest, values), np.where(may_rise, highest, values)


def _read(measure: Measure, column: Column, games: pd.DataFrame) -> tuple[Numbers, bool]:
    """A number for each game, and whether those stand for true and false."""
    try:
        found = column(games)
    except Exception as error:
        raise ValueError(f"measure {measure.label!r} raised {type(error).__name__}: {error}") from error
    if np.shape(found) != (len(games),):
        got = f"{len(found):,}" if np.ndim(found) == 1 else brief(found)  # type: ignore[arg-type]
        raise ValueError(
            f"measure {measure.label!r} must give a value for each of {plural(len(games), 'game')}, not {got}"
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
