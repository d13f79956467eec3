"""Where a step's chance comes from: a seed's own game, a generator that knows nothing, or a supposition."""

from collections.abc import Sequence
from typing import Self

from numpy.random import Generator

from simlib.core.compiler.crossing import entry_with
from simlib.core.compiler.rng import below, draw

DRAWN = -1  # In place of a supposed outcome: the key decides.


class Luck:
    """All the dice and tiles to come, as one key that is read by index. So asking twice changes nothing."""

    __slots__ = ("is_dealt", "key")
    supposes = False

    def __init__(self, key: int, is_dealt: bool = False) -> None:
        self.key = key
        self.is_dealt = is_dealt  # Whether the key is the one that dealt this game.

    @classmethod
    def blind(cls, rng: Generator) -> Self:
        return cls(key_from(rng))

    def suppose(self, odds: Sequence[float]) -> int:
        """The outcome of one of the game's own draws, with these odds. It is asked only if `supposes`."""
        return DRAWN

    def roll(self, stream: int, turn: int, number: int, faces: Sequence[object]) -> int:
        """Which face comes up in a rule's roll, by its index."""
        return lot(self.key, stream, turn, number, len(faces))


def key_from(rng: Generator) -> int:
    try:
        return int(rng.random() * 2**53)
    except AttributeError:
        raise ValueError(f"rng must be a numpy Generator, such as default_rng(1), not {rng!r:.80}") from None


@entry_with(check_types=False)
def lot(key: int, stream: int, turn: int, number: int, n: int) -> int:
    """A number below `n`. The game's own draws take the key's indices from 0 up, and these go down."""
    return below(draw(draw(draw(key, -2 - stream), turn), number), n)
