"""Where a bee can be, by name and as the engine's masks."""

from functools import lru_cache

import numpy as np

from simlib.core.inputs.checks import brief, listed, whole
from simlib.summ_herum.boards.board import MAX_SQUARES, Board
from simlib.summ_herum.engine import BLOSSOM, HIVE, NOWHERE, POCKET
from simlib.summ_herum.rules import Rules

Place = int | str  # A square's number, "hive", "blossom", or such as "pocket 4".

PLACES: dict[int, Place] = {
    **{square: square for square in range(MAX_SQUARES)},
    **{POCKET + square: f"pocket {square}" for square in range(MAX_SQUARES)},
    HIVE: "hive",
    BLOSSOM: "blossom",
}
CODES: dict[Place | None, int] = {None: NOWHERE, **{place: code for code, place in PLACES.items()}}


def place_name(place: Place | None) -> str:
    if isinstance(place, int):
        return f"square {place}"
    return f"the {place}" if place in ("hive", "blossom") else str(place)


@lru_cache(maxsize=4_096)
def hand_of(ring: int, pocketed: int, bees: int) -> tuple[Place, ...]:
    """A seat's bees, from its two masks."""
    squares = [square for square in range(MAX_SQUARES) if ring >> square & 1]
    pockets = [PLACES[POCKET + square] for square in range(MAX_SQUARES) if pocketed >> square & 1]
    return (*squares, *pockets, *["hive"] * (bees - len(squares) - len(pockets)))


def masks_of(rules: Rules, bees: object) -> list[int]:
    """Each seat's `State.ring`, and then each seat's `State.pocketed`."""
    masks, taken = [0] * 8, set()
    for seat, hand in enumerate(listed("bees, with one list a seat,", bees, rules.players)):
        for place in listed(f"the bees of seat {seat}", hand, rules.bees):
            if place != "hive" and (code := place_code(rules.board, place)) != HIVE:
                if code in taken:
                    raise ValueError(f"bees has two on {place_name(PLACES[code])}")
                taken.add(code)
                masks[seat + 4 * (code >= POCKET)] |= 1 << code % POCKET
    return masks


def place_code(board: Board, place: object) -> int:
    if isinstance(place, int | np.integer):
        return whole("a bee's square", place, 0, board.squares - 1)
    code = CODES.get(" ".join(place.lower().split()), NOWHERE) if isinstance(place, str) else NOWHERE
    if code == HIVE or (board.pockets and code - POCKET in board.hideouts):
        return code
    pocket = f', in a pocket such as "pocket {board.hideouts[0]}"' if board.pockets and board.hideouts else ""
    raise ValueError(f'a bee is on a square{pocket} or in the "hive", not {brief(place)}')
