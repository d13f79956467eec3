"""The account of what was understood of the notes, which heads every check and every fit."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

import pandas as pd

from simlib.core.inputs.checks import brief
from simlib.playtests.sheets import Sheet
from simlib.study.phrases import listing

_NAMED = 10  # Rows or faults, before "and 5 more".
_NAMED_OF_SHEET = 50  # The rows that are named in the account of a sheet, which no chart has to hold.
_READ_AS = {
    "players": "the number of players",
    "winner": "the winner, where 1 started",
    "turns": "the turns of all players together",
    "rounds": "rounds of one turn each",
    "captures": "the bees caught in the game",
    "score": "the score",
    "given_up": "whether the game was given up",
}


class Accounted(pd.DataFrame):
    """A table that is displayed under the sentences in its `attrs["account"]`."""

    @property
    def _constructor(self) -> type["Accounted"]:
        return Accounted

    def __repr__(self) -> str:
        return "\n".join([*self.attrs.get("account", []), super().__repr__()])

    def _repr_html_(self) -> str | None:
        lines = "".join(f"<li>{escape(line)}</li>" for line in self.attrs.get("account", []))
        table = pd.DataFrame(self)._repr_html_()
        return table and f'<ul class="tex2jax_ignore mathjax_ignore">{lines}</ul>{table}'


def of_sheet(
    sheet: Sheet, read: Mapping[str, str], unused: Sequence[str], remarks: Mapping[str, list[int]]
) -> list[str]:
    """`read` has each heading's unit, and `remarks` the rows that each is about."""
    where = f" of the sheet {brief(sheet.name)}" if sheet.name else ""
    above = ", and nothing above it is read" if any(map(any, sheet.rows[: sheet.header])) else ""
    meanings = [
        f"{brief(heading)} as {_READ_AS.get(unit, f'the length in {unit}')}" for heading, unit in read.items()
    ]
    return [
        f"The header is row {sheet.header + 1}{where}{above}.",
        f"Read: {'; '.join(meanings)}.",
        *([f"Not used: {', '.join(map(brief, unused))}."] if unused else []),
        *(
            f"{remark}: {named((f'row {row}' for row in rows), _NAMED_OF_SHEET)}."
            for remark, rows in remarks.items()
        ),
    ]


def named(games: Iterable[str], most: int = _NAMED) -> str:
    """Such as "rows 4 and 7", from "row 4" and "row 7"."""
    first, *others = games
    if not others:
        return first
    noun = first.split()[0]
    numbers = [each.removeprefix(f"{noun} ") for each in (first, *others)]
    more = [f"{len(numbers) - most:,} more"] if len(numbers) > most else []
    return f"{noun}s {listing([*numbers[:most], *more])}"


def ask_to_check(games: Iterable[str]) -> list[str]:
    """Return the account's line on the games that a result hangs on, or no line if there are none."""
    if not (games := list(dict.fromkeys(games))):
        return []
    return [f"A result hangs on one game, so look for a typing error or a row of totals: {named(games)}."]


def refuse(faults: Sequence[str]) -> None:
    if faults:
        more = [f"and {len(faults) - _NAMED:,} more"] if len(faults) > _NAMED else []
        raise ValueError("\n".join([*faults[:_NAMED], *more]))
