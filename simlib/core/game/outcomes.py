"""All that a move may lead to, found by stepping it once for each way in which its draws may fall."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from simlib.core.game.luck import DRAWN, Luck
from simlib.core.game.positions import AnyRuled
from simlib.core.game.step import AnyTurn, step

# The outcomes that are supposed, in the order in which the step meets them; their chance; and the room, which
# is into how many branches it may still be split.
Branch = tuple[tuple[int, ...], float, int]


def outcomes(
    position: AnyRuled,
    move: Any,
    key: int,
    room: int,
    own_room: int | None = None,
    to_next_move: bool = False,
) -> Iterator[tuple[AnyTurn, float, int]]:
    """Up to `room` steps, each with its chance and its share of the room.

    What there is no room to try in full is sampled, by `key`. Each of the game's own draws is split into at
    most `own_room` branches, if that is given.
    Unless `to_next_move`, they stop before the next turn's `before_move`.
    """
    luck = _Supposing(key, room, own_room or room)
    while luck.branches:
        luck.draws, luck.chance, luck.room = luck.branches.pop()
        luck.read = 0
        turn = step(position, move, luck, to_next_move)
        yield turn, luck.chance, luck.room


class _Supposing(Luck):
    """It follows one branch. At each new draw it takes one outcome, and leaves the others for later."""

    __slots__ = ("branches", "chance", "draws", "own_room", "read", "room", "supposes")

    draws: tuple[int, ...]
    chance: float
    room: int
    read: int  # How many of the draws the step has met.

    def __init__(self, key: int, room: int, own_room: int) -> None:
        self.key = key
        self.is_dealt = False
        self.own_room = own_room
        self.supposes = own_room > 1
        self.branches: list[Branch] = [((), 1.0, room)]

    def suppose(self, odds: Sequence[float]) -> int:
        return self._outcome(odds, min(self.room, self.own_room))

    def _outcome(self, odds: Sequence[float], most_branches: int) -> int:
        if self.read == len(self.draws):
            (outcome, chance), *others = self._ways(odds, most_branches)
            self.room //= 1 + len(others)
            for other, its_chance in others:
                self.branches.append(((*self.draws, other), self.chance * its_chance, self.room))
            self.draws, self.chance = (*self.draws, outcome), self.chance * chance
        self.read += 1
        return self.draws[self.read - 1]

    def roll(self, stream: int, turn: int, number: int, faces: Sequence[object]) -> int:
        face = self._outcome(_odds_of(faces) if self.read == len(self.draws) else (), self.room)
        return super().roll(stream, turn, number, faces) if face == DRAWN else face

    def _ways(self, odds: Sequence[float], most: int) -> list[tuple[int, float]]:
        possible = [(outcome, chance) for outcome, chance in enumerate(odds) if chance]
        if len(possible) <= most:
            return possible
        if most == 1:
            return [(DRAWN, 1.0)]
        ends, offset = list(accumulate(odds))[:-1], self.key % 1_009 / 1_009
        return [(bisect(ends, (i + offset) / most), 1 / most) for i in range(most)]


def _odds_of(faces: Sequence[object]) -> list[float]:
    """A number or a word that is on several faces is tried once, as the first of them."""
    odds, first = [0.0] * len(faces), dict[object, int]()
    for i, face in enumerate(faces):
        odds[first.setdefault(face, i) if type(face) in (int, str) else i] += 1 / len(faces)
    return odds
