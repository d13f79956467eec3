"""A rule is declared once, as a dataclass field. Its checks, flags and controls all come from there."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache, lru_cache, wraps
from pathlib import Path
from typing import Any, Generic, NamedTuple, Self, TypeVar

from simlib.core.inputs.checks import flag, one_of, whole
from simlib.core.inputs.signatures import annotations_of
from simlib.core.inputs.toml_text import as_meant
from simlib.core.rules.house import NO_HOUSE, House, Offered

T = TypeVar("T")


def typed_number(text: Any) -> Any:
    """The number that a person means by text in a box or after a flag. Other text is left for a check."""
    if not isinstance(text, str):
        return text
    if not (text := text.strip()):
        return None
    if re.fullmatch(r"-?(\d{1,30}|\d{1,3}([,_ ]\d{3}){1,9})", text):
        return int(re.sub("[,_ ]", "", text))
    return float(text) if re.fullmatch(r"\d*\.\d+", text) else text


def typed_numbers(text: str) -> list[Any] | None:
    return [typed_number(part) for part in text.replace(",", " ").split()] or None


class Rule(NamedTuple):
    default: Any
    about: str
    span: tuple[int, int] | None  # The lowest and the highest value of a whole number.
    parse: Callable[[str], Any]  # From text that a person typed. None stands for the default.
    choices: tuple[str, ...]  # Of a rule that is a word.


def rule(
    default: Any,
    about: str,
    span: tuple[int, int] | None = None,
    parse: Callable[[str], Any] = typed_number,
    choices: tuple[str, ...] = (),
) -> Any:
    """A field of `Rules`."""
    return field(default=default, metadata={"rule": Rule(default, about, span, parse, choices)})


def house_rules() -> Any:
    """The field `house`, for a game whose positions are `RuledPosition`s."""
    return field(default=NO_HOUSE)


def rule_fields(kind: "type[BaseRules]") -> dict[str, Rule]:
    """The rules that the game's engine plays by. A user's subclass cannot add to them."""
    return {each.name: each.metadata["rule"] for each in fields(_games_own(kind)) if each.metadata}


def flags_of(kind: "type[BaseRules]") -> dict[str, bool]:
    """The rules that are on or off, with their defaults."""
    return {name: each.default for name, each in rule_fields(kind).items() if isinstance(each.default, bool)}


def _games_own(kind: type) -> type:
    return next(each for each in kind.__mro__ if RulesOf in each.__bases__)


def in_words(name: str, value: object) -> str:
    """Such as "no lap" or "pile size 7"."""
    words = name.replace("_", " ")
    if isinstance(value, bool):
        return words if value else f"no {words}"
    if isinstance(value, House):
        return " and ".join(value.in_words()) or "no house rule"
    return f"{words} {getattr(value, 'name', value)}"


@dataclass(frozen=True, kw_only=True, repr=False)
class BaseRules:
    house = NO_HOUSE  # The typed house rules, in a game that has this field.

    def __post_init__(self) -> None:
        if not isinstance(self.house, House):
            self._set("house", House(self.house))
        known = rule_fields(type(self))
        for name, each in known.items():
            value = getattr(self, name)
            if isinstance(each.default, bool):
                self._set(name, flag(name, value))
            elif each.span and not (value is None and each.default is None):
                self._set(name, whole(name, value, *each.span))
            elif each.choices:
                self._set(name, one_of(name, value, {choice: choice for choice in each.choices}))
        self._check_subclass(known)

    def _check_subclass(self, known: Mapping[str, Rule]) -> None:
        """A user's subclass may give the game's rules other defaults, and nothing else reaches the engine."""
        kinds = type(self).__mro__
        for kind in kinds[: kinds.index(_games_own(type(self)))]:
            declared = annotations_of(kind) if "__dataclass_fields__" in vars(kind) else {}
            for name in (*declared, *vars(kind)):
                if name in (*known, "house") and name not in declared:
                    raise ValueError(
                        f"{kind.__name__}.{name} would be ignored: call Rules({name}=...) instead"
                    )
                is_value = name in declared or not hasattr(vars(kind)[name], "__get__")
                if is_value and not name.startswith("_") and name not in (*known, "house"):
                    raise ValueError(
                        f"{kind.__name__} adds {name}, which the engine does not know: write a HouseRule"
                    )

    def _set(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    @property
    def seats(self) -> int:
        """How many play."""
        return 1

    def built_in(self) -> Self:
        """These rules without the typed ones."""
        return self._under(NO_HOUSE) if self.house else self

    def supplied(self, house: Offered) -> Self:
        """Rules from a file, with the user's code for the house rules that it names."""
        found = self.house.supplied(house)
        return self._under(found) if found else self

    def _under(self, house: Any) -> Self:
        return replace(self, house=house)  # type: ignore[call-arg]

    def changes(self) -> dict[str, Any]:
        """The fields that differ from the standard game."""
        standard = _standard(_games_own(type(self)))
        values = {name: getattr(self, name) for name in (*rule_fields(type(self)), "house")}
        return {name: value for name, value in values.items() if value != getattr(standard, name)}

    def changes_in_words(self) -> list[str]:
        return [in_words(name, value) for name, value in self.changes().items()]

    def to_dict(self) -> dict[str, Any]:
        """Every field, as JSON can hold it. Typed house rules are only named."""
        values = {name: getattr(self, name) for name in rule_fields(type(self))}
        values = {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}
        return values | ({"house": self.house.to_list()} if self.house else {})

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        """The reverse of `to_dict`. A field that is left out keeps its default."""
        for name in values:
            one_of("rule", name, {each.name: each for each in fields(_games_own(cls))})
        named = {"house": House.named_in(values["house"])} if "house" in values else {}
        return cls(**{**values, **named})

    def to_typed(self) -> dict[str, Any]:
        """For a rules file: the fields that differ from the standard game."""
        return {name: value for name, value in self.to_dict().items() if name in self.changes()}

    @classmethod
    def read_typed(cls, name: str, value: Any, folder: Path) -> Any:
        """What `from_dict` takes, for a value that a person typed in a rules file in this folder."""
        known = rule_fields(cls)
        value = as_meant(value)
        return known[name].parse(value) if name in known and isinstance(value, str) else value

    def __repr__(self) -> str:
        return f"Rules({', '.join(f'{name}={value!r}' for name, value in self.changes().items())})"


@cache
def _standard(make: Callable[[], BaseRules]) -> BaseRules:
    return make()


def per_rules(work: Callable[[Any], T]) -> Callable[[Any], T]:
    """Cache what is worked out from rules. Hashing them is slow, so the latest are tried by identity."""
    cached = lru_cache(maxsize=256)(work)
    latest: tuple[object, Any] = None, None

    @wraps(work)
    def found(rules: BaseRules) -> T:
        nonlocal latest
        if (known := latest)[0] is not rules:
            known = latest = rules, cached(rules)
        return known[1]

    return found


R = TypeVar("R", bound=BaseRules)
P = TypeVar("P")
M = TypeVar("M")


class RulesOf(BaseRules, Generic[R, P, M, T]):
    """What a game's `Rules` derive from, with the types of its rules, position, move and turn.

    From those an editor can tell the types of a `Match`, given only its rules.
    """


AnyRules = RulesOf[Any, Any, Any, Any]
