"""A position packed into a tuple of integers, and the compiled functions with which Python steps one.

Each function unpacks the engine's `State`, calls the engine, and packs the result. The other fields hold
what the engine leaves to its caller: the turn, the hidden tiles, and whatever a typed rule has decided.

The argument `record` is always the compiled rules: an array of one `RulesRecord`.
"""

import numpy as np

from simlib.core.compiler.crossing import ask_strategy, entry_point_with, move_code
from simlib.core.compiler.jit import Integers, Records, compiled, inlined
from simlib.core.compiler.rng import draw
from simlib.core.game.luck import BY_KEY
from simlib.core.game.positions import Packed
from simlib.core.game.strategy import Moves
from simlib.crocodile_hop import engine
from simlib.crocodile_hop.engine import NOBODY, NOWHERE, POND, RulesRecord, State, View
from simlib.crocodile_hop.rules import CELLS, MAX_PILE

# The index of each field. The first seven are those of `State`.
PADS = 0
FROGS = 1
FACE_UP = 2  # One field for each pile.
FACE_DOWN = 4  # One field for each pile.
RESTING = 6
KNOWN = 7  # For each pile, 5 bits for each face-down tile from the bottom up: 0 if unseen, or else 1 + tile.
UNSEEN = 9  # A mask of the tiles that nobody has seen.
TURN = 10
PHASE = 11
BITE = 12  # In the middle of a turn, the pad that is about to be eaten. Otherwise NOWHERE.
SUITS = 13
BONUS = 14
ENDED = 15  # Whether a rule has ended the game.
SAVED = 16  # A byte for each frog, which is 1 if it has left the pond alive. Its place is then NOWHERE.
DEAL = 17  # What was shuffled, as `pack_deal` gives it. The players cannot see it.
FIELDS = 18

# The values of PHASE, which says how far the turn has got.
BUILT = 0  # The position was built from its parts, and no rule's `before_move` has seen it.
TO_HOP = 1
TO_BITE = 2

# A tile that is to be turned up is given by its cell, or by one of these.
AS_DEALT = BY_KEY  # The key dealt this game, and so knows the order of the piles.
AT_RANDOM = -2  # The key draws any of the unseen tiles.

# These calls are too short to gain by freeing the GIL.
_entry = entry_point_with(_nrt=False, nogil=False, check_types=False)


def pack_deal(shuffled_tiles: int, in_first_pile: int) -> int:
    """Pack a mask of the tiles that are shuffled, and how many of them go to the first pile."""
    return shuffled_tiles | in_first_pile << CELLS


USUAL_DEAL = pack_deal(POND, MAX_PILE)


@inlined
def unpack_state(packed: Packed | Integers) -> State:
    face_up = (packed[FACE_UP], packed[FACE_UP + 1])
    face_down = (packed[FACE_DOWN], packed[FACE_DOWN + 1])
    return State(packed[PADS], packed[FROGS], face_up, face_down, packed[RESTING])


@inlined
def pack_state(state: State) -> tuple[int, ...]:
    """Return the first seven fields of a packed position."""
    return (state.pads, state.frogs) + state.face_up + state.face_down + (state.resting,)  # noqa: RUF005


@_entry
def set_up(record: Records, key: int) -> Packed:
    """Return a game's first position."""
    state, suits, _ = engine.deal(record[0], key)
    rest = (0, 0, engine.unseen_tile_mask(state), 1, TO_HOP, NOWHERE, suits, 0, 0, 0, USUAL_DEAL)
    return pack_state(state) + rest


@_entry
def play_turn(record: Records, packed: Packed, code: int, key: int, next_tile: int) -> tuple[Packed, int]:
    """Do `play_move` and then `finish_turn`."""
    pile, frog, landing = engine.decode_move(code)
    hopped = engine.hop(unpack_state(packed), frog, landing)
    return _finish_turn(record[0], hopped, packed, pile, engine.of_pile(hopped.face_up, pile), key, next_tile)


@_entry
def play_move(packed: Packed, code: int) -> Packed:
    """Return the position once the frog has hopped. The played tile and its pad are still there."""
    pile, frog, landing = engine.decode_move(code)
    hopped = engine.hop(unpack_state(packed), frog, landing)
    tile = engine.of_pile(hopped.face_up, pile)
    bite = tile if hopped.pads >> tile & 1 else NOWHERE
    return pack_state(hopped) + packed[KNOWN:PHASE] + (TO_BITE, bite) + packed[SUITS:]


@_entry
def finish_turn(record: Records, packed: Packed, pile: int, key: int, next_tile: int) -> tuple[Packed, int]:
    return _finish_turn(record[0], unpack_state(packed), packed, pile, packed[BITE], key, next_tile)


@compiled
def _finish_turn(
    rules: RulesRecord, state: State, packed: Packed, pile: int, pad: int, key: int, next_tile: int
) -> tuple[Packed, int]:
    """Let the crocodile bite, and turn up the next tile. Return the position, and the frog that was eaten."""
    eaten = NOBODY
    if pad != NOWHERE and not packed[ENDED]:
        eaten = engine.frog_on(state, pad)
        state = engine.bite(state, pad)
    state = engine.settle_resting(rules, engine.discard(state, pile))
    return _turn_up_tiles(state, packed, packed[TURN] + 1, key, next_tile), eaten


@_entry
def turn_up_tiles(packed: Packed, key: int, next_tile: int) -> Packed:
    return _turn_up_tiles(unpack_state(packed), packed, packed[TURN], key, next_tile)


@compiled
def _turn_up_tiles(state: State, packed: Packed, turn: int, key: int, next_tile: int) -> Packed:
    """Turn up the top tile of each pile that shows none. `next_tile` decides one that nobody has seen."""
    known_0, known_1 = packed[KNOWN], packed[KNOWN + 1]
    unseen = packed[UNSEEN]
    for pile in range(2):
        depth = engine.of_pile(state.face_down, pile) - 1
        if engine.of_pile(state.face_up, pile) != NOWHERE or depth < 0:
            continue
        tile = ((known_1 if pile else known_0) >> 5 * depth) - 1
        if tile < 0:
            tile = _draw_tile(packed[DEAL], unseen, pile, key, next_tile)
        state = engine.turn_up(state, pile, tile)
        unseen &= ~(1 << tile)
        tiles_below = (1 << 5 * depth) - 1
        if pile:
            known_1 &= tiles_below
        else:
            known_0 &= tiles_below
    return pack_state(state) + (known_0, known_1, unseen, turn, TO_HOP, NOWHERE) + packed[SUITS:]  # noqa: RUF005


@compiled
def _draw_tile(deal: int, unseen: int, pile: int, key: int, next_tile: int) -> int:
    if next_tile >= 0 and unseen >> next_tile & 1:
        return next_tile
    if next_tile == AS_DEALT:
        return _next_dealt_tile(engine.shuffle_tiles(deal & POND, key), deal >> CELLS, unseen, pile)
    # A step may turn up several tiles, and each needs random numbers of its own.
    return engine.shuffle_tiles(unseen, draw(key, unseen))[0]


@inlined
def _next_dealt_tile(order: Integers, in_first_pile: int, unseen: int, pile: int) -> int:
    """Each pile meets its own part of the shuffled tiles first, and spare ones if a rule makes it longer."""
    last = len(order) - 1
    for i in range(len(order)):
        place = last - i if pile else i
        tile = order[place if place < in_first_pile else last + in_first_pile - place]
        if unseen >> tile & 1:
            return tile
    return NOWHERE


@compiled
def hidden_piles(packed: Packed | Integers, key: int) -> tuple[int, int]:
    """Return the face-down tiles of the game that this key dealt, as in `View.piles`."""
    order = engine.shuffle_tiles(packed[DEAL] & POND, key)
    unseen = packed[UNSEEN]
    piles = np.zeros(2, np.int64)
    for pile in range(2):
        known = packed[KNOWN + 1] if pile else packed[KNOWN]
        for depth in range(engine.of_pile(unpack_state(packed).face_down, pile) - 1, -1, -1):
            tile = (known >> 5 * depth & 31) - 1
            if tile < 0:
                tile = _next_dealt_tile(order, packed[DEAL] >> CELLS, unseen, pile)
            piles[pile] = piles[pile] << 5 | tile
            unseen &= ~(1 << tile)
    return piles[0], piles[1]


@_entry
def resting_frog(record: Records, packed: Packed) -> int:
    """Return the position's resting frog if the rules make it rest, and otherwise NOBODY."""
    return engine.settle_resting(record[0], unpack_state(packed)).resting


@_entry
def legal_moves(record: Records, packed: Packed, moves: Moves) -> int:
    """Return the number of legal moves. In place of each one's code, leave its index in `ALL_MOVES`."""
    count = engine.legal_moves(record[0], unpack_state(packed), moves)
    for i in range(count):
        move = moves[i]
        index = (move.pile * (NOBODY + 1) + move.frog) * (NOWHERE + 1) + move.landing
        moves.view(np.int64)[i] = index << 32
    return count


@entry_point_with(_nrt=False, check_types=False)
def choose_move(
    record: Records, packed: Packed, seats: Records, moves: Moves, count: int, choices_key: int, luck_key: int
) -> int:
    """Return the code of the move that a compiled strategy picks, or -1 if its pick is not legal.

    It picks from the first `count` of `moves`, or from the built-in legal moves if `count` is 0.
    """
    piles = hidden_piles(packed, luck_key) if seats[0].clairvoyant else (0, 0)
    view = View(record[0], unpack_state(packed), packed[SUITS], piles)
    count = count or engine.legal_moves(view.rules, view.state, moves)
    pick = ask_strategy(seats[0], view, moves, count, draw(choices_key, packed[TURN]))
    return move_code(moves, pick) if 0 <= pick < count else -1


@_entry
def water_landings(record: Records, packed: Packed, frog: int, tile: int) -> int:
    return engine.splashes(record[0], unpack_state(packed), frog, tile)
