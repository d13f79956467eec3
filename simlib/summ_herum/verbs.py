"""The verbs with which a typed rule flies a bee, moves the tongue or captures, as the game itself would.

`Position` has a method for each, which says what it does. Here they work on packed positions. Those that
change anything return the new position with its events, and do nothing once the game has been decided.
"""

from collections.abc import Sequence

import numpy as np

from simlib.core.compiler.crossing import entry_point
from simlib.core.compiler.jit import Integers, Records
from simlib.core.game.positions import Packed, with_fields
from simlib.core.inputs.checks import check_bool, look_up_choice, short_repr
from simlib.summ_herum import engine
from simlib.summ_herum.boards.board import FACES, MAX_SQUARES
from simlib.summ_herum.changes import apply_changes, check_added_move, is_exposed
from simlib.summ_herum.engine import BLACK, BLOSSOM, MAX_STEPS, POCKET, compiled_rules
from simlib.summ_herum.events import Capture, Event, Flight, Sweep
from simlib.summ_herum.moves import PLACE_CODES, PLACES, Place, describe_place, parse_place, places_of_bees
from simlib.summ_herum.packed import (
    DROPS,
    ENDED,
    FACE,
    MAX_DROPS,
    PIPS,
    POCKETED,
    RING,
    SEAT,
    TONGUE,
    WINNERS,
    after_frog,
    unpack_state,
)
from simlib.summ_herum.rules import Rules

Route = tuple[Place, ...]
_Result = tuple[Packed, list[Event]]

_MAX_ROUTE_LENGTH = MAX_STEPS + 2 * MAX_SQUARES


def is_decided(packed: Packed) -> bool:
    return bool(packed[WINNERS] or packed[ENDED])


def moved(rules: Rules, packed: Packed, given: object) -> _Result:
    if is_decided(packed):
        return packed, []
    frog_first, start, end = check_added_move(rules, packed, given)
    events: list[Event] = []
    if frog_first:
        packed, events = swept(rules, packed, FACES[packed[FACE]], True)
    if start is None or end is None:
        return packed, events

    seat = packed[SEAT]
    bees = _bees_after(rules, packed, seat, start, "hive" if end == "blossom" else end)
    drops = None
    if end == "blossom":
        drops = list(packed[DROPS].to_bytes(rules.players, "little"))
        drops[seat] = min(drops[seat] + 1, MAX_DROPS)
    return apply_changes(rules, packed, bees=bees, drops=drops), [*events, Flight(seat, start, end)]


def swept(rules: Rules, packed: Packed, given_face: object, clockwise: object) -> _Result:
    face = look_up_choice("face", given_face, {name: number for number, name in enumerate(FACES)})
    direction = 1 if check_bool("clockwise", clockwise) else -1
    if face == BLACK or is_decided(packed):
        return packed, []
    symbols = rules.board.symbols[face]
    if not symbols:
        raise ValueError(f"this board has no {FACES[face]} symbol for the tongue to move to")

    bees_on_ring = sum(packed[RING:POCKETED])
    stop = packed[TONGUE]
    while True:
        stop = (stop + direction) % rules.board.squares
        has_prey = bees_on_ring >> stop & 1 and is_exposed(rules, stop)
        if has_prey or stop in symbols:
            break
    packed, captures = caught(rules, packed, stop) if has_prey else (packed, [])
    return with_fields(packed, {TONGUE: stop}), [Sweep(FACES[face], stop, direction == 1), *captures]


def caught(rules: Rules, packed: Packed, given: object) -> _Result:
    if is_decided(packed):
        return packed, []
    if isinstance(given, str) and given in ("hive", "blossom"):
        raise ValueError(f"a bee can be caught on a square or in a pocket, and not in {short_repr(given)}")
    code = parse_place(rules.board, given)
    place = PLACES[code]
    victim = next((seat for seat, bees in enumerate(_bees(rules, packed)) if place in bees), None)
    if victim is None or place == "hive":
        raise ValueError(f"there is no bee to catch on {describe_place(place)}")

    goes_to: Place = "hive"
    if rules.captured_to == "hideout":
        on_ring, in_pockets = sum(packed[RING:POCKETED]), sum(packed[POCKETED:DROPS])
        goes_to = PLACES[_refuge(compiled_rules(rules), on_ring, in_pockets, victim, code % POCKET)]
    bees = _bees_after(rules, packed, victim, place, goes_to)
    return apply_changes(rules, packed, bees=bees), [Capture(victim, place, goes_to)]


@entry_point
def _refuge(record: Records, on_ring: int, in_pockets: int, seat: int, square: int) -> int:
    return engine.refuge(record[0], on_ring, in_pockets, seat, square)


def _bees(rules: Rules, packed: Packed) -> list[Sequence[Place]]:
    seats = range(rules.players)
    return [places_of_bees(packed[RING + seat], packed[POCKETED + seat], rules.bees) for seat in seats]


def _bees_after(rules: Rules, packed: Packed, seat: int, start: Place, end: Place) -> list[Sequence[Place]]:
    """Return each seat's bees, once one of this seat's has gone from one place to another."""
    bees = _bees(rules, packed)
    own_bees = list(bees[seat])
    own_bees[own_bees.index(start)] = end
    bees[seat] = own_bees
    return bees


def routes(rules: Rules, packed: Packed, given: object) -> tuple[Route, ...]:
    move = check_added_move(rules, packed, given)
    if move.end is None:
        return ()
    record = compiled_rules(rules)
    at_take_off = np.array(after_frog(record, packed) if move.frog_first else packed)
    start, end = PLACE_CODES[move.start], PLACE_CODES[move.end]
    buffer = np.zeros(_MAX_ROUTE_LENGTH, np.int64)

    def routes_with(rolls: Sequence[int]) -> set[tuple[int, ...]]:
        found = set()
        for pips in rolls:
            for way in range(2):
                if length := _trace_flight(record, at_take_off, pips, start, end, way, buffer):
                    found.add(tuple(buffer[:length].tolist()))
        return found

    found = routes_with([packed[PIPS]] if packed[PIPS] else []) or routes_with(range(1, MAX_STEPS + 1))
    shortest_first = sorted(found, key=lambda codes: (len(codes), codes))
    return tuple(tuple(PLACES[code] for code in codes) for codes in shortest_first)


@entry_point
def _trace_flight(
    record: Records, packed: Integers, pips: int, start: int, end: int, way: int, places: Integers
) -> int:
    """Write the places of a flight this way round. Return their number, or 0 if it misses `end`."""
    rules = record[0]
    state = unpack_state(packed)
    ends_in_pocket = engine.flight_to_pocket(rules, state, start, way, pips) == end
    if not ends_in_pocket and engine.flight(rules, state, start, way, pips) != end:
        return 0
    place = start
    for step in range(1, len(places) + 1):
        place = end if ends_in_pocket and step == pips else rules.end[state.seat, 1, place, way]
        places[step - 1] = place
        if place == end and (step >= pips or end == BLOSSOM):
            return step
    return 0
