"""What house rules add to a batch's records and tables: their notes, and whether one ended the game."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from simlib.core.compiler.jit import Records
from simlib.core.game.game import AnyGame
from simlib.core.game.positions import RuledPosition
from simlib.core.measures.measure import ENDED
from simlib.core.rules.house import House
from simlib.core.rules.rules import BaseRules


def check_names(game: AnyGame, rules: BaseRules) -> None:
    if rules.house.notes:
        taken = {"game", ENDED, *game.games_table(rules, np.zeros(0, game.referee.ROW))}
        taken |= set(game.turns_table(rules, np.zeros(0, game.referee.TURN)))
        if clashes := [name for name in rules.house.notes if name in taken]:
            raise ValueError(
                f"the note {clashes[0]!r} has the name of one of the game's own columns: rename it"
            )


def widened(record: np.dtype[np.void], house: House) -> np.dtype[np.void]:
    if not house:
        return record
    own = [(name, record[name]) for name in record.names or ()]
    return np.dtype([*own, (ENDED, "?"), ("notes", "f8", (len(house.notes),))])


def added(records: Records, positions: Sequence[RuledPosition[Any]], house: House) -> Records:
    """Each record, with what its position holds."""
    wide = np.zeros(len(records), widened(records.dtype, house))
    if len(records):
        wide[list(records.dtype.names)] = records
        wide[ENDED] = [position._ended for position in positions]
        wide["notes"] = [list(position.notes.values()) for position in positions]
    return wide


def with_columns(table: pd.DataFrame, records: Records, house: House) -> pd.DataFrame:
    """A note keeps the type of its first value, unless a rule gave it one that the type cannot hold."""
    for i, (name, first) in enumerate(house.notes.items()):
        values = records["notes"][:, i]
        kinds = [kind for kind in (bool, int, float) if kind is float or isinstance(first, kind)]
        table[name] = next(values.astype(kind) for kind in kinds if (values.astype(kind) == values).all())
    if house and records[ENDED].any():  # Only then, so that a rule that does nothing changes no table.
        table[ENDED] = records[ENDED]
    return table
