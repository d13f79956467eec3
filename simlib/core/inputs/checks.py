"""Checks of the values that users give us, and helpers for the messages about them.

A check takes the name of a field and its value, and returns the value as a plain Python type. If the value
will not do, the check raises a ValueError that names both.
"""

import re
import reprlib
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from itertools import islice
from numbers import Integral, Real
from types import FrameType
from typing import Any, TypeVar

import numpy as np

from simlib.core.inputs.origins import is_simlib_module

Choice = TypeVar("Choice")

MAX_SEED = 2**63 - 1
MAX_GAMES = 2**31 - 1
MAX_ENTRIES = 100_000  # The limit for any list that a user gives.
ORDINALS = ("first", "second", "third", "fourth")  # What people call seats 0 to 3.

# It matches 1 to 80 characters, none of which is a control character or half of a surrogate pair.
_ONE_LINE = re.compile(r"[^\x00-\x1f\x7f\ud800-\udfff]{1,80}")

_SHORT_REPR = reprlib.Repr()
_SHORT_REPR.maxstring = _SHORT_REPR.maxother = 80
_SHORT_REPR.maxlist = _SHORT_REPR.maxtuple = 12


# Checks.


def check_int(field: str, value: object, low: int, high: int) -> int:
    """Return a whole number from `low` to `high`, both included. True and False do not count as numbers."""
    # The usual case goes first, since a house rule may come here in every turn.
    if type(value) is int and low <= value <= high:
        return value
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise ValueError(f"{field} must be a whole number from {low:,} to {high:,}, not {short_repr(value)}")
    return int(value)


def check_positive(field: str, value: object) -> float:
    """Return a finite number above 0."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < np.inf:
        raise ValueError(f"{field} must be a number above 0, not {short_repr(value)}")
    return float(value)


def check_probability(field: str, value: object) -> float:
    """Return a number from 0 to 1."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise ValueError(f"{field} must be a number from 0 to 1, not {short_repr(value)}")
    return float(value)


def check_bool(field: str, value: object) -> bool:
    """Return True or False. The numbers 0 and 1 are refused."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{field} must be true or false, not {short_repr(value)}")
    return bool(value)


def check_one_line(field: str, text: object) -> str:
    """Return a short line of text, such as a name or a label."""
    if not isinstance(text, str) or not _ONE_LINE.fullmatch(text):
        raise ValueError(f"{field} must be one line of 1 to 80 characters, not {short_repr(text)}")
    return text


def check_list(
    field: str, value: object, length: int | None = None, *, ordered: bool = True
) -> tuple[Any, ...]:
    """Return the entries of an iterable as a tuple. An endless one is read only as far as the limit.

    Text and dicts are refused, and so are sets if the entries are to be `ordered`.
    """
    # The usual case goes first, since a house rule may come here in every turn.
    if type(value) is list or type(value) is tuple:
        entries = tuple(value)
    elif (
        isinstance(value, str | bytes | Mapping)
        or not isinstance(value, Iterable)
        or (ordered and isinstance(value, Set))
    ):
        raise ValueError(f"{field} must be a list, not {short_repr(value)}")
    else:
        entries = tuple(islice(value, MAX_ENTRIES + 1))

    if len(entries) > MAX_ENTRIES:
        raise ValueError(f"{field} has too many entries: the limit for any list is {MAX_ENTRIES:,}")
    if length is not None and len(entries) != length:
        raise ValueError(
            f"{field} must have {length} entries, not {len(entries)}: {short_repr(list(entries))}"
        )
    return entries


def look_up_choice(field: str, name: object, choices: Mapping[str, Choice]) -> Choice:
    """Return `choices[name]`, or refuse the name and list those that there are."""
    if not isinstance(name, str) or name not in choices:
        raise ValueError(f"unknown {field} {short_repr(name)}: choose from {', '.join(choices)}")
    return choices[name]


def are_equal(first: object, second: object) -> bool:
    """Return whether two of a user's values are equal, or False if `==` gives no single answer."""
    try:
        return first is second or bool(first == second)
    except ValueError:  # They are arrays, or hold arrays.
        return False


# Messages.


def short_repr(value: object) -> str:
    """Return the value's `repr`, cut short enough for a message."""
    return _SHORT_REPR.repr(value)


def plural(count: int, noun: str) -> str:
    """Return a count with its noun, such as "1 game" or "2,000 games"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


@contextmanager
def prefix_errors(prefix: object) -> Iterator[None]:
    """Put a prefix, such as the name of a file, before the message of any ValueError in the block."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{prefix}: {error}") from None


def warn_user(message: str) -> None:
    """Warn of an input that is only suspect, and point at the user's line that gave it."""
    stack_level = 1
    frame = sys._getframe()
    while frame.f_back and _is_internal(frame):
        stack_level += 1
        frame = frame.f_back
    warnings.warn(message, stacklevel=stack_level)


def _is_internal(frame: FrameType) -> bool:
    """Return whether a frame is ours, or is one that `contextlib` has put between two of ours."""
    module_name = frame.f_globals.get("__name__", "")
    return is_simlib_module(module_name) or module_name == "contextlib"
