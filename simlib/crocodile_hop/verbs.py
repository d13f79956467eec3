"""The verbs with which a typed rule hops a frog as the game itself would, and asks for a hop's routes.

`Position` has a method for each, which says what it does. Here they work on packed positions.
"""

from collections.abc import Iterable
from typing import NamedTuple

from simlib.core.game.positions import Packed
from simlib.core.inputs.checks import short_repr
from simlib.crocodile_hop.changes import apply_changes, check_added_move, parse_hop
from simlib.crocodile_hop.engine import compiled_rules, hops, hops_of_distances
from simlib.crocodile_hop.moves import CELL_AT, Cell
from simlib.crocodile_hop.packed import ENDED, FACE_UP, FROGS, water_landings
from simlib.crocodile_hop.rules import COLUMNS, ROWS, Rules, Suit

Route = tuple[Cell, ...]


class Hop(NamedTuple):
    """The event of a frog's hop. A `landing` of None is the water."""

    frog: Suit
    start: Cell
    landing: Cell | None


def moved(rules: Rules, packed: Packed, given: object) -> tuple[Packed, list[Hop]]:
    """Return the position after a move's hop, and the events. The move's tile is not played."""
    if not isinstance(given, tuple) or len(given) != 3:
        raise ValueError(f"moved takes a Move(pile, frog, landing), not {short_repr(given)}")
    if packed[ENDED]:
        return packed, []
    frog, landing = parse_hop(packed, *given[1:])
    if frog is None:
        return packed, []
    frogs = [CELL_AT[cell] for cell in packed[FROGS].to_bytes(4, "little")]
    start = frogs[frog]
    assert start
    frogs[frog] = landing
    return apply_changes(rules, packed, frogs, resting=frog), [Hop(frog, start, landing)]


def routes(rules: Rules, packed: Packed, given: object) -> tuple[Route, ...]:
    pile, frog, landing = check_added_move(packed, given)
    if frog is None:
        return ()
    start = packed[FROGS] >> 8 * frog & 0xFF
    tile = packed[FACE_UP + pile]
    if landing:
        ends = 1 << CELL_AT.index(landing)
    else:
        ends = water_landings(compiled_rules(rules), packed, int(frog), tile)

    def routes_among(some_hops: Iterable[tuple[int, int, int]]) -> list[Route]:
        return [_cells_on_way(start, down, right) for down, right, end in some_hops if ends >> end & 1]

    with_tile = routes_among(hops(rules, start, tile // COLUMNS))
    return tuple(with_tile or routes_among(hops_of_distances(rules, start, range(1, ROWS + 1))))


def _cells_on_way(start: int, down: int, right: int) -> Route:
    row, column = divmod(start, COLUMNS)
    distance = max(abs(down), abs(right))
    steps = range(1, distance + 1)
    return tuple(
        ((row + down // distance * step) % ROWS, (column + right // distance * step) % COLUMNS)
        for step in steps
    )
