"""What a search found, and how it reads."""

from dataclasses import dataclass, field
from decimal import ROUND_DOWN, Context
from math import isnan
from typing import Any, Generic, NamedTuple

import pandas as pd

from simlib.core.game.game import game_named
from simlib.core.inputs.checks import plural
from simlib.core.measures.measure import UNFINISHED
from simlib.core.rules.rules import R
from simlib.design.targets import could_be
from simlib.study.wording import shown_as, worded


class Design(NamedTuple, Generic[R]):
    rules: R
    changes: dict[str, Any]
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
            lines += [f"   {text}" for row in rows.itertuples() if (text := _shortfall_in_words(row))]
        notes = self.table.note.dropna().unique() if "note" in self.table else []
        said = ". ".join([*notes, game_named(first.game_name).caveat]).split(". ")
        lines += [f"{sentence}." for sentence in dict.fromkeys(said) if sentence]
        return "\n".join(lines)


def _shortfall_in_words(row: Any) -> str:
    """Nothing for a target that is clearly met."""
    percent = shown_as(row).percent
    found, (least, most) = f"{row.target}: {worded(row, percent)}", could_be(row._asdict())
    for side, bound, gap in (
        ("under", row.target_low, row.target_low - most),
        ("over", row.target_high, least - row.target_high),
    ):
        if gap > 0:
            scale, digits = (100, 3) if percent else (1, 4)
            if least != most:  # Rounded down, so that "at least" stays true.
                gap = float(Context(digits, ROUND_DOWN).create_decimal(f"{gap:.12g}"))
            by = f"{scale * gap:,.{digits}g}{' points' * percent} {side} {scale * bound:,g}{'%' * percent}"
            return f"misses: {found}, which is {'' if least == most else 'at least '}{by}"
    if isnan(least) or least < row.target_low or most > row.target_high:
        return f"cannot be told: {found}" + ("" if isnan(least) else ". A higher turn_limit would tell")
    if row.low < row.target_low or row.high > row.target_high:
        return f"too close to be sure: {found}"
    return ""
