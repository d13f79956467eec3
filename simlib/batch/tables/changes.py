"""Whether a file still holds the table that was saved. Sorting its rows is no change."""

import math
import zlib
from typing import Any

import numpy as np
import pandas as pd

from simlib.core.game.game import game_named, rules_from
from simlib.core.inputs.checks import plural

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_ROUNDING = 1e-5  # A spreadsheet saves a small fraction with six digits.


def check_possible(games: pd.DataFrame, *, ranges_only: bool = False) -> None:
    """Refuse a table of games that has a row which its rules cannot give. Other tables pass."""
    if not {"game", "rules"} <= games.attrs.keys() or "game" not in (*games, *games.index.names):
        return
    game, rules = game_named(games.attrs["game"]), rules_from(games.attrs)
    expected = game.games_table(rules, np.zeros(0, game.ROW))
    if set(expected) <= set(games):
        gaps = {name: "Float64" for name in expected if games[name].dtype.kind == "f"}  # NaN fails a check.
        standard = not (ranges_only or rules.house or "start" in games.attrs)
        for words, holds in game.row_checks(rules, games.astype(gaps), standard).items():
            if len(rows := np.flatnonzero(~holds.to_numpy(bool, na_value=True))):
                raise ValueError(f"row {rows[0] + 1:,} cannot be a game under its rules, since {words}")


def fingerprint(plain: pd.DataFrame) -> dict[str, Any]:
    """Fractions are summed, since spreadsheets round them. All else goes into digests. A column's takes in
    the columns before it, so that one which was sorted alone shows too."""
    sums, digests, rows = {}, {}, np.zeros(len(plain), np.uint64)
    for name, column in plain.items():
        if column.dtype.kind == "f":
            sums[name], column = _sums(column), column.isna()
        if column.dtype.kind in "iu":
            cells = column.to_numpy(column.dtype.type, na_value=0).astype(np.uint64)
            cells = cells + _MIXER * column.isna().to_numpy()
        else:
            codes, distinct = pd.factorize(column)
            cells = np.array([*(zlib.crc32(str(each).encode()) + 1 for each in distinct), 0], "u8")[codes]
        for part in (cells, np.uint64(1)):
            rows = (rows + part) * _MIXER
            rows ^= rows >> np.uint64(32)
        digests[name] = f"{rows.sum():x}"
    return {"rows": len(plain), "sums": sums, "digests": digests}


def _sums(column: pd.Series) -> list[float]:
    """Of its numbers, and of their sizes."""
    numbers = column.to_numpy(float, na_value=np.nan)
    numbers = numbers[np.isfinite(numbers)]
    with np.errstate(over="ignore"):
        return [float(numbers.sum()), float(np.abs(numbers).sum())]


def change_in(plain: pd.DataFrame, header: dict[str, Any], is_csv: bool) -> str | None:
    if header["format"] == 1:
        return _change_in_format_1(plain, header["attrs"].get("games", 0)) if is_csv else None
    if len(plain) != header["rows"]:
        return f"it has {plural(len(plain), 'row')}, and was saved with {header['rows']:,}"
    for name, (total, size) in header["sums"].items():
        slack = _ROUNDING * size if plain[name].dtype.kind == "f" else 0
        if math.isfinite(size) and abs(_sums(plain[name])[0] - total) > slack + 1e-14 * size:
            return f"column {name!r} has changed since it was saved"
    digests = header.get("digests", {})
    found = fingerprint(plain[list(digests)])["digests"]
    changed = [name for name in digests if found.get(name) != digests[name]]
    return f"column {changed[0]!r} has changed since it was saved, or was sorted alone" if changed else None


def _change_in_format_1(plain: pd.DataFrame, games: int) -> str | None:
    """It does not count its rows. A filter leaves gaps among the games, and a cut leaves none."""
    if "game" in plain and plain["game"].dtype.kind == "i":
        if (left := plain["game"].nunique()) < games and left > plain["game"].max():
            return f"it ends after {left:,} of its batch's {games:,} games"
    elif {"value", "low", "high"} <= set(plain) and (
        plain["value"].abs() > 100 * plain[["low", "high"]].abs().max(axis=1)
    ).any():
        return "it has a value far outside its own interval"
    return None
