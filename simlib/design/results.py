"""What a search found, and how it reads."""

from dataclasses import dataclass, field
from math import isnan
from typing import Generic, NamedTuple

import pandas as pd

from simlib.core.checks import plural
from simlib.core.game import game_named
from simlib.core.measure import UNFINISHED
from simlib.core.rules import R, Value
from simlib.study.wording import shown_as, worded


class Design(NamedTuple, Generic[R]):
    rules: R
    changes: dict[str, Value]
    meets: bool  # Every target, on the fresh games, and most of those ended.


@dataclass(frozen=True, repr=False)
class Search(Generic[R]):
    """The best `designs`, and a `table` with a row for each of them and each target, from fresh games."""

    designs: tuple[Design[R], ...]
    table: pd.DataFrame = field(compare=False)
    tried: int
    method: str
    invalid: int = 0  # Designs that could not be played,
    why_invalid: str = ""  # and what was wrong with the first.

    def __repr__(self) -> str:
        first, met = self.table.iloc[0], sum(design.meets for design in self.designs)
        verdict = f"{met} of the best {len(self.designs)} meet" if met else "Nothing meets"
        lines = [
            f"{verdict} every target on {first.games:,} fresh games, seed {first.seed}.",
            f"Tried: {plural(self.tried, 'design')}, by {self.method}.",
        ]
        if self.invalid:
            lines.append(
                f"Passed over: {plural(self.invalid, 'invalid design')}. In one, {self.why_invalid}."
            )
        for number, rows in self.table.groupby("design"):
            lines.append(f"{number}. {rows.changes.iloc[0]}")
            if UNFINISHED in rows and (share := rows[UNFINISHED].max()):
                lines.append(f"   {100 * share:.3g}% of its games did not end")
            lines += [f"   misses: {text}" for row in rows.itertuples() if (text := _miss_in_words(row))]
        notes = self.table.note.dropna().unique() if "note" in self.table else []
        lines += [f"{note}." for note in (*notes, game_named(first.game_name).caveat) if note]
        return "\n".join(lines)


def _miss_in_words(row: Value) -> str:
    percent = shown_as(row).percent
    found = f"{row.target}: {worded(row, percent)}"
    if isnan(row.value):
        return found
    for side, bound, gap in (
        ("under", row.target_low, row.target_low - row.value),
        ("over", row.target_high, row.value - row.target_high),
    ):
        if gap > 0 and percent:
            return f"{found}, which is {100 * gap:.3g} points {side} {100 * bound:g}%"
        if gap > 0:
            return f"{found}, which is {gap:,.4g} {side} {bound:,g}"
    return ""
