"""The short cut: playing and recording whole games of Summ herum in one compiled call."""

from collections.abc import Sequence

import numpy as np

from simlib.core.compiler.crossing import ask, entry_with
from simlib.core.compiler.jit import Integers, Record, Records, compiled, inlined
from simlib.core.compiler.rng import CHANCE, CHOICES, draw, stream
from simlib.core.game.choosers import Chooser
from simlib.core.game.strategy import Moves
from simlib.summ_herum import engine, frames
from simlib.summ_herum.engine import (
    HIVE,
    NOBODY,
    NOWHERE,
    UNROLLED,
    Dice,
    State,
    View,
    drops_of,
    face_shown,
    has_won,
    is_over,
    leader,
    legal_moves,
    roll_for,
    rules_and_dice,
    take_turn,
    winner,
)
from simlib.summ_herum.positions import Position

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


def play(
    choosers: Sequence[Chooser],
    seed: int,
    first: int,
    starts: Sequence[Position],
    rows: Records,
    turns: Records,
) -> int:
    seats = np.concatenate([chooser.seat for chooser in choosers], dtype=choosers[0].seat.dtype)
    lead = min(choosers, key=lambda chooser: chooser.player.is_trusted)  # A user's has a copy of the rules.
    given = np.array([start._frame for start in starts], np.int64).reshape(-1, frames.PHASE + 1)
    return _play_games(
        *rules_and_dice(lead.player.rules), lead.shown, seats, lead.moves, seed, first, given, rows, turns
    )


@entry_with(_nrt=False)
def _play_games(
    record: Records,
    pip_die: Integers,
    frog_die: Integers,
    shown: Records,
    seats: Records,
    moves: Moves,
    seed: int,
    first: int,
    starts: Integers,
    rows: Records,
    turns: Records,
) -> int:
    rules, dice, played = record[0], Dice(pip_die, frog_die), 0
    for i in range(len(rows)):
        game, row, just_out = first + i, rows[i], -1
        chance, choices = stream(seed, game, CHANCE), stream(seed, game, CHOICES)
        state, turn = engine.set_up(rules, chance), 1
        pips, face = roll_for(rules, state, dice, chance, turn)
        if len(starts):
            state, turn, pips = frames.state_in(starts[i]), starts[i, frames.TURN], starts[i, frames.PIPS]
            face = starts[i, frames.FACE]
            face = engine.roll(dice, chance, turn)[1] if face == UNROLLED else face
        while not is_over(rules, state, turn):
            view = View(shown[0], state, turn, pips, face_shown(rules, face))
            n = legal_moves(rules, state, pips, view.face, moves)
            pick = ask(seats[state.seat & 3], view, moves, n, draw(choices, turn))
            if not 0 <= pick < n:
                return -1
            move = moves[pick]
            state, woke, victim = take_turn(rules, state, move, face)
            just_out, fresh = _count(row, just_out, view.state.seat, move, woke, victim, state.tongue)
            if played < len(turns):
                _record_turn(turns[played], game, view, n, face, move, woke, victim, fresh, state)
            turn, played = turn + 1, played + 1
            pips, face = roll_for(rules, state, dice, chance, turn)
        row.turns, row.winner = turn - 1, winner(rules, state)
        for seat in range(4):
            row.drops[seat] = drops_of(state, seat)
    return played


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
    row.tongue, row.drops, row.leader = after.tongue, drops_of(after, row.seat), leader(view.rules, after)
