"""Numbers as people type them, in a box or after a flag."""

import re
from typing import Any

_WHOLE_NUMBER = re.compile(r"-?(\d{1,30}|\d{1,3}([,_ ]\d{3}){1,9})")  # It matches 20000 and 20,000.
_DECIMAL_NUMBER = re.compile(r"\d*\.\d+")


def parse_typed_number(text: Any) -> Any:
    """Return the number that the text means, or None if it is blank.

    Anything else is passed on, so that a check can refuse it under its field's name.
    """
    if not isinstance(text, str):
        return text
    text = text.strip()
    if not text:
        return None
    if _WHOLE_NUMBER.fullmatch(text):
        return int(re.sub("[,_ ]", "", text))
    if _DECIMAL_NUMBER.fullmatch(text):
        return float(text)
    return text


def parse_typed_numbers(text: str) -> list[Any] | None:
    """Return the numbers in a text that has commas or spaces between them, or None if it is blank."""
    words = text.replace(",", " ").split()
    return [parse_typed_number(word) for word in words] or None
