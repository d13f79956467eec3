"""The experiments that the report rests on. Each is a function from a `Plan` to one tidy table."""

import pandas as pd

from simlib.core.checks import one_of
from simlib.experiments import crocodile_hop, family, redesigns, summ_herum  # noqa: F401  They list themselves.
from simlib.experiments.plan import EXPERIMENTS, Plan
from simlib.study.kept import kept


def run(name: str, plan: Plan) -> pd.DataFrame:
    """An experiment's table, from the cache if it is there. A ValueError says why it cannot run."""
    experiment = one_of("experiment", name, EXPERIMENTS)
    if name == "race_exact" and not plan.solve:
        return summ_herum.stored_exact(plan)
    board = None if name.startswith("hop_") else plan.board.to_dict()
    return kept([name, plan.scale, plan.seed, board], lambda: experiment(plan).round(6))
