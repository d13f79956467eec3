"""What a heading of the notes means. The patterns match small letters, with a space for any punctuation."""

import re
from typing import NamedTuple

# These are the units in which a game's length may be written.
HOURS_AND_MINUTES = "hours and minutes"
MINUTES_AND_SECONDS = "minutes and seconds"
_TIME_UNIT_PATTERNS = {
    HOURS_AND_MINUTES: "hh? mm(?: ss)?",
    MINUTES_AND_SECONDS: "mm? ss|min sec",
    "minutes": "minutes?|mins?|minuten|m",
    "seconds": "seconds?|secs?|s|sekunden|sek",
    "hours": "hours?|hrs?|h|stunden|std",
}
_TIME = "(?:game |play |playing )?(?:time|duration|length)|(?:spiel)?(?:dauer|zeit)"
_COLUMN_PATTERNS = {
    "players": "players|player count|number of players|no of players|spieler|spielerzahl",
    "winner": "winner|won by|who won|winning (?:seat|player|colou?r)|winner (?:seat|colou?r)|sieger|gewinner",
    "rounds": "rounds|total rounds|number of rounds|runden|(?:turns|length|duration) (?:in )?rounds",
    "turns": "turns|total turns|number of turns|züge|(?:length|duration) (?:in )?turns",
    "minutes": (
        "minutes|mins?|minuten|seconds|sekunden|duration|(?:spiel)?dauer"
        f"|(?:{_TIME}) (?:in )?(?:{'|'.join(_TIME_UNIT_PATTERNS.values())})"
    ),
    "captures": "captures|total captures|number of captures|bees captured|bees caught",
    "score": "score|final score|points|punkte",
    "given_up": "given up|gave up|abandoned|unfinished|abgebrochen",
}
_UNKNOWN_UNIT = r"\b(?:each|(?:per|pro|je) (?!game|spiel\b)\w+|a (?:turn|player)|ms|milli\w+|days?|tage)\b"
_MOST_LETTERS = 200  # The rest of a longer heading is ignored.


class Meaning(NamedTuple):
    """The column of our table that a heading stands for, and the unit in which its cells are written."""

    column: str
    unit: str  # It is the column's own name, unless the heading gives a unit of time.


def meaning_of(heading: str) -> Meaning | None:
    """Return what a heading means, or None if it is not one of ours.

    A remark in brackets does no harm, unless it names a unit that we do not have, such as "per turn".
    """
    all_words = _words_of(heading)
    words_before_bracket = _words_of(re.split(r"[(\[]", heading)[0])
    column = _column_called(all_words) or _column_called(words_before_bracket)
    if column is None or re.search(_UNKNOWN_UNIT, all_words):
        return None
    if column == "minutes":
        for unit, pattern in _TIME_UNIT_PATTERNS.items():
            if re.search(rf"\b(?:{pattern})\b", all_words):
                return Meaning(column, unit)
    return Meaning(column, unit=column)


def _words_of(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", heading[:_MOST_LETTERS].lower()))


def _column_called(words: str) -> str | None:
    for column, pattern in _COLUMN_PATTERNS.items():
        if re.fullmatch(pattern, words):
            return column
    return None
