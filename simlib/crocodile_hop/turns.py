"""What came of a move."""

from typing import TYPE_CHECKING, Self

from simlib.core.game import turns
from simlib.crocodile_hop.moves import Move
from simlib.crocodile_hop.rules import EACH_FROG, Suit

if TYPE_CHECKING:
    from simlib.crocodile_hop.positions import Position

_FATES = {"eaten": "is eaten", "water": "is lost", "rule": "leaves the pond"}


class Turn(turns.Turn["Position", Move]):
    """A move and what came of it. Its `account` is the frog that was eaten, or NOBODY."""

    __slots__ = ()

    @property
    def lost(self) -> dict[Suit, str]:
        """Each frog lost in this turn, and how: "eaten", "water", or by a house "rule"."""
        lost = self.after._lost & ~self.before._lost
        return {frog: self._fate_of(frog) for frog in EACH_FROG if lost >> 8 * frog & 1} if lost else {}

    def _fate_of(self, lost: int) -> str:
        if lost in self.account:
            return "eaten"
        move = self.move
        return "water" if isinstance(move, Move) and move.frog == lost and move.landing is None else "rule"

    def _leading_to(self, after: "Position") -> Self:
        if after._is_mid_turn and after.face_up[self.move.pile] != self.before.face_up[self.move.pile]:
            raise ValueError("a position without the played tile on top of its pile. Move it in after_turn")
        return super()._leading_to(after)

    def _move_in_words(self) -> str:
        return f"The {self.before.describe(self.move)}."

    def _outcome_in_words(self) -> str:
        words = [f"The {frog} frog {_FATES[how]}." for frog, how in self.lost.items()]
        if self.before._lost & ~self.after._lost:
            back = [frog for frog in Suit if self.after.frogs[frog] and not self.before.frogs[frog]]
            words += [f"The {frog} frog is back in the pond." for frog in back]
        if gain := self.after.bonus - self.before.bonus:
            words.append(f"The bonus {'rises' if gain > 0 else 'falls'} to {self.after.bonus}.")
        return " ".join(words)
