"""A position as a record of integers, which is how it crosses between Python and compiled code."""

import threading

import numpy as np

from simlib.core.compiler.crossing import entry_with, move_code
from simlib.core.compiler.jit import Integers, Record, Records, inlined
from simlib.core.game.strategy import Moves
from simlib.summ_herum import engine
from simlib.summ_herum.engine import MAX_MOVES, MOVE, UNROLLED, RulesRecord, State

FRAME = np.dtype(
    [
        ("ring", "i8", 4),
        ("pocketed", "i8", 4),
        *((name, "i8") for name in ("drops", "tongue", "seat", "turn", "pips", "face", "ended")),
        *((name, "i8") for name in ("winner", "over")),  # These and the rest follow from those above.
        ("codes", "i8", MAX_MOVES),  # Of the legal moves. There is none until the dice are rolled.
        *((name, "i8") for name in ("just_out", "picked", "rolled", "victim")),  # Of the turn that led here.
        ("played", "i8"),  # Turns since the game's first position.
    ]
)
HEAD = 17  # The integers before `codes`.


def new_frames() -> Records:
    return np.zeros(1, FRAME)


def new_moves() -> Moves:
    # Room for the copy that a user's strategy gets, and more, so that two threads never share a cache line.
    return np.zeros(8 * MAX_MOVES, MOVE)


class _Scratch(threading.local):
    """For each thread, a frame, its integers and room for moves. New ones would take longer than a turn."""

    def __init__(self) -> None:
        frame = new_frames()
        self.arrays = frame, frame.view(np.int64), new_moves()


SCRATCH = _Scratch()


def write_state(words: Integers, state: State, turn: int, pips: int, face: int, ended: bool) -> None:
    words[: HEAD - 2] = (*state.ring, *state.pocketed, *state[2:], turn, pips, face, ended)


@inlined
def state_in(frame: Record) -> State:
    ring, pocketed = frame.ring, frame.pocketed
    return State(
        (ring[0], ring[1], ring[2], ring[3]),
        (pocketed[0], pocketed[1], pocketed[2], pocketed[3]),
        frame.drops,
        frame.tongue,
        frame.seat,
    )


@inlined
def put_position(rules: RulesRecord, frame: Record, state: State, moves: Moves) -> int:
    """Write a state, and what follows from it and the frame's turn and dice. Returns the number of moves."""
    for seat in range(4):
        frame.ring[seat], frame.pocketed[seat] = state.ring[seat], state.pocketed[seat]
    frame.drops, frame.tongue, frame.seat = state.drops, state.tongue, state.seat
    frame.winner = engine.winner(rules, state)
    frame.over = frame.ended or engine.is_over(rules, state, frame.turn)
    frame.face = engine.face_shown(rules, frame.face)
    if frame.over:
        frame.pips, frame.face = 0, UNROLLED
    if not frame.pips or (rules.experienced and frame.face == UNROLLED):
        return 0
    n = engine.legal_moves(rules, state, frame.pips, frame.face, moves)
    for i in range(n):
        frame.codes[i] = move_code(moves, i)
    return n


@entry_with(_nrt=False, check_types=False)
def complete(record: Records, frames: Records, moves: Moves) -> int:
    """`put_position`, for a state that Python wrote."""
    return put_position(record[0], frames[0], state_in(frames[0]), moves)


@entry_with(_nrt=False)
def extra_steps(record: Records, drops: int, seat: int) -> int:
    return engine.extra_steps(record[0], drops, seat)
