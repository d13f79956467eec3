"""Two worked searches: for a rate of wins in Crocodile Hop, and for the board `brisk`."""

from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.inputs.checks import one_of
from simlib.core.rules.rules import Value, flags_of
from simlib.design.results import Search
from simlib.design.search import search
from simlib.design.targets import Target

SEED = 500  # With the two after it. The report measures on another.

LEVELS = {"easy": 0.85, "normal": 0.60, "hard": 0.30}
BRISK_TARGETS = (
    Target("median_turns", 60, 75),
    *(Target(f"wins_{seat}", 0.235, 0.265) for seat in range(4)),
    Target("capture_rate", low=0.35),
    Target("wins", low=0.45, strategy="careful", against="runner"),
)


def level_target(level: str) -> Target:
    aim = one_of("level", level, LEVELS)
    return Target("win", round(aim - 0.05, 2), round(aim + 0.05, 2), strategy="careful")


def find_level(level: str, **options: Value) -> Search[croc.Rules]:
    """Crocodile Hop's rules for a level of difficulty, with as few changes as can be."""
    vary: dict[str, Value] = dict.fromkeys(flags_of(croc.Rules), (False, True)) | {"pile_size": range(1, 10)}
    options = {"max_changes": 3, "seed": SEED} | options
    return search(croc.Rules(), vary, [level_target(level)], **options)


def find_brisk(**options: Value) -> Search[summ.Rules]:
    """The search whose first design is the built-in board `brisk`."""
    vary = {
        "squares": [20, 24, 28],
        "route": range(5, 9),
        "pips": [(1, 1, 2, 2, 3, 3), (1, 2, 2, 3, 3, 3), (2, 2, 2, 3, 3, 3)],
        "pockets": [False, True],
        "hideout_every": range(1, 4),
        "symbol_every": range(2, 5),
        "first_symbol": range(4),
    }
    rules = summ.Rules(turn_limit=300)  # Hopeless boards are cut short. A brisk one never gets there.
    options = {"trials": 480, "games": 10_000, "confirm": 100_000, "seed": SEED} | options
    return search(rules, vary, BRISK_TARGETS, always=list(vary), **options)
