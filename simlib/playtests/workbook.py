"""A workbook's sheets as rows of text.

calamine fills in every cell up to the farthest one, and ends the process if memory runs out. So this file is
run as a process of its own, under a cap, and imports nothing of simlib.
"""

import datetime
import io
import json
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from xml.etree import ElementTree

Rows = list[list[str]]
Merged = tuple[tuple[int, int], tuple[int, int]]  # Its first cell and its last.

DITTO = '"'  # It stands in each cell that is merged with the one above.
MAX_ROWS = 100_000

_MAX_UNPACKED, _MAX_CELLS, _MAX_MEMORY = 100_000_000, 2_000_000, 250_000_000
_TOO_LARGE = (
    f"it is over the limit of {_MAX_CELLS:,} cells or {MAX_ROWS:,} rows, counted to each sheet's"
    f" farthest filled or merged cell, or of {_MAX_UNPACKED / 1e6:g} MB unpacked: copy the notes to a"
    " new workbook"
)
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read_workbook(content: bytes, sheet: str | None) -> dict[str, Rows]:
    """If a `sheet` is named, the others are left empty."""
    command = [sys.executable, "-P", __file__, json.dumps(sheet)]
    done = subprocess.run(command, input=content, capture_output=True, check=False)
    if isinstance(found := _TOO_LARGE if done.returncode else json.loads(done.stdout), str):
        raise ValueError(found)
    return dict(found)


def _sheets(content: bytes, wanted: str | None) -> dict[str, Rows]:
    from python_calamine import CalamineWorkbook

    parts = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
    if parts and sum(part.file_size for part in parts.infolist()) > _MAX_UNPACKED:
        raise MemoryError
    book, cells = CalamineWorkbook.from_filelike(io.BytesIO(content)), 0
    sheets: dict[str, Rows] = {name: [] for name in book.sheet_names}
    in_ods = list(_merged_in_ods(parts)) if parts and "content.xml" in parts.namelist() else None
    for name in sheets.keys() if wanted is None else sheets.keys() & {wanted}:
        page = book.get_sheet_by_name(name)
        if in_ods is None:
            merged = page.merged_cell_ranges or []
        else:
            merged = [each for sheet, each in in_ods if sheet == name]
        spans = [((0, 0), page.end or (0, 0)), *merged]
        cells += sum(abs((low - top + 1) * (right - left + 1)) for (top, left), (low, right) in spans)
        if cells > _MAX_CELLS or (page.end and page.end[0] >= MAX_ROWS):
            raise MemoryError
        rows = sheets[name] = [list(map(_as_text, row)) for row in page.to_python(skip_empty_area=False)]
        for (top, left), (low, _) in merged:
            for row in rows[top + 1 : low + 1]:
                row[left : left + 1] = [DITTO] if any(rows[top][left : left + 1]) else row[left : left + 1]
    return sheets


def _merged_in_ods(parts: zipfile.ZipFile) -> Iterator[tuple[str, Merged]]:
    """Yield each range of merged rows with its sheet's name. calamine knows them only in Excel's formats."""
    sheet, row, column = "", 0, 0
    for event, part in ElementTree.iterparse(parts.open("content.xml"), ("start", "end")):
        if event == "end":
            row += int(part.get(f"{_ODS}number-rows-repeated", 1)) if part.tag == f"{_ODS}table-row" else 0
            part.clear()
        elif part.tag == f"{_ODS}table":
            sheet, row = part.get(f"{_ODS}name"), 0
        elif part.tag == f"{_ODS}table-row":
            column = 0
        elif part.tag.endswith("table-cell"):
            if (rows := int(part.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                yield sheet, ((row, column), (row + rows - 1, column))
            column += int(part.get(f"{_ODS}number-columns-repeated", 1))


def _as_text(value: object) -> str:
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        # Under a day, the cell was given the format of a duration. A typed 25:30 gets that format by itself.
        unit = "" if value.days else " h"
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}{unit}"
    if isinstance(value, float):  # Never with three decimals, which could be read as thousands.
        return re.sub(r"(\.\d{3})$", r"\g<1>0", f"{value:.12g}")
    return re.sub(r"^PT(\d+)H(\d\d)M(\d\d)S$", r"\1:\2:\3", str(value)).replace("\r\n", "\n")  # From .ods.


if __name__ == "__main__":
    with suppress(ImportError, ValueError):  # Not every system has such caps.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY, _MAX_MEMORY))
    try:
        print(json.dumps(_sheets(sys.stdin.buffer.read(), json.loads(sys.argv[1]))))
    except BaseException as error:  # A damaged file can fail in the zip or the XML, or make calamine panic.
        if isinstance(error, MemoryError) or "limit exceeded" in str(error):
            sys.exit(1)
        print(json.dumps(f"it cannot be read as a workbook, and may be damaged or have a password: {error}"))
