"""What every game's positions offer, and the base class of those that typed rules can act on."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, cast

import numpy as np
from numpy.random import Generator

from simlib.core.compiler.jit import Integers, Records
from simlib.core.game.choosers import choose_among
from simlib.core.game.hooks import RuleFailed, call_without_context
from simlib.core.game.luck import Luck
from simlib.core.game.mechanics import Mechanics
from simlib.core.game.questions import Answer
from simlib.core.game.step import PausedHook, open_game
from simlib.core.game.step import step as play_step
from simlib.core.game.strategy import Strategy
from simlib.core.game.turns import AnyTurn, TurnT
from simlib.core.inputs.checks import check_list, check_one_line, short_repr
from simlib.core.rules.house import Hook
from simlib.core.rules.notes import Notes, RuleEvent
from simlib.core.rules.rules import BaseRules, MoveT, RulesT

# A position without its rules and notes, as a tuple of integers that compiled code can take.
Packed = tuple[int, ...]

MAX_MOVES = 255  # A compiled strategy keeps a move's index in one byte.


class Position(Protocol[MoveT]):
    """All that the players know when one of them must choose. What is hidden follows from the seed."""

    @property
    def rules(self) -> BaseRules: ...

    @property
    def turn(self) -> int:
        """The number of the turn to be played, from 1."""

    @property
    def seat(self) -> int: ...

    @property
    def over(self) -> bool: ...

    @property
    def question(self) -> str | None: ...

    @property
    def paused(self) -> PausedHook | None: ...

    @property
    def moves(self) -> tuple[MoveT, ...]: ...

    def describe(self, move: MoveT) -> str: ...

    def step_with_luck(self, move: MoveT, luck: Luck) -> AnyTurn:
        """Play a move that is known to be legal, with the dice and tiles that this luck decides."""


PositionT = TypeVar("PositionT", bound=Position[Any])


class BasePosition(ABC, Generic[RulesT, MoveT, TurnT]):
    """A position of a compiled game. It never changes, and it leaves the game's rules to its `mechanics`."""

    __slots__ = (
        "_are_moves_built_in",
        "_has_ban_lapsed",
        "_move_hook_count",
        "_moves",
        "_notes",
        "_rules",
        "packed",
        "paused",
    )

    mechanics: ClassVar[Mechanics[Any, Any, Any]]

    def __init__(self, rules: RulesT, packed: Packed, notes: Notes, paused: PausedHook | None = None) -> None:
        """Users call the game's function `position`, which checks the parts."""
        self._rules = rules
        self._notes = notes
        self.packed = packed
        self.paused = paused
        self._moves: tuple[MoveT, ...] | None = None
        # How many of the hooks `extra_moves` and `allows` apply to `moves`, or None for all. A hook is given
        # a position to which only the earlier ones apply, so that it can read `moves` without calling itself.
        self._move_hook_count: int | None = None

    @property
    def rules(self) -> RulesT:
        return self._rules

    @property
    def notes(self) -> Notes:
        return self._notes

    @property
    @abstractmethod
    def turn(self) -> int:
        """The number of the turn to be played, from 1."""

    @property
    @abstractmethod
    def seat(self) -> int:
        """The seat that is to move or to answer."""

    @property
    @abstractmethod
    def over(self) -> bool: ...

    @property
    @abstractmethod
    def winners(self) -> tuple[int, ...]:
        """The seats that have won."""

    @property
    @abstractmethod
    def is_mid_turn(self) -> bool:
        """Whether the move has been made, and the game's reply is still to come."""

    @property
    @abstractmethod
    def needs_before_move(self) -> bool:
        """Whether it was built from its parts, so that the hooks which begin a turn have yet to see it."""

    @property
    @abstractmethod
    def is_ended_by_rule(self) -> bool:
        """Whether the game is over because a rule ended it."""

    @property
    def has_named_winners(self) -> bool:
        """Whether a rule has said who wins, or has taken a win back."""
        return False

    @property
    def suits_compiled_loop(self) -> bool:
        """Whether the compiled loop can play on from here. It knows little of what a rule may have done."""
        return not self.over and not self.has_named_winners

    @property
    def rule_events(self) -> tuple[RuleEvent, ...]:
        """What typed rules have done with the game's verbs, so far in this turn."""
        return self._notes.events

    @property
    def question(self) -> str | None:
        """What a typed rule is asking `seat`. Each of `moves` then has an `option`."""
        return self.paused.question.text if self.paused else None

    @property
    def marks(self) -> dict[Any, str]:
        """What the typed rules show on the board: a label for each of some places."""
        labels: dict[Any, str] = {}
        for hook in self._rules.house.hooks.marks:
            for place, label in self._marks_of(hook):
                labels[place] = f"{labels[place]} {label}" if place in labels else label
        return labels

    def _marks_of(self, hook: Hook) -> list[tuple[object, str]]:
        marks = call_without_context(hook, self.turn, lambda: hook.call(self))
        try:
            if not isinstance(marks, Mapping):
                raise ValueError(f"it must be a dict of places and labels, not {short_repr(marks)}")
            return [
                (self.mechanics.place_of_mark(self, place), check_one_line("a label", str(label)))
                for place, label in marks.items()
                if label is not None and label != ""
            ]
        except ValueError as error:
            raise RuleFailed(hook.rule, self.turn, f"marks returned a bad mark: {error}") from None

    # Legal moves.

    @property
    def moves(self) -> tuple[MoveT, ...]:
        """The legal moves."""
        if self._moves is None:
            if self.paused:
                question = self.paused.question
                answers = [Answer(question, number) for number in range(len(question.options))]
                self._moves = cast(tuple[MoveT, ...], tuple(answers))
            else:
                built_in = self.mechanics.built_in_moves(self)
                is_changed = built_in and self._rules.house.move_hooks
                self._moves = self._apply_move_hooks(built_in) if is_changed else built_in
                self._are_moves_built_in = self._moves is built_in
        return self._moves

    def changed_moves(self) -> tuple[MoveT, ...] | None:
        """Return the legal moves, or None if no typed rule has added or banned any."""
        moves = self.moves
        return moves if self.paused or not self._are_moves_built_in else None

    @property
    def has_ban_lapsed(self) -> bool:
        """Whether a rule bans every move here, the last resorts too, so that its ban does not apply."""
        return bool(self.moves) and getattr(self, "_has_ban_lapsed", False)

    def admit_lapsed_move(self, move: MoveT) -> None:
        """Make one of `moves_if_bans_lapse` legal here, since a saved game has it."""
        if move not in self.moves:
            self._moves = (*self.moves, move)
            self._are_moves_built_in = False

    def moves_if_bans_lapse(self) -> tuple[MoveT, ...]:
        """Return the legal moves if a ban that leaves none lapses at once, as it did up to release 0.3."""
        built_in = () if self.paused else self.mechanics.built_in_moves(self)
        return built_in and self.with_packed(self.packed)._apply_move_hooks(built_in, has_last_resorts=False)

    def _apply_move_hooks(self, moves: tuple[MoveT, ...], has_last_resorts: bool = True) -> tuple[MoveT, ...]:
        """Add the moves of each `extra_moves`, and then take out those that each `allows` bans."""
        mechanics = self.mechanics
        added: tuple[MoveT, ...] = ()
        bans_in_force: tuple[int, ...] = ()  # The indices of their hooks.
        for number, hook in enumerate(self._rules.house.move_hooks[: self._move_hook_count]):
            if hook.kind == "extra_moves":
                added += self._as_seen_by_hook(number, moves)._moves_added_by(hook)
                moves = tuple(dict.fromkeys([*mechanics.drop_last_resorts(self, moves, added), *added]))
                if len(moves) > MAX_MOVES:
                    raise RuleFailed(hook.rule, self.turn, f"extra_moves gave over {MAX_MOVES} legal moves")
            elif len(moves) > 1 or moves[0] != mechanics.unbannable_move:
                allowed = self._as_seen_by_hook(number, moves)._moves_allowed_by(hook, moves)
                if not allowed and has_last_resorts:
                    allowed = self._allowed_last_resorts((*bans_in_force, number))
                if allowed:
                    moves = allowed
                    bans_in_force += (number,)
                elif mechanics.unbannable_move is not None:
                    moves = (mechanics.unbannable_move,)
                else:
                    self._has_ban_lapsed = True
        return moves

    def _as_seen_by_hook(self, number: int, moves: tuple[MoveT, ...]) -> Self:
        """Return the copy of this position that a hook is given. It has the moves so far."""
        so_far = type(self)(self._rules, self.packed, self._notes)
        so_far._moves = moves
        so_far._are_moves_built_in = False
        so_far._move_hook_count = number
        return so_far

    def _allowed_last_resorts(self, bans: Sequence[int]) -> tuple[MoveT, ...]:
        """Return the first of the game's last resorts that the hooks at these indices all allow."""
        hooks = self._rules.house.move_hooks
        for moves in self.mechanics.last_resorts(self):
            for number in bans:
                moves = self._as_seen_by_hook(number, moves)._moves_allowed_by(hooks[number], moves)
            if moves:
                return moves
        return ()

    def _moves_added_by(self, hook: Hook) -> tuple[MoveT, ...]:
        returned = call_without_context(
            hook, self.turn, lambda: check_list("its result", hook.call(self), ordered=False)
        )
        try:
            moves = [self.mechanics.check_added_move(self, move) for move in returned]
        except ValueError as error:
            raise RuleFailed(hook.rule, self.turn, f"extra_moves gave {error}") from None
        return tuple(sorted(moves, key=self.mechanics.engine.code_of))

    def _moves_allowed_by(self, hook: Hook, moves: tuple[MoveT, ...]) -> tuple[MoveT, ...]:
        allows = hook.call
        # With `map`, a StopIteration in the hook would end the list in silence.
        results = call_without_context(hook, self.turn, lambda: [allows(self, move) for move in moves])
        if results.count(True) == len(moves):
            return moves
        for result in results:
            if result is None or type(result) is type(self):
                what = "nothing" if result is None else "a position"
                raise RuleFailed(
                    hook.rule, self.turn, f"allows returned {what}, and must return True or False"
                )
        return tuple(compress(moves, results))

    def _find_legal(self, move: MoveT) -> MoveT:
        """Return the legal move that equals this one, or refuse it with the reason."""
        moves = self.moves
        try:
            return moves[moves.index(move)]
        except ValueError:
            if self.over:
                why = "the game is over"
            elif self.is_mid_turn and not self.paused:
                why = "the turn is not over"
            elif not moves:
                why = "the dice are still to be rolled, which position.roll(rng) does"
            else:
                why = f"it is not legal in turn {self.turn}"
            raise ValueError(f"cannot play {short_repr(move)}: {why}") from None

    # Playing.

    def step(self, move: MoveT, rng: Generator) -> TurnT:
        """Play a move under all the rules in force, and change nothing.

        Dice and tiles come from `rng` alone, so the step never knows a match's future.
        """
        start = self if self.paused or self._rules.house.hooks_before_turn else self.without_events()
        turn = start.step_with_luck(self._find_legal(move), Luck.from_generator(rng))
        turn.after._move_hook_count = self._move_hook_count
        return cast(TurnT, turn)

    step_with_luck = play_step

    def roll(self, rng: Generator) -> Self:
        """Return a position that was built from its parts, with any die that was left out rolled."""
        rolled = self.start_game(Luck.from_generator(rng))
        rolled._move_hook_count = self._move_hook_count
        return rolled

    def start_game(self, luck: Luck) -> Self:
        """Return the first position of a game that starts here."""
        if self.paused or self.is_mid_turn:
            return self
        first = self.mechanics.resolve_chance(self, luck)
        return (
            cast(Self, open_game(first, luck, with_set_up=False))
            if self.needs_before_move
            else first.without_events()
        )

    def ask_compiled(self, strategy: Strategy, moves: Sequence[MoveT], rng: Generator) -> MoveT:
        """Return a compiled strategy's choice among some of the legal moves."""
        return choose_among(strategy, self, tuple(dict.fromkeys(map(self._find_legal, moves))), rng)

    # Copies, and other forms.

    def with_packed(self, packed: Packed) -> Self:
        """Return a position with the same rules and notes. Nothing is checked."""
        return type(self)(self._rules, packed, self._notes)

    def without_events(self) -> Self:
        if not self._notes.events:
            return self
        return type(self)(self._rules, self.packed, self._notes.with_events(()))

    def _after_events(self, packed: Packed, events: Iterable[object]) -> Self:
        """Return the position that one of the game's verbs leads to, with what happened on the way."""
        copy = self._replace(packed, None)
        new_events = tuple([RuleEvent(self.turn, self.is_mid_turn, event) for event in events])
        if not new_events:
            return copy
        copy = type(self)(self._rules, copy.packed, self._notes.with_events(self._notes.events + new_events))
        copy._move_hook_count = self._move_hook_count
        return copy

    def _replace(self, packed: Packed, notes: Mapping[str, Any] | None) -> Self:
        """Do the part of `replace` that every game shares."""
        if self.paused:
            raise ValueError("a position cannot be changed while a question is open")
        new_notes = self._notes if notes is None else self._notes.with_changes(notes)
        if packed == self.packed:
            if new_notes is self._notes:
                return self
            packed = self.packed  # The step sees at a glance that only the notes differ.
        copy = type(self)(self._rules, packed, new_notes)
        copy._move_hook_count = self._move_hook_count
        return copy

    def as_arrays(self) -> tuple[Records, Integers, Records]:
        """Return the rules, the packed position and the legal moves, as compiled code takes them."""
        engine = self.mechanics.engine
        codes = [] if self.paused else [engine.code_of(move) << 32 for move in self.moves]
        moves = np.array(codes, np.int64).view(engine.move_record)
        return engine.compile_rules(self._rules), np.array(self.packed), moves

    def describe(self, move: MoveT) -> str:
        """Tell a move or an answer in words."""
        if isinstance(move, Answer):
            return self.mechanics.describe_answer(self, move)
        return self.mechanics.describe_move(self, move)

    def _describe_notes_and_question(self) -> list[str]:
        lines = self._notes.in_words()
        if self.paused:
            lines.append(f"{self.question} {' / '.join(map(self.describe, self.moves))}")
        return lines

    @property
    def _visible(self) -> Packed:
        """The part of the packed position that the players can see."""
        return self.packed

    @property
    def _identity(self) -> tuple[object, ...]:
        """What makes two positions equal. Options are left out, since some cannot be compared."""
        if not (paused := self.paused):
            return self._visible, self._notes
        question = (paused.hook_number, paused.turn, paused.position, paused.history, paused.question.text)
        return self._visible, self._notes, question

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return self._identity == other._identity and self._rules == other._rules

    def __hash__(self) -> int:
        return hash((self._visible, self._notes))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._rules, self.packed, self._notes, self.paused)


AnyPosition = BasePosition[Any, Any, Any]


def with_fields(packed: Packed, values: Mapping[int, int]) -> Packed:
    """Return a packed position with new values at these indices."""
    fields = list(packed)
    for index, value in values.items():
        fields[index] = value
    return tuple(fields)
