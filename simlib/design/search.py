"""Searching for designs that meet targets.

A search has three stages. Each plays its own seed, so that a design's luck in one does not reach the next.

    1. Screen many designs, on few games.
    2. Rank a shortlist of the best, on more games.
    3. Confirm the winners on fresh games, which are the only ones that the result reports.
"""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any, Generic

import pandas as pd

from simlib.batch.simulate import game_numbers
from simlib.core.game.game import game_of
from simlib.core.inputs.checks import MAX_SEED, check_int, check_list, look_up_choice, short_repr
from simlib.core.rules.rules import BaseRules, RulesT
from simlib.core.system import interrupts
from simlib.design.changes import MAX_POINTS, Grid, check_grid
from simlib.design.ranking import Rank, measure_targets, rank_design
from simlib.design.results import Design, Search
from simlib.design.space import SearchSpace
from simlib.design.targets import Target, TargetRow

_SHORTLIST_FACTOR = 4  # The shortlist holds so many designs for each that is wanted.


@interrupts.defer()
def search(
    rules: RulesT,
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
) -> Search[RulesT]:
    """Return the `best` designs for the targets.

    Those that meet the targets with the fewest changes come first, and then the nearest misses.
    `vary` is as for `sweep`, but a design may also leave a parameter alone, unless `always` names it.
    A space of up to `trials` designs is tried whole, and a larger one by Optuna.
    Each design is screened on `games` games, and the results come from `confirm` games of the seed + 2.
    """
    grid = check_grid(rules, vary)
    targets = _check_targets(targets, rules)
    best = check_int("best", best, 1, 100)
    trials = check_int("trials", trials, 1, MAX_POINTS)
    max_changes = check_int("max_changes", len(grid) if max_changes is None else max_changes, 0, 1_000)
    games = len(game_numbers(games, game_of(rules).game_record_type))
    seed = check_int("seed", seed, 0, MAX_SEED - 2)
    confirm = len(game_numbers(check_int("confirm", confirm, 1, 10**18), game_of(rules).game_record_type))
    space = SearchSpace(rules, grid, targets, max_changes, _check_always(always, grid))
    stages = _Stages(space, targets, workers, executor)

    screening_ranks, method = stages.screen(trials, games, seed)
    _check_something_was_valid(space, list(screening_ranks))

    shortlist = _best_designs(screening_ranks, _SHORTLIST_FACTOR * best)
    shortlist_ranks = stages.rank(shortlist, max(confirm // 2, 1), seed + 1)

    winners = _best_designs(shortlist_ranks, best)
    designs, table = stages.confirm(winners, confirm, seed + 2)
    return Search(
        designs,
        table,
        tried=len(screening_ranks),
        method=method,
        invalid=len(space.errors_by_picks),
        why_invalid=space.first_error,
    )


@dataclass(frozen=True)
class _Stages(Generic[RulesT]):
    """The three stages of one search, with what they all need."""

    space: SearchSpace[RulesT]
    targets: Sequence[Target]
    workers: int | None
    executor: Executor | None

    def screen(self, trials: int, games: int, seed: int) -> tuple[dict[RulesT, Rank], str]:
        """Rank up to `trials` designs. Return their ranks, and the name of the method that chose them."""
        all_designs = self.space.all_designs(limit=trials)
        if all_designs is not None:
            return self.rank(all_designs, games, seed), "grid"

        from simlib.design.optimiser import optimise  # Optuna is slow to import.

        ranks: dict[RulesT, Rank] = {}

        def losses_of(designs: Sequence[RulesT]) -> list[float]:
            new_designs = [design for design in dict.fromkeys(designs) if design not in ranks]
            ranks.update(self.rank(new_designs, games, seed))
            return [ranks[design].loss for design in designs]

        optimise(self.space, losses_of, trials, seed)
        return ranks, "Optuna"

    def rank(self, designs: Sequence[RulesT], games: int, seed: int) -> dict[RulesT, Rank]:
        """Measure these designs, and return the rank of each."""
        ranks = {}
        for design, rows in self._measure(designs, games, seed).items():
            change_count = len(self.space.changes_by_design[design])
            ranks[design] = rank_design(self.targets, rows, change_count)
        return ranks

    def confirm(
        self, winners: Sequence[RulesT], games: int, seed: int
    ) -> tuple[tuple[Design[RulesT], ...], pd.DataFrame]:
        """Measure the winners afresh, and return them with their table. Those that now miss go last."""
        rows_by_design = self._measure(winners, games, seed)
        designs = []
        for rules, rows in rows_by_design.items():
            meets_all = all(row["met"] for row in rows)
            designs.append(Design(rules, self.space.changes_by_design[rules], meets_all))
        designs.sort(key=lambda design: not design.meets)

        table_rows = []
        for number, design in enumerate(designs, 1):
            heading = {"design": number, "changes": self.space.describe(design.rules)}
            table_rows += [heading | row for row in rows_by_design[design.rules]]
        return tuple(designs), pd.DataFrame(table_rows)

    def _measure(self, designs: Sequence[RulesT], games: int, seed: int) -> dict[RulesT, list[TargetRow]]:
        rows_by_design = measure_targets(designs, self.targets, games, seed, self.workers, self.executor)
        return dict(zip(designs, rows_by_design, strict=True))


def _best_designs(ranks: Mapping[RulesT, Rank], count: int) -> list[RulesT]:
    best_first = sorted(ranks, key=lambda design: ranks[design])
    return best_first[:count]


def _check_targets(targets: Sequence[Target], rules: BaseRules) -> tuple[Target, ...]:
    targets = check_list("targets", targets)
    if not targets or not all(isinstance(target, Target) for target in targets):
        raise ValueError(f"targets must be a list of Target, not {short_repr(targets)}")
    for target in targets:
        target.check_suits(rules)
    return targets


def _check_always(always: Iterable[str], grid: Grid) -> list[str]:
    """Check the names in `always`, and return them in the grid's order."""
    names = check_list("always", always, ordered=False)
    for name in names:
        look_up_choice("parameter of vary", name, grid)
    return [name for name in grid if name in names]


def _check_something_was_valid(space: SearchSpace[RulesT], screened_designs: list[RulesT]) -> None:
    """Refuse a search that had no design, or only the starting rules because every value is invalid."""
    if not screened_designs:
        reason = space.first_error or f"each makes over {space.max_changes} changes"
        raise ValueError(f"no design that was tried is valid: {reason}")
    if space.first_error and screened_designs == [space.rules] and not space.has_playable_value():
        raise ValueError(f"no design that was tried is valid: {space.first_error}")
