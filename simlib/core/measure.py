"""Something to measure in a table of games, with the interval that suits it."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from simlib.core.checks import brief, one_line
from simlib.core.intervals import UNKNOWN, Estimate, linearised, mean, quantile, wilson

Column = Callable[[pd.DataFrame], ArrayLike]
Numbers = NDArray[np.float64]

UNFINISHED = "unfinished"  # The name of the measure that a game must have if its games can fail to end.
ENDED = "ended"  # The column of a batch in which a house rule ended some game.


@dataclass(frozen=True)
class Measure:
    """`of` takes a table of games, and gives a value for each.

    True and false give a share of games, and numbers give a mean. With `per` it is a rate: one sum divided by
    the other. With `quantile`, such as 0.5, it is that quantile. Only the games `among` which it is measured
    count, and of those only the ones whose number is not missing. A missing truth counts as false.
    """

    label: str
    of: Column
    _: KW_ONLY
    per: Column | None = None
    quantile: float | None = None
    among: Column | None = None
    percent: bool | None = None  # Whether it is shown as a percentage. By default only a share is.
    less: Callable[[pd.DataFrame], float] | None = None  # A fixed amount to take off, such as a fair share.
    cut_short: Column | None = None  # Games that were stopped, whose true value is higher than `of`.
    definition: str = ""

    def __post_init__(self) -> None:
        one_line("a measure's label", self.label)
        for name in ("of", "per", "among", "less", "cut_short"):
            if not callable(given := getattr(self, name)) and (given is not None or name == "of"):
                raise ValueError(f"{name} must be a function of the table of games, not {brief(given)}")
        if self.quantile is not None:
            if not isinstance(self.quantile, Real) or not 0 < self.quantile < 1:
                raise ValueError(f"quantile must lie between 0 and 1, not {brief(self.quantile)}")
            if self.per:
                raise ValueError("a measure is a rate or a quantile: give per or quantile, not both")


class Taken(NamedTuple):
    """A measure's values in one batch."""

    measure: Measure
    values: Numbers
    per: Numbers | None
    counted: NDArray[np.bool_]
    stopped: NDArray[np.bool_] | None
    is_share: bool
    less: float

    @property
    def percent(self) -> bool:
        return self.is_share if self.measure.percent is None else self.measure.percent

    def by_game(self) -> Numbers:
        """A value for every game, whose mean is the estimate, so that two batches can be paired."""
        if self.per is None and self.counted.all():
            return self.values - self.less
        per = np.where(self.counted, 1 if self.per is None else self.per, 0)
        return linearised(np.where(self.counted, self.values, 0), per) - self.less

    def estimate(self) -> Estimate:
        if not self.counted.any():
            return UNKNOWN
        value, low, high = self._interval(slice(None) if self.counted.all() else self.counted)
        return Estimate(value - self.less, low - self.less, high - self.less)

    def _interval(self, rows: slice | NDArray[np.bool_]) -> Estimate:
        values, per = self.values[rows], None if self.per is None else self.per[rows]
        if self.measure.quantile:
            return _quantile(
                values, self.measure.quantile, None if self.stopped is None else self.stopped[rows]
            )
        if self.is_share:
            return wilson(int(values.sum()), len(values))
        value, low, high = mean(values if per is None else linearised(values, per))
        # An interval stops at 0, or at 100%, if no game goes beyond.
        if values.min() >= 0 and (per is None or per.min() >= 0):
            low = max(low, 0)
        if self.percent and (values <= (1 if per is None else per)).all():
            high = min(high, 1)
        return Estimate(value, low, high)


def take(measure: Measure, games: pd.DataFrame) -> Taken:
    values, is_truth = _read(measure, measure.of, games)
    counted = ~np.isnan(values)
    if measure.among:
        counted &= _read(measure, measure.among, games)[0] > 0
    per = _read(measure, measure.per, games)[0] if measure.per else None
    if per is not None:
        counted &= ~np.isnan(per)
    stopped = (
        _read(measure, measure.cut_short, games)[0] > 0 if measure.cut_short and measure.quantile else None
    )
    is_share = is_truth and not measure.per and not measure.quantile
    return Taken(measure, values, per, counted, stopped, is_share, measure.less(games) if measure.less else 0)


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
    numbers = series.to_numpy(float, na_value=0 if is_truth else np.nan)
    if series.dtype.kind == "f" and np.isinf(numbers).any():
        raise ValueError(
            f"measure {measure.label!r} is infinite in some games: to divide by a count, give per"
        )
    return numbers, is_truth


def _quantile(values: Numbers, share: float, stopped: NDArray[np.bool_] | None) -> Estimate:
    """One that falls among games that were cut short is unknown, and has only a low end."""
    found = quantile(values, share)
    if stopped is None or not stopped.any():
        return found
    if_longer = quantile(np.where(stopped, values.max() + 1, values), share)
    return Estimate(
        found.value if if_longer.value == found.value else np.nan,
        found.low,
        found.high if if_longer.high == found.high else np.nan,
    )


Measures = Mapping[str, Measure]

ENDED_BY_A_RULE = Measure("Games that a house rule ended", lambda games: games[ENDED], percent=True)


def own_measures(measures: Measures | None) -> dict[str, Measure]:
    """The checked form of a user's argument `measures`."""
    if measures is None:
        return {}
    if not isinstance(measures, Mapping) or not all(isinstance(each, Measure) for each in measures.values()):
        raise ValueError(f'measures must be a dict such as {{"quick": Measure(...)}}, not {brief(measures)}')
    return {one_line("a measure's name", name): measure for name, measure in measures.items()}
