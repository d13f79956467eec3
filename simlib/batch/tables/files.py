"""`save_table` and `load_table`."""

import json
import zlib
from pathlib import Path

import pandas as pd
import pyarrow
from pyarrow import parquet

from simlib.batch.tables.changes import change_in, check_possible
from simlib.batch.tables.csv_text import read_csv, write_csv
from simlib.batch.tables.layout import FORMAT, SETUP, Header, check_shape, flattened, restored, typed
from simlib.core.inputs.checks import brief, errors_about, flag
from simlib.core.inputs.files import TOO_DEEP, PathLike, as_path, check_format, decode, written_whole
from simlib.core.system.machine import fits_in_memory

MAX_CSV_BYTES = 1_000_000_000


def table_path(path: PathLike) -> Path:
    if (target := as_path(path)).suffix.lower() not in (".csv", ".parquet"):
        raise ValueError(f"a table's file name must end in .csv or .parquet, not {target.name!r}")
    return target


def save_table(table: pd.DataFrame, path: PathLike) -> None:
    """Write a table, its index and its `attrs`, as CSV or Parquet by the file's ending.

    The file is read back before it takes its name, so a table that would come back changed is refused.
    """
    if not isinstance(table, pd.DataFrame):
        remedy = ": call its to_frame()" if isinstance(table, pd.Series) else ""
        raise ValueError(f"table must be a DataFrame, not a {type(table).__name__}{remedy}")
    is_csv = table_path(path).suffix.lower() == ".csv"
    with written_whole(path) as draft, errors_about(f"cannot save {path}"):
        try:
            plain, header = flattened(table)
            (write_csv if is_csv else _write_parquet)(plain, header, draft)
            with errors_about("it could not be read back"):
                back, header = _read(draft, is_csv)
                restored(back.copy(deep=False), header)
        except (TypeError, LookupError, ArithmeticError, RecursionError, pyarrow.ArrowException) as error:
            raise ValueError(f"it holds something that a file cannot ({error})") from None
        for name, column in plain.items():
            if not column.equals(back[name].astype(column.dtype)):
                raise ValueError(f"column {name!r} would come back changed: give it a plainer type")
        if change := change_in(back, header, is_csv):
            raise ValueError(f"it would come back changed: {change}")


def load_table(path: PathLike, *, edited: bool = False) -> pd.DataFrame:
    """Read a table that `save_table` or `simlib simulate --out` wrote.

    A file whose rows or values have changed since is refused, unless you say that you `edited` it.
    """
    is_csv, edited = table_path(path).suffix.lower() == ".csv", flag("edited", edited)
    with errors_about(f"cannot load {path}"):
        try:
            plain, header = _read(as_path(path), is_csv)
            change, table = change_in(plain, header, is_csv), restored(plain, header)
            # Format 1 has no sums to show a change, so only its rows can.
            if change or (is_csv and header["format"] == 1 and not edited):
                check_possible(table)
        except OSError as error:
            raise ValueError(error.strerror or f"it is damaged ({error})") from None
        except RecursionError:
            raise ValueError(f"its set-up is damaged: {TOO_DEEP}") from None
        except (LookupError, TypeError, AttributeError, ArithmeticError) as error:
            raise ValueError(f"its set-up is missing or damaged ({brief(error)})") from None
        if change and not edited:
            raise ValueError(
                f"{change}. It is cut short or damaged, or a spreadsheet misread it. If you changed it on "
                "purpose, use load_table(path, edited=True)."
            )
        return table.copy()  # This joins its columns' storage, or pandas would warn of a wide table.


def _read(path: Path, is_csv: bool) -> tuple[pd.DataFrame, Header]:
    try:
        plain, header = _read_csv(path) if is_csv else _read_parquet(path)
        return typed(plain, header), header
    except MemoryError:
        raise ValueError("it needs more memory than is free") from None


def _read_csv(path: Path) -> tuple[pd.DataFrame, Header]:
    if (size := path.stat().st_size) > MAX_CSV_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_CSV_BYTES / 1e6:,g} MB for CSV: use .parquet")
    fits_in_memory("it", 12 * size, "use .parquet")
    with path.open("rb") as file:
        return read_csv(decode(file.read(size), "it", None))


def _checksum(header: Header) -> int:
    """Parquet's own checksums cover the data, and not the set-up."""
    return zlib.crc32(json.dumps(header, sort_keys=True).encode())


def _write_parquet(plain: pd.DataFrame, header: Header, path: Path) -> None:
    table = plain.set_index(header["index"]) if header["index"] else plain
    rest = {key: value for key, value in header.items() if key != "attrs"}
    table.attrs = header["attrs"] | {SETUP: rest | {"checksum": _checksum(header)}}
    table.to_parquet(path, engine="pyarrow", write_page_checksum=True)


def _read_parquet(path: Path) -> tuple[pd.DataFrame, Header]:
    with path.open("rb") as file:
        try:
            about = parquet.read_metadata(file)
            check_shape(about.num_rows, about.num_columns)
            unpacked = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
            fits_in_memory("it", about.num_rows * (40 + 8 * about.num_columns) + unpacked, "use fewer rows")
            plain = pd.read_parquet(file, engine="pyarrow", page_checksum_verification=True)
        except MemoryError:
            raise
        except (OSError, UnicodeError, json.JSONDecodeError, pyarrow.ArrowException) as error:
            raise ValueError(f"it is damaged, or is not Parquet ({error})") from None
    if SETUP not in (attrs := dict(plain.attrs)):
        raise ValueError("it holds no set-up: read other tables with pandas")
    header, plain.attrs = {"attrs": attrs} | attrs.pop(SETUP), {}  # Before format 3, the header held attrs.
    check_format(header["format"], FORMAT)
    if header["format"] > 1 and header.pop("checksum") != _checksum(header):
        raise ValueError("its set-up is damaged: the checksum is wrong")
    return plain.reset_index(drop=header["format"] < 3 or not header["index"]), header
