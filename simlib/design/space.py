"""The designs that a search may try, and two ways through them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import product
from math import prod
from typing import Any

from simlib.core.progress import progress
from simlib.design.changes import redesigned
from simlib.design.sweep import MAX_POINTS
from simlib.design.targets import Target

_ROUND = 8  # Designs that the optimiser proposes at once. Fixed, so that an executor changes no result.


class Space:
    """Turns a choice of values into valid rules, and remembers what each design changes."""

    def __init__(
        self, rules: Any, grid: dict[str, tuple[Any, ...]], targets: Sequence[Target], most: int
    ) -> None:
        self.rules, self.grid, self._targets, self._most = rules, grid, targets, most
        self.changes: dict[Any, dict[str, Any]] = {}
        self.complaint = f"each makes more than {most} changes"
        self._idle = {name: [self._is_idle(name, value) for value in values] for name, values in grid.items()}

    def _is_idle(self, name: str, value: Any) -> bool:
        with suppress(ValueError):
            return bool(redesigned(self.rules, **{name: value}) == self.rules)
        return False

    def design(self, picks: Sequence[int]) -> Any:
        """None if it is invalid, or changes too much."""
        point = {
            name: (values[pick], self._idle[name][pick])
            for (name, values), pick in zip(self.grid.items(), picks, strict=True)
        }
        if sum(not idle for _, idle in point.values()) > self._most:
            return None
        try:
            design = redesigned(self.rules, **{name: value for name, (value, _) in point.items()})
            for target in self._targets:
                target.trial(design, 1, 0)
        except ValueError as error:
            self.complaint = str(error)
            return None
        changes = {name: value for name, (value, idle) in point.items() if not idle}
        with suppress(ValueError):
            if redesigned(self.rules, **changes) == design:
                self.changes.setdefault(design, changes)
        # A pattern that the board already has still matters once the ring or the gates have moved.
        self.changes.setdefault(design, {name: value for name, (value, _) in point.items()})
        return design

    def all(self, limit: int) -> list[Any] | None:
        """Every design, if there are no more than this."""
        if prod(map(len, self.grid.values())) > MAX_POINTS:
            return None
        found: dict[Any, None] = {}
        for picks in product(*(range(len(values)) for values in self.grid.values())):
            if (design := self.design(picks)) is not None:
                found[design] = None
            if len(found) > limit:
                return None
        return list(found)


def optimise(space: Space, screen: Callable[[Sequence[Any]], list[float]], trials: int, seed: int) -> None:
    import optuna  # Slow to import.

    def pick(trial: optuna.Trial, name: str, values: Sequence[Any]) -> Any:
        if all(type(value) is int for value in values):  # Neighbours are alike, which the optimiser can use.
            return trial.suggest_int(name, 0, len(values) - 1)
        return trial.suggest_categorical(name, range(len(values)))

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        study = optuna.create_study(
            sampler=optuna.samplers.TPESampler(seed=seed % 2**32, n_startup_trials=trials // 4)
        )
        with progress("Searching", trials, "designs") as step:
            for done in range(0, trials, _ROUND):
                asked = [study.ask() for _ in range(min(_ROUND, trials - done))]
                designs = [
                    space.design([pick(trial, *each) for each in space.grid.items()]) for trial in asked
                ]
                valid = [design for design in designs if design is not None]
                misses = dict(zip(valid, screen(valid), strict=True))
                for trial, design in zip(asked, designs, strict=True):
                    study.tell(trial, misses.get(design, 1e3))
                step(len(asked))
    finally:
        optuna.logging.set_verbosity(verbosity)
