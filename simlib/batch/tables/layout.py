"""From any table to plain named columns and a header that says how to put it back together.

The header's keys are listed in docs/library.md.
"""

import json
import math

import numpy as np
import pandas as pd

from simlib.batch.tables.values import decoded, encoded, plain_json
from simlib.core.checks import plural, warn
from simlib.core.rules import Json

FORMAT = 2
SETUP = "simlib_setup"
TEXT = ("str", "string", "object")

Header = dict[str, Json]


def flattened(table: pd.DataFrame) -> tuple[pd.DataFrame, Header]:
    index = table.index
    levels = [] if index.names == [None] and index.equals(pd.RangeIndex(len(table))) else range(index.nlevels)
    # The columns are named first, so that an index never takes a name from one.
    names = _distinct([*map(_name_for, table.columns), *(_name_for(index.names[i]) for i in levels)])
    columns, in_index = names[: table.shape[1]], names[table.shape[1] :]
    parts = {name: table.iloc[:, i].reset_index(drop=True) for i, name in enumerate(columns)}
    index_parts = {name: pd.Series(index.get_level_values(i)) for i, name in enumerate(in_index)}
    only_numbers_rows = index.names == [None] and index.dtype.kind in "iu"
    parts = parts | index_parts if only_numbers_rows else index_parts | parts

    types = {name: _type_of(column) for name, column in parts.items()}
    plain = pd.DataFrame(
        {name: _plain(parts[name], types[name]) for name in parts}, pd.RangeIndex(len(table))
    )
    header = {"format": FORMAT, "attrs": plain_json(table.attrs), "index": in_index, "types": types}
    labels = dict(zip(names, [*table.columns, *(index.names[i] for i in levels)], strict=True))
    header["labels"] = {name: encoded(label) for name, label in labels.items() if label != name}
    header["column_levels"] = encoded(list(table.columns.names))
    return plain, header | {"rows": len(plain), "sums": _sums(plain)}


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


def _type_of(column: pd.Series) -> Json:
    """A dtype's name, a table of categories, or "json" for anything else, such as numbers mixed with text."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return {"categories": encoded(list(column.cat.categories)), "ordered": bool(column.cat.ordered)}
    if column.dtype.kind in "biufMm" or isinstance(column.dtype, pd.StringDtype):
        return str(column.dtype)
    return "object" if column.dtype == object and pd.api.types.infer_dtype(column) == "string" else "json"


def category_names(kind: Json) -> list[str]:
    """How each category is spelt in a file."""
    categories = kind if isinstance(kind, list) else decoded(kind["categories"])  # A list, in format 1.
    names = [str(category) for category in categories]
    return names if len(set(names)) == len(names) else [repr(category) for category in categories]


def _plain(column: pd.Series, kind: Json) -> pd.Series:
    if isinstance(kind, dict):
        return column.cat.rename_categories(category_names(kind))
    if kind == "json":
        return pd.Series([_to_json(cell) for cell in column], dtype=object)
    return column


def _sums(plain: pd.DataFrame) -> dict[str, list[float]]:
    """Of each column of numbers, and of their sizes. They show a change, and survive sorting."""
    sums = {}
    for name, column in plain.items():
        if column.dtype.kind in "biuf":
            numbers = column.to_numpy(float, na_value=np.nan)
            numbers = numbers[np.isfinite(numbers)]
            sums[name] = [float(numbers.sum()), float(np.abs(numbers).sum())]
    return sums


def restored(plain: pd.DataFrame, header: Header, file_name: str) -> pd.DataFrame:
    _warn_of_changes(plain, header, file_name)
    for name, kind in header.get("types", {}).items():
        if name not in plain:
            continue
        if isinstance(kind, list | dict):
            categories = kind if isinstance(kind, list) else decoded(kind["categories"])
            codes = pd.Index(category_names(kind), dtype=object).get_indexer(plain[name].astype(object))
            ordered = isinstance(kind, dict) and kind["ordered"]
            plain[name] = pd.Categorical.from_codes(codes, pd.Index(categories, tupleize_cols=False), ordered)
        elif kind == "json":
            plain[name] = pd.Series([_from_json(cell) for cell in plain[name]], plain.index, object)
        else:
            plain[name] = plain[name].astype(kind)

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
    table.attrs = dict(header["attrs"])
    return table


def _to_json(cell: object) -> str:
    """Text stays bare, unless it would be read back as something else."""
    is_bare = isinstance(cell, str) and _from_json(cell) is cell
    return str(cell) if is_bare else json.dumps(encoded(cell), ensure_ascii=False)


def _from_json(cell: Json) -> object:
    try:
        return decoded(json.loads(cell))
    except (ValueError, TypeError, KeyError):
        return cell


def _warn_of_changes(plain: pd.DataFrame, header: Header, file_name: str) -> None:
    """A file may have been edited on purpose, so a change is no reason to refuse it."""
    cause = "If you did not edit it, it is damaged or a spreadsheet misread it."
    if header["format"] == 1:  # It does not count its rows, but a batch's set-up counts its games.
        if "game" in plain and (games := plain["game"].nunique()) < header["attrs"].get("games", 0):
            warn(f"{file_name} holds {games:,} of its batch's {header['attrs']['games']:,} games. {cause}")
        if {"value", "low", "high"} <= set(plain) and (
            plain["value"].abs() > 100 * plain[["low", "high"]].abs().max(axis=1)
        ).any():
            warn(f"{file_name} has a value far outside its own interval. {cause}")
    elif missing := [name for name in header["types"] if name not in plain]:
        warn(f"{file_name} has lost the column {missing[0]!r} since it was saved. {cause}")
    elif len(plain) != header["rows"]:
        warn(f"{file_name} has {plural(len(plain), 'row')}, and was saved with {header['rows']:,}. {cause}")
    else:
        sums = _sums(plain)
        changed = [
            name
            for name, (total, size) in header["sums"].items()
            if name not in sums or not math.isclose(sums[name][0], total, abs_tol=1e-9 * size)
        ]
        if changed:
            warn(f"numbers in {file_name} have changed since it was saved, in {', '.join(changed)}. {cause}")
