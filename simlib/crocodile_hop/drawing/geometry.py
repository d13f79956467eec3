"""Where things lie in the picture, and the route that a hop takes. The pond's top left corner is (0, 0)."""

from typing import NamedTuple

from simlib.crocodile_hop.engine import NULL, hops
from simlib.crocodile_hop.moves import Cell
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import COLUMNS, ROWS
from simlib.svg import Point

CELL_SIZE = 88
WIDTH = COLUMNS * CELL_SIZE  # The width and the height are those of the pond.
HEIGHT = ROWS * CELL_SIZE
BANK_X = WIDTH + 76  # The middle of the bank, which is the strip to the right of the pond.
PILES: tuple[Point, ...] = ((BANK_X, 208), (BANK_X, 356))  # The centre of each pile.


def centre(cell: Cell) -> Point:
    row, column = cell
    return (column + 0.5) * CELL_SIZE, (row + 0.5) * CELL_SIZE


class Route(NamedTuple):
    """A hop in a straight line, as if the pond were laid out again beyond each edge."""

    start: Cell
    down: int  # The number of rows that it goes down.
    right: int  # The number of columns that it goes to the right.

    @property
    def landing(self) -> Cell:
        row, column = self.start
        return (row + self.down) % ROWS, (column + self.right) % COLUMNS

    @property
    def shifts(self) -> list[Point]:
        """The shifts that bring each copy of the pond that the hop may cross back over the real one."""
        row, column = self.start
        ponds_down = (row + self.down) // ROWS
        ponds_right = (column + self.right) // COLUMNS
        return [
            (-right * WIDTH, -down * HEIGHT)
            for down in range(min(ponds_down, 0), max(ponds_down, 0) + 1)
            for right in range(min(ponds_right, 0), max(ponds_right, 0) + 1)
        ]

    @property
    def wraps(self) -> bool:
        """Whether the hop crosses an edge of the pond."""
        return len(self.shifts) > 1


def routes(position: Position, pile: int, frog: int) -> dict[Cell, Route]:
    """Return the simplest route to each cell that this frog can reach with this tile, whatever lies there."""
    start = position.frogs[frog]
    tile = position.face_up[pile]
    if start is None or tile is None:
        return {}
    rank, _ = tile
    return _simplest_routes(position, start, rank)


def route_to(position: Position, pile: int, frog: int, landing: Cell) -> Route:
    """Return the route of a hop, even of one that a typed rule has added.

    Such a hop may be of another distance than the tile's, or not even along a row, a column or a diagonal.
    """
    start = position.frogs[frog]
    assert start
    straight_routes = _simplest_routes(position, start, NULL) | routes(position, pile, frog)
    if landing in straight_routes:
        return straight_routes[landing]
    return Route(start, landing[0] - start[0], landing[1] - start[1])


def _simplest_routes(position: Position, start: Cell, rank: int) -> dict[Cell, Route]:
    """Return, for each landing, the first of the routes to it that cross the fewest edges."""
    row, column = start
    all_routes = [
        Route(start, down, right) for down, right, _ in hops(position.rules, row * COLUMNS + column, rank)
    ]
    all_routes.sort(key=lambda route: len(route.shifts))
    # A later entry replaces an earlier one, so the simplest routes come last.
    return {route.landing: route for route in reversed(all_routes)}
