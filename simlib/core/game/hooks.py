"""Calling a typed rule's hook, and `roll` and `choose`, with which the hook rolls a die or asks a player.

Hooks are pure, so a question needs no coroutine. The hook is stopped at the first question that has no
answer. Once there is one, the hook is called again from the top, and its rolls and answers so far, its
history, are played back to it.
"""

from collections.abc import Callable, Iterable, Sequence, Set
from contextvars import ContextVar
from itertools import islice
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, overload

import numpy as np

from simlib.core.game.luck import Luck
from simlib.core.game.questions import Question, drop_repeats, index_of_default
from simlib.core.inputs.checks import check_bool, check_int, check_one_line, short_repr
from simlib.core.rules.house import Hook, House

if TYPE_CHECKING:
    from simlib.core.game.positions import AnyPosition

Option = TypeVar("Option")
Result = TypeVar("Result")

MAX_OPTIONS = 1_000
MAX_FACES = 10_000
MAX_QUESTION_LENGTH = 300
# These two limits are for one call of a hook.
MAX_QUESTIONS = 100
MAX_ROLLS = 10_000


class RuleFailed(ValueError):
    """A house rule did what it must not. The caller adds the game's number, which no position knows."""

    def __init__(self, name: str, turn: int, what: str, game: int | None = None) -> None:
        super().__init__(name, turn, what, game)
        self.name = name
        self.turn = turn
        self.what = what
        self.game = game

    @classmethod
    def from_error(cls, hook: Hook, turn: int, error: Exception) -> "RuleFailed":
        if isinstance(error, RuleFailed):  # The fault is in another hook, which this one has set off.
            return cls(error.name, error.turn, error.what)
        return cls(hook.rule, turn, f"{hook.kind} raised {type(error).__name__}: {error}")

    def __str__(self) -> str:
        game = "" if self.game is None else f"game {self.game}, "
        return f"house rule {self.name!r} in {game}turn {self.turn}: {self.what}"


class TooManyQuestions(ValueError):
    """One call of a hook has passed the limit on questions. It becomes the cause of a `RuleFailed`."""


class Unanswered(BaseException):
    """It stops a hook at a question. It is no `Exception`, so that it passes through a rule's `except`."""


class Roll(NamedTuple):
    """One roll of a typed rule."""

    rule: str
    hook: str
    faces: Sequence[Any]
    result: Any
    turn: int  # The turn that it belongs to. A roll in the set-up belongs to the game's first.

    def __str__(self) -> str:
        return f"{self.rule} rolls {self.result}."


class HookContext:
    """What `roll` and `choose` need to know while the hooks of one step are called."""

    __slots__ = (
        "_replayed",
        "_rolled",
        "_skipped_questions",
        "history",
        "hook",
        "luck",
        "question",
        "rolls",
        "turn_start",
    )

    hook: Hook  # The hook that is running.
    turn_start: "AnyPosition"  # The position in which the turn's move is made.

    def __init__(self, luck: Luck) -> None:
        self.luck = luck
        self.rolls: list[Roll] = []  # The rolls that are new in this step.
        self.question: Question | None = None  # The question that has stopped the running hook.
        self.history: list[int] = []  # The index of each face and each option that the running hook has had.
        self._replayed = 0  # How much of its history the hook has been given in this call.
        self._rolled = 0  # How many of those entries were rolls.
        self._skipped_questions = 0  # The questions in this step that had only one option.

    def call(self, hook: Hook, argument: object, turn_start: "AnyPosition") -> Any:
        """Return what the hook returns, or raise `Unanswered` if it asks a new question."""
        self.hook = hook
        self.turn_start = turn_start
        try:
            returned = hook.call(argument)
        except Exception as error:
            if not self.question:
                raise RuleFailed.from_error(hook, turn_start.turn, error) from error
        if self.question:  # The rule has swallowed `Unanswered`, so raise it again.
            raise Unanswered
        if self.history:
            self.history = []
            self._replayed = self._rolled = 0
        return returned

    def roll(self, faces: Sequence[Any]) -> Any:
        if self._replayed == len(self.history):
            if self._rolled >= MAX_ROLLS:
                raise ValueError(f"it rolls without end: the limit is {MAX_ROLLS:,} rolls at a time")
            turn = self.turn_start.turn
            face = self.luck.roll(self.hook.stream, turn, self._rolled, faces)
            self.history.append(face)
            self.rolls.append(Roll(self.hook.rule, self.hook.kind, faces, faces[face], turn))
        self._rolled += 1
        self._replayed += 1
        return faces[self.history[self._replayed - 1]]

    def ask(
        self,
        text: str,
        options: tuple[Any, ...],
        seat: int | None,
        default: object,
        are_places: bool,
        showing: Any,
        name: str | None,
    ) -> Any:
        if len(options) == 1:
            self._skipped_questions += 1
            if self._skipped_questions > MAX_ROLLS:
                raise ValueError(
                    f"it asks questions without end, each with the one option {short_repr(*options)}"
                )
            return options[0]
        if self._replayed < len(self.history):
            self._replayed += 1
            return options[self.history[self._replayed - 1]]

        if not isinstance(text, str) or not 0 < len(text) <= MAX_QUESTION_LENGTH:
            raise ValueError(
                f"a question must be text of 1 to {MAX_QUESTION_LENGTH} characters, not {short_repr(text)}"
            )
        earlier_questions = self._replayed - self._rolled
        if earlier_questions >= MAX_QUESTIONS:
            raise TooManyQuestions(f"it asks questions without end: the limit is {MAX_QUESTIONS} at a time")
        position = self.turn_start
        seat = position.seat if seat is None else check_int("seat", seat, 0, position.rules.seats - 1)
        default_index = None if default is None else index_of_default(default, options)
        places = _find_places(text, options, position) if are_places else (None,) * len(options)
        if showing is not None:
            _check_showing(showing, position)
        name = self.hook.rule if name is None else check_one_line("name", name)
        self.question = Question(text, seat, options, default_index, places, showing, name, earlier_questions)
        raise Unanswered


# It is None outside a hook, and inside a hook that may neither roll nor ask.
CURRENT_CONTEXT: ContextVar[HookContext | None] = ContextVar("hook context", default=None)


def call_without_context(hook: Hook, turn: int, call: Callable[[], Result]) -> Result:
    """Call a hook that may neither roll nor ask, even from within one that may."""
    outer = CURRENT_CONTEXT.set(None)
    try:
        return call()
    except Exception as error:
        raise RuleFailed.from_error(hook, turn, error) from error
    finally:
        CURRENT_CONTEXT.reset(outer)


class OpeningLuck(Luck):
    """A game's luck, which also keeps the rules' rolls. An opening has no turn that could hold them."""

    __slots__ = ("_hooks", "rolls")

    def __init__(self, luck: Luck, house: House) -> None:
        super().__init__(luck.key, luck.is_dealt)
        self._hooks = {hook.stream: hook for hook in house.hooks.set_up + house.hooks_before_turn}
        self.rolls: list[Roll] = []

    def roll(self, stream: int, turn: int, number: int, faces: Sequence[object]) -> int:
        face = super().roll(stream, turn, number, faces)
        hook = self._hooks[stream]
        self.rolls.append(Roll(hook.rule, hook.kind, faces, faces[face], turn))
        return face


@overload
def roll(die: int) -> int: ...
@overload
def roll(die: Iterable[Option]) -> Option: ...
def roll(die: int | Iterable[Any]) -> Any:
    """In a rule's hook, return a number from 1 to `die`, or one of its items.

    Each rule has a stream of its own, so the game's dice and deal stay as they were.
    """
    context = _current_context("roll")
    if type(die) is int or isinstance(die, Integral):
        return context.roll(range(1, check_int("a die's number of faces", die, 1, MAX_FACES) + 1))
    faces = _first_items("a die that is not a number", die, MAX_FACES + 1)
    if not 0 < len(faces) <= MAX_FACES:
        count = "more" if faces else "none"
        raise ValueError(f"a die must have 1 to {MAX_FACES:,} faces, and this one has {count}")
    return context.roll(faces)


def choose(
    question: str,
    options: Iterable[Option],
    seat: int | None = None,
    default: Option | None = None,
    *,
    places: bool = False,
    showing: Any = None,
    name: str | None = None,
) -> Option:
    """In a rule's hook, return the option that a player picks. That is the mover, unless `seat` is given.

    Equal options count once, and a single one is taken unasked. Strategies that do not plan for the rule
    answer `default`, or else at random. Every answer is public.

    `places=True` says that the options are places in the game, which a board then lights. False, True, None
    and words such as "stay" may stand among them. `showing` is the position that players see while the
    question is open. By default it is the one that the hook was given.

    A verdict takes all the questions of a rule together, as one option. `name` tells several options apart.
    """
    context = _current_context("choose")
    offered = _first_items("options", options, MAX_OPTIONS + 1)
    if not 0 < len(offered) <= MAX_OPTIONS:
        count = f"over {MAX_OPTIONS:,}" if offered else "no"
        raise ValueError(f"the question {short_repr(question)} has {count} options")
    are_places = places is not False and check_bool("places", places)
    return context.ask(question, drop_repeats(offered), seat, default, are_places, showing, name)


def _current_context(caller: str) -> HookContext:
    context = CURRENT_CONTEXT.get()
    if context is None:
        raise ValueError(
            f"simlib.{caller} works only while a game calls a hook that returns a position: "
            "set_up, before_roll, before_move, after_move or after_turn"
        )
    if context.question:  # The rule has caught the exception that was to stop it.
        raise Unanswered
    return context


def _first_items(field: str, items: object, count: int) -> tuple[Any, ...]:
    """Take up to `count` items, since there may be no end to them.

    A set is sorted, because its own order differs from one process to the next.
    """
    if type(items) is list or type(items) is tuple:  # The checks would only slow the usual case.
        return tuple(items[:count])
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise ValueError(f"{field} must be a list, not {short_repr(items)}")
    first = tuple(islice(items, count))
    return tuple(sorted(first, key=repr)) if isinstance(items, Set) else first


def _check_showing(showing: Any, position: "AnyPosition") -> None:
    if type(showing) is not type(position) or showing.rules != position.rules or showing.paused:
        raise ValueError(
            f"showing must be a position that was made from the hook's own, not {short_repr(showing)}"
        )


def _find_places(question: str, options: tuple[Any, ...], position: "AnyPosition") -> tuple[Any, ...]:
    """Return the place that each option stands for, and None for an option such as False or "stay"."""
    mechanics = position.mechanics
    places = tuple(mechanics.place_of_option(position, option) for option in options)
    for option, place in zip(options, places, strict=True):
        is_word = option is None or isinstance(option, bool | np.bool_ | str)
        if place is None and not is_word:
            raise ValueError(
                f"the question {short_repr(question)} has places=True, but its option "
                f"{short_repr(option)} is no place. {mechanics.explain_places(position)}"
            )
    if all(place is None for place in places):
        raise ValueError(
            f"the question {short_repr(question)} has places=True, but none of its options "
            f"{short_repr(options)} is a place. {mechanics.explain_places(position)}"
        )
    return places
