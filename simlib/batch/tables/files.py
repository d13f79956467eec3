"""`save_table` and `load_table`, and the reading and writing of Parquet.

Saving takes a table apart into a plain table and a header (`layout`), and writes those. Loading reads them,
and puts the table together again. It has two checks, each with one job:

    1. `digests` tell whether the file has changed since it was saved. If it has not, nothing more is checked.
    2. `row_checks` tell whether the rows of a changed file are still possible games.
"""

import json
from pathlib import Path

import pandas as pd
import pyarrow
from pyarrow import parquet

from simlib.batch.tables import old_formats
from simlib.batch.tables.csv_text import read_csv, write_csv
from simlib.batch.tables.digests import find_change, header_checksum, pop_checksum
from simlib.batch.tables.layout import (
    FORMAT,
    SETUP,
    Header,
    apply_dtypes,
    check_shape,
    flatten_table,
    restore_table,
)
from simlib.batch.tables.row_checks import check_rows_possible
from simlib.core.inputs.checks import check_bool, prefix_errors, short_repr
from simlib.core.inputs.files import TOO_DEEP, PathLike, as_path, atomic_write, check_format, decode_text
from simlib.core.system.machine import check_memory

MAX_CSV_BYTES = 1_000_000_000

# The bytes of memory that reading takes, for each byte of CSV and for each row and cell of Parquet.
_MEMORY_A_CSV_BYTE = 12
_MEMORY_A_ROW = 40
_MEMORY_A_CELL = 8


def save_table(table: pd.DataFrame, path: PathLike) -> None:
    """Write a table, its index and its `attrs`, as CSV or Parquet by the file's ending.

    The file is read back before it takes its name, so a table that would come back changed is refused.
    """
    if not isinstance(table, pd.DataFrame):
        remedy = ": call its to_frame()" if isinstance(table, pd.Series) else ""
        raise ValueError(f"table must be a DataFrame, not a {type(table).__name__}{remedy}")
    is_csv = _is_csv(path)
    write = write_csv if is_csv else _write_parquet
    with atomic_write(path) as draft, prefix_errors(f"cannot save {path}"):
        try:
            plain, header = flatten_table(table)
            write(plain, header, draft)
            with prefix_errors("it could not be read back"):
                plain_read, header_read = _read(draft, is_csv)
                restore_table(plain_read.copy(deep=False), header_read)
        except (TypeError, LookupError, ArithmeticError, RecursionError, pyarrow.ArrowException) as error:
            raise ValueError(f"it holds something that a file cannot ({error})") from None
        _check_round_trip(plain, plain_read, header_read)


def _check_round_trip(plain: pd.DataFrame, plain_read: pd.DataFrame, header_read: Header) -> None:
    """Refuse a file whose values are not exactly those written, or that `load_table` would call changed."""
    for name, column in plain.items():
        if not column.equals(plain_read[name].astype(column.dtype)):
            raise ValueError(f"column {name!r} would come back changed: give it a plainer type")
    if change := find_change(plain_read, header_read):
        raise ValueError(f"it would come back changed: {change}")


def load_table(path: PathLike, *, edited: bool = False) -> pd.DataFrame:
    """Read a table that `save_table` or `simlib simulate --out` wrote.

    A file whose rows or values have changed since is refused, unless you say that you `edited` it.
    """
    is_csv = _is_csv(path)
    edited = check_bool("edited", edited)
    with prefix_errors(f"cannot load {path}"):
        try:
            table, change = _read_and_check(as_path(path), is_csv, edited)
        except OSError as error:
            raise ValueError(error.strerror or f"it is damaged ({error})") from None
        except RecursionError:
            raise ValueError(f"its set-up is damaged: {TOO_DEEP}") from None
        except (LookupError, TypeError, AttributeError, ArithmeticError) as error:
            raise ValueError(f"its set-up is missing or damaged ({short_repr(error)})") from None
        if change and not edited:
            raise ValueError(
                f"{change}. It is cut short or damaged, or a spreadsheet misread it. If you changed it on "
                "purpose, use load_table(path, edited=True)."
            )
        return table.copy()  # This joins its columns' storage, or pandas would warn of a wide table.


def _read_and_check(path: Path, is_csv: bool, edited: bool) -> tuple[pd.DataFrame, str | None]:
    """Return the table in a file, and how it has changed since it was saved, if it has."""
    plain, header = _read(path, is_csv)
    if old_formats.is_format_1(header):
        return old_formats.restore_format_1(plain, header, is_csv, edited)

    change = find_change(plain, header)
    table = restore_table(plain, header)
    if change:
        # This runs even if the change will be refused, since it names the row that is wrong.
        check_rows_possible(table)
    return table, change


def table_path(path: PathLike) -> Path:
    """Check the name that a user gave for a table's file, and return it as a path."""
    path = as_path(path)
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise ValueError(f"a table's file name must end in .csv or .parquet, not {path.name!r}")
    return path


def _is_csv(path: PathLike) -> bool:
    return table_path(path).suffix.lower() == ".csv"


def _read(path: Path, is_csv: bool) -> tuple[pd.DataFrame, Header]:
    """Return the plain table in a file, and its header in today's shape."""
    try:
        plain, header = _read_csv_file(path) if is_csv else _read_parquet(path)
        apply_dtypes(plain, header)
    except MemoryError:
        raise ValueError("it needs more memory than is free") from None
    return plain, header


def _read_csv_file(path: Path) -> tuple[pd.DataFrame, Header]:
    size = path.stat().st_size
    if size > MAX_CSV_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_CSV_BYTES / 1e6:,g} MB for CSV: use .parquet")
    check_memory("it", _MEMORY_A_CSV_BYTE * size, "use .parquet")
    with path.open("rb") as file:
        return read_csv(decode_text(file.read(size), "it", None))


def _write_parquet(plain: pd.DataFrame, header: Header, path: Path) -> None:
    """Write a file from which pandas alone can read the index and `attrs`. The header is one of those."""
    stored = plain.set_index(header["index"]) if header["index"] else plain
    stored_header = {key: value for key, value in header.items() if key != "attrs"}
    stored_header["checksum"] = header_checksum(header)
    stored.attrs = header["attrs"] | {SETUP: stored_header}
    stored.to_parquet(path, engine="pyarrow", write_page_checksum=True)


def _read_parquet(path: Path) -> tuple[pd.DataFrame, Header]:
    stored = _read_parquet_with_pandas(path)
    attrs = dict(stored.attrs)
    stored.attrs = {}
    if SETUP not in attrs:
        raise ValueError("it holds no set-up: read other tables with pandas")
    stored_header = attrs.pop(SETUP)
    header = {"attrs": attrs} | stored_header
    check_format(header["format"], FORMAT)
    if old_formats.is_old_parquet(header):
        return old_formats.open_old_parquet(stored, header)

    pop_checksum(header)
    return stored.reset_index(drop=not header["index"]), old_formats.upgrade_header(header)


def _read_parquet_with_pandas(path: Path) -> pd.DataFrame:
    with path.open("rb") as file:
        try:
            _check_parquet_size(parquet.read_metadata(file))
            return pd.read_parquet(file, engine="pyarrow", page_checksum_verification=True)
        except MemoryError:
            raise  # pyarrow's is also an ArrowException, but does not mean that the file is damaged.
        except (OSError, UnicodeError, json.JSONDecodeError, pyarrow.ArrowException) as error:
            raise ValueError(f"it is damaged, or is not Parquet ({error})") from None


def _check_parquet_size(metadata: parquet.FileMetaData) -> None:
    """Refuse a file that would be too large once it was unpacked."""
    check_shape(metadata.num_rows, metadata.num_columns)
    unpacked_bytes = sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups))
    table_bytes = metadata.num_rows * (_MEMORY_A_ROW + _MEMORY_A_CELL * metadata.num_columns)
    check_memory("it", table_bytes + unpacked_bytes, "use fewer rows")
