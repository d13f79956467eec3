"""A CSV file or a workbook as rows of text, and the header among them."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from typing import NamedTuple

from simlib.core.checks import brief, one_of
from simlib.core.files import decode

Rows = list[list[str]]

MAX_BYTES = 8_000_000
_MAX_UNPACKED, _MAX_CELLS = 100_000_000, 2_000_000

_NAMES = {
    "players": "players|player count|number of players|no of players|spieler|spielerzahl",
    "winner": "winner|won by|who won|winning (?:seat|player|colou?r)|winner (?:seat|colou?r)|sieger|gewinner",
    "turns": "turns|total turns|number of turns|züge",
    "rounds": "rounds|total rounds|number of rounds|runden",
    "minutes": (
        "minutes|mins?|duration|minuten|dauer|(?:time|duration|length|dauer) (?:in"
        " )?(?:min|mins|minutes|mm ss)"
    ),
    "captures": "captures|total captures|number of captures|bees captured|bees caught",
    "score": "score|final score|points|punkte",
    "given_up": "given up|gave up|abandoned|unfinished|abgebrochen",
}
_NO_HEADER = (
    "no row names a column. The header needs one of players, winner, turns, minutes, captures and score"
)


class Sheet(NamedTuple):
    rows: Rows
    header: int  # The index of its row.
    columns: dict[str, int]  # Where each column that we know stands.


def column_named(heading: str) -> str | None:
    """A remark in brackets is let pass, unless it could be another unit."""
    whole = _words(heading)
    bare = _words(
        re.sub(r"[(\[](?!\s*(?:s|secs?|seconds|h|hours|rounds|each|per .*)\s*[)\]]).*", "", heading.lower())
    )
    return next(
        (name for text in (whole, bare) for name, forms in _NAMES.items() if re.fullmatch(forms, text)), None
    )


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.lower()))


def read_sheet(content: bytes, sheet: str | None) -> Sheet:
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("it is an old or a locked Excel file: save it as .xlsx with no password, or as CSV")
    if content.startswith(b"PK\x03\x04"):
        return _from_workbook(content, sheet)
    if sheet is not None:
        raise ValueError(f"it is not a workbook, so it has no sheet {brief(sheet)}")
    text = decode(content, "it", MAX_BYTES)
    # With only one column any will do, and a comma is then more likely to be a decimal one.
    found = [_with_header(_split(text, delimiter)) for delimiter in ";\t|,"]
    if not any(found):
        raise ValueError(_NO_HEADER)
    return _checked(
        max(filter(None, found), key=lambda each: (len(each.columns), len(each.rows[each.header])))
    )


def _split(text: str, delimiter: str) -> Rows:
    try:
        return list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise ValueError(f"it cannot be read as CSV: {error}") from None


def _with_header(rows: Rows) -> Sheet | None:
    """The header is the first of the rows that name the most columns. A title may stand above it."""
    named = [{name: i for i, cell in enumerate(row) if (name := column_named(cell))} for row in rows[:50]]
    columns = max(named, key=len, default={})
    return (
        Sheet([[cell.strip() for cell in row] for row in rows], named.index(columns), columns)
        if columns
        else None
    )


def _checked(sheet: Sheet) -> Sheet:
    headings = sheet.rows[sheet.header]
    for i, heading in enumerate(headings):
        if (name := column_named(heading)) and sheet.columns[name] != i:
            twin = headings[sheet.columns[name]]
            raise ValueError(
                f"row {sheet.header + 1}: columns {brief(heading)} and {brief(twin)} both mean {name}:"
                " rename one"
            )
    return sheet


def _from_workbook(content: bytes, sheet: str | None) -> Sheet:
    tables = _workbook(content)
    tables = tables if sheet is None else {sheet: one_of("sheet", sheet, tables)}
    found = {title: each for title, rows in tables.items() if (each := _with_header(rows))}
    if len(found) > 1:
        raise ValueError(
            f"the sheets {', '.join(map(repr, found))} all hold notes: name one as the sheet to read"
        )
    if not found:
        raise ValueError(_NO_HEADER)
    return _checked(*found.values())


def _workbook(content: bytes) -> dict[str, Rows]:
    """Formulas give the values that were stored with them."""
    import openpyxl  # It is slow to import.

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > _MAX_UNPACKED:
            raise ValueError(f"unpacked, it is over {_MAX_UNPACKED / 1e6:g} MB")
        with warnings.catch_warnings(action="ignore"):  # Of styles and the like, which we do not read.
            book = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
    except Exception as error:  # A damaged file can fail in the zip, the XML or openpyxl.
        raise ValueError(f"it cannot be read as an .xlsx workbook: {error}") from None
    tables = {}
    for page in book.worksheets:
        if page.max_row * page.max_column > _MAX_CELLS:
            raise ValueError(
                f"the sheet {brief(page.title)} reaches to cell {page.dimensions.partition(':')[2]}: delete"
                " its empty rows and columns"
            )
        tables[page.title] = [list(map(_as_text, row)) for row in page.iter_rows(values_only=True)]
    return tables


def _as_text(value: object) -> str:
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, float):  # Never with three decimals, which could be read as thousands.
        return re.sub(r"(\.\d{3})$", r"\g<1>0", f"{value:.12g}")
    return "" if value is None else str(value)
