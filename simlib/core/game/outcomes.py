"""All that a move may lead to, found by stepping it once for each way in which its draws may fall."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from simlib.core.game.luck import DRAWN, Luck
from simlib.core.game.positions import AnyRuled
from simlib.core.game.step import AnyTurn, step


class Branch(NamedTuple):
    draws: tuple[int, ...]  # The outcomes that are supposed, in the order in which the step meets them.
    chance: float
    room: int  # Into how many branches it may still be split.


def outcomes(
    position: AnyRuled, move: Any, key: int, room: int, own_draws: bool = True, to_next_move: bool = False
) -> Iterator[tuple[AnyTurn, float, int]]:
    """Up to `room` steps, each with its chance and its share of the room.

    What there is no room to try in full is sampled, by `key`. So are the game's `own_draws`, if not wanted.
    Unless `to_next_move`, they stop before the next turn's `before_move`.
    """
    branches = [Branch((), 1.0, room)]
    while branches:
        luck = _Supposing(key, own_draws, branches)
        turn = step(position, move, luck, to_next_move)
        yield turn, luck.chance, luck.room


class _Supposing(Luck):
    """It follows the last of the branches. At each new draw it takes one outcome, and adds the others."""

    __slots__ = ("_branches", "_draws", "_read", "chance", "room", "supposes")

    def __init__(self, key: int, own_draws: bool, branches: list[Branch]) -> None:
        self.key, self.is_dealt, self.supposes = key, False, own_draws
        self._draws, self.chance, self.room = branches.pop()
        self._branches, self._read = branches, 0

    def suppose(self, odds: Sequence[float]) -> int:
        if self._read == len(self._draws):
            (outcome, chance), *others = self._ways(odds)
            self.room //= 1 + len(others)
            for other, its_chance in others:
                self._branches.append(Branch((*self._draws, other), self.chance * its_chance, self.room))
            self._draws, self.chance = (*self._draws, outcome), self.chance * chance
        self._read += 1
        return self._draws[self._read - 1]

    def roll(self, stream: int, turn: int, number: int, faces: int) -> int:
        face = self.suppose([1 / faces] * faces)
        return super().roll(stream, turn, number, faces) if face == DRAWN else face

    def _ways(self, odds: Sequence[float]) -> list[tuple[int, float]]:
        possible = [(outcome, chance) for outcome, chance in enumerate(odds) if chance]
        if len(possible) <= self.room:
            return possible
        if self.room == 1:
            return [(DRAWN, 1.0)]
        ends, offset = list(accumulate(odds))[:-1], self.key % 1_009 / 1_009
        return [(bisect(ends, (i + offset) / self.room), 1 / self.room) for i in range(self.room)]
