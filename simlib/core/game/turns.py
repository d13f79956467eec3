"""What came of a step."""

from dataclasses import dataclass, field
from types import EllipsisType
from typing import Any, Generic, Self, TypeVar

from simlib.core.game.script import Answer, Roll
from simlib.core.inputs.checks import ORDINALS

P = TypeVar("P")
M = TypeVar("M")


@dataclass(frozen=True)
class Turn(Generic[P, M]):
    """A move and what came of it. A rule's question breaks a turn into steps, and each is one of these."""

    before: P = field(repr=False)
    move: M
    after: P = field(repr=False)
    rolls: tuple[Roll, ...] = field(default=(), kw_only=True, repr=False, compare=False)  # Of typed rules.
    _whole: "Self | EllipsisType | None" = field(default=..., kw_only=True, repr=False, compare=False)

    @classmethod
    def _of(cls, fields: dict[str, object]) -> Self:
        """A frozen dataclass's own `__init__` would take as long as the rest of the step."""
        made = object.__new__(cls)
        object.__setattr__(made, "__dict__", fields)
        return made

    @property
    def whole(self) -> Self | None:
        """The turn that this step has completed, from its move to its last `after_turn`, if there is one."""
        return self if self._whole is ... else self._whole

    def _with(self, **fields: object) -> Self:
        return self._of(vars(self) | fields)

    def _leading_to(self, after: P) -> Self:
        """Once a rule has changed its end."""
        return self._of(vars(self) | {"after": after})

    def _outcome(self) -> dict[str, Any]:
        """The fields that tell what happened after the move, for the step in which it did."""
        return {}

    def _move_in_words(self) -> str:
        return f"{self.move}."

    def _outcome_in_words(self) -> str:
        return ""

    def __str__(self) -> str:
        before: Any = self.before
        if isinstance(self.move, Answer):
            who = f"The {ORDINALS[before.seat]} player" if before.rules.seats > 1 else "The player"
            move = f"{before.question} {who} answers: {before.describe(self.move)}."
        else:
            move = self._move_in_words()
        early = [str(roll) for roll in self.rolls if roll.hook == "after_move"]
        late = [str(roll) for roll in self.rolls if roll.hook != "after_move"]
        return " ".join(filter(None, [move, *early, self._outcome_in_words(), *late]))
