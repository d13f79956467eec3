"""The experiments that the report rests on. Each is a function from a `Plan` to one tidy table."""

import pandas as pd

from simlib.core.checks import one_of
from simlib.experiments import card, crocodile_hop, family, redesigns, summ_herum  # noqa: F401  They register.
from simlib.experiments.plan import EXPERIMENTS, Plan
from simlib.study.cached import cached_table


def run(name: str, plan: Plan) -> pd.DataFrame:
    """An experiment's table, from the cache if it is there. `Skipped` says why it cannot run."""
    experiment = one_of("experiment", name, EXPERIMENTS)
    if experiment.stored and not plan.solve:
        return experiment.stored(plan)
    board = [plan.board.to_dict(), plan.slip] if experiment.uses_board else None
    return cached_table([name, plan.scale, plan.seed, board], lambda: experiment.run(plan).round(6))
