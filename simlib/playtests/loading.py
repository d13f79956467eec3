"""`load_playtests`, which turns a sheet of notes into a table with a row for each game."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import pandas as pd

from simlib.batch.tables import spellings
from simlib.batch.tables.files import load_table
from simlib.core.inputs.checks import check_list, check_one_line, prefix_errors, short_repr
from simlib.core.inputs.files import PathLike, read_bytes
from simlib.core.measures.measure import SHARED
from simlib.playtests import cells
from simlib.playtests.account import describe_sheet, raise_faults
from simlib.playtests.headings import meaning_of
from simlib.playtests.measures import WON_COLUMNS
from simlib.playtests.real_games import VALID_RANGES, derive_winners_and_turns
from simlib.playtests.sheets import MAX_BYTES, Sheet, read_sheet
from simlib.playtests.workbook import DITTO
from simlib.summ_herum.boards.board import COLOUR_NAMES

_Game = dict[str, Any]  # It holds a game's values, by the columns of our table.

# These are the columns that our table may have, in their order.
_DTYPES = {
    "row": "string",
    **dict.fromkeys(VALID_RANGES, "Int64"),
    "minutes": "Float64",
    **dict.fromkeys(["given_up", "no_winner", SHARED, *WON_COLUMNS], "bool"),
}
_AMOUNT_COLUMNS = ("turns", "rounds", "minutes", "captures", "score")
_WINNER_COLUMNS = {"winner", "colour", SHARED}
_MOST_MINUTES = 24 * 60

_DITTO_MARKS = (DITTO, "''", "〃", "”", "“", "„", "ditto", "dito")
_LETTER = re.compile(r"[^\W\d_]")
_LABEL_OF_TOTAL = re.compile(
    r"(?:grand |sub)?totals?|sum|summe|(?:ins)?gesamt|median|m(?:in|ax)imum"
    r"|average|avg|mean|mittel(?:wert)?|(?:durch)?schnitt|ø"
)
_ASK_IF_GIVEN_UP = (
    "Has a remark and no winner, and is counted as played to its end. Write yes or no for it in a column"
    ' "given up"'
)


def load_playtests(
    path: PathLike, *, colours: Sequence[str] = COLOUR_NAMES, sheet: str | None = None
) -> pd.DataFrame:
    """Return a row for each game in a CSV file or a workbook, with the columns that the notes have.

    `row` is the game's row in the sheet, and `winner` becomes a seat from 0, as in `simulate`. `colours` are
    your names for colours 0 to 3. A game that was not played to its end is `given_up`, and so is one with
    `no_winner`, until it meets rules that end games so. A `shared_win` has its seats in `won_0` to `won_3`.
    Other columns are kept as text. `attrs["account"]` says how the sheet was read.
    """
    names = [
        check_one_line("each of colours", name).strip().lower() for name in check_list("colours", colours, 4)
    ]
    if len(set(names)) < len(names):
        raise ValueError(f"colours must all differ, not {names}")
    content = read_bytes(path, MAX_BYTES)
    is_saved_by_simlib = content.startswith(b"PAR1") or b"simlib_setup" in content
    if is_saved_by_simlib:  # Its seats count from 0 already.
        return load_table(path)
    with prefix_errors(path):
        return _SheetReader(read_sheet(content, sheet), names).read_table()


def _normalise_label(label: str) -> str:
    return label.lower().rstrip(":.")


def _is_total(label: str) -> bool:
    return bool(_LABEL_OF_TOTAL.fullmatch(_normalise_label(label)))


class _SheetReader:
    """A reader of one sheet. It goes on after a fault, so that one message can name them all.

    A `column` is the name of a column of our table, and an `index` is the place of one in the sheet.
    """

    def __init__(self, sheet: Sheet, colours: Sequence[str]) -> None:
        self._sheet = sheet
        self._colours = colours
        self._headings = sheet.rows[sheet.header_index]
        self._header_number = sheet.header_index + 1  # Rows are numbered from 1, as in a spreadsheet.
        self._body = sheet.rows[sheet.header_index + 1 :]

        self._index_of: dict[str, int] = {}  # It has the columns that are understood.
        self._unit_of: dict[str, str] = {}
        self._text_columns: dict[int, str] = {}  # It has the others, by their index.
        for index, heading in enumerate(self._headings):
            self._read_heading(index, heading)

        lengths = self._cells_at(self._index_of["minutes"]) if "minutes" in self._index_of else []
        self._decimal_marks = spellings.decimal_marks(pd.Series(lengths, dtype=object))
        if any(map(cells.is_surely_hms, lengths)) and self._unit_of["minutes"].startswith("minutes"):
            self._unit_of["minutes"] = cells.MINUTES_OR_HMS

        self._previous_game_row = [""] * len(self._headings)  # Ditto marks refer to it.
        self._faults: list[str] = []
        self._rows_by_remark: defaultdict[str, list[int]] = defaultdict(list)  # They go into the account.

    def _cells_at(self, index: int) -> list[str]:
        return [row[index] for row in self._body if index < len(row)]

    def _read_heading(self, index: int, heading: str) -> None:
        meaning = meaning_of(heading)
        if meaning:
            if meaning.column in self._index_of:
                earlier_heading = self._headings[self._index_of[meaning.column]]
                raise ValueError(
                    f"row {self._header_number}: columns {short_repr(earlier_heading)} and"
                    f" {short_repr(heading)} both mean {meaning.column}: rename one"
                )
            self._index_of[meaning.column] = index
            self._unit_of[meaning.column] = meaning.unit
        elif heading or any(self._cells_at(index)):
            if not heading or heading in (*_DTYPES, "ended", *self._text_columns.values()):
                heading = f"{heading} (column {index + 1})".strip()
            self._text_columns[index] = heading

    def read_table(self) -> pd.DataFrame:
        rows = {number: row for number, row in enumerate(self._body, self._header_number + 1) if any(row)}
        games = []
        for number, row in rows.items():
            if game := self._read_game(number, row):
                games.append(game)
        raise_faults(self._faults)
        if not games:
            raise ValueError(f"there is no game under the header in row {self._header_number}")
        empty_rows = [number for number in range(min(rows), max(rows)) if number not in rows]
        if empty_rows:
            self._rows_by_remark["Empty"] = empty_rows

        table = derive_winners_and_turns(self._as_table(games))
        unit_by_heading = {
            self._headings[index]: self._unit_of[column] for column, index in self._index_of.items()
        }
        unused_headings = list(self._text_columns.values())
        table.attrs["account"] = describe_sheet(
            self._sheet, unit_by_heading, unused_headings, self._rows_by_remark
        )
        return table

    def _as_table(self, games: list[_Game]) -> pd.DataFrame:
        table = pd.DataFrame(games)
        our_columns = [column for column in _DTYPES if column in table or column in self._index_of]
        table = table.reindex(columns=[*our_columns, *self._text_columns.values()])
        for column in our_columns:
            if _DTYPES[column] == "bool":
                table[column] = table[column].eq(True)  # A missing value becomes False.
        return table.astype({column: _DTYPES.get(column, "string") for column in table})

    def _read_game(self, number: int, row: list[str]) -> _Game | None:
        """Return the game in the row of this number, or None if the row is no game."""
        width = len(self._headings)
        if any(row[width:]):
            self._faults.append(
                f"row {number}, column {width + 1}: it has more cells than the header. "
                "A decimal comma or a remark with a comma may need quotes"
            )
            return None
        row = row[:width] + [""] * (width - len(row))
        if self._skips_as_header_or_total(number, row):
            return None
        row = [self._resolve_ditto(number, index, cell) for index, cell in enumerate(row)]

        game: _Game = {}
        for column, index in self._index_of.items():
            try:
                game |= self._read_cell(column, cells.normalise(row[index]))
            except ValueError as cause:
                self._add_fault(number, index, row[index], str(cause))
        self._check_numbers(number, row, game)
        self._read_ending(number, row, game)
        if game in ({}, {"given_up": False}):
            self._add_remark(number, "Left out, with nothing in the columns that are read")
            return None

        has_words = any(_LETTER.search(cells.normalise(row[index])) for index in self._text_columns)
        if has_words and game.keys().isdisjoint({*_WINNER_COLUMNS, "given_up"}):
            self._add_remark(number, _ASK_IF_GIVEN_UP)
        self._previous_game_row = row
        texts = {column: row[index] or None for index, column in self._text_columns.items()}
        return {"row": str(number)} | game | texts

    def _skips_as_header_or_total(self, number: int, row: list[str]) -> bool:
        """Return whether the row repeats the header or is labelled as a total, and tell the account."""
        if all(row[index].lower() == self._headings[index].lower() for index in self._index_of.values()):
            self._add_remark(number, "Left out, as the header again")
            return True
        label = next(cell for cell in row if cell)
        if not _is_total(label):
            return False
        # In a column of words such as "strong" and "weak", "average" may be one more of them.
        if _normalise_label(label) == "average" and row.index(label) in self._indices_with_words:
            self._add_remark(number, f"Counted as a game, since {short_repr(label)} is among other names")
            return False
        self._add_remark(number, f"Left out, as labelled {_normalise_label(label)!r}")
        return True

    @cached_property
    def _indices_with_words(self) -> set[int]:
        """The text columns in which some cell begins with a letter, and is no label of a total."""
        return {
            index
            for index in self._text_columns
            if any(cell[:1].isalpha() and not _is_total(cell) for cell in self._cells_at(index))
        }

    def _resolve_ditto(self, number: int, index: int, cell: str) -> str:
        """Return the cell above in place of a ditto mark, and any other cell as it is."""
        if cell.lower() not in _DITTO_MARKS:
            return cell
        above = self._previous_game_row[index]
        is_amount = any(self._index_of.get(column) == index for column in _AMOUNT_COLUMNS)
        if above and is_amount:  # A merged amount may be the sum of all its games.
            self._add_fault(number, index, above, "is merged or dittoed: give each game its own")
        elif above and index not in self._text_columns:
            self._add_remark(number, f"{short_repr(self._headings[index])} is as in the row above")
        return above

    def _read_cell(self, column: str, text: str) -> _Game:
        """Return what the cell adds to its game. Any mention of giving up is left to `_read_ending`."""
        mentions_giving_up = cells.mentions_giving_up(text)
        if mentions_giving_up:
            text = cells.without_giving_up(text)
        if not text:
            return {}
        if column == "winner":
            return self._read_winner(text, mentions_giving_up)
        if column == "given_up":
            return {} if mentions_giving_up else {column: cells.parse_yes_or_no(text)}
        if column == "minutes":
            return {column: cells.parse_minutes(text, self._unit_of[column], self._decimal_marks)}
        # The cell's own unit goes before its column's.
        if column == "turns" and cells.has_unit(text, "rounds"):
            column = "rounds"
        elif column == "rounds" and cells.has_unit(text, "turns"):
            column = "turns"
        return {column: cells.parse_count(text, column)}

    def _read_winner(self, text: str, mentions_giving_up: bool) -> _Game:
        if cells.NOBODY.fullmatch(text):
            return {"given_up": True} if mentions_giving_up else {"no_winner": True}
        if cells.STOPPED.fullmatch(text):
            return {"given_up": True}
        if mentions_giving_up:
            return {}
        if seats := cells.parse_shared_win(text, self._colours):
            return {SHARED: True} | {column: seat in seats for seat, column in enumerate(WON_COLUMNS)}
        winner = cells.parse_winner(text, self._colours)
        return {"winner": winner.seat} if winner.colour is None else {"colour": winner.colour}

    def _check_numbers(self, number: int, row: list[str], game: _Game) -> None:
        """Add a fault for each number that no game can have."""
        for column in ("players", *_AMOUNT_COLUMNS):
            if column in game and (cause := _why_invalid(column, game[column])):
                index = self._index_of.get(column)
                if index is None:  # Turns were written under rounds, or rounds under turns.
                    index = self._index_of["rounds" if column == "turns" else "turns"]
                self._add_fault(number, index, row[index], cause)
        if "winner" in game and game["winner"] >= game.get("players", cells.MAX_PLAYERS):
            index = self._index_of["winner"]
            self._add_fault(number, index, row[index], f"is no player in a game for {game['players']:g}")

    def _read_ending(self, number: int, row: list[str], game: _Game) -> None:
        """Mark the game as `given_up` if any cell of its row says so, or if nobody won."""
        yes_or_no = game.get("given_up")  # It is None unless the notes say so outright.
        if not yes_or_no:
            has_result = not game.keys().isdisjoint({*_WINNER_COLUMNS, "score"})
            for index, cell in enumerate(row):
                text = cells.normalise(cell)
                if not cells.mentions_giving_up(text):
                    continue
                is_sure = cells.surely_gives_up(text, has_result and index in self._text_columns)
                if is_sure and yes_or_no is None:
                    game["given_up"] = True
                elif is_sure:
                    cause = 'contradicts the no under "given up": change one of them'
                    self._add_fault(number, index, cell, cause)
                elif yes_or_no is None:
                    cause = 'may mean that the game was given up: write yes or no in a column "given up"'
                    self._add_fault(number, index, cell, cause)

        if "no_winner" in game:  # Unless the notes say that it was given up, a rule may have ended it.
            game["no_winner"] = not game.get("given_up")
            game["given_up"] = True

    def _add_remark(self, number: int, remark: str) -> None:
        self._rows_by_remark[remark].append(number)

    def _add_fault(self, number: int, index: int, cell: str, cause: str) -> None:
        self._faults.append(
            f"row {number}, column {short_repr(self._headings[index])}: {short_repr(cell)} {cause}"
        )


def _why_invalid(column: str, value: float) -> str | None:
    if column == "minutes" and not 0 < value <= _MOST_MINUTES:
        return "is not a game's length in minutes"
    if column != "minutes" and value % 1:
        return "is not a whole number"
    low, high = VALID_RANGES[column]
    if not low <= value <= high:
        return f"is not from {low} to {high:,}"
    return None
