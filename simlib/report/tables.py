"""The tables that the report reads, and the words that their numbers call for."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import pandas as pd

from simlib.study.intervals import Estimate
from simlib.study.summary import worded


class Skipped(ValueError):
    """An experiment cannot run on this board."""


class Tables:
    """Each experiment's table, fetched when it is first needed."""

    def __init__(self, fetch: Callable[[str], pd.DataFrame], seconds_a_turn: float) -> None:
        self._fetch, self.seconds_a_turn = fetch, seconds_a_turn
        self._tables: dict[str, pd.DataFrame] = {}
        self.skipped: dict[str, str] = {}

    def __contains__(self, name: str) -> bool:
        if name not in self._tables and name not in self.skipped:
            try:
                self._tables[name] = self._fetch(name)
            except Skipped as why:
                self.skipped[name] = str(why)
        return name in self._tables

    def __call__(self, name: str, **where: Any) -> pd.DataFrame:
        if name not in self:
            raise Skipped(f"The experiment `{name}` was skipped: {plain(self.skipped[name])}.")
        table = self._tables[name]
        for column, value in where.items():
            table = table[table[column] == value]
        return table

    def at(self, name: str, series: str, measure: str | None = None, **where: Any) -> Any:
        """The one row that matches."""
        (found,) = self(name, series=series, **where | ({"measure": measure} if measure else {})).itertuples()
        return found

    def minutes(self, turns: Any) -> str:
        return worded(
            Estimate(*(getattr(turns, part) * self.seconds_a_turn / 60 for part in Estimate._fields)), most=1
        )


number = worded
share = partial(worded, percent=True)
change = partial(worded, signed=True)
points = partial(worded, percent=True, signed=True)


def side(found: Any, line: float = 0) -> int:
    """1 or -1 if the whole interval lies above or below the line, and 0 inside the noise."""
    return int(found.low > line) - int(found.high < line)


def by_side(found: Any, above: str, below: str, noise: str, line: float = 0) -> str:
    return (noise, above, below)[side(found, line)]


def listing(items: Iterable[str], nothing: str = "none") -> str:
    *most, last = list(items) or [nothing]
    return f"{', '.join(most)} and {last}" if most else last


def plain(text: Any) -> str:
    """Users' text, kept from being read as Markdown or HTML."""
    return "".join(f"&#{ord(c)};" if c in "\\`*_[]<>&|$~#!" else c for c in str(text))


def grid(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (head, ["---"] * len(head), *rows))
