"""Experiments. Each is a function from a `Plan` to one tidy table, which is cached."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from simlib.experiments.code import code_behind
from simlib.experiments.plan import Plan
from simlib.study.cache import cached_table

ExperimentFunction = Callable[[Plan], pd.DataFrame]

_DECIMALS = 6  # A table's numbers are rounded to so many places.


class Experiment:
    """A function that makes a table, with its cache. The `experiment` decorator explains the arguments."""

    def __init__(
        self, run: ExperimentFunction, uses: tuple[str, ...], load_solved: ExperimentFunction | None = None
    ) -> None:
        self.run = run
        self.uses = uses
        self.name = run.__name__
        self._load_solved = load_solved
        self._module = run.__module__
        # The code is read now, since later the files may hold an edit that is not running.
        self._code = code_behind(self._module, self.name)

    def __call__(self, plan: Plan) -> pd.DataFrame:
        """Return its table, from the cache if it is there, or raise `ExperimentSkipped`."""
        uses_variant = "rules" in self.uses
        if uses_variant and not plan.rules:
            raise ValueError(f"the experiment {self.name} is for a study with rules of your own")
        if self._load_solved and not plan.solve:
            return self._load_solved(plan)

        def compute_table() -> pd.DataFrame:
            return self.run(plan).round(_DECIMALS)

        if uses_variant and plan.has_typed_rule:  # Nothing says whether that rule's code has changed.
            return compute_table()
        if self._is_edited():  # A reload may have mixed old code with new.
            return compute_table()
        return cached_table([self._code, *plan.cache_key(*self.uses)], compute_table)

    def _is_edited(self) -> bool:
        """Return whether its code in the files has changed since it was imported."""
        try:
            return code_behind(self._module, self.name) != self._code
        except (OSError, SyntaxError):
            return True


def experiment(
    *uses: str, load_solved: ExperimentFunction | None = None
) -> Callable[[ExperimentFunction], Experiment]:
    """Return a decorator that makes a function an experiment. Its table has the function's name.

    `uses` names the fields of the plan that the table depends on, beside the scale and the seed. Studies
    that agree in all of those share the table. `load_solved` takes the function's place in a study that
    solves nothing.
    """
    return partial(Experiment, uses=uses, load_solved=load_solved)
