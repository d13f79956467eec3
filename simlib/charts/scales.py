"""The axis of values: how it is labelled, where an estimate stands on it, and how its number is written."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axis import XAxis, YAxis
from matplotlib.ticker import FuncFormatter, MaxNLocator

from simlib.charts.colours import MUTED
from simlib.charts.text import LABEL_SIZE, with_minus_signs, wrap_text
from simlib.games import MEASURES
from simlib.study.wording import MeasureDisplay

TICK_STEPS = (1, 2, 5, 10)  # Ticks are one of these apart, times a power of ten.
_LETTER_WIDTH = 0.08  # The inches that a label may take for each letter. Small letters need a little less.
_OPEN_END_MARGIN = 0.15  # An open end is drawn past all other numbers by this share of their range.


class Scale(NamedTuple):
    """An axis of values."""

    label: str
    percent: bool = False  # Whether the values are shares, which are shown as percentages.
    reference: float | None = None  # A value at which a dashed line is drawn.
    words: Callable[[float], str] | None = None  # It writes a value, in place of the chart's own rounding.

    @property
    def multiplier(self) -> int:
        """The factor from a value in the table to the number that is shown."""
        return 100 if self.percent else 1


def scale_of(measure: str | MeasureDisplay, change: bool = False) -> Scale:
    """Return the scale for a measure or, with `change`, for a change in it.

    A measure that is given by name must be one of the study's own.
    """
    if isinstance(measure, str):
        measure = MeasureDisplay(MEASURES[measure].label, bool(MEASURES[measure].percent))
    label, percent = measure
    if change:
        unit = " in percentage points" if percent else ""
        return Scale(f"{label}: change{unit}", percent, reference=0)
    return Scale(f"{label} (%)" if percent else label, percent)


def set_scale(axis: XAxis | YAxis, scale: Scale, label_letters: int, ticks: int = 6) -> None:
    """Give an axis its label, which is wrapped to so many letters, its ticks and its grid."""

    def format_tick(value: float, _position: int) -> str:
        return with_minus_signs(f"{round(value * scale.multiplier, 9):z,g}")

    label_lines = wrap_text(scale.label, label_letters, _LETTER_WIDTH * label_letters, LABEL_SIZE)
    axis.set_label_text("\n".join(label_lines))
    axis.set_major_locator(MaxNLocator(ticks, steps=TICK_STEPS))
    axis.set_major_formatter(FuncFormatter(format_tick))
    axis.grid(True)
    if scale.reference is not None:
        draw_line = axis.axes.axvline if axis.axis_name == "x" else axis.axes.axhline
        draw_line(scale.reference, color=MUTED, linewidth=1, linestyle="--", zorder=1.5)


def decimal_places(table: pd.DataFrame, scale: Scale) -> int:
    """Return as many decimal places as the table's values and intervals deserve."""
    largest = scale.multiplier * _value_or_bound(table).abs().max()
    widest_interval = scale.multiplier * _finite_or_nan(table.high - table.low).max()
    if 0 < largest < 0.1:
        return 1 - int(np.floor(np.log10(largest)))  # That gives two significant digits.
    if largest < 1:
        return 2
    if largest < 10 or (largest < 100 and 0 < widest_interval < 1.5):
        return 1
    return 0


def value_labels(table: pd.DataFrame, scale: Scale, *, both_ends: bool = True) -> list[str]:
    """Return each row's value as text or, if it has none, its bounds.

    Unless `both_ends`, a row that has two bounds shows only the lower one.
    """
    digits = decimal_places(table, scale)

    def format_value(value: float) -> str:
        if scale.words:
            return scale.words(value)
        return f"{scale.multiplier * value:z,.{digits}f}"

    def format_bound(bound: float, round_outwards: Callable[[float], float]) -> str:
        in_last_digits = round(scale.multiplier * 10**digits * bound, 6)
        return f"{round_outwards(in_last_digits) / 10**digits:z,.{digits}f}"

    def format_row(value: float, low: float, high: float) -> str:
        if not np.isnan(value):
            return format_value(value)
        if both_ends and np.isfinite(low) and np.isfinite(high):
            return f"{format_bound(low, np.floor)} to {format_bound(high, np.ceil)}"
        if np.isfinite(low):
            return f"over {format_bound(low, np.floor)}"
        if np.isfinite(high):
            return f"under {format_bound(high, np.ceil)}"
        return ""

    estimates = zip(table.value, table.low, table.high, strict=True)
    return [with_minus_signs(format_row(value, low, high)) for value, low, high in estimates]


def with_coordinates(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table with finite numbers at which to draw each row.

    The new column `coordinate` holds the value, or else a bound. An open end of an interval is moved to a
    little past all other numbers, and `low_is_open` and `high_is_open` say which ends those are. A row with
    no value and no bound gets NaN throughout, so that nothing is drawn for it.
    """
    coordinate = _value_or_bound(table)
    is_drawn = coordinate.notna()
    numbers = _finite_or_nan(pd.concat([table.value, table.low, table.high]))
    smallest = numbers.min()
    largest = numbers.max()
    margin = _OPEN_END_MARGIN * (largest - smallest or abs(largest) or 1)
    return table.assign(
        coordinate=coordinate,
        low_is_open=is_drawn & ~np.isfinite(table.low),
        high_is_open=is_drawn & ~np.isfinite(table.high),
        low=_finite_or_nan(table.low).fillna(smallest - margin).where(is_drawn),
        high=_finite_or_nan(table.high).fillna(largest + margin).where(is_drawn),
    )


def is_unknown(table: pd.DataFrame) -> pd.Series:
    """Return which rows the turn limit leaves with no value and no bound."""
    return table.value.isna() & np.isinf(table.low) & np.isinf(table.high)


def _value_or_bound(table: pd.DataFrame) -> pd.Series:
    return table.value.fillna(_finite_or_nan(table.low)).fillna(_finite_or_nan(table.high))


def _finite_or_nan(numbers: pd.Series) -> pd.Series:
    return numbers.where(np.isfinite(numbers))
