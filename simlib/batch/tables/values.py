"""Encoding labels and cells of any usual type as JSON, and decoding them. Nothing decoded can run code."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simlib.core.inputs.checks import short_repr


class _Codec(NamedTuple):
    """How to store a type that JSON lacks."""

    value_type: type
    to_parts: Callable[[Any], Any]
    from_parts: Callable[[Any], Any]


# The keys are the types' names in a file. The first type that fits is used, so a subclass precedes its base.
_CODECS = {
    "missing": _Codec(type(pd.NA), lambda _: None, lambda _: pd.NA),
    "no time": _Codec(type(pd.NaT), lambda _: None, lambda _: pd.NaT),
    "tuple": _Codec(tuple, list, tuple),
    "set": _Codec(set, lambda items: sorted(items, key=repr), set),
    "dict": _Codec(dict, lambda mapping: [list(item) for item in mapping.items()], dict),
    "interval": _Codec(
        pd.Interval,
        lambda interval: [interval.left, interval.right, interval.closed],
        lambda parts: pd.Interval(*parts),
    ),
    "zoned": _Codec(
        pd.Timestamp,
        lambda moment: [moment.isoformat(), str(moment.tz) if moment.tz else None],
        lambda parts: pd.Timestamp(parts[0], tz=parts[1]),
    ),
    "time": _Codec(datetime, datetime.isoformat, pd.Timestamp),
    "date": _Codec(date, date.isoformat, date.fromisoformat),
    "time of day": _Codec(time, time.isoformat, time.fromisoformat),
    "duration": _Codec(timedelta, lambda duration: str(pd.Timedelta(duration)), pd.Timedelta),
    "period": _Codec(
        pd.Period,
        lambda period: [str(period), period.freqstr],
        lambda parts: pd.Period(*parts),
    ),
    "decimal": _Codec(Decimal, str, Decimal),
    "fraction": _Codec(
        Fraction,
        lambda fraction: list(fraction.as_integer_ratio()),
        lambda parts: Fraction(*parts),
    ),
}


def encode_value(value: Any) -> Any:
    """Return a value in a form that JSON can hold. A type that JSON lacks becomes {its name: its parts}."""
    if isinstance(value, np.generic):
        is_time = value.dtype.kind in "Mm"
        # pandas makes a time a Timestamp or a Timedelta, where `item` may make it a bare number.
        value = pd.Series([value])[0] if is_time else value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list | np.ndarray):
        return [encode_value(item) for item in value]
    for type_name, codec in _CODECS.items():
        if isinstance(value, codec.value_type):
            return {type_name: encode_value(codec.to_parts(value))}
    raise ValueError(
        f"a file cannot hold the {type(value).__name__} {short_repr(value)}: make it text or a number"
    )


def decode_value(value: Any) -> Any:
    """Undo `encode_value`."""
    if isinstance(value, list):
        return [decode_value(item) for item in value]
    if isinstance(value, dict):
        [(type_name, parts)] = value.items()
        return _CODECS[type_name].from_parts(decode_value(parts))
    return value


def is_json(value: object) -> bool:
    """Tell whether JSON would give a value back as it is, with no need to encode it."""
    if isinstance(value, dict):
        return all(isinstance(key, str) and is_json(item) for key, item in value.items())
    if isinstance(value, list):
        return all(is_json(item) for item in value)
    return isinstance(value, int | float | str | None)
