"""Fonts for users' text on paper and in figures, where a letter that no font has would be drawn as a box."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from simlib.core.inputs.checks import warn_user

TYPEFACE = "DejaVu Sans"  # matplotlib brings it.

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
# These families claim to have letters, but draw other signs for them.
_SYMBOL_FAMILIES = re.compile(r"\.?Last ?Resort|cm[a-z]+10|STIXNon")


class Font(NamedTuple):
    family: str
    path: str
    number: int = 0  # This is its place in a file of several fonts.


class Lettering(NamedTuple):
    """The font families for a text, in the order to try them, and substitutes for letters that none has."""

    families: list[str]
    substitutes: Mapping[int, str]  # They are keyed by code point.

    def apply(self, text: str) -> str:
        """Return the text with only such characters as these families can show."""
        return replace_unprintable(text).translate(self.substitutes)


def replace_unprintable(text: str) -> str:
    """Replace the characters that XML or UTF-8 cannot hold."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def choose_lettering(text: str, fonts: Iterable[Font]) -> Lettering:
    """Choose among these fonts for a text, and warn if a letter is in none. ASCII text opens no font."""
    families = [TYPEFACE]
    missing = {ord(letter) for letter in replace_unprintable(text) if letter > "~"}
    if not missing:
        return Lettering(families, {})

    for font in sorted(fonts, key=lambda font: (font.family != TYPEFACE, font)):
        if covered := missing & _code_points(font):
            missing -= covered
            if font.family not in families:
                families.append(font.family)
        if not missing:
            break

    substitutes = {code: f"[U+{code:04X}]" for code in sorted(missing)}
    if missing:
        code = min(missing)
        warn_user(
            f"no font on this computer has {chr(code)!r}, so it is written as {substitutes[code]}, and"
            " likewise any other such letter. Install a font that has it, such as one of the Noto family."
        )
    return Lettering(families, substitutes)


@cache
def _code_points(font: Font) -> frozenset[int]:
    """Return the letters that a font has. One that cannot be read has none."""
    from fontTools.ttLib import TTFont, TTLibError  # It is slow to import.

    if _SYMBOL_FAMILIES.match(font.family):
        return frozenset()
    try:
        with TTFont(font.path, fontNumber=font.number, lazy=True) as file:
            return frozenset(file.getBestCmap() or ())
    except (OSError, TTLibError):
        return frozenset()
