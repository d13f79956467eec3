"""Measuring many set-ups, through the study's cache, here or on an executor."""

from collections.abc import Sequence
from concurrent.futures import Executor, Future, wait
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from simlib.batch.chunks import Batch
from simlib.batch.simulate import check_executor, simulate
from simlib.core.progress import progress
from simlib.study.kept import entry, kept
from simlib.study.summary import tidy
from simlib.study.tallies import measured
from simlib.study.tournament import tournament


@dataclass(frozen=True)
class Trial:
    """A batch to measure. If `rotated`, it is a tournament that measures the first strategy's `wins`."""

    batch: Batch
    games: int
    rotated: bool = False

    @property
    def key(self) -> Any:
        """None for a strategy of the user's, since nothing says whether its code has changed."""
        return [self.batch.setup(self.games), self.rotated] if self.batch.is_built_in else None

    def run(self, workers: int | None) -> pd.DataFrame:
        rules, seats, sizes = (
            self.batch.rules,
            self.batch.seats,
            {"games": self.games, "seed": self.batch.seed},
        )
        if not self.rotated:
            return measured({"": simulate(rules, seats, workers=workers, executor=None, **sizes)}).drop(
                columns="series"
            )
        found = tournament(
            replace(rules, colours=rules.seat_colours), seats, workers=workers, executor=None, **sizes
        )
        return tidy([{"measure": "wins", **found.iloc[0][["value", "low", "high"]]}], found.attrs)


def run_trials(
    trials: Sequence[Trial], label: str, workers: int | None, executor: Executor | None
) -> list[pd.DataFrame]:
    """Each trial's measures, in order. On an executor, a trial is one task."""
    check_executor(executor)
    futures: dict[Trial, Future[pd.DataFrame]] = {}

    def result(trial: Trial) -> pd.DataFrame:
        if trial not in futures:
            return trial.run(workers)
        while not wait([futures[trial]], timeout=0.1).done:
            step(0)
        return futures[trial].result()

    try:
        for trial in dict.fromkeys(trials):
            if executor and not (trial.key and entry(trial.key).exists()):
                futures[trial] = executor.submit(trial.run, 1)
        with progress(label, len(trials), "set-ups") as step:
            tables = []
            for trial in trials:
                tables.append(kept(trial.key, partial(result, trial)) if trial.key else result(trial))
                step(1)
            return tables
    finally:
        for future in futures.values():
            future.cancel()
