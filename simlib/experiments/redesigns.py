"""The worked redesigns, before and after, on games that played no part in finding them."""

from collections.abc import Sequence

import pandas as pd

from simlib import crocodile_hop as croc
from simlib.core.rules import BaseRules
from simlib.design.changes import described
from simlib.design.search import measured_targets
from simlib.design.targets import Target
from simlib.experiments.plan import Plan, experiment, stacked
from simlib.experiments.searches import BRISK_TARGETS, LEVELS, find_level, level_target

GAMES = 100_000


def _measured(plan: Plan, name: str, rules: BaseRules, targets: Sequence[Target], games: int) -> pd.DataFrame:
    (rows,) = measured_targets([rules], targets, games, plan.seed)
    return pd.DataFrame([{"series": name} | row for row in rows])


@experiment()
def race_brisk(plan: Plan) -> pd.DataFrame:
    """The bands are narrow and the games short, so even a quick study plays them all."""
    before = _measured(plan, "before", plan.race(), BRISK_TARGETS, plan.games(GAMES, plan.race()))
    games = min(GAMES, plan.games(40 * GAMES, None))
    return stacked([before, _measured(plan, "brisk", plan.race(board="brisk"), BRISK_TARGETS, games)])


@experiment(uses_board=False)
def hop_levels(plan: Plan) -> pd.DataFrame:
    """A smaller study tries two changes at the most."""
    sizes = {"games": plan.games(4_000, None), "confirm": plan.games(GAMES, None)}
    tables = []
    for level in LEVELS:
        design = find_level(level, best=1, max_changes=3 if plan.scale >= 1 else 2, **sizes).designs[0]
        pair = {"before": croc.Rules(), "after": design.rules}
        table = stacked(
            _measured(plan, *each, [level_target(level)], sizes["confirm"]) for each in pair.items()
        )
        tables.append(table.assign(level=level, changes=described(design.changes)))
    return stacked(tables)
