"""What came of a step."""

from types import EllipsisType
from typing import Any, Generic, NamedTuple, Self, TypeVar

from simlib.core.game.script import Answer, Roll
from simlib.core.inputs.checks import ORDINALS

P = TypeVar("P")
M = TypeVar("M")


class _Fields(NamedTuple, Generic[P, M]):
    before: P
    move: M
    after: P
    account: tuple[int, ...] = ()  # What the game did in its half of the turn, in the engine's numbers.
    rolls: tuple[Roll, ...] = ()  # Those of typed rules. The last may be the next turn's, from `before_move`.
    completes: Any | EllipsisType = ...  # `whole`, unless that is this very step.


class Turn(_Fields[P, M]):
    """A move and what came of it. A rule's question breaks a turn into steps, and each is one of these."""

    __slots__ = ()

    @property
    def whole(self) -> Self | None:
        """The turn that this step has completed, from its move to its last `after_turn`, if there is one."""
        return self if self.completes is ... else self.completes

    def _leading_to(self, after: P) -> Self:
        """Once a rule has changed its end."""
        return made(type(self), (self.before, self.move, after, self.account, (), ...))

    def _late_account(self) -> tuple[int, ...]:
        """For the step in which the game's half was played, if a question came before that."""
        return self.account

    def _move_in_words(self) -> str:
        return f"{self.move}."

    def _outcome_in_words(self) -> str:
        return ""

    def _rolls_by_time(self) -> tuple[list[Roll], list[Roll], list[Roll]]:
        """Split the rolls: those before the tongue or the bite, the turn's others, and the next turn's."""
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

    def _own_turn_in_words(self) -> str:
        """Tell the step, without any roll that it made for the next turn."""
        before: Any = self.before
        if isinstance(self.move, Answer):
            who = f"The {ORDINALS[before.seat]} player" if before.rules.seats > 1 else "The player"
            move = f"{before.question} {who} answers: {before.describe(self.move)}."
        else:
            move = self._move_in_words()
        early, late, _ = self._rolls_by_time()
        return " ".join(filter(None, [move, *map(str, early), self._outcome_in_words(), *map(str, late)]))

    def __str__(self) -> str:
        *_, next_turns = self._rolls_by_time()
        coming = [f"In turn {roll.turn}, {roll}" for roll in next_turns]
        return " ".join([self._own_turn_in_words(), *coming])

    def __repr__(self) -> str:
        return f"<turn: {self}>"


made = tuple.__new__  # From all the fields, in a third of the time that a NamedTuple's own call takes.
