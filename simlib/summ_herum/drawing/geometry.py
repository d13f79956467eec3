"""Where everything lies on a board of any shape. The centre is (0, 0), and y runs down."""

from dataclasses import dataclass
from functools import cached_property
from math import cos, pi, sin, tau

from simlib.summ_herum.boards.board import Board
from simlib.summ_herum.moves import Place
from simlib.svg import Point

RING, SQUARE = 206, 27  # Radii, on a screen.
TO_HOMES, TO_EDGE = 75, 120  # From the ring.
EDGE = RING + TO_EDGE
HOME = 35  # The radius of a hive or a blossom.


def polar(radius: float, angle: float) -> Point:
    """An angle runs clockwise from the top."""
    return radius * sin(angle), -radius * cos(angle)


@dataclass(frozen=True)
class Geometry:
    board: Board
    ring: float = RING

    @classmethod
    def roomy(cls, board: Board) -> "Geometry":
        """With a ring so wide that no square or pocket has to shrink."""
        pockets = 2 * SQUARE + 8 + SQUARE * board.squares / (1.15 * pi) if board.pockets else 0
        return cls(board, max(RING, SQUARE * board.squares / (0.93 * pi), pockets))

    @property
    def size(self) -> float:
        """The radius of a square."""
        return min(float(SQUARE), 0.93 * pi * self.ring / self.board.squares)

    def angle(self, square: float) -> float:
        return tau * square / self.board.squares

    def square(self, square: int) -> Point:
        return polar(self.ring, self.angle(square))

    def pocket(self, square: int) -> Point:
        return polar(self.ring - 2 * self.size - 8, self.angle(square))

    @cached_property
    def _homes(self) -> list[Point]:
        """Hives, then blossoms: each beside its gate, and pushed along the rim until none overlap."""
        outside = self.ring + TO_HOMES
        gates, gap = [*self.board.hives, *self.board.blossoms], 2.2 * HOME / outside
        order = sorted(range(8), key=gates.__getitem__)
        angles = [self.angle(gates[home]) for home in order]
        for _ in range(60):
            for i in range(8):
                push = max(gap - (angles[i] + tau * (i == 0) - angles[i - 1]), 0) / 2
                angles[i - 1], angles[i] = angles[i - 1] - push, angles[i] + push
        return [polar(outside, angles[order.index(home)]) for home in range(8)]

    def point(self, place: Place, colour: int) -> Point:
        if isinstance(place, int):
            return self.square(place)
        if place in ("hive", "blossom"):
            return self._homes[colour + 4 * (place == "blossom")]
        return self.pocket(int(place.split()[1]))
