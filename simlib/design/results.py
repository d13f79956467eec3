"""What a search found, and how it is put into words."""

from dataclasses import dataclass, field
from decimal import ROUND_DOWN, Context
from math import isnan
from typing import Any, Generic, NamedTuple

import pandas as pd

from simlib.core.game.game import game_named
from simlib.core.inputs.checks import plural
from simlib.core.measures.measure import UNFINISHED
from simlib.core.rules.rules import RulesT
from simlib.design.targets import possible_range
from simlib.study.wording import display_of, worded


class Design(NamedTuple, Generic[RulesT]):
    """One of the designs that a search found."""

    rules: RulesT
    changes: dict[str, Any]  # `redesigned` makes its rules from the search's own with these.
    meets: bool  # Whether it met every target on the fresh games, and most of those games ended.


@dataclass(frozen=True, repr=False)
class Search(Generic[RulesT]):
    """The best `designs`, and a `table` with a row for each of them and each target, from fresh games."""

    designs: tuple[Design[RulesT], ...]
    table: pd.DataFrame = field(compare=False)
    tried: int  # The number of designs that were screened.
    method: str  # It is "grid" if every design was tried, and otherwise "Optuna".
    invalid: int = 0  # The number of designs that could not be played.
    why_invalid: str = ""  # What was wrong with the first of those.

    def __repr__(self) -> str:
        lines = self._summary_lines()
        for number, rows in self.table.groupby("design"):
            lines += _design_lines(number, rows)
        lines += self._caveat_lines()
        return "\n".join(lines)

    def _summary_lines(self) -> list[str]:
        first_row = self.table.iloc[0]
        successes = sum(design.meets for design in self.designs)
        verdict = f"{successes} of the best {len(self.designs)} meet" if successes else "Nothing meets"
        lines = [
            f"{verdict} every target on {first_row.games:,} fresh games, seed {first_row.seed}.",
            f"Tried: {plural(self.tried, 'design')}, by {self.method}.",
        ]
        if self.invalid:
            invalid_designs = plural(self.invalid, "invalid design")
            lines.append(f"Passed over: {invalid_designs}. In one, {self.why_invalid}.")
        return lines

    def _caveat_lines(self) -> list[str]:
        """Return the sentences of the table's column `note` and of the game's caveat, each only once."""
        caveats = list(self.table.note.dropna().unique()) if "note" in self.table else []
        caveats.append(game_named(self.table.game_name.iloc[0]).caveat)
        sentences = ". ".join(caveats).split(". ")
        return [f"{sentence}." for sentence in dict.fromkeys(sentences) if sentence]


def _design_lines(number: int, rows: pd.DataFrame) -> list[str]:
    """Return a line with a design's changes, and one for each way in which it may fall short."""
    lines = [f"{number}. {rows.changes.iloc[0]}"]
    unfinished = rows[UNFINISHED].max() if UNFINISHED in rows else 0
    if unfinished:
        lines.append(f"   {100 * unfinished:.3g}% of its games did not end")
    for row in rows.itertuples():
        if shortfall := _describe_shortfall(row):
            lines.append(f"   {shortfall}")
    return lines


def _describe_shortfall(row: Any) -> str:
    """Say how a row misses its target, or why it may. Return "" if the target is clearly met."""
    percent = display_of(row).percent
    result = f"{row.target}: {worded(row, percent)}"
    least, most = possible_range(row._asdict())

    # A bound that the target lacks is NaN, and any comparison with that is false.
    for side, bound, gap in (
        ("under", row.target_low, row.target_low - most),
        ("over", row.target_high, least - row.target_high),
    ):
        if gap > 0:
            gap_text = _describe_gap(gap, percent, is_exact=least == most)
            bound_text = f"{100 * bound:,g}%" if percent else f"{bound:,g}"
            return f"misses: {result}, which is {gap_text} {side} {bound_text}"

    if isnan(least):
        return f"cannot be told: {result}"
    if least < row.target_low or most > row.target_high:
        return f"cannot be told: {result}. A higher turn_limit would tell"
    if row.low < row.target_low or row.high > row.target_high:
        return f"too close to be sure: {result}"
    return ""


def _describe_gap(gap: float, percent: bool, is_exact: bool) -> str:
    """Return such words as "12.5" or "at least 3.1 points"."""
    significant_digits = 3 if percent else 4
    prefix = ""
    if not is_exact:
        prefix = "at least "
        # The gap is rounded down, so that "at least" stays true.
        gap = float(Context(significant_digits, ROUND_DOWN).create_decimal(f"{gap:.12g}"))
    if percent:
        return f"{prefix}{100 * gap:,.{significant_digits}g} points"
    return f"{prefix}{gap:,.{significant_digits}g}"
