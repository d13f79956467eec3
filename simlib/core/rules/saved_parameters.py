"""A typed rule's parameters as plain data that both JSON and TOML can hold, and the rule made from them.

Numbers, text, flags, and lists and tables of them stand as they are. Any other value is
`{"$value": "{4, 9}"}`, with its `literal`. In that, what is not data stands in angle brackets.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from typing import Any

import numpy as np

from simlib.core.inputs.checks import brief
from simlib.core.inputs.literals import MAX_DEPTH, literal, marked, parsed, spelt_in
from simlib.core.inputs.toml_text import as_meant
from simlib.core.rules.house_rule import (
    Absent,
    HouseRule,
    InOldRulesFile,
    InRulesFile,
    Written,
    made,
    methods_of,
    name_of,
    parameters,
    with_parameters,
)
from simlib.core.rules.typed_parameters import read_parameters

_TAG = "$value"


def for_a_file(rule: HouseRule) -> dict[str, Any]:
    usual, found = _defaults(type(rule)), {}
    for name, value in parameters(rule).items():
        text = value.text if isinstance(value, Written) else literal(value, marked)
        # A plain value is read as its default's type, so it stands only if that leaves it as it is.
        stands = _is_plain(value) and literal(_like(usual.get(name), value), marked) == text
        found[name] = parsed(text, _no_enum) if stands else {_TAG: text}
    return found


def for_a_rules_file(rule: HouseRule) -> dict[str, Any]:
    """Like `for_a_file`, but it also tags each value that would be taken for a person's slip."""
    kind, values = type(rule), for_a_file(rule)
    defaults = _defaults(kind)
    for name, value in parameters(rule).items():
        text = literal(value, marked)
        try:
            stands = literal(read_parameters(kind, defaults, {name: value}).get(name), marked) == text
        except ValueError:
            stands = False
        if not stands:
            values[name] = {_TAG: text}
    return values


def from_a_file(name: str, saved: dict[str, Any]) -> Absent:
    def read(value: Any) -> Any:
        is_tagged = isinstance(value, dict) and list(value) == [_TAG]
        return Written(str(value[_TAG])) if is_tagged else value

    return Absent(name, {key: read(value) for key, value in saved.items()})


def as_saved(saved: Absent, given: HouseRule | type[HouseRule]) -> HouseRule:
    """The user's rule, or one of the user's class, with the parameters of the file."""
    kind, own = (given, _defaults(given)) if isinstance(given, type) else (type(given), parameters(given))
    values = saved.saved
    if isinstance(saved, InRulesFile):
        values = read_parameters(kind, own, values, is_old_save=isinstance(saved, InOldRulesFile))
    changes = {}
    for name, value in values.items():
        own_text = literal(own[name], marked) if name in own else None
        if not isinstance(value, Written):
            if literal(value := _like(own.get(name), value), marked) != own_text:
                changes[name] = value
        # One lambda is described like any other, so a default may not be the one that was played.
        elif value.text != own_text or (given is kind and "<<" in value.text):
            try:
                changes[name] = parsed(value.text, lambda enum: _enum_named(enum, kind, own))
            except ValueError as error:
                raise ValueError(
                    f"{name_of(saved)} was played with {name} = {brief(value.text)}, which cannot be "
                    f"rebuilt, since {error}. Give that very rule, as in house=[{name_of(saved)}({name}=...)]"
                ) from None
    if isinstance(given, type):
        return made(given, changes)
    return with_parameters(given, changes) if changes else given


def _defaults(kind: type[HouseRule]) -> dict[str, Any]:
    try:
        return parameters(made(kind, {}))
    except ValueError:  # It needs arguments.
        return {}


def _is_plain(value: Any, depth: int = 0) -> bool:
    value = value.item() if isinstance(value, np.generic) and value.dtype.kind in "biufU" else value
    if type(value) is list:
        return depth < MAX_DEPTH and all(_is_plain(part, depth + 1) for part in value)
    if type(value) is dict:
        # TOML puts tables after the other entries, which would change the order of a mixture.
        nested = [
            isinstance(part[0] if type(part) is list and part else part, dict) for part in value.values()
        ]
        has_words = all(type(key) is str and key != _TAG for key in value)
        return has_words and nested == sorted(nested) and _is_plain([*value, *value.values()], depth)
    if type(value) is str:
        return not any("\ud800" <= letter <= "\udfff" for letter in value)
    return math.isfinite(value) if type(value) is float else type(value) in (bool, int) and abs(value) < 2**63


def _like(own: Any, saved: Any) -> Any:
    """A plain value as the rule's own type. People type them so, and earlier releases wrote them so."""
    with suppress(ValueError, TypeError):
        if isinstance(own, Enum) and not isinstance(saved, bool):
            return type(own)(saved)
        if isinstance(own, int | float) and isinstance(saved, str):
            return as_meant(saved if isinstance(own, bool) else float(saved))
        if isinstance(own, np.ndarray) and isinstance(saved, list):
            return np.array(saved)
        if isinstance(own, list | tuple | set | frozenset) and isinstance(saved, list):
            kind = tuple if isinstance(own, tuple) else type(own)
            models = own if len(own) == len(saved) else [next(iter(own), own)] * len(saved)
            return kind(map(_like, models, saved))
        if isinstance(own, dict) and own and isinstance(saved, dict):
            model_key, model = next(iter(own.items()))
            keys = [_like(model_key, _like(0, key) if isinstance(model_key, int) else key) for key in saved]
            pairs = zip(keys, saved.values(), strict=True)
            return {key: _like(own.get(key, model), part) for key, part in pairs}
    return saved


def _enum_named(name: str, kind: type[HouseRule], own: dict[str, Any]) -> type[Enum]:
    """The one that the rule uses, since a cell that is run again leaves several of one name."""
    in_sight = [method.__globals__.get(name) for method in methods_of(kind)]
    for candidates in (spelt_in(own), in_sight, _descendants(Enum)):
        found = {each for each in candidates if isinstance(each, type(Enum)) and each.__name__ == name}
        if len(found) == 1:
            return found.pop()
    return _no_enum(name)


def _no_enum(name: str) -> type[Enum]:
    raise ValueError(f"it is not known which enum {name} is")


def _descendants(kind: type[Enum]) -> Iterator[type[Enum]]:
    for child in kind.__subclasses__():
        yield child
        yield from _descendants(child)
