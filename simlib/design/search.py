"""Searching for designs that meet targets.

Three seeds keep luck out of the result: one screens many designs, one ranks a shortlist, and one measures
the winners for the report.
"""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from math import log1p
from typing import Any, NamedTuple

import pandas as pd

from simlib.batch.simulate import game_numbers
from simlib.core.checks import MAX_SEED, brief, listed, whole
from simlib.design.changes import described, grid_of
from simlib.design.space import Space, optimise
from simlib.design.sweep import MAX_POINTS
from simlib.design.targets import Target
from simlib.design.trials import run_trials
from simlib.games import game_of
from simlib.summ_herum.board import RECONSTRUCTION

_SHORTLIST = 4  # For each design wanted.


class Design(NamedTuple):
    rules: Any
    changes: dict[str, Any]
    meets: bool  # Every target, on the fresh games.


@dataclass(frozen=True, repr=False)
class Search:
    """The best `designs`, and a `table` with a row for each of them and each target, from fresh games."""

    designs: tuple[Design, ...]
    table: pd.DataFrame = field(compare=False)
    tried: int
    method: str

    def __repr__(self) -> str:
        first, met = self.table.iloc[0], sum(design.meets for design in self.designs)
        verdict = (
            f"{met} of the best {len(self.designs)} meet every target"
            if met
            else "Nothing meets every target"
        )
        lines = [
            f"{verdict} on {first.games:,} fresh games, seed {first.seed}.",
            f"{self.tried} designs were tried, by {self.method}.",
        ]
        for number, design in enumerate(self.designs, 1):
            missed = self.table.target[(self.table.design == number) & ~self.table.met]
            lines.append(
                f"{number}. {described(design.changes)}" + "".join(f"\n   misses: {name}" for name in missed)
            )
        return "\n".join(lines + [f"{RECONSTRUCTION}."] * (first.game_name == "summ_herum"))


def search(
    rules: Any,
    vary: Mapping[str, Iterable[Any]],
    targets: Sequence[Target],
    *,
    best: int = 3,
    max_changes: int | None = None,
    trials: int = 400,
    games: int = 2_000,
    confirm: int = 50_000,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Search:
    """The `best` designs: those that meet the targets with the fewest changes, then the nearest misses.

    `vary` is as for `sweep`. A space of up to `trials` designs is tried whole, and a larger one by Optuna.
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
    space = Space(rules, grid, targets, most)

    def measure(designs: Sequence[Any], games: int, seed: int) -> list[list[dict[str, Any]]]:
        return measured_targets(designs, targets, games, seed, workers, executor)

    def ranks(designs: Sequence[Any], games: int, seed: int) -> dict[Any, tuple[float, int, float]]:
        ranked = {}
        for design, rows in zip(designs, measure(designs, games, seed), strict=True):
            misses = [target.miss(row["value"]) for target, row in zip(targets, rows, strict=True)]
            ranked[design] = (
                sum(log1p(max(miss, 0)) for miss in misses),
                len(space.changes[design]),
                max(misses),
            )
        return ranked

    screened: dict[Any, tuple[float, int, float]] = {}

    def screen(designs: Sequence[Any]) -> list[float]:
        screened.update(
            ranks([design for design in dict.fromkeys(designs) if design not in screened], games, seed)
        )
        return [screened[design][0] + 0.1 * min(screened[design][2], 0) for design in designs]

    if (whole_space := space.all(trials)) is not None:
        screen(whole_space)
    else:
        optimise(space, screen, trials, seed)
    if not screened:
        raise ValueError(f"no design that was tried is valid: {space.complaint}")
    shortlist = ranks(
        sorted(screened, key=screened.__getitem__)[: _SHORTLIST * best], max(confirm // 2, 1), seed + 1
    )
    winners = sorted(shortlist, key=shortlist.__getitem__)[:best]

    designs, rows = [], []
    for number, (design, found) in enumerate(
        zip(winners, measure(winners, confirm, seed + 2), strict=True), 1
    ):
        designs.append(Design(design, space.changes[design], all(row["met"] for row in found)))
        rows += [{"design": number, "changes": described(space.changes[design])} | row for row in found]
    return Search(
        tuple(designs), pd.DataFrame(rows), len(screened), "Optuna" if whole_space is None else "grid"
    )


def measured_targets(
    designs: Sequence[Any],
    targets: Sequence[Target],
    games: int,
    seed: int,
    workers: int | None = None,
    executor: Executor | None = None,
) -> list[list[dict[str, Any]]]:
    """For each design, a row for each target. Targets that need the same games share them."""
    wanted = [[target.trial(design, games, seed) for target in targets] for design in designs]
    needed = list(dict.fromkeys(trial for trials in wanted for trial in trials))
    found = dict(zip(needed, run_trials(needed, "Measuring designs", workers, executor), strict=True))
    return [
        [target.row(trial, found[trial]) for target, trial in zip(targets, trials, strict=True)]
        for trials in wanted
    ]
