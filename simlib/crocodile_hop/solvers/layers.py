"""One layer of the endgame table: the positions with so many turns left, from those with one fewer.

A position is taken between a bite and the next tile. The tile of the pile that was not played is *waiting*.
The table holds a *count* for each position: of all the orders in which the face-down tiles could come up,
the number in which best play keeps its frogs. Frogs that must all be kept are alike, and are called
*keepers*. The arms frog may be *spare*, as it is to a player who wants 9 points.

A layer is one flat array of counts, nested like this:

    pond        each set of pads, from its `start`
    placing     the keepers' pads, and then the spare frog's
    resting     each keeper in the order of its pad, then the spare frog, and last nobody
    waiting     each tile of the pond's `waiting`, in which NOWHERE stands for an empty pile
    height      the tiles in the waiting tile's pile: LANES heights, from the pond's `lowest_height`

The heights of one waiting tile are a *slot*, which is loaded as one vector. Each is a *lane* of it.
A height that cannot occur holds any number, and nothing that can occur depends on it.

Pads and tiles go by their *place* in the pond, and not by their cell, so that a set of them is a short mask:

    cell    0  1  2  3  4  5  6  7 ...
    pad     .  o  o  .  .  o  .  o
    place      0  1        2     3

`_fill_pond` shows the work in order. All of it is a hot loop, so in places it multiplies or shifts by a
condition, where a branch would often be mispredicted.
"""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.crossing import entry_point
from simlib.core.compiler.jit import (
    Integers,
    Records,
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
RESTING_CASES = NOBODY + 1  # Any of the four frogs may rest, or nobody.


class Pond(Protocol):
    """One set of pads in a layer, as compiled code sees a `POND_RECORD`."""

    pads: int  # A mask of cells.
    waiting: int  # The tiles that may be waiting, also as a mask of cells.
    lowest_height: int  # The height in lane 0.
    keepers: int  # The number of keepers. This and `has_spare` are the same in every pond of a table.
    has_spare: int
    start: int  # The index of its first count.
    width: int  # The number of counts for one placing and resting frog: a slot for each waiting tile.


POND_RECORD = np.dtype([(name, "i8") for name in Pond.__annotations__])

_ARMS = int(Suit.ARMS)
_NO_FROGS = int.from_bytes(bytes([NOWHERE] * 4))
_KEEPER_LOST = -1
_ROW = (MAX_PADS + 1) * LANES  # A row of `_Scratch` has a slot for each tile that could be left waiting.

# Each set of places has a number among the sets of its size. Both arrays are indexed by the set's mask.
_SET_SIZES = np.bitwise_count(np.arange(1 << MAX_PADS))
_SET_NUMBERS = np.choose(
    _SET_SIZES, [np.cumsum(size == _SET_SIZES, dtype=np.int16) - 1 for size in range(MAX_PADS + 1)]
)


class _Scratch(NamedTuple):
    """What is worked out for one pond, and then for one placing of the frogs in it."""

    cells: Integers  # [place]: its cell.
    after_bite: Records  # [tile]: the pond that its bite leaves.
    reach: Integers  # [place, tile]: the pads that a frog could land on, were it alone.
    splash_tiles: Integers  # [place]: the tiles with which a frog there could hop into open water.
    frogs: Integers  # [frog]: its place as a mask, or 0.
    playable_tiles: Integers  # [frog]: the tiles with which it has a move, so that the player is not stuck.
    by_frog: Counts  # [frog, waiting, height]: the counts after the frog's best hop with one tile.
    by_tile: Counts  # [resting, tile, waiting, height]: the counts after the best move with the tile.
    moves: Moves


@inlined
def _first_places(count: int) -> int:
    """Return the mask of so many places, from place 0."""
    return (1 << count) - 1


@inlined
def _place_among(cells: int, cell: int) -> int:
    """Return how many of these cells come before this one."""
    return bit_count(cells & _first_places(cell))


@inlined
def _without(places: int, tile: int) -> int:
    """Return the same pads, by their places once this tile's is eaten. Those above it move down by one."""
    return (places & _first_places(tile)) | ((places >> 1) & ~_first_places(tile))


@inlined
def _start_of_placing(pond: Pond, keepers: int, spare: int, resting: int) -> int:
    """Return where the slots of a placing and resting frog start. The frogs are given as masks of places."""
    placing = int64(_SET_NUMBERS[keepers & _first_places(MAX_PADS)])
    if pond.has_spare:
        free = _first_places(bit_count(pond.pads)) & ~keepers
        free_below = bit_count(free & (spare - 1))  # That is all of them for a lost frog, so it comes last.
        placing = placing * (bit_count(free) + 1) + free_below
    return pond.start + (placing * RESTING_CASES + resting) * pond.width


@inlined
def _start_of_state(pond: Pond, state: State) -> int:
    """Return where the slots of one of the engine's states start, or `_KEEPER_LOST`."""
    keepers = 0
    spare = 0
    for frog in range(4):
        cell = cell_of(state, frog)
        place_mask = (cell != NOWHERE) << _place_among(pond.pads, cell)
        if pond.has_spare and frog == _ARMS:
            spare = place_mask
        else:
            keepers |= place_mask
    if bit_count(keepers) != pond.keepers:
        return _KEEPER_LOST

    resting = state.resting
    is_keeper_resting = resting != NOBODY and not (pond.has_spare and resting == _ARMS)
    if is_keeper_resting:
        resting = _place_among(keepers, _place_among(pond.pads, cell_of(state, resting)))
    return _start_of_placing(pond, keepers, spare, resting)


@compiled
def look_up_count(ponds: Records, counts: Counts, state: State) -> int:
    """Return the count of a state just after a bite, in a pond in which only its own tile can be waiting."""
    pond = ponds[np.searchsorted(ponds["pads"], state.pads)]
    start = _start_of_state(pond, state)
    if start == _KEEPER_LOST:
        return 0
    height = turns_left(state) - face_down_to_come(state)
    return int64(counts[start + max(height - pond.lowest_height, 0)])


@inlined
def _tile_row(resting: int, tile: int) -> int:
    """Return where a row of `by_tile` starts. Row 0 is padding, since `_sum_over_tiles` reads backwards."""
    return _ROW * (1 + resting * MAX_PADS + tile)


@entry_point
def fill_ponds(
    record: Records, ponds: Records, counts: Counts, solved_ponds: Records, solved_counts: Counts, turns: int
) -> None:
    """Write the counts of these ponds with `turns` left, from the solved layer with one turn fewer.

    `solved_ponds` must be in the order of their pads.
    """
    scratch = _Scratch(
        cells=np.zeros(MAX_PADS, np.int64),
        after_bite=np.zeros(MAX_PADS, POND_RECORD),
        reach=np.zeros((MAX_PADS, MAX_PADS), np.int64),
        splash_tiles=np.zeros(MAX_PADS, np.int64),
        frogs=np.zeros(4, np.int64),
        playable_tiles=np.zeros(4, np.int64),
        by_frog=np.zeros(4 * _ROW, np.uint32),
        by_tile=np.zeros(_tile_row(RESTING_CASES, 1), np.uint32),
        moves=np.zeros(MAX_MOVES, MOVE),
    )
    for pond in ponds:
        _list_bites(pond, solved_ponds, scratch)
        _fill_pond(record[0], pond, counts, solved_counts, turns, scratch)


@compiled
def _list_bites(pond: Pond, solved_ponds: Records, scratch: _Scratch) -> None:
    """Fill in `cells` and `after_bite`."""
    pads = pond.pads
    for place in range(bit_count(pond.pads)):
        cell = trailing_zeros(pads)
        pads &= pads - 1
        pads_left = pond.pads & ~(1 << cell)
        index = min(np.searchsorted(solved_ponds["pads"], pads_left), len(solved_ponds) - 1)
        scratch.cells[place] = cell
        scratch.after_bite[place] = solved_ponds[index]
        if solved_ponds[index].pads != pads_left:
            # This tile cannot be played, since the waiting tile's pile is the only one.
            scratch.after_bite[place].width = 0
            scratch.after_bite[place].waiting = 0


@compiled_with(_nrt=False)
def _fill_pond(
    rules: RulesRecord, pond: Pond, counts: Counts, solved_counts: Counts, turns: int, scratch: _Scratch
) -> None:
    """Find the best move with each tile for each placing of the frogs, and then sum over the tiles."""
    pad_count = bit_count(pond.pads)
    _list_hops(rules, pond, scratch)
    first_spare_place = 0 if pond.has_spare else pad_count
    for keepers in range(1 << pad_count):
        if bit_count(keepers) != pond.keepers:
            continue
        for spare_place in range(first_spare_place, pad_count + 1):
            spare = (1 << spare_place) & _first_places(pad_count)  # The last place gives 0, for no such frog.
            if spare & keepers:
                continue
            _place_frogs(keepers, spare, scratch)
            for tile in range(pad_count):
                _try_hops(rules, keepers, spare, tile, solved_counts, scratch)
                _choose_frog(tile, scratch)
            _try_moves_when_stuck(rules, pond, solved_counts, scratch)
            _sum_over_tiles(pond, turns, counts, _start_of_placing(pond, keepers, spare, 0), scratch)


@inlined
def _list_hops(rules: RulesRecord, pond: Pond, scratch: _Scratch) -> None:
    """Fill in `reach` and `splash_tiles`, by asking the engine about a frog that is alone in the pond."""
    cells = scratch.cells[: bit_count(pond.pads)]
    for place, cell in enumerate(cells):
        only_frog_0 = _NO_FROGS ^ NOWHERE ^ cell
        alone = State(pond.pads, only_frog_0, (NOWHERE, NOWHERE), (0, 0), NOBODY)
        scratch.splash_tiles[place] = 0
        for tile in range(len(cells)):
            landing_cells = landings(rules, alone, 0, cells[tile])
            landing_places = 0
            for landing in range(len(cells)):
                landing_places |= (landing_cells >> cells[landing] & 1) << landing
            scratch.reach[place, tile] = landing_places
            can_splash = splashes(rules, alone, 0, cells[tile]) & ~pond.pads != 0
            scratch.splash_tiles[place] |= can_splash << tile


@inlined
def _place_frogs(keepers: int, spare: int, scratch: _Scratch) -> None:
    """Fill in `frogs`, and start each one's `playable_tiles`."""
    for frog in range(4):
        # Each frog takes the lowest keeper's place that is left. With a spare frog, none is left for arms.
        place_mask = (keepers & -keepers) | spare * (frog == _ARMS)
        keepers &= keepers - 1
        scratch.frogs[frog] = place_mask
        # With no frog to spare, a splash is never worth trying. It only shows that there is a move.
        if place_mask and not spare:
            scratch.playable_tiles[frog] = scratch.splash_tiles[trailing_zeros(place_mask)]
        else:
            scratch.playable_tiles[frog] = 0


@inlined
def _try_hops(
    rules: RulesRecord, keepers: int, spare: int, tile: int, solved_counts: Counts, scratch: _Scratch
) -> None:
    """Fill in `by_frog`, from each frog's hops with this tile that end on a pad."""
    after = scratch.after_bite[tile]
    by_frog = scratch.by_frog
    for frog in range(4):
        hopper = scratch.frogs[frog]
        other_frogs = keepers ^ spare ^ hopper
        pads = scratch.reach[trailing_zeros(hopper), tile] & ~other_frogs if hopper else 0
        scratch.playable_tiles[frog] |= (pads != 0) << tile
        if (keepers & ~hopper) >> tile & 1:  # Another keeper is eaten.
            continue

        # From here on, places are those of the pond after the bite.
        other_keepers = _without(keepers & ~hopper, tile)
        other_spare = _without(spare & ~hopper, tile)
        rests = rules.frogs_rest and not (rules.lone_frog_hops and not other_keepers | other_spare)
        row = frog * _ROW
        if hopper == spare and pads >> tile & 1:  # The spare frog may land on the pad that is eaten.
            start = _start_of_placing(after, other_keepers, 0, NOBODY)
            _keep_better(by_frog, row, solved_counts, start, after.width)

        pads = _without(pads, tile)
        while pads:
            landing = pads & -pads
            pads &= pads - 1
            if hopper == spare:
                start = _start_of_placing(after, other_keepers, landing, _ARMS if rests else NOBODY)
            else:
                resting = bit_count(other_keepers & (landing - 1)) if rests else NOBODY
                start = _start_of_placing(after, other_keepers | landing, other_spare, resting)
            _keep_better(by_frog, row, solved_counts, start, after.width)


@inlined
def _keep_better(best: Counts, best_start: int, candidates: Counts, start: int, width: int) -> None:
    """Raise each of `width` counts in `best` to the one in `candidates`, where that is higher."""
    for i in range(0, width, LANES):
        store(best, best_start + i, maximum(load(best, best_start + i), load(candidates, start + i)))


@inlined
def _choose_frog(tile: int, scratch: _Scratch) -> None:
    """Fill in this tile's rows of `by_tile` with the best of the frogs that do not rest. Clear `by_frog`."""
    by_frog = scratch.by_frog
    by_tile = scratch.by_tile
    for i in range(0, scratch.after_bite[tile].width, LANES):
        frog_0 = load(by_frog, i)
        frog_1 = load(by_frog, _ROW + i)
        frog_2 = load(by_frog, 2 * _ROW + i)
        frog_3 = load(by_frog, 3 * _ROW + i)
        frog_0_or_1 = maximum(frog_0, frog_1)
        frog_2_or_3 = maximum(frog_2, frog_3)
        store(by_tile, _tile_row(0, tile) + i, maximum(frog_1, frog_2_or_3))
        store(by_tile, _tile_row(1, tile) + i, maximum(frog_0, frog_2_or_3))
        store(by_tile, _tile_row(2, tile) + i, maximum(frog_0_or_1, frog_3))
        store(by_tile, _tile_row(3, tile) + i, maximum(frog_0_or_1, frog_2))
        store(by_tile, _tile_row(NOBODY, tile) + i, maximum(frog_0_or_1, frog_2_or_3))
        for frog in range(4):
            store(by_frog, frog * _ROW + i, zeros())


@inlined
def _try_moves_when_stuck(rules: RulesRecord, pond: Pond, solved_counts: Counts, scratch: _Scratch) -> None:
    """Add to `by_tile` the hops into the water, and the turns with no hop (C3, C5).

    Both face-up tiles decide whether those are legal, so the engine is asked about each pair.
    """
    cells = scratch.cells
    for resting in range(RESTING_CASES):
        stuck_tiles = _first_places(bit_count(pond.pads))
        for frog in range(4):
            stuck_tiles &= ~(scratch.playable_tiles[frog] * (frog != resting))
        if not stuck_tiles:
            continue

        frogs = _pack_frogs(scratch)
        stuck_cells = 1 << NOWHERE
        for tile in range(bit_count(pond.pads)):
            stuck_cells |= (stuck_tiles >> tile & 1) << cells[tile]
        while stuck_tiles:
            tile = trailing_zeros(stuck_tiles)
            stuck_tiles &= stuck_tiles - 1
            after = scratch.after_bite[tile]
            other_cells = after.waiting if rules.water_per_tile else after.waiting & stuck_cells
            while other_cells:
                other_cell = trailing_zeros(other_cells)
                other_cells &= other_cells - 1
                state = State(pond.pads, frogs, (cells[tile], other_cell), (0, 0), resting)
                _try_engine_moves(rules, state, tile, solved_counts, scratch)


@inlined
def _pack_frogs(scratch: _Scratch) -> int:
    """Return the frogs' cells, as in `State.frogs`."""
    frogs = 0
    for frog in range(4):
        place_mask = scratch.frogs[frog]
        cell = scratch.cells[trailing_zeros(place_mask)] if place_mask else NOWHERE
        frogs |= cell << (8 * frog)
    return frogs


@inlined
def _try_engine_moves(
    rules: RulesRecord, state: State, tile: int, solved_counts: Counts, scratch: _Scratch
) -> None:
    """Add to `by_tile` the engine's moves with this tile, which tops pile 0. The other pile's tile waits."""
    after = scratch.after_bite[tile]
    slot = LANES * _place_among(after.waiting, state.face_up[1])
    best_start = _tile_row(state.resting, tile) + slot
    moves = scratch.moves
    for i in range(legal_moves(rules, state, moves)):
        if moves[i].pile == 0:
            start = _start_of_state(after, play(rules, state, moves[i]))
            if start != _KEEPER_LOST:
                _keep_better(scratch.by_tile, best_start, solved_counts, start + slot, LANES)


@inlined
def _sum_over_tiles(pond: Pond, turns: int, counts: Counts, start: int, scratch: _Scratch) -> None:
    """Write the counts of one placing, from `start`.

    Each is a sum over the new tiles that could come up, of the better of two choices: to play the new tile,
    or to play the old one, which was waiting.
    """
    by_tile = scratch.by_tile
    pad_count = bit_count(pond.pads)
    has_one_slot = pond.width == LANES  # If so, so has each pond in which the same tile goes on waiting.
    # Once the old tile is played, the new one waits on a pile of `turns - height`, in a pond whose lane 0 is
    # a height of 1. So our last lane is this one there, and the others follow it backwards.
    mirror_lane = turns - (pond.lowest_height + LANES - 1) - 1
    only_pile_lane = turns - pond.lowest_height  # In this lane, the other pile is empty.

    waiting = pond.waiting
    while waiting:
        old_cell = trailing_zeros(waiting)
        waiting &= waiting - 1
        has_old_tile = old_cell != NOWHERE
        old_tile = _place_among(pond.pads, old_cell)  # NOWHERE comes after every pad.
        for resting in range(RESTING_CASES):
            old_tile_row = _tile_row(resting, old_tile)
            total = zeros()
            for new_slot in range(pad_count - has_old_tile):
                # A tile's slot is its place once the other tile's pad has been eaten.
                new_tile = new_slot + (new_slot >= old_tile)
                old_slot = 0 if has_one_slot else old_tile - (new_tile < old_tile)
                best = load(by_tile, _tile_row(resting, new_tile) + LANES * old_slot)
                if has_old_tile:
                    best = maximum(best, flip(load(by_tile, old_tile_row + LANES * new_slot + mirror_lane)))
                total = add(total, best)

            slot_start = start + resting * pond.width
            store(counts, slot_start, total)
            if has_old_tile and 0 <= only_pile_lane < LANES:
                # No tile comes up, so the old one is played. Then none waits, which is the last slot.
                counts[slot_start + only_pile_lane] = by_tile[old_tile_row + LANES * (pad_count - 1)]
        start += LANES
