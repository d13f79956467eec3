"""The base class of each game's `Rules`, and the way in which a game declares its built-in rules.

A built-in rule is declared once, as a dataclass field that `rule` makes. Its checks, its flag on the command
line and its control in the widgets all follow from that declaration.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache, lru_cache, wraps
from pathlib import Path
from typing import Any, Generic, NamedTuple, Self, TypeVar

from simlib.core.inputs.checks import check_bool, check_int, look_up_choice
from simlib.core.inputs.signatures import annotations_of
from simlib.core.inputs.toml_text import normalize_value
from simlib.core.inputs.typed_numbers import parse_typed_number
from simlib.core.rules.house import NO_HOUSE, House, OfferedRules

Result = TypeVar("Result")

# Generic classes take a game's types in the order rules, position, move, turn. The variables for positions
# and turns that have bounds are in `core.game`, beside the classes that bound them.
RulesT = TypeVar("RulesT", bound="BaseRules")
MoveT = TypeVar("MoveT")
_PositionT = TypeVar("_PositionT")
_TurnT = TypeVar("_TurnT")


# Declaring rules.


class RuleDeclaration(NamedTuple):
    """What a game says about one of its built-in rules."""

    default: Any
    about: str  # The rule in words, for help texts and labels.
    span: tuple[int, int] | None  # The lowest and the highest value, if the rule is a whole number.
    parse: Callable[[str], Any]  # It reads text that a person typed. A result of None means the default.
    choices: tuple[str, ...]  # The values that there are, if the rule is a word.

    def check(self, name: str, value: object) -> object:
        """Return the value as a plain flag, number or word. A game checks any other kind of rule itself."""
        if isinstance(self.default, bool):
            return check_bool(name, value)
        is_left_unset = value is None and self.default is None
        if self.span and not is_left_unset:
            return check_int(name, value, *self.span)
        if self.choices:
            return look_up_choice(name, value, {choice: choice for choice in self.choices})
        return value


def rule(
    default: Any,
    about: str,
    span: tuple[int, int] | None = None,
    parse: Callable[[str], Any] = parse_typed_number,
    choices: tuple[str, ...] = (),
) -> Any:
    """Declare a field of a game's `Rules`. The arguments are those of a `RuleDeclaration`."""
    return field(default=default, metadata={"rule": RuleDeclaration(default, about, span, parse, choices)})


def house_field() -> Any:
    """Declare the field `house`, for a game whose positions derive from `BasePosition`."""
    return field(default=NO_HOUSE)


def rule_fields(rules_class: "type[BaseRules]") -> dict[str, RuleDeclaration]:
    """Return the rules that the game's engine plays by. A user's subclass cannot add to them."""
    all_fields = fields(_games_own_class(rules_class))
    return {field.name: field.metadata["rule"] for field in all_fields if field.metadata}


def flag_defaults(rules_class: "type[BaseRules]") -> dict[str, bool]:
    """Return the rules that are on or off, with their defaults."""
    defaults = {name: declaration.default for name, declaration in rule_fields(rules_class).items()}
    return {name: default for name, default in defaults.items() if isinstance(default, bool)}


def _games_own_class(rules_class: type) -> type:
    """Return the game's own `Rules`, given that class or a user's subclass of it."""
    return next(base for base in rules_class.__mro__ if RulesOf in base.__bases__)


def describe_setting(name: str, value: object) -> str:
    """Return a rule and its value in words, such as "no lap" or "pile size 7"."""
    words = name.replace("_", " ")
    if isinstance(value, bool):
        return words if value else f"no {words}"
    if isinstance(value, House):
        return " and ".join(value.in_words()) or "no house rule"
    return f"{words} {getattr(value, 'name', value)}"


# A set of rules.


@dataclass(frozen=True, kw_only=True, repr=False)
class BaseRules:
    """What the `Rules` of every game can do. They are checked when they are made, and never change."""

    house = NO_HOUSE  # The typed house rules. A game that takes any declares this with `house_field`.

    def __post_init__(self) -> None:
        if not isinstance(self.house, House):
            self._set("house", House(self.house))
        declarations = rule_fields(type(self))
        for name, declaration in declarations.items():
            self._set(name, declaration.check(name, getattr(self, name)))

        games_own_class = _games_own_class(type(self))
        for subclass in type(self).__mro__:
            if subclass is games_own_class:
                break
            _check_subclass(subclass, (*declarations, "house"))

    def _set(self, name: str, value: object) -> None:
        """Store a checked value, although the dataclass is frozen. Only `__post_init__` may call this."""
        object.__setattr__(self, name, value)

    @property
    def seats(self) -> int:
        """The number of players."""
        return 1

    # Copies with other house rules.

    def with_house(self, house: House) -> Self:
        """Return these rules with other typed ones."""
        return replace(self, house=house)  # type: ignore[call-arg]

    def built_in(self) -> Self:
        """Return these rules without the typed ones."""
        return self.with_house(NO_HOUSE) if self.house else self

    def with_code(self, offered: OfferedRules) -> Self:
        """Return rules from a file, with the user's code for the house rules that the file names."""
        house = self.house.with_code(offered)
        return self.with_house(house) if house else self

    # How they differ from the standard game.

    def changes(self) -> dict[str, Any]:
        """Return the fields that differ from the standard game."""
        standard = _standard_rules(_games_own_class(type(self)))
        values = {name: getattr(self, name) for name in (*rule_fields(type(self)), "house")}
        return {name: value for name, value in values.items() if value != getattr(standard, name)}

    def changes_in_words(self) -> list[str]:
        return [describe_setting(name, value) for name, value in self.changes().items()]

    def __repr__(self) -> str:
        arguments = [f"{name}={value!r}" for name, value in self.changes().items()]
        return f"Rules({', '.join(arguments)})"

    # Files.

    def to_dict(self) -> dict[str, Any]:
        """Return every field as JSON can hold it. Typed house rules are only named."""
        values = {}
        for name in rule_fields(type(self)):
            value = getattr(self, name)
            values[name] = list(value) if isinstance(value, tuple) else value
        if self.house:
            values["house"] = self.house.to_list()
        return values

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        """Read what `to_dict` wrote. A field that is left out keeps its default."""
        known_fields = {field.name: field for field in fields(_games_own_class(cls))}
        for name in values:
            look_up_choice("rule", name, known_fields)
        arguments = dict(values)
        if "house" in values:
            arguments["house"] = House.from_list(values["house"])
        return cls(**arguments)

    def to_rules_file(self) -> dict[str, Any]:
        """Return what a rules file holds: the fields that differ from the standard game."""
        changes = self.changes()
        return {name: value for name, value in self.to_dict().items() if name in changes}

    @classmethod
    def read_file_value(cls, name: str, value: Any, folder: Path) -> Any:
        """Turn a value that a person typed, in a rules file in this folder, into what `from_dict` takes."""
        declarations = rule_fields(cls)
        value = normalize_value(value)
        if name in declarations and isinstance(value, str):
            return declarations[name].parse(value)
        return value


class RulesOf(BaseRules, Generic[RulesT, _PositionT, MoveT, _TurnT]):
    """The class that a game's `Rules` derive from, with the types of its rules, position, move and turn.

    From those an editor can tell the types of a `Match`, given only its rules.
    """


AnyRules = RulesOf[Any, Any, Any, Any]


def _check_subclass(subclass: type, rule_names: tuple[str, ...]) -> None:
    """Refuse a user's subclass of `Rules` that does more than give the game's rules other defaults.

    Nothing else would reach the engine. Methods, properties and private names are allowed.
    """
    members = vars(subclass)
    own_fields = annotations_of(subclass) if "__dataclass_fields__" in members else {}
    for name in (*own_fields, *members):
        if name in rule_names:
            if name not in own_fields:
                raise ValueError(
                    f"{subclass.__name__}.{name} would be ignored: call Rules({name}=...) instead"
                )
        elif not name.startswith("_") and (name in own_fields or not hasattr(members[name], "__get__")):
            raise ValueError(
                f"{subclass.__name__} adds {name}, which the engine does not know: write a HouseRule"
            )


@cache
def _standard_rules(rules_class: Callable[[], BaseRules]) -> BaseRules:
    return rules_class()


def cache_per_rules(function: Callable[[Any], Result]) -> Callable[[Any], Result]:
    """Cache a function of rules. Hashing rules is slow, so the latest are first tried by identity."""
    cached_function = lru_cache(maxsize=256)(function)
    # The rules and their result are one tuple, so that another thread cannot replace one without the other.
    latest: tuple[object, Any] = None, None

    @wraps(function)
    def look_up(rules: BaseRules) -> Result:
        nonlocal latest
        latest_rules, result = latest
        if latest_rules is not rules:
            result = cached_function(rules)
            latest = rules, result
        return result

    return look_up
