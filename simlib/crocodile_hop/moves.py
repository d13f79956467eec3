"""Moves as people read them, and as the engine's codes."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from simlib.crocodile_hop.cells import CELL_AT, Cell
from simlib.crocodile_hop.rules import Rules, Suit

FROG_AT: tuple[Suit | None, ...] = (*Suit, None)  # By the engine's numbers.


class Move(NamedTuple):
    """`landing` is (row, column), or None for the water. `frog` is None in a turn with no hop."""

    pile: int
    frog: Suit | None
    landing: Cell | None


MOVES = {
    pile | frog << 8 | landing << 16: Move(pile, FROG_AT[frog], CELL_AT[landing])
    for pile, frog, landing in product(range(2), range(len(FROG_AT)), range(len(CELL_AT)))
}
ALL_MOVES = tuple(MOVES.values())
MOVE_CODES = {move: code for code, move in MOVES.items()}


def still_needed(rules: Rules, moves: Sequence[Move], added: Sequence[Move]) -> list[Move]:
    """The water is legal only for want of a pad (C3), and a turn with no hop for want of any hop (C5)."""
    to_pads, can_hop = {move.pile for move in added if move.landing}, any(m.frog is not None for m in added)
    dry = to_pads if rules.water_per_tile or not to_pads else {0, 1}
    return [
        move for move in moves if move.landing or not (can_hop if move.frog is None else move.pile in dry)
    ]
