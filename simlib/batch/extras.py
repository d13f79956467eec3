"""What typed rules add to a batch's records and tables: their notes, and how they ended a game."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.compiler.jit import Records
from simlib.core.game.game import AnyGame
from simlib.core.game.positions import AnyPosition
from simlib.core.measures.measure import ENDED, SHARED
from simlib.core.rules.rules import BaseRules

GUESSED = "Questions with no default were answered at random, by the strategies that do not plan for them"


def note_columns(rules: BaseRules) -> dict[str, float]:
    """Each with its first value."""
    return rules.house.first_notes(rules.seats).columns()


def check_names(game: AnyGame, rules: BaseRules) -> None:
    if not (notes := rules.house.first_notes(rules.seats)):
        return
    taken = {"game", ENDED, SHARED, *game.games_table(rules, np.zeros(0, game.ROW))}
    taken |= {f"won_{seat}" for seat in range(rules.seats)}
    taken |= set(game.turns_table(rules, np.zeros(0, game.TURN)))
    names = Counter(
        column for name, value in notes.items() for column in type(notes)({name: value}).columns()
    )
    if clashes := [name for name in names if name in taken or names[name] > 1]:
        owner = "one of the game's own columns" if clashes[0] in taken else "another note's column"
        raise ValueError(f"the note {clashes[0]!r} has the name of {owner}: rename it")


def widened(record: np.dtype[np.void], rules: BaseRules) -> np.dtype[np.void]:
    """`winners` has a bit for each seat, and `named` says whether a rule had a say in them."""
    if not rules.house:
        return record
    own = [(name, record[name]) for name in record.names or ()]
    flags = [(name, "?") for name in (ENDED, "guessed", "named")]
    return np.dtype([*own, *flags, ("winners", "u1"), ("notes", "f8", (len(note_columns(rules)),))])


def of(position: AnyPosition, guessed: bool) -> tuple[object, ...]:
    """The fields that `widened` adds."""
    winners, notes = sum(1 << seat for seat in position.winners), list(position.notes.columns().values())
    return position.is_ended_by_rule, guessed, position.has_named_winners, winners, notes


def joined(records: Records, added: Records) -> Records:
    parts = [(name, each) for each in (records, added) for name in each.dtype.names or ()]
    wide = np.zeros(len(records), [(name, each.dtype[name]) for name, each in parts])
    for name, each in parts:
        wide[name] = each[name]
    return wide


def with_columns(table: pd.DataFrame, records: Records, rules: BaseRules) -> pd.DataFrame:
    """A column appears only if some game needs it, so that a rule that does nothing changes no table."""
    if not rules.house:
        return table
    columns: dict[str, NDArray[Any]] = dict(_wins(table, records, rules.seats))
    for i, (name, first) in enumerate(note_columns(rules).items()):
        # A note keeps the type of its first value, unless a rule gave it one that the type cannot hold.
        values = records["notes"][:, i]
        kinds = [kind for kind in (bool, int, float) if kind is float or isinstance(first, kind)]
        columns[name] = next(values.astype(kind) for kind in kinds if (values.astype(kind) == values).all())
    if records[ENDED].any():
        columns[ENDED] = records[ENDED]
    # They are added all at once, since pandas warns when a table has grown by a hundred single columns.
    return pd.concat([table, pd.DataFrame(columns, table.index)], axis=1)


def _wins(table: pd.DataFrame, records: Records, seats: int) -> dict[str, NDArray[np.bool_]]:
    """Who has won, unless the column `winner` says it all, or in a trace the mover's drops."""
    bits, is_named = records["winners"], records["named"]
    if "winner" in table:
        bits = np.where(
            records["winner"] < 0, bits, 1 << records["winner"].clip(0)
        )  # Compiled games have none.
    elif "seat" in table:
        is_named = is_named | (bits & ~(1 << records["seat"]) > 0)
    if seats < 2 or not is_named.any():
        return {}
    is_shared = np.bitwise_count(bits) > 1
    won = {f"won_{seat}": bits >> seat & 1 > 0 for seat in range(seats)}
    return won | ({SHARED: is_shared} if is_shared.any() else {})


def caveats(records: Records, rules: BaseRules) -> list[str]:
    return [GUESSED] if rules.house and records["guessed"].any() else []
