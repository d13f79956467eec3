"""`load_playtests`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import pandas as pd

from simlib.batch.tables import spellings
from simlib.batch.tables.files import load_table
from simlib.core.inputs.checks import brief, errors_about, listed, one_line
from simlib.core.inputs.files import PathLike, read_bytes
from simlib.core.measures.measure import SHARED
from simlib.playtests import account, cells
from simlib.playtests.headings import meaning_of
from simlib.playtests.model import WON
from simlib.playtests.notes import SPANS, completed
from simlib.playtests.sheets import MAX_BYTES, Sheet, read_sheet
from simlib.playtests.workbook import DITTO
from simlib.summ_herum.boards.board import COLOUR_NAMES

_TYPES = {"row": "string"} | dict.fromkeys(SPANS, "Int64") | {"minutes": "Float64"}
_TYPES |= {"given_up": "bool", "no_winner": "bool"} | dict.fromkeys([SHARED, *WON], "bool")
_AMOUNTS = ("turns", "rounds", "minutes", "captures", "score")
_DITTOS = (DITTO, "''", "〃", "”", "“", "„", "ditto", "dito")
_WINNERS = {"winner", "colour", SHARED}  # The keys by which a game says who won it.
_TOTAL = re.compile(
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
    """A row for each game in a CSV file or a workbook, with the columns that the notes have.

    `row` is the game's row in the sheet, and `winner` becomes a seat from 0, as in `simulate`. `colours` are
    your names for colours 0 to 3. A game that was not played to its end is `given_up`, and so is one with
    `no_winner`, until it meets rules that end games so. A `shared_win` has its seats in `won_0` to `won_3`.
    Other columns are kept as text.
    `attrs["account"]` says how the sheet was read.
    """
    names = [one_line("each of colours", name).strip().lower() for name in listed("colours", colours, 4)]
    if len(set(names)) < len(names):
        raise ValueError(f"colours must all differ, not {names}")
    content = read_bytes(path, MAX_BYTES)
    if content.startswith(b"PAR1") or b"simlib_setup" in content:  # Our own table, whose seats count from 0.
        return load_table(path)
    with errors_about(path):
        return _Reader(read_sheet(content, sheet), names).table()


def _plain(label: str) -> str:
    return label.lower().rstrip(":.")


def _is_total(label: str) -> bool:
    return bool(_TOTAL.fullmatch(_plain(label)))


class _Reader:
    """It goes on after a fault, so that one message can name them all."""

    def __init__(self, sheet: Sheet, colours: Sequence[str]) -> None:
        self._sheet, self._colours, self._faults = sheet, colours, list[str]()
        self._headings, self._body = sheet.rows[sheet.header], sheet.rows[sheet.header + 1 :]
        self._columns, self._units, self._others = dict[str, int](), dict[str, str](), dict[int, str]()
        for i, heading in enumerate(self._headings):
            self._take_column(i, heading)
        lengths = self._cells(self._columns["minutes"]) if "minutes" in self._columns else []
        self._marks = spellings.decimal_marks(pd.Series(lengths, dtype=object))
        if cells.are_durations(lengths) and self._units["minutes"].startswith("minutes"):
            self._units["minutes"] = cells.DURATIONS
        self._above = [""] * len(self._headings)
        self._remarks = defaultdict[str, list[int]](list)  # For the account, with the rows that each is of.

    def _cells(self, column: int) -> list[str]:
        return [row[column] for row in self._body if column < len(row)]

    def _take_column(self, i: int, heading: str) -> None:
        if meaning := meaning_of(heading):
            if (twin := self._columns.setdefault(meaning.name, i)) != i:
                raise ValueError(
                    f"row {self._sheet.header + 1}: columns {brief(self._headings[twin])} and"
                    f" {brief(heading)} both mean {meaning.name}: rename one"
                )
            self._units[meaning.name] = meaning.unit
        elif heading or any(self._cells(i)):
            is_free = heading and heading not in (*_TYPES, "ended", *self._others.values())
            self._others[i] = heading if is_free else f"{heading} (column {i + 1})".strip()

    def table(self) -> pd.DataFrame:
        rows = [(number, row) for number, row in enumerate(self._body, self._sheet.header + 2) if any(row)]
        games = [game for number, row in rows if (game := self._game(number, row))]
        account.refuse(self._faults)
        if rows and (empty := set(range(rows[0][0], rows[-1][0])).difference(dict(rows))):
            self._remarks["Empty"] = sorted(empty)
        if not games:
            raise ValueError(f"there is no game under the header in row {self._sheet.header + 1}")
        table = pd.DataFrame(games)
        ours = [name for name in _TYPES if name in table or name in self._columns]
        table = table.reindex(columns=[*ours, *self._others.values()])
        table = table.assign(**{name: table[name].eq(True) for name in ours if _TYPES[name] == "bool"})
        table = completed(table.astype({name: _TYPES.get(name, "string") for name in table}))
        read = {self._headings[i]: self._units[name] for name, i in self._columns.items()}
        table.attrs["account"] = account.of_sheet(self._sheet, read, [*self._others.values()], self._remarks)
        return table

    def _game(self, number: int, row: list[str]) -> dict[str, Any]:
        """Empty for a row that is no game."""
        if any(row[(width := len(self._headings)) :]):
            self._faults.append(
                f"row {number}, column {width + 1}: it has more cells than the header. "
                "A decimal comma or a remark with a comma may need quotes"
            )
            return {}
        row = [*row, *[""] * width][:width]
        if all(row[i].lower() == self._headings[i].lower() for i in self._columns.values()):
            self._remarks["Left out, as the header again"].append(number)
            return {}
        label = next(filter(None, row))
        if self._may_be_a_group(label, row.index(label)):
            self._remarks[f"Counted as a game, since {brief(label)} is among other names"].append(number)
        elif _is_total(label):
            self._remarks[f"Left out, as labelled {_plain(label)!r}"].append(number)
            return {}
        game = dict[str, Any]()
        row = [self._undittoed(number, i, cell) for i, cell in enumerate(row)]
        for name, i in self._columns.items():
            try:
                game |= self._cell(name, cells.tidied(row[i]))
            except ValueError as cause:
                self._fault(number, i, row[i], str(cause))
        self._check(number, row, game)
        game |= self._ending(number, row, game)
        if game in ({}, {"given_up": False}):
            self._remarks["Left out, with nothing in the columns that are read"].append(number)
            return {}
        has_remark = any(re.search(r"[^\W\d_]", cells.tidied(row[i])) for i in self._others)
        if has_remark and not game.keys() & {*_WINNERS, "given_up"}:
            self._remarks[_ASK_IF_GIVEN_UP].append(number)
        self._above = row
        return {"row": str(number)} | game | {name: row[i] or None for i, name in self._others.items()}

    def _may_be_a_group(self, label: str, column: int) -> bool:
        """Say whether the label is "average" in a column of other words, such as "strong" and "weak"."""
        return _plain(label) == "average" and column in self._worded_columns

    @cached_property
    def _worded_columns(self) -> set[int]:
        """The unused columns in which some cell begins with a letter, and is no label of a total."""
        return {
            column
            for column in self._others
            if any(cell[:1].isalpha() and not _is_total(cell) for cell in self._cells(column))
        }

    def _undittoed(self, number: int, column: int, cell: str) -> str:
        if cell.lower() not in _DITTOS:
            return cell
        is_amount = column in map(self._columns.get, _AMOUNTS)
        if self._above[column] and is_amount:  # A merged amount may be the sum of all its games.
            self._fault(number, column, self._above[column], "is merged or dittoed: give each game its own")
        elif self._above[column] and column not in self._others:
            self._remarks[f"{brief(self._headings[column])} is as in the row above"].append(number)
        return self._above[column]

    def _cell(self, column: str, text: str) -> dict[str, Any]:
        """Return what the cell adds to its game. Any mention of giving up is left to `_ending`."""
        mentions_giving_up = cells.mentions_giving_up(text)
        if mentions_giving_up:
            text = cells.without_giving_up(text)
        if column == "winner" and cells.NOBODY.fullmatch(text):
            return {"given_up" if mentions_giving_up else "no_winner": True}
        if column == "winner" and cells.STOPPED.fullmatch(text):
            return {"given_up": True}
        if not text or (mentions_giving_up and column in ("winner", "given_up")):
            return {}
        if column == "given_up":
            return {column: cells.truth(text)}
        if column == "winner" and (seats := cells.sharers(text, self._colours)):
            return {SHARED: True} | {name: seat in seats for seat, name in enumerate(WON)}
        if column == "winner":
            seat, colour = cells.winner(text, self._colours)
            return {"winner": seat} if colour is None else {"colour": colour}
        if column == "minutes":
            return {column: cells.minutes(text, self._units[column], self._marks)}
        if column in ("turns", "rounds"):
            column = next((unit for unit in ("turns", "rounds") if cells.is_in(unit, text)), column)
        return {column: cells.count(column, text)}

    def _check(self, number: int, row: list[str], game: dict[str, Any]) -> None:
        """Note a fault for each number that no game can have."""
        for name in filter(game.__contains__, ("players", *_AMOUNTS)):
            at = self._columns.get(name, self._columns.get("turns", self._columns.get("rounds", 0)))
            (low, high), value = SPANS[name], game[name]
            if name == "minutes" and not 0 < value <= 24 * 60:
                self._fault(number, at, row[at], "is not a game's length in minutes")
            elif name != "minutes" and value % 1:
                self._fault(number, at, row[at], "is not a whole number")
            elif not low <= value <= high:
                self._fault(number, at, row[at], f"is not from {low} to {high:,}")
        if "winner" in game and game["winner"] >= game.get("players", 4):
            at = self._columns["winner"]
            self._fault(number, at, row[at], f"is no player in a game for {game['players']:g}")

    def _ending(self, number: int, row: list[str], game: dict[str, Any]) -> dict[str, bool]:
        """Return `given_up` if any cell of the row says so, and `no_winner` if nobody won."""
        answer = game.get("given_up")  # From the column "given up". It is None if that says nothing.
        has_result = bool(game.keys() & {*_WINNERS, "score"})
        ending = {}
        for column, cell in enumerate(row):
            if answer or not cells.mentions_giving_up(text := cells.tidied(cell)):
                continue
            if not cells.surely_gives_up(text, has_result and column in self._others):
                if answer is None:
                    cause = 'may mean that the game was given up: write yes or no in a column "given up"'
                    self._fault(number, column, cell, cause)
            elif answer is None:
                ending["given_up"] = True
            else:
                self._fault(number, column, cell, 'contradicts the no under "given up": change one of them')
        if "no_winner" in game:  # Unless the notes say that it was given up, a rule may have ended it.
            return {"no_winner": not (answer or ending), "given_up": True}
        return ending

    def _fault(self, number: int, column: int, cell: str, cause: str) -> None:
        self._faults.append(f"row {number}, column {brief(self._headings[column])}: {brief(cell)} {cause}")
