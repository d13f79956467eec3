"""Measuring designs against their targets, and putting them in order."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import chain
from math import log1p
from typing import NamedTuple

from simlib.core.game.game import game_of
from simlib.core.measures.measure import HOUSE_FLAGS, UNFINISHED, Measure
from simlib.core.rules.rules import BaseRules
from simlib.design.labels import number_namesakes
from simlib.design.measurements import Measurement, run_measurements
from simlib.design.targets import Target, TargetRow
from simlib.study.measuring import note_measures

# These are shares of games that do not end. A design with more than the first stalls: no measure of its games
# says much, so it meets no target. One with more than the second only loses ties.
_STALLING_SHARE = 0.5
_OFTEN_UNFINISHED_SHARE = 0.01

_LOSS_IF_STALLING = 1e2  # The loss of a design that seems to meet its targets, but stalls.
_MARGIN_WEIGHT = 0.1


class Rank(NamedTuple):
    """A design's key for sorting. Lower is better, and each field only breaks the ties of those before it."""

    is_stalling: bool
    total_miss: float  # The sum of log(1 + miss) over the targets that it misses.
    is_often_unfinished: bool
    change_count: int
    worst_miss: float  # It is negative if the design meets every target with a margin.

    @property
    def loss(self) -> float:
        """One number for the optimiser. Among designs that meet the targets, it prefers a wide margin."""
        if self.is_stalling and not self.total_miss:
            return _LOSS_IF_STALLING
        return self.total_miss + _MARGIN_WEIGHT * min(self.worst_miss, 0)


def rank_design(targets: Sequence[Target], rows: Sequence[TargetRow], change_count: int) -> Rank:
    """Return the rank of a design that has these rows, one for each target."""
    misses = [target.miss_of(row) for target, row in zip(targets, rows, strict=True)]
    unfinished = _unfinished_share(targets, rows)
    return Rank(
        is_stalling=unfinished > _STALLING_SHARE,
        total_miss=sum(log1p(max(miss, 0)) for miss in misses),
        is_often_unfinished=unfinished > _OFTEN_UNFINISHED_SHARE,
        change_count=change_count,
        worst_miss=max(misses),
    )


def _unfinished_share(targets: Sequence[Target], rows: Sequence[TargetRow]) -> float:
    """Return the share of games that did not end, or 0 if the user has set a target of their own for it."""
    if any(target.measure == UNFINISHED for target in targets):
        return 0
    return max(row.get(UNFINISHED, 0) for row in rows)


def measure_targets(
    designs: Sequence[BaseRules],
    targets: Sequence[Target],
    games: int,
    seed: int,
    workers: int | None = None,
    executor: Executor | None = None,
) -> list[list[TargetRow]]:
    """Return, for each design, a row for each target. Targets that need the same games share them."""
    measurements_by_design = [_measurements_for(design, targets, games, seed) for design in designs]
    distinct_measurements = list(dict.fromkeys(chain.from_iterable(measurements_by_design)))
    tables = run_measurements(distinct_measurements, "Measuring designs", workers, executor)
    table_of = dict(zip(distinct_measurements, tables, strict=True))

    rows_by_design = []
    for measurements in measurements_by_design:
        rows = [
            target.result_row(measurement, table_of[measurement])
            for target, measurement in zip(targets, measurements, strict=True)
        ]
        labels = number_namesakes([row["target"] for row in rows], measurements)
        is_stalling = _unfinished_share(targets, rows) > _STALLING_SHARE
        for row, label in zip(rows, labels, strict=True):
            row["target"] = label
            row["met"] = row["met"] and not is_stalling
        rows_by_design.append(rows)
    return rows_by_design


def _measurements_for(
    design: BaseRules, targets: Sequence[Target], games: int, seed: int
) -> list[Measurement]:
    """Return a measurement for each target.

    Targets that need the same games get equal measurements, which hold all of their users' measures.
    """
    measurements = [target.measurement_for(design, games, seed) for target in targets]
    notes = note_measures(measurements[0].batch.setup(games))
    names = _measure_names(targets, reserved=[*game_of(design).measures(), *HOUSE_FLAGS, *notes])

    users_measures: dict[Measurement, list[tuple[str, Measure]]] = {}
    for measurement, target, name in zip(measurements, targets, names, strict=True):
        named_measures = users_measures.setdefault(measurement, [])
        if isinstance(target.measure, Measure):
            named_measures.append((name, target.measure))
    return [
        replace(measurement, users_measures=tuple(users_measures[measurement]))
        for measurement in measurements
    ]


def _measure_names(targets: Sequence[Target], reserved: list[str]) -> list[str]:
    """Return a name for each target's measure. A user's gets a number if another measure has its name."""
    names = [*reserved, *(target.name for target in targets)]
    measures = [*reserved, *(target.measure for target in targets)]
    numbered_names = number_namesakes(names, measures)
    return [str(name) for name in numbered_names[len(reserved) :]]
