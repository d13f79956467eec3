"""A turn: a move, the positions before and after it, and what happened in between."""

from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from simlib.core.game.hooks import Roll
from simlib.core.game.questions import Answer
from simlib.core.inputs.checks import ORDINALS
from simlib.core.rules.rules import MoveT

TurnT = TypeVar("TurnT", bound="AnyTurn")
_PositionT = TypeVar("_PositionT")


# A turn never changes. It is not declared frozen, since making a frozen dataclass takes four times as long.
@dataclass(slots=True, unsafe_hash=True, repr=False)
class Turn(Generic[_PositionT, MoveT]):
    """A move and what came of it. A rule's question breaks a turn into steps, and each is one of these."""

    before: _PositionT
    move: MoveT
    after: _PositionT
    events: Any = None  # What the game itself did in this step, such as a capture. Each game has its type.
    rolls: tuple[Roll, ...] = ()  # The typed rules' rolls. The last may be the next turn's `before_move`'s.
    is_whole: bool = True  # Whether this step is a whole turn, with no question, roll or `before_move` in it.
    completed: Any = None  # Otherwise, the turn that this step has completed, or None. See `whole`.

    @property
    def whole(self) -> Self | None:
        """The turn that this step has completed, from its move to its last `after_turn`, if there is one."""
        return self if self.is_whole else self.completed

    def leading_to(self, after: _PositionT) -> Self:
        """Return this turn with the end that a rule has given it."""
        return type(self)(self.before, self.move, after, self.events)

    def reply_events(self) -> Any:
        """Return the events that came after `after_move`, in the game's reply."""
        return self.events

    def rolls_by_phase(self) -> tuple[list[Roll], list[Roll], list[Roll]]:
        """Split the rolls into those before the game's reply, the turn's others, and the next turn's."""
        before: Any = self.before
        early, late, next_turns = [], [], []
        for roll in self.rolls:
            if roll.turn != before.turn:
                next_turns.append(roll)
            elif roll.hook == "after_move":
                early.append(roll)
            else:
                late.append(roll)
        return early, late, next_turns

    def describe_own_turn(self) -> str:
        """Tell the step in words, without any roll that it made for the next turn."""
        before: Any = self.before
        if isinstance(self.move, Answer):
            who = f"The {ORDINALS[before.seat]} player" if before.rules.seats > 1 else "The player"
            move = f"{before.question} {who} answers: {before.describe(self.move)}."
        else:
            move = self._describe_move()
        early, late, _ = self.rolls_by_phase()
        sentences = [move, *map(str, early), self._describe_events(), *map(str, late)]
        return " ".join(filter(None, sentences))

    def _describe_move(self) -> str:
        return f"{self.move}."

    def _describe_events(self) -> str:
        return ""

    def __str__(self) -> str:
        *_, next_turns = self.rolls_by_phase()
        coming = [f"In turn {roll.turn}, {roll}" for roll in next_turns]
        return " ".join([self.describe_own_turn(), *coming])

    def __repr__(self) -> str:
        return f"<turn: {self}>"


AnyTurn = Turn[Any, Any]
