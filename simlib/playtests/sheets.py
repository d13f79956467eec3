"""A CSV file or a workbook as rows of text, and the header among them."""

import csv
import io
import re
from contextlib import suppress
from typing import NamedTuple

from simlib.core.inputs.checks import brief, one_of
from simlib.core.inputs.files import decode
from simlib.playtests.headings import meaning_of
from simlib.playtests.workbook import MAX_ROWS, Rows, read_workbook

MAX_BYTES, MAX_COLUMNS = 8_000_000, 200

_HEADER_WITHIN = 50  # Rows.
_SEPARATORS = ";\t|,"  # A comma comes last, since it may be a decimal one.


class Sheet(NamedTuple):
    name: str  # Empty for a CSV file.
    rows: Rows
    header: int  # The index of its row.


def read_sheet(content: bytes, sheet: str | None) -> Sheet:
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        tables = read_workbook(content, sheet)
    elif sheet is None:
        tables = {"": _split(decode(content, "it", MAX_BYTES))}
    else:
        raise ValueError(f"it is not a workbook, so it has no sheet {brief(sheet)}")
    tables = tables if sheet is None else {sheet: one_of("sheet", sheet, tables)}
    found = [Sheet(name, rows, at) for name, rows in tables.items() if (at := _header(rows)) is not None]
    if len(found) > 1:
        names = ", ".join(brief(each.name) for each in found)
        raise ValueError(f"the sheets {names} all hold notes: name one as the sheet to read")
    if not found:
        raise ValueError(
            f"no row names a column. The header, within the first {_HEADER_WITHIN} rows, needs one of"
            " players, winner, turns, minutes, captures and score"
        )
    if any(map(any, found[0].rows[MAX_ROWS:])) or any(any(row[MAX_COLUMNS:]) for row in found[0].rows):
        raise ValueError(f"it is over the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS} columns")
    rows = [[cell.strip() for cell in row[:MAX_COLUMNS]] for row in found[0].rows[:MAX_ROWS]]
    return found[0]._replace(rows=rows)


def _header(rows: Rows) -> int | None:
    """The first of the rows that name the most columns. A title may stand above it."""
    named = [len(set(map(meaning_of, row[:MAX_COLUMNS])) - {None}) for row in rows[:_HEADER_WITHIN]]
    return named.index(max(named)) if any(named) else None


def _split(text: str) -> Rows:
    lines = [line[:2_000] for line in text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN]]
    header = lines[_header([re.split(f"[{_SEPARATORS}]", line) for line in lines]) or 0]
    sniffer, mark, rows = csv.Sniffer(), ";", Rows()
    sniffer.preferred = list(_SEPARATORS)
    with suppress(csv.Error):  # There is only one column.
        mark = sniffer.sniff(header, _SEPARATORS).delimiter
    # Two stray quotes are valid CSV, and make one cell of all the rows between them.
    holds_games = re.compile(rf"(?:^|[\n{mark}]) *\d[\d.:]* *[\n{mark}]").search
    try:
        for row in csv.reader(io.StringIO(text), delimiter=mark, skipinitialspace=True, strict=True):
            if any("\n" in cell and cell.count(mark) >= len(row) - 1 and holds_games(cell) for cell in row):
                raise csv.Error("it takes in the rows below")
            if len(rows) < MAX_ROWS or any(row):
                rows.append(row)
            if len(rows) > MAX_ROWS:
                break
    except csv.Error as error:
        raise ValueError(
            f'row {len(rows) + 1}: a cell that begins with " does not end with one ({error}). If it is a'
            " ditto mark or a quotation, take it out"
        ) from None
    return rows
