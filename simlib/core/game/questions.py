"""A typed rule's question to a player, its options, and the answers to it."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence, Set
from dataclasses import fields, is_dataclass
from typing import Any, NamedTuple

import numpy as np

from simlib.core.inputs.checks import are_equal, short_repr


class Question(NamedTuple):
    """What a rule has asked with `choose`."""

    text: str
    seat: int  # The seat that is to answer.
    options: tuple[Any, ...]
    default: int | None  # The index of the default option, if there is one.
    places: tuple[Any, ...]  # For each option, the place that it stands for, or None.
    showing: Any = None  # The position that players see, unless that is the one that the hook was given.
    name: str = ""  # The name of the rule's option that it belongs to. By default that is the rule's name.
    earlier_questions: int = 0  # The number that this call of the hook has asked before it.


class Answer:
    """A move while a question is open. It picks the option of this `number`."""

    __slots__ = ("_question", "number")

    def __init__(self, question: Question, number: int) -> None:
        self._question = question
        self.number = number

    @property
    def option(self) -> Any:
        return self._question.options[self.number]

    @property
    def place(self) -> Any:
        """The place that the option stands for, if the rule asked with `places=True`. Otherwise None."""
        return self._question.places[self.number]

    def __eq__(self, other: object) -> bool:
        """Answers are compared by number, since 1 equals True and some options cannot be compared at all."""
        return (
            isinstance(other, Answer)
            and self.number == other.number
            and self._question.text == other._question.text
        )

    def __hash__(self) -> int:
        return hash(self.number)

    def __repr__(self) -> str:
        return f"Answer(option={short_repr(self.option)})"


class RandomAnswer(Answer):
    """An answer that was drawn by lot, so that a batch can say so. It equals the plain answer."""

    __slots__ = ()


def index_of_default(default: object, options: tuple[Any, ...]) -> int:
    """Find the default among the options. One of its own type comes before one that only equals it."""
    equal = [i for i, option in enumerate(options) if are_equal(option, default)]
    if not equal:
        raise ValueError(
            f"the default, {short_repr(default)}, is not among the options {short_repr(options)}"
        )
    return next((i for i in equal if type(options[i]) is type(default)), equal[0])


def drop_repeats(options: tuple[Any, ...]) -> tuple[Any, ...]:
    """Drop each option that equals an earlier one of its type."""
    try:
        if len(set(options)) == len(options):  # This is the usual case.
            return options
    except TypeError:
        pass
    kept = []
    kept_by_key = defaultdict[tuple[type, Hashable], list[Any]](list)
    for option in options:
        similar = kept_by_key[type(option), _hash_key(option)]
        if not any(are_equal(other, option) for other in similar):
            similar.append(option)
            kept.append(option)
    return tuple(kept)


def _hash_key(value: Any) -> Hashable:
    """Return a key that equal values share, so that only values with the same key need be compared."""
    try:
        hash(value)
    except TypeError:
        pass
    else:
        return value
    if isinstance(value, np.ndarray):  # An array of several numbers counts as equal only to itself.
        return _hash_key(value.item()) if value.size == 1 else id(value)
    if isinstance(value, Mapping):
        return frozenset((key, _hash_key(item)) for key, item in value.items())
    if isinstance(value, Set):
        return frozenset(map(_hash_key, value))
    if isinstance(value, Sequence):
        return tuple(map(_hash_key, value))
    if is_dataclass(value):
        return tuple(_hash_key(getattr(value, field.name)) for field in fields(value) if field.compare)
    return None  # Only its own `__eq__` can tell.
