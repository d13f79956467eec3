"""A position as a record of integers, which is how it crosses between Python and compiled code."""

import numpy as np

from simlib.core.compiler.crossing import entry, move_code
from simlib.core.compiler.jit import Integers, Record, Records, inlined
from simlib.core.game.strategy import Moves
from simlib.crocodile_hop import engine
from simlib.crocodile_hop.engine import MAX_MOVES, MOVE, RulesRecord, State

FRAME = np.dtype(
    [
        ("pads", "i8"),
        ("frogs", "i8"),
        ("face_up", "i8", 2),
        ("face_down", "i8", 2),
        ("resting", "i8"),
        ("suits", "i8"),
        ("ended", "i8"),  # By a house rule.
        ("turn", "i8"),
        ("score", "i8"),
        ("turns_left", "i8"),
        ("codes", "i8", MAX_MOVES),  # Of the legal moves.
        ("piles", "i8", 2),  # The secret, which no position holds.
        ("picked", "i8"),  # The index of the move that led here.
        ("played", "i8"),  # Turns since the game's first position.
    ]
)
HEAD = 12  # The integers before `codes`.


def new_frames() -> Records:
    return np.zeros(1, FRAME)


def new_moves() -> Moves:
    return np.zeros(2 * MAX_MOVES, MOVE)  # With room for the copy that a user's strategy gets.


def write_state(words: Integers, state: State, suits: int, ended: bool) -> None:
    words[: HEAD - 3] = (
        state.pads,
        state.frogs,
        *state.face_up,
        *state.face_down,
        state.resting,
        suits,
        ended,
    )


@inlined
def state_in(frame: Record) -> State:
    face_up, face_down = (frame.face_up[0], frame.face_up[1]), (frame.face_down[0], frame.face_down[1])
    return State(frame.pads, frame.frogs, face_up, face_down, frame.resting)


@inlined
def put_position(rules: RulesRecord, frame: Record, state: State, moves: Moves) -> int:
    """Write a state and all that follows from it. Returns the number of legal moves."""
    frame.pads, frame.frogs, frame.resting = state.pads, state.frogs, state.resting
    frame.face_up[0], frame.face_up[1] = state.face_up
    frame.face_down[0], frame.face_down[1] = state.face_down
    frame.score, frame.turns_left = engine.score(state), engine.turns_left(state)
    frame.turn = 2 * rules.pile_size - frame.turns_left + 1
    n = 0 if frame.ended else engine.legal_moves(rules, state, moves)
    for i in range(n):
        frame.codes[i] = move_code(moves, i)
    return n


@entry
def complete(record: Records, frames: Records, moves: Moves) -> int:
    """`put_position`, for a state that Python wrote. Its frog rests only if the rules make it."""
    rules, frame = record[0], frames[0]
    if not engine.must_rest(rules, state_in(frame), frame.resting):
        frame.resting = engine.NOBODY
    return put_position(rules, frame, state_in(frame), moves)


@entry
def splashes(record: Records, frames: Records, frog: int, pile: int) -> int:
    return engine.splashes(record[0], state_in(frames[0]), frog, frames[0].face_up[pile])
