"""Verdicts for a sentence, each given only if the intervals support it."""

import pandas as pd

from simlib.core.game.strategy import StrategyLike
from simlib.study.wording import HasInterval

_MOST_NAMED = 3


def judged(found: HasInterval, above: str, below: str, unclear: str, line: float = 0) -> str:
    """The words for an interval that lies wholly above the line, wholly below it, or neither."""
    return above if found.low > line else below if found.high < line else unclear


def foremost(table: pd.DataFrame, *, lowest: bool = False) -> str:
    """The label of the highest row, or "this or that" for all the rows that no other clearly passes."""
    passed = table.low > table.high.min() if lowest else table.high < table.low.max()
    left = table.index[~passed]
    if len(left) > 1 and not (passed.any() and len(left) <= _MOST_NAMED):
        return "not clear from these games"
    return " or ".join(map(str, left))


def on_target(rows: pd.DataFrame) -> pd.Series:
    """For one design's rows of a search's table: whether each target is "met", "missed" or "unclear"."""
    above = rows.target_low.isna() | (rows.low >= rows.target_low)
    below = rows.target_high.isna() | (rows.high <= rows.target_high)
    missed = (rows.high < rows.target_low) | (rows.low > rows.target_high)
    verdicts = pd.Series("unclear", rows.index).mask(above & below & rows.met, "met").mask(missed, "missed")
    return verdicts.set_axis(rows.target)


def named(strategy: StrategyLike) -> str:
    """What to call a strategy, whether it is given by its name, as a `Strategy` or as a function."""
    if isinstance(strategy, str):
        return strategy
    return getattr(strategy, "name", getattr(strategy, "__name__", type(strategy).__name__))
