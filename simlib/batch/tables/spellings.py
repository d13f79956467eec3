"""Numbers and truth values as spreadsheets spell them, in any locale.

A mark is a point or a comma within a number. It may be a decimal mark, or stand between thousands.
"""

import re

import numpy as np
import pandas as pd

TRUE_WORDS = (
    "true",
    "1",
    "yes",
    "wahr",
    "vrai",
    "verdadero",
    "vero",
    "verdadeiro",
    "waar",
    "prawda",
    "sant",
    "sand",
)
FALSE_WORDS = ("false", "0", "no", "falsch", "faux", "falso", "onwaar", "fałsz", "falskt", "falsk")
TRUTH_OF_WORD = dict.fromkeys(TRUE_WORDS, True) | dict.fromkeys(FALSE_WORDS, False)

THOUSANDS_SPACE = re.compile(r"(?<=\d)[\s'’](?=\d{3})")  # An apostrophe serves as one too.

# A number such as 1.234 or 1,234, which has two readings.
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[.,])\d{3}")

# A number such as 1,234,567.89, with one mark between its thousands, and the other before any decimals.
_GROUPED = re.compile(
    r"(?P<whole>[+-]?[1-9]\d{0,2}(?P<mark>[.,])\d{3}(?:(?P=mark)\d{3})*)"
    r"(?:(?!(?P=mark))[.,](?P<decimals>\d+))?"
)

_LAST_MARK = re.compile(r".*(?P<mark>[.,])\d+(?:[eE][+-]?\d+)?")

_CELLS_TO_INSPECT = 1_000  # So many distinct cells of a column are searched for its decimal mark.
_TOO_MANY_DIGITS = 1e15  # A spreadsheet keeps only 15 digits.


def decimal_marks(cells: pd.Series) -> set[str]:
    """Return the marks that these cells show, beyond doubt, to be decimal."""
    marks = set()
    for cell in cells.dropna().unique()[:_CELLS_TO_INSPECT]:
        last_mark = _LAST_MARK.fullmatch(cell.strip())
        grouped = _GROUPED.fullmatch(cell)
        may_be_whole = grouped is not None and grouped["decimals"] is None
        if last_mark and not may_be_whole:
            marks.add(last_mark["mark"])
    return marks


def parse_number(cell: str, marks: set[str], whole: bool) -> int | float:
    """Return the number in a cell, or raise a ValueError whose message is to follow the cell's text.

    `marks` are the decimal marks of the rest of the file. `whole` says that the column holds integers.
    """
    if whole and cell.isdecimal():  # This case must be quick, since each of a million games has a number.
        return int(cell)

    text = _to_python_spelling(cell, marks, whole)
    if whole and re.fullmatch(r"[+-]?\d+", text):
        return int(text)
    try:
        value = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        raise ValueError("is not a number") from None
    if not whole:
        return value

    if not value.is_integer():
        raise ValueError("is not a whole number")
    if abs(value) >= _TOO_MANY_DIGITS:
        raise ValueError("has lost its last digits, since a spreadsheet keeps only 15")
    return int(value)


def _to_python_spelling(cell: str, marks: set[str], whole: bool) -> str:
    """Return a number's text with nothing between its thousands, and a point as its decimal mark."""
    text = THOUSANDS_SPACE.sub("", cell).replace("−", "-")
    ambiguous = _AMBIGUOUS.fullmatch(text)
    if ambiguous and _is_decimal_mark(text, ambiguous["mark"], marks, whole):
        return text.replace(",", ".")

    grouped = _GROUPED.fullmatch(text)
    if not grouped:
        return text.replace(",", ".")
    digits = grouped["whole"].replace(grouped["mark"], "")
    return f"{digits}.{grouped['decimals']}" if grouped["decimals"] else digits


def _is_decimal_mark(text: str, mark: str, marks: set[str], whole: bool) -> bool:
    """Tell whether the mark in an ambiguous number is decimal, by the `marks` of the rest of the file."""
    if whole:
        return text.endswith("000") and marks == {mark}
    if marks:
        return mark in marks
    if mark == ",":
        raise ValueError("may have a decimal comma or a thousands comma, and no other number says which")
    return True


def spell_unambiguously(numbers: pd.Series) -> pd.Series:
    """Return floats as text. 6.948 becomes 6.9480, or a spreadsheet with decimal commas would read 6948."""
    values = numbers.to_numpy(numbers.dtype.type, na_value=np.nan)
    text = pd.Series(values.astype(str), numbers.index, object)
    is_ambiguous = text.str.fullmatch(r"-?\d{1,3}\.\d{3}")
    return text.mask(is_ambiguous, text + "0").mask(numbers.isna())
