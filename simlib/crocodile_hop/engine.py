"""The rules of Crocodile Hop as pure compiled functions. C1 to C7 are the rulings in docs/reference/rules.md.

A cell is a number, and a set of cells is a mask with those bits set:

    ace     0   1   2   3
    2       4   5   6   7        A tile goes by the cell of its pad. So its rank is the
    3       8   9  10  11        cell's row, `tile >> 2`, and suits matter only for where
    4      12  13  14  15        the frogs start.
    5      16  17  18  19
    null   20  21  22  23        24 is NOWHERE.

    State.frogs   | arms | crowns | moons | suns |      8 bits each: the frog's cell
    View.suits    | cell 23 | ... | cell 1 | cell 0 |   2 bits each: the pad's suit
    View.piles    | top | ... | bottom |                5 bits each: a tile. One number for each pile.
"""

from collections.abc import Iterable, Iterator
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from simlib.core.compiler.jit import (
    Integers,
    Record,
    Records,
    bit_count,
    compiled,
    inlined,
    int64,
    trailing_zeros,
)
from simlib.core.compiler.rng import below, draw
from simlib.core.game.strategy import Moves
from simlib.core.rules.rules import cache_per_rules, rule_fields
from simlib.crocodile_hop.rules import CELLS, COLUMNS, MAX_PILE, POINTS, ROWS, Rules

NOWHERE = CELLS  # It stands for the water, the place of a lost frog, and the tile of an empty pile.
NOBODY = 4  # It stands in place of a frog's number.
POND = (1 << CELLS) - 1  # The mask of all cells.
NULL = 5  # The rank that allows a hop of any distance from 1 to 5.
MAX_MOVES = 2 * 4 * CELLS  # There are two piles and four frogs.

# A move as compiled code holds it. A strategy may write what it thinks of the move into `worth`.
MOVE = np.dtype([("worth", "f4"), ("pile", "i1"), ("frog", "i1"), ("landing", "i1"), ("spare", "i1")])

# The rules in force are one record, which compiled code passes around as a single pointer.
RulesRecord = Record
_FIELD_TYPES = {
    name: "?" if isinstance(field.default, bool) else "i4" for name, field in rule_fields(Rules).items()
}
_RULES = np.dtype(
    [
        # `reach[cell, rank]` is the mask of the cells on which a hop can end. NOWHERE has none.
        ("reach", "i4", (CELLS + 1, ROWS + 1)),
        *_FIELD_TYPES.items(),
    ],
    align=True,
)
_SUIT_ORDERS = np.array(list(permutations(range(4))))  # The ways in which a row's suits can lie.

# The shuffled tiles go to the first pile, then to the second, and the next ones say which pads are taken out.
_SECOND_PILE_START = MAX_PILE
_REMOVED_PADS_START = 2 * MAX_PILE


class State(NamedTuple):
    """All that the player knows and that matters to play."""

    pads: int  # The mask of the cells that still have a pad.
    frogs: int
    face_up: tuple[int, int]  # The tile that each pile shows.
    face_down: tuple[int, int]  # The number of tiles under it.
    resting: int  # The frog that may not hop, or NOBODY.


class View(NamedTuple):
    """What a compiled strategy is handed."""

    rules: RulesRecord
    state: State
    suits: int
    piles: tuple[int, int]  # The face-down tiles. Both are 0 unless the strategy is clairvoyant.


# numba takes the type of a strategy's view from this value.
EXAMPLE_VIEW = View(np.zeros(1, _RULES)[0], State(0, 0, (0, 0), (0, 0), 0), 0, (0, 0))


def hops(rules: Rules, cell: int, rank: int) -> Iterator[tuple[int, int, int]]:
    """Yield (rows down, columns right, landing) for each hop that this rank allows in an empty pond."""
    distances = range(1, 6) if rank == NULL else [rank + 1]
    return hops_of_distances(rules, cell, distances)


def hops_of_distances(rules: Rules, cell: int, distances: Iterable[int]) -> Iterator[tuple[int, int, int]]:
    for distance, down, right in product(distances, (0, 1, -1), (0, 1, -1)):
        if not down and not right:
            continue
        if down and right and not rules.diagonals:
            continue
        row = cell // COLUMNS + down * distance
        column = cell % COLUMNS + right * distance
        stays_inside = 0 <= row < ROWS and 0 <= column < COLUMNS
        landing = row % ROWS * COLUMNS + column % COLUMNS
        if (rules.wrap or stays_inside) and (rules.lap or landing != cell):
            yield down * distance, right * distance, landing


def _mask_of_landings(some_hops: Iterable[tuple[int, int, int]]) -> int:
    return sum({1 << landing for _, _, landing in some_hops})


@cache_per_rules
def ends_of_hops(rules: Rules) -> list[list[int]]:
    """Return the mask of the cells at each distance from each cell, indexed by `[cell][distance - 1]`."""
    distances = range(1, CELLS + 1)
    masks = []
    for cell in range(CELLS):
        hops_by_distance = [hops_of_distances(rules, cell, [distance]) for distance in distances]
        masks.append([_mask_of_landings(some_hops) for some_hops in hops_by_distance])
    masks.append([0] * len(distances))  # No hop starts from NOWHERE.
    return masks


@cache_per_rules
def compiled_rules(rules: Rules) -> Records:
    """Return an array of one `RulesRecord`. It is shared, so nothing may write to it."""
    record = np.zeros(1, _RULES)
    for cell, rank in product(range(CELLS), range(ROWS)):
        record["reach"][0, cell, rank] = _mask_of_landings(hops(rules, cell, rank))
    for name in _FIELD_TYPES:
        record[name] = rules.pads_out if name == "pads_removed" else getattr(rules, name)
    return record


@compiled
def shuffle_tiles(tiles: int, key: int) -> Integers:
    """Return the tiles of a mask in a random order, by the inside-out Fisher-Yates shuffle."""
    order = np.zeros(bit_count(tiles), np.int64)
    for i in range(len(order)):
        j = below(draw(key, i), i + 1)
        order[i] = order[j]
        order[j] = trailing_zeros(tiles)
        tiles &= tiles - 1
    return order


@compiled
def deal(rules: RulesRecord, key: int) -> tuple[State, int, tuple[int, int]]:
    """Return the first state, the pads' suits and the piles. Every variant is dealt the same shuffle."""
    tiles = shuffle_tiles(int64(POND), key)
    first_pile = second_pile = 0
    for i in range(rules.pile_size):
        first_pile = first_pile << 5 | tiles[i]
        second_pile = second_pile << 5 | tiles[_SECOND_PILE_START + i]

    # Lay out each row's suits in a random order.
    suits = 0
    for row in range(ROWS):
        order = below(draw(key, CELLS + row), len(_SUIT_ORDERS))
        for column in range(COLUMNS):
            suits |= _SUIT_ORDERS[order, column] << 2 * (COLUMNS * row + column)

    # Take out pads, but never all six of one suit (C7).
    pads = POND
    of_first_suit = 0
    for tile in tiles[_REMOVED_PADS_START : _REMOVED_PADS_START + rules.pads_removed]:
        of_first_suit += (suits >> 2 * tile & 3) == (suits >> 2 * tiles[_REMOVED_PADS_START] & 3)
        # With six pads out the piles are short, so the tile before the second pile's first is spare.
        pads ^= 1 << (tile if of_first_suit < ROWS else tiles[_SECOND_PILE_START - 1])

    # Each frog rolls a die of its own for a row, until that row has a pad of the frog's suit.
    frogs = 0
    for frog in range(4):
        die_key = draw(key, CELLS + ROWS + frog)
        rolls = 0
        cell = NOWHERE
        while not pads >> cell & 1:
            row = below(draw(die_key, rolls), ROWS)
            rolls += 1
            cell = 0
            for candidate in range(COLUMNS * row, COLUMNS * row + COLUMNS):
                cell += candidate * (suits >> 2 * candidate & 3 == frog)  # The product spares a branch.
        frogs |= cell << 8 * frog

    face_up = (tiles[0], tiles[_SECOND_PILE_START])
    face_down = (rules.pile_size - 1, rules.pile_size - 1)
    return State(pads, frogs, face_up, face_down, NOBODY), suits, (first_pile, second_pile)


@compiled
def cell_of(state: State, frog: int) -> int:
    """Return the cell of a frog, or NOWHERE if it is lost."""
    return state.frogs >> 8 * frog & 0xFF


@compiled
def of_pile(pair: tuple[int, int], pile: int) -> int:
    """Return one pile's entry of a pair. This selects, where indexing the tuple would branch."""
    return pair[1] if pile else pair[0]


@compiled
def pads_under_frogs(state: State) -> int:
    """Return the mask of the pads with a frog on them."""
    cells = 0
    for frog in range(4):
        cells |= 1 << cell_of(state, frog)
    return cells & POND


@compiled
def unseen_tile_mask(state: State) -> int:
    """Return the mask of the pads whose tiles are not face up. All are equally likely to come up next."""
    return state.pads & ~(1 << state.face_up[0] | 1 << state.face_up[1])


@compiled
def score(state: State) -> int:
    """Return the points of the frogs that are left."""
    points = 0
    for frog in range(4):
        points += POINTS[frog] * (cell_of(state, frog) != NOWHERE)
    return points


@compiled
def turns_left(state: State) -> int:
    """Return the number of tiles that are still to be played."""
    face_up = (state.face_up[0] != NOWHERE) + (state.face_up[1] != NOWHERE)
    return face_up + state.face_down[0] + state.face_down[1]


@compiled
def face_down_to_come(state: State) -> int:
    """Return the height of the pile that was just played. Call it between the bite and `turn_up`."""
    first, second = state.face_down
    return first * (state.face_up[0] == NOWHERE) + second * (state.face_up[1] == NOWHERE)


@compiled
def landings(rules: RulesRecord, state: State, frog: int, tile: int) -> int:
    """Return the mask of the pads that this frog could land on with this tile, were it not resting."""
    cell = cell_of(state, frog)
    free = (state.pads & ~pads_under_frogs(state) | 1 << cell) & ~(
        rules.doomed_pad_is_water << tile
    )  # C1, C2
    return rules.reach[cell, tile >> 2] & free


@compiled
def splashes(rules: RulesRecord, state: State, frog: int, tile: int) -> int:
    """Return the mask of the cells that count as water, and that this frog could reach with this tile."""
    cell = cell_of(state, frog)
    water = ~state.pads | (rules.doomed_pad_is_water << tile) & (~pads_under_frogs(state) | 1 << cell)  # C2
    return rules.reach[cell, tile >> 2] & water


@inlined
def _add_move(moves: Moves, count: int, pile: int, frog: int, landing: int) -> int:
    """Write a move after the first `count` of `moves`, and return the new count."""
    move = moves[count & 0xFF]  # The mask spares numba's check for a negative index.
    move.pile = pile
    move.frog = frog
    move.landing = landing
    return count + 1


@inlined
def legal_moves(rules: RulesRecord, state: State, moves: Moves) -> int:
    """Write the legal moves, as C6 counts them, to the front of `moves`, and return their number."""
    count = of_first_pile = 0
    for pile in range(2):
        of_first_pile = count
        for frog in range(4):
            # The product leaves a resting frog no pad, without a branch.
            pads = landings(rules, state, frog, state.face_up[pile]) * (frog != state.resting)
            slot = count
            count += bit_count(pads)
            # Moves are written four at a time, wanted or not, since the end of a short loop is mispredicted.
            while True:
                for _ in range(4):
                    slot = _add_move(moves, slot, pile, frog, trailing_zeros(pads))
                    pads &= pads - 1
                if not pads:
                    break

    # A frog hops into the water only for want of a pad (C3).
    hops_to_pads = (of_first_pile, count - of_first_pile)
    if count == 0 or rules.water_per_tile:
        for pile in range(2):
            # An empty loop compiles to fewer branches than an `if` round the loop.
            frogs_to_try = 4 if hops_to_pads[pile] == 0 else 0
            for frog in range(frogs_to_try):
                if frog != state.resting and splashes(rules, state, frog, state.face_up[pile]):
                    count = _add_move(moves, count, pile, frog, NOWHERE)

    # If no frog can hop at all, a tile is played without a hop (C5).
    if count == 0:
        for pile in range(2):
            if state.face_up[pile] != NOWHERE:
                count = _add_move(moves, count, pile, NOBODY, NOWHERE)
    return count


@compiled
def must_rest(rules: RulesRecord, state: State, hopper: int) -> bool:
    """Return whether the frog that has just hopped must sit out the next turn."""
    if hopper == NOBODY or not rules.frogs_rest or cell_of(state, hopper) == NOWHERE:
        return False
    return not (rules.lone_frog_hops and pads_under_frogs(state) == 1 << cell_of(state, hopper))  # C5


@inlined
def decode_move(code: int) -> tuple[int, int, int]:
    """Return a move's `pile`, `frog` and `landing`, from the bytes of its code."""
    return code & 0xFF, code >> 8 & 0xFF, code >> 16


@inlined
def hop(state: State, hopper: int, landing: int) -> State:
    """Move a frog, or NOBODY. It is marked as resting until `settle_resting` decides."""
    # NOBODY's byte lies past those of the four frogs, and is masked off. That is quicker than a branch.
    frogs = (state.frogs & ~(0xFF << 8 * hopper) | landing << 8 * hopper) & 0xFFFFFFFF
    return State(state.pads, frogs, state.face_up, state.face_down, int64(hopper))


@inlined
def _frog_bits_on(state: State, cell: int) -> int:
    """Return the lowest bit of the byte of any frog on this cell. All four are compared at once."""
    differences = state.frogs ^ cell * 0x01010101
    # Adding 127 to a byte sets its top bit unless the byte is zero.
    return ~(differences + 0x7F7F7F7F) >> 7 & 0x01010101


@inlined
def frog_on(state: State, cell: int) -> int:
    """Return the frog on this pad, or NOBODY."""
    return trailing_zeros(_frog_bits_on(state, cell) | 1 << 8 * NOBODY) >> 3


@inlined
def bite(state: State, pad: int) -> State:
    """Let the crocodile eat a pad, and any frog on it. If the pad has gone already, nothing happens."""
    frogs = state.frogs ^ _frog_bits_on(state, pad) * (pad ^ NOWHERE)
    return State(state.pads & ~(1 << pad), frogs, state.face_up, state.face_down, state.resting)


@inlined
def discard(state: State, pile: int) -> State:
    """Take away a pile's face-up tile. The pile then shows none until `turn_up`."""
    face_up = (state.face_up[0], NOWHERE) if pile else (NOWHERE, state.face_up[1])
    return State(state.pads, state.frogs, face_up, state.face_down, state.resting)


@inlined
def settle_resting(rules: RulesRecord, state: State) -> State:
    """Leave the frog that hopped resting only if the rules make it rest."""
    resting = state.resting if must_rest(rules, state, state.resting) else NOBODY
    return State(state.pads, state.frogs, state.face_up, state.face_down, resting)


@inlined
def play(rules: RulesRecord, state: State, move: Record) -> State:
    """Play a turn up to the point at which the next tile is turned up."""
    pad = of_pile(state.face_up, move.pile)
    after_hop = hop(state, move.frog, move.landing)
    after_bite = bite(after_hop, pad)
    return settle_resting(rules, discard(after_bite, move.pile))


@compiled
def turn_up(state: State, pile: int, tile: int) -> State:
    """Turn up a pile's next tile, which is `tile`."""
    face_up = (state.face_up[0], tile) if pile else (tile, state.face_up[1])
    face_down = (state.face_down[0] - (1 - pile), state.face_down[1] - pile)
    return State(state.pads, state.frogs, face_up, face_down, state.resting)


@inlined
def take_turn(rules: RulesRecord, state: State, move: Record, piles: tuple[int, int]) -> State:
    """Play a whole turn. The caller knows the face-down tiles, and gives them as in `View.piles`."""
    after = play(rules, state, move)
    face_down = of_pile(state.face_down, move.pile)
    if face_down:
        next_tile = of_pile(piles, move.pile) >> 5 * (face_down - 1) & 31
        return turn_up(after, move.pile, next_tile)
    return after
