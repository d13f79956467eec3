"""The rules of Summ herum as pure compiled functions. S1 to S11 are the rulings in docs/reference/rules.md.

A place is a number:

    0 to 59   a square        64 to 123   POCKET + a square, for the pocket beside it
    125       HIVE            126         BLOSSOM            127   NOWHERE

No two bees share a square or a pocket. So a seat's bees are two masks, with a bit for each square, and
those in neither are in the hive:

    State.ring[seat]       ... 0 1 0 0 0 0 1 0      bees on squares 1 and 6
    State.pocketed[seat]   ... 0 0 0 1 0 0 0 0      a bee in the pocket beside square 4
    State.drops            | seat 3 | seat 2 | seat 1 | seat 0 |      8 bits each
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.jit import (
    Integers,
    Record,
    Records,
    bit_count,
    compiled,
    compiled_with,
    inlined,
    int64,
    trailing_zeros,
)
from simlib.core.compiler.rng import below, draw
from simlib.core.game.strategy import Moves
from simlib.core.rules.rules import cache_per_rules, rule_fields
from simlib.summ_herum.boards.board import FACES, MAX_PIPS, MAX_SQUARES, Board
from simlib.summ_herum.rules import MAX_CATCH_UP, Rules

POCKET = 64
HIVE = 125
BLOSSOM = 126
NOWHERE = 127  # It stands for both ends of a pass, and for the end of an illegal flight.

# A face of the frog die is its index in `FACES`. The three colours that wake the frog come first.
BLACK = 3
UNROLLED = 4

NOBODY = -1  # It stands in place of a seat.
MAX_MOVES = 32  # It covers two orders, three bees, two ways round, and a square or a pocket to end on.
MAX_STEPS = MAX_PIPS + MAX_CATCH_UP

# A move as compiled code holds it. A strategy may write what it thinks of the move into `worth`.
# All that users' strategies can read is signed, since a negated unsigned number wraps round.
MOVE = np.dtype([("worth", "f4"), ("frog_first", "?"), ("start", "i1"), ("end", "i1"), ("spare", "i1")])

# The rules in force are one record, which compiled code passes around as a single pointer.
RulesRecord = Record
# These fields of `Rules` are copied into the record as they are. They include the flags.
_INTEGER_FIELDS = [name for name, field in rule_fields(Rules).items() if isinstance(field.default, int)]
# A flight is looked up by [seat, pips, start, way]. Way 0 is clockwise, and way 1 anticlockwise.
_FLIGHTS_SHAPE = (4, MAX_STEPS + 1, NOWHERE + 1, 2)
_RULES = np.dtype(
    [
        *((name, "i8") for name in (*_INTEGER_FIELDS, "squares")),
        ("hideouts", "i8"),  # The mask of the squares on which a bee is safe.
        ("pockets", "i8"),  # The mask of the squares with a pocket beside them.
        ("tongue_starts", "i8"),  # The mask of the squares on which the tongue may start.
        ("head_start", "i8"),  # The drops at the start, packed like `State.drops`.
        ("to_hideout", "i8"),  # Whether a captured bee goes to a hideout.
        ("hive", "i8", 4),  # Each seat's hive gate, which is the square that its hive opens on.
        ("blossom", "i8", 4),  # Each seat's blossom gate.
        ("end", "u1", _FLIGHTS_SHAPE),  # The place where a flight ends if nothing is in its way.
        ("crossed", "i8", _FLIGHTS_SHAPE),  # The mask of the squares that it steps on.
        ("path", "i8", (4, MAX_SQUARES)),  # [face, tongue]: the mask of the squares up to the next symbol.
        ("stop", "u1", (4, MAX_SQUARES)),  # [face, tongue]: that symbol's square.
        ("steps", "i2", (4, NOWHERE + 1)),  # [seat, place]: the steps to the blossom, by the shortest way.
        ("pip_odds", "f8", MAX_PIPS + 1),  # The probability of each number of pips.
        ("face_odds", "f8", 4),  # The probability of each face of the frog die.
    ],
    align=True,
)
_STEPS_FROM_NOWHERE = 255  # This makes a pass look further from the blossom than any flight.
_DROP_IN_STEPS = 256  # In `leader`, one drop outweighs any number of steps.

BySeat = tuple[int, int, int, int]  # A mask for each seat.


class State(NamedTuple):
    """Where the pieces are, and whose turn it is."""

    ring: BySeat
    pocketed: BySeat
    drops: int
    tongue: int  # The square that the tongue lies on.
    seat: int  # The mover, who is the player whose turn it is.


class View(NamedTuple):
    """What a compiled strategy is handed."""

    rules: RulesRecord
    state: State
    turn: int
    pips: int
    face: int  # It is UNROLLED, except in the experienced variant.


# numba takes the type of a strategy's view from this value.
EXAMPLE_VIEW = View(np.zeros(1, _RULES)[0], State((0, 0, 0, 0), (0, 0, 0, 0), 0, 0, 0), 0, 0, 0)


class Dice(NamedTuple):
    """The sides of the die with pips, and those of the frog die."""

    pips: Integers
    faces: Integers


def _mask_of(squares: Iterable[int]) -> int:
    return sum(1 << square for square in set(squares))


@cache_per_rules
def dice_of(rules: Rules) -> Dice:
    """Return the board's dice as compiled code takes them."""
    faces = [FACES.index(face) for face in rules.board.frog_die]
    return Dice(np.array(rules.board.pips, np.int64), np.array(faces, np.int64))


@cache_per_rules
def compiled_rules(rules: Rules) -> Records:
    """Return an array of one `RulesRecord`. It is shared, so nothing may write to it."""
    board = rules.board
    records = np.zeros(1, _RULES)
    record = records.view(np.recarray)[0]
    for name in _INTEGER_FIELDS:
        record[name] = getattr(rules, name)
    record.squares = board.squares
    record["pockets" if board.pockets else "hideouts"] = _mask_of(board.hideouts)  # S7
    record.tongue_starts = _mask_of(tongue_starts(rules))
    record.head_start = int.from_bytes(bytes(rules.head_start or ()), "little")
    record.to_hideout = rules.captured_to == "hideout"

    dice = dice_of(rules)
    record.pip_odds = np.bincount(dice.pips, minlength=MAX_PIPS + 1) / len(dice.pips)
    record.face_odds = np.bincount(dice.faces, minlength=4) / len(dice.faces)

    for seat, colour in enumerate(rules.seat_colours):
        record.hive[seat] = board.hives[colour]
        record.blossom[seat] = board.blossoms[colour]
        _fill_flights(rules, colour, record.end[seat], record.crossed[seat])
        _fill_steps_to_blossom(rules, colour, record.steps[seat])
    _fill_sweeps(board, record.path, record.stop)
    return records


@cache_per_rules
def rules_and_dice(rules: Rules) -> tuple[Records, Integers, Integers]:
    """Return the compiled rules and the two dice, with which many compiled functions' arguments begin."""
    return compiled_rules(rules), *dice_of(rules)


@cache_per_rules
def steps_by_seat(rules: Rules) -> list[list[int]]:
    """Return the record's `steps` as lists, which Python reads faster."""
    return compiled_rules(rules)["steps"][0].tolist()


@cache_per_rules
def face_odds(rules: Rules) -> list[float]:
    """Return the probability of each face of the frog die."""
    return compiled_rules(rules)["face_odds"][0].tolist()


@cache_per_rules
def pip_odds(rules: Rules) -> list[float]:
    """Return the probability of each number of pips, from 0."""
    return compiled_rules(rules)["pip_odds"][0].tolist()


def tongue_starts(rules: Rules) -> tuple[int, ...]:
    """Return the squares on which the tongue may start."""
    return rules.board.symbols.pink if rules.tongue_start is None else (rules.tongue_start,)


def _fill_flights(rules: Rules, colour: int, end: NDArray[np.uint8], crossed: NDArray[np.int64]) -> None:
    """Fill one seat's part of the record's `end` and `crossed`, a step at a time."""
    board = rules.board
    squares = np.arange(board.squares)[:, None]
    # Under `one_way` both ways are clockwise, and so by S10 they are one move.
    directions = np.array([1, 1 if rules.one_way else -1])

    end[0] = np.arange(NOWHERE + 1)[:, None]  # A flight of no steps ends where it starts.
    next_place = end[0].copy()  # It is indexed by [place, way].
    next_place[: board.squares] = (squares + directions) % board.squares  # S2
    next_place[POCKET : POCKET + board.squares] = squares  # S7
    next_place[HIVE] = board.hives[colour]  # S1
    next_place[board.blossoms[colour]] = BLOSSOM  # S3

    ways = np.arange(2)
    for pips in range(1, MAX_STEPS + 1):
        end[pips] = next_place[end[pips - 1], ways]
        is_on_ring = (end[pips] < POCKET).astype("i8")
        crossed[pips] = crossed[pips - 1] | is_on_ring << end[pips] % POCKET


def _fill_steps_to_blossom(rules: Rules, colour: int, steps: NDArray[np.int16]) -> None:
    """Fill one seat's part of the record's `steps`."""
    board = rules.board
    squares = board.squares
    clockwise = (board.blossoms[colour] - np.arange(squares)) % squares
    to_gate = clockwise if rules.one_way else np.minimum(clockwise, squares - clockwise)
    steps[:squares] = to_gate + 1
    steps[POCKET : POCKET + squares] = steps[:squares] + 1
    steps[HIVE] = steps[board.hives[colour]] + 1
    steps[NOWHERE] = _STEPS_FROM_NOWHERE


def _fill_sweeps(board: Board, path: NDArray[np.int64], stop: NDArray[np.uint8]) -> None:
    """Fill the record's `path` and `stop`. On a face that has no symbols, the tongue stays where it is."""
    squares = board.squares
    stop[:, :squares] = range(squares)
    for face, symbols in enumerate(board.symbols):
        if not symbols:
            continue
        for tongue in range(squares):
            length = min((symbol - tongue - 1) % squares + 1 for symbol in symbols)  # S8
            path[face, tongue] = _mask_of((tongue + step) % squares for step in range(1, length + 1))
            stop[face, tongue] = (tongue + length) % squares


@compiled
def set_up(rules: RulesRecord, key: int) -> State:
    """Return a game's first state, with the tongue on one of its starting squares at random."""
    starts = rules.tongue_starts
    for _ in range(below(draw(key, 0), bit_count(starts))):
        starts &= starts - 1
    return State((0, 0, 0, 0), (0, 0, 0, 0), rules.head_start, trailing_zeros(starts), 0)


@inlined
def roll(dice: Dice, key: int, turn: int) -> tuple[int, int]:
    """Return this turn's pips and face of the frog die. Each die uses half of one random number."""
    bits = draw(key, turn)
    # The indices are unsigned, so that numba does not test each for being negative.
    pips = dice.pips[np.uint64(below(bits, len(dice.pips)))]
    face = dice.faces[np.uint64(below(bits << 32, len(dice.faces)))]
    return pips, face


@inlined
def roll_for(rules: RulesRecord, state: State, dice: Dice, key: int, turn: int) -> tuple[int, int]:
    """Return the steps that the mover is to fly, with any for `catch_up`, and the face of the frog die."""
    pips, face = roll(dice, key, turn)
    return pips + extra_steps(rules, state.drops, state.seat), face


@compiled
def of_seat(masks: BySeat, seat: int) -> int:
    """Return one seat's mask. This selects, where indexing the tuple would branch."""
    return (masks[3] if seat & 1 else masks[2]) if seat & 2 else (masks[1] if seat & 1 else masks[0])


@compiled
def union_of_seats(masks: BySeat) -> int:
    """Return one mask that holds the bees of all seats."""
    return masks[0] | masks[1] | masks[2] | masks[3]


@compiled
def _toggle_bits(masks: BySeat, seat: int, bits: int) -> BySeat:
    """Flip these bits in one seat's mask. The products spare a branch on the seat."""
    a, b, c, d = masks
    return a ^ bits * (seat == 0), b ^ bits * (seat == 1), c ^ bits * (seat == 2), d ^ bits * (seat == 3)


@compiled
def square_bit(place: int) -> int:
    """Return a place's bit in a mask of `State.ring`, or 0 if it is no square."""
    return (place < POCKET) << (place & 63)


@compiled
def pocket_bit(place: int) -> int:
    """Return a place's bit in a mask of `State.pocketed`, or 0 if it is no pocket."""
    return (POCKET <= place < HIVE) << (place & 63)


@compiled
def drops_of(state: State, seat: int) -> int:
    return state.drops >> 8 * seat & 0xFF


@inlined
def extra_steps(rules: RulesRecord, drops: int, seat: int) -> int:
    """Return the steps that `catch_up` adds to a seat's roll. `drops` is packed like `State.drops`."""
    if not rules.catch_up:
        return 0
    is_behind = drops >> 8 * seat & 0xFF < most_drops(drops)
    return rules.catch_up if is_behind else 0


@compiled
def most_drops(drops: int) -> int:
    """Return the most drops that any seat has. `drops` is packed like `State.drops`."""
    return max(drops & 0xFF, drops >> 8 & 0xFF, drops >> 16 & 0xFF, drops >> 24)


@compiled
def has_won(rules: RulesRecord, state: State, seat: int) -> bool:
    return drops_of(state, seat) >= rules.drops


@inlined
def winner(rules: RulesRecord, state: State) -> int:
    """Return the seat that has won, or NOBODY."""
    # Adding 128 - drops to each seat's byte sets the top bit of one that has enough.
    enough = state.drops + (128 - rules.drops) * 0x01010101 & 0x80808080
    return trailing_zeros(enough) >> 3 if enough else NOBODY


@inlined
def is_over(rules: RulesRecord, state: State, turn: int) -> bool:
    """Return whether the game ends before this turn is played."""
    return winner(rules, state) != NOBODY or turn > rules.turn_limit  # S11


@compiled
def next_bee(ring: int, pocketed: int) -> tuple[int, int, int]:
    """Return the place of one bee of a seat's two masks, and the masks without it.

    Bees on the ring come first, then those in pockets, and then those in the hive.
    """
    off_ring = POCKET + trailing_zeros(pocketed) if pocketed else HIVE
    place = trailing_zeros(ring) if ring else off_ring
    # `mask & (mask - 1)` clears the lowest bit. The pockets lose theirs only if the ring has none.
    return place, ring & (ring - 1), pocketed & (pocketed - (ring == 0))


@inlined
def flight(rules: RulesRecord, state: State, start: int, way: int, pips: int) -> int:
    """Return where a flight one way round ends, or NOWHERE if it is illegal."""
    other_bees = union_of_seats(state.ring) & ~square_bit(start)
    # Masking each index spares numba's check for a negative one.
    seat = state.seat & 3
    end = rules.end[seat, pips & 15, start & 127, way]
    crossed = rules.crossed[seat, pips & 15, start & 127, way]
    while other_bees & square_bit(end):  # A bee flies on past a square that is taken (S4).
        crossed |= rules.crossed[seat, 1, end, way]
        end = rules.end[seat, 1, end, way]
    return NOWHERE if crossed >> state.tongue & 1 else end  # No bee crosses the tongue (S5).


@inlined
def flight_to_pocket(rules: RulesRecord, state: State, start: int, way: int, pips: int) -> int:
    """Return the pocket that a flight's last rolled step could enter, or NOWHERE (S7)."""
    beside = rules.end[state.seat, pips - 1, start, way]
    crossed = rules.crossed[state.seat, pips - 1, start, way]
    open_pockets = rules.pockets & ~union_of_seats(state.pocketed) & ~(1 << rules.blossom[state.seat])
    if open_pockets & square_bit(beside) and not crossed >> state.tongue & 1:
        return POCKET + beside
    return NOWHERE


@inlined
def _add_move(moves: Moves, count: int, frog_first: bool, start: int, end: int, is_wanted: bool) -> int:
    """Write a move after the first `count` of `moves`, and return the new count.

    A move that is not wanted is written but not counted, which is quicker than a branch.
    """
    move = moves[count & MAX_MOVES - 1]
    move.frog_first = frog_first
    move.start = start
    move.end = end
    return count + is_wanted


@inlined
def _add_both_ways(
    moves: Moves, count: int, frog_first: bool, start: int, clockwise: int, anticlockwise: int
) -> int:
    """Add the legal ones of a bee's two flights, given their ends. Two with the same end are one (S10)."""
    count = _add_move(moves, count, frog_first, start, clockwise, clockwise != NOWHERE)
    is_another_move = (anticlockwise != NOWHERE) & (anticlockwise != clockwise)
    return _add_move(moves, count, frog_first, start, anticlockwise, is_another_move)


@inlined
def _add_flights(
    rules: RulesRecord, state: State, pips: int, frog_first: bool, start: int, moves: Moves, count: int
) -> int:
    """Add one bee's legal flights that end on the ring or in the blossom."""
    clockwise = flight(rules, state, start, 0, pips)
    anticlockwise = flight(rules, state, start, 1, pips)
    return _add_both_ways(moves, count, frog_first, start, clockwise, anticlockwise)


@inlined
def _add_flights_or_pass(
    rules: RulesRecord, state: State, pips: int, frog_first: bool, moves: Moves, count: int
) -> int:
    """Add the flights of all the mover's bees in this state, or a pass if there is none (S6)."""
    ring = of_seat(state.ring, state.seat)
    pocketed = of_seat(state.pocketed, state.seat)
    count_before = count
    start = NOWHERE
    for _ in range(rules.bees):
        previous_start = start
        start, ring, pocketed = next_bee(ring, pocketed)
        new_count = _add_flights(rules, state, pips, frog_first, start, moves, count)
        if rules.pockets:
            clockwise = flight_to_pocket(rules, state, start, 0, pips)
            anticlockwise = flight_to_pocket(rules, state, start, 1, pips)
            new_count = _add_both_ways(moves, new_count, frog_first, start, clockwise, anticlockwise)
        # A second bee in the hive has the same moves as the first (S10). The product spares a branch.
        count += (new_count - count) * (start != previous_start)
    return _add_move(moves, count, frog_first, NOWHERE, NOWHERE, count == count_before)


@inlined
def legal_moves(rules: RulesRecord, state: State, pips: int, face: int, moves: Moves) -> int:
    """Write the legal moves, as S10 counts them, to the front of `moves`, and return their number."""
    if rules.bees == 2 and not rules.pockets and face >= BLACK:
        return _usual_moves(rules, state, pips, moves)
    return _any_moves(rules, state, pips, face, moves)


@inlined
def _usual_moves(rules: RulesRecord, state: State, pips: int, moves: Moves) -> int:
    """Do what `_any_moves` does for the usual game: two bees, no pockets, and the bee first."""
    ring = of_seat(state.ring, state.seat)
    first, ring, _ = next_bee(ring, int64(0))
    second, _, _ = next_bee(ring, int64(0))
    count = _add_flights(rules, state, pips, False, first, moves, int64(0))
    with_second = _add_flights(rules, state, pips, False, second, moves, count)
    count += (with_second - count) * (first != HIVE)
    return _add_move(moves, count, False, NOWHERE, NOWHERE, count == 0)


@compiled_with(_nrt=False)
def _any_moves(rules: RulesRecord, state: State, pips: int, face: int, moves: Moves) -> int:
    count = _add_flights_or_pass(rules, state, pips, False, moves, 0)
    if face < BLACK:  # The player knows that the frog wakes, and may let him go first (S9).
        after_sweep, _ = sweep(rules, state, face)
        count = _add_flights_or_pass(rules, after_sweep, pips, True, moves, count)
    return count


@compiled
def face_shown(rules: RulesRecord, face: int) -> int:
    """Return the frog die as the player knows it when choosing."""
    return face if rules.experienced else UNROLLED


@inlined
def face_chance(view: View, face: int) -> float:
    """Return the chance of this face in this turn, as the player knows it."""
    return view.rules.face_odds[face] if view.face == UNROLLED else 1.0 * (face == view.face)


@inlined
def fly(state: State, start: int, end: int) -> State:
    """Move one of the mover's bees. A bee that reaches the blossom gains a drop and is back in the hive."""
    ring = _toggle_bits(state.ring, state.seat, square_bit(start) ^ square_bit(end))
    pocketed = state.pocketed
    if (POCKET <= start < HIVE) | (POCKET <= end < HIVE):  # On most boards this branch is never taken.
        pocketed = _toggle_bits(pocketed, state.seat, pocket_bit(start) ^ pocket_bit(end))
    drops = state.drops + ((end == BLOSSOM) << 8 * state.seat)
    return State(ring, pocketed, drops, state.tongue, state.seat)


@inlined
def sweep(rules: RulesRecord, state: State, face: int) -> tuple[State, int]:
    """Play the frog's move. Return the state, and the seat whose bee he captures or NOBODY."""
    in_reach = rules.path[face & 3, state.tongue & 63] & union_of_seats(state.ring) & ~rules.hideouts
    if not in_reach:
        stop = int64(rules.stop[face & 3, state.tongue & 63])
        return State(state.ring, state.pocketed, state.drops, stop, state.seat), NOBODY

    # The tongue meets the squares above its own first, and then those from square 0 on.
    ahead = in_reach & -2 << state.tongue
    prey = ahead if ahead else in_reach
    prey &= -prey  # This keeps only the lowest bit.
    tongue = trailing_zeros(prey)

    # Only one seat's mask holds the prey, so a sum finds that seat without a branch.
    a, b, c, d = state.ring
    victim = NOBODY + (a & prey != 0) + 2 * (b & prey != 0) + 3 * (c & prey != 0) + 4 * (d & prey != 0)
    ring = (a & ~prey, b & ~prey, c & ~prey, d & ~prey)
    pocketed = state.pocketed
    if rules.to_hideout:
        place = refuge(rules, union_of_seats(ring), union_of_seats(pocketed), victim, tongue)
        ring = _toggle_bits(ring, victim, square_bit(place))
        pocketed = _toggle_bits(pocketed, victim, pocket_bit(place))
    return State(ring, pocketed, state.drops, tongue, state.seat), victim


@compiled_with(_nrt=False)
def refuge(rules: RulesRecord, on_ring: int, in_pockets: int, seat: int, square: int) -> int:
    """Return where a seat's bee goes when it is captured on this square, under `captured_to="hideout"`.

    That is the nearest empty hideout that is further from the blossom than the square, but no further than
    the hive. Failing that, it is the hive. `on_ring` and `in_pockets` are masks of all seats' bees.
    """
    empty_hideouts = rules.hideouts & ~on_ring | rules.pockets & ~in_pockets
    steps = rules.steps[seat]
    for distance in range(rules.squares // 2 + 1):
        # Of two that are equally near, the anticlockwise one comes first.
        for candidate in ((square - distance) % rules.squares, (square + distance) % rules.squares):
            place = POCKET + candidate if rules.pockets else candidate
            if empty_hideouts >> candidate & 1 and steps[square] < steps[place] <= steps[HIVE]:
                return place
    return HIVE


@inlined
def next_to_play(rules: RulesRecord, state: State) -> State:
    """Return the state with the turn passed to the next seat."""
    seat = state.seat + 1 if state.seat + 1 < rules.players else 0
    return State(state.ring, state.pocketed, state.drops, state.tongue, seat)


@inlined
def decode_move(code: int) -> tuple[bool, int, int]:
    """Return a move's `frog_first`, `start` and `end`, from the bytes of its code."""
    return code & 1 != 0, code >> 8 & 0xFF, code >> 16


@inlined
def play_move(
    rules: RulesRecord, state: State, frog_first: bool, start: int, end: int, face: int
) -> tuple[State, int]:
    """Play a turn up to the end of the flight. Return the state, and the seat that lost a bee or NOBODY."""
    victim = NOBODY
    if frog_first:
        state, victim = sweep(rules, state, face)
    return fly(state, start, end), victim


@inlined
def finish_turn(
    rules: RulesRecord, state: State, face: int, frog_has_been: bool, has_game_ended: bool
) -> tuple[State, int]:
    """Play the rest of a turn. Return the next player's state, and the seat that lost a bee or NOBODY."""
    victim = NOBODY
    if not frog_has_been:
        state, victim = sweep(rules, state, BLACK if has_game_ended else face)  # S9
    return next_to_play(rules, state), victim


@inlined
def take_turn(rules: RulesRecord, state: State, move: Record, face: int) -> tuple[State, bool, int]:
    """Play a whole turn. Return the next state, whether the frog woke, and the seat that lost a bee."""
    state, victim_before = play_move(rules, state, move.frog_first, move.start, move.end, face)
    is_won = has_won(rules, state, state.seat)
    state, victim_after = finish_turn(rules, state, face, move.frog_first, is_won)
    if move.frog_first:
        return state, True, victim_before
    return state, (face != BLACK) & (not is_won), victim_after


@compiled
def leader(rules: RulesRecord, state: State) -> int:
    """Return the seat with the most drops, or NOBODY on a tie.

    Between seats with equal drops, the fewest steps left for a seat's nearest bee decide.
    """
    leading_seat = NOBODY
    best_standing = -_DROP_IN_STEPS
    for seat in range(rules.players):
        ring = of_seat(state.ring, seat)
        pocketed = of_seat(state.pocketed, seat)
        standing = -_DROP_IN_STEPS
        for _ in range(rules.bees):
            place, ring, pocketed = next_bee(ring, pocketed)
            standing = max(standing, _DROP_IN_STEPS * drops_of(state, seat) - rules.steps[seat, place])
        if standing >= best_standing:
            leading_seat = seat if standing > best_standing else NOBODY
            best_standing = standing
    return leading_seat
