"""Writing a table as CSV, and reading it again as people and spreadsheets save it.

The header is JSON in a last column, so that any reader can open the file. It stands in the first row and in
the last, so that deleting one does not lose it.
"""

import csv
import io
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from simlib.batch.tables import spellings
from simlib.batch.tables.layout import FORMAT, SETUP, TEXT, Header, category_names, check_shape
from simlib.core.inputs.checks import brief, errors_about
from simlib.core.inputs.files import check_format

# A spreadsheet would run such text as a formula. An apostrophe before it keeps it text. Since format 2, empty
# text gets one too, which tells it from a missing value.
_ESCAPED = {1: r"(?='*[=+\-@\t\r])", 2: r"(?='*(?:[=+\-@\t\r]|\Z))"}
_SETUP_HEADING = re.compile(rf'(?:^|[,;\t|])[ "]{{0,40}}{SETUP}[ "]{{0,40}}(?:[,;\t|] ?|$)', re.I | re.M)


def write_csv(plain: pd.DataFrame, header: Header, path: Path) -> None:
    def escaped(text: str) -> str:
        if re.search("[\r\0]", text):  # Programs change line ends as they please.
            raise ValueError(f"CSV cannot keep the control character in {brief(text)}: use .parquet")
        return re.sub(f"^{_ESCAPED[2]}", "'", text)

    cells = plain.astype(object).reindex([0]) if not len(plain) else plain.copy(deep=False)
    for name, column in plain.items() if len(plain) else ():
        if column.dtype.kind == "f":
            cells[name] = spellings.unmistakable(column)
        elif column.dtype.kind == "O":
            cells[name] = _each_distinct(column, escaped)
    if broken := [name for name in plain if "\n" in name]:
        raise ValueError(f"CSV cannot keep the line break in the heading {brief(broken[0])}: use .parquet")
    setup = pd.Series(json.dumps(header), sorted({0, len(cells) - 1}), "category", SETUP)
    cells = pd.concat([cells.rename(columns=escaped), setup.reindex(cells.index)], axis=1)
    cells.to_csv(path, index=False, lineterminator="\n")


def _each_distinct(column: pd.Series, change: Callable[[str], object], dtype: Any = object) -> pd.Series:
    """Much quicker than a cell at a time, since a column of a million games has few different values."""
    codes, distinct = pd.factorize(column)
    changed = pd.Series([change(value) for value in distinct], dtype=dtype).array
    return pd.Series(changed.take(codes, allow_fill=bool((codes < 0).any())), column.index, dtype)


def read_csv(text: str) -> tuple[pd.DataFrame, Header]:
    cells, separator = _cells(text)
    cells = _respelt(cells, [SETUP])
    header = _header_in(cells.pop(SETUP))

    def unescaped(text: str) -> str:
        return re.sub(f"^'{_ESCAPED[min(header['format'], 2)]}", "", text)

    cells = _respelt(cells.rename(columns=unescaped), list(header["types"]))
    blank = [name for name in cells if name not in header["types"] and name.startswith("Unnamed: ")]
    cells = cells.drop(columns=[name for name in blank if cells[name].isna().all()])
    if len(cells) != header.get("rows"):
        cells = cells.dropna(how="all")
    floats = [name for name in cells if str(header["types"].get(name)).lower().startswith("float")]
    marks = set().union(*(spellings.decimal_marks(cells[name]) for name in floats))
    if not marks and floats and separator == ";" and cells[floats].stack().str.contains(",").any():
        marks = {","}
    for name in cells:
        with errors_about(f"column {name!r}"):
            cells[name] = _typed(cells[name], header["types"].get(name, "object"), marks, unescaped)
    return cells.reset_index(drop=True), header


def _cells(text: str) -> tuple[pd.DataFrame, str]:
    """Every cell as text, from the line that has our heading. Any title above that is left out."""
    if not (found := _SETUP_HEADING.search(text, 0, 10_000_000)):
        raise ValueError(f"it has no {SETUP} column: read other tables with pandas")
    # Only our own heading is sniffed, since a user's may hold any separator.
    around = found[0].replace('"', "")
    dialect = csv.Sniffer().sniff(around, ",;\t|") if around.strip(" ").lower() != SETUP else csv.excel
    style = {"delimiter": dialect.delimiter, "skipinitialspace": dialect.skipinitialspace}
    data = text[text.rfind("\n", 0, found.start()) + 1 :].encode()
    width = _check_rows(data, style)
    plain = {"dtype": object, "keep_default_na": False, "na_values": [""], "index_col": False}
    return pd.read_csv(io.BytesIO(data), usecols=range(width), **style, **plain), dialect.delimiter


def _check_rows(data: bytes, style: dict[str, Any]) -> int:
    """How many columns there are. pandas would let a stray quote or separator swallow or shift cells."""
    rows = csv.reader(map(bytes.decode, io.BytesIO(data)), strict=True, **style)
    usual_limit, sound = csv.field_size_limit(len(data)), 0
    try:
        width = len(row := next(rows))
        check_shape(data.count(b"\n") - 1, width - 1)
        for row in rows:
            if len(row) > width and "".join(row[width:]).strip():
                raise csv.Error("it has more cells than there are headings")
            sound += 1
        if len(row) < width and "".join(row).strip() and not data.endswith(b"\n"):
            raise ValueError(f"it is cut short, in row {sound:,}: copy it again, or delete that last line")
    except csv.Error as error:
        raise ValueError(f"it is cut short or damaged, in row {sound + 1:,}: {error}") from None
    finally:
        csv.field_size_limit(usual_limit)
    return width


def _respelt(cells: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Undo capitals and stray spaces in the names of these columns."""
    lost = {name.strip().lower(): name for name in names if name not in cells}
    return cells.rename(columns=lambda name: name if name in names else lost.get(name.strip().lower(), name))


def _header_in(column: pd.Series) -> Header:
    filled = [cell for cell in column.dropna().unique() if cell.strip()]
    with errors_about(f"its {SETUP} cell is damaged"):
        headers = [json.loads(cell) for cell in filled]
    for header in headers:
        check_format(header["format"], FORMAT)
    if len({json.dumps(header) for header in headers}) > 1:
        raise ValueError(f"its {SETUP} cells differ: it is damaged, or joins tables with different set-ups")
    if not headers:
        raise ValueError(
            f"it has lost its set-up, with the rows that held it: copy the {SETUP} cell back into any row"
        )
    return headers[0]


def _typed(cells: pd.Series, kind: Any, marks: set[str], unescaped: Callable[[str], str]) -> pd.Series:
    def reading(read: Callable[[str], object], dtype: Any) -> pd.Series:
        def checked(cell: str) -> object:
            try:
                return read(cell)
            except ValueError as error:
                row = cells.index[cells == cell][0] + 1
                raise ValueError(
                    f"{brief(cell)} in row {row:,} {error}. Correct it, or delete the row."
                ) from None

        cannot_be_missing = str(dtype).startswith(("bool", "int", "uint")) and dtype != "boolean"
        if cannot_be_missing and len(empty := cells.index[cells.isna()]):
            raise ValueError(f"row {empty[0] + 1:,} is empty. Fill it in, or delete the row.")
        return _each_distinct(cells, checked, dtype)

    def one_of(known: dict[str, object]) -> Callable[[str], object]:
        def read(cell: str) -> object:
            for spelling in (unescaped(cell), unescaped(cell.strip()).lower()):
                if spelling in known:
                    return known[spelling]
            raise ValueError(f"is not one of {', '.join(dict.fromkeys(map(str, known.values())))}")

        return read

    if isinstance(kind, list | dict):
        names = category_names(kind)
        truths = {word: str(value) for word, value in spellings.TRUTH.items() if str(value) in names}
        return reading(
            one_of(truths | {name.lower(): name for name in names} | {name: name for name in names}), object
        )
    if kind in TEXT or kind.startswith("json"):
        return reading(unescaped, object)
    dtype = pd.api.types.pandas_dtype(kind)
    if dtype.kind == "b":
        return reading(one_of(dict(spellings.TRUTH)), kind)
    if dtype.kind in "iuf":
        return reading(
            lambda cell: _in_range(spellings.number(cell.strip(), marks, dtype.kind != "f"), dtype), kind
        )
    if dtype.kind == "m":
        return pd.to_timedelta(cells)
    return pd.to_datetime(cells, format="ISO8601", utc=isinstance(dtype, pd.DatetimeTZDtype))


def _in_range(number: int | float, dtype: Any) -> int | float:
    if dtype.kind != "f" and not np.iinfo(dtype.type).min <= number <= np.iinfo(dtype.type).max:
        raise ValueError(f"is out of the range of {dtype}")
    return number
