"""A position packed into a tuple of integers, and the compiled functions with which Python steps one.

Each function unpacks the engine's `State`, calls the engine, and packs the result. The other fields hold
what the engine leaves to its caller: the turn, the dice, and whatever a typed rule has decided.

The argument `record` is always the compiled rules: an array of one `RulesRecord`.
"""

from simlib.core.compiler.crossing import ask_strategy, entry_point_with, move_code
from simlib.core.compiler.jit import Integers, Records, inlined
from simlib.core.compiler.rng import draw
from simlib.core.game.luck import BY_KEY
from simlib.core.game.positions import Packed
from simlib.core.game.strategy import Moves
from simlib.summ_herum import engine
from simlib.summ_herum.engine import BLOSSOM, HIVE, UNROLLED, Dice, RulesRecord, State, View

# The index of each field.
RING = 0  # Four masks, one for each seat, as in `State.ring`.
POCKETED = 4  # Four masks, as in `State.pocketed`.
DROPS = 8
TONGUE = 9
SEAT = 10
TURN = 11
PIPS = 12  # It is 0 until the players can see the die.
FACE = 13  # It is UNROLLED until the players can see the frog die.
WINNERS = 14  # A bit for each seat.
ENDED = 15  # Whether a rule has ended the game.
NAMED = 16  # Whether a rule has named the winners.
PHASE = 17
FIELDS = 18

# The values of PHASE, which says how far the turn has got. The last two come after the flight.
BUILT = 0  # The position was built from its parts, and no hook that begins a turn has seen it.
TO_FLY = 1
FROG_TO_COME = 2
FROG_HAS_BEEN = 3

MAX_DROPS = 120  # If a rule keeps taking wins back, a seat's drops stop here.
NOT_YET = -1  # In place of the square where the tongue stopped.

# These calls are too short to gain by freeing the GIL.
_entry = entry_point_with(_nrt=False, nogil=False, check_types=False)


@inlined
def unpack_state(packed: Packed | Integers) -> State:
    ring = (packed[RING], packed[RING + 1], packed[RING + 2], packed[RING + 3])
    pocketed = (packed[POCKETED], packed[POCKETED + 1], packed[POCKETED + 2], packed[POCKETED + 3])
    return State(ring, pocketed, packed[DROPS], packed[TONGUE], packed[SEAT])


@inlined
def _pack(
    state: State, turn: int, pips: int, face: int, winners: int, ended: int, named: int, phase: int
) -> Packed:
    rest = (state.drops, state.tongue, state.seat, turn, pips, face, winners, ended, named, phase)
    return state.ring + state.pocketed + rest


@inlined
def _encode_frog_move(face: int, victim: int, square: int) -> int:
    """Return what the frog did as one number, with a byte for each field of `positions.FrogMove`."""
    return face | (victim + 1) << 8 | (square + 1) << 16


@inlined
def decode_frog_move(code: int) -> tuple[int, int, int]:
    return code & 0xFF, (code >> 8 & 0xFF) - 1, (code >> 16) - 1


@_entry
def frog_move_code(face: int, victim: int, square: int) -> int:
    return _encode_frog_move(face, victim, square)


@_entry
def frog_move_fields(code: int) -> tuple[int, int, int]:
    return decode_frog_move(code)


@_entry
def set_up(record: Records, pip_die: Integers, frog_die: Integers, key: int) -> Packed:
    """Return a game's first position."""
    state = engine.set_up(record[0], key)
    unrolled = _pack(state, turn=1, pips=0, face=UNROLLED, winners=0, ended=0, named=0, phase=TO_FLY)
    return _roll_dice(record[0], Dice(pip_die, frog_die), unrolled, key)


@_entry
def roll_dice(record: Records, pip_die: Integers, frog_die: Integers, packed: Packed, key: int) -> Packed:
    return _roll_dice(record[0], Dice(pip_die, frog_die), packed, key)


@inlined
def _roll_dice(rules: RulesRecord, dice: Dice, packed: Packed, key: int) -> Packed:
    """Roll any die that the mover lacks. Once the game is over, no die shows."""
    state = unpack_state(packed)
    turn = packed[TURN]
    pips, face = engine.roll_for(rules, state, dice, key, turn)
    pips = packed[PIPS] or pips
    face = engine.face_shown(rules, face) if packed[FACE] == UNROLLED else packed[FACE]
    if packed[WINNERS] or packed[ENDED] or turn > rules.turn_limit:
        pips, face = 0, UNROLLED
    return _pack(state, turn, pips, face, packed[WINNERS], packed[ENDED], packed[NAMED], TO_FLY)


@_entry
def play_turn(
    record: Records, pip_die: Integers, frog_die: Integers, packed: Packed, code: int, key: int, face: int
) -> tuple[Packed, int]:
    """Do `play_move` and then `finish_turn`. All three return the position and the frog's move."""
    dice = Dice(pip_die, frog_die)
    flown, frog_before = _play_move(record[0], dice, packed, code, key, face)
    after, frog_after = _finish_turn(record[0], dice, flown, key)
    return after, frog_before if flown[PHASE] == FROG_HAS_BEEN else frog_after


@_entry
def play_move(
    record: Records, pip_die: Integers, frog_die: Integers, packed: Packed, code: int, key: int, face: int
) -> tuple[Packed, int]:
    return _play_move(record[0], Dice(pip_die, frog_die), packed, code, key, face)


@inlined
def _play_move(
    rules: RulesRecord, dice: Dice, packed: Packed, code: int, key: int, face: int
) -> tuple[Packed, int]:
    """Play the move of this code. Unless the frog die already shows, it falls on `face`, or BY_KEY."""
    if packed[FACE] != UNROLLED:
        face = packed[FACE]
    elif face == BY_KEY:
        _, face = engine.roll(dice, key, packed[TURN])

    state = unpack_state(packed)
    frog_first, start, end = engine.decode_move(code)
    drops = engine.drops_of(state, state.seat)
    winners = (end == BLOSSOM and drops + 1 >= rules.drops) << state.seat
    if end == BLOSSOM and drops == MAX_DROPS:
        end = HIVE
    state, victim = engine.play_move(rules, state, frog_first, start, end, face)

    phase = FROG_HAS_BEEN if frog_first else FROG_TO_COME
    flown = _pack(state, packed[TURN], packed[PIPS], face, winners, 0, packed[NAMED], phase)
    return flown, _encode_frog_move(face, victim, state.tongue if frog_first else NOT_YET)


@_entry
def finish_turn(
    record: Records, pip_die: Integers, frog_die: Integers, packed: Packed, key: int
) -> tuple[Packed, int]:
    return _finish_turn(record[0], Dice(pip_die, frog_die), packed, key)


@inlined
def _finish_turn(rules: RulesRecord, dice: Dice, packed: Packed, key: int) -> tuple[Packed, int]:
    """Let the frog move if he has not yet, and roll for the next player."""
    winners, ended = packed[WINNERS], packed[ENDED]
    is_over = winners != 0 or ended != 0
    frog_has_been = packed[PHASE] == FROG_HAS_BEEN
    state, victim = engine.finish_turn(rules, unpack_state(packed), packed[FACE], frog_has_been, is_over)
    unrolled = _pack(state, packed[TURN] + 1, 0, UNROLLED, winners, ended, packed[NAMED], TO_FLY)
    face = UNROLLED if is_over else packed[FACE]
    return _roll_dice(rules, dice, unrolled, key), _encode_frog_move(face, victim, state.tongue)


@_entry
def legal_moves(record: Records, packed: Packed, moves: Moves) -> int:
    """Write the legal moves to the front of `moves`, and return their number."""
    return engine.legal_moves(record[0], unpack_state(packed), packed[PIPS], packed[FACE], moves)


@entry_point_with(_nrt=False, check_types=False)
def choose_move(
    record: Records, packed: Packed, seats: Records, moves: Moves, count: int, choices_key: int, luck_key: int
) -> int:
    """Return the code of the move that a compiled strategy picks, or -1 if its pick is not legal.

    It picks from the first `count` of `moves`, or from the built-in legal moves if `count` is 0. Every
    game is given `luck_key`, for a clairvoyant, but this one has none.
    """
    rules = record[0]
    state = cap_drops(rules, unpack_state(packed))
    view = View(rules, state, packed[TURN], packed[PIPS], packed[FACE])
    count = count or engine.legal_moves(rules, state, view.pips, view.face, moves)
    pick = ask_strategy(seats[0], view, moves, count, draw(choices_key, view.turn))
    return move_code(moves, pick) if 0 <= pick < count else -1


@inlined
def cap_drops(rules: RulesRecord, state: State) -> State:
    """Cap each seat's drops below the goal, since strategies assume that reaching it ends the game."""
    drops = 0
    for seat in range(4):
        drops |= min(engine.drops_of(state, seat), rules.drops - 1) << 8 * seat
    return State(state.ring, state.pocketed, drops, state.tongue, state.seat)


@_entry
def after_frog(record: Records, packed: Packed) -> Packed:
    """Return the position that the bee meets if the frog goes first."""
    state, _ = engine.sweep(record[0], unpack_state(packed), packed[FACE])
    return _pack(state, packed[TURN], packed[PIPS], UNROLLED, 0, 0, packed[NAMED], TO_FLY)


@_entry
def leader(record: Records, packed: Packed) -> int:
    return engine.leader(record[0], unpack_state(packed))


@_entry
def extra_steps(record: Records, drops: int, seat: int) -> int:
    return engine.extra_steps(record[0], drops, seat)
