"""The records of games and of turns, and the tables that `simulate` and `trace` make from them.

The compiled loop plays whole games in one call. A `Recorder` follows a game that is played in Python, a
step at a time. Both count with the same functions, `_count_turn` and `_write_turn`. So does whatever a typed
rule does with the game's verbs: the recorder logs each of its flights and sweeps like a turn of its own.
"""

from collections.abc import Sequence
from struct import Struct
from typing import cast

import numpy as np
import pandas as pd

from simlib.core.compiler.crossing import ask_strategy, entry_point_with
from simlib.core.compiler.jit import Integers, Record, Records, compiled, inlined
from simlib.core.compiler.rng import CHOICE_STREAM, LUCK_STREAM, draw, stream_key
from simlib.core.game import game
from simlib.core.game.choosers import Chooser
from simlib.core.game.positions import Packed
from simlib.core.game.strategy import Moves
from simlib.core.measures.columns import category_column, optional_column
from simlib.summ_herum import engine, packed
from simlib.summ_herum.boards.board import FACES
from simlib.summ_herum.engine import (
    BLACK,
    BLOSSOM,
    HIVE,
    NOBODY,
    NOWHERE,
    POCKET,
    UNROLLED,
    Dice,
    RulesRecord,
    State,
    View,
)
from simlib.summ_herum.events import Capture, Event, Flight, Sweep
from simlib.summ_herum.moves import MOVE_CODES, PLACE_CODES, Move
from simlib.summ_herum.packed import NOT_YET, SEAT
from simlib.summ_herum.positions import Position, Turn
from simlib.summ_herum.rules import Rules

COUNTS = ("turns", "waking_rolls", "passes", "fresh_captures")
GAME_RECORD = np.dtype(
    [*((name, "i4") for name in COUNTS), ("captures", "i4", 4), ("drops", "i1", 4), ("winner", "i1")],
    align=True,
)
_BYTE_FIELDS = ("seat", "choices", "pips", "face", "start", "end", "tongue", "victim", "drops", "leader")
TURN_RECORD = np.dtype(
    [
        *((name, "i4") for name in ("game", "turn")),
        *((name, "i1") for name in _BYTE_FIELDS),
        *((name, "?") for name in ("frog_first", "woke", "fresh")),
        # With a rule's verbs a turn may have more flights and captures than the first, which the row tells.
        *((name, "i2") for name in ("further_flights", "further_captures")),
    ]
)
_NONE_JUST_OUT = -1


@inlined
def _count_turn(
    row: Record, just_out: int, seat: int, move: tuple[bool, int, int], woke: bool, victim: int, tongue: int
) -> tuple[int, bool]:
    """Add a turn to its game's record. Return the next `just_out`, and whether a capture was a fresh one.

    just_out   | seat 3 | seat 2 | seat 1 | seat 0 |     8 bits each: where the seat's latest flight
                                                         ended if it left the hive, or else NOWHERE
    """
    frog_first, start, end = move
    own_byte = end if start == HIVE else NOWHERE
    next_just_out = just_out & ~(0xFF << 8 * seat) | own_byte << 8 * seat
    row.passes += end == NOWHERE
    return next_just_out, _count_frog(row, just_out if frog_first else next_just_out, woke, victim, tongue)


@inlined
def _count_frog(row: Record, just_out: int, woke: bool, victim: int, place: int) -> bool:
    """Add the frog's part to a game's record, and return whether he made a fresh capture."""
    row.waking_rolls += woke
    if victim == NOBODY:
        return False
    is_fresh = just_out >> 8 * (victim & 3) & 0xFF == place
    row.captures[victim & 3] += 1
    row.fresh_captures += is_fresh
    return is_fresh


@compiled
def _write_turn(
    row: Record,
    game_number: int,
    before: View,
    choices: int,
    move: tuple[bool, int, int],
    face: int,
    victim: int,
    is_fresh: bool,
    after: State,
) -> None:
    """Fill in a turn's record. `face` is UNROLLED if the game was over before the frog could move."""
    row.game = game_number
    row.turn = before.turn
    row.seat = before.state.seat
    row.choices = choices
    row.pips = before.pips
    row.frog_first, row.start, row.end = move
    seen = before.face if face == UNROLLED else face  # The experienced variant shows it before the move.
    row.face = -1 if seen == UNROLLED else seen
    row.woke = face < BLACK
    row.victim = victim
    row.fresh = is_fresh
    row.tongue = after.tongue
    row.drops = engine.drops_of(after, before.state.seat)
    row.leader = engine.leader(before.rules, after)


# The compiled loop.


def play_compiled(
    choosers: Sequence[Chooser],
    seed: int,
    first_game: int,
    starts: Sequence[Position],
    rows: Records,
    turns: Records,
) -> int:
    """See `Game.play_compiled`."""
    seats = np.concatenate([chooser.seat for chooser in choosers], dtype=choosers[0].seat.dtype)
    # A user's strategy must not reach the real rules, so if there is one, every seat is shown its copy.
    lead = min(choosers, key=lambda chooser: chooser.player.is_trusted)
    record, pip_die, frog_die = engine.rules_and_dice(lead.player.rules)
    packed_starts = np.array([start.packed for start in starts], np.int64).reshape(-1, packed.FIELDS)
    return _play_games(
        record, pip_die, frog_die, lead.shown, seats, lead.moves, seed, first_game, packed_starts, rows, turns
    )


@entry_point_with(_nrt=False)
def _play_games(
    record: Records,
    pip_die: Integers,
    frog_die: Integers,
    shown: Records,
    seats: Records,
    moves: Moves,
    seed: int,
    first_game: int,
    starts: Integers,
    rows: Records,
    turns: Records,
) -> int:
    rules = record[0]
    dice = Dice(pip_die, frog_die)
    turns_played = 0
    for i in range(len(rows)):
        row = rows[i]
        luck_key = stream_key(seed, first_game + i, LUCK_STREAM)
        choices_key = stream_key(seed, first_game + i, CHOICE_STREAM)
        state, turn, pips, face = _start_game(rules, dice, luck_key, starts, i)
        just_out = _NONE_JUST_OUT
        while not engine.is_over(rules, state, turn):
            view = View(shown[0], state, turn, pips, engine.face_shown(rules, face))
            count = engine.legal_moves(rules, state, pips, view.face, moves)
            pick = ask_strategy(seats[state.seat & 3], view, moves, count, draw(choices_key, turn))
            if not 0 <= pick < count:
                return -1
            chosen = moves[pick]
            state, woke, victim = engine.take_turn(rules, state, chosen, face)

            move = (chosen.frog_first, chosen.start, chosen.end)
            just_out, is_fresh = _count_turn(row, just_out, view.state.seat, move, woke, victim, state.tongue)
            if turns_played < len(turns):
                turn_row = turns[turns_played]
                _write_loop_turn(turn_row, first_game + i, view, count, chosen, face, victim, is_fresh, state)
            turns_played += 1
            turn += 1
            pips, face = engine.roll_for(rules, state, dice, luck_key, turn)
        row.turns = turn - 1
        row.winner = engine.winner(rules, state)
        for seat in range(4):
            row.drops[seat] = engine.drops_of(state, seat)
    return turns_played


@compiled
def _write_loop_turn(
    row: Record,
    game_number: int,
    before: View,
    choices: int,
    move: Record,
    face: int,
    victim: int,
    is_fresh: bool,
    after: State,
) -> None:
    """Call `_write_turn` for the loop. Done in the loop itself, this would slow games that keep no turns."""
    if not move.frog_first and engine.has_won(before.rules, after, before.state.seat):
        face = UNROLLED
    fields = (move.frog_first, move.start, move.end)
    _write_turn(row, game_number, before, choices, fields, face, victim, is_fresh, after)


@inlined
def _start_game(
    rules: RulesRecord, dice: Dice, luck_key: int, starts: Integers, index: int
) -> tuple[State, int, int, int]:
    """Return the first state, the turn and both dice: those of a given start, or of the usual set-up."""
    if len(starts) == 0:
        state = engine.set_up(rules, luck_key)
        pips, face = engine.roll_for(rules, state, dice, luck_key, 1)
        return state, 1, pips, face
    start = starts[index]
    face = start[packed.FACE]
    if face == UNROLLED:
        _, face = engine.roll(dice, luck_key, start[packed.TURN])
    return packed.unpack_state(start), start[packed.TURN], start[packed.PIPS], face


# Games in Python.


_pack_log_entry = Struct("3q").pack  # It takes the seat, the move's code and the code of the frog's move.
_FROG_ALONE = -1  # In place of a move's code, it marks a sweep or a capture with no flight or pass.


class Recorder(game.Recorder[Position, Turn]):
    """It logs each turn, and has them all counted at the end, since a compiled call in each would be slow."""

    def __init__(self, first: Position) -> None:
        self._log = bytearray()
        self._entries_by_turn: dict[int, int] = {}  # How many the log has for each turn with a rule's verbs.

    def add(self, turn: Turn) -> None:
        if turn.after._notes.events:
            entries = _log_entries_of_turn(turn)
            self._entries_by_turn[turn.before.turn] = len(entries)
            self._log += b"".join(entries)
        else:
            self._log += _pack_log_entry(turn.before.packed[SEAT], MOVE_CODES[turn.move], turn.events.code)

    def game_record(self, last: Position) -> tuple[object, ...]:
        # A rule's verb may have ended the game before the last turn's move.
        self._log += b"".join(_log_entries([each.event for each in last.rule_events]))
        rows, _ = self._count()
        _, waking_rolls, passes, fresh_captures, captures, _, _ = rows.item(0)
        drops = (*last.drops, 0, 0)[:4]
        winner = NOBODY if last.winner is None else last.winner
        return last.turn - 1, waking_rolls, passes, fresh_captures, captures, drops, winner

    def turn_records(self, game_number: int, turns: Sequence[Turn]) -> list[tuple[object, ...]]:
        are_fresh = self._count()[1].tolist()
        rows = np.zeros(len(turns), TURN_RECORD)
        record = engine.compiled_rules(turns[0].before.rules)
        first_entry = 0
        for i, turn in enumerate(turns):
            before, after = turn.before, turn.after
            codes = (MOVE_CODES[turn.move], turn.events.code)
            is_fresh = are_fresh[first_entry]
            entries = 1
            if after._notes.events:
                entries = self._entries_by_turn[before.turn]
                codes = _summarize_events(turn, rows[i])
                is_fresh = max(are_fresh[first_entry : first_entry + entries])
            first_entry += entries
            _write_step(
                rows, i, record, before.packed, after.packed, game_number, len(before.moves), codes, is_fresh
            )
        return cast(list[tuple[object, ...]], rows.tolist())

    def _count(self) -> tuple[Records, Integers]:
        log = np.frombuffer(self._log, np.int64).reshape(-1, 3)
        rows = np.zeros(1, GAME_RECORD)
        are_fresh = np.zeros(len(log), np.int64)
        _count_log(rows, log, are_fresh)
        return rows, are_fresh


def _log_entries_of_turn(turn: Turn) -> list[bytes]:
    """Return an entry for each event of a turn. A pass counts only if no bee has flown at all."""
    events = turn.all_events()
    entries = _log_entries(events)
    if any(isinstance(event, Flight) for event in events):
        return entries
    no_frog = packed.frog_move_code(UNROLLED, NOBODY, NOT_YET)
    pass_entry = _pack_log_entry(turn.before.seat, MOVE_CODES[turn.move], no_frog)
    return [*entries, pass_entry] if turn.move.frog_first else [pass_entry, *entries]


def _log_entries(events: Sequence[Event]) -> list[bytes]:
    entries = []
    for event in events:
        if isinstance(event, Flight):
            no_frog = packed.frog_move_code(UNROLLED, NOBODY, NOT_YET)
            entries.append(
                _pack_log_entry(event.seat, MOVE_CODES[Move(False, event.start, event.end)], no_frog)
            )
        elif isinstance(event, Sweep):
            sweep = packed.frog_move_code(FACES.index(event.face), NOBODY, event.stop)
            entries.append(_pack_log_entry(0, _FROG_ALONE, sweep))
        elif isinstance(event, Capture):
            capture = packed.frog_move_code(UNROLLED, event.seat, PLACE_CODES[event.place])
            entries.append(_pack_log_entry(0, _FROG_ALONE, capture))
    return entries


def _summarize_events(turn: Turn, row: np.void) -> tuple[int, int]:
    """Return the codes of a turn's first flight and of its first sweep and capture, and count the others."""
    events = turn.all_events()
    flights = [
        Move(turn.move.frog_first, each.start, each.end) for each in events if isinstance(each, Flight)
    ]
    faces = [FACES.index(each.face) for each in events if isinstance(each, Sweep)]
    victims = turn.victims
    row["further_flights"] = len(flights[1:])
    row["further_captures"] = len(victims[1:])
    frog_code = packed.frog_move_code((*faces, turn.events.face)[0], (*victims, NOBODY)[0], NOT_YET)
    return MOVE_CODES[(*flights, turn.move)[0]], frog_code


@entry_point_with(_nrt=False, check_types=False)
def _count_log(rows: Records, log: Integers, are_fresh: Integers) -> None:
    just_out = _NONE_JUST_OUT
    for i in range(len(log)):
        seat, move_code, frog_code = log[i]
        face, victim, square = packed.decode_frog_move(frog_code)
        if move_code == _FROG_ALONE:
            are_fresh[i] = _count_frog(rows[0], just_out, face < BLACK, victim, square)
        else:
            move = engine.decode_move(move_code)
            just_out, are_fresh[i] = _count_turn(rows[0], just_out, seat, move, face < BLACK, victim, square)


@entry_point_with(_nrt=False, nogil=False, check_types=False)
def _write_step(
    rows: Records,
    index: int,
    record: Records,
    before: Packed,
    after: Packed,
    game_number: int,
    choices: int,
    codes: tuple[int, int],
    is_fresh: int,
) -> None:
    state = packed.unpack_state(before)
    view = View(record[0], state, before[packed.TURN], before[packed.PIPS], before[packed.FACE])
    move_code, frog_code = codes
    move = engine.decode_move(move_code)
    face, victim, _ = packed.decode_frog_move(frog_code)
    _write_turn(
        rows[index], game_number, view, choices, move, face, victim, is_fresh != 0, packed.unpack_state(after)
    )


# Tables.


def games_table(rules: Rules, rows: Records) -> pd.DataFrame:
    seats = range(rules.players)
    return pd.DataFrame(
        {"winner": optional_column(rows["winner"]), "turns": rows["turns"]}
        | {"captures": rows["captures"].sum(axis=1, dtype="i4")}
        | {name: rows[name] for name in COUNTS}
        | {f"{name}_{seat}": rows[name][:, seat] for name in ("drops", "captures") for seat in seats}
    )


def turns_table(turns: Records) -> pd.DataFrame:
    counts = {}
    if turns["further_flights"].any() or turns["further_captures"].any():
        counts["flights"] = (turns["end"] != NOWHERE) + turns["further_flights"]
        counts["captures"] = (turns["victim"] != NOBODY) + turns["further_captures"]
    return pd.DataFrame(
        {name: turns[name] for name in ("game", "turn", "seat", "choices", "pips")}
        | {"face": category_column(turns["face"], FACES), "frog_first": turns["frog_first"]}
        | _place_columns(turns, "start")
        | _place_columns(turns, "end")
        | {"woke": turns["woke"], "tongue": turns["tongue"], "victim": optional_column(turns["victim"])}
        | {
            "fresh_capture": turns["fresh"],
            "drops": turns["drops"],
            "leader": optional_column(turns["leader"]),
        }
        | counts
    )


def _place_columns(turns: Records, name: str) -> dict[str, pd.api.extensions.ExtensionArray]:
    """Split a field of places into the kind of place and its square."""
    places = turns[name]
    kinds = np.select([places < POCKET, places < HIVE, places == HIVE, places == BLOSSOM], range(4), -1)
    return {
        name: category_column(kinds, ("ring", "pocket", "hive", "blossom")),
        f"{name}_square": optional_column(np.where(places < HIVE, places % POCKET, -1)),
    }
