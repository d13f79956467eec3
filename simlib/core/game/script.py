"""`roll` and `choose`, with which a typed rule rolls a die or asks a player.

Hooks are pure, so a question needs no coroutine. The hook is stopped at the first question that has no
answer, and later it is called again from the top, with its rolls and answers so far played back.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from contextvars import ContextVar
from dataclasses import fields, is_dataclass
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple, TypeVar, overload

import numpy as np

from simlib.core.game.luck import Luck
from simlib.core.inputs.checks import brief, flag, same, whole
from simlib.core.rules.house import Stage

Option = TypeVar("Option")

MAX_OPTIONS, MAX_FACES, MAX_TEXT = 1_000, 10_000, 300
MAX_QUESTIONS, MAX_ROLLS = 100, 10_000  # In one call of a hook.


class Roll(NamedTuple):
    """One roll of a typed rule."""

    rule: str
    hook: str
    faces: Sequence[Any]
    result: Any
    turn: int  # The turn that it belongs to. That of a set-up is the game's first.

    def __str__(self) -> str:
        return f"{self.rule} rolls {self.result}."


class Question(NamedTuple):
    text: str
    seat: int
    options: tuple[Any, ...]
    default: int | None  # Its index among them.
    places: tuple[Any, ...]  # The place that each option stands for, or None.


class Answer:
    """A move while a question is open."""

    __slots__ = ("_question", "number")

    def __init__(self, question: Question, number: int) -> None:
        self._question, self.number = question, number

    @property
    def option(self) -> Any:
        return self._question.options[self.number]

    @property
    def place(self) -> Any:
        """The place that the option stands for, if the rule asked with `places=True`. Otherwise None."""
        return self._question.places[self.number]

    def __eq__(self, other: object) -> bool:
        """By its number, since 1 equals True, and some options cannot be compared at all."""
        return (
            isinstance(other, Answer)
            and self.number == other.number
            and self._question.text == other._question.text
        )

    def __hash__(self) -> int:
        return hash(self.number)

    def __repr__(self) -> str:
        return f"Answer(option={brief(self.option)})"


class Unanswered(BaseException):
    """Not an `Exception`, so that it passes through a rule's own `except`."""


class Script:
    """The rolls and answers of the hook that is running."""

    __slots__ = ("luck", "mover", "past", "question", "read", "rolled", "rolls", "stage", "unasked")

    stage: Stage
    mover: Any  # The position in which the turn's move is made.

    def __init__(self, luck: Luck, past: tuple[int, ...]) -> None:
        self.luck = luck
        self.past = list(past)  # The index of each face and option so far,
        self.read = 0  # how many of them this call has been given,
        self.rolled = 0  # and how many of those were rolls.
        self.rolls: list[Roll] = []  # Those that are new in this step.
        self.question: Question | None = None
        self.unasked = 0  # The questions in this step that had one option.

    def roll(self, faces: Sequence[Any]) -> Any:
        if self.read == len(self.past):
            if self.rolled >= MAX_ROLLS:
                raise ValueError(f"it rolls without end: the limit is {MAX_ROLLS:,} rolls at a time")
            face = self.luck.roll(self.stage.stream, self.mover.turn, self.rolled, faces)
            self.past.append(face)
            self.rolls.append(Roll(self.stage.name, self.stage.hook, faces, faces[face], self.mover.turn))
        self.read, self.rolled = self.read + 1, self.rolled + 1
        return faces[self.past[self.read - 1]]

    def ask(
        self, text: str, options: tuple[Any, ...], seat: int | None, default: object, places: bool
    ) -> Any:
        if len(options) == 1:
            self.unasked += 1
            if self.unasked > MAX_ROLLS:
                raise ValueError(f"it asks questions without end, each with the one option {brief(*options)}")
            return options[0]
        if self.read < len(self.past):
            self.read += 1
            return options[self.past[self.read - 1]]
        if not isinstance(text, str) or not 0 < len(text) <= MAX_TEXT:
            raise ValueError(f"a question must be text of 1 to {MAX_TEXT} characters, not {brief(text)}")
        if self.read - self.rolled >= MAX_QUESTIONS:
            raise ValueError(f"it asks questions without end: the limit is {MAX_QUESTIONS} at a time")
        seat = self.mover.seat if seat is None else whole("seat", seat, 0, self.mover.rules.seats - 1)
        default_index = None if default is None else _index(default, options)
        option_places = _find_places(text, options, self.mover) if places else (None,) * len(options)
        self.question = Question(text, seat, options, default_index, option_places)
        raise Unanswered


# A hook that may neither roll nor ask has no script, and stands here by its stage.
RUNNING: ContextVar[Script | Stage | None] = ContextVar("script", default=None)


def _running(name: str) -> Script:
    if not isinstance(script := RUNNING.get(), Script):
        raise ValueError(
            f"simlib.{name} works only while a game calls a hook that returns a position: "
            "set_up, before_move, after_move or after_turn"
        )
    if script.question:  # The rule has caught the exception that was to stop it.
        raise Unanswered
    return script


@overload
def roll(die: int) -> int: ...
@overload
def roll(die: Iterable[Option]) -> Option: ...
def roll(die: int | Iterable[Any]) -> Any:
    """In a rule's hook: a number from 1 to `die`, or one of its items.

    Each rule has a stream of its own, so the game's dice and deal stay as they were.
    """
    script = _running("roll")
    if type(die) is int or isinstance(die, Integral):
        return script.roll(range(1, whole("a die's number of faces", die, 1, MAX_FACES) + 1))
    faces = _first_items("a die that is not a number", die, MAX_FACES + 1)
    if not 0 < len(faces) <= MAX_FACES:
        count = "more" if faces else "none"
        raise ValueError(f"a die must have 1 to {MAX_FACES:,} faces, and this one has {count}")
    return script.roll(faces)


def choose(
    question: str,
    options: Iterable[Option],
    seat: int | None = None,
    default: Option | None = None,
    *,
    places: bool = False,
) -> Option:
    """In a rule's hook: the option that a player picks. That is the mover, unless `seat` is given.

    Equal options count once, and a single one is taken unasked. Strategies that do not plan for the rule
    answer `default`, or else at random.

    `places=True` says that the options are places in the game, which a board then lights. False, True, None
    and words such as "stay" may stand among them.
    """
    script = _running("choose")
    offered = _first_items("options", options, MAX_OPTIONS + 1)
    if not 0 < len(offered) <= MAX_OPTIONS:
        count = f"over {MAX_OPTIONS:,}" if offered else "no"
        raise ValueError(f"the question {brief(question)} has {count} options")
    return script.ask(
        question, _distinct(offered), seat, default, places is not False and flag("places", places)
    )


def _first_items(field: str, items: object, count: int) -> tuple[Any, ...]:
    """Take up to `count` items, since there may be no end to them.

    A set is sorted, because its own order differs from one process to the next.
    """
    if type(items) is list or type(items) is tuple:  # The usual case, which the checks would only slow.
        return tuple(items[:count])
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise ValueError(f"{field} must be a list, not {brief(items)}")
    first = tuple(islice(items, count))
    return tuple(sorted(first, key=repr)) if isinstance(items, Set) else first


def _find_places(question: str, options: tuple[Any, ...], position: Any) -> tuple[Any, ...]:
    """Return the place that each option stands for, and None for an option such as False or "stay"."""
    places = tuple(map(position._place_of, options))
    for option, place in zip(options, places, strict=True):
        is_word = option is None or isinstance(option, bool | np.bool_ | str)
        if place is None and not is_word:
            raise ValueError(
                f"the question {brief(question)} has places=True, but its option {brief(option)} is no "
                f"place. {position._explain_places()}"
            )
    if all(place is None for place in places):
        raise ValueError(
            f"the question {brief(question)} has places=True, but none of its options {brief(options)} is a "
            f"place. {position._explain_places()}"
        )
    return places


def _distinct(options: tuple[Any, ...]) -> tuple[Any, ...]:
    """Drop each option that equals an earlier one of its type."""
    try:
        if len(set(options)) == len(options):  # The usual case.
            return options
    except TypeError:
        pass
    kept = []
    kept_by_key = defaultdict[tuple[type, Hashable], list[Any]](list)
    for option in options:
        similar = kept_by_key[type(option), _hash_key(option)]
        if not any(same(other, option) for other in similar):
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
    if isinstance(value, np.ndarray):  # One of several numbers is the `same` only as itself.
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


def _index(wanted: object, options: tuple[Any, ...]) -> int:
    """One of the same type comes before one that is only equal, as 1 is to True."""
    equal = [i for i, option in enumerate(options) if option is wanted or same(option, wanted)]
    if not equal:
        raise ValueError(f"the default, {brief(wanted)}, is not among the options {brief(options)}")
    return next((i for i in equal if type(options[i]) is type(wanted)), equal[0])
