"""What can happen in a turn of Summ herum, whether the game does it or a typed rule's verb."""

from collections.abc import Callable
from dataclasses import dataclass

from simlib.core.inputs.checks import ORDINALS
from simlib.summ_herum.moves import Place, describe_place

Namer = Callable[[int], str]  # It gives the words for the player in a seat.


def name_by_seat(seat: int) -> str:
    return f"the {ORDINALS[seat]} player"


@dataclass(frozen=True, slots=True)
class Flight:
    seat: int
    start: Place
    end: Place

    def in_words(self, name_of: Namer = name_by_seat) -> str:
        way = f"from {describe_place(self.start)} to {describe_place(self.end)}"
        return f"A bee of {name_of(self.seat)} flies {way}."


@dataclass(frozen=True, slots=True)
class Sweep:
    """A move of the tongue, on a face that wakes the frog. Any capture follows it as an event of its own."""

    face: str
    stop: int
    clockwise: bool = True

    def in_words(self, name_of: Namer = name_by_seat) -> str:
        way = "" if self.clockwise else " anticlockwise"
        return f"On {self.face} the tongue moves{way} to square {self.stop}."


@dataclass(frozen=True, slots=True)
class Capture:
    seat: int  # The seat that loses the bee.
    place: Place
    goes_to: Place

    def in_words(self, name_of: Namer = name_by_seat) -> str:
        caught = f"A bee of {name_of(self.seat)} is captured on {describe_place(self.place)}"
        return (
            f"{caught}."
            if self.goes_to == "hive"
            else f"{caught}, and goes to {describe_place(self.goes_to)}."
        )


@dataclass(frozen=True, slots=True)
class DieSet:
    """A rule has decided what one of this turn's dice shows, so `before_roll` must not take it up again."""

    field: int  # The die's index in a packed position.

    def in_words(self, name_of: Namer = name_by_seat) -> str:
        return ""


Event = Flight | Sweep | Capture | DieSet
