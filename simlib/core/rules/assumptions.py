"""The rules that a solver or an estimate understands.

For speed, such code puts turns together itself, and does not play each through the engine. So it is right
only under the rules that it was written for.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from simlib.core.rules.house import name_house_rules
from simlib.core.rules.rules import BaseRules


class Unsolvable(ValueError):
    """A solver cannot answer under these rules."""


@dataclass(frozen=True)
class Assumptions:
    """What a solver or an estimate assumes: all rules are standard, except those that it understands.

    So a rule that is added to the game later counts as one that it does not understand.
    """

    name: str  # What messages call the solver or the estimate.
    understands: tuple[str, ...]  # The fields of `Rules` that it takes account of.
    exact: bool = False  # A solver is exact, and refuses other rules. An estimate only gets a caveat.
    check_size: Callable[[Any], None] | None = None  # It takes rules, and refuses those that are too large.

    def ignored_rules(self, rules: BaseRules) -> list[str]:
        """Return the names of the rules in force that it takes no account of, typed rules included."""
        names = self._ignored_fields(rules)
        if rules.house:
            names.append(name_house_rules(rules.house))
        return names

    def _ignored_fields(self, rules: BaseRules) -> list[str]:
        return [name for name in rules.changes() if name != "house" and name not in self.understands]

    def check(self, rules: BaseRules) -> None:
        """Refuse rules under which it cannot answer."""
        if self.exact and (names := self.ignored_rules(rules)):
            raise Unsolvable(f"{self.name} takes no account of {', '.join(names)}, so it cannot answer")
        if self.check_size:
            self.check_size(rules)

    def caveat(self, rules: BaseRules) -> str:
        """Say which of these rules it does not plan for. The text is empty if there is nothing to say."""
        sentences = []
        if fields := self._ignored_fields(rules):
            sentences.append(f"{self.name} does not plan for {', '.join(fields)}")
        if rules.house:
            sentences.append(house_caveat(rules))
        return ". ".join(sentences)


def house_caveat(rules: BaseRules) -> str:
    """Return the caveat that holds for every compiled strategy of our own, or "" if no rule is typed."""
    if not rules.house:
        return ""
    return f"Strategies other than planner do not plan for {name_house_rules(rules.house)}"
