"""Where a bee can be, by name and as the engine's masks."""

from functools import lru_cache

import numpy as np

from simlib.core.inputs.checks import brief, listed, whole
from simlib.summ_herum.board import MAX_SQUARES, Board
from simlib.summ_herum.engine import BLOSSOM, HIVE, NOWHERE, POCKET, BySeat, State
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


def checked_state(
    rules: Rules, state: State, bees: object, drops: object, tongue: object, seat: object
) -> State:
    """The state with each of these parts that is not None, refused if it cannot occur."""
    ring, pocketed = (state.ring, state.pocketed) if bees is None else _masks(rules, bees)
    new = State(
        ring,
        pocketed,
        state.drops if drops is None else _packed_drops(rules, drops),
        state.tongue if tongue is None else whole("tongue", tongue, 0, rules.board.squares - 1),
        state.seat if seat is None else whole("seat", seat, 0, rules.players - 1),
    )
    if sum(ring) >> new.tongue & 1 and (rules.board.pockets or new.tongue not in rules.board.hideouts):
        raise ValueError(f"a bee is exposed on square {new.tongue}, under the tongue")
    return new


def _masks(rules: Rules, bees: object) -> tuple[BySeat, BySeat]:
    masks, taken = [0] * 8, set()  # Each seat's ring, and then each seat's pockets.
    for seat, hand in enumerate(listed("bees, with one list a seat,", bees, rules.players)):
        for place in listed(f"the bees of seat {seat}", hand, rules.bees):
            if (code := _code(rules.board, place)) in taken:
                raise ValueError(f"bees has two on {place_name(PLACES[code])}")
            if code != HIVE:
                taken.add(code)
                masks[seat + 4 * (code >= POCKET)] |= 1 << code % POCKET
    a, b, c, d, e, f, g, h = masks
    return (a, b, c, d), (e, f, g, h)


def _code(board: Board, place: object) -> int:
    if isinstance(place, int | np.integer):
        return whole("a bee's square", place, 0, board.squares - 1)
    code = CODES.get(" ".join(place.lower().split()), NOWHERE) if isinstance(place, str) else NOWHERE
    if code == HIVE or (board.pockets and code - POCKET in board.hideouts):
        return code
    pocket = f', in a pocket such as "pocket {board.hideouts[0]}"' if board.pockets and board.hideouts else ""
    raise ValueError(f'a bee is on a square{pocket} or in the "hive", not {brief(place)}')


def _packed_drops(rules: Rules, drops: object) -> int:
    given = listed("drops, with one number a seat,", drops, rules.players)
    counts = [whole("each of drops", count, 0, rules.drops) for count in given]
    if counts.count(rules.drops) > 1:
        raise ValueError(f"drops is {counts}, but only one seat can have the {rules.drops} that win")
    return int.from_bytes(bytes(counts), "little")
