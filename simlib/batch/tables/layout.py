"""From any table to plain named columns and a header that says how to put it back together.

The header's keys are listed in docs/library.md.
"""

import json
from contextlib import suppress
from typing import Any

import pandas as pd

from simlib.batch.tables.changes import fingerprint
from simlib.batch.tables.values import decoded, encoded, is_json
from simlib.core.inputs.checks import errors_about
from simlib.core.inputs.files import check_nesting

FORMAT = 3
SETUP = "simlib_setup"
TEXT = ("str", "string", "object")
MAX_ROWS, MAX_COLUMNS = 100_000_000, 10_000

Header = dict[str, Any]


def check_shape(rows: int, columns: int) -> None:
    for count, noun, limit in ((rows, "rows", MAX_ROWS), (columns, "columns", MAX_COLUMNS)):
        if count > limit:
            raise ValueError(f"it has {count:,} {noun}, and the limit is {limit:,}")


def flattened(table: pd.DataFrame) -> tuple[pd.DataFrame, Header]:
    check_shape(*table.shape)
    index = table.index
    levels = [] if index.names == [None] and index.equals(pd.RangeIndex(len(table))) else range(index.nlevels)
    # The columns are named first, so that an index never takes a name from one.
    names = _distinct([*map(_name_for, table.columns), *(_name_for(index.names[i]) for i in levels)])
    columns, in_index = names[: table.shape[1]], names[table.shape[1] :]
    parts = {name: table.iloc[:, i].reset_index(drop=True) for i, name in enumerate(columns)}
    index_parts = {name: pd.Series(index.get_level_values(i)) for i, name in enumerate(in_index)}
    only_numbers_rows = index.names == [None] and index.dtype.kind in "iu"
    parts = parts | index_parts if only_numbers_rows else index_parts | parts

    types = {}
    for name, column in parts.items():
        with errors_about(f"column {name!r}"):
            types[name] = _type_of(column)
            parts[name] = _plain(column, types[name])
    plain = pd.DataFrame(parts, pd.RangeIndex(len(table)))
    plain.attrs, attrs = {}, {key: value for key, value in table.attrs.items() if key != SETUP}
    header: Header = {"format": FORMAT, "attrs": {}, "index": in_index, "types": types}
    with errors_about("attrs"):
        header |= {"attrs": attrs} if is_json(attrs) else {"encoded_attrs": encoded(attrs)}
        check_nesting(header)
    if step := getattr(index, "freqstr", None):
        header["step"] = step
    labels = dict(zip(names, [*table.columns, *(index.names[i] for i in levels)], strict=True))
    header["labels"] = {name: encoded(label) for name, label in labels.items() if label != name}
    header["column_levels"] = encoded(list(table.columns.names))
    return plain, header | fingerprint(plain)


def _name_for(label: object) -> str:
    if isinstance(label, tuple):
        return " ".join(str(part) for part in label if part != "")
    return "index" if label is None else str(label) or "unnamed"


def _distinct(names: list[str]) -> list[str]:
    found: dict[str, None] = {}
    for name in names:
        free, number = name, 1
        while free in found or free == SETUP:
            number += 1
            free = f"{name} {number}"
        found[free] = None
    return list(found)


def _type_of(column: pd.Series) -> Any:
    """A dtype's name, a table of categories, or "json" for anything else, such as numbers mixed with text."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        categories, ordered = column.cat.categories, bool(column.cat.ordered)
        return {"categories": encoded(list(categories)), "ordered": ordered, "of": str(categories.dtype)}
    if isinstance(column.dtype, pd.PeriodDtype | pd.IntervalDtype):
        return f"json {column.dtype}"
    if column.dtype.kind in "biufMm" or isinstance(column.dtype, pd.StringDtype):
        return str(column.dtype)
    return "object" if column.dtype == object and pd.api.types.infer_dtype(column) == "string" else "json"


def _dtype(name: str) -> Any:
    """Before pandas 3 text had no type of its own, and "str" turned a missing value into "nan"."""
    return pd.Series([""]).dtype if name == "str" else name


def category_names(kind: Any) -> list[str]:
    """How each category is spelt in a file."""
    categories = kind if isinstance(kind, list) else decoded(kind["categories"])  # A list, in format 1.
    names = [str(category) for category in categories]
    return names if len(set(names)) == len(names) else [repr(category) for category in categories]


def _plain(column: pd.Series, kind: Any) -> pd.Series:
    if isinstance(kind, dict):
        return column.cat.rename_categories(category_names(kind))
    if kind.startswith("json"):
        return pd.Series([_to_json(cell) for cell in column], dtype=object)
    return column


def typed(plain: pd.DataFrame, header: Header) -> pd.DataFrame:
    """The plain columns of a file, with the types that `flattened` gave them."""
    check_nesting(header)
    for name, kind in header.get("types", {}).items():
        if name not in plain:
            raise ValueError(f"column {name!r} is missing")
        if isinstance(kind, str) and not kind.startswith("json"):
            with errors_about(f"column {name!r}"):
                plain[name] = plain[name].astype(_dtype(kind))
    return plain


def restored(plain: pd.DataFrame, header: Header) -> pd.DataFrame:
    for name, kind in header.get("types", {}).items():
        if isinstance(kind, list | dict):
            about: Any = kind if isinstance(kind, dict) else {"categories": kind, "ordered": False}
            categories = pd.Index(decoded(about["categories"]), _dtype(about.get("of")), tupleize_cols=False)
            codes = pd.Index(category_names(kind), dtype=object).get_indexer(plain[name].astype(object))
            plain[name] = pd.Categorical.from_codes(codes, categories, about["ordered"])
        elif kind.startswith("json"):
            cells = [_from_json(cell) for cell in plain[name]]
            plain[name] = pd.Series(cells, plain.index, object).astype(kind.partition(" ")[2] or object)

    labels = {name: decoded(label) for name, label in header.get("labels", {}).items()}
    index = header["index"] if header["format"] > 1 else [name for name in [header["index"]] if name]
    table = plain.set_index(index) if index else plain
    table.index.names = [labels.get(name, name) for name in table.index.names]
    columns, levels = [labels.get(name, name) for name in table], decoded(header.get("column_levels", [None]))
    if len(levels) > 1:
        padded = [
            (label, *[""] * (len(levels) - 1)) if isinstance(label, str) else label for label in columns
        ]
        table.columns = pd.MultiIndex.from_tuples(padded, names=levels)
    elif labels or levels[0] is not None:
        table.columns = pd.Index(columns, name=levels[0], tupleize_cols=False)
    if "step" in header and isinstance(table.index, pd.DatetimeIndex | pd.TimedeltaIndex):
        with suppress(ValueError):  # Its rows were sorted or thinned out.
            table.index.freq = header["step"]
    table.attrs = decoded(header["encoded_attrs"]) if "encoded_attrs" in header else dict(header["attrs"])
    return table


def _to_json(cell: object) -> str:
    """Text stays bare, unless it would be read back as something else."""
    is_bare = isinstance(cell, str) and _from_json(cell) is cell
    return str(cell) if is_bare else json.dumps(encoded(cell), ensure_ascii=False)


def _from_json(cell: Any) -> object:
    try:
        return decoded(json.loads(cell))
    except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError):
        return cell
