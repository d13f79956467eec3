"""Measuring many set-ups, through the study's cache, here or on an executor."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import pandas as pd

from simlib.batch.chunks import Batch
from simlib.batch.executors import Job, check_executor
from simlib.batch.simulate import games_table
from simlib.core.measures.measure import RULED_ENDS, Measure, marked
from simlib.core.system import interrupts
from simlib.core.system.cache import RESUMES
from simlib.core.system.progress import progress
from simlib.study.cached import cached_table, table_entry
from simlib.study.summary import tidy
from simlib.study.tallies import measured
from simlib.study.tournament import tournament


@dataclass(frozen=True)
class Trial:
    """A batch to measure. If `rotated`, it is a tournament that measures the first strategy's `wins`."""

    batch: Batch
    games: int
    rotated: bool = False
    measures: tuple[tuple[str, Measure], ...] = ()  # The user's own, by name.

    @property
    def key(self) -> list[object] | None:
        """None if it runs any code of the user's, since nothing says whether that has changed."""
        recipes = [(name, measure.recipe) for name, measure in self.measures]
        is_ours = self.batch.is_all_ours and all(recipe for _, recipe in recipes)
        return [self.batch.setup(self.games), self.rotated, recipes] if is_ours else None

    def run(self, workers: int | None) -> pd.DataFrame:
        batch = self.batch
        if not self.rotated:
            games = games_table(batch, range(self.games), workers)
            for name in RULED_ENDS:  # So that a target, or each point of a sweep, has it.
                games[name] = marked(games, name)
            return measured({"": games}, measures=dict(self.measures)).drop(columns="series")
        rules = batch.game.rotations(batch.rules)[0]  # Only the seats rotate.
        found = tournament(rules, batch.strategies, games=self.games, seed=batch.seed, workers=workers)
        first = found.iloc[0]
        wins = {"measure": "wins", **first[["value", "low", "high"]]}
        return tidy([wins], found.attrs, first.unfinished / first.games)


def run_trials(
    trials: Sequence[Trial], label: str, workers: int | None, executor: Executor | None
) -> list[pd.DataFrame]:
    """Each trial's measures, in order. On an executor, a trial is one task."""
    check_executor(executor)
    jobs: dict[Trial, Job[pd.DataFrame]] = {}

    def result(trial: Trial) -> pd.DataFrame:
        return jobs[trial].result(step) if trial in jobs else trial.run(workers)

    remark = RESUMES if all(trial.key for trial in trials) else ""
    with interrupts.deferred(remark), progress(label, len(trials), "set-ups") as step:
        try:
            for trial in dict.fromkeys(trials):
                if executor and not (trial.key and table_entry(trial.key).exists()):
                    trial.batch.prepare_users_tables()
                    jobs[trial] = Job(executor, partial(trial.run, 1))
                    step(0)
            tables = []
            for trial in trials:
                tables.append(cached_table(trial.key, partial(result, trial)) if trial.key else result(trial))
                step(1)
            return tables
        finally:
            for job in jobs.values():
                job.cancel()
