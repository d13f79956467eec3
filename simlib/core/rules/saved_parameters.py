"""Saving a typed rule's parameters as data that both JSON and TOML can hold, and restoring the rule.

Numbers, text, flags, and lists and dicts of those are plain, and are saved as they are. Any other value is
tagged: it is saved as its literal, as in `{"$value": "{4, 9}"}`. In that literal, whatever is not data stands
in angle brackets.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from typing import Any

import numpy as np

from simlib.core.inputs.checks import short_repr
from simlib.core.inputs.literals import (
    MAX_LITERAL_DEPTH,
    PLAIN_DTYPE_KINDS,
    objects_named_in,
    parse_literal,
    to_strict_literal,
)
from simlib.core.inputs.toml_text import normalize_value
from simlib.core.rules.house_rule import (
    AbsentRule,
    HouseRule,
    OldRulesFileRule,
    RulesFileRule,
    UnparsedLiteral,
    make_rule,
    methods_of,
    name_of,
    parameters_of,
    with_parameters,
)
from simlib.core.rules.typed_parameters import read_parameters

_TAG = "$value"
_NAMELESS = "<<"  # A strict literal has this before a lambda, as in "<<lambda>>", or before a bare object.


# Saving.


def encode_parameters(rule: HouseRule) -> dict[str, Any]:
    """Return the rule's parameters as a file holds them."""
    defaults = _default_parameters(type(rule))
    encoded = {}
    for name, value in parameters_of(rule).items():
        text = value.text if isinstance(value, UnparsedLiteral) else to_strict_literal(value)
        # A plain value is read back as its default's type. If that would change it, it needs a tag too.
        if _is_plain(value) and to_strict_literal(_convert_like(defaults.get(name), value)) == text:
            encoded[name] = parse_literal(text, _refuse_enum)  # This makes numpy's numbers into Python's.
        else:
            encoded[name] = {_TAG: text}
    return encoded


def encode_for_rules_file(rule: HouseRule) -> dict[str, Any]:
    """Do as `encode_parameters` does, and also tag each value that would be taken for a person's slip."""
    encoded = encode_parameters(rule)
    defaults = _default_parameters(type(rule))
    for name, value in parameters_of(rule).items():
        text = to_strict_literal(value)
        try:
            read_back = read_parameters(type(rule), defaults, {name: value}).get(name)
            needs_tag = to_strict_literal(read_back) != text
        except ValueError:
            needs_tag = True
        if needs_tag:
            encoded[name] = {_TAG: text}
    return encoded


def _is_plain(value: Any, depth: int = 0) -> bool:
    """Return whether both JSON and TOML give this value back unchanged."""
    if isinstance(value, np.generic) and value.dtype.kind in PLAIN_DTYPE_KINDS:
        value = value.item()
    if type(value) is list:
        return depth < MAX_LITERAL_DEPTH and all(_is_plain(part, depth + 1) for part in value)
    if type(value) is dict:
        has_text_keys = all(type(key) is str and key != _TAG for key in value)
        return has_text_keys and _keeps_order_in_toml(value) and _is_plain([*value, *value.values()], depth)
    if type(value) is str:
        return not any("\ud800" <= letter <= "\udfff" for letter in value)  # UTF-8 has no lone surrogates.
    if type(value) is float:
        return math.isfinite(value)
    return type(value) in (bool, int) and abs(value) < 2**63


def _keeps_order_in_toml(entries: dict[Any, Any]) -> bool:
    """Return whether any dicts and lists of dicts come last, which is where TOML writes them."""
    is_written_last = []
    for value in entries.values():
        is_list_of_dicts = type(value) is list and len(value) > 0 and isinstance(value[0], dict)
        is_written_last.append(isinstance(value, dict) or is_list_of_dicts)
    return is_written_last == sorted(is_written_last)


def _default_parameters(rule_class: type[HouseRule]) -> dict[str, Any]:
    try:
        return parameters_of(make_rule(rule_class, {}))
    except ValueError:  # The rule cannot be made without arguments.
        return {}


# Restoring.


def decode_rule(name: str, encoded: dict[str, Any]) -> AbsentRule:
    """Return a stand-in for the rule that a file gives by this name and these parameters."""
    parameters = {}
    for parameter, value in encoded.items():
        is_tagged = isinstance(value, dict) and list(value) == [_TAG]
        parameters[parameter] = UnparsedLiteral(str(value[_TAG])) if is_tagged else value
    return AbsentRule(name, parameters)


def restore_rule(absent: AbsentRule, offered: HouseRule | type[HouseRule]) -> HouseRule:
    """Return the user's rule, or one of the user's class, with the parameters that the file gave."""
    if isinstance(offered, type):
        changes = _find_changes(absent, offered, _default_parameters(offered), are_defaults=True)
        return make_rule(offered, changes)
    changes = _find_changes(absent, type(offered), parameters_of(offered), are_defaults=False)
    return with_parameters(offered, changes) if changes else offered


def _find_changes(
    absent: AbsentRule, rule_class: type[HouseRule], current: dict[str, Any], are_defaults: bool
) -> dict[str, Any]:
    """Return the saved parameters that differ from the `current` ones, which are those of the user's code."""
    saved = absent.saved
    if isinstance(absent, RulesFileRule):
        saved = read_parameters(rule_class, current, saved, is_old_save=isinstance(absent, OldRulesFileRule))

    changes = {}
    for name, value in saved.items():
        current_text = to_strict_literal(current[name]) if name in current else None
        if isinstance(value, UnparsedLiteral):
            # One lambda is written like any other, so a default may not be the one that was played.
            is_in_doubt = are_defaults and _NAMELESS in value.text
            if value.text != current_text or is_in_doubt:
                changes[name] = _parse_parameter(absent, name, value.text, rule_class, current)
        else:
            converted = _convert_like(current.get(name), value)
            if to_strict_literal(converted) != current_text:
                changes[name] = converted
    return changes


def _parse_parameter(
    absent: AbsentRule, name: str, text: str, rule_class: type[HouseRule], current: dict[str, Any]
) -> object:
    try:
        return parse_literal(text, lambda enum_name: _find_enum(enum_name, rule_class, current))
    except ValueError as error:
        raise ValueError(
            f"{name_of(absent)} was played with {name} = {short_repr(text)}, which cannot be "
            f"rebuilt, since {error}. Give that very rule, as in house=[{name_of(absent)}({name}=...)]"
        ) from None


def _convert_like(example: Any, plain: Any) -> Any:
    """Convert a plain value to the example's type, such as a list to a set, or else leave it as it is.

    People type plain values for such parameters, and earlier releases saved them so.
    """
    with suppress(ValueError, TypeError):
        if isinstance(example, Enum) and not isinstance(plain, bool):
            return type(example)(plain)
        if isinstance(example, bool) and isinstance(plain, str):
            return normalize_value(plain)
        if isinstance(example, int | float) and isinstance(plain, str):
            return normalize_value(float(plain))
        if isinstance(example, np.ndarray) and isinstance(plain, list):
            return np.array(plain)
        if isinstance(example, list | tuple | set | frozenset) and isinstance(plain, list):
            return _convert_list(example, plain)
        if isinstance(example, dict) and example and isinstance(plain, dict):
            return _convert_dict(example, plain)
    return plain


def _convert_list(example: Any, plain: list[Any]) -> Any:
    """Convert each item like the example's item in its place or, if the lengths differ, like its first."""
    if len(example) == len(plain):
        item_examples = example
    else:
        first_example = next(iter(example), example)  # An empty example also stands for any list inside it.
        item_examples = [first_example] * len(plain)
    container = tuple if isinstance(example, tuple) else type(example)
    return container(map(_convert_like, item_examples, plain))


def _convert_dict(example: dict[Any, Any], plain: dict[Any, Any]) -> dict[Any, Any]:
    """Convert each key like the example's first, and each value like the one under that key or the first."""
    first_key, first_value = next(iter(example.items()))
    converted = {}
    for key, value in plain.items():
        if isinstance(first_key, int):
            key = _convert_like(
                0, key
            )  # A file's keys are text, and an IntEnum can be made only from a number.
        key = _convert_like(first_key, key)
        converted[key] = _convert_like(example.get(key, first_value), value)
    return converted


def _find_enum(name: str, rule_class: type[HouseRule], parameters: dict[str, Any]) -> type[Enum]:
    """Return the enum of this name that the rule uses. A cell that is run again leaves several of one name.

    It is sought in the rule's parameters, then among the globals of its methods, and then everywhere.
    """
    in_globals = [method.__globals__.get(name) for method in methods_of(rule_class)]
    for candidates in (objects_named_in(parameters), in_globals, _all_subclasses(Enum)):
        enums = {enum for enum in candidates if isinstance(enum, type(Enum)) and enum.__name__ == name}
        if len(enums) == 1:
            return enums.pop()
    return _refuse_enum(name)


def _refuse_enum(name: str) -> type[Enum]:
    raise ValueError(f"it is not known which enum {name} is")


def _all_subclasses(base: type[Enum]) -> Iterator[type[Enum]]:
    for subclass in base.__subclasses__():
        yield subclass
        yield from _all_subclasses(subclass)
