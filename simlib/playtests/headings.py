"""What a heading of the notes means."""

import re
from typing import NamedTuple

_UNITS = {  # Of a game's length.
    "hours and minutes": "hh? mm(?: ss)?",
    "minutes and seconds": "mm? ss|min sec",
    "minutes": "minutes?|mins?|minuten|m",
    "seconds": "seconds?|secs?|s|sekunden|sek",
    "hours": "hours?|hrs?|h|stunden|std",
}
_LENGTH = "(?:game |play |playing )?(?:time|duration|length)|(?:spiel)?(?:dauer|zeit)"
_NAMES = {
    "players": "players|player count|number of players|no of players|spieler|spielerzahl",
    "winner": "winner|won by|who won|winning (?:seat|player|colou?r)|winner (?:seat|colou?r)|sieger|gewinner",
    "rounds": "rounds|total rounds|number of rounds|runden|(?:turns|length|duration) (?:in )?rounds",
    "turns": "turns|total turns|number of turns|züge|(?:length|duration) (?:in )?turns",
    "minutes": (
        "minutes|mins?|minuten|seconds|sekunden|duration|(?:spiel)?dauer"
        f"|(?:{_LENGTH}) (?:in )?(?:{'|'.join(_UNITS.values())})"
    ),
    "captures": "captures|total captures|number of captures|bees captured|bees caught",
    "score": "score|final score|points|punkte",
    "given_up": "given up|gave up|abandoned|unfinished|abgebrochen",
}
_ANOTHER_UNIT = r"\b(?:each|(?:per|pro|je) (?!game|spiel\b)\w+|a (?:turn|player)|ms|milli\w+|days?|tage)\b"


class Meaning(NamedTuple):
    name: str  # Of the column in our table.
    unit: str  # In which the cells are written.


def meaning_of(heading: str) -> Meaning | None:
    """A remark in brackets is let pass, unless it names a unit that we do not have."""
    whole, bare = (
        " ".join(re.findall(r"[^\W_]+", text[:200].lower()))
        for text in (heading, re.split(r"[(\[]", heading)[0])
    )
    names = (name for text in (whole, bare) for name, forms in _NAMES.items() if re.fullmatch(forms, text))
    if not (name := next(names, None)) or re.search(_ANOTHER_UNIT, whole):
        return None
    units = (unit for unit, forms in _UNITS.items() if re.search(rf"\b(?:{forms})\b", whole))
    return Meaning(name, next(units, name) if name == "minutes" else name)
