"""The experiments that the report rests on. Each is a function from a `Plan` to one tidy table."""

import pandas as pd

from simlib.core.inputs.checks import one_of

# Their experiments register themselves.
from simlib.experiments import card, crocodile_hop, family, least_change, redesigns, summ_herum, variant  # noqa: F401
from simlib.experiments.plan import EXPERIMENTS, Plan
from simlib.study.cached import cached_table


def needed(plan: Plan) -> list[str]:
    """The experiments behind this plan's report."""
    return [
        name
        for name, each in EXPERIMENTS.items()
        if each.in_report and ("rules" in each.uses) == bool(plan.rules)
    ]


def run(name: str, plan: Plan) -> pd.DataFrame:
    """An experiment's table, from the cache if it is there. `Skipped` says why it cannot run."""
    experiment = one_of("experiment", name, EXPERIMENTS)
    if "rules" in experiment.uses and not plan.rules:
        raise ValueError(f"the experiment {name} is for a study with rules of your own")
    if experiment.stored and not plan.solve:
        return experiment.stored(plan)
    if (
        "rules" in experiment.uses and plan.rules and plan.rules.house
    ):  # Nothing says whether its code has changed.
        return experiment.run(plan).round(6)
    return cached_table([name, *plan.key(*experiment.uses)], lambda: experiment.run(plan).round(6))
