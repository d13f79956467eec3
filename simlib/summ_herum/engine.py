"""The rules of Summ herum as pure compiled functions. S1 to S11 are the rulings in docs/rules.md.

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
from simlib.core.rules.rules import per_rules, rule_fields
from simlib.summ_herum.boards.board import FACES, MAX_PIPS, MAX_SQUARES
from simlib.summ_herum.rules import MAX_CATCH_UP, Rules

POCKET, HIVE, BLOSSOM = 64, 125, 126
NOWHERE = 127  # Both ends of a pass, and the end of an illegal flight.
BLACK, UNROLLED = 3, 4
NOBODY = -1
MAX_MOVES = 32  # Two orders, three bees, two directions, a square or a pocket.
MAX_STEPS = MAX_PIPS + MAX_CATCH_UP

# Signed, like all that users' strategies can read, since a negated unsigned number wraps round.
MOVE = np.dtype([("worth", "f4"), ("frog_first", "?"), ("start", "i1"), ("end", "i1"), ("spare", "i1")])

# The rules in force, as one record, which compiled code passes around as a single pointer.
RulesRecord = Record
_NUMBERS = [name for name, each in rule_fields(Rules).items() if isinstance(each.default, int)]  # Flags too.
_FLIGHTS = (4, MAX_STEPS + 1, NOWHERE + 1, 2)  # [seat, pips, start, way], clockwise first
_RULES = np.dtype(
    [
        *((name, "i8") for name in (*_NUMBERS, "squares")),
        ("hideouts", "i8"),  # The squares on which a bee is safe,
        ("pockets", "i8"),  # and those with a pocket beside them.
        ("tongue_starts", "i8"),
        ("head_start", "i8"),  # As `State.drops`.
        ("to_hideout", "i8"),  # Whether a captured bee goes to one.
        ("hive", "i8", 4),  # Gates, by seat.
        ("blossom", "i8", 4),
        ("end", "u1", _FLIGHTS),  # Where a flight ends if nothing is in its way,
        ("crossed", "i8", _FLIGHTS),  # and the squares that it steps on.
        ("path", "i8", (4, MAX_SQUARES)),  # [face, tongue]: the squares up to the next symbol,
        ("stop", "u1", (4, MAX_SQUARES)),  # and that symbol's square.
        ("steps", "i2", (4, NOWHERE + 1)),  # [seat, place]: steps to the blossom, by the shortest way.
        ("pip_odds", "f8", MAX_PIPS + 1),
        ("face_odds", "f8", 4),
    ],
    align=True,
)

BySeat = tuple[int, int, int, int]


class State(NamedTuple):
    ring: BySeat
    pocketed: BySeat
    drops: int
    tongue: int
    seat: int


class View(NamedTuple):
    """What a compiled strategy is handed."""

    rules: RulesRecord
    state: State
    turn: int
    pips: int
    face: int  # UNROLLED, except in the experienced variant.


EXAMPLE_VIEW = View(np.zeros(1, _RULES)[0], State((0, 0, 0, 0), (0, 0, 0, 0), 0, 0, 0), 0, 0, 0)


class Dice(NamedTuple):
    pips: Integers
    faces: Integers


def _mask(squares: Iterable[int]) -> int:
    return sum(1 << square for square in set(squares))


@per_rules
def dice_of(rules: Rules) -> Dice:
    return Dice(
        np.array(rules.board.pips, np.int64), np.array([*map(FACES.index, rules.board.frog_die)], np.int64)
    )


@per_rules
def compiled_rules(rules: Rules) -> Records:
    """An array of one `RulesRecord`. It is shared, so nothing may write to it."""
    board, dice, records = rules.board, dice_of(rules), np.zeros(1, _RULES)
    record = records.view(np.recarray)[0]
    for name in _NUMBERS:
        record[name] = getattr(rules, name)
    record.squares = n = board.squares
    record["pockets" if board.pockets else "hideouts"] = _mask(board.hideouts)  # S7
    record.tongue_starts = _mask(tongue_starts(rules))
    record.head_start = int.from_bytes(bytes(rules.head_start or ()), "little")
    record.to_hideout = rules.captured_to == "hideout"
    record.pip_odds = np.bincount(dice.pips, minlength=MAX_PIPS + 1) / len(dice.pips)
    record.face_odds = np.bincount(dice.faces, minlength=4) / len(dice.faces)

    for seat, colour in enumerate(rules.seat_colours):
        record.hive[seat], record.blossom[seat] = board.hives[colour], board.blossoms[colour]
        _plot_flights(rules, colour, record.end[seat], record.crossed[seat])
        steps = record.steps[seat]
        clockwise = (board.blossoms[colour] - np.arange(n)) % n
        steps[:n] = 1 + (clockwise if rules.one_way else np.minimum(clockwise, n - clockwise))
        steps[POCKET : POCKET + n] = steps[:n] + 1
        steps[HIVE], steps[NOWHERE] = steps[board.hives[colour]] + 1, 255

    record.stop[:, :n] = range(n)
    for face, symbols in enumerate(board.symbols):
        for tongue in range(n if symbols else 0):
            length = min((symbol - tongue - 1) % n + 1 for symbol in symbols)  # S8
            record.path[face, tongue] = _mask((tongue + step) % n for step in range(1, length + 1))
            record.stop[face, tongue] = (tongue + length) % n
    return records


@per_rules
def rules_and_dice(rules: Rules) -> tuple[Records, Integers, Integers]:
    return compiled_rules(rules), *dice_of(rules)


@per_rules
def steps_by_seat(rules: Rules) -> list[list[int]]:
    """The record's `steps`, which Python reads faster as lists."""
    return compiled_rules(rules)["steps"][0].tolist()


@per_rules
def face_odds(rules: Rules) -> list[float]:
    """Return the probability of each face of the frog die."""
    return compiled_rules(rules)["face_odds"][0].tolist()


def tongue_starts(rules: Rules) -> tuple[int, ...]:
    return rules.board.symbols.pink if rules.tongue_start is None else (rules.tongue_start,)


def _plot_flights(rules: Rules, colour: int, end: NDArray[np.uint8], crossed: NDArray[np.int64]) -> None:
    """Under `one_way` both ways are clockwise, and so by S10 they are one move."""
    board = rules.board
    squares, ways = np.arange(board.squares)[:, None], np.arange(2)
    end[0] = np.arange(NOWHERE + 1)[:, None]
    step = end[0].copy()
    step[: board.squares] = (squares + np.array([1, 1 if rules.one_way else -1])) % board.squares  # S2
    step[POCKET : POCKET + board.squares] = squares  # S7
    step[HIVE] = board.hives[colour]  # S1
    step[board.blossoms[colour]] = BLOSSOM  # S3
    for pips in range(1, MAX_STEPS + 1):
        end[pips] = step[end[pips - 1], ways]
        crossed[pips] = crossed[pips - 1] | (end[pips] < POCKET).astype("i8") << end[pips] % POCKET


@compiled
def set_up(rules: RulesRecord, chance: int) -> State:
    starts = rules.tongue_starts
    for _ in range(below(draw(chance, 0), bit_count(starts))):
        starts &= starts - 1
    return State((0, 0, 0, 0), (0, 0, 0, 0), rules.head_start, trailing_zeros(starts), 0)


@inlined
def roll(dice: Dice, chance: int, turn: int) -> tuple[int, int]:
    bits = draw(chance, turn)
    return dice.pips[below(bits, len(dice.pips))], dice.faces[below(bits << 32, len(dice.faces))]


@inlined
def roll_for(rules: RulesRecord, state: State, dice: Dice, chance: int, turn: int) -> tuple[int, int]:
    """The steps that the mover is to fly, and the frog die."""
    pips, face = roll(dice, chance, turn)
    return pips + extra_steps(rules, state.drops, state.seat), face


@compiled
def of_seat(masks: BySeat, seat: int) -> int:
    # Selects, where indexing a tuple would branch.
    return (masks[3] if seat & 1 else masks[2]) if seat & 2 else (masks[1] if seat & 1 else masks[0])


@compiled
def everyone(masks: BySeat) -> int:
    return masks[0] | masks[1] | masks[2] | masks[3]


@compiled
def _toggled(masks: BySeat, seat: int, bits: int) -> BySeat:
    a, b, c, d = masks
    return a ^ bits * (seat == 0), b ^ bits * (seat == 1), c ^ bits * (seat == 2), d ^ bits * (seat == 3)


@compiled
def square_bit(place: int) -> int:
    return (place < POCKET) << (place & 63)


@compiled
def pocket_bit(place: int) -> int:
    return (POCKET <= place < HIVE) << (place & 63)


@compiled
def drops_of(state: State, seat: int) -> int:
    return state.drops >> 8 * seat & 0xFF


@inlined
def extra_steps(rules: RulesRecord, drops: int, seat: int) -> int:
    """What `catch_up` adds to a seat's roll. `drops` is as `State.drops`."""
    if not rules.catch_up:
        return 0
    return rules.catch_up if drops >> 8 * seat & 0xFF < most_drops(drops) else 0


@compiled
def most_drops(drops: int) -> int:
    return max(drops & 0xFF, drops >> 8 & 0xFF, drops >> 16 & 0xFF, drops >> 24)


@compiled
def has_won(rules: RulesRecord, state: State, seat: int) -> bool:
    return winner(rules, state) == seat


@inlined
def winner(rules: RulesRecord, state: State) -> int:
    """The seat that has won, or NOBODY."""
    # Adding 128 - drops to each seat's byte sets the top bit of one that has enough.
    enough = state.drops + (128 - rules.drops) * 0x01010101 & 0x80808080
    return trailing_zeros(enough) >> 3 if enough else NOBODY


@inlined
def is_over(rules: RulesRecord, state: State, turn: int) -> bool:
    """Before this turn would be played."""
    return winner(rules, state) != NOBODY or turn > rules.turn_limit  # S11


@compiled
def next_bee(ring: int, pocketed: int) -> tuple[int, int, int]:
    """The place of one bee of a seat's two masks, and the masks without it. Bees in the hive come last."""
    off_ring = POCKET + trailing_zeros(pocketed) if pocketed else HIVE
    return trailing_zeros(ring) if ring else off_ring, ring & ring - 1, pocketed & pocketed - (ring == 0)


@inlined
def flight(rules: RulesRecord, state: State, start: int, way: int, pips: int) -> int:
    """Where a flight one way round ends, or NOWHERE if it is illegal."""
    others, seat = everyone(state.ring) & ~square_bit(start), state.seat & 3
    end, crossed = (
        rules.end[seat, pips & 15, start & 127, way],
        rules.crossed[seat, pips & 15, start & 127, way],
    )
    while others & square_bit(end):  # S4
        end, crossed = rules.end[seat, 1, end, way], crossed | rules.crossed[seat, 1, end, way]
    return NOWHERE if crossed >> state.tongue & 1 else end  # S5


@inlined
def flight_to_pocket(rules: RulesRecord, state: State, start: int, way: int, pips: int) -> int:
    """The pocket that a flight's last rolled step could enter, or NOWHERE (S7)."""
    at, crossed = rules.end[state.seat, pips - 1, start, way], rules.crossed[state.seat, pips - 1, start, way]
    empty = rules.pockets & ~everyone(state.pocketed) & ~(1 << rules.blossom[state.seat])
    return POCKET + at if empty & square_bit(at) and not crossed >> state.tongue & 1 else NOWHERE


@inlined
def _add(moves: Moves, n: int, frog_first: bool, start: int, end: int, wanted: bool) -> int:
    move = moves[n & MAX_MOVES - 1]  # Written even if not wanted, which is quicker than a branch.
    move.frog_first, move.start, move.end = frog_first, start, end
    return n + wanted


@inlined
def _add_flights(moves: Moves, n: int, frog_first: bool, start: int, one: int, other: int) -> int:
    n = _add(moves, n, frog_first, start, one, one != NOWHERE)
    return _add(moves, n, frog_first, start, other, (other != NOWHERE) & (other != one))  # S10


@inlined
def _add_order(rules: RulesRecord, state: State, pips: int, frog_first: bool, moves: Moves, n: int) -> int:
    ring, pocketed = of_seat(state.ring, state.seat), of_seat(state.pocketed, state.seat)
    before, start = n, NOWHERE
    for _ in range(rules.bees):
        previous = start
        start, ring, pocketed = next_bee(ring, pocketed)
        one, other = flight(rules, state, start, 0, pips), flight(rules, state, start, 1, pips)
        more = _add_flights(moves, n, frog_first, start, one, other)
        if rules.pockets:
            one = flight_to_pocket(rules, state, start, 0, pips)
            other = flight_to_pocket(rules, state, start, 1, pips)
            more = _add_flights(moves, more, frog_first, start, one, other)
        n += (more - n) * (start != previous)  # S10: two bees in the hive
    return _add(moves, n, frog_first, NOWHERE, NOWHERE, n == before)  # S6


@inlined
def legal_moves(rules: RulesRecord, state: State, pips: int, face: int, moves: Moves) -> int:
    """Write the legal moves, as S10 counts them, to the front of `moves`, and return their number."""
    n = _add_order(rules, state, pips, False, moves, 0)
    if face < BLACK:  # S9
        n = _add_order(rules, sweep(rules, state, face)[0], pips, True, moves, n)
    return n


@compiled
def face_shown(rules: RulesRecord, face: int) -> int:
    """The frog die as the player knows it when choosing."""
    return face if rules.experienced else UNROLLED


@inlined
def face_chance(view: View, face: int) -> float:
    """The chance of this face in this turn, as the player knows it."""
    return view.rules.face_odds[face] if view.face == UNROLLED else 1.0 * (face == view.face)


@inlined
def fly(state: State, start: int, end: int) -> State:
    ring = _toggled(state.ring, state.seat, square_bit(start) ^ square_bit(end))
    pocketed = _toggled(state.pocketed, state.seat, pocket_bit(start) ^ pocket_bit(end))
    return State(ring, pocketed, state.drops + ((end == BLOSSOM) << 8 * state.seat), state.tongue, state.seat)


@inlined
def sweep(rules: RulesRecord, state: State, face: int) -> tuple[State, int]:
    """The frog's move, and the seat whose bee he captures, or NOBODY."""
    in_reach = rules.path[face & 3, state.tongue & 63] & everyone(state.ring) & ~rules.hideouts
    ahead = in_reach & -2 << state.tongue  # Higher squares come first, then those past square 0.
    prey = ahead if ahead else in_reach
    prey &= -prey  # Its lowest bit.
    tongue = trailing_zeros(prey) if prey else int64(rules.stop[face & 3, state.tongue & 63])
    a, b, c, d = state.ring
    victim = NOBODY + (a & prey != 0) + 2 * (b & prey != 0) + 3 * (c & prey != 0) + 4 * (d & prey != 0)
    ring, pocketed = (a & ~prey, b & ~prey, c & ~prey, d & ~prey), state.pocketed
    if rules.to_hideout and prey:
        place = refuge(rules, everyone(ring), everyone(pocketed), victim, tongue)
        ring, pocketed = (
            _toggled(ring, victim, square_bit(place)),
            _toggled(pocketed, victim, pocket_bit(place)),
        )
    return State(ring, pocketed, state.drops, tongue, state.seat), victim


@compiled_with(_nrt=False)
def refuge(rules: RulesRecord, on_ring: int, in_pockets: int, seat: int, square: int) -> int:
    """Under `captured_to="hideout"`, where a seat's bee goes from this square, given everyone's masks."""
    empty, steps = rules.hideouts & ~on_ring | rules.pockets & ~in_pockets, rules.steps[seat]
    for away in range(rules.squares // 2 + 1):
        for at in ((square - away) % rules.squares, (square + away) % rules.squares):  # Anticlockwise first.
            place = POCKET + at if rules.pockets else at
            if empty >> at & 1 and steps[square] < steps[place] <= steps[HIVE]:
                return place
    return HIVE


@inlined
def next_to_play(rules: RulesRecord, state: State) -> State:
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
    """The seat with the most drops, then the fewest steps left for its nearest bee. NOBODY on a tie."""
    first, top = NOBODY, -256
    for seat in range(rules.players):
        ring, pocketed, standing = of_seat(state.ring, seat), of_seat(state.pocketed, seat), -256
        for _ in range(rules.bees):
            place, ring, pocketed = next_bee(ring, pocketed)
            standing = max(standing, 256 * drops_of(state, seat) - rules.steps[seat, place])
        if standing >= top:
            first, top = seat if standing > top else NOBODY, standing
    return first
