"""Reading the parameters that a person typed for a rule in a rules file.

A parameter's type is that of the rule's own value, and any other that its annotation names. A value is read
as one of these types, or refused.
"""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from types import UnionType
from typing import Any, Union, get_args, get_origin

import numpy as np

from simlib.core.inputs.checks import brief
from simlib.core.inputs.signatures import annotations_of
from simlib.core.inputs.toml_text import plain_word
from simlib.core.rules.house_rule import HouseRule, Written, declared_values

_FLAGS = {"true": True, "yes": True, "on": True, "1": True}
_FLAGS |= {"false": False, "no": False, "off": False, "0": False}
_EXAMPLES: dict[str, object] = {"bool": False, "int": 0, "float": 0.0, "str": "", "list": [], "dict": {}}


def read_parameters(
    kind: type[HouseRule], own: Mapping[str, Any], typed: Mapping[str, Any], is_old_save: bool = False
) -> dict[str, Any]:
    """Return the typed values under the rule's own names for them. `own` holds the rule's own values.

    In a file that was saved in format 1, a value of another type is kept, since the rule was played with it.
    """
    annotations = _annotations(kind)
    declared = declared_values(kind)
    values: dict[str, Any] = {}
    for spelling, value in typed.items():
        name = _name_meant(spelling, [*own, *declared])
        if name in values:
            raise ValueError(f"{kind.__name__}.{name} is given twice: keep one of its spellings")
        examples = [own.get(name), declared.get(name), *_examples_of(annotations.get(name))]
        try:
            values[name] = _read_value(value, examples)
        except ValueError as error:
            if not is_old_save or _is_ambiguous(value, own.get(name)):
                raise ValueError(f"{kind.__name__}.{name}: {error}") from None
            values[name] = value
    return values


def _is_ambiguous(value: object, own: object) -> bool:
    """Text for a flag, or text such as "0,5", may have been saved so or may be a person's later edit."""
    return isinstance(value, str) and (isinstance(own, bool) or bool(re.match(r"\W*\d", value)))


def _annotations(kind: type[HouseRule]) -> dict[str, Any]:
    """Return the annotations of the user's classes and of the arguments of their `__init__`."""
    annotations: dict[str, Any] = {}
    for base in reversed(kind.__mro__):
        if base not in HouseRule.__mro__:
            annotations |= annotations_of(base)
    if kind.__init__ is not HouseRule.__init__:
        annotations = annotations_of(kind.__init__) | annotations
    return annotations


def _examples_of(annotation: object) -> list[object]:
    """Return a value of each plain type that an annotation such as `int | None` names."""
    if get_origin(annotation) in (Union, UnionType):
        return [example for part in get_args(annotation) for example in _examples_of(part)]
    text = annotation if isinstance(annotation, str) else getattr(annotation, "__name__", "")
    names = [part.partition("[")[0].strip() for part in text.split("|")]
    return [_EXAMPLES[name] for name in names if name in _EXAMPLES]


def _name_meant(spelling: str, names: Sequence[str]) -> str:
    """Return the one name that differs only in capitals, spaces or hyphens, or else the spelling itself."""
    matches = {name for name in names if _plain_name(name) == _plain_name(spelling)}
    return matches.pop() if len(matches) == 1 else spelling


def _plain_name(name: str) -> str:
    return re.sub("[ -]+", "_", plain_word(name))


def _read_value(value: Any, examples: Sequence[Any]) -> Any:
    """Read a value as the type of one of the examples. If there is none, it stays as it was typed."""
    examples = [each.tolist() if isinstance(each, np.generic | np.ndarray) else each for each in examples]
    examples = [each for each in examples if each is not None]
    if not examples or isinstance(value, Written):
        return value
    errors = []
    for example in sorted(examples, key=lambda each: type(each) is not type(value)):
        try:
            return _read_as(example, value)
        except ValueError as error:
            errors.append(error)
    raise errors[0]


def _read_as(example: Any, value: Any) -> Any:
    if isinstance(example, Enum):
        return _read_member(type(example), value)
    if isinstance(example, bool):
        if plain_word(str(value)) not in _FLAGS:
            raise _wrong_type(value, "true or false")
        return _FLAGS[plain_word(str(value))]
    if isinstance(example, int | float | Fraction | Decimal):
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
        raise _wrong_type(value, "text in quotes" if isinstance(example, str) else f"like {brief(example)}")
    return value


def _read_member(kind: type[Enum], value: Any) -> Enum:
    """Find a member of an enum by its value, or else by its name."""
    word = _plain_name(str(value))
    matches = [member for member in kind if str(member.value) == str(value)]
    matches += [member for name, member in kind.__members__.items() if name.lower() == word]
    if not matches:
        raise _wrong_type(value, f"one of {', '.join(kind.__members__)}")
    return matches[0]


def _read_number(example: int | float | Fraction | Decimal, value: Any) -> int | float | Fraction | Decimal:
    """A fraction will do where the rule has a whole number, since people write `rate = 1` for 1.0."""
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
        f"it must be {wanted}, not {brief(value)}. "
        'If the rule takes other types too, annotate the parameter with them, as in "int | str"'
    )
