"""Places and moves, as people read them and as the engine's codes."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from simlib.core.inputs.checks import check_int, short_repr
from simlib.summ_herum.boards.board import MAX_SQUARES, Board
from simlib.summ_herum.engine import BLOSSOM, HIVE, NOWHERE, POCKET

Place = int | str  # A square's number, "hive", "blossom", or a pocket such as "pocket 4".

PLACES: dict[int, Place] = {
    **{square: square for square in range(MAX_SQUARES)},
    **{POCKET + square: f"pocket {square}" for square in range(MAX_SQUARES)},
    HIVE: "hive",
    BLOSSOM: "blossom",
}
PLACE_CODES: dict[Place | None, int] = {None: NOWHERE, **{place: code for code, place in PLACES.items()}}


def describe_place(place: Place | None) -> str:
    """Return words such as "square 4", "pocket 4" or "the hive"."""
    if isinstance(place, int):
        return f"square {place}"
    return f"the {place}" if place in ("hive", "blossom") else str(place)


def parse_place(board: Board, place: object) -> int:
    """Return the code of a place where a bee can stay, as a user gives it, or refuse it."""
    if isinstance(place, int | np.integer):
        return check_int("a bee's square", place, 0, board.squares - 1)
    code = NOWHERE
    if isinstance(place, str):
        code = PLACE_CODES.get(" ".join(place.lower().split()), NOWHERE)
    if code == HIVE or (board.pockets and code - POCKET in board.hideouts):
        return code

    pocket = ""
    if board.pockets and board.hideouts:
        pocket = f', in a pocket such as "pocket {board.hideouts[0]}"'
    raise ValueError(f'a bee is on a square{pocket} or in the "hive", not {short_repr(place)}')


@lru_cache(maxsize=4_096)
def places_of_bees(ring: int, pocketed: int, bees: int) -> tuple[Place, ...]:
    """Return where a seat's bees are, from its two masks. Those in the hive come last."""
    squares = [square for square in range(MAX_SQUARES) if ring >> square & 1]
    pockets = [PLACES[POCKET + square] for square in range(MAX_SQUARES) if pocketed >> square & 1]
    in_hive = ["hive"] * (bees - len(squares) - len(pockets))
    return (*squares, *pockets, *in_hive)


class Move(NamedTuple):
    """A flight, or a pass if `start` and `end` are None."""

    frog_first: bool
    start: Place | None
    end: Place | None


PASS = Move(False, None, None)


# A move's code has a byte for each of its fields, as in `engine.MOVE`. There are too many moves to list, so
# these two dictionaries fill themselves.
class _MovesByCode(dict[int, Move]):
    def __missing__(self, code: int) -> Move:
        frog_first, start, end = code.to_bytes(3, "little")
        self[code] = Move(bool(frog_first), PLACES.get(start), PLACES.get(end))
        return self[code]


class _CodesByMove(dict[Move, int]):
    def __missing__(self, move: Move) -> int:
        self[move] = move.frog_first | PLACE_CODES[move.start] << 8 | PLACE_CODES[move.end] << 16
        return self[move]


MOVES = _MovesByCode()
MOVE_CODES = _CodesByMove()


def describe_move(move: Move, face: str | None) -> str:
    """Tell a move in words. If the frog die shows that he wakes, say who goes first."""
    if move.end is None:
        flight = "pass"
    else:
        flight = f"fly from {describe_place(move.start)} to {describe_place(move.end)}"
    if face in (None, "black"):
        return flight
    return f"frog first, then {flight}" if move.frog_first else f"{flight}, then the frog"
