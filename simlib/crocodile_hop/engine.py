"""The rules of Crocodile Hop as pure compiled functions. C1 to C7 are the rulings in docs/rules.md.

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
from simlib.core.rules.rules import per_rules, rule_fields
from simlib.crocodile_hop.rules import CELLS, COLUMNS, POINTS, ROWS, Rules

NOWHERE = CELLS  # The water, the place of a lost frog, and the tile of an empty pile.
NOBODY = 4
POND = (1 << CELLS) - 1
NULL = 5
MAX_MOVES = 2 * 4 * CELLS

MOVE = np.dtype([("worth", "f4"), ("pile", "i1"), ("frog", "i1"), ("landing", "i1"), ("spare", "i1")])

# The rules in force, as one record, which compiled code passes around as a single pointer.
RulesRecord = Record
_FIELDS = {name: "?" if isinstance(each.default, bool) else "i4" for name, each in rule_fields(Rules).items()}
_RULES = np.dtype(
    [
        ("reach", "i4", (CELLS + 1, ROWS + 1)),  # [cell, rank]: the cells a hop can end on. NOWHERE has none.
        *_FIELDS.items(),
    ],
    align=True,
)
_SUIT_ORDERS = np.array(list(permutations(range(4))))


class State(NamedTuple):
    """All that the player knows and that matters to play."""

    pads: int
    frogs: int
    face_up: tuple[int, int]
    face_down: tuple[int, int]
    resting: int


class View(NamedTuple):
    """What a compiled strategy is handed."""

    rules: RulesRecord
    state: State
    suits: int
    piles: tuple[int, int]  # Zero for all but a clairvoyant.


EXAMPLE_VIEW = View(np.zeros(1, _RULES)[0], State(0, 0, (0, 0), (0, 0), 0), 0, (0, 0))


def hops(rules: Rules, cell: int, rank: int) -> Iterator[tuple[int, int, int]]:
    """Each (rows down, columns right, landing) that a tile of this rank allows in an empty pond."""
    return _hops(rules, cell, range(1, 6) if rank == NULL else [rank + 1])


def _hops(rules: Rules, cell: int, distances: Iterable[int]) -> Iterator[tuple[int, int, int]]:
    for distance, down, right in product(distances, (0, 1, -1), (0, 1, -1)):
        if not (down or right) or (down and right and not rules.diagonals):
            continue
        row, column = cell // COLUMNS + down * distance, cell % COLUMNS + right * distance
        landing = row % ROWS * COLUMNS + column % COLUMNS
        if (rules.wrap or (0 <= row < ROWS and 0 <= column < COLUMNS)) and (rules.lap or landing != cell):
            yield down * distance, right * distance, landing


@per_rules
def ends_of_hops(rules: Rules) -> list[list[int]]:
    """[cell][distance - 1]: a mask of the cells that far away. NOWHERE has none."""
    return [
        [
            sum({1 << end for *_, end in _hops(rules, cell, [far]) if cell != NOWHERE})
            for far in range(1, CELLS + 1)
        ]
        for cell in range(CELLS + 1)
    ]


@per_rules
def compiled_rules(rules: Rules) -> Records:
    """An array of one `RulesRecord`. It is shared, so nothing may write to it."""
    record = np.zeros(1, _RULES)
    for cell, rank in product(range(CELLS), range(ROWS)):
        record["reach"][0, cell, rank] = sum({1 << landing for *_, landing in hops(rules, cell, rank)})
    for name in _FIELDS:
        record[name] = rules.pads_out if name == "pads_removed" else getattr(rules, name)
    return record


@compiled
def shuffled(tiles: int, chance: int) -> Integers:
    """The tiles of a mask, in a random order."""
    order = np.zeros(bit_count(tiles), np.int64)
    for i in range(len(order)):
        j = below(draw(chance, i), i + 1)
        order[i] = order[j]
        order[j], tiles = trailing_zeros(tiles), tiles & tiles - 1
    return order


@compiled
def deal(rules: RulesRecord, chance: int) -> tuple[State, int, tuple[int, int]]:
    """The first state, the pads' suits and the piles. Every variant is dealt the same shuffle."""
    tiles, left, right = shuffled(int64(POND), chance), 0, 0
    for i in range(rules.pile_size):
        left, right = left << 5 | tiles[i], right << 5 | tiles[9 + i]

    suits = 0
    for row in range(ROWS):
        order = below(draw(chance, CELLS + row), len(_SUIT_ORDERS))
        for column in range(COLUMNS):
            suits |= _SUIT_ORDERS[order, column] << 2 * (COLUMNS * row + column)

    pads, of_one_suit = POND, 0
    for tile in tiles[18 : 18 + rules.pads_removed]:
        of_one_suit += suits >> 2 * tile & 3 == suits >> 2 * tiles[18] & 3
        # C7. With six pads out, tile 8 is in no pile.
        pads ^= 1 << (tile if of_one_suit < ROWS else tiles[8])

    frogs = 0
    for frog in range(4):
        die, rolls, cell = draw(chance, CELLS + ROWS + frog), 0, NOWHERE  # Each frog has a die of its own.
        while not pads >> cell & 1:
            row, rolls, cell = below(draw(die, rolls), ROWS), rolls + 1, 0
            for each in range(COLUMNS * row, COLUMNS * row + COLUMNS):
                cell += each * (suits >> 2 * each & 3 == frog)
        frogs |= cell << 8 * frog

    down = rules.pile_size - 1
    return State(pads, frogs, (tiles[0], tiles[9]), (down, down), NOBODY), suits, (left, right)


@compiled
def cell_of(state: State, frog: int) -> int:
    return state.frogs >> 8 * frog & 0xFF


@compiled
def of_pile(pair: tuple[int, int], pile: int) -> int:
    return pair[1] if pile else pair[0]


@compiled
def occupied(state: State) -> int:
    """The pads with a frog on them."""
    cells = 0
    for frog in range(4):
        cells |= 1 << cell_of(state, frog)
    return cells & POND


@compiled
def unseen(state: State) -> int:
    """The pads whose tiles are not face up. Each is as likely as any other to come up next."""
    return state.pads & ~(1 << state.face_up[0] | 1 << state.face_up[1])


@compiled
def score(state: State) -> int:
    points = 0
    for frog in range(4):
        points += POINTS[frog] * (cell_of(state, frog) != NOWHERE)
    return points


@compiled
def turns_left(state: State) -> int:
    shown = (state.face_up[0] != NOWHERE) + (state.face_up[1] != NOWHERE)
    return shown + state.face_down[0] + state.face_down[1]


@compiled
def face_down_to_come(state: State) -> int:
    """Between the bite and `turn_up`: the tiles in the pile just played."""
    left, right = state.face_down
    return left * (state.face_up[0] == NOWHERE) + right * (state.face_up[1] == NOWHERE)


@compiled
def landings(rules: RulesRecord, state: State, frog: int, tile: int) -> int:
    """The pads that this frog could land on with this tile, were it not resting."""
    cell = cell_of(state, frog)
    free = (state.pads & ~occupied(state) | 1 << cell) & ~(rules.doomed_pad_is_water << tile)  # C1, C2
    return rules.reach[cell, tile >> 2] & free


@compiled
def splashes(rules: RulesRecord, state: State, frog: int, tile: int) -> int:
    """The cells that count as water, and that this frog could reach with this tile."""
    cell = cell_of(state, frog)
    water = ~state.pads | (rules.doomed_pad_is_water << tile) & (~occupied(state) | 1 << cell)  # C2
    return rules.reach[cell, tile >> 2] & water


@inlined
def _add(moves: Moves, n: int, pile: int, frog: int, landing: int) -> int:
    move = moves[n & 0xFF]  # The mask spares numba's check for a negative index.
    move.pile, move.frog, move.landing = pile, frog, landing
    return n + 1


@inlined
def legal_moves(rules: RulesRecord, state: State, moves: Moves) -> int:
    """Write the legal moves, as C6 counts them, to the front of `moves`, and return their number."""
    n = left = 0
    for pile in range(2):
        left = n
        for frog in range(4):
            pads = landings(rules, state, frog, state.face_up[pile]) * (frog != state.resting)
            slot, n = n, n + bit_count(pads)
            while True:  # Four at a time, wanted or not, since the end of a short loop is mispredicted.
                for _ in range(4):
                    slot, pads = _add(moves, slot, pile, frog, trailing_zeros(pads)), pads & pads - 1
                if not pads:
                    break
    on_pads = (left, n - left)
    if n == 0 or rules.water_per_tile:  # C3
        for pile in range(2):
            for frog in range(4 if on_pads[pile] == 0 else 0):
                if frog != state.resting and splashes(rules, state, frog, state.face_up[pile]):
                    n = _add(moves, n, pile, frog, NOWHERE)
    if n == 0:  # C5
        for pile in range(2):
            if state.face_up[pile] != NOWHERE:
                n = _add(moves, n, pile, NOBODY, NOWHERE)
    return n


@compiled
def must_rest(rules: RulesRecord, state: State, hopper: int) -> bool:
    if hopper == NOBODY or not rules.frogs_rest or cell_of(state, hopper) == NOWHERE:
        return False
    return not (rules.lone_frog_hops and occupied(state) == 1 << cell_of(state, hopper))  # C5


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
    """Let the crocodile eat a pad, and any frog on it."""
    frogs = state.frogs ^ _frog_bits_on(state, pad) * (pad ^ NOWHERE)
    return State(state.pads ^ 1 << pad, frogs, state.face_up, state.face_down, state.resting)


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
    bitten = bite(hop(state, move.frog, move.landing), pad)
    return settle_resting(rules, discard(bitten, move.pile))


@compiled
def turn_up(state: State, pile: int, tile: int) -> State:
    face_up = (state.face_up[0], tile) if pile else (tile, state.face_up[1])
    face_down = (state.face_down[0] - (1 - pile), state.face_down[1] - pile)
    return State(state.pads, state.frogs, face_up, face_down, state.resting)


@inlined
def take_turn(rules: RulesRecord, state: State, move: Record, piles: tuple[int, int]) -> State:
    """A whole turn, for whoever holds the piles."""
    after, down = play(rules, state, move), of_pile(state.face_down, move.pile)
    return turn_up(after, move.pile, of_pile(piles, move.pile) >> 5 * (down - 1) & 31) if down else after
