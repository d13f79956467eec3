"""The interface between the step and a game: all that a game supplies so that typed rules can act on it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import numpy as np

from simlib.core.compiler.jit import Records
from simlib.core.game.luck import Luck
from simlib.core.game.questions import Answer
from simlib.core.game.step import PausedHook
from simlib.core.game.turns import TurnT
from simlib.core.rules.rules import MoveT

if TYPE_CHECKING:
    from simlib.core.game.positions import AnyPosition

_PositionT = TypeVar("_PositionT", bound="AnyPosition")


class Engine(NamedTuple):
    """How Python reaches a game's compiled code. There, a move is a record, or one number: its code."""

    compile_rules: Callable[[Any], Records]  # It turns the game's `Rules` into an array of one record.
    move_record: np.dtype[np.void]
    strategy_types: tuple[Any, ...]  # The numba types of a compiled strategy's arguments.
    choose: Callable[
        ..., int
    ]  # It asks a compiled strategy for its move. See the game's `packed.choose_move`.
    moves_by_code: Mapping[int, Any]
    code_of: Callable[[Any], int]


class Mechanics(ABC, Generic[_PositionT, MoveT, TurnT]):
    """A game's moves and turns under its built-in rules. Each game has one, as `position.mechanics`."""

    engine: Engine
    turn_type: type[TurnT]
    parts: tuple[str, ...]  # The attributes of a position that a rule can change, besides its notes.
    unbannable_move: MoveT | None = None  # It is played if all else is banned. With none, the ban lapses.

    # Legal moves.

    @abstractmethod
    def built_in_moves(self, position: _PositionT) -> tuple[MoveT, ...]:
        """Return the legal moves. There are none in the middle of a turn, or before the dice are rolled."""

    @abstractmethod
    def check_added_move(self, position: _PositionT, move: object) -> MoveT:
        """Return a move that a rule adds as the game's own type, or refuse it if it cannot be played."""

    @abstractmethod
    def drop_last_resorts(
        self, position: _PositionT, moves: Sequence[MoveT], added: Sequence[MoveT]
    ) -> Sequence[MoveT]:
        """Drop the moves, such as a pass, that were legal only for want of one like those added."""

    def last_resorts(self, position: _PositionT) -> Sequence[tuple[MoveT, ...]]:
        """Return the sets of moves that are offered, one after another, if a rule bans all the usual ones."""
        return ()

    # The phases of a turn.

    @abstractmethod
    def play_move(self, position: _PositionT, move: MoveT, luck: Luck) -> TurnT:
        """Play the player's half of a turn."""

    @abstractmethod
    def finish_turn(self, turn: TurnT, luck: Luck) -> TurnT:
        """Play the game's reply to the move, and roll the dice or turn up the tile for the next turn."""

    @abstractmethod
    def play_turn(self, position: _PositionT, move: MoveT, luck: Luck) -> TurnT:
        """Do `play_move` and then `finish_turn`, in one call of compiled code."""

    # The hook `before_roll`. A game without dice refuses it, and needs none of these.

    def hide_dice(self, position: _PositionT) -> _PositionT:
        """Return the position without the dice that it shows, unless a rule has set them."""
        raise NotImplementedError

    def awaits_roll(self, position: _PositionT) -> bool:
        """Return whether the game goes on, and the mover's die is still to be rolled."""
        raise NotImplementedError

    def roll_hidden_dice(self, position: _PositionT, luck: Luck) -> _PositionT:
        """Roll the dice that the mover still lacks."""
        raise NotImplementedError

    # Positions that a rule or a user has made.

    @abstractmethod
    def substitute(self, returned: _PositionT, given: _PositionT, luck: Luck, hook_kind: str) -> _PositionT:
        """Give a position that a hook returned the turn, phase and dice of the one that it replaces."""

    @abstractmethod
    def resolve_chance(self, position: _PositionT, luck: Luck) -> _PositionT:
        """Deal or roll whatever a position leaves to chance, so that a game can start from it."""

    @abstractmethod
    def show_question(self, paused: PausedHook, turn: int) -> _PositionT:
        """Return the position that players see in this turn while a question is open. It is never over."""

    # Places and words.

    @abstractmethod
    def place_of_mark(self, position: _PositionT, given: object) -> object:
        """Return the place that a key of a rule's `marks` stands for, or refuse it."""

    @abstractmethod
    def place_of_option(self, position: _PositionT, option: object) -> object:
        """Return the place that an option of a question with `places=True` stands for, or None."""

    @abstractmethod
    def explain_places(self, position: _PositionT) -> str:
        """Say what a place is in this game, for an error."""

    @abstractmethod
    def describe_move(self, position: _PositionT, move: MoveT) -> str:
        """Tell a move in words."""

    @abstractmethod
    def describe_event(self, position: _PositionT, event: Any) -> str:
        """Tell what a rule did with one of the game's verbs, as a sentence."""

    def describe_answer(self, position: _PositionT, answer: Answer) -> str:
        """Tell an answer in words, as a board shows it."""
        return self.describe_option(position, answer.option)

    def describe_saved_answer(self, position: _PositionT, answer: Answer) -> str:
        """Return the words by which a saved game knows an answer. They do not depend on `places`."""
        return self.describe_option(position, answer.option)

    def describe_option(self, position: _PositionT, option: object) -> str:
        """Tell any value that a rule may offer in words."""
        if isinstance(option, bool):
            return "Yes" if option else "No"
        if name := getattr(option, "__name__", None):
            return name
        kind = type(option)
        has_words = kind.__str__ is not object.__str__ or kind.__repr__ is not object.__repr__
        return str(option) if has_words else kind.__name__
