"""The fields that typed rules add to the record of a game or a turn, and the columns that those become.

They hold the rules' notes, count the use of their options, and say how a rule ended the game. With no typed
rule, nothing is added.
"""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.compiler.jit import Records
from simlib.core.game.game import AnyGame
from simlib.core.game.offers import OptionCounts
from simlib.core.game.positions import AnyPosition
from simlib.core.measures.measure import ENDED, HOUSE_FLAGS, LAPSED, OFFERS, SHARED, USES
from simlib.core.rules.rules import BaseRules

# The caveat for a batch that `has_random_answers`.
RANDOM_ANSWERS = (
    "Questions with no default were answered at random, by the strategies that do not plan for them"
)


def record_type(base_type: np.dtype[np.void], rules: BaseRules) -> np.dtype[np.void]:
    """Return the type of a game's or a turn's record, extended by the fields that these rules add."""
    if not rules.house:
        return base_type
    game_fields = [(name, base_type[name]) for name in base_type.names or ()]
    rule_fields = [
        (ENDED, "?"),
        ("has_random_answer", "?"),
        (LAPSED, "?"),
        ("has_named_winners", "?"),  # Whether a rule had a say in who won.
        ("winners", "u1"),  # It has a bit for each seat.
        (OFFERS, "i4"),
        (USES, "i4"),
        ("notes", "f8", (len(_first_note_values(rules)),)),
    ]
    return np.dtype([*game_fields, *rule_fields])


def field_values(
    position: AnyPosition,
    has_random_answer: bool,
    has_ban_lapsed: bool = False,
    options: OptionCounts | None = None,
) -> tuple[object, ...]:
    """Return a position's values of the fields that `record_type` adds. A turn's record has no `options`."""
    winner_bits = 0
    for seat in position.winners:
        winner_bits |= 1 << seat
    notes = position.notes.numbers() if position.notes else []
    flags = (position.is_ended_by_rule, has_random_answer, has_ban_lapsed, position.has_named_winners)
    counts = (sum(options.offers.values()), sum(options.uses.values())) if options else (0, 0)
    return *flags, winner_bits, *counts, notes


def join_fields(game_records: Records, rule_records: Records) -> Records:
    """Return records that have the fields of both, from two arrays of the same length."""
    parts = (game_records, rule_records)
    fields = [(name, records.dtype[name]) for records in parts for name in records.dtype.names or ()]
    joined = np.zeros(len(game_records), fields)
    for records in parts:
        for name in records.dtype.names or ():
            joined[name] = records[name]
    return joined


def has_random_answers(records: Records, rules: BaseRules) -> bool:
    """Tell whether a rule's question was answered at random in any of these games."""
    return bool(rules.house and records["has_random_answer"].any())


def check_note_names(game: AnyGame, rules: BaseRules) -> None:
    """Refuse rules with a note whose column would have the name of another column."""
    notes = rules.house.first_notes(rules.seats)
    if not notes:
        return

    game_columns = {"game", OFFERS, USES, *HOUSE_FLAGS}
    game_columns.update(game.games_table(rules, np.zeros(0, game.game_record_type)))
    game_columns.update(f"won_{seat}" for seat in range(rules.seats))
    game_columns.update(game.turns_table(rules, np.zeros(0, game.turn_record_type)))

    # A note with a value for each seat has several columns, so two notes of different names may clash.
    note_columns: Counter[str] = Counter()
    for name, value in notes.items():
        single_note = type(notes)({name: value})
        note_columns.update(single_note.columns().keys())

    for column, count in note_columns.items():
        if column in game_columns or count > 1:
            owner = "one of the game's own columns" if column in game_columns else "another note's column"
            raise ValueError(f"the note {column!r} has the name of {owner}: rename it")


def add_to_table(table: pd.DataFrame, records: Records, rules: BaseRules) -> pd.DataFrame:
    """Return the game's own table of these records, with the columns that the typed rules add.

    A column appears only if some game needs it, so that a rule that does nothing changes no table.
    """
    if not rules.house:
        return table
    columns: dict[str, NDArray[Any]] = dict(_win_columns(table, records, rules.seats))
    for index, (name, first_value) in enumerate(_first_note_values(rules).items()):
        columns[name] = _note_column(records["notes"][:, index], first_value)
    for flag in (ENDED, LAPSED):
        if records[flag].any():
            columns[flag] = records[flag]
    if records[OFFERS].any():
        columns |= {OFFERS: records[OFFERS], USES: records[USES]}
    # They are added all at once, since pandas warns when a table has grown by a hundred single columns.
    return pd.concat([table, pd.DataFrame(columns, table.index)], axis=1)


def _first_note_values(rules: BaseRules) -> dict[str, float]:
    """Return the name of each column of notes, with its value at the start of a game."""
    return rules.house.first_notes(rules.seats).columns()


def _note_column(values: NDArray[np.float64], first_value: float) -> NDArray[Any]:
    """Give a note's values the type of its first value, or the next wider type that can hold them all."""
    for narrow_type in (bool, int):
        if isinstance(first_value, narrow_type):
            column = values.astype(narrow_type)
            if (column == values).all():
                return column
    return values.astype(float)


def _win_columns(table: pd.DataFrame, records: Records, seats: int) -> dict[str, NDArray[np.bool_]]:
    """Return the columns that say who has won, unless the table already says it all.

    A table of games says it by its column `winner`, and a trace by the mover's drops.
    """
    winner_bits = records["winners"]
    needs_columns = records["has_named_winners"]
    if "winner" in table:
        # A game from the compiled loop has no bits, and only its `winner` says who won.
        winner = records["winner"]
        winner_bits = np.where(winner < 0, winner_bits, 1 << winner.clip(0))
    elif "seat" in table:
        mover_bit = 1 << records["seat"]
        has_another_won = (winner_bits & ~mover_bit) > 0
        needs_columns = needs_columns | has_another_won
    if seats < 2 or not needs_columns.any():
        return {}

    columns = {f"won_{seat}": ((winner_bits >> seat) & 1) > 0 for seat in range(seats)}
    is_shared = np.bitwise_count(winner_bits) > 1
    if is_shared.any():
        columns[SHARED] = is_shared
    return columns
