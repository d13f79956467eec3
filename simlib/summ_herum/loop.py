"""The loop that plays every batch of Summ herum, and the tables made from its records."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from simlib.core.columns import named, optional
from simlib.core.game import Records
from simlib.core.jit import compiled, inlined
from simlib.core.rng import CHANCE, CHOICES, draw, stream
from simlib.core.strategy import Moves, Strategy
from simlib.summ_herum.board import FACES
from simlib.summ_herum.engine import (
    BLOSSOM,
    HIVE,
    MAX_MOVES,
    MOVE,
    NOBODY,
    NOWHERE,
    POCKET,
    Dice,
    Laws,
    State,
    View,
    dice_of,
    drops_of,
    face_shown,
    has_won,
    laws_of,
    leader,
    legal_moves,
    roll,
    set_up,
    take_turn,
)
from simlib.summ_herum.rules import Rules

_COUNTS = ("turns", "waking_rolls", "passes", "fresh_captures")
ROW: Any = np.dtype(
    [*((name, "i4") for name in _COUNTS), ("captures", "i4", 4), ("drops", "i1", 4), ("winner", "i1")],
    align=True,
)
_SMALL = ("seat", "choices", "pips", "face", "start", "end", "tongue", "victim", "drops", "leader")
TURN: Any = np.dtype(
    [
        *((name, "i4") for name in ("game", "turn")),
        *((name, "i1") for name in _SMALL),
        *((name, "?") for name in ("frog_first", "woke", "fresh")),
    ]
)


def loop_arguments(rules: Rules, players: Sequence[Strategy]) -> tuple[Any, ...]:
    # Room to spare, so that two threads' moves never share a cache line.
    return laws_of(rules), dice_of(rules), np.zeros(8 * MAX_MOVES, MOVE)


@inlined
def loop(
    choosers: Any,
    tables: Any,
    laws: Laws,
    dice: Dice,
    moves: Moves,
    seed: int,
    first: int,
    rows: Records,
    turns: Records,
) -> int:
    played, limit = 0, laws.turn_limit
    for i in range(len(rows)):
        game, row = first + i, rows[i]
        chance, choices = stream(seed, game, CHANCE), stream(seed, game, CHOICES)
        state, turn, winner, just_out = set_up(laws, chance), 0, NOBODY, -1
        while winner == NOBODY and turn < limit:  # S11
            turn, seat = turn + 1, state.seat
            pips, face = roll(dice, chance, turn)
            view = View(laws, state, turn, pips, face_shown(laws, face))
            n = legal_moves(laws, state, pips, view.face, moves)
            pick = choosers[seat](view, moves[:n], tables[seat], draw(choices, turn))
            if not 0 <= pick < n:
                raise IndexError("illegal move")
            state, woke, victim = take_turn(laws, state, moves[pick], face)
            just_out, fresh = _count(row, just_out, seat, moves[pick], woke, victim, state.tongue)
            if played < len(turns):
                _note_turn(turns[played], game, view, n, face, moves[pick], woke, victim, fresh, state)
            played, winner = played + 1, seat if has_won(laws, state, seat) else NOBODY
        _note_end(row, turn, winner, state)
    return played


@inlined
def _count(
    row: Any, just_out: int, seat: int, move: Any, woke: bool, victim: int, tongue: int
) -> tuple[int, bool]:
    """`just_out` has a byte a seat: where its latest flight ended, if that flight left the hive."""
    now = just_out & ~(0xFF << 8 * seat) | (move.end if move.start == HIVE else NOWHERE) << 8 * seat
    captured = victim != NOBODY
    fresh = captured & ((just_out if move.frog_first else now) >> 8 * (victim & 3) & 0xFF == tongue)
    row.waking_rolls += woke
    row.passes += move.end == NOWHERE
    row.captures[victim & 3] += captured
    row.fresh_captures += fresh
    return now, fresh


@compiled
def _note_end(row: Any, turns: int, winner: int, state: State) -> None:
    row.turns, row.winner = turns, winner
    for seat in range(4):
        row.drops[seat] = drops_of(state, seat)


@compiled
def _note_turn(
    row: Any,
    game: int,
    view: View,
    choices: int,
    face: int,
    move: Any,
    woke: bool,
    victim: int,
    fresh: bool,
    after: State,
) -> None:
    row.game, row.turn, row.seat, row.choices, row.pips = game, view.turn, view.state.seat, choices, view.pips
    row.face = -1 if has_won(view.laws, after, row.seat) and not view.laws.experienced else face
    row.frog_first, row.start, row.end = move.frog_first, move.start, move.end
    row.woke, row.victim, row.fresh, row.tongue = woke, victim, fresh, after.tongue
    row.drops, row.leader = drops_of(after, row.seat), leader(view.laws, after)


def games_table(rules: Rules, rows: Records) -> pd.DataFrame:
    seats = range(rules.players)
    return pd.DataFrame(
        {"winner": optional(rows["winner"]), "turns": rows["turns"]}
        | {"captures": rows["captures"].sum(axis=1, dtype="i4")}
        | {name: rows[name] for name in _COUNTS}
        | {f"{name}_{seat}": rows[name][:, seat] for name in ("drops", "captures") for seat in seats}
    )


def turns_table(rules: Rules, turns: Records) -> pd.DataFrame:
    def place(name: str) -> dict[str, Any]:
        at = turns[name]
        kind = np.select([at < POCKET, at < HIVE, at == HIVE, at == BLOSSOM], range(4), -1)
        return {
            name: named(kind, ("ring", "pocket", "hive", "blossom")),
            f"{name}_square": optional(np.where(at < HIVE, at % POCKET, -1)),
        }

    return pd.DataFrame(
        {name: turns[name] for name in ("game", "turn", "seat", "choices", "pips")}
        | {"face": named(turns["face"], FACES), "frog_first": turns["frog_first"]}
        | place("start")
        | place("end")
        | {"woke": turns["woke"], "tongue": turns["tongue"], "victim": optional(turns["victim"])}
        | {"fresh_capture": turns["fresh"], "drops": turns["drops"], "leader": optional(turns["leader"])}
    )
