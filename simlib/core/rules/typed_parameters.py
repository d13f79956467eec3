"""Reading the parameters that a person typed for a rule in a rules file.

A parameter may have the type of the rule's own value for it, or any other that its annotation names. Each
such type is represented here by an example: a value of that type. What the person typed is read like one of
the examples, or refused.
"""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from types import UnionType
from typing import Any, Union, get_args, get_origin

import numpy as np

from simlib.core.inputs.checks import short_repr
from simlib.core.inputs.signatures import annotations_of
from simlib.core.inputs.toml_text import normalize_key, normalize_word
from simlib.core.rules.house_rule import HouseRule, UnparsedLiteral, declared_values, has_own_init

Number = int | float | Fraction | Decimal

_TRUE_WORDS = ("true", "yes", "on", "1")
_FALSE_WORDS = ("false", "no", "off", "0")
_EXAMPLES: dict[str, object] = {"bool": False, "int": 0, "float": 0.0, "str": "", "list": [], "dict": {}}


def read_parameters(
    rule_class: type[HouseRule],
    current: Mapping[str, Any],
    typed: Mapping[str, Any],
    is_old_save: bool = False,
) -> dict[str, Any]:
    """Return the typed values under the rule's own names for them. `current` holds the rule's own values.

    In a file that was saved in format 1, a value of another type is kept, since the rule was played with it.
    """
    annotations = _parameter_annotations(rule_class)
    declared = declared_values(rule_class)
    values: dict[str, Any] = {}
    for spelling, value in typed.items():
        name = _match_name(spelling, [*current, *declared])
        if name in values:
            raise ValueError(f"{rule_class.__name__}.{name} is given twice: keep one of its spellings")
        examples = [current.get(name), declared.get(name), *_examples_of(annotations.get(name))]
        try:
            values[name] = _read_value(value, examples)
        except ValueError as error:
            if not is_old_save or _is_ambiguous(value, current.get(name)):
                raise ValueError(f"{rule_class.__name__}.{name}: {error}") from None
            values[name] = value
    return values


def _is_ambiguous(value: object, current: object) -> bool:
    """Return whether a value may as well be a person's later edit: text for a flag, or text like "0,5"."""
    if not isinstance(value, str):
        return False
    starts_like_number = bool(re.match(r"\W*\d", value))
    return isinstance(current, bool) or starts_like_number


def _match_name(spelling: str, names: Sequence[str]) -> str:
    """Return the one name that differs only in capitals, spaces or hyphens, or else the spelling itself."""
    matches = {name for name in names if normalize_key(name) == normalize_key(spelling)}
    return matches.pop() if len(matches) == 1 else spelling


# Examples from annotations.


def _parameter_annotations(rule_class: type[HouseRule]) -> dict[str, Any]:
    """Return the annotations of the user's classes and of the arguments of their `__init__`."""
    annotations: dict[str, Any] = {}
    for base in reversed(rule_class.__mro__):
        if base not in HouseRule.__mro__:
            annotations |= annotations_of(base)
    if has_own_init(rule_class):
        annotations = annotations_of(rule_class.__init__) | annotations
    return annotations


def _examples_of(annotation: object) -> list[object]:
    """Return a value of each plain type that an annotation such as `int | None` names."""
    if get_origin(annotation) in (Union, UnionType):
        return [example for part in get_args(annotation) for example in _examples_of(part)]
    text = annotation if isinstance(annotation, str) else getattr(annotation, "__name__", "")
    examples = []
    for part in text.split("|"):
        type_name = part.partition("[")[0].strip()  # "list[int]" counts as "list".
        if type_name in _EXAMPLES:
            examples.append(_EXAMPLES[type_name])
    return examples


# Reading one value.


def _read_value(value: Any, examples: Sequence[Any]) -> Any:
    """Read a value like one of the examples. If there is none but None, it stays as it was typed."""
    examples = [example for example in map(_without_numpy, examples) if example is not None]
    if not examples or isinstance(value, UnparsedLiteral):
        return value
    errors = []
    # An example of the value's own type is tried first.
    for example in sorted(examples, key=lambda example: type(example) is not type(value)):
        try:
            return _read_like(example, value)
        except ValueError as error:
            errors.append(error)
    raise errors[0]


def _without_numpy(example: Any) -> Any:
    return example.tolist() if isinstance(example, np.generic | np.ndarray) else example


def _read_like(example: Any, value: Any) -> Any:
    if isinstance(example, Enum):
        return _read_member(type(example), value)
    if isinstance(example, bool):
        return _read_flag(value)
    if isinstance(example, Number):
        return _read_number(example, value)
    if isinstance(example, list | tuple | set | frozenset | range):
        if not isinstance(value, list):
            raise _wrong_type(value, "a list in square brackets")
        examples = [example.start] if isinstance(example, range) else list(example)
        return [_read_value(part, examples) for part in value]
    if isinstance(example, dict):
        if not isinstance(value, dict):
            raise _wrong_type(value, "a table in curly brackets")
        return {key: _read_value(part, [example.get(key), *example.values()]) for key, part in value.items()}
    if not isinstance(value, type(example)):
        wanted = "text in quotes" if isinstance(example, str) else f"like {short_repr(example)}"
        raise _wrong_type(value, wanted)
    return value


def _read_member(enum: type[Enum], value: Any) -> Enum:
    """Find a member of an enum by its value, or else by its name."""
    for member in enum:
        if str(member.value) == str(value):
            return member
    for name, member in enum.__members__.items():
        if name.lower() == normalize_key(str(value)):
            return member
    raise _wrong_type(value, f"one of {', '.join(enum.__members__)}")


def _read_flag(value: Any) -> bool:
    word = normalize_word(str(value))
    if word not in _TRUE_WORDS + _FALSE_WORDS:
        raise _wrong_type(value, "true or false")
    return word in _TRUE_WORDS


def _read_number(example: Number, value: Any) -> Number:
    """Read a number. A fraction will do where the rule has a whole one, since people write 1 for 1.0."""
    text = str(value).strip()
    try:
        if isinstance(example, Fraction | Decimal):
            return type(example)(text)
        if re.fullmatch(r"[+-]?\d+", text):
            return int(text)
        number = float(text)
    except (ValueError, ArithmeticError):
        raise _wrong_type(value, "a number such as 3 or 0.5, with no comma") from None
    return int(number) if isinstance(example, int) and number.is_integer() else number


def _wrong_type(value: object, wanted: str) -> ValueError:
    return ValueError(
        f"it must be {wanted}, not {short_repr(value)}. "
        'If the rule takes other types too, annotate the parameter with them, as in "int | str"'
    )
