"""A step's luck: the source of all its dice and tiles."""

from collections.abc import Sequence
from typing import Self

from numpy.random import Generator

from simlib.core.compiler.crossing import entry_point_with
from simlib.core.compiler.rng import below, draw

BY_KEY = -1  # In place of a fixed outcome, it says that the luck's key decides.


class Luck:
    """All the dice and tiles to come, as one key that is read by index. So asking twice changes nothing."""

    __slots__ = ("is_dealt", "key")

    # Whether the game is to ask `fixed_outcome` before each of its own draws. Only a search wants that.
    fixes_outcomes = False

    def __init__(self, key: int, is_dealt: bool = False) -> None:
        self.key = key
        self.is_dealt = is_dealt  # Whether this is the key that dealt the game, and so knows its piles.

    @classmethod
    def from_generator(cls, rng: Generator) -> Self:
        """Return luck that knows nothing of any game's future."""
        return cls(draw_key(rng))

    def fixed_outcome(self, probabilities: Sequence[float]) -> int:
        """Return the outcome that one of the game's own draws is to have, by its index, or else BY_KEY."""
        return BY_KEY

    def roll(self, stream: int, turn: int, number: int, faces: Sequence[object]) -> int:
        """Return the index of the face that comes up in a rule's roll of this number in this turn."""
        return draw_lot(self.key, stream, turn, number, len(faces))


def draw_key(rng: Generator) -> int:
    try:
        return int(rng.random() * 2**53)
    except AttributeError:
        raise ValueError(f"rng must be a numpy Generator, such as default_rng(1), not {rng!r:.80}") from None


@entry_point_with(check_types=False)
def draw_lot(key: int, stream: int, turn: int, number: int, count: int) -> int:
    """Return a number below `count`. It reads the key's negative indices, which no game's own draw does."""
    return below(draw(draw(draw(key, -2 - stream), turn), number), count)
