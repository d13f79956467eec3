"""A CSV file or a workbook as rows of text, and the header among them."""

import csv
import io
import re
from typing import NamedTuple

from simlib.core.inputs.checks import look_up_choice, short_repr
from simlib.core.inputs.files import decode_text
from simlib.playtests.headings import meaning_of
from simlib.playtests.workbook import MAX_ROWS, Rows, read_workbook

MAX_BYTES = 8_000_000
MAX_COLUMNS = 200

_HEADER_WITHIN_ROWS = 50
_MOST_LETTERS_OF_HEADER = 2_000  # Only so much of a line is searched for headings and separators.
_SEPARATORS = ";\t|,"  # A comma comes last, since it may be a decimal one.
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # An .xlsx or .ods file, and an .xls file.


class Sheet(NamedTuple):
    name: str  # A CSV file's is empty.
    rows: Rows
    header_index: int


def read_sheet(content: bytes, sheet_name: str | None) -> Sheet:
    """Return the sheet of that name, or else the only sheet that holds notes."""
    sheet = _sheet_with_notes(_rows_by_sheet(content, sheet_name))
    has_too_many_rows = any(any(row) for row in sheet.rows[MAX_ROWS:])
    has_too_many_columns = any(any(row[MAX_COLUMNS:]) for row in sheet.rows)
    if has_too_many_rows or has_too_many_columns:
        raise ValueError(f"it is over the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS} columns")
    rows = [[cell.strip() for cell in row[:MAX_COLUMNS]] for row in sheet.rows[:MAX_ROWS]]
    return sheet._replace(rows=rows)


def _rows_by_sheet(content: bytes, sheet_name: str | None) -> dict[str, Rows]:
    if content.startswith(_WORKBOOK_SIGNATURES):
        sheets = read_workbook(content, sheet_name)
        if sheet_name is None:
            return sheets
        return {sheet_name: look_up_choice("sheet", sheet_name, sheets)}
    if sheet_name is not None:
        raise ValueError(f"it is not a workbook, so it has no sheet {short_repr(sheet_name)}")
    return {"": _parse_csv(decode_text(content, "it", MAX_BYTES))}


def _sheet_with_notes(rows_by_sheet: dict[str, Rows]) -> Sheet:
    """Return the one sheet that has a header."""
    sheets = []
    for name, rows in rows_by_sheet.items():
        header_index = _find_header(rows)
        if header_index is not None:
            sheets.append(Sheet(name, rows, header_index))
    if len(sheets) > 1:
        names = ", ".join(short_repr(sheet.name) for sheet in sheets)
        raise ValueError(f"the sheets {names} all hold notes: name one as the sheet to read")
    if not sheets:
        raise ValueError(
            f"no row names a column. The header, within the first {_HEADER_WITHIN_ROWS} rows, needs one of"
            " players, winner, turns, minutes, captures and score"
        )
    return sheets[0]


def _find_header(rows: Rows) -> int | None:
    """Return the index of the first of the rows that name the most columns. A title may stand above it."""
    counts = []
    for row in rows[:_HEADER_WITHIN_ROWS]:
        meanings = {meaning_of(cell) for cell in row[:MAX_COLUMNS]}
        counts.append(len(meanings - {None}))
    return counts.index(max(counts)) if any(counts) else None


def _parse_csv(text: str) -> Rows:
    """Return the rows. Past the limit, only the first one that is not empty is kept, to show the excess."""
    separator = _find_separator(text)
    rows: Rows = []
    try:
        for row in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True):
            if any("\n" in cell and _holds_other_rows(cell, separator, len(row)) for cell in row):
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


def _find_separator(text: str) -> str:
    """Return the character that separates the header's cells."""
    lines = text.split("\n", _HEADER_WITHIN_ROWS)[:_HEADER_WITHIN_ROWS]
    lines = [line[:_MOST_LETTERS_OF_HEADER] for line in lines]
    header_index = _find_header([re.split(f"[{_SEPARATORS}]", line) for line in lines])
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    try:
        return sniffer.sniff(lines[header_index or 0], _SEPARATORS).delimiter
    except csv.Error:  # There is only one column.
        return ";"


def _holds_other_rows(cell: str, separator: str, columns: int) -> bool:
    """Return whether a cell of several lines has a whole row's separators, and a number between two of them.

    Two stray quotes are valid CSV, and make one cell of all the rows between them.
    """
    if cell.count(separator) < columns - 1:
        return False
    return bool(re.search(rf"(?:^|[\n{separator}]) *\d[\d.:]* *[\n{separator}]", cell))
