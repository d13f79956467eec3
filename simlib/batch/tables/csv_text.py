"""Writing a plain table as CSV, and reading it again as people and spreadsheets save it.

The header is JSON in a last column, so that any reader can open the file. It stands in the first row and in
the last, so that deleting one does not lose it. The names of the columns, in the top line, are headings.
"""

import csv
import io
import json
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from simlib.batch.tables import old_formats, spellings
from simlib.batch.tables.layout import FORMAT, SETUP, Header, StoredType, category_names, check_shape
from simlib.core.inputs.checks import prefix_errors, short_repr
from simlib.core.inputs.files import check_format

# Text that begins like this is escaped with an apostrophe before it. A spreadsheet would otherwise run it as
# a formula, or it is empty and would be read as a missing value.
_NEEDS_ESCAPE = r"(?='*(?:[=+\-@\t\r]|\Z))"

_SEPARATORS = ",;\t|"
_TEXT_TYPES = ("str", "string", "object")

# The heading of the header's column, with any quotes and spaces, and the separator on each side of it.
_SETUP_HEADING = re.compile(rf'(?:^|[,;\t|])[ "]{{0,40}}{SETUP}[ "]{{0,40}}(?:[,;\t|] ?|$)', re.I | re.M)
_CHARACTERS_TO_SEARCH = 10_000_000  # That heading must come within so many.

_Unescape = Callable[[str], str]


def _map_distinct(column: pd.Series, function: Callable[[str], object], dtype: Any = object) -> pd.Series:
    """Apply a function to each cell that is not missing, with only one call for each distinct value.

    That is much quicker than a call for each cell, since a column of a million games has few values.
    """
    codes, distinct_values = pd.factorize(column)
    results = pd.Series([function(value) for value in distinct_values], dtype=dtype).array
    has_missing = bool((codes < 0).any())
    return pd.Series(results.take(codes, allow_fill=has_missing), column.index, dtype)


# Writing


def write_csv(plain: pd.DataFrame, header: Header, path: Path) -> None:
    cells = _spell_cells(plain)
    for name in plain:
        if "\n" in name:
            raise ValueError(
                f"CSV cannot keep the line break in the heading {short_repr(name)}: use .parquet"
            )
    first_and_last_row = sorted({0, len(cells) - 1})
    header_column = pd.Series(json.dumps(header), first_and_last_row, "category", SETUP)
    cells = pd.concat([cells.rename(columns=_escape), header_column.reindex(cells.index)], axis=1)
    cells.to_csv(path, index=False, lineterminator="\n")


def _spell_cells(plain: pd.DataFrame) -> pd.DataFrame:
    """Return a table with its floats and its text spelt so that no spreadsheet misreads them."""
    if len(plain) == 0:
        return plain.astype(object).reindex([0])  # The header needs one blank row to stand in.
    cells = plain.copy(deep=False)
    for name, column in plain.items():
        if column.dtype.kind == "f":
            cells[name] = spellings.spell_unambiguously(column)
        elif column.dtype.kind == "O":
            cells[name] = _map_distinct(column, _escape)
    return cells


def _escape(text: str) -> str:
    if re.search("[\r\0]", text):  # Programs change line ends as they please.
        raise ValueError(f"CSV cannot keep the control character in {short_repr(text)}: use .parquet")
    return re.sub(f"^{_NEEDS_ESCAPE}", "'", text)


# Reading: from the file's text to cells of text, and the header


def read_csv(text: str) -> tuple[pd.DataFrame, Header]:
    """Return the plain table in a file's text, and its header in today's shape."""
    cells, separator = _split_into_cells(text)
    cells = _mend_headings(cells, [SETUP])
    header = old_formats.upgrade_header(_parse_header(cells.pop(SETUP)))
    types = header["types"]
    leading_apostrophe = re.compile(f"^'{old_formats.escape_pattern(header, _NEEDS_ESCAPE)}")
    unescape = partial(leading_apostrophe.sub, "")

    cells = _mend_headings(cells.rename(columns=unescape), list(types))
    cells = _drop_blanks(cells, header)
    marks = _decimal_marks(cells, types, separator)
    for name in cells:
        stored_type = types.get(name, "object")  # A column that was added to the file is text.
        with prefix_errors(f"column {name!r}"):
            cells[name] = _parse_column(cells[name], stored_type, marks, unescape)
    return cells.reset_index(drop=True), header


def _split_into_cells(text: str) -> tuple[pd.DataFrame, str]:
    """Return every cell as text, and the separator. Any title above the line of headings is left out."""
    setup_heading = _SETUP_HEADING.search(text, 0, _CHARACTERS_TO_SEARCH)
    if not setup_heading:
        raise ValueError(f"it has no {SETUP} column: read other tables with pandas")

    # Only that heading is sniffed, since a user's headings may hold any separator.
    sample = setup_heading[0].replace('"', "")
    is_only_column = sample.strip(" ").lower() == SETUP
    dialect = csv.excel if is_only_column else csv.Sniffer().sniff(sample, _SEPARATORS)
    style = {"delimiter": dialect.delimiter, "skipinitialspace": dialect.skipinitialspace}

    start_of_headings = text.rfind("\n", 0, setup_heading.start()) + 1
    data = text[start_of_headings:].encode()
    width = _check_row_widths(data, style)
    cells = pd.read_csv(
        io.BytesIO(data),
        usecols=range(width),
        dtype=object,
        keep_default_na=False,
        na_values=[""],
        index_col=False,
        **style,
    )
    return cells, dialect.delimiter


def _check_row_widths(data: bytes, style: dict[str, Any]) -> int:
    """Check that the rows fit the headings, and return the number of headings.

    pandas would let a stray quote or separator swallow cells, or shift them.
    """
    rows = csv.reader(map(bytes.decode, io.BytesIO(data)), strict=True, **style)
    usual_limit = csv.field_size_limit(len(data))  # The header's cell may be very long.
    rows_read = 0
    try:
        row = next(rows)
        width = len(row)
        check_shape(data.count(b"\n") - 1, width - 1)
        for row in rows:
            if len(row) > width and "".join(row[width:]).strip():
                raise csv.Error("it has more cells than there are headings")
            rows_read += 1
        is_last_row_short = len(row) < width and "".join(row).strip()
        if is_last_row_short and not data.endswith(b"\n"):
            raise ValueError(
                f"it is cut short, in row {rows_read:,}: copy it again, or delete that last line"
            )
    except csv.Error as error:
        raise ValueError(f"it is cut short or damaged, in row {rows_read + 1:,}: {error}") from None
    finally:
        csv.field_size_limit(usual_limit)
    return width


def _mend_headings(cells: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Undo any capitals and stray spaces in the headings that should be these names."""
    missing_names = {name.strip().lower(): name for name in names if name not in cells}

    def mend(heading: str) -> str:
        if heading in names:
            return heading
        return missing_names.get(heading.strip().lower(), heading)

    return cells.rename(columns=mend)


def _parse_header(column: pd.Series) -> Header:
    """Return the header that stands in some cells of its column."""
    filled_cells = [cell for cell in column.dropna().unique() if cell.strip()]
    with prefix_errors(f"its {SETUP} cell is damaged"):
        headers = [json.loads(cell) for cell in filled_cells]
    for header in headers:
        check_format(header["format"], FORMAT)
    if len({json.dumps(header) for header in headers}) > 1:
        raise ValueError(f"its {SETUP} cells differ: it is damaged, or joins tables with different set-ups")
    if not headers:
        raise ValueError(
            f"it has lost its set-up, with the rows that held it: copy the {SETUP} cell back into any row"
        )
    return headers[0]


def _drop_blanks(cells: pd.DataFrame, header: Header) -> pd.DataFrame:
    """Drop the blank columns and rows that a spreadsheet has added."""
    nameless = [name for name in cells if name not in header["types"] and name.startswith("Unnamed: ")]
    cells = cells.drop(columns=[name for name in nameless if cells[name].isna().all()])
    if len(cells) == header["rows"]:
        return cells  # Any blank row is the table's own.
    return cells.dropna(how="all")


# Reading: from cells of text to values


def _decimal_marks(cells: pd.DataFrame, types: dict[str, StoredType], separator: str) -> set[str]:
    """Return the decimal marks that the file's columns of floats use."""
    float_names = [name for name in cells if str(types.get(name)).lower().startswith("float")]
    marks: set[str] = set()
    for name in float_names:
        marks |= spellings.decimal_marks(cells[name])
    if marks or not float_names:
        return marks
    # No number settles it, but a spreadsheet that separates with semicolons has decimal commas.
    if separator == ";" and cells[float_names].stack().str.contains(",").any():
        return {","}
    return set()


def _parse_column(
    cells: pd.Series, stored_type: StoredType, marks: set[str], unescape: _Unescape
) -> pd.Series:
    """Return the values in a column of text. Categories and JSON stay text, as in the plain table."""
    if isinstance(stored_type, dict):
        return _parse_cells(cells, partial(_look_up, _category_spellings(stored_type), unescape), object)
    if stored_type in _TEXT_TYPES or stored_type.startswith("json"):
        return _parse_cells(cells, unescape, object)

    dtype = pd.api.types.pandas_dtype(stored_type)
    if dtype.kind == "b":
        return _parse_cells(cells, partial(_look_up, spellings.TRUTH_OF_WORD, unescape), stored_type)
    if dtype.kind in "iuf":
        return _parse_cells(cells, _number_parser(dtype, marks), stored_type)
    if dtype.kind == "m":
        return pd.to_timedelta(cells)
    return pd.to_datetime(cells, format="ISO8601", utc=isinstance(dtype, pd.DatetimeTZDtype))


def _parse_cells(cells: pd.Series, parse: Callable[[str], object], dtype: Any) -> pd.Series:
    """Parse each cell of a column. An error names the first row that is wrong."""
    cannot_be_missing = str(dtype).startswith(("bool", "int", "uint")) and dtype != "boolean"
    if cannot_be_missing:
        empty_rows = cells.index[cells.isna()]
        if len(empty_rows):
            raise ValueError(f"row {empty_rows[0] + 1:,} is empty. Fill it in, or delete the row.")

    def parse_or_name_row(cell: str) -> object:
        try:
            return parse(cell)
        except ValueError as error:
            row = cells.index[cells == cell][0] + 1
            raise ValueError(
                f"{short_repr(cell)} in row {row:,} {error}. Correct it, or delete the row."
            ) from None

    return _map_distinct(cells, parse_or_name_row, dtype)


def _category_spellings(stored_type: dict[str, Any]) -> dict[str, str]:
    """Return each spelling that is accepted for a category, with that category's name."""
    names = category_names(stored_type)
    # A spreadsheet translates the categories True and False.
    truth_words = {word: str(truth) for word, truth in spellings.TRUTH_OF_WORD.items() if str(truth) in names}
    lower_case_names = {name.lower(): name for name in names}
    exact_names = {name: name for name in names}
    return truth_words | lower_case_names | exact_names


def _look_up(meanings: Mapping[str, object], unescape: _Unescape, cell: str) -> object:
    """Return what a cell means as it stands, or else without its capitals and stray spaces."""
    for spelling in (unescape(cell), unescape(cell.strip()).lower()):
        if spelling in meanings:
            return meanings[spelling]
    choices = dict.fromkeys(str(meaning) for meaning in meanings.values())
    raise ValueError(f"is not one of {', '.join(choices)}")


def _number_parser(dtype: Any, marks: set[str]) -> Callable[[str], int | float]:
    """Return a function that parses a cell as a number that this dtype can hold."""
    if dtype.kind == "f":
        return lambda cell: spellings.parse_number(cell.strip(), marks, whole=False)
    limits = np.iinfo(dtype.type)

    def parse_integer(cell: str) -> int | float:
        number = spellings.parse_number(cell.strip(), marks, whole=True)
        if not limits.min <= number <= limits.max:
            raise ValueError(f"is out of the range of {dtype}")
        return number

    return parse_integer
