"""Cells, suits and moves, as people give and read them, and as the engine's numbers."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from simlib.core.inputs.checks import check_int, check_list, short_repr
from simlib.crocodile_hop.engine import NOWHERE, POND
from simlib.crocodile_hop.rules import CELLS, COLUMNS, RANKS, ROWS, Suit

Cell = tuple[int, int]  # (row, column)
CellLike = Sequence[int] | str  # A cell, or a pad's name such as "3 of moons".

# These two are indexed by the engine's numbers. The last entries are for NOWHERE and NOBODY.
CELL_AT: tuple[Cell | None, ...] = (*(divmod(cell, COLUMNS) for cell in range(CELLS)), None)
FROG_AT: tuple[Suit | None, ...] = (*Suit, None)

# Most cells that a rule gives are the very objects that it was given, and need no checking.
_NUMBERS_BY_ID = {id(cell): number for number, cell in enumerate(CELL_AT)}
_PAD_NAME = re.compile(rf"(?:the )?(?P<rank>{'|'.join(RANKS)}) of (?P<suit>sun|moon|crown|arm)s?")


class Move(NamedTuple):
    """A turn's choice: the pile whose tile is played, the frog that hops, and where it lands.

    `landing` is (row, column), or None for the water. `frog` is None in a turn with no hop.
    """

    pile: int
    frog: Suit | None
    landing: Cell | None


# A move's code has a byte for each of its fields, as in `engine.MOVE`.
MOVES = {
    pile | frog << 8 | landing << 16: Move(pile, FROG_AT[frog], CELL_AT[landing])
    for pile, frog, landing in product(range(2), range(len(FROG_AT)), range(len(CELL_AT)))
}
ALL_MOVES = tuple(MOVES.values())
MOVE_CODES = {move: code for code, move in MOVES.items()}


@lru_cache(maxsize=1_024)
def cells_in(mask: int) -> tuple[Cell, ...]:
    """Return the cells of a mask, in the order of their numbers."""
    return tuple([cell for number, cell in enumerate(CELL_AT) if cell and mask >> number & 1])


def parse_cells(field: str, given: Iterable[object], suits: int, pads: int = POND) -> list[int]:
    """Return each cell's number, and NOWHERE for None. Each must be among `pads`, and come once."""
    cells: list[int] = []
    for entry in given:
        cell = NOWHERE if entry is None else parse_cell(field, entry, suits)
        if cell != NOWHERE and (cell in cells or not pads >> cell & 1):
            name = repr(entry) if isinstance(entry, str) else CELL_AT[cell]
            fault = " twice" if cell in cells else ", where there is no pad"
            raise ValueError(f"{field} has {name}{fault}")
        cells.append(cell)
    return cells


def parse_cell(field: str, given: object, suits: int) -> int:
    """Return the number of a cell that a user gives. `suits` says where each name lies."""
    if given is not None and id(given) in _NUMBERS_BY_ID:
        return _NUMBERS_BY_ID[id(given)]
    if isinstance(given, str):
        return _parse_pad_name(field, given, suits)
    row, column = check_list(f"a cell of {field}", given, 2)
    row = check_int(f"a row of {field}", row, 0, ROWS - 1)
    column = check_int(f"a column of {field}", column, 0, COLUMNS - 1)
    return row * COLUMNS + column


def _parse_pad_name(field: str, given: str, suits: int) -> int:
    """Return the number of the cell that a name such as "3 of moons" means."""
    name = _PAD_NAME.fullmatch(" ".join(given.lower().split()))
    if not name:
        raise ValueError(
            f'{field} has {short_repr(given)}, which is no pad. A name is like "3 of '
            'moons", with a rank from '
            f"{', '.join(RANKS)} and a suit from {', '.join(map(str, Suit))}"
        )
    row_start = RANKS.index(name["rank"]) * COLUMNS
    suit = parse_suit(field, name["suit"] + "s")
    return next(cell for cell in range(row_start, row_start + COLUMNS) if suits >> 2 * cell & 3 == suit)


def parse_suit(field: str, suit: object) -> int:
    """Return the number of a suit that a user gives as a `Suit`, a name or a number."""
    if type(suit) is Suit:
        return int(suit)
    if isinstance(suit, str) and suit.upper() in Suit.__members__:
        return int(Suit[suit.upper()])
    return check_int(field, suit, 0, 3)


def pack_suits(rows: object) -> int:
    """Pack the suits that a user gives for each row of the pond, as in `View.suits`."""
    suits: list[int] = []
    for row in check_list("suits", rows, ROWS):
        row_suits = [
            parse_suit("a suit of suits", suit) for suit in check_list("a row of suits", row, COLUMNS)
        ]
        if len(set(row_suits)) != COLUMNS:
            raise ValueError(f"a row of suits must hold each suit once, not {short_repr(row)}")
        suits += row_suits
    return sum(suit << 2 * cell for cell, suit in enumerate(suits))


@lru_cache(maxsize=64)
def unpack_suits(suits: int) -> tuple[tuple[Suit, ...], ...]:
    """Return the suit of each cell, by row and column."""
    by_cell = [Suit(suits >> 2 * cell & 3) for cell in range(CELLS)]
    return tuple(tuple(by_cell[start : start + COLUMNS]) for start in range(0, CELLS, COLUMNS))
