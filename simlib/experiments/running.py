"""An experiment is a function from a `Plan` to one tidy table, which is cached."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from simlib.experiments.code import code_behind
from simlib.experiments.plan import Plan
from simlib.study.cached import cached_table

Run = Callable[[Plan], pd.DataFrame]


class Experiment:
    def __init__(self, run: Run, uses: tuple[str, ...], stored: Run | None = None) -> None:
        self.run, self.uses, self.stored, self.name = run, uses, stored, run.__name__
        self._read_code = partial(code_behind, run.__module__, run.__name__)
        self._code = self._read_code()  # Now, since later the files may hold an edit that is not running.

    def __call__(self, plan: Plan) -> pd.DataFrame:
        """Its table, from the cache if it is there. `Skipped` says why it cannot run."""
        if "rules" in self.uses and not plan.rules:
            raise ValueError(f"the experiment {self.name} is for a study with rules of your own")
        if self.stored and not plan.solve:
            return self.stored(plan)
        # Nothing says whether a typed rule's code has changed.
        if ("rules" in self.uses and plan.rules and plan.rules.house) or self._is_edited():
            return self.run(plan).round(6)
        return cached_table([self._code, *plan.key(*self.uses)], lambda: self.run(plan).round(6))

    def _is_edited(self) -> bool:
        """If so, a reload may have mixed old code with new."""
        try:
            return self._read_code() != self._code
        except (OSError, SyntaxError):
            return True


def experiment(*uses: str, stored: Run | None = None) -> Callable[[Run], Experiment]:
    """The function's name is its table's. Studies share that if they agree in scale, seed and what it `uses`.

    Those are fields of the plan. `stored` takes the function's place in a study that solves nothing.
    """
    return partial(Experiment, uses=uses, stored=stored)
