"""Taking any table apart into a plain table and a header, and putting it back together.

A plain table is what a file can hold. Its columns have distinct names that are text, its index has become
columns too, and its cells are numbers, truths, times or text. The header is a dict for JSON, and its keys
are listed in the manual.

The header's `types` has a stored type for each column, which is one of these:

    - The name of a dtype.
    - A dict that describes categories.
    - "json", perhaps followed by a dtype's name, if each cell is stored as JSON.
"""

import json
from contextlib import suppress
from typing import Any

import pandas as pd

from simlib.batch.tables.digests import table_digests
from simlib.batch.tables.values import decode_value, encode_value, is_json
from simlib.core.inputs.checks import prefix_errors
from simlib.core.inputs.files import check_nesting

FORMAT = 3  # The number of the format that is written.
SETUP = "simlib_setup"  # The header has this name, as a column in CSV and as a key of `attrs` in Parquet.
MAX_ROWS = 100_000_000
MAX_COLUMNS = 10_000

Header = dict[str, Any]
StoredType = str | dict[str, Any]


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table that is too large for a file."""
    if rows > MAX_ROWS:
        raise ValueError(f"it has {rows:,} rows, and the limit is {MAX_ROWS:,}")
    if columns > MAX_COLUMNS:
        raise ValueError(f"it has {columns:,} columns, and the limit is {MAX_COLUMNS:,}")


def category_names(stored_type: dict[str, Any]) -> list[str]:
    """Return how each category of a column is spelt in a file."""
    categories = decode_value(stored_type["categories"])
    names = [str(category) for category in categories]
    if len(set(names)) == len(names):
        return names
    return [repr(category) for category in categories]  # This tells 1 from "1".


# Taking a table apart


def flatten_table(table: pd.DataFrame) -> tuple[pd.DataFrame, Header]:
    """Return the plain table and the header that stand for a table in a file."""
    check_shape(*table.shape)
    index = table.index
    has_default_index = index.names == [None] and index.equals(pd.RangeIndex(len(table)))
    index_labels = [] if has_default_index else list(index.names)

    # The columns are named first, so that an index never takes a name from one.
    labels = [*table.columns, *index_labels]
    names = _make_distinct([_label_as_text(label) for label in labels])
    column_names = names[: table.shape[1]]
    index_names = names[table.shape[1] :]

    types = {}
    plain_columns = {}
    for name, column in _gather_columns(table, column_names, index_names).items():
        with prefix_errors(f"column {name!r}"):
            types[name] = _stored_type(column)
            plain_columns[name] = _flatten_column(column, types[name])
    plain = pd.DataFrame(plain_columns, pd.RangeIndex(len(table)))
    plain.attrs = {}

    header: Header = {"format": FORMAT, "attrs": {}, "index": index_names, "types": types}
    with prefix_errors("attrs"):
        header |= _flatten_attrs(table.attrs)
        check_nesting(header)
    if frequency := getattr(index, "freqstr", None):
        header["step"] = frequency
    header["labels"] = {
        name: encode_value(label) for name, label in zip(names, labels, strict=True) if label != name
    }
    header["column_levels"] = encode_value(list(table.columns.names))
    return plain, header | table_digests(plain)


def _label_as_text(label: object) -> str:
    """Return a name for the label of a column, or of a level of the index."""
    if isinstance(label, tuple):
        return " ".join(str(part) for part in label if part != "")
    if label is None:
        return "index"
    return str(label) or "unnamed"


def _make_distinct(names: list[str]) -> list[str]:
    """Add a number to each name that has been used before, or that the header needs."""
    distinct_names = []
    used = {SETUP}
    for name in names:
        candidate = name
        number = 1
        while candidate in used:
            number += 1
            candidate = f"{name} {number}"
        used.add(candidate)
        distinct_names.append(candidate)
    return distinct_names


def _gather_columns(
    table: pd.DataFrame, column_names: list[str], index_names: list[str]
) -> dict[str, pd.Series]:
    """Return a table's columns and the levels of its index under these names, in the order of a file."""
    index = table.index
    columns = {name: table.iloc[:, i].reset_index(drop=True) for i, name in enumerate(column_names)}
    levels = {name: pd.Series(index.get_level_values(i)) for i, name in enumerate(index_names)}
    # An index comes first, unless it only numbers the rows.
    is_row_numbers = index.names == [None] and index.dtype.kind in "iu"
    return columns | levels if is_row_numbers else levels | columns


def _stored_type(column: pd.Series) -> StoredType:
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        categories = column.cat.categories
        return {
            "categories": encode_value(list(categories)),
            "ordered": bool(column.cat.ordered),
            "of": str(categories.dtype),
        }
    if isinstance(dtype, pd.PeriodDtype | pd.IntervalDtype):
        return f"json {dtype}"
    if dtype.kind in "biufMm" or isinstance(dtype, pd.StringDtype):
        return str(dtype)
    if column.dtype == object and pd.api.types.infer_dtype(column) == "string":
        return "object"
    return "json"  # It holds anything else, such as numbers mixed with text.


def _flatten_column(column: pd.Series, stored_type: StoredType) -> pd.Series:
    if isinstance(stored_type, dict):
        return column.cat.rename_categories(category_names(stored_type))
    if stored_type.startswith("json"):
        return pd.Series([_cell_to_json(cell) for cell in column], dtype=object)
    return column


def _cell_to_json(cell: object) -> str:
    """Return a cell as JSON. Text stays bare, unless it would be read back as something else."""
    if isinstance(cell, str) and _cell_from_json(cell) is cell:
        return str(cell)
    return json.dumps(encode_value(cell), ensure_ascii=False)


def _flatten_attrs(attrs: dict[Any, Any]) -> Header:
    """Return the key of a header that holds a table's `attrs`."""
    attrs = {key: value for key, value in attrs.items() if key != SETUP}
    if is_json(attrs):
        return {"attrs": attrs}
    return {"encoded_attrs": encode_value(attrs)}


# Putting it back together


def apply_dtypes(plain: pd.DataFrame, header: Header) -> None:
    """Give the columns that were read from a file the dtypes that they had in the plain table."""
    check_nesting(header)
    for name, stored_type in header["types"].items():
        if name not in plain:
            raise ValueError(f"column {name!r} is missing")
        if isinstance(stored_type, str) and not stored_type.startswith("json"):
            with prefix_errors(f"column {name!r}"):
                plain[name] = plain[name].astype(_dtype_named(stored_type))


def restore_table(plain: pd.DataFrame, header: Header) -> pd.DataFrame:
    """Undo `flatten_table`. This changes `plain`."""
    for name, stored_type in header["types"].items():
        if isinstance(stored_type, dict):
            plain[name] = _restore_categories(plain[name], stored_type)
        elif stored_type.startswith("json"):
            plain[name] = _restore_json_cells(plain[name], stored_type)

    table = plain.set_index(header["index"]) if header["index"] else plain
    _restore_labels(table, header)
    if "step" in header and isinstance(table.index, pd.DatetimeIndex | pd.TimedeltaIndex):
        with suppress(ValueError):  # It has no frequency if its rows were sorted or thinned out.
            table.index.freq = header["step"]
    table.attrs = (
        decode_value(header["encoded_attrs"]) if "encoded_attrs" in header else dict(header["attrs"])
    )
    return table


def _dtype_named(name: str | None) -> Any:
    """Return what pandas needs for a dtype of this name.

    Before pandas 3 text had no dtype of its own, and "str" would turn a missing value into "nan".
    """
    return pd.Series([""]).dtype if name == "str" else name


def _restore_categories(column: pd.Series, stored_type: dict[str, Any]) -> pd.Categorical:
    dtype = _dtype_named(stored_type["of"])
    categories = pd.Index(decode_value(stored_type["categories"]), dtype, tupleize_cols=False)
    codes = pd.Index(category_names(stored_type), dtype=object).get_indexer(column.astype(object))
    return pd.Categorical.from_codes(codes, categories, stored_type["ordered"])


def _restore_json_cells(column: pd.Series, stored_type: str) -> pd.Series:
    _, _, dtype = stored_type.partition(" ")
    cells = [_cell_from_json(cell) for cell in column]
    return pd.Series(cells, column.index, object).astype(dtype or object)


def _cell_from_json(cell: Any) -> object:
    """Undo `_cell_to_json`. A cell that cannot be decoded is bare text, and is returned as it is."""
    try:
        return decode_value(json.loads(cell))
    except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError):
        return cell


def _restore_labels(table: pd.DataFrame, header: Header) -> None:
    """Give the columns and the index of a table the labels that they had in place of their plain names."""
    labels = {name: decode_value(label) for name, label in header["labels"].items()}
    table.index.names = [labels.get(name, name) for name in table.index.names]

    column_labels = [labels.get(name, name) for name in table]
    level_names = decode_value(header["column_levels"])
    if len(level_names) > 1:
        # A column that was added to the file has a name for the first level only.
        padding = [""] * (len(level_names) - 1)
        tuples = [(label, *padding) if isinstance(label, str) else label for label in column_labels]
        table.columns = pd.MultiIndex.from_tuples(tuples, names=level_names)
    elif labels or level_names[0] is not None:
        table.columns = pd.Index(column_labels, name=level_names[0], tupleize_cols=False)
