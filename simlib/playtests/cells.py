"""What people write in a cell of their notes.

The functions take text that `normalise` has returned. Each `parse_` function returns the cell's value, or
raises a ValueError whose message goes on from the cell, as in "is not a number".
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from simlib.batch.tables import spellings
from simlib.core.inputs.checks import ORDINALS
from simlib.playtests.headings import MINUTES_AND_SECONDS

MAX_PLAYERS = 4

# This is the unit of a column of minutes in which some cell can only be hours, minutes and seconds.
MINUTES_OR_HMS = "minutes, or h:mm:ss"

_BLANK = re.compile(r"[-–—?.]*|n/?a|nan|unknown|not (?:noted|counted|timed)")
_ROUGHLY = re.compile(r"^(?:~|≈|ca\b\.?|c\.|approx\.?|about|around|etwa)\s*")
_YES = (*spellings.TRUE_WORDS, "y", "x", "ja", "✓")
_NO = (*spellings.FALSE_WORDS, "n", "nein")

_GIVING_UP = re.compile(
    r"\b(?:g[ai]ven? up|abandoned|aborted|unfinished|(?:not|did not|didn['’]t)"
    r" finish(?:ed)?|dnf|abgebrochen|aufgegeben)\b"
)
_PLAINLY_GIVING_UP = re.compile(r"\b(?:gave|given) up\b")
_DENIAL = re.compile(r"\b(?:not|never|nobody|no one|almost|nearly|wanted to|nicht|fast)\b|n['’]t")

# These are the words that may stand in place of a winner.
NOBODY = re.compile(r"none|nobody|no[ -]one|no winner|(?:the )?frog|niemand|keiner")
STOPPED = re.compile(r"quit|stopped")
_EVERYBODY = re.compile(r"all|both|every(?:body|one)|alle|beide")

_NUMBER = r"\d+(?:[.,]\d+)*(?:e[+-]?\d\d?)?"
_NEGATIVE = re.compile(r"[-−]\d")
_COUNT_UNITS = {
    "players": "players?|p|children|kids|spieler",
    "turns": "turns?|züge",
    "rounds": "rounds?|runden?",
    "captures": "captures?|bees?|x|times",
    "score": "points?|pts?|punkte?|/ ?10",
}

# A clock is a length with colons, such as 12:30 or 1:05:30 h.
_CLOCK = re.compile(
    r"(?P<first>\d{1,6}):(?P<second>[0-5]\d)(?::(?P<third>[0-5]\d)(?:\.\d+)?)?"
    r"(?: ?(?P<unit>h|mins?|minutes))?"
)
_UNLIKELY_HOURS = 3  # A clock is read as so many hours or more only if it cannot mean minutes.
_LENGTH_IN_WORDS = re.compile(
    rf"(?:({_NUMBER}) ?(?:h|hrs?|hours?|std)\.? ?)?"
    rf"(?:({_NUMBER}) ?(?:m|mins?|minutes?|minuten|['’]|$)\.? ?)?"
    rf"(?:({_NUMBER}) ?(?:s|secs?|seconds?|sek|[\"”]|$)\.?)?"
)
_MOST_LETTERS_OF_LENGTH = 40  # That pattern is slow on a long run of digits.


def normalise(cell: str) -> str:
    """Return the cell in small letters and with no "about". It is empty if it says that nothing was noted."""
    text = " ".join(cell.lower().split())
    text = _ROUGHLY.sub("", text)
    text = spellings.THOUSANDS_SPACE.sub("", text)
    return "" if _BLANK.fullmatch(text) else text


def parse_yes_or_no(text: str) -> bool:
    if text not in (*_YES, *_NO):
        raise ValueError("is neither yes nor no")
    return text in _YES


# Giving up


def mentions_giving_up(text: str) -> bool:
    return bool(_GIVING_UP.search(text))


def without_giving_up(text: str) -> str:
    """Return what is left of "87 (gave up)" or "gave up after 20 min"."""
    rest = _GIVING_UP.sub("", text).strip(" ()[],;:!.-–")
    return re.sub(r"^(?:after|at|in|nach) ", "", rest)


def surely_gives_up(text: str, is_beside_result: bool) -> bool:
    """Return whether text that mentions giving up can mean nothing else.

    "Nearly gave up" can. So can "abandoned a bee", as a remark beside a winner or a score.
    """
    if _DENIAL.search(_GIVING_UP.sub("", text)):
        return False
    return not is_beside_result or bool(_PLAINLY_GIVING_UP.search(text))


# Counts


def has_unit(text: str, column: str) -> bool:
    """Return whether the text is a number with this column's unit after it, such as "20 rounds"."""
    return bool(re.fullmatch(rf"{_NUMBER} ?(?:{_COUNT_UNITS[column]})", text))


def parse_count(text: str, column: str) -> float:
    """Return the number in a cell of this column. It may be a fraction, as in a row of means."""
    if column == "score" and _NEGATIVE.match(text):  # A bonus can take a score below zero.
        return -parse_count(text[1:], column)
    match = re.fullmatch(rf"({_NUMBER}) ?(?:{_COUNT_UNITS[column]})?\.?", text)
    if not match:
        raise ValueError(_why_no_number(text))
    number = match[1]
    has_thousands_mark = bool(re.fullmatch(r"[1-9]\d*[.,]\d{3}", number))
    return spellings.parse_number(number, set(), whole=has_thousands_mark)


def _why_no_number(text: str) -> str:
    if re.match(r"\d{4}-\d\d-\d\d|\d+[./]\d+[./]\d+", text):
        return "is a date. A spreadsheet may have made it from a number"
    if re.match(rf"{_NUMBER} ?(?:-|–|to|or|/) ?\d", text):
        return "is more than one number"
    if _NEGATIVE.match(text):
        return "is below zero"
    return "is not a number"


# Lengths of time


def is_surely_hms(text: str) -> bool:
    """Return whether a cell can only be hours, minutes and seconds, as 0:25:00, 1:05:30 and 1:05:00 h can."""
    clock = _CLOCK.fullmatch(text)
    if not clock or not clock["third"]:
        return False
    return int(clock["first"]) == 0 or clock["third"] != "00" or clock["unit"] == "h"


def parse_minutes(text: str, unit: str, decimal_marks: set[str]) -> float:
    """Return a length in minutes, given its column's unit and the decimal marks that the column uses."""
    if clock := _CLOCK.fullmatch(text):
        return _minutes_of_clock(clock, unit)
    if len(text) > _MOST_LETTERS_OF_LENGTH:
        raise ValueError("is not a number")

    if re.fullmatch(_NUMBER, text):
        number = spellings.parse_number(text, decimal_marks, whole=False)
        if unit == "hours":
            return 60 * number
        if unit == "seconds":
            return number / 60
        return number

    length = _LENGTH_IN_WORDS.fullmatch(text)
    if not length:
        raise ValueError(_why_no_number(text))
    parts = length.groups(default="0")
    hours, minutes, seconds = (spellings.parse_number(part, decimal_marks, whole=False) for part in parts)
    return 60 * hours + minutes + seconds / 60


def _minutes_of_clock(clock: re.Match[str], unit: str) -> float:
    first = int(clock["first"])
    second = int(clock["second"])
    if clock["third"]:
        return _minutes_of_three_parts(first, second, int(clock["third"]), unit)
    if clock["unit"]:  # The cell's own unit goes before its column's.
        unit = "hours" if clock["unit"] == "h" else MINUTES_AND_SECONDS
    return _minutes_of_two_parts(first, second, unit)


def _minutes_of_two_parts(first: int, second: int, unit: str) -> float:
    """Read a clock such as 12:30, which is minutes and seconds unless the unit says otherwise."""
    if unit.startswith("hours"):
        return 60 * first + second
    if unit.endswith("seconds") or first >= _UNLIKELY_HOURS:
        return first + second / 60
    if first == 0:  # No game is over in under a minute.
        return second
    raise ValueError(f"may be {60 * first + second} minutes, or {first} min {second} s: write which")


def _minutes_of_three_parts(first: int, second: int, third: int, unit: str) -> float:
    """Read a clock such as 0:12:30. One that ends in :00 may be what a spreadsheet made of a typed 12:30."""
    may_be_typed_mm_ss = first > 0 and third == 0
    column_has_hours = unit.startswith("hours") or (unit == MINUTES_OR_HMS and first < _UNLIKELY_HOURS)
    if column_has_hours or not may_be_typed_mm_ss:
        return 60 * first + second + third / 60
    if unit == MINUTES_AND_SECONDS:
        return first + second / 60
    headings = '"Time (h:mm)"' if unit == MINUTES_OR_HMS else '"Time (h:mm)" or "Time (mm:ss)"'
    raise ValueError(
        f"may be {60 * first + second:,} minutes, or {first} min {second} s: write which, or head the column"
        f" {headings}"
    )


# Winners


class Winner(NamedTuple):
    """A winner, who is known either by seat or by colour. Both count from 0."""

    seat: int | None = None
    colour: int | None = None


def parse_winner(text: str, colours: Sequence[str]) -> Winner:
    name = re.sub(r"^(?:the |player ?|seat |spieler |p(?=\d)|#)|(?: player| wins| won|\.)$", "", text)
    if name in colours:
        return Winner(colour=colours.index(name))
    if name.replace("gray", "grey") in colours:
        return Winner(colour=colours.index("grey"))
    if name in ORDINALS:
        return Winner(seat=ORDINALS.index(name))
    if number := re.fullmatch(r"([1-4])(?:st|nd|rd|th|[.,]0+)?", name):
        return Winner(seat=int(number[1]) - 1)
    if name == "0":
        raise ValueError("is no player: they count from 1, who starts")
    raise ValueError(f"is neither a player from 1 to 4 nor one of the colours {', '.join(colours)}")


def parse_shared_win(text: str, colours: Sequence[str]) -> list[int] | None:
    """Return the seats in "1 and 3", or every seat for "all". Return None if it tells of no shared win."""
    if _EVERYBODY.fullmatch(text):
        return list(range(MAX_PLAYERS))
    names = re.split(r" ?[&+] ?|,? (?:and|und) |, ", text)
    if len(names) < 2:
        return None
    seats = {parse_winner(name, colours).seat for name in names}
    if None in seats or len(seats) < len(names):
        raise ValueError('may be a shared win: give each player once, by number, as in "1 and 3"')
    return [seat for seat in range(MAX_PLAYERS) if seat in seats]
