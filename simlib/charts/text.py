"""Measuring, wrapping and wording the text on a chart."""

import textwrap

from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.textpath import text_to_path

# Font sizes are in points.
TITLE_SIZE = 12.5
PANEL_TITLE_SIZE = 10.5
LABEL_SIZE = 10
SMALL_SIZE = 8.5

LINE_HEIGHT = 0.18  # The inches that one line of a panel's title or of a row's name takes.
_POINTS_AN_INCH = 72


def text_width(text: str, size: float, *, bold: bool = False) -> float:
    """Return the width of a text's longest line, in inches."""
    font = FontProperties(size=size, weight="bold" if bold else "normal")
    # A letter that the typeface lacks is set in another font later, so a wide one stands in for it.
    glyph_of = get_font(findfont(font)).get_char_index
    text = "".join(letter if letter == "\n" or glyph_of(ord(letter)) else "W" for letter in text)
    extents = [text_to_path.get_text_width_height_descent(line, font, False) for line in text.split("\n")]
    return max(width for width, _, _ in extents) / _POINTS_AN_INCH


def wrap_text(text: str, letters: int, inches: float, size: float, *, bold: bool = False) -> list[str]:
    """Break a text into lines of at most so many letters, or fewer if those would be wider than `inches`."""
    lines = textwrap.wrap(text, letters)
    while letters > 1 and text_width("\n".join(lines), size, bold=bold) > inches:
        letters = letters * 19 // 20
        lines = textwrap.wrap(text, letters)
    return lines


def with_minus_signs(text: str) -> str:
    """Return the text with a true minus sign in place of each hyphen."""
    return text.replace("-", "−")


def format_quantity(number: float, unit: str) -> str:
    """Return such words as "1 minute" or "2.5 minutes"."""
    return f"1 {unit}" if number == 1 else f"{number:g} {unit}s"


def series_name(label: object) -> str:
    """Return the name under which a chart shows a series."""
    return "clairvoyant (sees the piles)" if label == "clairvoyant" else str(label)
