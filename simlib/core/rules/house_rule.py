"""`HouseRule`, the base class of a rule that a designer types in a cell, and functions that inspect one.

Those are functions and not methods, so that a user's rule may give its own attributes any name.

A rule's parameters are the values from which it can be made again. For most rules they are its public
attributes. If it has an `__init__` of its own, as a dataclass does, they are the arguments of that call,
together with any attribute that has been set since.
"""

import inspect
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import MISSING, dataclass, fields, is_dataclass
from functools import cached_property, partial
from types import FunctionType
from typing import Any, Self

from simlib.core.inputs.checks import short_repr
from simlib.core.inputs.literals import to_literal
from simlib.core.inputs.signatures import annotations_of, signature_of

HOOKS = ("set_up", "before_roll", "before_move", "extra_moves", "allows", "after_move", "after_turn", "marks")
NOTE_ATTRIBUTES = ("notes", "seat_notes")

BOOKKEEPING = ("_arguments", "_initial_literals")  # This module keeps these attributes on a rule.


class HouseRule:
    """Subclass it, define any of the hooks below, and give it as `Rules(house=[...])`.

    The docstring says the rule to the players. Plain class attributes are its parameters, which a call can
    change, as in `TimeLimit(turns=60)`. A dataclass, or an `__init__` of your own, will do as well.

    A rule keeps no state. What it must remember goes in `notes`: each number's name and its first value.
    Those in `seat_notes` are kept for each seat. A hook that returns a position may `roll` and `choose`.
    """

    notes: Mapping[str, float] = {}
    seat_notes: Mapping[str, float] = {}

    # The call that made the rule, so that it can be made again with one argument changed.
    _arguments: tuple[tuple[object, ...], dict[str, object]]
    # The literal of each attribute as the rule's own `__init__` leaves it, to tell which were set since.
    _initial_literals: dict[str, str]

    def __init_subclass__(cls, **options: Any) -> None:
        """Keep a dataclass from taking our method as the default of a field that has a hook's name."""
        super().__init_subclass__(**options)
        for name in annotations_of(cls):
            if name in HOOKS and name not in vars(cls):
                setattr(cls, name, MISSING)

    def __new__(cls, *arguments: object, **keywords: object) -> Self:
        rule = super().__new__(cls)
        vars(rule)["_arguments"] = arguments, keywords  # A frozen dataclass would refuse a plain assignment.
        return rule

    def __init__(self, **values: Any) -> None:
        _set_parameters(self, values)

    def set_up(self, position: Any) -> Any:
        """Return the first position."""
        return position

    def before_roll(self, position: Any) -> Any:
        """In Summ herum, return the position in which the mover rolls. Any `pips` replace the roll."""
        return position

    def before_move(self, position: Any) -> Any:
        """Return the position in which the player moves. Any dice that come first have been rolled."""
        return position

    def extra_moves(self, position: Any) -> Iterable[Any]:
        """Return more legal moves."""
        return ()

    def allows(self, position: Any, move: Any) -> bool:
        """Return whether a move that is otherwise legal may be played."""
        return True

    def after_move(self, turn: Any) -> Any:
        """Return the position between the flight and the tongue, or the hop and the bite."""
        return turn.after

    def after_turn(self, turn: Any) -> Any:
        """Return the next position: `turn.after`, or a copy of it from its `replace`."""
        return turn.after

    def marks(self, position: Any) -> Mapping[Any, object]:
        """Return a label for each place that is to show one."""
        return {}

    def __repr__(self) -> str:
        return format_call(self)


# A file holds no code, so a rule that is read from one has a stand-in until the user gives its code.


class AbsentRule(HouseRule):
    """A stand-in for a rule that a file names. It describes results, and cannot be played."""

    def __init__(self, name: str, saved: Mapping[str, Any]) -> None:
        self.name = name
        self.saved = dict(saved)  # The parameters that the file gives.


class RulesFileRule(AbsentRule):
    """A stand-in for a rule that a rules file names, whose parameters a person may have typed."""


class OldRulesFileRule(RulesFileRule):
    """A stand-in for a rule in a file that `save_rules` wrote in format 1, where any type may be meant."""


@dataclass(frozen=True, repr=False)
class UnparsedLiteral:
    """A parameter that a file holds as a literal. It stays text until the rule's code is given."""

    text: str

    def __repr__(self) -> str:
        return self.text


# A rule's name, words and methods.


def name_of(rule: HouseRule) -> str:
    return rule.name if isinstance(rule, AbsentRule) else type(rule).__name__


def docstring_of(rule: HouseRule) -> str:
    """Return the rule's docstring on one line, but not one that it inherits from us or `dataclass` wrote."""
    for rule_class in type(rule).__mro__:
        if rule_class is HouseRule:
            break
        docstring = rule_class.__doc__
        if docstring and not docstring.startswith(f"{rule_class.__name__}("):
            return " ".join(docstring.split())
    return ""


def format_call(rule: HouseRule) -> str:
    """Return the call that makes the rule, such as `TimeLimit(turns=60)`."""
    arguments = [f"{name}={to_literal(value)}" for name, value in parameters_of(rule).items()]
    return f"{name_of(rule)}({', '.join(arguments)})"


def defines_hook(rule: HouseRule, hook: str) -> bool:
    """Return whether the rule overrides a hook. A plain attribute is a parameter, even with a hook's name."""
    method = getattr(rule, hook)
    return callable(method) and getattr(method, "__func__", None) is not getattr(HouseRule, hook)


def methods_of(rule_class: type[HouseRule]) -> list[FunctionType]:
    """Return the functions that the user wrote in a rule's classes, with static methods and properties."""
    members: list[object] = []
    for base in rule_class.__mro__:
        if base not in HouseRule.__mro__:
            members += vars(base).values()
    # A decorator, a property and a cached property each keep their function under one of these names.
    wrapped = [getattr(member, name, None) for member in members for name in ("__wrapped__", "fget", "func")]
    return [member for member in members + wrapped if isinstance(member, FunctionType)]


# Reading a rule's parameters.


def parameters_of(rule: HouseRule) -> dict[str, Any]:
    """Return all that `make_rule` needs to make the rule again."""
    if isinstance(rule, AbsentRule):
        return rule.saved
    if not has_own_init(type(rule)):
        return _public_attributes(rule)
    arguments = _init_arguments(rule)
    return arguments | _attributes_set_after_init(rule, arguments)


def state_of(rule: HouseRule) -> dict[str, Any]:
    """Return all that the rule holds, whether it is a parameter or not."""
    state = _public_attributes(rule)
    for name, value in vars(rule).items():
        if (name.startswith("_") or name in NOTE_ATTRIBUTES) and name not in BOOKKEEPING:
            state[name] = value
    return state


def declared_values(rule_class: type[HouseRule]) -> dict[str, Any]:
    """Return each parameter's default, or None if it has none, without calling the rule's `__init__`."""
    values = _public_attributes(HouseRule.__new__(rule_class))
    if is_dataclass(rule_class):
        for field in fields(rule_class):
            if field.default_factory is not MISSING:
                values[field.name] = field.default_factory()
    elif has_own_init(rule_class):
        for name, argument in _init_signature(rule_class).parameters.items():
            values[name] = None if argument.default is argument.empty else argument.default
    return values


def has_own_init(rule_class: type[HouseRule]) -> bool:
    return rule_class.__init__ is not HouseRule.__init__


def _public_attributes(rule: HouseRule) -> dict[str, Any]:
    """Return the public values of the rule and of its classes, without methods, properties and notes."""
    members: dict[str, Any] = {}
    for base in reversed(type(rule).__mro__):
        members.update(vars(base))

    values = {name: member for name, member in members.items() if not hasattr(member, "__get__")}
    values.update(vars(rule))
    if is_dataclass(rule):
        for field in fields(rule):
            values[field.name] = getattr(rule, field.name, None)

    # A cached property leaves its result among the rule's own attributes.
    cached = [name for name, member in members.items() if isinstance(member, cached_property)]
    hidden = (*NOTE_ATTRIBUTES, *cached)
    return {name: value for name, value in values.items() if not name.startswith("_") and name not in hidden}


def _init_signature(rule_class: type[HouseRule]) -> inspect.Signature:
    """Return the signature of the class's `__init__`, without `self`."""
    return signature_of(partial(rule_class.__init__, None))  # type: ignore[arg-type]


def _init_arguments(rule: HouseRule) -> dict[str, Any]:
    """Return what the rule's own `__init__` was called with, which may not be what that has stored."""
    arguments, keywords = rule._arguments
    call = _init_signature(type(rule)).bind_partial(*arguments, **keywords)
    passed_names = set(call.arguments)
    if is_dataclass(rule):  # A signature does not show what a field's factory makes.
        for field in fields(rule):
            if field.init and field.name not in passed_names:
                call.arguments[field.name] = getattr(rule, field.name)
    call.apply_defaults()
    return {
        name: value
        for name, value in call.arguments.items()
        if name not in NOTE_ATTRIBUTES or name in passed_names
    }


def _attributes_set_after_init(rule: HouseRule, arguments: dict[str, Any]) -> dict[str, Any]:
    """Return the attributes in which the rule differs from a new one that is made with the same arguments."""
    if "_initial_literals" not in vars(rule):
        initial = _public_attributes(make_rule(type(rule), arguments))
        vars(rule)["_initial_literals"] = {name: to_literal(value) for name, value in initial.items()}
    return {
        name: value
        for name, value in _public_attributes(rule).items()
        if to_literal(value) != rule._initial_literals.get(name)
    }


# Making a rule from parameters.


def make_rule(rule_class: type[HouseRule], values: Mapping[str, Any]) -> HouseRule:
    """Return a rule with these parameters, and any others at their defaults."""
    call = _init_signature(rule_class).bind_partial()
    argument_names = call.signature.parameters if has_own_init(rule_class) else ()
    call.arguments.update({name: values[name] for name in argument_names if name in values})
    try:
        rule = rule_class(*call.args, **call.kwargs)
    except Exception as error:
        raise ValueError(
            f"cannot make the house rule {rule_class.__name__} from {short_repr(values)}: {error}"
        ) from error
    _set_parameters(rule, {name: value for name, value in values.items() if name not in argument_names})
    return rule


def with_parameters(rule: HouseRule, changes: Mapping[str, Any]) -> HouseRule:
    """Return a new rule with these changes. An `__init__` runs again, since it may work out other values."""
    if has_own_init(type(rule)):
        return make_rule(type(rule), parameters_of(rule) | dict(changes))
    new_rule = copy(rule)
    _set_parameters(new_rule, changes)
    return new_rule


def _set_parameters(rule: HouseRule, values: Mapping[str, Any]) -> None:
    """Set some of the rule's public attributes. A name that it does not have is refused."""
    attributes = _public_attributes(rule)
    for name in values:
        if name not in attributes:
            choices = f"choose from {', '.join(attributes)}" if attributes else "it has none"
            raise ValueError(f"{type(rule).__name__} has no parameter {name!r}: {choices}")
    vars(rule).update(values)
