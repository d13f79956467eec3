"""A turn: a move, the positions before and after it, and what happened in between."""

from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from simlib.core.game.hooks import Roll
from simlib.core.game.questions import Answer
from simlib.core.inputs.checks import ORDINALS
from simlib.core.rules.notes import RuleEvent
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

    def rule_events_by_phase(self) -> tuple[list[Any], list[Any], list[Any], list[Any]]:
        """Return what rules did with the game's verbs in this step, or in all of a whole turn.

        The lists are of the events before the move, after it, after the game's reply, and in the next turn.
        """
        before: Any = self.before
        after: Any = self.after
        completed = self.whole
        own: tuple[RuleEvent, ...] = (completed or self).after.rule_events  # type: ignore[attr-defined]
        if not self.is_whole:  # An earlier step has had those that the players could see already.
            is_known = [old == new for old, new in zip(before.rule_events, own, strict=False)]
            own = own[[*is_known, False].index(False) :]

        early, middle, late = [], [], []
        for turn, is_mid_turn, event in own:
            if is_mid_turn:
                middle.append(event)
            elif turn == before.turn:
                early.append(event)
            else:
                late.append(event)
        has_next_turn_begun = completed is not None and completed.after is not after
        return early, middle, late, [each.event for each in after.rule_events] if has_next_turn_begun else []

    def describe_own_turn(self) -> str:
        """Tell the step in words, without anything that it did for the next turn."""
        before: Any = self.before
        if isinstance(self.move, Answer):
            who = f"The {ORDINALS[before.seat]} player" if before.rules.seats > 1 else "The player"
            move = f"{before.question} {who} answers: {before.describe(self.move)}."
        else:
            move = self._describe_move()
        early_rolls, late_rolls, _ = self.rolls_by_phase()
        early, middle, late, _ = self.rule_events_by_phase()
        sentences = [
            move,
            *map(str, early_rolls),
            *map(self.describe_event, early + middle),
            self._describe_events(),
            *map(str, late_rolls),
            *map(self.describe_event, late),
        ]
        return " ".join(filter(None, sentences))

    def describe_event(self, event: Any) -> str:
        """Tell what a rule did with one of the game's verbs."""
        before: Any = self.before
        return before.mechanics.describe_event(before, event)

    def _describe_move(self) -> str:
        return f"{self.move}."

    def _describe_events(self) -> str:
        return ""

    def __str__(self) -> str:
        *_, next_turns = self.rolls_by_phase()
        coming = [f"In turn {roll.turn}, {roll}" for roll in next_turns]
        *_, coming_events = self.rule_events_by_phase()
        return " ".join(
            filter(None, [self.describe_own_turn(), *coming, *map(self.describe_event, coming_events)])
        )

    def __repr__(self) -> str:
        return f"<turn: {self}>"


AnyTurn = Turn[Any, Any]
