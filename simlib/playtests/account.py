"""The account: sentences that say how the notes were understood. It heads every check and every fit."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

import pandas as pd

from simlib.core.inputs.checks import short_repr
from simlib.playtests.sheets import Sheet
from simlib.study.phrases import join_words

_MOST_LISTED = 10  # A longer list of games or faults ends in words such as "and 5 more".
_MOST_ROWS_LISTED = 50  # The account of a sheet may list more, since no chart has to hold it.
_UNITS_IN_WORDS = {
    "players": "the number of players",
    "winner": "the winner, where 1 started",
    "turns": "the turns of all players together",
    "rounds": "rounds of one turn each",
    "captures": "the bees caught in the game",
    "score": "the score",
    "given_up": "whether the game was given up",
}


class TableWithAccount(pd.DataFrame):
    """A table that is displayed under the sentences in its `attrs["account"]`."""

    @property
    def _constructor(self) -> type["TableWithAccount"]:
        return TableWithAccount

    def __repr__(self) -> str:
        return "\n".join([*self.attrs.get("account", []), super().__repr__()])

    def _repr_html_(self) -> str | None:
        table = pd.DataFrame(self)._repr_html_()
        if not table:
            return table
        items = "".join(f"<li>{escape(line)}</li>" for line in self.attrs.get("account", []))
        return f'<ul class="tex2jax_ignore mathjax_ignore">{items}</ul>{table}'


def describe_sheet(
    sheet: Sheet,
    unit_by_heading: Mapping[str, str],
    unused_headings: Sequence[str],
    rows_by_remark: Mapping[str, list[int]],
) -> list[str]:
    """Return the account's lines on how a sheet was read."""
    header = f"The header is row {sheet.header_index + 1}"
    if sheet.name:
        header += f" of the sheet {short_repr(sheet.name)}"
    if any(any(row) for row in sheet.rows[: sheet.header_index]):
        header += ", and nothing above it is read"

    meanings = []
    for heading, unit in unit_by_heading.items():
        meaning = _UNITS_IN_WORDS.get(unit, f"the length in {unit}")
        meanings.append(f"{short_repr(heading)} as {meaning}")

    lines = [f"{header}.", f"Read: {'; '.join(meanings)}."]
    if unused_headings:
        lines.append(f"Not used: {', '.join(map(short_repr, unused_headings))}.")
    for remark, rows in rows_by_remark.items():
        names = [f"row {row}" for row in rows]
        lines.append(f"{remark}: {join_game_names(names, _MOST_ROWS_LISTED)}.")
    return lines


def join_game_names(names: Iterable[str], most: int = _MOST_LISTED) -> str:
    """Return words such as "rows 4 and 7", given "row 4" and "row 7"."""
    names = list(names)
    if len(names) == 1:
        return names[0]
    noun = names[0].split()[0]
    numbers = [name.removeprefix(f"{noun} ") for name in names[:most]]
    if len(names) > most:
        numbers.append(f"{len(names) - most:,} more")
    return f"{noun}s {join_words(numbers)}"


def ask_to_check(names: Iterable[str]) -> list[str]:
    """Return the account's line on the games that a result hangs on, or no line if there are none."""
    distinct_names = list(dict.fromkeys(names))
    if not distinct_names:
        return []
    games = join_game_names(distinct_names)
    return [f"A result hangs on one game, so look for a typing error or a row of totals: {games}."]


def raise_faults(faults: Sequence[str]) -> None:
    """Raise one error that lists the faults, if there are any."""
    if not faults:
        return
    lines = list(faults[:_MOST_LISTED])
    if len(faults) > _MOST_LISTED:
        lines.append(f"and {len(faults) - _MOST_LISTED:,} more")
    raise ValueError("\n".join(lines))
