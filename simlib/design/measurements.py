"""Playing and measuring many set-ups, through the study's cache, here or on an executor."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial

import pandas as pd

from simlib.batch.batch import Batch
from simlib.batch.simulate import play_to_table
from simlib.batch.workers import Job, check_executor
from simlib.core.measures.columns import read_flags
from simlib.core.measures.measure import HOUSE_FLAGS, Measure
from simlib.core.system import interrupts
from simlib.core.system.cache import RESUME_HINT
from simlib.core.system.progress import progress
from simlib.study.cache import cached_table, table_entry
from simlib.study.tallies import measured, tidy_table
from simlib.study.tournament import tournament


@dataclass(frozen=True)
class Measurement:
    """A request to play some games of a batch and to measure them."""

    batch: Batch
    games: int
    is_tournament: bool = False  # If so, the seats rotate, and only the first strategy's `wins` are measured.
    users_measures: tuple[tuple[str, Measure], ...] = ()  # Each has its name before it.

    @property
    def cache_key(self) -> list[object] | None:
        """The result's key, or None if any of the user's code runs, since that may have changed unseen."""
        recipes = [(name, measure.recipe) for name, measure in self.users_measures]
        if self.batch.has_no_user_code and all(recipe for _, recipe in recipes):
            return [self.batch.setup(self.games), self.is_tournament, recipes]
        return None

    @property
    def is_cached(self) -> bool:
        key = self.cache_key
        return key is not None and table_entry(key).exists()

    def run(self, workers: int | None) -> pd.DataFrame:
        """Play the games, and return a row for each measure."""
        if self.is_tournament:
            return self._run_tournament(workers)
        games = play_to_table(self.batch, range(self.games), workers)
        # A table has these columns only if some game ended so, but targets and sweeps always need them.
        for ending in HOUSE_FLAGS:
            games[ending] = read_flags(games, ending)
        return measured({"": games}, measures=dict(self.users_measures)).drop(columns="series")

    def _run_tournament(self, workers: int | None) -> pd.DataFrame:
        batch = self.batch
        rules = batch.game.rotations(batch.rules)[0]  # Only the seats rotate.
        standings = tournament(rules, batch.strategies, games=self.games, seed=batch.seed, workers=workers)
        first_strategy = standings.iloc[0]
        wins = {"measure": "wins", **first_strategy[["value", "low", "high"]]}
        return tidy_table([wins], standings.attrs, first_strategy.unfinished / first_strategy.games)


def run_measurements(
    measurements: Sequence[Measurement], progress_label: str, workers: int | None, executor: Executor | None
) -> list[pd.DataFrame]:
    """Return each measurement's table, in order. On an executor, each is one task."""
    check_executor(executor)
    jobs: dict[Measurement, Job[pd.DataFrame]] = {}

    def compute(measurement: Measurement) -> pd.DataFrame:
        if measurement in jobs:
            return jobs[measurement].result(advance)
        return measurement.run(workers)

    def read_or_compute(measurement: Measurement) -> pd.DataFrame:
        key = measurement.cache_key
        if key is None:
            return compute(measurement)
        return cached_table(key, partial(compute, measurement))

    can_resume = all(measurement.cache_key for measurement in measurements)
    with (
        interrupts.defer(RESUME_HINT if can_resume else ""),
        progress(progress_label, len(measurements), "set-ups") as advance,
    ):
        try:
            for measurement in dict.fromkeys(measurements):
                if executor and not measurement.is_cached:
                    measurement.batch.prepare_for_executor()
                    jobs[measurement] = Job(executor, partial(measurement.run, workers=1))
                    advance(0)  # An interrupt can be raised here.
            tables = []
            for measurement in measurements:
                tables.append(read_or_compute(measurement))
                advance(1)
            return tables
        finally:
            for job in jobs.values():
                job.cancel()
