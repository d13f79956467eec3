"""`roll` and `choose`, with which a typed rule rolls a die or asks a player.

Hooks are pure, so a question needs no coroutine. The hook is stopped at the first question that has no
answer, and later it is called again from the top, with its rolls and answers so far played back.
"""

from collections.abc import Iterable, Sequence, Set
from contextvars import ContextVar
from numbers import Integral
from typing import Any, NamedTuple, TypeVar, overload

from simlib.core.game.luck import Luck
from simlib.core.inputs.checks import brief, listed, same, whole
from simlib.core.rules.house import Stage

Option = TypeVar("Option")

MAX_OPTIONS, MAX_FACES, MAX_TEXT = 1_000, 10_000, 300
MAX_QUESTIONS, MAX_ROLLS = 100, 10_000  # In one call of a hook.


class Roll(NamedTuple):
    rule: str
    hook: str
    faces: Sequence[Any]
    result: Any

    def __str__(self) -> str:
        return f"{self.rule} rolls {self.result}."


class Question(NamedTuple):
    text: str
    seat: int
    options: tuple[Any, ...]
    default: int | None  # Its index among them.


class Answer:
    """A move while a question is open."""

    __slots__ = ("_question", "number")

    def __init__(self, question: Question, number: int) -> None:
        self._question, self.number = question, number

    @property
    def option(self) -> Any:
        return self._question.options[self.number]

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
        self.past = past  # The index of each face and option so far,
        self.read = 0  # how many of them this call has been given,
        self.rolled = 0  # and how many of those were rolls.
        self.rolls: tuple[Roll, ...] = ()  # Those that are new in this step.
        self.question: Question | None = None
        self.unasked = 0  # The questions in this step that had one option.

    def roll(self, faces: Sequence[Any]) -> Any:
        if self.read == len(self.past):
            if self.rolled >= MAX_ROLLS:
                raise ValueError(f"it rolls without end: the limit is {MAX_ROLLS:,} rolls at a time")
            face = self.luck.roll(self.stage.stream, self.mover.turn, self.rolled, faces)
            self.past += (face,)
            self.rolls += (Roll(self.stage.name, self.stage.hook, faces, faces[face]),)
        self.read, self.rolled = self.read + 1, self.rolled + 1
        return faces[self.past[self.read - 1]]

    def ask(self, text: str, options: tuple[Any, ...], seat: int | None, default: object) -> Any:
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
        self.question = Question(text, seat, options, None if default is None else _index(default, options))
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
    faces = _in_order("a die that is not a number", die)
    if not 0 < len(faces) <= MAX_FACES:
        raise ValueError(f"a die must have 1 to {MAX_FACES:,} faces, not {len(faces):,}")
    return script.roll(faces)


def choose(
    question: str, options: Iterable[Option], seat: int | None = None, default: Option | None = None
) -> Option:
    """In a rule's hook: the option that a player picks. That is the mover, unless `seat` is given.

    Equal options count once, and a single one is taken unasked. Strategies that do not plan for the rule
    answer `default`, or else at random.
    """
    script, offered = _running("choose"), _in_order("options", options)
    if not 0 < len(offered) <= MAX_OPTIONS:
        count = f"over {MAX_OPTIONS:,}" if offered else "no"
        raise ValueError(f"the question {brief(question)} has {count} options")
    return script.ask(question, _distinct(offered), seat, default)


def _in_order(field: str, items: object) -> tuple[Any, ...]:
    """A set's own order differs from one process to the next."""
    if type(items) in (list, tuple):
        return tuple(items)  # type: ignore[arg-type]
    found = listed(field, list(items) if isinstance(items, dict) else items, ordered=False)
    return tuple(sorted(found, key=repr)) if isinstance(items, Set) else found


def _distinct(options: tuple[Any, ...]) -> tuple[Any, ...]:
    try:
        if len(set(options)) == len(options):
            return options
    except TypeError:
        pass
    return tuple(option for i, option in enumerate(options) if _index(option, options) == i)


def _index(wanted: object, options: tuple[Any, ...]) -> int:
    """One of the same type comes before one that is only equal, as 1 is to True."""
    equal = [i for i, option in enumerate(options) if option is wanted or same(option, wanted)]
    if not equal:
        raise ValueError(f"the default, {brief(wanted)}, is not among the options {brief(options)}")
    return next((i for i in equal if type(options[i]) is type(wanted)), equal[0])
