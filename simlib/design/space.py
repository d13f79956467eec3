"""The designs that a search may try."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, islice, product
from typing import Any, Generic

from simlib.core.inputs.checks import are_equal
from simlib.core.rules.rules import RulesT, rule_fields
from simlib.core.system import interrupts
from simlib.design.changes import MAX_POINTS, Grid, redesigned
from simlib.design.labels import describe_changes, distinct_labels, label_of_value
from simlib.design.targets import Target

# Picks give, for some parameters, the index of a value in the grid. The other parameters are left alone.
Picks = Mapping[str, int]


class SearchSpace(Generic[RulesT]):
    """It turns picks into designs, and remembers what each design changes and which picks were invalid."""

    def __init__(
        self, rules: RulesT, grid: Grid, targets: Sequence[Target], max_changes: int, always: Collection[str]
    ) -> None:
        self.rules = rules  # The rules from which every design starts.
        self.grid = grid
        self.max_changes = max_changes
        self.always = always  # The parameters that no design may leave alone.
        self._targets = targets
        self.changes_by_design: dict[RulesT, dict[str, Any]] = {}  # The fewest changes that give each design.
        self.errors_by_picks: dict[tuple[tuple[str, int], ...], str] = {}

    @property
    def first_error(self) -> str:
        """What was wrong with the first invalid design, or "" if there has been none."""
        return next(iter(self.errors_by_picks.values()), "")

    def build_design(self, picks: Picks) -> RulesT | None:
        """Return the design that these picks give, or None if it is invalid or changes too much."""
        changes = {name: values[picks[name]] for name, values in self.grid.items() if name in picks}
        try:
            design = redesigned(self.rules, **changes)
            for target in self._targets:
                target.check_suits(design)
        except ValueError as error:
            self.errors_by_picks[tuple(sorted(picks.items()))] = str(error)
            return None

        changes = self._needed_changes(changes, design)
        if len(changes) > self.max_changes:
            return None
        earlier_changes = self.changes_by_design.get(design)
        if earlier_changes is None or len(changes) < len(earlier_changes):
            self.changes_by_design[design] = changes
        return design

    def _needed_changes(self, changes: dict[str, Any], design: RulesT) -> dict[str, Any]:
        """Return the changes without those that make no difference to the design."""
        for dropped_name in list(changes):
            fewer_changes = {name: value for name, value in changes.items() if name != dropped_name}
            if self._leads_to(fewer_changes, design):
                changes = fewer_changes
        return changes

    def _leads_to(self, changes: Mapping[str, Any], design: RulesT) -> bool:
        """Return whether these changes are valid, and turn the starting rules into this design."""
        try:
            return redesigned(self.rules, **changes) == design
        except ValueError:
            return False

    def describe(self, design: RulesT) -> str:
        """Say what a design changes. Values that share a label are numbered in the order they were given."""
        labels = {}
        for name, value in self.changes_by_design[design].items():
            label = label_of_value(value)
            namesakes = [option for option in self.grid[name] if label_of_value(option) == label]
            index = next(index for index, namesake in enumerate(namesakes) if are_equal(namesake, value))
            labels[name] = distinct_labels(namesakes)[index]
        return describe_changes(labels)

    def indices_to_try(self, name: str) -> list[int]:
        """Return the indices of a parameter's values, without any that is the same as leaving it alone."""
        values = self.grid[name]
        # Only these parameters have a value in the rules. Any other, such as a preset, may matter beside
        # other changes even if it changes nothing by itself.
        held_parameters = (*rule_fields(type(self.rules)), "house", *self.rules.house.parameters())
        if name in self.always or name not in held_parameters:
            return list(range(len(values)))
        return [index for index, value in enumerate(values) if not self._leads_to({name: value}, self.rules)]

    def has_playable_value(self) -> bool:
        """Return whether any single value in the grid gives a design. One that changes nothing counts."""
        for name, values in self.grid.items():
            for index in range(len(values)):
                if self.build_design({name: index}) is not None:
                    return True
        return False

    def all_designs(self, limit: int) -> list[RulesT] | None:
        """Return every design, or None if there are more than `limit`."""
        all_picks = list(islice(self._all_picks(), MAX_POINTS + 1))
        if len(all_picks) > MAX_POINTS:
            return None
        designs: dict[RulesT, None] = {}  # This is a set that keeps its order.
        for picks in all_picks:
            interrupts.check()
            design = self.build_design(picks)
            if design is not None:
                designs[design] = None
            if len(designs) > limit:
                self.errors_by_picks.clear()  # A search counts only the invalid designs that it proposes.
                return None
        return list(designs)

    def _all_picks(self) -> Iterator[Picks]:
        """Yield all picks, beginning with those that set the fewest parameters."""
        indices = {name: self.indices_to_try(name) for name in self.grid}
        optional_names = [name for name in self.grid if indices[name] and name not in self.always]
        for count in range(min(self.max_changes, len(optional_names)) + 1):
            for chosen_names in combinations(optional_names, count):
                names = [*self.always, *chosen_names]
                for chosen_indices in product(*(indices[name] for name in names)):
                    yield dict(zip(names, chosen_indices, strict=True))
