"""The pieces of Crocodile Hop, and the rules that a study can change."""

from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING

from simlib.core.rules.house import House
from simlib.core.rules.rules import RulesOf, house_rules, rule

if TYPE_CHECKING:
    from simlib.crocodile_hop.moves import Move  # noqa: F401
    from simlib.crocodile_hop.positions import (
        Position,  # noqa: F401
        Turn,  # noqa: F401
    )

ROWS, COLUMNS = 6, 4
CELLS = ROWS * COLUMNS
RANKS = ("ace", "2", "3", "4", "5", "null")
POINTS = (3, 2, 4, 1)
PERFECT, WIN = 10, 9
MAX_PILE, MAX_BONUS = 9, 10_000
VERDICTS = ("disaster", "loss", "neither", "win", "perfect")


class Suit(IntEnum):
    """A suit, and so its frog."""

    SUNS = 0
    MOONS = 1
    CROWNS = 2
    ARMS = 3

    def __str__(self) -> str:
        return self.name.lower()

    def __repr__(self) -> str:
        return f"Suit.{self.name}"


EACH_FROG = tuple(Suit)  # Which is quicker to loop over.


@dataclass(frozen=True, kw_only=True, repr=False)
class Rules(RulesOf["Rules", "Position", "Move", "Turn"]):
    """Crocodile Hop's variant, rulings and house rules. The defaults are the standard game."""

    thrill_seeker: bool = rule(False, "Two pads are taken out at the start, not one")
    lap: bool = rule(True, "A 4 sideways may land on the frog's own pad (C1)")
    doomed_pad_is_water: bool = rule(False, "The pad that a tile eats is water for that tile (C2)")
    water_per_tile: bool = rule(False, "A tile with no pad in reach always allows water (C3)")
    lone_frog_hops: bool = rule(False, "The only frog alive does not rest (C5)")
    pile_size: int = rule(9, "Tiles in each pile", (1, MAX_PILE))
    frogs_rest: bool = rule(True, "The frog that hopped last must rest")
    diagonals: bool = rule(True, "Frogs may hop diagonally")
    wrap: bool = rule(True, "The pond wraps round at its edges")
    pads_removed: int | None = rule(None, "Pads taken out at the start, in place of one", (0, 6))
    points_to_win: int = rule(WIN, "The score that wins", (1, 100))
    house: House = house_rules()  # noqa: RUF009

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.thrill_seeker and self.pads_out != 2:
            raise ValueError(f"thrill_seeker takes out 2 pads, so pads_removed cannot be {self.pads_removed}")
        if self.lasting_pads < len(Suit):
            raise ValueError(
                f"pads_removed is {self.pads_removed}, so with piles of {self.pile_size} only "
                f"{self.lasting_pads} pads would last, and the frogs need 4: remove fewer, or lower pile_size"
            )

    def verdict(self, score: int, bonus: int = 0) -> str:
        """The rulebook's words, which go by how far a score falls short.

        A win with all four frogs is perfect. `bonus` is the part of the score that is not theirs.
        """
        if score >= self.points_to_win:
            return "perfect" if score - bonus == PERFECT else "win"
        return VERDICTS[max(score - self.points_to_win + 3, 0)]

    @property
    def pads_out(self) -> int:
        """The pads taken out at the start, whether given or the usual number."""
        return 1 + self.thrill_seeker if self.pads_removed is None else self.pads_removed

    @property
    def lasting_pads(self) -> int:
        """The pads that are left when the game ends."""
        return CELLS - self.pads_out - 2 * self.pile_size
