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
_DENIED = re.compile(r"\b(?:not|never|nobody|no one|almost|nearly|wanted to|nicht|fast)\b|n['’]t")
NOBODY = re.compile(r"none|nobody|no[ -]one|no winner|(?:the )?frog|niemand|keiner")
_EVERYBODY = re.compile(r"all|both|every(?:body|one)|alle|beide")
STOPPED = re.compile(r"quit|stopped")
_ROUGHLY = re.compile(r"^(?:~|≈|ca\b\.?|c\.|approx\.?|about|around|etwa)\s*")
_NUMBER = r"\d+(?:[.,]\d+)*(?:e[+-]?\d\d?)?"
_CLOCK = re.compile(r"(\d{1,6}):([0-5]\d)(?::([0-5]\d)(?:\.\d+)?)?(?: ?(h|mins?|minutes))?")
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


def without_giving_up(text: str) -> str | None:
    """What is left of "87 (gave up)" or "gave up after 20 min", or None if it says no such thing."""
    if not _GIVEN_UP.search(text):
        return None
    return re.sub(r"^(?:after|at|in|nach) ", "", _GIVEN_UP.sub("", text).strip(" ()[],;:!.-–"))


def remark_gives_up(text: str) -> bool | None:
    """Of free text. None if it mentions giving up, but may deny it."""
    rest = without_giving_up(text)
    return False if rest is None else None if _DENIED.search(rest) else True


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
    """Whether more of its clocks begin with hours, as 0:25:00 and 1:05:30 do, than with minutes: 12:30:00."""
    clocks = [clock for clock in map(_CLOCK.fullmatch, column) if clock and clock[3]]
    with_hours = sum(not int(clock[1]) or clock[3] != "00" for clock in clocks)
    return with_hours > sum(int(clock[1]) >= 3 and clock[3] == "00" for clock in clocks)


def minutes(text: str, unit: str, marks: set[str]) -> float:
    """`unit` is that of the column, and `marks` are the decimal marks of the rest of it."""
    if clock := _CLOCK.fullmatch(text):
        has_hours = unit.startswith("hours") or (unit == DURATIONS and clock[3])
        implied = "h" if has_hours else "min" if unit.endswith("seconds") else None
        return _from_clock(*map(int, filter(None, clock.groups()[:3])), unit=clock[4] or implied)
    if len(text) > 40:  # The patterns below are slow on a long run of digits.
        raise ValueError("is not a number")
    if re.fullmatch(_NUMBER, text):
        number = spellings.number(text, marks, whole=False)
        return 60 * number if unit == "hours" else number / 60 if unit == "seconds" else number
    if not (parts := _DURATION.fullmatch(text)):
        raise ValueError(_why_no_number(text))
    hours, whole, seconds = (spellings.number(part or "0", marks, whole=False) for part in parts.groups())
    return 60 * hours + whole + seconds / 60


def _from_clock(first: int, second: int, third: int | None = None, *, unit: str | None) -> float:
    hours_first = 60 * first + second + (third or 0) / 60
    if unit == "h" or third:
        return hours_first
    if first >= 3 or (unit and third is None):  # A spreadsheet turns 12:30 into 12:30:00.
        return first + second / 60
    if first == 0:  # No game is over in under a minute.
        return hours_first
    raise ValueError(f"may be {hours_first:g} minutes, or {first} min {second} s: write which")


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
