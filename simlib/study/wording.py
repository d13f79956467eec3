"""Estimates in words, and the conclusions that they support. Nothing here knows a game by name."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from simlib.core.game.game import game_named
from simlib.core.game.strategy import StrategyLike
from simlib.core.measures.intervals import side_of
from simlib.core.measures.measure import HOUSE_FLAGS

# Estimates

_STEPS_IN_INTERVAL = 4  # An interval is shown to be at least so many units of its last digit wide.
_WIDTHS_IN_LONE_BOUND = 25  # A lone bound counts as so many intervals' widths, which gives it three digits.


class HasInterval(Protocol):
    """An `Estimate`, or a row of a table of them."""

    @property
    def value(self) -> float: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...


class MeasureDisplay(NamedTuple):
    """How a measure is shown."""

    label: str
    percent: bool


def display_of(row: Any) -> MeasureDisplay:
    """Return how to show the measure in a row of a tidy table. A row of a user's measure says so itself."""
    label = getattr(row, "label", None)
    if isinstance(label, str):
        return MeasureDisplay(label, bool(row.percent))
    known_measures = {**game_named(row.game_name).measures(), **HOUSE_FLAGS}
    if measure := known_measures.get(row.measure):
        return MeasureDisplay(measure.label, bool(measure.percent))
    return MeasureDisplay("Wins", True)  # A strategy's wins in a tournament have no Measure.


def worded(
    estimate: HasInterval,
    percent: bool = False,
    signed: bool = False,
    most: int = 4,
    unit: str | None = None,
    *,
    rounding: Callable[[float], float] | None = None,
) -> str:
    """Return an estimate as text, such as "44.0% (43.8 to 44.2)", or "over 4,590" for a bound.

    It has the digits that its interval deserves, and at `most` so many decimals. Bounds are rounded outwards,
    so that they stay true. If the value is itself a bound, as in "at least", give `floor` or `ceil` as its
    `rounding`.
    """
    scale = 100 if percent else 1
    value = scale * estimate.value
    low = scale * estimate.low
    high = scale * estimate.high
    finite_numbers = [number for number in (value, low, high) if np.isfinite(number)]
    if not finite_numbers:
        return "undefined" if np.isnan(low) else "unknown"

    decimals = _choose_decimals(finite_numbers, percent, most)
    if len(finite_numbers) < 3:
        low = _round_with(np.floor, low, decimals)
        high = _round_with(np.ceil, high, decimals)
    if rounding:
        value = _round_with(rounding, value, decimals)
    if unit is None:
        unit = _default_unit(percent, signed)

    value_text = _format_number(value, decimals, signed)
    low_text = _format_number(low, decimals, signed)
    high_text = _format_number(high, decimals, signed)
    has_low = np.isfinite(low)
    has_high = np.isfinite(high)
    if np.isnan(value):
        if has_low and has_high:
            return f"between {low_text} and {high_text}{unit}"
        return f"over {low_text}{unit}" if has_low else f"under {high_text}{unit}"

    if has_low and has_high:
        interval = f"{low_text} to {high_text}"
    elif has_low:
        interval = f"{low_text} or more"
    elif has_high:
        interval = f"{high_text} or less"
    else:
        interval = "the games give no interval"
    return f"{value_text}{unit} ({interval})"


def _choose_decimals(numbers: list[float], percent: bool, most: int) -> int:
    """Return how many decimals the finite parts of an estimate deserve. A percentage gets one or two."""
    width = np.ptp(numbers) if len(numbers) > 1 else abs(numbers[0]) / _WIDTHS_IN_LONE_BOUND
    if width > 0:
        needed = np.ceil(-np.log10(width / _STEPS_IN_INTERVAL))
        decimals = int(np.clip(needed, 0, most))
    else:
        decimals = min(2, most)

    if percent:
        return min(max(decimals, 1), 2)
    if all(number % 1 == 0 for number in numbers):
        return 0
    return decimals


def _round_with(rounding: Callable[[float], float], number: float, decimals: int) -> float:
    """Round a number to so many decimals, with a function such as `floor`."""
    if not np.isfinite(number):
        return number
    scaled = round(number * 10**decimals, 6)  # Without this, 0.29 * 100 would be floored to 28.
    return rounding(scaled) / 10**decimals


def _default_unit(percent: bool, signed: bool) -> str:
    if not percent:
        return ""
    return " percentage points" if signed else "%"


def _format_number(number: float, decimals: int, signed: bool) -> str:
    """Return a number as text. If it rounds to zero from below, it keeps its minus only if it is `signed`."""
    sign_option = "+" if signed else "z"
    text = format(number + 0.0, f"{sign_option},.{decimals}f")  # Adding 0 mends -0.
    return text.replace("-", "−")


# Conclusions, each of which is drawn only if the intervals support it

_MOST_IN_A_TIE = 3  # `foremost` names at most so many rows.


def judged(found: HasInterval, above: str, below: str, unclear: str, line: float = 0) -> str:
    """Return the words for an interval that lies wholly above the line, wholly below it, or neither."""
    words_by_side = {1: above, -1: below, 0: unclear}
    return words_by_side[side_of(found.low, found.high, line)]


def foremost(table: pd.DataFrame, *, lowest: bool = False) -> str:
    """Return the label of the highest row, or "this or that" for all the rows that none clearly passes."""
    is_passed = table.low > table.high.min() if lowest else table.high < table.low.max()
    contenders = table.index[~is_passed]
    is_narrowed_down = is_passed.any() and len(contenders) <= _MOST_IN_A_TIE
    if len(contenders) > 1 and not is_narrowed_down:
        return "not clear from these games"
    return " or ".join(map(str, contenders))


def on_target(rows: pd.DataFrame) -> pd.Series:
    """Return whether each target is "met", "missed" or "unclear", from one design's rows of a search."""
    is_high_enough = rows.target_low.isna() | (rows.low >= rows.target_low)
    is_low_enough = rows.target_high.isna() | (rows.high <= rows.target_high)
    is_missed = (rows.high < rows.target_low) | (rows.low > rows.target_high)
    verdicts = pd.Series("unclear", rows.index)
    verdicts = verdicts.mask(is_high_enough & is_low_enough & rows.met, "met")
    verdicts = verdicts.mask(is_missed, "missed")
    return verdicts.set_axis(rows.target)


def named(strategy: StrategyLike) -> str:
    """Return what to call a strategy, whether it is given by its name, as a `Strategy` or as a function."""
    if isinstance(strategy, str):
        return strategy
    function_name = getattr(strategy, "__name__", type(strategy).__name__)
    return getattr(strategy, "name", function_name)
