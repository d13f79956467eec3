"""Labels and cells of any usual type, as JSON and back. Nothing that is read can run code."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from simlib.core.inputs.checks import brief

# Each kind's type, its parts, and the way back. A subclass stands before its base.
_KINDS: dict[str, tuple[type, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "missing": (type(pd.NA), lambda _: None, lambda _: pd.NA),
    "no time": (type(pd.NaT), lambda _: None, lambda _: pd.NaT),
    "tuple": (tuple, list, tuple),
    "set": (set, lambda items: sorted(items, key=repr), set),
    "dict": (dict, lambda table: [list(item) for item in table.items()], dict),
    "interval": (pd.Interval, lambda span: [span.left, span.right, span.closed], lambda of: pd.Interval(*of)),
    "zoned": (
        pd.Timestamp,
        lambda when: [when.isoformat(), when.tz and str(when.tz)],
        lambda of: pd.Timestamp(of[0], tz=of[1]),
    ),
    "time": (datetime, datetime.isoformat, pd.Timestamp),
    "date": (date, date.isoformat, date.fromisoformat),
    "time of day": (time, time.isoformat, time.fromisoformat),
    "duration": (timedelta, lambda length: str(pd.Timedelta(length)), pd.Timedelta),
    "period": (pd.Period, lambda period: [str(period), period.freqstr], lambda of: pd.Period(*of)),
    "decimal": (Decimal, str, Decimal),
    "fraction": (Fraction, lambda number: list(number.as_integer_ratio()), lambda of: Fraction(*of)),
}


def encoded(value: Any) -> Any:
    """What JSON lacks becomes a table of one key, which names the type."""
    if isinstance(value, np.generic):
        value = pd.Series([value])[0] if value.dtype.kind in "Mm" else value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list | np.ndarray):
        return [encoded(part) for part in value]
    for name, (kind, parts, _) in _KINDS.items():
        if isinstance(value, kind):
            return {name: encoded(parts(value))}
    raise ValueError(
        f"a file cannot hold the {type(value).__name__} {brief(value)}: make it text or a number"
    )


def decoded(value: Any) -> Any:
    if isinstance(value, list):
        return [decoded(part) for part in value]
    if not isinstance(value, dict):
        return value
    ((kind, parts),) = value.items()
    return _KINDS[kind][2](decoded(parts))


def is_json(value: object) -> bool:
    """Whether JSON gives it back as it is."""
    if isinstance(value, dict):
        return all(isinstance(key, str) and is_json(part) for key, part in value.items())
    return (
        all(map(is_json, value)) if isinstance(value, list) else isinstance(value, int | float | str | None)
    )
