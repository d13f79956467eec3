"""Where things lie in the picture, and the way that a hop takes."""

from typing import NamedTuple

from simlib.crocodile_hop.engine import NULL, hops
from simlib.crocodile_hop.moves import Cell
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import COLUMNS, ROWS
from simlib.svg import Point

STEP = 88
WIDTH, HEIGHT = COLUMNS * STEP, ROWS * STEP
PILES: tuple[Point, ...] = ((WIDTH + 76, 208), (WIDTH + 76, 356))


def centre(cell: Cell) -> Point:
    return (cell[1] + 0.5) * STEP, (cell[0] + 0.5) * STEP


class Route(NamedTuple):
    """A hop in a straight line, as if the pond were laid out again beyond each edge."""

    start: Cell
    down: int
    right: int

    @property
    def landing(self) -> Cell:
        return (self.start[0] + self.down) % ROWS, (self.start[1] + self.right) % COLUMNS

    @property
    def ponds(self) -> list[Point]:
        """The shifts that bring each stretch of the hop into sight. One means that it does not wrap."""
        rows, columns = (self.start[0] + self.down) // ROWS, (self.start[1] + self.right) // COLUMNS
        return [
            (-column * WIDTH, -row * HEIGHT)
            for row in range(min(rows, 0), max(rows, 0) + 1)
            for column in range(min(columns, 0), max(columns, 0) + 1)
        ]


def routes(position: Position, pile: int, frog: int) -> dict[Cell, Route]:
    """The plainest route to each cell that this frog can reach with this tile, whatever lies there."""
    start, tile = position.frogs[frog], position.face_up[pile]
    return _plainest(position, start, tile[0]) if start and tile else {}


def route_to(position: Position, pile: int, frog: int, landing: Cell) -> Route:
    """A hop that a rule adds may be of another distance, or not even in a straight line."""
    start = position.frogs[frog]
    assert start
    direct = Route(start, landing[0] - start[0], landing[1] - start[1])
    return (_plainest(position, start, NULL) | routes(position, pile, frog)).get(landing, direct)


def _plainest(position: Position, start: Cell, rank: int) -> dict[Cell, Route]:
    number = start[0] * COLUMNS + start[1]
    found = [Route(start, down, right) for down, right, _ in hops(position.rules, number, rank)]
    return {route.landing: route for route in sorted(found, key=lambda route: len(route.ponds))[::-1]}
