"""Moves as people read them, and as the engine's codes."""

from collections.abc import Sequence
from typing import NamedTuple

from simlib.summ_herum.places import CODES, PLACES, Place, place_name


class Move(NamedTuple):
    """A flight, or a pass if `start` and `end` are None."""

    frog_first: bool
    start: Place | None
    end: Place | None


PASS = Move(False, None, None)


class _MovesByCode(dict[int, Move]):
    def __missing__(self, code: int) -> Move:
        move = self[code] = Move(bool(code & 1), PLACES.get(code >> 8 & 0xFF), PLACES.get(code >> 16))
        return move


class _CodesByMove(dict[Move, int]):
    def __missing__(self, move: Move) -> int:
        code = self[move] = move.frog_first | CODES[move.start] << 8 | CODES[move.end] << 16
        return code


MOVES, MOVE_CODES = _MovesByCode(), _CodesByMove()


def in_words(move: Move, face: str | None) -> str:
    flight = "pass" if move.end is None else f"fly from {place_name(move.start)} to {place_name(move.end)}"
    if face in (None, "black"):
        return flight
    return f"frog first, then {flight}" if move.frog_first else f"{flight}, then the frog"


def still_needed(moves: Sequence[Move], added: Sequence[Move]) -> list[Move]:
    """A pass is legal only for want of a flight (S6)."""
    orders = {move.frog_first for move in added if move.end is not None}
    return [move for move in moves if move.end is not None or move.frog_first not in orders]
