"""The rules of thumb that `careful` plays by, and that order the moves in the exact search."""

from simlib.core.compiler.jit import inlined
from simlib.crocodile_hop.engine import (
    NOWHERE,
    RulesRecord,
    State,
    cell_of,
    face_down_to_come,
    landings,
    pads_under_frogs,
    score,
    turns_left,
)

# What each of careful's rules adds to a rank. Each outweighs all later ones together.
RANK_OF_A_POINT = 64
_RANK_OF_PLAYABLE_TILE = 32
RANK_OF_TALLER_PILE = 16
_RANK_OF_NO_DOOMED_FROG = 8


@inlined
def heuristic_rank(rules: RulesRecord, after: State) -> int:
    """Return how well the position after a bite keeps careful's five rules. More is better.

    bit  9 ... 6 |    5     |      4      |     3      | 2 ... 0
          score  | playable | taller pile | not doomed | escapes

    A frog is *doomed* if it sits on the pad of the tile that is still face up. It has an *escape* if it could
    hop off its pad with that pad's own tile.
    """
    tile = min(after.face_up)
    is_frog_doomed = pads_under_frogs(after) >> tile & 1
    is_playable = tile == NOWHERE
    escapes = 0
    for frog in range(4):
        # This is a hot loop, so it combines its conditions with & and |, which need no branch.
        cell = cell_of(after, frog)
        may_hop = (frog != after.resting) & ((is_frog_doomed == 0) | (cell == tile))
        is_playable |= may_hop & (landings(rules, after, frog, tile) & ~(1 << tile) != 0)
        escapes += landings(rules, after, frog, cell) & ~(1 << cell | 1 << tile) != 0
    return (
        RANK_OF_A_POINT * score(after)
        + _RANK_OF_PLAYABLE_TILE * is_playable
        + RANK_OF_TALLER_PILE * took_taller_pile(after)
        + _RANK_OF_NO_DOOMED_FROG * (1 - is_frog_doomed)
        + escapes
    )


@inlined
def took_taller_pile(after: State) -> bool:
    """Return whether the tile just played came from a pile at least as tall as the other."""
    return 2 * face_down_to_come(after) + 1 >= turns_left(after)
