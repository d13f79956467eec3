"""A typed house rule in words, for people who do not read Python."""

from collections.abc import Collection, Mapping, Set
from dataclasses import fields, is_dataclass
from enum import Enum
from math import inf

import numpy as np

from simlib.core.rules.house_rule import HouseRule, name_of, parameters
from simlib.study.phrases import listing


def parameters_in_words(rule: HouseRule) -> str:
    """Such as "Here limit is 8.", with a sentence for each."""
    return " ".join(f"Here {_spaced(name)} is {_value(value)}." for name, value in parameters(rule).items())


def _spaced(name: str) -> str:
    return name.replace("_", " ").strip()


def _value(value: object) -> str:
    match value:
        case np.ndarray() | np.generic():
            return _value(value.tolist())
        case None:
            return "not set"
        case bool():
            return "yes" if value else "no"
        case Enum():
            return _spaced(str(value.name).lower())
        case float():
            return {inf: "unlimited", -inf: "unlimited below"}.get(value, f"{value:.12g}")
        case str():
            return value or "empty"
        case range() if len(value) > 2:
            return f"{value[0]} to {value[-1]}" + (
                f" in steps of {abs(value.step)}" if abs(value.step) > 1 else ""
            )
        case Mapping():
            return listing([f"{_part(each)} for {_part(key)}" for key, each in value.items()])
        case Set():  # In order of size, if they are whole numbers.
            return listing(sorted(map(_part, value), key=lambda words: (len(words), words)))
        case Collection():
            return listing(list(map(_part, value)))
        case HouseRule():
            return f"the rule {name_of(value)}"
    if callable(value):
        name = getattr(value, "__name__", "")
        return f"the designer's {_spaced(name)}" if name.isidentifier() else "a formula of the designer's"
    if is_dataclass(value):
        return listing([f"{_spaced(each.name)} {_part(getattr(value, each.name))}" for each in fields(value)])
    has_words = isinstance(value, int) or type(value).__str__ is not object.__str__
    return str(value) if has_words else f"the designer's {type(value).__name__}"


def _part(value: object) -> str:
    """A list within a list has brackets, which show where it ends."""
    if isinstance(value, tuple):  # As the rule's author typed it, since it may be a cell.
        return f"({', '.join(map(_part, value))})"
    words = _value(value)
    return f"({words})" if " and " in words else words
