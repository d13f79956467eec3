"""The rules of thumb that `careful` plays by, and that order the exact search."""

from simlib.core.compiler.jit import inlined
from simlib.crocodile_hop.engine import (
    NOWHERE,
    RulesRecord,
    State,
    cell_of,
    face_down_to_come,
    landings,
    occupied,
    score,
    turns_left,
)

EVEN_PILES = 16  # What the third rule adds to a rank.


@inlined
def heuristic_rank(rules: RulesRecord, after: State) -> int:
    """A rank for the position after a bite. Each of careful's rules outweighs all later ones together.

    bit  9 ... 6 |    5     |      4      |     3      | 2 ... 0
          score  | playable | taller pile | not doomed | escapes
    """
    tile = min(after.face_up)
    doomed, playable, escapes = occupied(after) >> tile & 1, tile == NOWHERE, 0
    for frog in range(4):
        cell = cell_of(after, frog)
        may_hop = (frog != after.resting) & ((doomed == 0) | (cell == tile))
        playable |= may_hop & (landings(rules, after, frog, tile) & ~(1 << tile) != 0)
        escapes += landings(rules, after, frog, cell) & ~(1 << cell | 1 << tile) != 0
    return 64 * score(after) + 32 * playable + EVEN_PILES * took_taller(after) + 8 * (1 - doomed) + escapes


@inlined
def took_taller(after: State) -> bool:
    """Whether the tile just played came from a pile at least as tall as the other."""
    return 2 * face_down_to_come(after) + 1 >= turns_left(after)
