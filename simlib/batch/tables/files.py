"""`save_table` and `load_table`."""

import json
import zlib
from pathlib import Path

import pandas as pd
import pyarrow

from simlib.batch.tables.csv_text import read_csv, write_csv
from simlib.batch.tables.layout import FORMAT, SETUP, Header, flattened, restored
from simlib.core.checks import brief, errors_about
from simlib.core.files import PathLike, as_path, check_format, read_text, written_whole


def table_path(path: PathLike) -> Path:
    if (target := as_path(path)).suffix.lower() not in (".csv", ".parquet"):
        raise ValueError(f"a table's file name must end in .csv or .parquet, not {target.name!r}")
    return target


def save_table(table: pd.DataFrame, path: PathLike) -> None:
    """Write a table, its index and its `attrs`, as CSV or Parquet by the file's ending."""
    if not isinstance(table, pd.DataFrame):
        remedy = ": call its to_frame()" if isinstance(table, pd.Series) else ""
        raise ValueError(f"table must be a DataFrame, not a {type(table).__name__}{remedy}")
    target = table_path(path)
    plain, header = flattened(table)
    with written_whole(target) as draft:
        if target.suffix.lower() == ".csv":
            write_csv(plain, header, draft)
        else:
            plain.attrs = {SETUP: header | {"checksum": _checksum(header)}}
            plain.to_parquet(draft, engine="pyarrow", index=False, write_page_checksum=True)


def load_table(path: PathLike) -> pd.DataFrame:
    """Read a table that `save_table` or `simlib simulate --out` wrote."""
    target = table_path(path)
    text = read_text(target, limit=None) if target.suffix.lower() == ".csv" else None
    with errors_about(f"cannot load {path}"):
        try:
            plain, header = _read_parquet(target) if text is None else read_csv(text, str(path))
            return plain if header is None else restored(plain, header, str(path))
        except RecursionError:
            raise ValueError("its set-up is damaged: it is nested too deeply") from None
        except (LookupError, TypeError, AttributeError, OverflowError) as error:
            raise ValueError(f"its set-up is missing or damaged ({brief(error)})") from None


def _checksum(header: Header) -> int:
    """Parquet's own checksums cover the data, and not the set-up."""
    return zlib.crc32(json.dumps(header, sort_keys=True).encode())


def _read_parquet(path: Path) -> tuple[pd.DataFrame, Header]:
    try:
        with path.open("rb") as file:
            plain = pd.read_parquet(file, engine="pyarrow", page_checksum_verification=True)
    except (OSError, ValueError, pyarrow.ArrowException) as error:
        cause = getattr(error, "strerror", None) or f"it is damaged, or is not Parquet ({error})"
        raise ValueError(cause) from None
    if SETUP not in plain.attrs:
        raise ValueError("it holds no set-up: read other tables with pandas")
    header = dict(plain.attrs[SETUP])
    check_format(header["format"], FORMAT)
    if header["format"] > 1 and header.pop("checksum") != _checksum(header):
        raise ValueError("its set-up is damaged: the checksum is wrong")
    return plain, header
