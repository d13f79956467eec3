"""What people write in a cell of their notes. Each reader gives the value, or a ValueError with the cause."""

import re
from collections.abc import Sequence

from simlib.batch.tables import spellings
from simlib.core.inputs.checks import ORDINALS

_BLANK = re.compile(r"[-–—?.]*|n/?a|nan|unknown|not (?:noted|counted|timed)")
_GIVEN_UP = re.compile(
    r"\b(?:g[ai]ven? up|abandoned|aborted|unfinished|(?:not|did not|didn['’]t)"
    r" finish(?:ed)?|dnf|abgebrochen|aufgegeben)\b"
)
_GAVE_UP = re.compile(r"\b(?:gave|given) up\b")
_DENIED = re.compile(r"\b(?:not|never|nobody|no one|almost|nearly|wanted to|nicht|fast)\b|n['’]t")
NOBODY = re.compile(r"none|nobody|no[ -]one|no winner|(?:the )?frog|niemand|keiner")
_EVERYBODY = re.compile(r"all|both|every(?:body|one)|alle|beide")
STOPPED = re.compile(r"quit|stopped")
_ROUGHLY = re.compile(r"^(?:~|≈|ca\b\.?|c\.|approx\.?|about|around|etwa)\s*")
_NUMBER = r"\d+(?:[.,]\d+)*(?:e[+-]?\d\d?)?"
_CLOCK = re.compile(r"(\d{1,6}):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?(?: ?(h|mins?|minutes))?")
_CLOCK_UNITS = {"h": "hours"} | dict.fromkeys(("min", "mins", "minutes"), "minutes and seconds")
_MOST_HOURS = 3  # A clock is read as so many hours or more only if it cannot mean minutes.
_DURATION = re.compile(
    rf"(?:({_NUMBER}) ?(?:h|hrs?|hours?|std)\.? ?)?"
    rf"(?:({_NUMBER}) ?(?:m|mins?|minutes?|minuten|['’]|$)\.? ?)?"
    rf"(?:({_NUMBER}) ?(?:s|secs?|seconds?|sek|[\"”]|$)\.?)?"
)
_UNITS = {
    "players": "players?|p|children|kids|spieler",
    "turns": "turns?|züge",
    "rounds": "rounds?|runden?",
    "captures": "captures?|bees?|x|times",
    "score": "points?|pts?|punkte?|/ ?10",
}
DURATIONS = "minutes, or h:mm:ss"
_YES, _NO = (*spellings.TRUE, "y", "x", "ja", "✓"), (*spellings.FALSE, "n", "nein")


def tidied(cell: str) -> str:
    """In small letters, and empty if it only says that nothing was noted."""
    text = spellings.SPACES.sub("", _ROUGHLY.sub("", " ".join(cell.lower().split())))
    return "" if _BLANK.fullmatch(text) else text


def without_giving_up(text: str) -> str:
    """Return what is left of "87 (gave up)" or "gave up after 20 min"."""
    return re.sub(r"^(?:after|at|in|nach) ", "", _GIVEN_UP.sub("", text).strip(" ()[],;:!.-–"))


def mentions_giving_up(text: str) -> bool:
    return bool(_GIVEN_UP.search(text))


def surely_gives_up(text: str, has_result: bool) -> bool:
    """Say whether text that mentions giving up can mean nothing else.

    "Nearly gave up" can. So can "abandoned a bee", in a game that has a winner or a score.
    """
    if _DENIED.search(_GIVEN_UP.sub("", text)):
        return False
    return not has_result or bool(_GAVE_UP.search(text))


def truth(text: str) -> bool:
    if text not in (*_YES, *_NO):
        raise ValueError("is neither yes nor no")
    return text in _YES


def is_in(unit: str, text: str) -> bool:
    return bool(re.fullmatch(rf"{_NUMBER} ?(?:{_UNITS[unit]})", text))


def count(column: str, text: str) -> float:
    """It may be a fraction, as in a row of means. A bonus can take a score below zero."""
    if column == "score" and re.match(r"[-−]\d", text):
        return -count(column, text[1:])
    if not (found := re.fullmatch(rf"({_NUMBER}) ?(?:{_UNITS[column]})?\.?", text)):
        raise ValueError(_why_no_number(text))
    return spellings.number(found[1], set(), whole=bool(re.fullmatch(r"[1-9]\d*[.,]\d{3}", found[1])))


def are_durations(column: Sequence[str]) -> bool:
    """Say whether a cell can only be hours, minutes and seconds, as 0:25:00, 1:05:30 and 1:05:00 h can."""
    clocks = [clock for clock in map(_CLOCK.fullmatch, column) if clock and clock[3]]
    return any(int(clock[1]) == 0 or clock[3] != "00" or clock[4] == "h" for clock in clocks)


def minutes(text: str, unit: str, marks: set[str]) -> float:
    """`unit` is that of the column, and `marks` are the decimal marks of the rest of it."""
    if clock := _CLOCK.fullmatch(text):
        first, second = int(clock[1]), int(clock[2])
        if clock[3]:
            return _from_three_parts(first, second, int(clock[3]), unit)
        return _from_two_parts(first, second, _CLOCK_UNITS.get(clock[4], unit))
    if len(text) > 40:  # The patterns below are slow on a long run of digits.
        raise ValueError("is not a number")
    if re.fullmatch(_NUMBER, text):
        number = spellings.number(text, marks, whole=False)
        return 60 * number if unit == "hours" else number / 60 if unit == "seconds" else number
    if not (parts := _DURATION.fullmatch(text)):
        raise ValueError(_why_no_number(text))
    hours, whole, seconds = (spellings.number(part or "0", marks, whole=False) for part in parts.groups())
    return 60 * hours + whole + seconds / 60


def _from_two_parts(first: int, second: int, unit: str) -> float:
    """Read a length such as 12:30, which is minutes and seconds unless the unit says otherwise."""
    if unit.startswith("hours"):
        return 60 * first + second
    if unit.endswith("seconds") or first >= _MOST_HOURS:
        return first + second / 60
    if first == 0:  # No game is over in under a minute.
        return second
    raise ValueError(f"may be {60 * first + second} minutes, or {first} min {second} s: write which")


def _from_three_parts(first: int, second: int, third: int, unit: str) -> float:
    """Read a length such as 0:12:30. One that ends in :00 may be what a spreadsheet made of a typed 12:30."""
    if third or first == 0 or unit.startswith("hours") or (unit == DURATIONS and first < _MOST_HOURS):
        return 60 * first + second + third / 60
    if unit == "minutes and seconds":
        return first + second / 60
    headings = '"Time (h:mm)"' if unit == DURATIONS else '"Time (h:mm)" or "Time (mm:ss)"'
    raise ValueError(
        f"may be {60 * first + second:,} minutes, or {first} min {second} s: write which, or head the column"
        f" {headings}"
    )


def _why_no_number(text: str) -> str:
    if re.match(r"\d{4}-\d\d-\d\d|\d+[./]\d+[./]\d+", text):
        return "is a date. A spreadsheet may have made it from a number"
    if re.match(rf"{_NUMBER} ?(?:-|–|to|or|/) ?\d", text):
        return "is more than one number"
    return "is below zero" if re.match(r"[-−]\d", text) else "is not a number"


def sharers(text: str, colours: Sequence[str]) -> list[int] | None:
    """The seats in "1 and 3", or all four for "all". None if it tells of no shared win."""
    if _EVERYBODY.fullmatch(text):
        return list(range(4))
    if len(names := re.split(r" ?[&+] ?|,? (?:and|und) |, ", text)) < 2:
        return None
    seats = {winner(name, colours)[0] for name in names}
    if None in seats or len(seats) < len(names):
        raise ValueError('may be a shared win: give each player once, by number, as in "1 and 3"')
    return [seat for seat in range(4) if seat in seats]


def winner(text: str, colours: Sequence[str]) -> tuple[int | None, int | None]:
    """A seat from 0, or else a colour's number."""
    name = re.sub(r"^(?:the |player ?|seat |spieler |p(?=\d)|#)|(?: player| wins| won|\.)$", "", text)
    if name.replace("gray", "grey") in colours or name in colours:
        return None, colours.index(name if name in colours else "grey")
    if name in ORDINALS:
        return ORDINALS.index(name), None
    if found := re.fullmatch(r"([1-4])(?:st|nd|rd|th|[.,]0+)?", name):
        return int(found[1]) - 1, None
    if name == "0":
        raise ValueError("is no player: they count from 1, who starts")
    raise ValueError(f"is neither a player from 1 to 4 nor one of the colours {', '.join(colours)}")
