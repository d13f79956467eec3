"""Searching for designs that meet targets.

Three seeds keep luck out of the result: one screens many designs, one ranks a shortlist, and one measures
the winners for the report.
"""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from math import log1p
from typing import Any, NamedTuple

import pandas as pd

from simlib.batch.simulate import game_numbers
from simlib.core.game.game import game_of
from simlib.core.inputs.checks import MAX_SEED, brief, listed, one_of, whole
from simlib.core.measures.measure import RULED_ENDS, UNFINISHED, Measure
from simlib.core.rules.rules import BaseRules, R
from simlib.core.system import interrupts
from simlib.design.changes import grid_of, told_apart
from simlib.design.results import Design, Search
from simlib.design.space import Space, optimise
from simlib.design.sweep import MAX_POINTS
from simlib.design.targets import Measured, Target
from simlib.design.trials import Trial, run_trials
from simlib.study.notes import note_measures

_SHORTLIST = 4  # For each design wanted.


class Rank(NamedTuple):
    """Of a design. Lower is better, and each field only breaks the ties of those before it."""

    stalls: bool
    total_miss: float
    often_unfinished: bool
    changes: int
    worst_miss: float

    @property
    def loss(self) -> float:
        """One number for the optimiser. Among designs that meet the targets, it prefers a wide margin."""
        if self.stalls and not self.total_miss:
            return 1e2
        return self.total_miss + 0.1 * min(self.worst_miss, 0)


@interrupts.deferred()
def search(
    rules: R,
    vary: Mapping[str, Iterable[Any]],
    targets: Sequence[Target],
    *,
    best: int = 3,
    max_changes: int | None = None,
    always: Iterable[str] = (),
    trials: int = 400,
    games: int = 2_000,
    confirm: int = 50_000,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Search[R]:
    """The `best` designs: those that meet the targets with the fewest changes, then the nearest misses.

    `vary` is as for `sweep`, but a design may also leave a parameter alone, unless `always` names it.
    A space of up to `trials` designs is tried whole, and a larger one by Optuna.
    Each is screened on `games` games, and the results come from `confirm` games of the seed + 2.
    """
    grid, targets = grid_of(rules, vary), listed("targets", targets)
    if not targets or not all(isinstance(target, Target) for target in targets):
        raise ValueError(f"targets must be a list of Target, not {brief(targets)}")
    for target in targets:
        target.trial(rules, 1, 0)
    best, trials = whole("best", best, 1, 100), whole("trials", trials, 1, MAX_POINTS)
    most = whole("max_changes", len(grid) if max_changes is None else max_changes, 0, 1_000)
    games, seed = len(game_numbers(games, game_of(rules).ROW)), whole("seed", seed, 0, MAX_SEED - 2)
    confirm = len(game_numbers(whole("confirm", confirm, 1, 10**18), game_of(rules).ROW))
    always = list(dict.fromkeys(listed("always", always, ordered=False)))
    for name in always:
        one_of("parameter of vary", name, grid)
    space = Space(rules, grid, targets, most, [name for name in grid if name in always])

    def measure(designs: Sequence[R], games: int, seed: int) -> list[list[Measured]]:
        return measured_targets(designs, targets, games, seed, workers, executor)

    def ranks(designs: Sequence[R], games: int, seed: int) -> dict[R, Rank]:
        return {
            design: _rank(targets, rows, len(space.changes[design]))
            for design, rows in zip(designs, measure(designs, games, seed), strict=True)
        }

    screened: dict[R, Rank] = {}

    def screen(designs: Sequence[R]) -> list[float]:
        new = [design for design in dict.fromkeys(designs) if design not in screened]
        screened.update(ranks(new, games, seed))
        return [screened[design].loss for design in designs]

    if (whole_space := space.all(trials)) is not None:
        screen(whole_space)
    else:
        optimise(space, screen, trials, seed)
    why_invalid = next(iter(space.invalid.values()), "")
    if not screened or (why_invalid and list(screened) == [rules] and _nothing_was_valid(space)):
        raise ValueError(
            f"no design that was tried is valid: {why_invalid or f'each makes over {most} changes'}"
        )
    shortlist = sorted(screened, key=screened.__getitem__)[: _SHORTLIST * best]
    ranked = ranks(shortlist, max(confirm // 2, 1), seed + 1)
    winners = sorted(ranked, key=ranked.__getitem__)[:best]

    designs, rows = [], []
    labels = [space.in_words(design) for design in winners]
    confirmed = zip(winners, labels, measure(winners, confirm, seed + 2), strict=True)
    for design, label, found in sorted(confirmed, key=lambda each: not all(row["met"] for row in each[2])):
        designs.append(Design(design, space.changes[design], all(row["met"] for row in found)))
        rows += [{"design": len(designs), "changes": label} | row for row in found]
    method = "Optuna" if whole_space is None else "grid"
    return Search(tuple(designs), pd.DataFrame(rows), len(screened), method, len(space.invalid), why_invalid)


def _nothing_was_valid(space: Space[R]) -> bool:
    """Whether every value is one that cannot be played, and not one that the rules already have."""
    return all(
        space.design({name: i}) is None for name, values in space.grid.items() for i in range(len(values))
    )


def _rank(targets: Sequence[Target], rows: Sequence[Measured], changes: int) -> Rank:
    misses = [target.miss_of(row) for target, row in zip(targets, rows, strict=True)]
    total = sum(log1p(max(miss, 0)) for miss in misses)
    return Rank(_stalls(targets, rows), total, _unfinished(targets, rows) > 0.01, changes, max(misses))


def _unfinished(targets: Sequence[Target], rows: Sequence[Measured]) -> float:
    """The share of games that did not end, unless the user has set a target of their own for it."""
    if any(target.measure == UNFINISHED for target in targets):
        return 0
    return max(row.get(UNFINISHED, 0) for row in rows)


def _stalls(targets: Sequence[Target], rows: Sequence[Measured]) -> bool:
    """Whether most games do not end, so that no measure of them says much."""
    return _unfinished(targets, rows) > 0.5


def _trials(design: BaseRules, targets: Sequence[Target], games: int, seed: int) -> list[Trial]:
    """One for each target. Each takes every measure of the user's own that is wanted of its games."""
    trials = [target.trial(design, games, seed) for target in targets]
    own: dict[Trial, tuple[tuple[str, Measure], ...]] = {}
    taken = [*game_of(design).measures(), *RULED_ENDS, *note_measures(trials[0].batch.setup(games))]
    names = told_apart(
        [*taken, *(target.name for target in targets)], [*taken, *(each.measure for each in targets)]
    )
    for trial, target, name in zip(trials, targets, names[len(taken) :], strict=True):
        if isinstance(target.measure, Measure):
            own[trial] = (*own.get(trial, ()), (str(name), target.measure))
    return [replace(trial, measures=own.get(trial, ())) for trial in trials]


def measured_targets(
    designs: Sequence[BaseRules],
    targets: Sequence[Target],
    games: int,
    seed: int,
    workers: int | None = None,
    executor: Executor | None = None,
) -> list[list[Measured]]:
    """For each design, a row for each target. Targets that need the same games share them."""
    wanted = [_trials(design, targets, games, seed) for design in designs]
    needed = list(dict.fromkeys(trial for trials in wanted for trial in trials))
    found = dict(zip(needed, run_trials(needed, "Measuring designs", workers, executor), strict=True))
    measured = []
    for trials in wanted:
        rows = [target.row(trial, found[trial]) for target, trial in zip(targets, trials, strict=True)]
        labels, stalls = told_apart([row["target"] for row in rows], trials), _stalls(targets, rows)
        measured.append(
            [
                row | {"target": label, "met": row["met"] and not stalls}
                for row, label in zip(rows, labels, strict=True)
            ]
        )
    return measured
