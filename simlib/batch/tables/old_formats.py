"""Opening the files of earlier releases. No other module knows how those differ from today's.

Format 3 from version 0.3 has no alignments.

Format 2 has no column digests either. In Parquet its header holds the `attrs`, and the table's index is
stored in ordinary columns.

Format 1 differs from format 2 in these ways:

    - It has nothing that shows a change: no count of rows, no sums and no checksum.
    - Its index is one column's name or None, and every label is plain text.
    - The stored type of a column of categories is a list of them. In Parquet it has no stored types.
    - In CSV it does not escape empty text.
"""

import pandas as pd

from simlib.batch.tables.digests import pop_checksum
from simlib.batch.tables.layout import Header, StoredType, restore_table
from simlib.batch.tables.row_checks import check_rows_possible

_FORMAT_1_NEEDS_ESCAPE = r"(?='*[=+\-@\t\r])"
_FAR_OUTSIDE = 100  # A value that is so many times the size of its interval's ends has been misread.


def is_format_1(header: Header) -> bool:
    return header["format"] == 1


def upgrade_header(header: Header) -> Header:
    """Return a header of any format with the keys and shapes of today's. Its `format` stays as it is."""
    header = {"labels": {}, "column_levels": [None], "digests": {}, "alignments": {}} | header
    if is_format_1(header):
        header.setdefault("rows", None)
        header["index"] = [header["index"]] if header["index"] else []
    header["types"] = {name: _upgrade_type(stored_type) for name, stored_type in header["types"].items()}
    return header


def _upgrade_type(stored_type: StoredType | list[str]) -> StoredType:
    """Fill in what an old stored type leaves unsaid about a column of categories."""
    if isinstance(stored_type, list):
        return {"categories": stored_type, "ordered": False, "of": None}
    if isinstance(stored_type, dict):
        return {"of": None} | stored_type
    return stored_type


def escape_pattern(header: Header, todays_pattern: str) -> str:
    """Return the pattern of the text that was escaped when a CSV file was written."""
    return _FORMAT_1_NEEDS_ESCAPE if is_format_1(header) else todays_pattern


def is_old_parquet(header: Header) -> bool:
    return header["format"] < 3


def open_old_parquet(stored: pd.DataFrame, header: Header) -> tuple[pd.DataFrame, Header]:
    """Return the plain table and the upgraded header, from what a Parquet file of format 1 or 2 holds."""
    if is_format_1(header):
        header.setdefault("types", {})
    else:
        pop_checksum(header)
    return stored.reset_index(drop=True), upgrade_header(header)


def restore_format_1(
    plain: pd.DataFrame, header: Header, is_csv: bool, edited: bool
) -> tuple[pd.DataFrame, str | None]:
    """Return the table in a file of format 1, and any change that its values give away.

    It has no digests, so row checks stand in for them in CSV, which a spreadsheet may have saved. A user who
    says that they `edited` the file needs no such sign of a change.
    """
    change = None
    if is_csv and _has_misread_value(plain):
        change = "it has a value far outside its own interval"
    table = restore_table(plain, header)
    if change or (is_csv and not edited):
        check_rows_possible(table)
    return table, change


def _has_misread_value(plain: pd.DataFrame) -> bool:
    """Tell whether a summary has a value such as 6.948 that a spreadsheet has read as 6948."""
    if not {"value", "low", "high"} <= set(plain.select_dtypes("number")):
        return False
    larger_end = plain[["low", "high"]].abs().max(axis=1)
    return bool((plain["value"].abs() > _FAR_OUTSIDE * larger_end).any())
