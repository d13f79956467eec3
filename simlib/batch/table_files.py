"""Tables as CSV or Parquet files that keep their set-up and column types."""

import io
import json
import re
from pathlib import Path
from typing import Any

import pandas as pd

from simlib.core.files import PathLike, as_path, blaming, check_format, read_text, written_whole

FORMAT = 1
SETUP = "simlib_setup"  # In CSV, a last column with one filled cell, so that any reader can open the file.

# A spreadsheet would run such text as a formula. An apostrophe before it keeps it text.
_FORMULA = r"(?='*[=+\-@\t\r])"


def table_path(path: PathLike) -> Path:
    if (target := as_path(path)).suffix.lower() not in (".csv", ".parquet"):
        raise ValueError(f"a table's file name must end in .csv or .parquet, not {target.name!r}")
    return target


def save_table(table: pd.DataFrame, path: PathLike) -> None:
    """Write a table and its `attrs`, as CSV or Parquet by the file's ending."""
    with written_whole(target := table_path(path)) as draft:
        write_table(table, draft, target.suffix)


def write_table(table: pd.DataFrame, path: Path, suffix: str) -> None:
    plain = table.reset_index(drop=table.index.name is None)
    header = {"format": FORMAT, "attrs": table.attrs, "index": table.index.name}
    if suffix.lower() == ".parquet":
        plain.attrs = {SETUP: header}
        plain.to_parquet(path, index=False)
        return
    header["types"] = {name: _type_of(plain[name]) for name in plain}
    plain = _rewritten(plain, f"^{_FORMULA}", "'")
    plain[SETUP] = pd.Series([json.dumps(header)], dtype="category")
    plain.to_csv(path, index=False, lineterminator="\n")


def load_table(path: PathLike) -> pd.DataFrame:
    """Read a table that `save_table` or `simlib simulate --out` wrote."""
    target = table_path(path)
    text = read_text(target, limit=None) if target.suffix.lower() == ".csv" else None
    with blaming(f"cannot load {path}"):
        try:
            table, header = _read_parquet(target) if text is None else _read_csv(text)
            table = table.set_index(header["index"]) if header["index"] else table
            table.attrs = dict(header["attrs"])
        except OSError as error:
            raise ValueError(error.strerror or error) from None
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError(f"its set-up is missing or damaged ({error})") from None
    return table


def _read_parquet(path: Path) -> tuple[pd.DataFrame, dict[str, Any]]:
    table = pd.read_parquet(path)
    check_format(table.attrs[SETUP]["format"], FORMAT)
    return table, table.attrs[SETUP]


def _read_csv(text: str) -> tuple[pd.DataFrame, dict[str, Any]]:
    head = text.lstrip("\n").partition("\n")[0]
    if not (found := re.search(rf'([,;\t]) *"?{SETUP}\b|^"?{SETUP}"? *([,;\t])', head, re.IGNORECASE)):
        raise ValueError(f"its first line has no {SETUP} column: read other tables with pandas")
    options = {"sep": found[1] or found[2], "keep_default_na": False, "na_values": [""], "index_col": False}
    padded = found[0][1:].startswith(" ")
    cells = pd.read_csv(io.StringIO(text), dtype=str, skipinitialspace=padded, **options).dropna(how="all")
    cells = cells.drop(
        columns=[name for name in cells if name.startswith("Unnamed: ") and cells[name].isna().all()]
    )
    if len(headers := _respelt(cells, [SETUP]).pop(SETUP).dropna()) != 1:
        raise ValueError(f"its {SETUP} column must have one filled cell, not {len(headers)}")
    with blaming(f"its {SETUP} cell is damaged"):
        header = json.loads(headers.iloc[0])
    check_format(header["format"], FORMAT)
    cells = _respelt(cells, [SETUP, *header["types"]]).drop(columns=SETUP)
    if missing := [name for name in header["types"] if name not in cells]:
        raise ValueError(f"column {missing[0]!r} is missing")
    cells = _rewritten(cells.reset_index(drop=True), f"^'{_FORMULA}", "")
    for name, kind in header["types"].items():
        with blaming(f"column {name!r}"):
            cells[name] = _typed(cells[name], kind)
    return cells, header


def _respelt(cells: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Undo capitals and stray spaces in the names of these columns."""
    lost = {name.lower(): name for name in names if name not in cells}
    return cells.rename(columns=lambda name: name if name in names else lost.get(name.strip().lower(), name))


def _type_of(column: pd.Series) -> Any:
    return column.cat.categories.tolist() if column.dtype == "category" else str(column.dtype)


def _typed(cells: pd.Series, kind: Any) -> pd.Series:
    if kind in ("str", "string", "object"):
        return cells
    cells = cells.str.strip()
    if isinstance(kind, list) or kind in ("bool", "boolean"):
        known = {str(value).lower(): value for value in (kind if isinstance(kind, list) else (True, False))}
        values = cells.str.lower().map(known)
        if len(odd := cells[values.isna() & (cells.notna() | (kind == "bool"))]):
            raise ValueError(f"{odd.iloc[0]!r} is not one of {', '.join(known)}")
        return values.astype(pd.CategoricalDtype(kind) if isinstance(kind, list) else kind)
    if kind.lower().startswith("float"):
        return cells.astype(kind)
    numbers = pd.to_numeric(cells)
    if ((typed := numbers.astype(kind)) != numbers)[numbers.notna()].any():
        raise ValueError(f"it holds a number that is not a whole {kind}")
    return typed


def _rewritten(table: pd.DataFrame, pattern: str, replacement: str) -> pd.DataFrame:
    def rewrite(value: Any) -> Any:
        return re.sub(pattern, replacement, value) if isinstance(value, str) else value

    texts = [name for name in table if table[name].dtype.kind not in "biuf"]
    changed = {name: {v: rewrite(v) for v in table[name].unique() if rewrite(v) is not v} for name in texts}
    return table.assign(
        **{name: table[name].astype(object).replace(to) for name, to in changed.items() if to}
    )
