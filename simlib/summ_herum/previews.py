"""What a board can show before a move, all of it asked of the engine."""

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.crossing import entry
from simlib.core.compiler.jit import Integers, Records, int64
from simlib.summ_herum import engine, packed
from simlib.summ_herum.boards.board import MAX_SQUARES
from simlib.summ_herum.engine import BLOSSOM, HIVE, MAX_STEPS, NOBODY, View
from simlib.summ_herum.moves import PLACE_CODES, PLACES, Move, Place
from simlib.summ_herum.packed import FACE, PIPS, TURN, unpack_state
from simlib.summ_herum.positions import Position


def after_frog(position: Position) -> Position:
    """The position that the bee meets if the frog goes first."""
    return position.with_packed(packed.after_frog(engine.compiled_rules(position.rules), position.packed))


def route(position: Position, move: Move) -> list[Place]:
    """Every place of a legal flight, from its start to its end, by the shorter way that it can take.

    A flight that a rule adds goes as it would with another roll, or else straight across.
    """
    record = engine.compiled_rules(position.rules)
    frame = np.array((after_frog(position) if move.frog_first else position).packed)
    start, end, places = (
        PLACE_CODES[move.start],
        PLACE_CODES[move.end],
        np.zeros(MAX_STEPS + 2 * MAX_SQUARES, np.int64),
    )
    for pips in (position.pips, *range(1, MAX_STEPS + 1)):
        frame[PIPS] = pips
        ways = [places[: _trace_flight(record, frame, start, end, way, places)].tolist() for way in range(2)]
        if any(ways):
            return [PLACES[place] for place in min(filter(None, ways), key=len)]
    return [PLACES[start], PLACES[end]]


@entry
def _trace_flight(record: Records, frame: Integers, start: int, end: int, way: int, places: Integers) -> int:
    """Write the places of the flight this way round, and return their number: 0 if it does not end there."""
    rules, state, pips = record[0], unpack_state(frame), frame[PIPS]
    to_pocket = engine.flight_to_pocket(rules, state, start, way, pips) == end
    if not to_pocket and engine.flight(rules, state, start, way, pips) != end:
        return 0
    places[0] = start
    for step in range(1, len(places)):
        places[step] = end if to_pocket and step == pips else rules.end[state.seat, 1, places[step - 1], way]
        if places[step] == end and (step >= pips or end == BLOSSOM):
            return step + 1
    return 0


def capture_chances(position: Position, without: Place | None = None) -> list[float]:
    """For each square, the chance that the frog's next move takes a bee there, once `without` has flown."""
    record, frame = engine.compiled_rules(position.rules), np.array(position.packed)
    chances = np.zeros(position.rules.board.squares)
    _try_each_square(record, frame, PLACE_CODES[without], chances)
    return chances.tolist()


@entry
def _try_each_square(record: Records, frame: Integers, without: int, chances: NDArray[np.float64]) -> None:
    rules = record[0]
    state = engine.fly(unpack_state(frame), without, int64(HIVE))
    view = View(rules, state, frame[TURN], frame[PIPS], frame[FACE])
    for square in range(len(chances)):
        tried = state if engine.everyone(state.ring) >> square & 1 else engine.fly(state, int64(HIVE), square)
        for face in range(4):
            after, victim = engine.sweep(rules, tried, face)
            if victim != NOBODY and after.tongue == square:
                chances[square] += engine.face_chance(view, face)
