"""The designs that a search may try, and two ways through them."""

import random
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, islice, product
from typing import Any, Generic

from simlib.core.inputs.checks import same
from simlib.core.rules.rules import R, rule_fields
from simlib.core.system import interrupts
from simlib.core.system.progress import progress
from simlib.design.changes import Grid, described, label, labels_of, redesigned
from simlib.design.sweep import MAX_POINTS
from simlib.design.targets import Target

Picks = Mapping[str, int]  # The index of each parameter's value. One that is not here is left alone.

_ROUND = 8  # Designs that the optimiser proposes at once. Fixed, so that an executor changes no result.


class Space(Generic[R]):
    """Turns a choice of values into valid rules, and remembers what each design changes."""

    def __init__(
        self, rules: R, grid: Grid, targets: Sequence[Target], most_changes: int, always: Collection[str]
    ) -> None:
        self.rules, self.grid, self._targets = rules, grid, targets
        self.most_changes, self.always = most_changes, always
        self.changes: dict[R, dict[str, Any]] = {}
        self.invalid: dict[tuple[tuple[str, int], ...], str] = {}  # Picks, and what is wrong with them.

    def design(self, picks: Picks) -> R | None:
        """None if it is invalid, or changes too much."""
        changes = {name: values[picks[name]] for name, values in self.grid.items() if name in picks}
        try:
            design = redesigned(self.rules, **changes)
            for target in self._targets:
                target.trial(design, 1, 0)
        except ValueError as error:
            self.invalid[tuple(sorted(picks.items()))] = str(error)
            return None
        for name in list(changes):  # A value that makes no difference is no change.
            without = {other: value for other, value in changes.items() if other != name}
            with suppress(ValueError):
                changes = without if redesigned(self.rules, **without) == design else changes
        if len(changes) > self.most_changes:
            return None
        self.changes[design] = min(self.changes.get(design, changes), changes, key=len)
        return design

    def in_words(self, design: R) -> str:
        """Say what a design changes. Values that share a name are numbered in the order they were given."""
        labels = {}
        for name, value in self.changes[design].items():
            namesakes = [each for each in self.grid[name] if label(each) == label(value)]
            index = next(index for index, each in enumerate(namesakes) if same(each, value))
            labels[name] = labels_of(namesakes)[index]
        return described(labels)

    def new_values(self, name: str) -> list[int]:
        """The indices of a parameter's values, without one that the rules already have."""
        indices = list(range(len(self.grid[name])))
        held = (*rule_fields(type(self.rules)), "house", *self.rules.house.parameters())
        if name in held and name not in self.always:
            for index in list(indices):
                with suppress(ValueError):
                    if redesigned(self.rules, **{name: self.grid[name][index]}) == self.rules:
                        indices.remove(index)
        return indices

    def _every_pick(self) -> Iterator[Picks]:
        """Those that set the fewest parameters come first."""
        options = {name: indices for name in self.grid if (indices := self.new_values(name))}
        free = [name for name in options if name not in self.always]
        for count in range(min(self.most_changes, len(free)) + 1):
            for chosen in combinations(free, count):
                names = [*self.always, *chosen]
                for picks in product(*(options[name] for name in names)):
                    yield dict(zip(names, picks, strict=True))

    def all(self, limit: int) -> list[R] | None:
        """Every design, if there are no more than this."""
        if len(every := list(islice(self._every_pick(), MAX_POINTS + 1))) > MAX_POINTS:
            return None
        found: dict[R, None] = {}
        for picks in every:
            interrupts.check()
            if (design := self.design(picks)) is not None:
                found[design] = None
            if len(found) > limit:
                self.invalid.clear()  # Only designs that the search proposes are counted.
                return None
        return list(found)


def optimise(space: Space[R], screen: Callable[[Sequence[R]], list[float]], trials: int, seed: int) -> None:
    import optuna  # Slow to import.

    rng = random.Random(seed)
    new_values = {name: space.new_values(name) for name in space.grid}

    def propose(trial: optuna.Trial) -> Picks:
        picks = {}
        for name, values in space.grid.items():
            # One index past the values leaves the parameter alone, unless one of them already does.
            count = len(values) + (name not in space.always and len(new_values[name]) == len(values))
            if all(type(value) is int for value in values):  # Near numbers give like designs.
                index = trial.suggest_int(name, 0, count - 1)
            else:
                index = trial.suggest_categorical(name, range(count))
            if index in new_values[name]:
                picks[name] = index
        free = [name for name in picks if name not in space.always]
        surplus = rng.sample(free, max(len(free) - space.most_changes, 0))
        return {name: index for name, index in picks.items() if name not in surplus}

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        sampler = optuna.samplers.TPESampler(  # Spelt out, since the defaults have changed between versions.
            seed=seed % 2**32,
            n_startup_trials=trials // 4,
            n_ei_candidates=24,
            multivariate=True,
            constant_liar=True,
        )
        study = optuna.create_study(sampler=sampler)
        with progress("Searching", trials, "designs") as step:
            for done in range(0, trials, _ROUND):
                asked = [study.ask() for _ in range(min(_ROUND, trials - done))]
                designs = [space.design(propose(trial)) for trial in asked]
                valid = [design for design in designs if design is not None]
                misses = dict(zip(valid, screen(valid), strict=True))
                for trial, design in zip(asked, designs, strict=True):
                    study.tell(trial, 1e3 if design is None else misses[design])
                step(len(asked))
    finally:
        optuna.logging.set_verbosity(verbosity)
