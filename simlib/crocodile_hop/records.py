"""The records of games and of turns, and the tables that `simulate` and `trace` make from them.

The compiled loop plays whole games in one call. A `Recorder` follows a game that is played in Python, a
step at a time. Both count with the same two functions, `_count_losses` and `_write_turn`.
"""

from collections.abc import Sequence
from typing import cast

import numpy as np
import pandas as pd

from simlib.core.compiler.crossing import ask_strategy, entry_point_with
from simlib.core.compiler.jit import Integers, Record, Records, compiled, inlined, int64
from simlib.core.compiler.rng import CHOICE_STREAM, LUCK_STREAM, draw, stream_key
from simlib.core.game import game
from simlib.core.game.choosers import Chooser
from simlib.core.game.positions import Packed
from simlib.core.game.strategy import Moves
from simlib.core.measures.columns import category_column, optional_column
from simlib.crocodile_hop import engine, packed
from simlib.crocodile_hop.engine import NOBODY, NOWHERE, State, View
from simlib.crocodile_hop.moves import CELL_AT, MOVE_CODES
from simlib.crocodile_hop.positions import Position, Turn
from simlib.crocodile_hop.rules import COLUMNS, RANKS, Suit
from simlib.crocodile_hop.verbs import Hop

SUIT_NAMES = [str(suit) for suit in Suit]
CAUSES = ("eaten", "water")

# For each frog, `lost_turn` is 0 if it lives, and `cause` is an index of CAUSES.
GAME_RECORD = np.dtype([("score", "i2"), ("lost_turn", "i1", 4), ("cause", "i1", 4)])
_EATEN, _DROWNED = range(2)
_BY_RULE = -1  # The cause, if a house rule took the frog or it was missing from the start.
_BEFORE_START = -1  # The turn, if it was missing from the start.

_TURN_FIELDS = (
    "turn",
    "choices",
    "pile",
    "tile",
    "suit",
    "frog",
    "start",
    "landing",
    "left",
    "right",
    "score",
    "water",
    "further_hops",  # With a rule's verbs a turn may have more hops than the first, which the row tells.
)
TURN_RECORD = np.dtype([("game", "i4"), *((name, "i2") for name in _TURN_FIELDS)])

_ALL_IN_POND = 0  # As `State.frogs`, with no frog lost.


@compiled
def _count_losses(row: Record, turn: int, before: int, after: int, eaten: int, drowned: int) -> None:
    """Note each frog that has gone or come back between two values of `State.frogs`.

    `eaten` is a frog or NOBODY, and `drowned` has a bit for each frog that has hopped into the water.
    """
    for frog in range(4):
        was_lost = before >> 8 * frog & 0xFF == NOWHERE
        is_lost = after >> 8 * frog & 0xFF == NOWHERE
        if is_lost and not was_lost:
            row.lost_turn[frog] = turn
            row.cause[frog] = _EATEN if frog == eaten else _DROWNED if drowned >> frog & 1 else _BY_RULE
        elif was_lost and not is_lost:  # A house rule has brought it back.
            row.lost_turn[frog] = row.cause[frog] = 0


@compiled
def _write_turn(
    row: Record,
    game_number: int,
    turn: int,
    choices: int,
    suits: int,
    before: State,
    move: tuple[int, int, int],
    after: State,
    bonus: int,
) -> None:
    """Fill in a turn's record."""
    row.game = game_number
    row.turn = turn
    row.choices = choices
    row.pile, row.frog, row.landing = move
    row.tile = engine.of_pile(before.face_up, row.pile)
    row.suit = suits >> 2 * row.tile & 3
    row.start = NOWHERE if row.frog == NOBODY else engine.cell_of(before, row.frog)
    row.water = row.frog != NOBODY and row.landing == NOWHERE
    row.left = after.face_down[0] + (after.face_up[0] != NOWHERE)
    row.right = after.face_down[1] + (after.face_up[1] != NOWHERE)
    row.score = engine.score(after) + bonus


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
    (chooser,) = choosers
    packed_starts = np.array([start.packed for start in starts], np.int64).reshape(-1, packed.FIELDS)
    return _play_games(
        chooser.record,
        chooser.shown,
        chooser.seat,
        chooser.moves,
        seed,
        first_game,
        packed_starts,
        rows,
        turns,
    )


@entry_point_with(_nrt=False)
def _play_games(
    record: Records,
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
    nobody = int64(NOBODY)
    turns_played = 0
    for i in range(len(rows)):
        row = rows[i]
        luck_key = stream_key(seed, first_game + i, LUCK_STREAM)
        choices_key = stream_key(seed, first_game + i, CHOICE_STREAM)
        if len(starts):
            start = starts[i]
            state = packed.unpack_state(start)
            piles = packed.hidden_piles(start, luck_key)
            suits, turn, bonus = start[packed.SUITS], start[packed.TURN], start[packed.BONUS]
            _count_losses(row, int64(_BEFORE_START), int64(_ALL_IN_POND), state.frogs, nobody, int64(0))
        else:
            state, suits, piles = engine.deal(rules, luck_key)
            turn, bonus = 1, 0
        shown_piles = piles if seats[0].clairvoyant else (0, 0)
        while engine.turns_left(state):
            count = engine.legal_moves(rules, state, moves)
            view = View(shown[0], state, suits, shown_piles)
            pick = ask_strategy(seats[0], view, moves, count, draw(choices_key, turn))
            if not 0 <= pick < count:
                return -1
            chosen = moves[pick]
            move = (int64(chosen.pile), int64(chosen.frog), int64(chosen.landing))
            after = engine.take_turn(rules, state, chosen, piles)

            if _has_lost_frog(state, after):
                hopped = engine.hop(state, chosen.frog, chosen.landing)
                eaten = engine.frog_on(hopped, engine.of_pile(state.face_up, chosen.pile))
                _count_losses(row, turn, state.frogs, after.frogs, eaten, 1 << int64(chosen.frog))
            if turns_played < len(turns):
                _write_turn(
                    turns[turns_played], first_game + i, turn, count, suits, state, move, after, bonus
                )
            state = after
            turn += 1
            turns_played += 1
        row.score = engine.score(state) + bonus
    return turns_played


@inlined
def _has_lost_frog(before: State, after: State) -> bool:
    """Compare all four frogs at once. A lost frog's place is the only one with both the bits 8 and 16."""
    return (after.frogs >> 1 & after.frogs ^ before.frogs >> 1 & before.frogs) & 0x08080808 != 0


# Games in Python.


class Recorder(game.Recorder[Position, Turn]):
    def __init__(self, first: Position) -> None:
        self._rows = np.zeros(1, GAME_RECORD)
        self._last = first
        self._frogs = _ALL_IN_POND
        self._lost_mask = 0
        self._note_frogs(first, _BEFORE_START)

    def add(self, turn: Turn) -> None:
        before, after = turn.before, turn.after
        if before is not self._last:  # A rule's `before_move` has had a say.
            self._note_frogs(before, before.turn)
        self._last = after
        if after.lost_mask != self._lost_mask:
            self._note_frogs(after, before.turn, turn.events.eaten_frog, turn.all_hops())

    def _note_frogs(
        self, position: Position, turn: int, eaten: int = NOBODY, hops: Sequence[Hop] = ()
    ) -> None:
        """Count the frogs that have gone or come back. The `hops` are the position's own unless given."""
        if position.lost_mask != self._lost_mask:
            hops = hops or [each.event for each in position.rule_events]
            drowned = sum({1 << hop.frog for hop in hops if hop.landing is None})
            frogs = NOWHERE * position.lost_mask  # A saved frog counts as one that is still in the pond.
            _count_step(self._rows, turn, self._frogs, frogs, eaten, drowned)
            self._frogs = frogs
            self._lost_mask = position.lost_mask

    def game_record(self, last: Position) -> tuple[object, ...]:
        self._note_frogs(last, last.turn)
        _, lost_turn, cause = self._rows.item(0)
        return last.score, lost_turn, cause

    def turn_records(self, game_number: int, turns: Sequence[Turn]) -> list[tuple[object, ...]]:
        rows = np.zeros(len(turns), TURN_RECORD)
        for i, turn in enumerate(turns):
            before, after = turn.before, turn.after
            code = MOVE_CODES[turn.move]
            _write_step(rows, i, before.packed, after.packed, game_number, len(before.moves), code)
            if after.rule_events or after.packed[packed.SAVED]:
                _write_verbs(rows[i], turn)
        return cast(list[tuple[object, ...]], rows.tolist())


def _write_verbs(row: np.void, turn: Turn) -> None:
    """Add to a turn's record the hops that rules have made, and the frogs that they have saved."""
    hops = turn.all_hops()
    if hops:
        frog, start, landing = hops[0]
        row["frog"], row["start"], row["landing"] = frog, CELL_AT.index(start), CELL_AT.index(landing)
    row["further_hops"] = len(hops[1:])
    row["water"] = any(hop.landing is None and hop.frog not in turn.after.saved for hop in hops)
    row["score"] = turn.after.score


@entry_point_with(_nrt=False, nogil=False, check_types=False)
def _count_step(rows: Records, turn: int, before: int, after: int, eaten: int, drowned: int) -> None:
    _count_losses(rows[0], turn, before, after, eaten, drowned)


@entry_point_with(_nrt=False, nogil=False, check_types=False)
def _write_step(
    rows: Records, index: int, before: Packed, after: Packed, game_number: int, choices: int, code: int
) -> None:
    _write_turn(
        rows[index],
        game_number,
        before[packed.TURN],
        choices,
        before[packed.SUITS],
        packed.unpack_state(before),
        engine.decode_move(code),
        packed.unpack_state(after),
        after[packed.BONUS],
    )


# Tables.


def games_table(rows: Records) -> pd.DataFrame:
    fits_a_byte = not len(rows) or abs(rows["score"]).max() < 128  # Only a rule's bonus can need more.
    columns = {"score": rows["score"].astype("i1" if fits_a_byte else "i2")}
    for frog, suit in enumerate(SUIT_NAMES):
        lived = rows["lost_turn"][:, frog] == 0
        columns[f"{suit}_lived"] = lived
        # Subtracting `lived` turns a living frog's zeros into -1, which stands for a missing value.
        columns[f"{suit}_lost_turn"] = optional_column(rows["lost_turn"][:, frog] - lived)
        columns[f"{suit}_cause"] = category_column(rows["cause"][:, frog] - lived, CAUSES)
    return pd.DataFrame(columns, copy=False)


def turns_table(turns: Records) -> pd.DataFrame:
    hopped = turns["frog"] != NOBODY
    return pd.DataFrame(
        {name: turns[name] for name in ("game", "turn", "choices", "pile")}
        | {
            "rank": category_column(turns["tile"] // COLUMNS, RANKS),
            "suit": category_column(turns["suit"], SUIT_NAMES),
        }
        | _cell_columns(turns, "tile")
        | {"frog": category_column(np.where(hopped, turns["frog"], -1), SUIT_NAMES)}
        | _cell_columns(turns, "start")
        | _cell_columns(turns, "landing")
        | {"water": turns["water"] != 0}
        | {"tiles_0": turns["left"], "tiles_1": turns["right"], "score": turns["score"]}
        | ({"hops": hopped + turns["further_hops"]} if turns["further_hops"].any() else {})
    )


def _cell_columns(turns: Records, name: str) -> dict[str, pd.arrays.IntegerArray]:
    """Split a field of cells into their rows and columns."""
    rows, columns = np.where(turns[name] == NOWHERE, -1, np.divmod(turns[name], COLUMNS)).astype("i1")
    return {f"{name}_row": optional_column(rows), f"{name}_column": optional_column(columns)}
