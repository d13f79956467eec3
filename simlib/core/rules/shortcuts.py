"""Code that does not play every turn through the engine, and the rules that it is known to be right for."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from simlib.core.rules.house import named
from simlib.core.rules.rules import BaseRules


class Unsolvable(ValueError):
    """A solver cannot answer under these rules."""


@dataclass(frozen=True)
class Shortcut:
    """A solver or an estimate that assumes something about the rules, for speed.

    It lists the fields of `Rules` that it understands. So a rule that is added later is one that it does not.
    """

    name: str
    understands: tuple[str, ...]
    exact: bool = False  # A solver refuses other rules. An estimate is only labelled.
    check_size: Callable[[Any], None] | None = None  # Given its game's rules, refuses those too large for it.

    def ignored(self, rules: BaseRules) -> list[str]:
        """The fields that differ from the standard game and that it takes no account of, and typed rules."""
        return [*self._fields(rules), named(rules.house)] if rules.house else self._fields(rules)

    def _fields(self, rules: BaseRules) -> list[str]:
        return [name for name in rules.changes() if name not in (*self.understands, "house")]

    def check(self, rules: BaseRules) -> None:
        if self.exact and (ignored := self.ignored(rules)):
            raise Unsolvable(f"{self.name} takes no account of {', '.join(ignored)}, so it cannot answer")
        if self.check_size:
            self.check_size(rules)

    def caveat(self, rules: BaseRules) -> str:
        """Empty if there is nothing to say."""
        own = f"{self.name} does not plan for {', '.join(fields)}" if (fields := self._fields(rules)) else ""
        return ". ".join(filter(None, [own, house_caveat(rules)]))


def house_caveat(rules: BaseRules) -> str:
    """What holds for every compiled strategy of our own."""
    return f"Strategies other than planner do not plan for {named(rules.house)}" if rules.house else ""
