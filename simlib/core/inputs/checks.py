"""Checks of what users give us. Each failure is a ValueError that names the field and the value."""

import re
import reprlib
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from itertools import islice
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

MAX_SEED = 2**63 - 1
MAX_GAMES = 2**31 - 1
MAX_ENTRIES = 100_000  # In any list that a user gives.
ORDINALS = ("first", "second", "third", "fourth")  # What people call seats 0 to 3.

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 80
_brief.maxlist = _brief.maxtuple = 12
brief = _brief.repr


def whole(field: str, value: object, low: int, high: int) -> int:
    # The usual case goes first, since a house rule may come here in every turn.
    if type(value) is int and low <= value <= high:
        return value
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise ValueError(f"{field} must be a whole number from {low:,} to {high:,}, not {brief(value)}")
    return int(value)


def positive(field: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < np.inf:
        raise ValueError(f"{field} must be a number above 0, not {brief(value)}")
    return float(value)


def chance(field: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise ValueError(f"{field} must be a number from 0 to 1, not {brief(value)}")
    return float(value)


def flag(field: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{field} must be true or false, not {brief(value)}")
    return bool(value)


def one_line(field: str, text: object) -> str:
    if not isinstance(text, str) or not re.fullmatch(r"[^\x00-\x1f\x7f\ud800-\udfff]{1,80}", text):
        raise ValueError(f"{field} must be one line of 1 to 80 characters, not {brief(text)}")
    return text


def listed(field: str, value: object, length: int | None = None, *, ordered: bool = True) -> tuple[Any, ...]:
    """Return the entries of an iterable. An endless one is read only as far as the limit."""
    if type(value) is list or type(value) is tuple:  # A house rule may come here in every turn.
        items = tuple(value)
    elif (
        isinstance(value, str | bytes | Mapping)
        or not isinstance(value, Iterable)
        or (ordered and isinstance(value, Set))
    ):
        raise ValueError(f"{field} must be a list, not {brief(value)}")
    else:
        items = tuple(islice(value, MAX_ENTRIES + 1))
    if len(items) > MAX_ENTRIES:
        raise ValueError(f"{field} has too many entries: the limit for any list is {MAX_ENTRIES:,}")
    if length is not None and len(items) != length:
        raise ValueError(f"{field} must have {length} entries, not {len(items)}: {brief(list(items))}")
    return items


def one_of(field: str, name: object, choices: Mapping[str, T]) -> T:
    if not isinstance(name, str) or name not in choices:
        raise ValueError(f"unknown {field} {brief(name)}: choose from {', '.join(choices)}")
    return choices[name]


def same(one: object, other: object) -> bool:
    """Equality for a user's values, some of which cannot say."""
    try:
        return one is other or bool(one == other)
    except ValueError:  # Arrays, or things that hold them.
        return False


def warn(message: str) -> None:
    """Warn of an input that is only suspect, and point at the user's line that gave it."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in ("simlib", "contextlib"):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, stacklevel=level)


@contextmanager
def errors_about(name: object) -> Iterator[None]:
    """Put the name of a file, or of a part of one, before the message of any ValueError."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
