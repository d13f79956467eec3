"""A workbook's sheets as rows of text.

The library calamine reads them. It fills in every cell up to the farthest one, and ends the process if memory
runs out. So this file is run as a process of its own, with limited memory, and imports nothing of simlib.
That process prints JSON: the sheets, or else a message. If the workbook is too large, it fails instead.
"""

import datetime
import io
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

Rows = list[list[str]]

DITTO = '"'  # It stands in each cell that is merged with the one above.
MAX_ROWS = 100_000

_MAX_CELLS = 2_000_000
_MAX_UNPACKED_BYTES = 100_000_000
_MAX_MEMORY_BYTES = 250_000_000
_TOO_LARGE = (
    f"it is over the limit of {_MAX_CELLS:,} cells or {MAX_ROWS:,} rows, counted to each sheet's"
    f" farthest filled or merged cell, or of {_MAX_UNPACKED_BYTES / 1e6:g} MB unpacked: copy the notes to a"
    " new workbook"
)

# These are the XML namespaces of an .ods file.
_NUMBER = "{urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_TIME = re.compile(r"^PT(\d+)H(\d\d)M(\d\d)S$")


class _Range(NamedTuple):
    """A rectangle of cells. Its last row and column are part of it."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def size(self) -> int:
        return abs((self.bottom - self.top + 1) * (self.right - self.left + 1))


def read_workbook(content: bytes, sheet_name: str | None) -> dict[str, Rows]:
    """Return each sheet's rows. If one sheet is named, the others are left empty."""
    command = [sys.executable, "-P", __file__, json.dumps(sheet_name)]
    process = subprocess.run(command, input=content, capture_output=True, check=False)
    if process.returncode:
        raise ValueError(_TOO_LARGE)
    sheets_or_message = json.loads(process.stdout)
    if isinstance(sheets_or_message, str):
        raise ValueError(sheets_or_message)
    return dict(sheets_or_message)


def _read_sheets(content: bytes, sheet_name: str | None) -> dict[str, Rows]:
    """Return each sheet's rows, or raise a MemoryError if the workbook is over a limit."""
    from python_calamine import CalamineWorkbook

    archive = ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
    if archive and sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED_BYTES:
        raise MemoryError
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    ods = _OdsDetails(archive) if archive and "content.xml" in archive.namelist() else None

    sheets: dict[str, Rows] = {name: [] for name in book.sheet_names}
    cell_count = 0
    for name in sheets:
        if sheet_name is not None and name != sheet_name:
            continue
        sheet = book.get_sheet_by_name(name)
        if ods:
            merged_ranges = ods.merged_ranges.get(name, [])
        else:
            merged_ranges = [_Range(*first, *last) for first, last in sheet.merged_cell_ranges or []]

        filled_range = _Range(0, 0, *(sheet.end or (0, 0)))
        cell_count += filled_range.size + sum(merged.size for merged in merged_ranges)
        if cell_count > _MAX_CELLS or filled_range.bottom >= MAX_ROWS:
            raise MemoryError

        rows = [[_as_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
        if ods:
            for cells, text in ods.durations.get(name, []):
                _fill(rows, cells, text)
        for merged in merged_ranges:
            _write_dittos(rows, merged)
        sheets[name] = rows
    return sheets


def _write_dittos(rows: Rows, merged: _Range) -> None:
    """Put a ditto mark in each row of a merged range below its first, unless the range is empty."""
    is_in_sheet = merged.top < len(rows) and merged.left < len(rows[merged.top])
    if is_in_sheet and rows[merged.top][merged.left]:
        _fill(rows, merged._replace(top=merged.top + 1, right=merged.left), DITTO)


def _fill(rows: Rows, cells: _Range, text: str) -> None:
    for row in rows[cells.top : cells.bottom + 1]:
        for column in range(cells.left, min(cells.right + 1, len(row))):
            row[column] = text


def _as_text(value: object) -> str:
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        clock = f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        # A typed 25:30 gets the format of a duration by itself. Under a day, somebody must have chosen that
        # format, so the first number is known to be hours.
        return clock if value.days else f"{clock} h"
    if isinstance(value, float):
        # Three decimals could be read as thousands, so they get a fourth.
        return re.sub(r"(\.\d{3})$", r"\g<1>0", f"{value:.12g}")
    return _ODS_TIME.sub(r"\1:\2:\3", str(value)).replace("\r\n", "\n")


class _OdsDetails:
    """What calamine tells only of Excel's files: which cells are merged, and which are durations.

    A spreadsheet stores a typed 3:10 just as it does 190 minutes, as 3:10:00. But it formats what was typed
    as a time of day. So a cell that has the format of a duration is given its unit, as `_as_text` does.
    """

    def __init__(self, archive: ZipFile) -> None:
        self.merged_ranges: dict[str, list[_Range]] = {}  # Both are keyed by the sheet's name.
        self.durations: dict[str, list[tuple[_Range, str]]] = {}

        units = _duration_units_by_style(archive)
        for sheet_name, cells, attributes, style in _ods_cells(archive):
            rows_spanned = int(attributes.get(f"{_TABLE}number-rows-spanned", 1))
            if rows_spanned > 1:
                merged = _Range(cells.top, cells.left, cells.top + rows_spanned - 1, cells.left)
                self.merged_ranges.setdefault(sheet_name, []).append(merged)
            if style in units:
                text = _duration_with_unit(attributes.get(f"{_OFFICE}time-value", ""), units[style])
                if text:
                    self.durations.setdefault(sheet_name, []).append((cells, text))


def _ods_cells(archive: ZipFile) -> Iterator[tuple[str, _Range, dict[str, str], str]]:
    """Yield each run of equal cells that hold a time or are merged.

    A run is given as its sheet's name, its place, its XML attributes and its style's name.
    """
    sheet_name = row_style = ""
    row = column = 0
    row_count = 1
    column_styles: list[tuple[int, str]] = []  # Each is the end of a run of columns, and their style.
    for event, element in ElementTree.iterparse(archive.open("content.xml"), ("start", "end")):
        if event == "end":
            if element.tag == f"{_TABLE}table-row":
                row += row_count
            element.clear()
        elif element.tag == f"{_TABLE}table":
            sheet_name = element.get(f"{_TABLE}name", "")
            row = column = 0
            column_styles = []
        elif element.tag == f"{_TABLE}table-column":
            column += int(element.get(f"{_TABLE}number-columns-repeated", 1))
            column_styles.append((column, element.get(f"{_TABLE}default-cell-style-name", "")))
        elif element.tag == f"{_TABLE}table-row":
            column = 0
            row_count = int(element.get(f"{_TABLE}number-rows-repeated", 1))
            row_style = element.get(f"{_TABLE}default-cell-style-name", "")
        elif element.tag.endswith("table-cell"):
            column_count = int(element.get(f"{_TABLE}number-columns-repeated", 1))
            if f"{_OFFICE}time-value" in element.attrib or f"{_TABLE}number-rows-spanned" in element.attrib:
                column_style = next((style for end, style in column_styles if column < end), "")
                style = element.get(f"{_TABLE}style-name") or row_style or column_style
                cells = _Range(row, column, row + row_count - 1, column + column_count - 1)
                yield sheet_name, cells, element.attrib, style
            column += column_count


def _duration_units_by_style(archive: ZipFile) -> dict[str, str]:
    """Return "h" for each cell style with the format [h]:mm:ss, and "min" for each with [mm]:ss.

    The format [h]:mm is not among them, since it shows a typed 12:30 just as it was typed.
    """
    unit_by_format = {}
    format_by_style: dict[str, str | None] = {}
    for file in ("styles.xml", "content.xml"):  # A style in the second may inherit from one in the first.
        if file not in archive.namelist():
            continue
        for _, element in ElementTree.iterparse(archive.open(file)):
            name = element.get(f"{_STYLE}name", "")
            if element.tag == f"{_NUMBER}time-style":
                is_duration = element.get(f"{_NUMBER}truncate-on-overflow") == "false"
                parts = {part.tag.removeprefix(_NUMBER) for part in element}
                if is_duration and {"minutes", "seconds"} <= parts:
                    unit_by_format[name] = "h" if "hours" in parts else "min"
            elif element.tag == f"{_STYLE}style":
                inherited = format_by_style.get(element.get(f"{_STYLE}parent-style-name", ""))
                format_by_style[name] = element.get(f"{_STYLE}data-style-name", inherited)
            elif element.tag.endswith("table-cell"):  # The styles all come before the first cell.
                break
    return {style: unit_by_format[name] for style, name in format_by_style.items() if name in unit_by_format}


def _duration_with_unit(time_value: str, unit: str) -> str | None:
    """Return text such as "3:10:00 h" or "190:00 min", or None if the format adds nothing to the value."""
    time = _ODS_TIME.match(time_value)
    if not time:
        return None
    hours, minutes, seconds = map(int, time.groups())
    # With seconds, or under an hour, it cannot be a typed mm:ss. From 24:00, a typed one gets such a format.
    if seconds or not 1 <= hours < 24:
        return None
    return f"{hours}:{minutes:02}:00 h" if unit == "h" else f"{60 * hours + minutes}:00 min"


def _main() -> None:
    with suppress(ImportError, ValueError):  # Not every system has such limits.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY_BYTES, _MAX_MEMORY_BYTES))
    try:
        print(json.dumps(_read_sheets(sys.stdin.buffer.read(), json.loads(sys.argv[1]))))
    except BaseException as error:  # A damaged file can fail in the zip or the XML, or make calamine panic.
        if isinstance(error, MemoryError) or "limit exceeded" in str(error):
            sys.exit(1)
        print(json.dumps(f"it cannot be read as a workbook, and may be damaged or have a password: {error}"))


if __name__ == "__main__":
    _main()
