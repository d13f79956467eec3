import re

from simlib.core.rules.rules import rule_fields
from simlib.games import GAMES
from simlib.report.storage import load_study
from simlib.report.tables import Tables
from tests.support import ROOT

FIELDS = [name for game in GAMES.values() for name in rule_fields(game.rules_type) if "_" in name]


def with_table(name, table):
    """The committed study, with one table replaced."""
    committed, _ = load_study(ROOT)
    return Tables(lambda asked: table if asked == name else committed(asked), 10)


def faults_of_wording(text):
    """What no report may have in its prose, whatever the board."""
    lines = [
        re.sub(r"\]\(figures.*", "", line) for line in text.splitlines() if not line.startswith(("|", "- `"))
    ]
    patterns = [
        r"\bnan\b|undefined|\binf\b|\bNone\b(?! was)",
        r"(?<![\d.])(?!0\.0*\d\d?\b)\d*\.\d\d+(?![.\d])|\d\d\.\d",  # More than two significant digits.
        r"(?i)\b(seat|colour|player) \d\b(?![\d%.])",
        r"(?<!percentage )(?<!10 )(?<!9 )(?<!few )\bpoints\b",
        "|".join([*FIELDS, r"\brunner", r"\bgreedy"]),
    ]
    return [(found[0], line) for line in lines for pattern in patterns if (found := re.search(pattern, line))]
