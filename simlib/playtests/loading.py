"""`load_playtests`."""

from collections.abc import Sequence

import pandas as pd

from simlib.batch.tables import spellings
from simlib.batch.tables.files import load_table
from simlib.core.checks import brief, errors_about, listed, one_line, warn
from simlib.core.files import PathLike, read_bytes
from simlib.core.rules import Value
from simlib.playtests import cells
from simlib.playtests.notes import SPANS, completed
from simlib.playtests.sheets import MAX_BYTES, Sheet, read_sheet
from simlib.summ_herum.board import COLOUR_NAMES

_TYPES = dict.fromkeys(("players", "winner", "colour", "turns", "rounds"), "Int64") | {"minutes": "Float64"}
_TYPES |= {"captures": "Int64", "score": "Int64", "given_up": "bool"}
_SUMS = ("total", "totals", "sum", "average", "mean", "median", "summe", "mittelwert")
_FAULTS_SHOWN = 10


def load_playtests(
    path: PathLike, *, colours: Sequence[str] = COLOUR_NAMES, sheet: str | None = None
) -> pd.DataFrame:
    """A row for each game in a CSV file or an .xlsx workbook, with the columns that the notes have.

    `winner` becomes a seat from 0, as in `simulate`. `colours` are your names for colours 0 to 3. A game that
    was not played to its end is `given_up`. Other columns are kept as text.
    """
    names = [one_line("each of colours", name).strip().lower() for name in listed("colours", colours, 4)]
    if len(set(names)) < len(names):
        raise ValueError(f"colours must all differ, not {names}")
    content = read_bytes(path, MAX_BYTES)
    if content.startswith(b"PAR1") or b"simlib_setup" in content:  # Our own table, whose seats count from 0.
        return load_table(path)
    with errors_about(path):
        return _Reader(read_sheet(content, sheet), names).table()


class _Reader:
    """It goes on after a fault, so that one message can name them all."""

    def __init__(self, sheet: Sheet, colours: Sequence[str]) -> None:
        self._sheet, self._colours, self._faults = sheet, colours, list[str]()
        self._headings = sheet.rows[sheet.header]
        self._others = _other_columns(sheet)
        at = sheet.columns.get("minutes")
        lengths = [row[at] for row in sheet.rows if at is not None and at < len(row)]
        self._marks = spellings.decimal_marks(pd.Series(lengths, dtype=object))

    def table(self) -> pd.DataFrame:
        first = self._sheet.header + 1
        games = [self._game(number, row) for number, row in enumerate(self._sheet.rows[first:], first + 1)]
        if self._faults:
            more = len(self._faults) - _FAULTS_SHOWN
            raise ValueError("\n".join([*self._faults[:_FAULTS_SHOWN], *[f"and {more:,} more"][: more > 0]]))
        if not any(games):
            raise ValueError(f"there is no game under the header in row {first}")
        table = pd.DataFrame(list(filter(None, games)))
        table = table.reindex(
            columns=[name for name in _TYPES if name in table or name in self._sheet.columns]
            + list(self._others.values())
        )
        if "given_up" in table:
            table["given_up"] = table.given_up.eq(True)
        return completed(table.astype({name: _TYPES.get(name, "string") for name in table}))

    def _game(self, number: int, row: list[str]) -> dict[str, Value]:
        """Empty for a row that is no game."""
        filled = [cell for cell in row if cell]
        if not filled or [cell.lower() for cell in filled] == [
            each.lower() for each in self._headings if each
        ]:
            return {}
        if filled[0].lower().rstrip(":") in _SUMS:
            warn(f"row {number} is left out, since it begins with {filled[0]!r}")
            return {}
        if any(row[len(self._headings) :]):
            self._faults.append(
                f"row {number}, column {len(self._headings) + 1}: it has more cells than the header. "
                "A decimal comma or a remark with a comma may need quotes"
            )
            return {}
        row, game = [*row, *[""] * len(self._headings)], dict[str, Value]()
        for name, i in self._sheet.columns.items():
            try:
                game |= self._cell(name, cells.tidied(row[i]))
            except ValueError as cause:
                self._fault(number, i, row[i], str(cause))
        self._check(number, row, game)
        return game and game | {name: row[i] or None for i, name in self._others.items()}

    def _cell(self, column: str, text: str) -> dict[str, Value]:
        if (rest := cells.without_giving_up(text)) is not None or (
            column == "winner" and cells.has_no_winner(text)
        ):
            return {"given_up": True} | (
                self._cell(column, rest) if rest and column not in ("winner", "given_up") else {}
            )
        if not text:
            return {}
        if column == "given_up":
            return {column: True} if cells.truth(text) else {}
        if column == "winner":
            seat, colour = cells.winner(text, self._colours)
            return {"winner": seat} if colour is None else {"colour": colour}
        if column == "minutes":
            return {column: cells.minutes(text, self._marks)}
        if column in ("turns", "rounds"):
            column = next((unit for unit in ("turns", "rounds") if cells.is_in(unit, text)), column)
        return {column: cells.count(column, text, *SPANS[column])}

    def _check(self, number: int, row: list[str], game: dict[str, Value]) -> None:
        """What no single cell shows."""
        has_result = game.keys() & {"winner", "colour", "score"}
        is_settled = has_result or "given_up" in game or "given_up" in self._sheet.columns
        for i in () if is_settled else self._others:
            if (given_up := cells.remark_gives_up(cells.tidied(row[i]))) is None:
                self._fault(
                    number,
                    i,
                    row[i],
                    'may mean that the game was given up: add a column "given up", or a winner',
                )
            elif given_up:
                game["given_up"] = True
        if (at := self._sheet.columns.get("winner")) is not None:
            if game.get("winner", 0) >= game.get("players", 4):
                self._fault(number, at, row[at], f"is not one of the {game['players']} players")
            if game.get("given_up") and game.keys() & {"winner", "colour"}:
                self._fault(number, at, row[at], "won a game that is marked as given up")

    def _fault(self, number: int, column: int, cell: str, cause: str) -> None:
        self._faults.append(f"row {number}, column {brief(self._headings[column])}: {brief(cell)} {cause}")


def _other_columns(sheet: Sheet) -> dict[int, str]:
    """Each with a name of its own. One with no heading is kept only if it holds something."""
    found: dict[int, str] = {}
    for i, heading in enumerate(sheet.rows[sheet.header]):
        if i not in sheet.columns.values() and (
            heading or any(any(row[i : i + 1]) for row in sheet.rows[sheet.header :])
        ):
            is_free = heading and heading not in (*_TYPES, *found.values())
            found[i] = heading if is_free else f"{heading} (column {i + 1})".strip()
    return found
