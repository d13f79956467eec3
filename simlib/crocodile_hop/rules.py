"""The pieces of Crocodile Hop, the rules that a study can change, and the named sets of those rules."""

from dataclasses import dataclass
from enum import IntEnum
from types import MappingProxyType
from typing import TYPE_CHECKING

from simlib.core.rules.house import House
from simlib.core.rules.rules import RulesOf, house_field, rule

if TYPE_CHECKING:
    from simlib.crocodile_hop.moves import Move  # noqa: F401
    from simlib.crocodile_hop.positions import (
        Position,  # noqa: F401
        Turn,  # noqa: F401
    )

ROWS = 6  # The pond has a row for each rank.
COLUMNS = 4
CELLS = ROWS * COLUMNS
RANKS = ("ace", "2", "3", "4", "5", "null")
POINTS = (3, 2, 4, 1)  # What each frog is worth, in suit order.
PERFECT = 10  # The points of all four frogs.
WIN = 9  # The points that win the standard game.
MAX_PILE = 9
MAX_BONUS = 10_000  # The most points that typed rules may add or take away.
VERDICTS = ("disaster", "loss", "neither", "win", "perfect")


class Suit(IntEnum):
    """A suit. Each suit has one frog, so a suit also names a frog."""

    SUNS = 0
    MOONS = 1
    CROWNS = 2
    ARMS = 3

    def __str__(self) -> str:
        return self.name.lower()

    def __repr__(self) -> str:
        return f"Suit.{self.name}"


EACH_FROG = tuple(Suit)  # A tuple is quicker to loop over than the enum.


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
    house: House = house_field()  # noqa: RUF009

    def __post_init__(self) -> None:
        super().__post_init__()
        for hook in self.house.hooks.before_roll:
            raise ValueError(f"{hook.rule} has a before_roll, but Crocodile Hop has no roll: use before_move")
        if self.thrill_seeker and self.pads_out != 2:
            raise ValueError(f"thrill_seeker takes out 2 pads, so pads_removed cannot be {self.pads_removed}")
        if self.lasting_pads < len(Suit):
            raise ValueError(
                f"pads_removed is {self.pads_removed}, so with piles of {self.pile_size} only "
                f"{self.lasting_pads} pads would last, and the frogs need 4: remove fewer, or lower pile_size"
            )

    def verdict(self, score: int, bonus: int = 0) -> str:
        """Return the rulebook's word for a score, which goes by how far the score falls short of a win.

        A win with all four frogs is perfect. `bonus` is the part of the score that is not theirs.
        """
        shortfall = self.points_to_win - score
        if shortfall <= 0:
            return "perfect" if score - bonus == PERFECT else "win"
        return VERDICTS[max(VERDICTS.index("win") - shortfall, 0)]

    @property
    def pads_out(self) -> int:
        """The number of pads that are taken out at the start, whether it is given or the usual one."""
        if self.pads_removed is not None:
            return self.pads_removed
        return 2 if self.thrill_seeker else 1

    @property
    def lasting_pads(self) -> int:
        """The number of pads that are left when the game ends."""
        return CELLS - self.pads_out - 2 * self.pile_size


# The game's levels. Each is the one before with one rule changed, and is harder.
PRESETS = MappingProxyType(
    {
        "very easy": Rules(pile_size=7),
        "easy": Rules(pile_size=8),
        "normal": Rules(),
        "hard": Rules(thrill_seeker=True),
        "very hard": Rules(thrill_seeker=True, diagonals=False),
    }
)
