"""Where everything lies on a board of any shape. The centre is (0, 0), and y runs down."""

from dataclasses import dataclass
from functools import cached_property
from math import cos, pi, sin, tau

from simlib.summ_herum.boards.board import Board
from simlib.summ_herum.moves import Place
from simlib.svg import Point

RING = 206  # The radius of the ring on a screen.
SQUARE = 27  # The radius of a square, which is drawn as a circle, unless it has to shrink.
HOME = 35  # The radius of a home, which is a hive or a blossom.
TO_HOMES = 75  # The distance from the ring to the centres of the homes.
TO_EDGE = 120  # The distance from the ring to the edge of the board.
EDGE = RING + TO_EDGE

_SQUARES_SHARE = 0.93  # The squares cover at most this share of the ring's circumference.
_POCKETS_SHARE = 1.15  # This is the same for the pockets' circle, were there a pocket beside every square.
_POCKET_GAP = 8  # The gap between a square and its pocket.
_HOME_COUNT = 8
_PUSHING_ROUNDS = 60  # So many rounds are enough to push all homes apart.


def polar(radius: float, angle: float) -> Point:
    """Return the point at this distance from the centre. The angle is in radians, clockwise from the top."""
    return radius * sin(angle), -radius * cos(angle)


@dataclass(frozen=True)
class Geometry:
    """The layout of one board, on a ring of the radius `ring`."""

    board: Board
    ring: float = RING

    @classmethod
    def at_full_size(cls, board: Board) -> "Geometry":
        """Return a layout whose ring is so wide that no square or pocket has to shrink."""
        ring = max(RING, SQUARE * board.squares / (_SQUARES_SHARE * pi))
        if board.pockets:
            pockets_radius = SQUARE * board.squares / (_POCKETS_SHARE * pi)
            ring = max(ring, 2 * SQUARE + _POCKET_GAP + pockets_radius)
        return cls(board, ring)

    @property
    def size(self) -> float:
        """The radius of a square."""
        return min(float(SQUARE), _SQUARES_SHARE * pi * self.ring / self.board.squares)

    def angle(self, square: float) -> float:
        """Return the angle at which a square lies, as `polar` takes it."""
        return tau * square / self.board.squares

    def square(self, square: int) -> Point:
        """Return the centre of a square."""
        return polar(self.ring, self.angle(square))

    def pocket(self, square: int) -> Point:
        """Return the centre of the pocket beside a square, which lies inside the ring."""
        return polar(self.ring - 2 * self.size - _POCKET_GAP, self.angle(square))

    def point(self, place: Place, colour: int) -> Point:
        """Return the centre of any place. `colour` says whose hive or blossom is meant."""
        if isinstance(place, int):
            return self.square(place)
        if place == "hive":
            return self._homes[colour]
        if place == "blossom":
            return self._homes[len(self.board.hives) + colour]
        return self.pocket(int(place.removeprefix("pocket ")))

    @cached_property
    def _homes(self) -> list[Point]:
        """The centres of the hives and then the blossoms. Each lies as near to its gate as others allow."""
        radius = self.ring + TO_HOMES
        gates = [*self.board.hives, *self.board.blossoms]
        clockwise = sorted(range(_HOME_COUNT), key=gates.__getitem__)
        angles = [self.angle(gates[home]) for home in clockwise]
        _push_apart(angles, min_gap=2.2 * HOME / radius)
        return [polar(radius, angles[clockwise.index(home)]) for home in range(_HOME_COUNT)]


def _push_apart(angles: list[float], min_gap: float) -> None:
    """Move neighbours among these ascending angles away from each other until they are `min_gap` apart."""
    for _ in range(_PUSHING_ROUNDS):
        for i in range(len(angles)):
            # The first angle follows the last, a full circle later.
            angle = angles[i] + tau if i == 0 else angles[i]
            push = max(min_gap - (angle - angles[i - 1]), 0) / 2
            angles[i - 1] -= push
            angles[i] += push
