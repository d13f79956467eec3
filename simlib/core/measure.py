"""Something to measure in a table of games, with the interval that suits it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.intervals import Estimate, linearised, mean, quantile, wilson

Column = Callable[[pd.DataFrame], pd.Series]

UNFINISHED = "unfinished"  # The name of the measure that a game must have if its games can fail to end.


@dataclass(frozen=True)
class Measure:
    """The mean of `of` over games: or its rate for each `per`, or its `quantile`."""

    label: str
    definition: str
    of: Column
    per: Column | None = None
    quantile: float | None = None
    percent: bool = False
    cut_short: Column | None = None  # Games that were stopped, whose true value is higher than `of`.

    @property
    def is_share(self) -> bool:
        return self.percent and self.per is None

    def by_game(self, games: pd.DataFrame) -> NDArray[np.float64]:
        return linearised(self.of(games), self.per(games)) if self.per else np.asarray(self.of(games), float)

    def estimate(self, games: pd.DataFrame) -> Estimate:
        if self.quantile:
            return self._quantile(games, self.quantile)
        if self.is_share:
            return wilson(self.of(games).sum(), len(games))
        value, low, high = mean(self.by_game(games))
        return Estimate(value, max(low, 0), min(high, 1) if self.percent else high)

    def _quantile(self, games: pd.DataFrame, share: float) -> Estimate:
        """One that falls among games that were cut short is unknown, and has only a low end."""
        values = np.asarray(self.of(games), float)
        found = quantile(values, share)
        if self.cut_short is None:
            return found
        if_longer = quantile(values + np.asarray(self.cut_short(games)), share)
        return Estimate(
            found.value if if_longer.value == found.value else np.nan,
            found.low,
            found.high if if_longer.high == found.high else np.nan,
        )
