"""Numbers and truth values as spreadsheets spell them, in any locale."""

import re

import numpy as np
import pandas as pd

TRUE = (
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
FALSE = ("false", "0", "no", "falsch", "faux", "falso", "onwaar", "fałsz", "falskt", "falsk")
TRUTH = dict.fromkeys(TRUE, True) | dict.fromkeys(FALSE, False)

SPACES = re.compile(r"(?<=\d)[\s'’](?=\d{3})")  # Between thousands.
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")  # 1.234 and 1,234 each have two readings.
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}(?:([.,])\d{3})(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")


def decimal_marks(cells: pd.Series) -> set[str]:
    """The marks that these cells show, beyond doubt, to be decimal."""
    marks = set()
    for cell in cells.dropna().unique()[:1_000]:
        found = re.fullmatch(r".*([.,])\d+(?:[eE][+-]?\d+)?", cell.strip())
        grouped = _GROUPED.fullmatch(cell)
        if found and not (grouped and grouped[3] is None):
            marks.add(found[1])
    return marks


def number(cell: str, marks: set[str], whole: bool) -> int | float:
    """`marks` are the decimal marks of the rest of the file. `whole` says that the column holds integers."""
    if whole and cell.isdecimal():  # Quickly, since each of a million games has a number of its own.
        return int(cell)
    text = SPACES.sub("", cell).replace("−", "-")
    if (either := _EITHER.fullmatch(text)) and _is_decimal(text, either[1], marks, whole):
        text = text.replace(",", ".")
    elif grouped := _GROUPED.fullmatch(text):
        text = grouped[1].replace(grouped[2], "") + (f".{grouped[3]}" if grouped[3] else "")
    else:
        text = text.replace(",", ".")
    if whole and re.fullmatch(r"[+-]?\d+", text):
        return int(text)
    try:
        value = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        raise ValueError("is not a number") from None
    if whole and not value.is_integer():
        raise ValueError("is not a whole number")
    if whole and abs(value) >= 1e15:
        raise ValueError("has lost its last digits, since a spreadsheet keeps only 15")
    return int(value) if whole else value


def _is_decimal(text: str, mark: str, marks: set[str], whole: bool) -> bool:
    if whole:
        return text.endswith("000") and marks == {mark}
    if not marks and mark == ",":
        raise ValueError("may have a decimal comma or a thousands comma, and no other number says which")
    return mark in marks or not marks


def unmistakable(numbers: pd.Series) -> pd.Series:
    """As text. 6.948 becomes 6.9480, or a spreadsheet with decimal commas would read it as 6948."""
    text = pd.Series(numbers.to_numpy(numbers.dtype.type, na_value=np.nan).astype(str), numbers.index, object)
    return text.mask(text.str.fullmatch(r"-?\d{1,3}\.\d{3}"), text + "0").mask(numbers.isna())
