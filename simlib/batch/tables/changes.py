"""Whether a file still holds the table that was saved. Sorting its rows is no change."""

import math
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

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
        if not ranges_only and not games.dtypes[expected.columns].equals(expected.dtypes):
            return  # It was saved with other types, as sums or means of games are.
        # A NaN would fail a check, where a missing value passes.
        gaps = {name: games[name].astype("Float64") for name in expected if games[name].dtype.kind == "f"}
        standard = not (ranges_only or rules.house or "start" in games.attrs)
        for words, holds in game.row_checks(rules, games.assign(**gaps), standard).items():
            if len(rows := np.flatnonzero(~holds.to_numpy(bool, na_value=True))):
                raise ValueError(f"row {rows[0] + 1:,} cannot be a game under its rules, since {words}")


def fingerprint(plain: pd.DataFrame) -> dict[str, Any]:
    """Return the keys of a header that show a change. None of them depends on the order of the rows."""
    digests, row_hashes = _digests(plain)
    sums = {name: _sums(column) for name, column in plain.items() if column.dtype.kind == "f"}
    alignments = _alignments(plain, sums, row_hashes)
    return {"rows": len(plain), "sums": sums, "digests": digests, "alignments": alignments}


def _digests(plain: pd.DataFrame) -> tuple[dict[str, str], NDArray[np.uint64]]:
    """Return a digest of each column and a hash of each row.

    A column's digest takes in the columns before it, so that one which was sorted alone shows too.
    Spreadsheets round fractions, so only their gaps count here.
    """
    digests, rows = {}, np.zeros(len(plain), np.uint64)
    for name, column in plain.items():
        if column.dtype.kind == "f":
            column = column.isna()
        if column.dtype.kind in "iu":
            cells = column.to_numpy(column.dtype.type, na_value=0).astype(np.uint64)
            cells = cells + _MIXER * column.isna().to_numpy()
        else:
            codes, distinct = pd.factorize(column)
            cells = np.array([*(zlib.crc32(str(each).encode()) + 1 for each in distinct), 0], "u8")[codes]
        rows = _mixed(rows + cells)
        digests[name] = f"{rows.sum():x}"
    return digests, rows


def _mixed(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    for step in (0, 1):
        numbers = (numbers + np.uint64(step)) * _MIXER
        numbers ^= numbers >> np.uint64(32)
    return numbers


def _alignments(
    plain: pd.DataFrame, sums: dict[str, list[float]], row_hashes: NDArray[np.uint64]
) -> dict[str, list[Any]]:
    """Tie each column of fractions to the rest of its rows, in a way that rounding changes only a little.

    Each row has an angle. It starts from the row's hash, and each fraction in turn adds to it. After each
    column, the cosines and the sines of the angles are summed. A digest of the column's own values stands
    with these two sums, and tells whether it has been rounded.
    """
    angles = row_hashes * (2 * np.pi / 2**64)
    alignments = {}
    for number, (name, (_, size)) in enumerate(sums.items()):
        # The columns have different weights, so that two of them cannot make up for each other.
        unit = size / max(len(plain), 1) * (2 - 1 / (number + 1) ** 0.5) or 1
        with np.errstate(over="ignore", invalid="ignore"):
            # Seven digits are kept, so that a spreadsheet which keeps 15 changes nothing. Adding 0 mends -0.
            values = (plain[name].to_numpy(float, na_value=np.nan) / unit).astype(np.float32) + 0
        values = np.nan_to_num(values, nan=0, posinf=np.e, neginf=-np.e)
        angles += values
        digest = _mixed(values.view(np.uint32).astype(np.uint64)).sum()
        alignments[name] = [f"{digest:x}", float(np.cos(angles).sum()), float(np.sin(angles).sum())]
    return alignments


def _sums(column: pd.Series) -> list[float]:
    """Of its numbers, and of their sizes."""
    numbers = column.to_numpy(float, na_value=np.nan)
    numbers = numbers[np.isfinite(numbers)]
    with np.errstate(over="ignore"):
        return [float(numbers.sum()), float(np.abs(numbers).sum())]


def change_in(plain: pd.DataFrame, header: dict[str, Any], is_csv: bool) -> str | None:
    """Say how the table differs from the one that was saved, as far as its header can show that."""
    if header["format"] == 1:  # It holds no sums, and not even the number of rows.
        return "it has a value far outside its own interval" if is_csv and _has_stray_value(plain) else None
    if len(plain) != header["rows"]:
        return f"it has {plural(len(plain), 'row')}, and was saved with {header['rows']:,}"
    for name, (total, size) in header["sums"].items():
        slack = _ROUNDING * size if plain[name].dtype.kind == "f" else 0
        if math.isfinite(size) and abs(_sums(plain[name])[0] - total) > slack + 1e-14 * size:
            return f"column {name!r} has changed since it was saved"
    for name in _columns_out_of_line(plain, header):
        return f"column {name!r} has changed since it was saved, or it or another was sorted alone"
    return None


def _has_stray_value(plain: pd.DataFrame) -> bool:
    """Tell whether a summary has a value such as 6.948 that a spreadsheet has read as 6948."""
    if not {"value", "low", "high"} <= set(plain.select_dtypes("number")):
        return False
    return bool((plain["value"].abs() > 100 * plain[["low", "high"]].abs().max(axis=1)).any())


def _columns_out_of_line(plain: pd.DataFrame, header: dict[str, Any]) -> Iterator[str]:
    """Files of format 2 have no digests, and those of version 0.3 have no alignments."""
    saved_digests = header.get("digests", {})
    digests, row_hashes = _digests(plain[list(saved_digests)])
    yield from (name for name in digests if digests[name] != saved_digests[name])
    if "alignments" not in header:
        return
    slack = 1e-12 * len(plain)  # Sums differ a little with the order of their terms.
    for name, (digest, *point) in _alignments(plain, header["sums"], row_hashes).items():
        saved_digest, *saved_point = header["alignments"][name]
        if digest != saved_digest:
            slack += _ROUNDING * len(plain)
        if math.dist(point, saved_point) > slack:
            yield name
