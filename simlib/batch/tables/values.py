"""Labels and cells of any usual type, as JSON and back. Nothing that is read can run code."""

import json

import numpy as np
import pandas as pd

from simlib.core.checks import warn
from simlib.core.rules import Json, Value


def encoded(value: Value) -> Json:
    """What JSON lacks becomes a table of one key, which names the type."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if value is pd.NA or value is pd.NaT:
        return {"missing": None}
    if isinstance(value, list | np.ndarray):
        return [encoded(part) for part in value]
    if isinstance(value, tuple):
        return {"tuple": encoded(list(value))}
    if isinstance(value, dict):
        return {"dict": encoded([list(item) for item in value.items()])}
    if isinstance(value, pd.Interval):
        return {"interval": encoded([value.left, value.right, value.closed])}
    if isinstance(value, pd.Timestamp):
        return {"time": value.isoformat()}
    return as_text(value)


def as_text(value: object) -> str:
    warn(f"a file cannot hold a {type(value).__name__}, so it is saved as text")
    return str(value)


def decoded(value: Json) -> Value:
    if isinstance(value, list):
        return [decoded(part) for part in value]
    if not isinstance(value, dict):
        return value
    ((kind, parts),) = value.items()
    makers = {
        "missing": lambda _: pd.NA,
        "tuple": tuple,
        "dict": dict,
        "interval": lambda parts: pd.Interval(*parts),
        "time": pd.Timestamp,
    }
    return makers[kind](decoded(parts))


def plain_json(value: object) -> Json:
    """For `attrs`, which other programs should be able to read."""
    return json.loads(
        json.dumps(value, default=lambda part: getattr(part, "tolist", lambda: as_text(part))())
    )
