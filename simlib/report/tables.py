"""The tables of one study, which are all that the report's sections read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from simlib.experiments.plan import ExperimentSkipped
from simlib.experiments.running import Experiment
from simlib.report.rows import NoAnswer, TableRow, require_usable
from simlib.summ_herum import Board, load_board
from simlib.summ_herum.players.slips import SLIP

TableKey = Experiment | str  # A table is asked for by its experiment, or by its name.


class Variant(NamedTuple):
    """A designer's own rules, described in words, since a stored study keeps no code."""

    game: str
    players: int
    changes: list[str]  # How it differs from the game that it is set beside.
    typed: dict[str, str]  # Each typed rule's name, and its docstring and parameters.
    # How both games differ from the standard one. Studies up to release 0.3 were all set beside that.
    shared: Sequence[str] = ()


@dataclass
class Tables:
    """Each experiment's table, fetched when it is first needed, and what the study took as given."""

    fetch: Callable[[str], pd.DataFrame]  # It takes a table's name, and runs its experiment or reads a file.
    seconds_a_turn: float
    board: Board = field(default_factory=load_board)
    slip: float = SLIP
    variant: Variant | None = None
    skipped: dict[str, str] = field(default_factory=dict)  # The reason for each table that could not be had.
    _tables: dict[str, pd.DataFrame] = field(default_factory=dict)

    def __contains__(self, key: TableKey) -> bool:
        """Return whether the study has this table. To find out, fetch it."""
        name = _table_name(key)
        if name not in self._tables and name not in self.skipped:
            try:
                self._tables[name] = self.fetch(name)
            except ExperimentSkipped as reason:
                self.skipped[name] = str(reason)
        return name in self._tables

    def __call__(self, key: TableKey, **where: object) -> pd.DataFrame:
        """Return the rows of a table whose columns have these values. A missing table raises `NoAnswer`."""
        name = _table_name(key)
        if name not in self:
            raise NoAnswer(f"This is missing, since {self.skipped[name]}.")
        table = self._tables[name]
        for column, value in where.items():
            table = table[table[column] == value]
        return table

    def row(self, key: TableKey, series: str, measure: str | None = None, **where: object) -> TableRow:
        """Return the one row that matches, whatever it holds."""
        if measure:
            where["measure"] = measure
        (row,) = self(key, series=series, **where).itertuples()
        return row

    def usable_row(self, key: TableKey, series: str, measure: str | None = None, **where: object) -> TableRow:
        """Return the one row that matches, or raise `NoAnswer` if no sentence may rest on it."""
        return require_usable(self.row(key, series, measure, **where))

    def minutes(self, turns: float) -> float:
        """Return how long so many turns take at the study's pace."""
        return turns * self.seconds_a_turn / 60


def _table_name(key: TableKey) -> str:
    return key if isinstance(key, str) else key.name
