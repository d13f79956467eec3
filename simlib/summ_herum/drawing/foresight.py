"""What a board can show before a move, all of it asked of the engine."""

from dataclasses import replace

from simlib.summ_herum import engine
from simlib.summ_herum.engine import BLOSSOM, HIVE, NOBODY, POCKET, UNROLLED, laws_of
from simlib.summ_herum.positions import CODES, PLACES, Move, Place, Position


def after_frog(position: Position) -> Position:
    """The position that the bee meets if the frog goes first."""
    state = engine.sweep(laws_of(position.rules), position._state, position._face)[0]
    return replace(position, _state=state, _face=UNROLLED)


def route(position: Position, move: Move) -> list[Place]:
    """Every place of a legal flight, from its start to its end."""
    laws, start, end = laws_of(position.rules), CODES[move.start], CODES[move.end]
    state = (after_frog(position) if move.frog_first else position)._state
    to_pocket = POCKET <= end < HIVE
    flight = engine.flight_to_pocket if to_pocket else engine.flight
    found = []
    for way in range(2):
        if flight(laws, state, start, way, position.pips) == end:
            places = [start]
            while places[-1] != BLOSSOM and (len(places) <= position.pips or places[-1] != end):
                last_step = to_pocket and len(places) == position.pips
                places.append(end if last_step else int(laws.end[state.seat, 1, places[-1], way]))
            found.append(places)
    return [PLACES[place] for place in min(found, key=len)]


def capture_chances(position: Position, without: Place | None = None) -> list[float]:
    """For each square, the chance that the frog's next move takes a bee there, once `without` has flown."""
    laws, state = laws_of(position.rules), position._state
    odds = laws.face_odds if position._face == UNROLLED else [face == position._face for face in range(4)]
    if without is not None:
        state = engine.fly(state, CODES[without], HIVE)
    chances = []
    for square in range(laws.squares):
        tried = state if engine.everyone(state.ring) >> square & 1 else engine.fly(state, HIVE, square)
        sweeps = [engine.sweep(laws, tried, face) for face in range(4)]
        taken = [victim != NOBODY and after.tongue == square for after, victim in sweeps]
        chances.append(float(sum(chance * hit for chance, hit in zip(odds, taken, strict=True))))
    return chances
