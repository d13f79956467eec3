"""A rule is declared once, as a dataclass field. Its checks, flags and controls all come from there."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, Generic, NamedTuple, Self, TypeVar

from simlib.core.checks import flag, one_of, warn, whole

Value = Any  # What a user may give a rule or a parameter. `Rules` checks it.
Json = Any  # What `json.loads` gives, until it has been checked.
T = TypeVar("T")


def typed_number(text: Value) -> Value:
    """The number that a person means by text in a box or after a flag. Other text is left for a check."""
    if not isinstance(text, str):
        return text
    if not (text := text.strip()):
        return None
    if re.fullmatch(r"-?(\d{1,30}|\d{1,3}([,_ ]\d{3}){1,9})", text):
        return int(re.sub("[,_ ]", "", text))
    return float(text) if re.fullmatch(r"\d*\.\d+", text) else text


def typed_numbers(text: str) -> list[Value] | None:
    return [typed_number(part) for part in text.replace(",", " ").split()] or None


class Rule(NamedTuple):
    default: Value
    about: str
    span: tuple[int, int] | None  # The lowest and the highest value of a whole number.
    parse: Callable[[str], Value]  # From text that a person typed. None stands for the default.


def rule(
    default: Value,
    about: str,
    span: tuple[int, int] | None = None,
    parse: Callable[[str], Value] = typed_number,
) -> Value:
    """A field of `Rules`."""
    return field(default=default, metadata={"rule": Rule(default, about, span, parse)})


def rule_fields(kind: "type[BaseRules]") -> dict[str, Rule]:
    """The rules that the game's engine plays by. A user's subclass cannot add to them."""
    return {each.name: each.metadata["rule"] for each in fields(_games_own(kind))}


def _games_own(kind: type) -> type:
    return next(each for each in kind.__mro__ if RulesOf in each.__bases__)


def in_words(name: str, value: object) -> str:
    """Such as "no lap" or "pile size 7"."""
    words = name.replace("_", " ")
    if isinstance(value, bool):
        return words if value else f"no {words}"
    return f"{words} {getattr(value, 'name', value)}"


@dataclass(frozen=True, kw_only=True, repr=False)
class BaseRules:
    def __post_init__(self) -> None:
        known = rule_fields(type(self))
        for name, each in known.items():
            value = getattr(self, name)
            if isinstance(each.default, bool):
                self._set(name, flag(name, value))
            elif each.span and not (value is None and each.default is None):
                self._set(name, whole(name, value, *each.span))
        if added := [each.name for each in fields(self) if each.name not in known]:
            warn(
                f"{type(self).__name__} adds {', '.join(added)}, which the engine does not know. "
                "That changes no rule of the game, and is not recorded with its results."
            )

    def _set(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    @property
    def seats(self) -> int:
        """How many play."""
        return 1

    def changes(self) -> dict[str, Value]:
        """The fields that differ from the standard game."""
        standard = _standard(_games_own(type(self)))
        values = {name: getattr(self, name) for name in rule_fields(type(self))}
        return {name: value for name, value in values.items() if value != getattr(standard, name)}

    def changes_in_words(self) -> list[str]:
        return [in_words(name, value) for name, value in self.changes().items()]

    def to_dict(self) -> dict[str, Json]:
        """Every field, as JSON can hold it."""
        return {name: getattr(self, name) for name in rule_fields(type(self))}

    @classmethod
    def from_dict(cls, values: Mapping[str, Json]) -> Self:
        """The reverse of `to_dict`. A field that is left out keeps its default."""
        for name in values:
            one_of("rule", name, rule_fields(cls))
        return cls(**values)

    def __repr__(self) -> str:
        return f"Rules({', '.join(f'{name}={value!r}' for name, value in self.changes().items())})"


@cache
def _standard(make: Callable[[], BaseRules]) -> BaseRules:
    return make()


R = TypeVar("R", bound=BaseRules)
P = TypeVar("P")
M = TypeVar("M")


class RulesOf(BaseRules, Generic[R, P, M, T]):
    """What a game's `Rules` derive from, with the types of its rules, position, move and turn.

    From those an editor can tell the types of a `Match`, given only its rules.
    """


AnyRules = RulesOf[Any, Any, Any, Any]
