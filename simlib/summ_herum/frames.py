"""A position as a tuple of integers, and the pure compiled functions with which Python steps one."""

from simlib.core.compiler.crossing import ask, entry_with, move_code
from simlib.core.compiler.jit import Integers, Records, inlined
from simlib.core.compiler.rng import draw
from simlib.core.game.luck import DRAWN
from simlib.core.game.positions import Frame
from simlib.core.game.strategy import Moves
from simlib.summ_herum import engine
from simlib.summ_herum.engine import BLOSSOM, HIVE, NOBODY, UNROLLED, Dice, RulesRecord, State, View

# First come each seat's `State.ring`, and then each seat's `State.pocketed`.
DROPS, TONGUE, SEAT, TURN = 8, 9, 10, 11
PIPS, FACE = 12, 13  # 0 and UNROLLED until the players can see them.
WINNERS = 14  # A bit for each seat.
ENDED, NAMED = 15, 16  # Whether a rule has ended the game, and whether one has named the winners.
PHASE = 17

BUILT, TO_FLY, FROG_TO_COME, FROG_HAS_BEEN = range(4)  # The last two are after the flight.
MOST_DROPS = 120  # If a rule keeps taking wins back, a seat's drops stop here.

Account = tuple[int, ...]  # As a `Turn` has it.

_entry = entry_with(_nrt=False, nogil=False, check_types=False)  # Too short to gain by freeing the GIL.


@inlined
def state_in(frame: Frame | Integers) -> State:
    ring, pocketed = (frame[0], frame[1], frame[2], frame[3]), (frame[4], frame[5], frame[6], frame[7])
    return State(ring, pocketed, frame[DROPS], frame[TONGUE], frame[SEAT])


@inlined
def _framed(state: State, rest: tuple[int, int, int, int, int, int, int]) -> Frame:
    return state.ring + state.pocketed + (state.drops, state.tongue, state.seat) + rest


@_entry
def set_up(record: Records, pip_die: Integers, frog_die: Integers, key: int) -> Frame:
    frame = _framed(engine.set_up(record[0], key), (1, 0, UNROLLED, 0, 0, 0, TO_FLY))
    return _rolled(record[0], Dice(pip_die, frog_die), frame, key)


@_entry
def rolled(record: Records, pip_die: Integers, frog_die: Integers, frame: Frame, key: int) -> Frame:
    return _rolled(record[0], Dice(pip_die, frog_die), frame, key)


@inlined
def _rolled(rules: RulesRecord, dice: Dice, frame: Frame, key: int) -> Frame:
    """With any die that the mover lacks, unless the game is over."""
    state, turn = state_in(frame), frame[TURN]
    pips, face = engine.roll_for(rules, state, dice, key, turn)
    pips = frame[PIPS] or pips
    face = engine.face_shown(rules, face) if frame[FACE] == UNROLLED else frame[FACE]
    if frame[WINNERS] or frame[ENDED] or turn > rules.turn_limit:
        pips, face = 0, UNROLLED
    return _framed(state, (turn, pips, face, frame[WINNERS], frame[ENDED], frame[NAMED], TO_FLY))


@_entry
def take_turn(
    record: Records, pip_die: Integers, frog_die: Integers, frame: Frame, code: int, key: int, face: int
) -> tuple[Frame, Account]:
    """`fly` and then `finish`."""
    rules, dice = record[0], Dice(pip_die, frog_die)
    flown, account = _fly(rules, dice, frame, code, key, face)
    return _finish(rules, dice, flown, account, key)


@_entry
def fly(
    record: Records, pip_die: Integers, frog_die: Integers, frame: Frame, code: int, key: int, face: int
) -> tuple[Frame, Account]:
    """The position with the bee flown and the frog die rolled."""
    return _fly(record[0], Dice(pip_die, frog_die), frame, code, key, face)


@inlined
def _fly(
    rules: RulesRecord, dice: Dice, frame: Frame, code: int, key: int, face: int
) -> tuple[Frame, Account]:
    state, seat, victim = state_in(frame), frame[SEAT], NOBODY
    frog_first, start, end = code & 1, code >> 8 & 0xFF, code >> 16
    if frame[FACE] != UNROLLED:
        face = frame[FACE]
    elif face == DRAWN:
        face = engine.roll(dice, key, frame[TURN])[1]
    if frog_first:
        state, victim = engine.sweep(rules, state, face)
    drops = engine.drops_of(state, seat)
    winners = (end == BLOSSOM and drops + 1 >= rules.drops) << seat
    state = engine.fly(state, start, HIVE if end == BLOSSOM and drops == MOST_DROPS else end)
    phase = FROG_HAS_BEEN if frog_first else FROG_TO_COME
    flown = _framed(state, (frame[TURN], frame[PIPS], face, winners, 0, frame[NAMED], phase))
    return flown, (face, victim, state.tongue if frog_first else -1)


@_entry
def finish(
    record: Records, pip_die: Integers, frog_die: Integers, frame: Frame, account: Account, key: int
) -> tuple[Frame, Account]:
    """The next turn's position, once the frog has had his go."""
    return _finish(record[0], Dice(pip_die, frog_die), frame, account, key)


@inlined
def _finish(
    rules: RulesRecord, dice: Dice, frame: Frame, account: Account, key: int
) -> tuple[Frame, Account]:
    state = state_in(frame)
    if frame[PHASE] == FROG_TO_COME:
        if frame[WINNERS] or frame[ENDED]:  # S9
            account = (UNROLLED, NOBODY, state.tongue)
        else:
            state, victim = engine.sweep(rules, state, frame[FACE])
            account = (frame[FACE], victim, state.tongue)
    rest = (frame[TURN] + 1, 0, UNROLLED, frame[WINNERS], frame[ENDED], frame[NAMED], TO_FLY)
    return _rolled(rules, dice, _framed(engine.next_to_play(rules, state), rest), key), account


@_entry
def legal_moves(record: Records, frame: Frame, moves: Moves) -> int:
    """Returns their number. Each one's code is left in the upper half of its eight bytes."""
    return engine.legal_moves(record[0], state_in(frame), frame[PIPS], frame[FACE], moves)


@entry_with(_nrt=False, check_types=False)
def choose(shown: Records, frame: Frame, seats: Records, moves: Moves, n: int, choices: int, _: int) -> int:
    """The code of a strategy's pick of `n` moves, or of the usual ones if `n` is 0. -1 if illegal."""
    rules = shown[0]
    view = View(rules, still_to_win(rules, state_in(frame)), frame[TURN], frame[PIPS], frame[FACE])
    n = n or engine.legal_moves(rules, view.state, view.pips, view.face, moves)
    pick = ask(seats[0], view, moves, n, draw(choices, view.turn))
    return move_code(moves, pick) if 0 <= pick < n else -1


@inlined
def still_to_win(rules: RulesRecord, state: State) -> State:
    """For strategies, which know no win that was taken back: such a seat needs one drop more."""
    drops = 0
    for seat in range(4):
        drops |= min(engine.drops_of(state, seat), rules.drops - 1) << 8 * seat
    return State(state.ring, state.pocketed, drops, state.tongue, state.seat)


@_entry
def after_frog(record: Records, frame: Frame) -> Frame:
    """What the bee meets if the frog goes first."""
    state = engine.sweep(record[0], state_in(frame), frame[FACE])[0]
    return _framed(state, (frame[TURN], frame[PIPS], UNROLLED, 0, 0, frame[NAMED], TO_FLY))


@_entry
def leader(record: Records, frame: Frame) -> int:
    return engine.leader(record[0], state_in(frame))


@_entry
def extra_steps(record: Records, drops: int, seat: int) -> int:
    return engine.extra_steps(record[0], drops, seat)
