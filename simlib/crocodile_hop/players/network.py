"""The small network with which `expert` evaluates a position after the bite, before the next tile is seen.

Its inputs say what each frog can reach under the rules in force, so one network serves all rules. Each input
is 0 or 1, and the few that are 1 are *active*. Two layers of ReLUs follow, a wide one and a narrow one. The
two outputs are the chance of losing no more frogs, and the share of the present score that will last.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler import vectors
from simlib.core.compiler.jit import bit_count, compiled, compiled_with, inlined, trailing_zeros
from simlib.core.game.players import as_read_only
from simlib.core.game.strategy import Tables
from simlib.core.rules.assumptions import Assumptions
from simlib.crocodile_hop.engine import (
    NOBODY,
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
from simlib.crocodile_hop.rules import ROWS

WEIGHTS_FILE = Path(__file__).with_name("network.npy")

# The fields of the rules that vary in the network's training games.
RULES_IN_TRAINING = (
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
NETWORK = Assumptions("the network", (*RULES_IN_TRAINING, "pads_removed", "points_to_win"))

# The inputs come in groups, and these are where each starts. A group has an input for each combination of the
# facts beside it. The *tile* is the one that is still face up. A pad is *free* if it has no frog and is not
# that tile's. A cell's *exits* are the ranks that would take a frog from it to a free pad. A frog's *role*
# says whether it rests, and whether it sits on the tile's pad.
_PILES = 0  # The heights of both piles.
_TILE_RANK = _PILES + 9 * 10  # The tile's rank, and the turns left.
_LASTING_PADS = _TILE_RANK + 7 * 11  # The number of pads that will never be eaten.
_CHANGED_RULE = _LASTING_PADS + 24  # Each rule that differs from the standard game.
_TILE_CELL = _CHANGED_RULE + 7  # The tile's cell.
_RESTING_ROW = _TILE_CELL + 25  # The resting frog's row.
_ROW_PATTERN = _RESTING_ROW + 7  # Each row, with its pads and its frogs.
_FROG_EXITS = _ROW_PATTERN + 6 * 256  # Each frog's role, row and exits.
_FROG_DANGER = _FROG_EXITS + 4 * 6 * 64  # Each frog, its role, whether it has a way off, and its safe hops.
_RANK_OUTLOOK = _FROG_DANGER + 4 * 4 * 2 * 3  # Each rank, its free pads, and the frogs that it would move.
_FREE_PAD = _RANK_OUTLOOK + 6 * 5 * 4  # Each free pad's row, its exits, and whether it is in reach.
_INPUT_COUNT = _FREE_PAD + 6 * 64 * 2
_MAX_FREE_PADS = 9  # While more pads than this are free, they have no inputs of their own.
MAX_ACTIVE = 48

# The number of units in each hidden layer.
WIDE = 128
NARROW = vectors.FLOATS

# All weights are one flat array, and these are where its parts start. The wide layer's come first, a row for
# each input. That layer has no biases.
NARROW_WEIGHTS = _INPUT_COUNT * WIDE  # A row for each wide unit.
NARROW_BIASES = NARROW_WEIGHTS + WIDE * NARROW
OUTPUT_WEIGHTS = NARROW_BIASES + NARROW  # A row for each output.
OUTPUT_BIASES = OUTPUT_WEIGHTS + 2 * NARROW
WEIGHT_COUNT = OUTPUT_BIASES + 2

_CACHE_LINE = 64  # In bytes.

WORTH_OF_A_POINT = 0.01  # What an expected point is worth beside the chance of the goal.
# By the exact chances, having the arms frog to spare multiplies the odds by about so much.
SPARE_FROG_ODDS = 3.7

ActiveInputs = NDArray[np.int32]


class Activations(NamedTuple):
    """The buffers in which the network works."""

    active: ActiveInputs
    wide: Tables
    narrow: Tables


class Prospects(NamedTuple):
    """What a position promises."""

    chance: float  # The chance of reaching the goal.
    points: float  # The expected final score.


@cache
def learnt_weights() -> Tables:
    """Return the weights, at an address from which each row fills whole lines of the processor's cache."""
    weights = np.load(WEIGHTS_FILE, allow_pickle=False)
    space = np.empty(len(weights) + _CACHE_LINE, np.float32)
    aligned = space[-space.ctypes.data % _CACHE_LINE // space.itemsize :][: len(weights)]
    aligned[:] = weights
    return as_read_only(aligned)


@compiled
def new_activations() -> Activations:
    active = np.empty(MAX_ACTIVE, np.int32)
    return Activations(active, np.empty(WIDE, np.float32), np.empty(NARROW, np.float32))


@inlined
def _exits(rules: RulesRecord, cell: int, free: int) -> int:
    """Return a mask of the ranks that would take a frog from this cell to one of the free pads."""
    ranks = 0
    for rank in range(ROWS):
        ranks |= (rules.reach[cell, rank] & free != 0) << rank
    return ranks


@inlined
def _activate(active: ActiveInputs, count: int, index: int) -> int:
    """Add an input to the first `count` of `active`, and return the new count."""
    active[count & 63] = index  # The mask spares numba its check for a negative index.
    return count + 1


@inlined
def _row_of(cells: int, row: int) -> int:
    """Return the four bits of a mask that belong to one row."""
    return cells >> 4 * row & 15


@inlined
def _rotate_row(row_bits: int, columns: int) -> int:
    # Times 17 writes a row's four bits twice, abcd to abcdabcd, so that a shift rotates them.
    return row_bits * 17 >> columns & 15


@inlined
def list_active_inputs(rules: RulesRecord, state: State, active: ActiveInputs) -> int:
    """Write the active inputs to `active`, and return their number. Their order is that of the sums."""
    tile = min(state.face_up)
    frogs = pads_under_frogs(state)
    free = state.pads & ~frogs & ~(1 << tile)
    count = _list_piles_and_rules(rules, state, active)

    # A pond that wraps is the same from every column, so it is seen from the resting frog's.
    resting_cell = NOWHERE if state.resting == NOBODY else cell_of(state, state.resting)
    shift = resting_cell & 3 if rules.wrap else 0
    shifted_tile = tile if tile == NOWHERE else (tile & ~3) | ((tile - shift) & 3)
    count = _activate(active, count, _TILE_CELL + shifted_tile)
    count = _activate(active, count, _RESTING_ROW + (resting_cell >> 2))

    movers = 0  # This has four bits for each rank, which count the frogs that could hop with such a tile.
    in_reach = 0  # The pads on which a frog could land safely with the face-up tile.
    for frog in range(4):
        cell = cell_of(state, frog)
        if cell != NOWHERE:
            row = cell >> 2
            role = (cell == resting_cell) + 2 * (cell == tile)
            exits = _exits(rules, cell, free)
            count = _activate(active, count, _FROG_EXITS + (role * 6 + row) * 64 + exits)

            has_way_off = exits >> row & 1  # The tile of its own pad would let it hop.
            safe_landings = landings(rules, state, frog, tile) & ~(1 << tile)
            danger = ((frog * 4 + role) * 2 + has_way_off) * 3 + min(bit_count(safe_landings), 2)
            count = _activate(active, count, _FROG_DANGER + danger)
            if cell != resting_cell:
                in_reach |= safe_landings
                for rank in range(ROWS):
                    movers += (exits >> rank & 1) << 4 * rank

    for row in range(ROWS):
        row_pads = _rotate_row(_row_of(state.pads, row), shift)
        row_frogs = _rotate_row(_row_of(frogs, row), shift)
        count = _activate(active, count, _ROW_PATTERN + 256 * row + 16 * row_pads + row_frogs)
        outlook = (row * 5 + bit_count(_row_of(free, row))) * 4 + min(_row_of(movers, row), 3)
        count = _activate(active, count, _RANK_OUTLOOK + outlook)
    return _list_free_pads(rules, free, in_reach, active, count)


@inlined
def _list_piles_and_rules(rules: RulesRecord, state: State, active: ActiveInputs) -> int:
    """Write the first active inputs, and return their number."""
    turns = turns_left(state)
    played_height = face_down_to_come(state)
    other_height = turns - played_height
    tile_rank = min(state.face_up) >> 2
    count = _activate(active, 0, _PILES + 10 * played_height + other_height)
    count = _activate(active, count, _TILE_RANK + 11 * tile_rank + min(turns, 10))
    count = _activate(active, count, _LASTING_PADS + bit_count(state.pads) - turns)

    usually_on = (rules.lap, rules.diagonals, rules.wrap, rules.frogs_rest)
    usually_off = (rules.doomed_pad_is_water, rules.water_per_tile, rules.lone_frog_hops)
    for i, is_on in enumerate(usually_on + usually_off):
        is_usually_on = i < len(usually_on)
        if is_on != is_usually_on:
            count = _activate(active, count, _CHANGED_RULE + i)
    return count


@inlined
def _list_free_pads(rules: RulesRecord, free: int, in_reach: int, active: ActiveInputs, count: int) -> int:
    """Add an active input for each free pad, if they are few. Return the new count."""
    pads = free if bit_count(free) <= _MAX_FREE_PADS else 0
    while pads:
        cell = trailing_zeros(pads)
        pads &= pads - 1
        exits = _exits(rules, cell, free & ~(1 << cell))
        count = _activate(active, count, _FREE_PAD + ((cell >> 2) * 64 + exits) * 2 + (in_reach >> cell & 1))
    return count


@inlined
def forward(
    weights: Tables, active: ActiveInputs, count: int, wide: Tables, narrow: Tables
) -> tuple[float, float]:
    """Return both outputs for the first `count` of `active`. `wide` and `narrow` keep the hidden layers."""
    all_live_logit, share_logit = output_logits(weights, active, count, wide, narrow)
    return 1 / (1 + np.exp(-all_live_logit)), 1 / (1 + np.exp(-share_logit))


@compiled_with(_nrt=False)
def output_logits(
    weights: Tables, active: ActiveInputs, count: int, wide: Tables, narrow: Tables
) -> tuple[float, float]:
    """Do what `forward` does, but return the log of each output's odds.

    The order of the sums decides their rounding, and so `expert`'s moves. It must never change, and for that
    reason there is no fastmath.
    """
    # The wide layer is the sum of the active inputs' rows. It is added up one vector's width at a time.
    for start in range(0, WIDE, vectors.FLOATS):
        total = vectors.zeros()
        for i in range(count & 3):
            total = vectors.add(total, vectors.load(weights, active[i] * WIDE + start))
        for i in range(count & 3, count, 4):
            group = vectors.load(weights, active[i & 63] * WIDE + start)
            for k in range(1, 4):
                group = vectors.add(group, vectors.load(weights, active[i + k & 63] * WIDE + start))
            total = vectors.add(total, group)
        vectors.store(wide, start, vectors.relu(total))

    # The narrow layer is one vector wide.
    total = vectors.load(weights, NARROW_BIASES)
    for j in range(0, WIDE, 4):
        group = vectors.scale(wide[j], vectors.load(weights, NARROW_WEIGHTS + j * NARROW))
        for k in range(j + 1, j + 4):
            group = vectors.add(
                group, vectors.scale(wide[k], vectors.load(weights, NARROW_WEIGHTS + k * NARROW))
            )
        total = vectors.add(total, group)
    vectors.store(narrow, 0, vectors.relu(total))

    # The outputs.
    all_live_logit = weights[OUTPUT_BIASES]
    share_logit = weights[OUTPUT_BIASES + 1]
    for k in range(NARROW):
        all_live_logit += narrow[k] * weights[OUTPUT_WEIGHTS + k]
        share_logit += narrow[k] * weights[OUTPUT_WEIGHTS + NARROW + k]
    return all_live_logit, share_logit


@inlined
def evaluate_state(
    rules: RulesRecord, weights: Tables, state: State, activations: Activations
) -> tuple[float, float]:
    """Return the chance of losing no more frogs, and the expected final score."""
    if turns_left(state) == 0 or pads_under_frogs(state) == 0:
        return 1.0, float(score(state))
    active, wide, narrow = activations
    count = list_active_inputs(rules, state, active)
    all_live, lasting_share = forward(weights, active, count, wide, narrow)
    return all_live, lasting_share * score(state)


@inlined
def estimate_prospects(
    rules: RulesRecord, weights: Tables, state: State, goal: int, activations: Activations
) -> Prospects:
    """Return the network's estimate for a goal, which is the score of a perfect game or of a win."""
    all_live, points = evaluate_state(rules, weights, state, activations)
    if score(state) < goal:
        return Prospects(0.0, points)
    if score(state) == goal:
        return Prospects(all_live, points)
    chance_with_spare = SPARE_FROG_ODDS * all_live / (SPARE_FROG_ODDS * all_live + 1 - all_live)
    return Prospects(chance_with_spare, points)


@inlined
def worth_of(prospects: Prospects) -> float:
    """Return the one number by which moves are compared."""
    return prospects.chance + WORTH_OF_A_POINT * prospects.points
