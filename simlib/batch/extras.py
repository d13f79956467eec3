"""What typed rules add to a batch's records and tables: their notes, and how they ended a game."""

from collections import Counter

import numpy as np
import pandas as pd

from simlib.core.compiler.jit import Records
from simlib.core.game.game import AnyGame
from simlib.core.game.positions import AnyRuled
from simlib.core.measures.measure import ENDED
from simlib.core.rules.rules import BaseRules

GUESSED = "Questions with no default were answered at random, by the strategies that do not plan for them"


def note_columns(rules: BaseRules) -> dict[str, float]:
    """Each with its first value."""
    return rules.house.first_notes(rules.seats).columns()


def check_names(game: AnyGame, rules: BaseRules) -> None:
    if not (notes := rules.house.first_notes(rules.seats)):
        return
    taken = {"game", ENDED, *game.games_table(rules, np.zeros(0, game.ROW))}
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


def of(position: AnyRuled, guessed: bool) -> tuple[object, ...]:
    """The fields that `widened` adds."""
    winners, notes = sum(1 << seat for seat in position.winners), list(position.notes.columns().values())
    return position._ended, guessed, position._has_named_winners, winners, notes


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
    if "winner" in table and records["named"].any():
        is_named = records["named"]
        for seat in range(rules.seats):
            table[f"won_{seat}"] = (
                np.where(is_named, records["winners"] >> seat & 1, records["winner"] == seat) > 0
            )
    for i, (name, first) in enumerate(note_columns(rules).items()):
        if name in table:
            raise ValueError(f"the note {name!r} has the name of one of the game's own columns: rename it")
        # A note keeps the type of its first value, unless a rule gave it one that the type cannot hold.
        values = records["notes"][:, i]
        kinds = [kind for kind in (bool, int, float) if kind is float or isinstance(first, kind)]
        table[name] = next(values.astype(kind) for kind in kinds if (values.astype(kind) == values).all())
    if records[ENDED].any():
        table[ENDED] = records[ENDED]
    return table


def caveats(records: Records, rules: BaseRules) -> list[str]:
    return [GUESSED] if rules.house and records["guessed"].any() else []
