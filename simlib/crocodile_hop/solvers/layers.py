"""One step of the endgame table: the positions with so many turns left, from those with one fewer.

A position is taken between a bite and the next tile. The tile of the pile that was not played is *waiting*.
The table holds a whole number for each position: of all the orders in which the face-down tiles could come
up, the number in which best play keeps its frogs. Frogs that must all be kept are alike, and are called
*keepers*. The arms frog may be *spare*, as it is to a player who wants 9 points.

A layer is one flat array, nested like this:

    pond        each set of pads, from its `start`
    placing     the keepers' pads, and then the spare frog's
    resting     each keeper in the order of its pad, then the spare frog, and last nobody
    waiting     each tile of the pond's `waiting`, in which NOWHERE stands for an empty pile
    height      the tiles in the waiting tile's pile: LANES heights, from the pond's `lowest`

The heights of one waiting tile are a *slot*, which is loaded as one vector. Each is a *lane* of it.
A height that cannot occur holds any number, and nothing that can occur depends on it.

Pads and tiles go by their place in the pond, and not by their cell, so that a set of them is a short mask:

    cell    0  1  2  3  4  5  6  7 ...
    pad     .  o  o  .  .  o  .  o
    place      0  1        2     3
"""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.crossing import entry
from simlib.core.compiler.jit import (
    Integers,
    bit_count,
    compiled,
    compiled_with,
    inlined,
    int64,
    trailing_zeros,
)
from simlib.core.game.strategy import Moves
from simlib.crocodile_hop.engine import (
    MAX_MOVES,
    MOVE,
    NOBODY,
    NOWHERE,
    RulesRecord,
    State,
    cell_of,
    face_down_to_come,
    landings,
    legal_moves,
    play,
    splashes,
    turns_left,
)
from simlib.crocodile_hop.rules import Suit
from simlib.crocodile_hop.solvers.lanes import LANES, add, flip, load, maximum, store, zeros

Counts = NDArray[np.uint32]

MAX_PADS = 14
RESTS = NOBODY + 1


class Pond(Protocol):
    """A record of `PONDS`."""

    pads: int  # A mask of cells, as is `waiting`.
    waiting: int
    lowest: int  # The height in lane 0.
    keepers: int  # How many there are. This and `spare` are the same in every pond of a table.
    spare: int
    start: int
    width: int  # The counts for one resting frog: a slot for each waiting tile.


PONDS = np.dtype([(name, "i8") for name in Pond.__annotations__])

_ARMS = int(Suit.ARMS)
_NO_FROGS = int.from_bytes(bytes([NOWHERE] * 4))
_ROW = (MAX_PADS + 1) * LANES  # Of scratch: the counts for each tile that could be left waiting.

# Each set of places has a number among the sets of its size.
_SIZES = np.bitwise_count(np.arange(1 << MAX_PADS))
_NUMBERS = np.choose(_SIZES, [np.cumsum(size == _SIZES, dtype=np.int16) - 1 for size in range(MAX_PADS + 1)])


class _Scratch(NamedTuple):
    """What is worked out for one pond, and then for one placing of the frogs in it."""

    cells: Integers  # [place]
    after: NDArray[np.void]  # [tile]: the pond that its bite leaves.
    reach: Integers  # [place, tile]: the pads that a frog could land on, were it alone.
    splash: Integers  # [place]: the tiles with which it could hop into open water.
    frogs: Integers  # [frog]: its place as a mask, or 0.
    offers: Integers  # [frog]: the tiles with which it has a move that rules out being stuck.
    hopped: Counts  # [frog, waiting, height], for one tile: after the frog's best hop.
    best: Counts  # At `_best_at`, [waiting, height]: after the best move.
    moves: Moves


@inlined
def _first(count: int) -> int:
    """The mask of so many places, from place 0."""
    return (1 << count) - 1


@inlined
def _place(cells: int, cell: int) -> int:
    """How many of these cells come before this one."""
    return bit_count(cells & _first(cell))


@inlined
def _without(places: int, tile: int) -> int:
    """The same pads, by their places once this tile's has been eaten. Those above it move down by one."""
    return (places & _first(tile)) | ((places >> 1) & ~_first(tile))


@inlined
def _counts_at(pond: Pond, keepers: int, spare: int, resting: int) -> int:
    """Where the slots of one placing and resting frog start. `keepers` and `spare` are masks of places."""
    placing = int64(_NUMBERS[keepers & _first(MAX_PADS)])
    if pond.spare:
        free = _first(bit_count(pond.pads)) & ~keepers
        free_below = bit_count(free & (spare - 1))  # All of them for a lost frog, which so comes last.
        placing = placing * (bit_count(free) + 1) + free_below
    return pond.start + (placing * RESTS + resting) * pond.width


@inlined
def _counts_of(pond: Pond, state: State) -> int:
    """Where a position's counts start in its layer, or -1 if it has lost a keeper."""
    keepers = spare = 0
    for frog in range(4):
        place = (cell_of(state, frog) != NOWHERE) << _place(pond.pads, cell_of(state, frog))
        if pond.spare and frog == _ARMS:
            spare = place
        else:
            keepers |= place
    resting = state.resting
    if resting != NOBODY and not (pond.spare and resting == _ARMS):
        resting = _place(keepers, _place(pond.pads, cell_of(state, resting)))
    return _counts_at(pond, keepers, spare, resting) if bit_count(keepers) == pond.keepers else -1


@compiled
def count_of(ponds: NDArray[np.void], counts: Counts, state: State) -> int:
    """Of a position just after a bite, in a pond in which only its own tile can be waiting."""
    pond = ponds[np.searchsorted(ponds["pads"], state.pads)]
    at, height = _counts_of(pond, state), turns_left(state) - face_down_to_come(state)
    return int64(counts[at + max(height - pond.lowest, 0)]) if at >= 0 else 0


@inlined
def _best_at(resting: int, tile: int) -> int:
    """Where in `best` the slots start for playing this tile. Row 0 is spare, for `_turn_up` to read into."""
    return _ROW * (1 + resting * MAX_PADS + tile)


@entry
def fill(
    record: NDArray[np.void],
    ponds: NDArray[np.void],
    counts: Counts,
    smaller: NDArray[np.void],
    known: Counts,
    turns: int,
) -> None:
    """Write the counts of these ponds, from those `known` of the `smaller` ones, in order of pads."""
    scratch = _Scratch(
        np.zeros(MAX_PADS, np.int64),
        np.zeros(MAX_PADS, PONDS),
        np.zeros((MAX_PADS, MAX_PADS), np.int64),
        np.zeros(MAX_PADS, np.int64),
        np.zeros(4, np.int64),
        np.zeros(4, np.int64),
        np.zeros(4 * _ROW, np.uint32),
        np.zeros(_best_at(RESTS, 1), np.uint32),
        np.zeros(MAX_MOVES, MOVE),
    )
    for pond in ponds:
        pads = pond.pads
        for place in range(bit_count(pads)):
            cell, pads = trailing_zeros(pads), pads & (pads - 1)
            left = pond.pads & ~(1 << cell)
            after = smaller[min(np.searchsorted(smaller["pads"], left), len(smaller) - 1)]
            scratch.cells[place], scratch.after[place] = cell, after
            if after.pads != left:  # It cannot be played: the waiting tile's pile is the only one.
                scratch.after[place].width = scratch.after[place].waiting = 0
        _fill_pond(record[0], pond, counts, known, turns, scratch)


@compiled_with(_nrt=False)
def _fill_pond(
    rules: RulesRecord, pond: Pond, counts: Counts, known: Counts, turns: int, scratch: _Scratch
) -> None:
    size = bit_count(pond.pads)
    _ask_for_hops(rules, pond, scratch)
    for keepers in range(1 << size):
        if bit_count(keepers) != pond.keepers:
            continue
        for place in range(0 if pond.spare else size, size + 1):
            spare = (1 << place) & _first(size)  # The last stands for a frog that is lost.
            if spare & keepers:
                continue
            _place_frogs(keepers, spare, scratch)
            for tile in range(size):
                _hop(rules, keepers, spare, tile, known, scratch)
                _choose_frog(tile, scratch)
            _get_unstuck(rules, pond, known, scratch)
            _turn_up(pond, turns, counts, _counts_at(pond, keepers, spare, 0), scratch)


@inlined
def _place_frogs(keepers: int, spare: int, scratch: _Scratch) -> None:
    for frog in range(4):
        # Each frog takes the lowest keeper's place that is left. With a spare frog, none is left for arms.
        place, keepers = (keepers & -keepers) | spare * (frog == _ARMS), keepers & (keepers - 1)
        # With no frog to spare, a splash is never worth listing. It only shows that there is a move.
        scratch.offers[frog] = scratch.splash[trailing_zeros(place)] if place and not spare else 0
        scratch.frogs[frog] = place


@inlined
def _ask_for_hops(rules: RulesRecord, pond: Pond, scratch: _Scratch) -> None:
    cells = scratch.cells[: bit_count(pond.pads)]
    for place, cell in enumerate(cells):
        alone = State(pond.pads, _NO_FROGS ^ NOWHERE ^ cell, (NOWHERE, NOWHERE), (0, 0), NOBODY)
        scratch.splash[place] = 0
        for tile in range(len(cells)):
            pads, reach = landings(rules, alone, 0, cells[tile]), 0
            for landing in range(len(cells)):
                reach |= (pads >> cells[landing] & 1) << landing
            scratch.reach[place, tile] = reach
            scratch.splash[place] |= (splashes(rules, alone, 0, cells[tile]) & ~pond.pads != 0) << tile


@inlined
def _hop(rules: RulesRecord, keepers: int, spare: int, tile: int, known: Counts, scratch: _Scratch) -> None:
    """Fill in `hopped`, from each frog's hops with this tile that end on a pad."""
    after, hopped = scratch.after[tile], scratch.hopped
    for frog in range(4):
        hopper, row = scratch.frogs[frog], frog * _ROW
        pads = scratch.reach[trailing_zeros(hopper), tile] & ~(keepers ^ spare ^ hopper) if hopper else 0
        scratch.offers[frog] |= (pads != 0) << tile
        if (keepers & ~hopper) >> tile & 1:  # Another keeper is eaten.
            continue
        other_keepers, other_spare = _without(keepers & ~hopper, tile), _without(spare & ~hopper, tile)
        rests = rules.frogs_rest and not (rules.lone_frog_hops and not other_keepers | other_spare)
        if hopper == spare and pads >> tile & 1:  # It may land on the pad that is eaten.
            _keep_better(hopped, row, known, _counts_at(after, other_keepers, 0, NOBODY), after.width)
        pads = _without(pads, tile)
        while pads:
            landing, pads = pads & -pads, pads & (pads - 1)
            if hopper == spare:
                at = _counts_at(after, other_keepers, landing, _ARMS if rests else NOBODY)
            else:
                resting = bit_count(other_keepers & (landing - 1)) if rests else NOBODY
                at = _counts_at(after, other_keepers | landing, other_spare, resting)
            _keep_better(hopped, row, known, at, after.width)


@inlined
def _choose_frog(tile: int, scratch: _Scratch) -> None:
    """Fill in `best` from `hopped`, with the best of the frogs that do not rest, and clear `hopped`."""
    hopped, best = scratch.hopped, scratch.best
    for i in range(0, scratch.after[tile].width, LANES):
        a, b = load(hopped, i), load(hopped, _ROW + i)
        c, d = load(hopped, 2 * _ROW + i), load(hopped, 3 * _ROW + i)
        ab, cd = maximum(a, b), maximum(c, d)
        store(best, _best_at(0, tile) + i, maximum(b, cd))
        store(best, _best_at(1, tile) + i, maximum(a, cd))
        store(best, _best_at(2, tile) + i, maximum(ab, d))
        store(best, _best_at(3, tile) + i, maximum(ab, c))
        store(best, _best_at(NOBODY, tile) + i, maximum(ab, cd))
        for frog in range(4):
            store(hopped, frog * _ROW + i, zeros())


@inlined
def _keep_better(counts: Counts, to: int, known: Counts, start: int, width: int) -> None:
    for i in range(0, width, LANES):
        store(counts, to + i, maximum(load(counts, to + i), load(known, start + i)))


@inlined
def _get_unstuck(rules: RulesRecord, pond: Pond, known: Counts, scratch: _Scratch) -> None:
    """Add hops into the water and turns with no hop (C3, C5). Both face-up tiles decide those."""
    cells, moves = scratch.cells, scratch.moves
    for resting in range(RESTS):
        stuck = _first(bit_count(pond.pads))
        for frog in range(4):
            stuck &= ~(scratch.offers[frog] * (frog != resting))
        if not stuck:
            continue
        frogs, stuck_cells = 0, 1 << NOWHERE
        for frog in range(4):
            cell = cells[trailing_zeros(scratch.frogs[frog])] if scratch.frogs[frog] else NOWHERE
            frogs |= cell << (8 * frog)
        for tile in range(bit_count(pond.pads)):
            stuck_cells |= (stuck >> tile & 1) << cells[tile]
        while stuck:
            tile, stuck = trailing_zeros(stuck), stuck & (stuck - 1)
            after = scratch.after[tile]
            others = after.waiting if rules.water_per_tile else after.waiting & stuck_cells
            while others:
                other, others = trailing_zeros(others), others & (others - 1)
                state = State(pond.pads, frogs, (cells[tile], other), (0, 0), resting)
                slot = LANES * _place(after.waiting, other)
                for i in range(legal_moves(rules, state, moves)):
                    found = _counts_of(after, play(rules, state, moves[i])) if moves[i].pile == 0 else -1
                    if found >= 0:
                        _keep_better(scratch.best, _best_at(resting, tile) + slot, known, found + slot, LANES)


@inlined
def _turn_up(pond: Pond, turns: int, counts: Counts, at: int, scratch: _Scratch) -> None:
    """Sum, over the tiles that could come up, the better of playing that one and the one that waits."""
    best, size, waiting = scratch.best, bit_count(pond.pads), pond.waiting
    has_one_slot = pond.width == LANES  # Then so has each pond in which the same tile waits on.
    # Once the waiting tile is played, the new one waits on a pile of `turns - height`, in a pond whose lane 0
    # is a height of 1. So our last lane is this one there, and the others follow it backwards.
    mirror_lane = turns - (pond.lowest + LANES - 1) - 1
    only_pile_lane = turns - pond.lowest  # The height at which the other pile is empty.
    while waiting:
        cell, waiting = trailing_zeros(waiting), waiting & (waiting - 1)
        old = _place(pond.pads, cell)  # NOWHERE comes after every pad.
        for resting in range(RESTS):
            total, after_old = zeros(), _best_at(resting, old)
            for new_slot in range(size - (cell != NOWHERE)):
                # A tile's slot is its place once the other tile's pad has been eaten.
                new = new_slot + (new_slot >= old)
                old_slot = 0 if has_one_slot else old - (new < old)
                found = load(best, _best_at(resting, new) + LANES * old_slot)
                if cell != NOWHERE:
                    found = maximum(found, flip(load(best, after_old + LANES * new_slot + mirror_lane)))
                total = add(total, found)
            to = at + resting * pond.width
            store(counts, to, total)
            if cell != NOWHERE and 0 <= only_pile_lane < LANES:
                # No tile comes up, and then none waits, which is the last slot.
                counts[to + only_pile_lane] = best[after_old + LANES * (size - 1)]
        at += LANES
