"""What every game's positions offer, and the base of those that typed rules act on."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from itertools import compress
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, cast

from numpy.random import Generator

from simlib.core.game.choosers import Engine, called
from simlib.core.game.luck import Luck
from simlib.core.game.script import RUNNING, Answer
from simlib.core.game.step import AnyTurn, RuleFailed, Waiting, opening
from simlib.core.game.step import step as one_step
from simlib.core.game.strategy import Strategy
from simlib.core.game.turns import Turn
from simlib.core.inputs.checks import brief, listed, one_line
from simlib.core.rules.house import Stage
from simlib.core.rules.notes import Notes
from simlib.core.rules.rules import BaseRules, M, R

Frame = tuple[int, ...]  # All of a position but its rules and notes, as it crosses into compiled code.

MAX_MOVES = 255  # A compiled strategy ranks a move by one byte.


class Position(Protocol[M]):
    """All that the players know when one of them must choose. The seed holds the secrets."""

    @property
    def rules(self) -> BaseRules: ...

    @property
    def turn(self) -> int:
        """The turn to be played, from 1."""

    @property
    def seat(self) -> int: ...

    @property
    def over(self) -> bool: ...

    @property
    def question(self) -> str | None: ...

    @property
    def moves(self) -> tuple[M, ...]: ...

    def describe(self, move: M) -> str: ...

    def _saved_words(self, answer: Answer) -> str: ...

    @property
    def _waiting(self) -> Waiting | None: ...

    def _step(self, move: M, luck: Luck) -> AnyTurn: ...


P = TypeVar("P", bound=Position[Any])
T = TypeVar("T", bound=AnyTurn)
Found = TypeVar("Found")


class RuledPosition(ABC, Generic[R, M, T]):
    """A position of a compiled game. It never changes."""

    __slots__ = ("_frame", "_moves", "_notes", "_rules", "_usual", "_waiting")

    _ENGINE: ClassVar[Engine]
    _TURN: ClassVar[type[Turn[Any, Any]]]

    def __init__(self, rules: R, frame: Frame, notes: Notes, waiting: Waiting | None = None) -> None:
        """Use the game's `position`, which checks its parts."""
        self._rules, self._frame, self._notes, self._waiting = rules, frame, notes, waiting
        self._moves: tuple[M, ...] | None = None

    @property
    def rules(self) -> R:
        return self._rules

    @property
    def notes(self) -> Notes:
        return self._notes

    @property
    @abstractmethod
    def turn(self) -> int: ...

    @property
    @abstractmethod
    def seat(self) -> int: ...

    @property
    @abstractmethod
    def over(self) -> bool: ...

    @property
    @abstractmethod
    def winners(self) -> tuple[int, ...]:
        """The seats that have won."""

    @property
    def question(self) -> str | None:
        """What a typed rule is asking `seat`. Each of `moves` then has an `option`."""
        return self._waiting.question.text if self._waiting else None

    @property
    def moves(self) -> tuple[M, ...]:
        """The legal moves."""
        if self._moves is None:
            if self._waiting:
                question = self._waiting.question
                answers = [Answer(question, number) for number in range(len(question.options))]
                self._moves = cast(tuple[M, ...], tuple(answers))
            elif not (stages := self._rules.house.move_stages):
                self._moves = self._usual_moves()
            elif (asking := RUNNING.get()) and asking in stages:  # A hook wants the moves so far, in a copy.
                return self._ruled_moves(stages[: stages.index(asking)])
            else:
                self._moves = self._ruled_moves(stages)
        return self._moves

    @property
    def marks(self) -> dict[Any, str]:
        """What the typed rules show on the board: a label for each of some places."""
        found: dict[Any, str] = {}
        for stage in self._rules.house.mark_stages:
            marks = self._asked(stage, stage.call, self)
            try:
                if not isinstance(marks, Mapping):
                    raise ValueError(f"it must be a dict of places and labels, not {brief(marks)}")
                for given, label in marks.items():
                    if label is not None and label != "":
                        place, text = self._marked_place(given), one_line("a label", str(label))
                        found[place] = f"{found[place]} {text}" if place in found else text
            except ValueError as error:
                raise RuleFailed(stage.name, self.turn, f"marks returned a bad mark: {error}") from None
        return found

    def step(self, move: M, rng: Generator) -> T:
        """Play a move under all the rules in force, and change nothing.

        Dice and tiles come from `rng` alone, so the step never knows a match's future.
        """
        return cast(T, self._step(self._legal(move), Luck.blind(rng)))

    def roll(self, rng: Generator) -> Self:
        """A position that was built from its parts, with any die that was left out rolled."""
        return self._begun(Luck.blind(rng))

    def describe(self, move: M) -> str:
        return self._option_in_words(move.option) if isinstance(move, Answer) else self._move_in_words(move)

    _step = one_step

    def _begun(self, luck: Luck) -> Self:
        """As the first position of a game."""
        if self._waiting or self._is_mid_turn:
            return self
        if not self._is_built:
            return self._as_start(luck)
        return cast(Self, opening(self._as_start(luck), luck, self._rules.house.first_before_move))

    def _legal(self, move: M) -> M:
        """The legal move that equals this one."""
        try:
            return self.moves[self.moves.index(move)]
        except RuleFailed:
            raise
        except ValueError:
            if self.over:
                why = "the game is over"
            elif self._is_mid_turn and not self._waiting:
                why = "the turn is not over"
            elif not self.moves:
                why = "the dice are still to be rolled, which position.roll(rng) does"
            else:
                why = f"it is not legal in turn {self.turn}"
            raise ValueError(f"cannot play {brief(move)}: {why}") from None

    def _choice_of(self, strategy: Strategy, moves: Sequence[M], rng: Generator) -> M:
        return called(strategy, self, tuple(dict.fromkeys(map(self._legal, moves))), rng)

    def _ruled_moves(self, stages: tuple[Stage, ...]) -> tuple[M, ...]:
        """The usual moves, with those that rules add, and then without those that rules ban."""
        moves = self._usual = self._usual_moves()
        added: tuple[M, ...] = ()
        for stage in stages if moves else ():
            if stage.hook == "extra_moves":
                added += self._added_by(stage, self._offering(moves))
                moves = tuple(dict.fromkeys([*self._still_needed(moves, added), *added]))
                if len(moves) > MAX_MOVES:
                    raise RuleFailed(stage.name, self.turn, f"extra_moves gave over {MAX_MOVES} legal moves")
            elif len(moves) > 1 or moves != self._when_all_are_banned(moves):  # Else a ban changes nothing.
                moves = self._allowed_by(stage, moves) or self._when_all_are_banned(moves)
        return moves

    def _offering(self, moves: tuple[M, ...]) -> Self:
        other = type(self)(self._rules, self._frame, self._notes)
        other._moves = moves
        return other

    def _added_by(self, stage: Stage, so_far: Self) -> tuple[M, ...]:
        given = self._asked(stage, lambda: listed("its result", stage.call(so_far), ordered=False))
        try:
            return tuple(sorted(map(self._checked_move, given), key=self._ENGINE.code_of))
        except ValueError as error:
            raise RuleFailed(stage.name, self.turn, f"extra_moves gave {error}") from None

    def _allowed_by(self, stage: Stage, moves: tuple[M, ...]) -> tuple[M, ...]:
        so_far = self._offering(moves)
        # With `map`, a StopIteration in the hook would end the list in silence.
        answers: list[object] = self._asked(stage, lambda: [stage.call(so_far, move) for move in moves])
        if answers.count(True) == len(moves):
            return moves
        for answer in answers:
            if answer is None or type(answer) is type(self):
                what = "nothing" if answer is None else "a position"
                raise RuleFailed(
                    stage.name, self.turn, f"allows returned {what}, and must return True or False"
                )
        return tuple(compress(moves, answers))

    def _asked(self, stage: Stage, call: Callable[..., Found], *arguments: object) -> Found:
        """Call a hook that may neither roll nor ask, even from within one that may."""
        outer = RUNNING.set(stage)
        try:
            return call(*arguments)
        except Exception as error:
            raise RuleFailed.raising(stage.name, self.turn, stage.hook, error) from error
        finally:
            RUNNING.reset(outer)

    def _replaced(self, frame: Frame, notes: Mapping[str, Any] | None) -> Self:
        """For `replace`."""
        if self._waiting:
            raise ValueError("a position cannot be changed while a question is open")
        changed = self._notes if notes is None else self._notes.changed(notes)
        if frame != self._frame:
            return type(self)(self._rules, frame, changed)
        return self if changed is self._notes else type(self)(self._rules, self._frame, changed)

    def _option_in_words(self, option: object) -> str:
        if isinstance(option, bool):
            return "Yes" if option else "No"
        has_words = type(option).__str__ is not object.__str__ or type(option).__repr__ is not object.__repr__
        return getattr(option, "__name__", None) or (str(option) if has_words else type(option).__name__)

    def _notes_in_words(self) -> list[str]:
        asked = [f"{self.question} {' / '.join(map(self.describe, self.moves))}"] if self._waiting else []
        return [*self._notes.in_words(), *asked]

    @property
    def _identity(self) -> tuple[object, ...]:
        waiting = self._waiting and (*self._waiting[:-1], self._waiting.question.text)
        return self._known, self._notes, waiting

    @property
    def _known(self) -> Frame:
        """The part of the frame that the players can see."""
        return self._frame

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return self._identity == other._identity and self._rules == other._rules

    def __hash__(self) -> int:
        return hash((self._known, self._notes))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._rules, self._frame, self._notes, self._waiting)

    # What a game supplies.

    @abstractmethod
    def _usual_moves(self) -> tuple[M, ...]:
        """Under the built-in rules. There is none in the middle of a turn, or before the dice are rolled."""

    @abstractmethod
    def _checked_move(self, move: object) -> M:
        """One that a rule adds, refused if it cannot be played."""

    @abstractmethod
    def _still_needed(self, moves: tuple[M, ...], added: tuple[M, ...]) -> Sequence[M]:
        """Without the moves that were legal only for want of a better one."""

    def _when_all_are_banned(self, moves: tuple[M, ...]) -> tuple[M, ...]:
        """By default the ban lapses."""
        return moves

    @abstractmethod
    def _turn(self, move: M, luck: Luck) -> T:
        """A whole turn under the built-in rules: `_move` and `_finish` in one call."""

    @abstractmethod
    def _move(self, move: M, luck: Luck) -> T:
        """The player's half of a turn."""

    @abstractmethod
    def _finish(self, turn: T, luck: Luck) -> T:
        """The game's half of the turn that has led here, and any draw for the next."""

    @abstractmethod
    def _in_place_of(self, usual: Self, luck: Luck, hook: str) -> Self:
        """As what a hook returned for the usual position: at that point of the game, with nothing to draw."""

    @abstractmethod
    def _as_start(self, luck: Luck) -> Self:
        """With whatever it leaves to chance dealt or rolled."""

    @abstractmethod
    def _asking(self, waiting: Waiting, turn: int) -> Self:
        """As it is shown while a question is open, which is never over."""

    @property
    @abstractmethod
    def _is_mid_turn(self) -> bool: ...

    @property
    @abstractmethod
    def _is_built(self) -> bool:
        """Whether it was built from its parts, so that a rule's `before_move` has yet to see it."""

    @property
    @abstractmethod
    def _ended(self) -> bool:
        """Whether the game is over because a rule ended it."""

    @property
    def _has_named_winners(self) -> bool:
        """Whether a rule has said who wins, or has taken a win back."""
        return False

    @abstractmethod
    def _marked_place(self, given: object) -> object: ...

    @abstractmethod
    def _move_in_words(self, move: M) -> str: ...

    @abstractmethod
    def _place_of(self, option: object) -> object:
        """Return the place that an option of a question with `places=True` stands for, or None."""

    @abstractmethod
    def _explain_places(self) -> str:
        """Say what a place is in this game, for an error."""

    @abstractmethod
    def _saved_words(self, answer: Answer) -> str:
        """Return the words by which a saved game knows an answer. They do not depend on `places`."""


AnyRuled = RuledPosition[Any, Any, Any]


def changed(frame: Frame, changes: Mapping[int, int]) -> Frame:
    words = list(frame)
    for index, value in changes.items():
        words[index] = value
    return tuple(words)
