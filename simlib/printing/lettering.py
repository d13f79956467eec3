"""Users' text on paper and in figures, where a letter that no font has would be a box."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from simlib.core.inputs.checks import warn

TYPEFACE = "DejaVu Sans"  # matplotlib brings it.


class Font(NamedTuple):
    family: str
    path: str
    number: int = 0  # In a file of several.


class Lettering(NamedTuple):
    families: list[str]  # To be tried in this order.
    spelt: Mapping[int, str]  # For `str.translate`: what stands for each letter that none of them has.


def printable(text: str) -> str:
    """Without the characters that XML or UTF-8 cannot hold."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "\N{REPLACEMENT CHARACTER}", text)


def lettering(text: str, fonts: Iterable[Font]) -> Lettering:
    """How to set this text in these fonts, which are not looked at if it is all ASCII."""
    families, missing = [TYPEFACE], {ord(letter) for letter in printable(text) if letter > "~"}
    for font in sorted(fonts, key=lambda font: (font.family != TYPEFACE, font)) if missing else ():
        if missing and (found := missing & _letters(font)):
            families.append(font.family)
            missing -= found
    spelt = {code: f"[U+{code:04X}]" for code in sorted(missing)}
    if spelt:
        code = next(iter(spelt))
        warn(
            f"no font on this computer has {chr(code)!r}, so it is written as {spelt[code]}, and likewise any"
            " other such letter. Install a font that has it, such as one of the Noto family."
        )
    return Lettering(list(dict.fromkeys(families)), spelt)


@cache
def _letters(font: Font) -> frozenset[int]:
    from fontTools.ttLib import TTFont, TTLibError  # Slow to import.

    if re.match(r"\.?Last ?Resort|cm[a-z]+10|STIXNon", font.family):  # Their signs are not the letters.
        return frozenset()
    try:
        with TTFont(font.path, fontNumber=font.number, lazy=True) as file:
            return frozenset(file.getBestCmap() or ())
    except (OSError, TTLibError):
        return frozenset()
