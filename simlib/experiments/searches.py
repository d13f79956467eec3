"""A worked search, which found the board `brisk`."""

from typing import Any

from simlib import summ_herum as summ
from simlib.design.results import Search
from simlib.design.search import search
from simlib.design.targets import Target

SEED = 500  # The search also uses the two seeds after this one. The report measures on another.

# The game should be short and fair, with a frog that still bites and a reward for careful play.
BRISK_TARGETS = (
    Target("median_turns", 60, 75),
    *(Target(f"wins_{seat}", 0.235, 0.265) for seat in range(4)),
    Target("capture_rate", low=0.35),
    Target("wins", low=0.45, strategy="careful", against="runner"),
)


def find_brisk(**options: Any) -> Search[summ.Rules]:
    """Run the search whose first design is the built-in board `brisk`. The options go to `search`."""
    choices = {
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
    return search(rules, choices, BRISK_TARGETS, always=list(choices), **options)
