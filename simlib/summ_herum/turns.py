"""What came of a move."""

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from simlib.core.game import turns
from simlib.core.inputs.checks import ORDINALS
from simlib.summ_herum.moves import Move
from simlib.summ_herum.places import Place

if TYPE_CHECKING:
    from simlib.summ_herum.positions import Position


@dataclass(frozen=True)
class Turn(turns.Turn["Position", Move]):
    """A move and what came of it."""

    face: str | None = None  # None if the game was won before the frog could move.
    victim: int | None = None  # The seat that lost a bee,
    _square: int | None = field(default=None, repr=False)  # and where the tongue stopped, if it has moved.

    @property
    def captured_to(self) -> Place | None:
        """Where the captured bee went, if there was one."""
        if self.victim is None or self._square is None:
            return None
        left: list[Place] = [self._square]  # The places that the victim's bees left,
        reached: list[Place] = []  # and any that one flew to.
        move = self.move
        if isinstance(move, Move) and self.victim == self.before.seat and move.start is not None:
            left.append(move.start)
            reached.append(move.end)  # type: ignore[arg-type]
        now, then = self.after.bees[self.victim], self.before.bees[self.victim]
        arrivals = Counter([*now, *left]) - Counter([*then, *reached])
        return next((place for place in arrivals if place not in ("hive", self._square)), "hive")

    def _leading_to(self, after: "Position") -> Self:
        face = {"face": after.face} if after._is_mid_turn else {}
        return self._of(vars(self) | {"after": after} | face)

    def _outcome(self) -> dict[str, Any]:
        return (
            {}
            if self.move.frog_first
            else {"face": self.face, "victim": self.victim, "_square": self._square}
        )

    def _move_in_words(self) -> str:
        before = self.before
        roll = f"The {ORDINALS[before.seat]} player rolls {before._roll_in_words()}"
        return f"{roll}: {before.describe(self.move)}."

    def _outcome_in_words(self) -> str:
        if self.face is None:
            return ""
        if self._square is None:
            return f"The frog die shows {self.face}."
        if self.face == "black":
            return "The frog sleeps."
        capture = "" if self.victim is None else f" and captures a bee of the {ORDINALS[self.victim]} player"
        return f"On {self.face} the tongue moves to square {self._square}{capture}."
