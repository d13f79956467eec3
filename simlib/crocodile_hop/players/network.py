"""A small network that judges a position after the bite, before the next tile is turned up.

Its inputs say what each frog can reach under the rules in force, so one network serves all rules.
It gives the chance of losing no more frogs, and the share of the present score that will last.
"""

from functools import cache
from itertools import accumulate
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.jit import bit_count, compiled, compiled_with, inlined, trailing_zeros
from simlib.core.game.players import read_only
from simlib.core.game.strategy import Tables
from simlib.core.rules.shortcuts import Shortcut
from simlib.crocodile_hop.engine import (
    NOBODY,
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
from simlib.crocodile_hop.rules import ROWS

WEIGHTS = Path(__file__).with_name("network.npy")

LEARNT_UNDER = (
    "thrill_seeker",
    "lap",
    "doomed_pad_is_water",
    "water_per_tile",
    "lone_frog_hops",
    "pile_size",
    "frogs_rest",
    "diagonals",
    "wrap",
)
# Its inputs come from the engine's table of hops, and not from whole turns. They count the pads that will
# last, which is all that `pads_removed` changes.
NETWORK = Shortcut("the network", (*LEARNT_UNDER, "pads_removed", "points_to_win"))

# Each group of inputs is one-hot, and starts where the one before ends.
_SIZES = (9 * 10, 7 * 11, 24, 7, 25, 7, 6 * 256, 4 * 6 * 64, 4 * 4 * 2 * 3, 6 * 5 * 4, 6 * 64 * 2)
_PILES, _TILE, _SPARE, _RULE, _TILE_CELL, _REST, _ROW, _FROG, _PERIL, _RANK, _PAD, INPUTS = accumulate(
    _SIZES, initial=0
)
MAX_ACTIVE = 48
WIDE, NARROW = 128, 32
SECOND = INPUTS * WIDE  # Where the second layer's weights start, and then the third's. Biases come last.
THIRD = SECOND + (WIDE + 1) * NARROW
SIZE = THIRD + 2 * (NARROW + 1)

POINT = 0.01  # What a point is worth beside the goal.
_SPARE_ODDS = 3.7  # Having the arms frog to spare multiplies the odds by about so much, by the exact chances.

Scratch = tuple[NDArray[np.int32], Tables, Tables]


@cache
def learnt_weights() -> Tables:
    return read_only(np.load(WEIGHTS, allow_pickle=False))


@compiled
def new_scratch() -> Scratch:
    return np.empty(MAX_ACTIVE, np.int32), np.empty(WIDE, np.float32), np.empty(NARROW, np.float32)


@inlined
def _exits(rules: RulesRecord, cell: int, free: int) -> int:
    """A bit for each rank that would take a frog from this cell to one of the free pads."""
    ranks = 0
    for rank in range(ROWS):
        ranks |= (rules.reach[cell, rank] & free != 0) << rank
    return ranks


@inlined
def _put(active: NDArray[np.int32], n: int, index: int) -> int:
    active[n & 63] = index
    return n + 1


@inlined
def list_inputs(rules: RulesRecord, state: State, active: NDArray[np.int32]) -> int:
    """Write the inputs that are on to `active`, and return their number."""
    tile, left, frogs = min(state.face_up), turns_left(state), occupied(state)
    hidden = face_down_to_come(state)
    free = state.pads & ~frogs & ~(1 << tile)
    n = _put(active, 0, _PILES + 10 * hidden + left - hidden)
    n = _put(active, n, _TILE + 11 * (tile >> 2) + min(left, 10))
    n = _put(active, n, _SPARE + bit_count(state.pads) - left)
    usually_on = (rules.lap, rules.diagonals, rules.wrap, rules.frogs_rest)
    usually_off = (rules.doomed_pad_is_water, rules.water_per_tile, rules.lone_frog_hops)
    for i, on in enumerate(usually_on + usually_off):
        if on != (i < len(usually_on)):  # Only a rule that differs from the standard game is an input.
            n = _put(active, n, _RULE + i)

    # A pond that wraps is the same from every column, so it is seen from the resting frog's.
    resting = NOWHERE if state.resting == NOBODY else cell_of(state, state.resting)
    shift = (resting & 3) * rules.wrap
    n = _put(active, n, _TILE_CELL + (tile if tile == NOWHERE else tile & ~3 | tile - shift & 3))
    n = _put(active, n, _REST + (resting >> 2))

    movers = reached = 0  # `movers` has four bits a rank: how many frogs could hop with such a tile.
    for frog in range(4):
        cell = cell_of(state, frog)
        if cell != NOWHERE:
            role, exits = (cell == resting) + 2 * (cell == tile), _exits(rules, cell, free)
            safe = landings(rules, state, frog, tile) & ~(1 << tile)
            n = _put(active, n, _FROG + (role * 6 + (cell >> 2)) * 64 + exits)
            n = _put(
                active,
                n,
                _PERIL + ((frog * 4 + role) * 2 + (exits >> (cell >> 2) & 1)) * 3 + min(bit_count(safe), 2),
            )
            if cell != resting:
                reached |= safe
                for rank in range(ROWS):
                    movers += (exits >> rank & 1) << 4 * rank
    for row in range(ROWS):
        # Times 17 writes a row's four bits twice, abcd to abcdabcd, so that a shift rotates them.
        pads, taken = (
            (state.pads >> 4 * row & 15) * 17 >> shift & 15,
            (frogs >> 4 * row & 15) * 17 >> shift & 15,
        )
        n = _put(active, n, _ROW + 256 * row + 16 * pads + taken)
        n = _put(
            active,
            n,
            _RANK + (row * 5 + bit_count(free >> 4 * row & 15)) * 4 + min(movers >> 4 * row & 15, 3),
        )
    pads = free if bit_count(free) <= 9 else 0
    while pads:
        cell, pads = trailing_zeros(pads), pads & pads - 1
        n = _put(
            active,
            n,
            _PAD + ((cell >> 2) * 64 + _exits(rules, cell, free & ~(1 << cell))) * 2 + (reached >> cell & 1),
        )
    return n


@compiled_with(_nrt=False)
def forward(
    weights: Tables, active: NDArray[np.int32], n: int, wide: Tables, narrow: Tables
) -> tuple[float, float]:
    """Both outputs. The hidden layers are left in `wide` and `narrow`.

    Rows are added four at once, for fewer stores. There is no fastmath, since sums in a fixed order give
    the same games on every processor.
    """
    for j in range(WIDE):
        wide[j] = 0
    for i in range(n % 4):
        a = weights[active[i] * WIDE :]
        for j in range(WIDE):
            wide[j] += a[j]
    for i in range(n % 4, n, 4):
        a, b = weights[active[i] * WIDE :], weights[active[i + 1] * WIDE :]
        c, d = weights[active[i + 2] * WIDE :], weights[active[i + 3] * WIDE :]
        for j in range(WIDE):
            wide[j] += a[j] + b[j] + c[j] + d[j]
    for j in range(WIDE):
        wide[j] = max(wide[j], np.float32(0))
    for k in range(NARROW):
        narrow[k] = weights[THIRD - NARROW + k]
    for j in range(0, WIDE, 4):
        rows, p, q, r, s = weights[SECOND + j * NARROW :], wide[j], wide[j + 1], wide[j + 2], wide[j + 3]
        for k in range(NARROW):
            narrow[k] += (
                p * rows[k] + q * rows[k + NARROW] + r * rows[k + 2 * NARROW] + s * rows[k + 3 * NARROW]
            )
    keep, share = weights[SIZE - 2], weights[SIZE - 1]
    for k in range(NARROW):
        narrow[k] = max(narrow[k], np.float32(0))
        keep += narrow[k] * weights[THIRD + k]
        share += narrow[k] * weights[THIRD + NARROW + k]
    return 1 / (1 + np.exp(-keep)), 1 / (1 + np.exp(-share))


@inlined
def judge(rules: RulesRecord, weights: Tables, state: State, scratch: Scratch) -> tuple[float, float]:
    """The chance of losing no more frogs, and the expected final score."""
    if turns_left(state) == 0 or occupied(state) == 0:
        return 1.0, float(score(state))
    active, wide, narrow = scratch
    keep, share = forward(weights, active, list_inputs(rules, state, active), wide, narrow)
    return keep, share * score(state)


@inlined
def prospects(
    rules: RulesRecord, weights: Tables, state: State, goal: int, scratch: Scratch
) -> tuple[float, float]:
    """The chance of a perfect game or of a win, and the expected final score."""
    keep, points = judge(rules, weights, state, scratch)
    if score(state) <= goal:
        return keep * (score(state) == goal), points
    return _SPARE_ODDS * keep / (_SPARE_ODDS * keep + 1 - keep), points
