"""Playing and recording turns of Summ herum: a whole batch in one call, or a turn at a time for Python."""

import numpy as np

from simlib.core.compiler.crossing import ask, entry_with
from simlib.core.compiler.jit import Integers, Record, Records, compiled, compiled_with, inlined
from simlib.core.compiler.rng import CHANCE, CHOICES, draw, stream
from simlib.core.game.strategy import Moves
from simlib.summ_herum import engine
from simlib.summ_herum.engine import (
    HIVE,
    NOBODY,
    NOWHERE,
    Dice,
    RulesRecord,
    State,
    View,
    drops_of,
    face_shown,
    has_won,
    is_over,
    leader,
    legal_moves,
    roll,
    take_turn,
    winner,
)
from simlib.summ_herum.frames import put_position, state_in

COUNTS = ("turns", "waking_rolls", "passes", "fresh_captures")
ROW = np.dtype(
    [*((name, "i4") for name in COUNTS), ("captures", "i4", 4), ("drops", "i1", 4), ("winner", "i1")],
    align=True,
)
_SMALL = ("seat", "choices", "pips", "face", "start", "end", "tongue", "victim", "drops", "leader")
TURN = np.dtype(
    [
        *((name, "i4") for name in ("game", "turn")),
        *((name, "i1") for name in _SMALL),
        *((name, "?") for name in ("frog_first", "woke", "fresh")),
    ]
)


@entry_with(_nrt=False)
def play_games(
    record: Records,
    shown: Records,
    pip_die: Integers,
    frog_die: Integers,
    seats: Records,
    moves: Moves,
    seed: int,
    first: int,
    rows: Records,
    turns: Records,
) -> int:
    rules, dice, played = record[0], Dice(pip_die, frog_die), 0
    for i in range(len(rows)):
        game, row = first + i, rows[i]
        chance, choices = stream(seed, game, CHANCE), stream(seed, game, CHOICES)
        state, turn, just_out = engine.set_up(rules, chance), 1, -1
        while not is_over(rules, state, turn):
            pips, face = roll_for(rules, state, dice, chance, turn)
            view = View(shown[0], state, turn, pips, face_shown(rules, face))
            n = legal_moves(rules, state, pips, view.face, moves)
            pick = ask(seats[state.seat & 3], view, moves, n, draw(choices, turn))
            if not 0 <= pick < n:
                return -1
            state, _, just_out = _play_turn(
                rules, view, face, moves[pick], n, just_out, game, row, turns, played
            )
            turn, played = turn + 1, played + 1
        _record_end(row, turn - 1, state, winner(rules, state))
    return played


@entry_with(_nrt=False)
def set_up(
    record: Records,
    pip_die: Integers,
    frog_die: Integers,
    frames: Records,
    moves: Moves,
    seed: int,
    game: int,
) -> int:
    """Put the first position in the frame. Returns the number of legal moves."""
    rules, frame, chance = record[0], frames[0], stream(seed, game, CHANCE)
    frame.turn, frame.just_out, frame.played, frame.ended = 1, -1, 0, False
    state = engine.set_up(rules, chance)
    frame.pips, frame.face = roll_for(rules, state, Dice(pip_die, frog_die), chance, frame.turn)
    return put_position(rules, frame, state, moves)


@entry_with(_nrt=False, check_types=False)
def take_up(
    record: Records,
    pip_die: Integers,
    frog_die: Integers,
    frames: Records,
    moves: Moves,
    seed: int,
    game: int,
    rows: Records,
    turns: Records,
) -> int:
    """Roll any die that the frame's position lacks, and record it as the outcome of the latest turn."""
    rules, frame, state = record[0], frames[0], state_in(frames[0])
    pips, face = roll_for(rules, state, Dice(pip_die, frog_die), stream(seed, game, CHANCE), frame.turn)
    frame.pips, frame.face = frame.pips or pips, face if frame.face == engine.UNROLLED else frame.face
    n = put_position(rules, frame, state, moves)
    _record_end(rows[0], frame.turn - 1, state, frame.winner)
    if 0 < frame.played <= len(turns):
        _record_outcome(rules, turns[frame.played - 1], state)
    return n


@entry_with(_nrt=False, check_types=False)
def advance(
    record: Records,
    pip_die: Integers,
    frog_die: Integers,
    frames: Records,
    moves: Moves,
    n: int,
    pick: int,
    seed: int,
    game: int,
    rows: Records,
    turns: Records,
) -> int:
    """Play one of the frame's `n` moves, and roll for the next turn. Returns that turn's number of moves."""
    dice, chance = Dice(pip_die, frog_die), stream(seed, game, CHANCE)
    return _advance(record[0], frames[0], dice, chance, moves, n, pick, game, rows[0], turns)


@entry_with(_nrt=False, check_types=False)
def play_on(
    record: Records,
    pip_die: Integers,
    frog_die: Integers,
    frames: Records,
    moves: Moves,
    n: int,
    seats: Records,
    most: int,
    seed: int,
    game: int,
    rows: Records,
    turns: Records,
) -> int:
    """`advance`, for up to so many turns, with the moves of strategies of our own."""
    rules, frame, dice = record[0], frames[0], Dice(pip_die, frog_die)
    chance, choices = stream(seed, game, CHANCE), stream(seed, game, CHOICES)
    while n and most:
        view = View(rules, state_in(frame), frame.turn, frame.pips, frame.face)
        pick = ask(seats[frame.seat], view, moves, n, draw(choices, frame.turn))
        n = _advance(rules, frame, dice, chance, moves, n, pick, game, rows[0], turns)
        most -= 1
    return n


@compiled_with(_nrt=False)
def _advance(
    rules: RulesRecord,
    frame: Record,
    dice: Dice,
    chance: int,
    moves: Moves,
    n: int,
    pick: int,
    game: int,
    row: Record,
    turns: Records,
) -> int:
    view, move = View(rules, state_in(frame), frame.turn, frame.pips, frame.face), moves[pick]
    face = roll(dice, chance, frame.turn)[1] if frame.face == engine.UNROLLED else frame.face
    state, frame.victim, frame.just_out = _play_turn(
        rules, view, face, move, n, frame.just_out, game, row, turns, frame.played
    )
    frog_had_his_go = move.frog_first or not has_won(rules, state, view.state.seat)
    frame.rolled = face if frog_had_his_go else engine.UNROLLED
    _record_end(row, frame.turn, state, winner(rules, state))
    frame.turn, frame.played = frame.turn + 1, frame.played + 1
    frame.picked = pick
    frame.pips, frame.face = roll_for(rules, state, dice, chance, frame.turn)
    return put_position(rules, frame, state, moves)


@entry_with(_nrt=False, check_types=False)
def choose(
    shown: Records, frames: Records, moves: Moves, n: int, seats: Records, seed: int, game: int
) -> int:
    frame = frames[0]
    view = View(shown[0], state_in(frame), frame.turn, frame.pips, frame.face)
    return ask(seats[0], view, moves, n, draw(stream(seed, game, CHOICES), frame.turn))


@inlined
def roll_for(rules: RulesRecord, state: State, dice: Dice, chance: int, turn: int) -> tuple[int, int]:
    """The steps that the mover is to fly, and the frog die."""
    pips, face = roll(dice, chance, turn)
    return pips + engine.extra_steps(rules, state.drops, state.seat), face


@inlined
def _play_turn(
    rules: RulesRecord,
    view: View,
    face: int,
    move: Record,
    choices: int,
    just_out: int,
    game: int,
    row: Record,
    turns: Records,
    index: int,
) -> tuple[State, int, int]:
    """The next state, the seat that lost a bee, and the next `just_out`."""
    state, woke, victim = take_turn(rules, view.state, move, face)
    just_out, fresh = _count(row, just_out, view.state.seat, move, woke, victim, state.tongue)
    if index < len(turns):
        _record_turn(turns[index], game, view, choices, face, move, woke, victim, fresh, state)
    return state, victim, just_out


@inlined
def _count(
    row: Record, just_out: int, seat: int, move: Record, woke: bool, victim: int, tongue: int
) -> tuple[int, bool]:
    """Add a turn to its game's row. Returns the next `just_out`, and whether a capture was a fresh one.

    just_out   | seat 3 | seat 2 | seat 1 | seat 0 |     8 bits each: where the seat's latest flight
                                                         ended if it left the hive, or else NOWHERE
    """
    now = just_out & ~(0xFF << 8 * seat) | (move.end if move.start == HIVE else NOWHERE) << 8 * seat
    captured = victim != NOBODY
    fresh = captured & ((just_out if move.frog_first else now) >> 8 * (victim & 3) & 0xFF == tongue)
    row.waking_rolls += woke
    row.passes += move.end == NOWHERE
    row.captures[victim & 3] += captured
    row.fresh_captures += fresh
    return now, fresh


@compiled
def _record_end(row: Record, turns: int, state: State, won: int) -> None:
    row.turns, row.winner = turns, won
    for seat in range(4):
        row.drops[seat] = drops_of(state, seat)


@compiled
def _record_turn(
    row: Record,
    game: int,
    view: View,
    choices: int,
    face: int,
    move: Record,
    woke: bool,
    victim: int,
    fresh: bool,
    after: State,
) -> None:
    row.game, row.turn, row.seat, row.choices, row.pips = game, view.turn, view.state.seat, choices, view.pips
    row.face = -1 if has_won(view.rules, after, row.seat) and not view.rules.experienced else face
    row.frog_first, row.start, row.end = move.frog_first, move.start, move.end
    row.woke, row.victim, row.fresh = woke, victim, fresh
    _record_outcome(view.rules, row, after)


@compiled
def _record_outcome(rules: RulesRecord, row: Record, after: State) -> None:
    row.tongue, row.drops, row.leader = after.tongue, drops_of(after, row.seat), leader(rules, after)
