"""What came of a move."""

from collections import Counter
from typing import TYPE_CHECKING, Self

from simlib.core.game import turns
from simlib.core.inputs.checks import ORDINALS
from simlib.summ_herum.boards.board import FACES
from simlib.summ_herum.frames import FACE
from simlib.summ_herum.moves import Move
from simlib.summ_herum.places import Place

if TYPE_CHECKING:
    from simlib.summ_herum.positions import Position


_FACES: tuple[str | None, ...] = (*FACES, None)
_SEATS = (0, 1, 2, 3, None)


class Turn(turns.Turn["Position", Move]):
    """A move and what came of it. Its `account` is the face, the victim, and the tongue's square or -1."""

    __slots__ = ()

    @property
    def face(self) -> str | None:
        """The frog die. None if the game was won before the frog could move."""
        return _FACES[self.account[0]] if self.account else None

    @property
    def victim(self) -> int | None:
        """The seat that lost a bee."""
        return _SEATS[self.account[1]] if self.account else None

    @property
    def _square(self) -> int | None:
        """Where the tongue stopped, once it has had its go. A rule may have moved it since."""
        return self.account[2] if self.account and self.account[2] >= 0 else None

    @property
    def captured_to(self) -> Place | None:
        """Where the captured bee went, if there was one."""
        if self.victim is None or self._square is None:
            return None
        left: list[Place] = [self._square]  # The places that the victim's bees left,
        reached: list[Place] = []  # and any that one flew to.
        move = self.move
        if (
            isinstance(move, Move)
            and self.victim == self.before.seat
            and move.start is not None
            and move.end is not None
        ):
            left.append(move.start)
            reached.append(move.end)
        now, then = self.after.bees[self.victim], self.before.bees[self.victim]
        arrivals = Counter([*now, *left]) - Counter([*then, *reached])
        return next((place for place in arrivals if place not in ("hive", self._square)), "hive")

    def _leading_to(self, after: "Position") -> Self:
        before, move, _, account, _, _ = self
        if account[2] < 0:
            account = (after._frame[FACE], *account[1:])
        return turns.made(type(self), (before, move, after, account, (), ...))

    def _late_account(self) -> tuple[int, ...]:
        return () if self.move.frog_first else self.account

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
