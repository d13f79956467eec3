"""Digests, which tell whether a file still holds the table that was saved.

Sorting the rows is no change, and nor is a spreadsheet's rounding of floats. A header has four keys for this:

    rows        The number of rows.
    sums        For each column of floats, the sum of its values and the sum of their sizes.
    digests     For each column, a digest of it together with the columns before it.
    alignments  For each column of floats, numbers that tie its values to their rows.

Digests cannot tell whether a changed table makes sense, which is the job of `row_checks`.
"""

import json
import math
import zlib
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.core.inputs.checks import plural

Hashes = NDArray[np.uint64]

_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # It is 2**64 divided by the golden ratio.
_SPREADSHEET_ROUNDING = 1e-5  # A spreadsheet saves a small fraction with six digits.

# Sums differ a little with the order of their terms.
_SUM_ERROR = 1e-14  # This is a share of the sum of the values' sizes.
_ALIGNMENT_ERROR = 1e-12  # This is an amount for each row.


class _Alignment(NamedTuple):
    """The numbers that tie a column of floats to its rows. See `_alignments`."""

    digest: str
    cosine_sum: float
    sine_sum: float


def table_digests(plain: pd.DataFrame) -> dict[str, Any]:
    """Return the keys of a header that show a change. None of them depends on the order of the rows."""
    digests, row_hashes = _column_digests(plain)
    sums = {name: _sums(column) for name, column in plain.items() if column.dtype.kind == "f"}
    alignments = {name: list(alignment) for name, alignment in _alignments(plain, sums, row_hashes).items()}
    return {"rows": len(plain), "sums": sums, "digests": digests, "alignments": alignments}


def find_change(plain: pd.DataFrame, header: dict[str, Any]) -> str | None:
    """Say how a table differs from the one that was saved with this header. Return None if it does not."""
    if len(plain) != header["rows"]:
        return f"it has {plural(len(plain), 'row')}, and was saved with {header['rows']:,}"

    for name, (saved_total, saved_size) in header["sums"].items():
        if _has_sum_changed(plain[name], saved_total, saved_size):
            return f"column {name!r} has changed since it was saved"

    name = _first_column_out_of_line(plain, header)
    if name is not None:
        return f"column {name!r} has changed since it was saved, or it or another was sorted alone"
    return None


def header_checksum(header: dict[str, Any]) -> int:
    """Return the checksum of a Parquet file's header, since Parquet's own checksums cover only the data."""
    return zlib.crc32(json.dumps(header, sort_keys=True).encode())


def pop_checksum(header: dict[str, Any]) -> None:
    """Take the checksum out of a Parquet file's header, and refuse the header if the two do not match."""
    saved_checksum = header.pop("checksum")
    if saved_checksum != header_checksum(header):
        raise ValueError("its set-up is damaged: the checksum is wrong")


def _has_sum_changed(column: pd.Series, saved_total: float, saved_size: float) -> bool:
    if not math.isfinite(saved_size):
        return False  # The sum overflowed, and shows nothing.
    rounding = _SPREADSHEET_ROUNDING * saved_size if column.dtype.kind == "f" else 0
    total, _ = _sums(column)
    return abs(total - saved_total) > rounding + _SUM_ERROR * saved_size


def _first_column_out_of_line(plain: pd.DataFrame, header: dict[str, Any]) -> str | None:
    """Return the name of the first column whose digest, or else whose alignment, is not the saved one."""
    saved_digests = header["digests"]
    digests, row_hashes = _column_digests(plain[list(saved_digests)])
    for name, digest in digests.items():
        if digest != saved_digests[name]:
            return name

    if not header["alignments"]:
        return None
    tolerance = _ALIGNMENT_ERROR * len(plain)
    for name, alignment in _alignments(plain, header["sums"], row_hashes).items():
        saved = _Alignment(*header["alignments"][name])
        if alignment.digest != saved.digest:
            # The column may have been rounded, which moves its own sums and those of all later columns.
            tolerance += _SPREADSHEET_ROUNDING * len(plain)
        distance = math.dist((alignment.cosine_sum, alignment.sine_sum), (saved.cosine_sum, saved.sine_sum))
        if distance > tolerance:
            return name
    return None


def _sums(column: pd.Series) -> list[float]:
    """Return the sum of a column's finite values, and the sum of their sizes."""
    values = column.to_numpy(float, na_value=np.nan)
    values = values[np.isfinite(values)]
    with np.errstate(over="ignore"):
        return [float(values.sum()), float(np.abs(values).sum())]


def _column_digests(plain: pd.DataFrame) -> tuple[dict[str, str], Hashes]:
    """Return a digest of each column, and a hash of each row.

    A column's digest takes in the columns before it, so that a column that was sorted alone shows too.
    """
    digests = {}
    row_hashes = np.zeros(len(plain), np.uint64)
    for name, column in plain.items():
        row_hashes = _scramble(row_hashes + _cell_hashes(column))
        digests[name] = f"{row_hashes.sum():x}"
    return digests, row_hashes


def _cell_hashes(column: pd.Series) -> Hashes:
    """Return a number for each cell. Spreadsheets round floats, so for those only the gaps count."""
    if column.dtype.kind == "f":
        column = column.isna()
    if column.dtype.kind in "iu":
        numbers = column.to_numpy(column.dtype.type, na_value=0).astype(np.uint64)
        return numbers + _HASH_MULTIPLIER * column.isna().to_numpy()

    codes, distinct_values = pd.factorize(column)
    hashes = [zlib.crc32(str(value).encode()) + 1 for value in distinct_values]
    hashes.append(0)  # A missing value has the code -1, which picks this last hash.
    return np.array(hashes, np.uint64)[codes]


def _scramble(numbers: Hashes) -> Hashes:
    """Hash each number, with two rounds of multiplying and shifting."""
    for round_number in (0, 1):
        numbers = (numbers + np.uint64(round_number)) * _HASH_MULTIPLIER
        numbers ^= numbers >> np.uint64(32)
    return numbers


def _alignments(
    plain: pd.DataFrame, sums: dict[str, list[float]], row_hashes: Hashes
) -> dict[str, _Alignment]:
    """Tie each column of floats to the rest of its rows, in a way that rounding changes only a little.

    Each row has an angle. It starts from the row's hash, and each float in turn adds to it. After each
    column, the cosines and the sines of the angles are summed. A digest of the column's own values stands
    with these two sums, and tells whether it has been rounded.
    """
    angles = row_hashes * (2 * np.pi / 2**64)
    alignments = {}
    for index, (name, (_, total_size)) in enumerate(sums.items()):
        mean_size = total_size / max(len(plain), 1)
        # The columns have different weights, so that two of them cannot make up for each other.
        weight = 2 - 1 / (index + 1) ** 0.5
        unit = (mean_size * weight) or 1
        values = _to_angles(plain[name], unit)
        angles += values
        digest = _scramble(values.view(np.uint32).astype(np.uint64)).sum()
        alignments[name] = _Alignment(f"{digest:x}", float(np.cos(angles).sum()), float(np.sin(angles).sum()))
    return alignments


def _to_angles(column: pd.Series, unit: float) -> NDArray[np.float32]:
    """Return a column's values in so large a unit, with a finite stand-in for each that is not finite."""
    with np.errstate(over="ignore", invalid="ignore"):
        values = column.to_numpy(float, na_value=np.nan) / unit
        # Seven digits are kept, so that a spreadsheet which keeps 15 changes nothing. Adding 0 mends -0.
        values = values.astype(np.float32) + 0
    return np.nan_to_num(values, nan=0, posinf=np.e, neginf=-np.e)
