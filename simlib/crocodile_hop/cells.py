"""Cells and suits as people give them, checked and turned into the engine's numbers."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from simlib.core.inputs.checks import brief, listed, whole
from simlib.crocodile_hop.engine import NOWHERE, POND
from simlib.crocodile_hop.rules import CELLS, COLUMNS, RANKS, ROWS, Suit

Cell = tuple[int, int]
CellLike = Sequence[int] | str  # (row, column), or a pad's name such as "3 of moons".


CELL_AT: tuple[Cell | None, ...] = (*(divmod(cell, COLUMNS) for cell in range(CELLS)), None)
_NUMBERS = {id(cell): number for number, cell in enumerate(CELL_AT)}  # Most cells that come back are ours.


@lru_cache(maxsize=1_024)
def cells_in(mask: int) -> tuple[Cell, ...]:
    return tuple([cell for number, cell in enumerate(CELL_AT) if cell and mask >> number & 1])


def cell_numbers(field: str, given: Iterable[object], suits: int, pads: int = POND) -> list[int]:
    """None becomes NOWHERE. No cell may come twice, and each must be in the mask `pads`."""
    cells: list[int] = []
    for each in given:
        cell = NOWHERE if each is None else cell_number(field, each, suits)
        if cell != NOWHERE and (cell in cells or not pads >> cell & 1):
            shown = repr(each) if isinstance(each, str) else CELL_AT[cell]
            raise ValueError(f"{field} has {shown}{' twice' if cell in cells else ', where there is no pad'}")
        cells.append(cell)
    return cells


def cell_number(field: str, given: object, suits: int) -> int:
    if given is not None and id(given) in _NUMBERS:
        return _NUMBERS[id(given)]
    if not isinstance(given, str):
        row, column = listed(f"a cell of {field}", given, 2)
        row = whole(f"a row of {field}", row, 0, ROWS - 1)
        return row * COLUMNS + whole(f"a column of {field}", column, 0, COLUMNS - 1)
    name = re.fullmatch(
        rf"(?:the )?({'|'.join(RANKS)}) of (sun|moon|crown|arm)s?", " ".join(given.lower().split())
    )
    if not name:
        raise ValueError(
            f'{field} has {brief(given)}, which is no pad. A name is like "3 of moons", with a rank from '
            f"{', '.join(RANKS)} and a suit from {', '.join(map(str, Suit))}"
        )
    first, suit = RANKS.index(name[1]) * COLUMNS, suit_number(field, f"{name[2]}s")
    return next(cell for cell in range(first, first + COLUMNS) if suits >> 2 * cell & 3 == suit)


def suit_number(field: str, suit: object) -> int:
    if type(suit) is Suit:
        return int(suit)
    if isinstance(suit, str) and suit.upper() in Suit.__members__:
        return int(Suit[suit.upper()])
    return whole(field, suit, 0, 3)


def packed_suits(rows: object) -> int:
    flat: list[int] = []
    for row in listed("suits", rows, ROWS):
        flat += [suit_number("a suit of suits", suit) for suit in listed("a row of suits", row, COLUMNS)]
        if len(set(flat[-COLUMNS:])) != COLUMNS:
            raise ValueError(f"a row of suits must hold each suit once, not {brief(row)}")
    return sum(suit << 2 * cell for cell, suit in enumerate(flat))
