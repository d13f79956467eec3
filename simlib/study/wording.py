"""A measure and its estimate in words."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from simlib.core.game.game import game_named
from simlib.core.measures.measure import RULED_ENDS


class HasInterval(Protocol):
    """An `Estimate`, or a row of a table of them."""

    @property
    def value(self) -> float: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...


class Shown(NamedTuple):
    label: str
    percent: bool


def shown_as(row: Any) -> Shown:
    """How to show the measure in a row of a tidy table. A row with a user's own measure says so itself."""
    if isinstance(label := getattr(row, "label", None), str):
        return Shown(label, bool(row.percent))
    measure = {**game_named(row.game_name).measures(), **RULED_ENDS}.get(row.measure)
    return Shown(measure.label, bool(measure.percent)) if measure else Shown("Wins", True)


def worded(
    estimate: HasInterval,
    percent: bool = False,
    signed: bool = False,
    most: int = 4,
    unit: str | None = None,
    *,
    rounding: Callable[[float], float] | None = None,
) -> str:
    """Such as "44.0% (43.8 to 44.2)", or "over 4,590" for a bound, with the digits that it deserves.

    Bounds are rounded outwards, so that they stay true. If the value is itself a bound, as in "at least",
    give `floor` or `ceil` as its `rounding`.
    """
    scale = 100 if percent else 1
    value, low, high = (scale * part for part in (estimate.value, estimate.low, estimate.high))
    known = [part for part in (value, low, high) if np.isfinite(part)]
    if not known:
        return "undefined" if np.isnan(low) else "unknown"
    width = np.ptp(known) if known[1:] else abs(known[0]) / 25  # A lone bound gets three digits.
    digits = int(np.clip(np.ceil(-np.log10(width / 4)), 0, most)) if width > 0 else min(2, most)
    if not percent and all(part % 1 == 0 for part in known):
        digits = 0
    if percent:
        digits = min(max(digits, 1), 2)
    style = f"{'+' if signed else 'z'},.{digits}f"  # A change just under zero keeps its sign.
    if len(known) < 3:
        low, high = _rounded(low, digits, np.floor), _rounded(high, digits, np.ceil)
    if rounding:
        value = _rounded(value, digits, rounding)
    middle, lowest, highest = (format(part + 0.0, style).replace("-", "−") for part in (value, low, high))
    if unit is None:
        unit = (" percentage points" if signed else "%") if percent else ""
    has_low, has_high = np.isfinite(low), np.isfinite(high)
    if np.isnan(value):
        if has_low and has_high:
            return f"between {lowest} and {highest}{unit}"
        return f"over {lowest}{unit}" if has_low else f"under {highest}{unit}"
    if has_low and has_high:
        return f"{middle}{unit} ({lowest} to {highest})"
    if has_low or has_high:
        return f"{middle}{unit} ({f'{lowest} or more' if has_low else f'{highest} or less'})"
    return f"{middle}{unit} (the games give no interval)"


def _rounded(number: float, digits: int, rounding: Callable[[float], float]) -> float:
    return rounding(round(number * 10**digits, 6)) / 10**digits if np.isfinite(number) else number
