"""A rule that a designer types in a cell, and its parameters."""

import inspect
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property, partial
from types import FunctionType
from typing import Any, Self

from simlib.core.inputs.checks import brief
from simlib.core.inputs.literals import literal

HOOKS = ("set_up", "allows", "after_turn")

Theirs = Any  # A position, move or turn of whichever game a rule is written for, or a parameter's value.


class HouseRule:
    """Subclass it, define any of `set_up`, `allows` and `after_turn`, and give it as `Rules(house=[...])`.

    The docstring says the rule to the players. Plain class attributes are its parameters, which a call can
    change, as in `TimeLimit(turns=60)`. A dataclass, or an `__init__` of your own, will do as well.
    A rule keeps no state. What it must remember goes in `notes`: each number's name and its first value.
    """

    notes: Mapping[str, float] = {}
    _arguments: tuple[tuple[object, ...], dict[str, object]]
    _as_made: dict[
        str, str
    ]  # Its attributes as its own `__init__` leaves them, to tell which were set since.

    def __new__(cls, *arguments: object, **named: object) -> Self:
        rule = super().__new__(cls)
        vars(rule)["_arguments"] = arguments, named  # So that it can be made again with one of them changed.
        return rule

    def __init__(self, **values: Theirs) -> None:
        _check_names(self, values)
        vars(self).update(values)

    def set_up(self, position: Theirs) -> Theirs:
        """Return the first position."""
        return position

    def allows(self, position: Theirs, move: Theirs) -> bool:
        """Return whether a move that is otherwise legal may be played."""
        return True

    def after_turn(self, turn: Theirs) -> Theirs:
        """Return the next position: `turn.after`, or a copy of it from its `replace`."""
        return turn.after

    def __repr__(self) -> str:
        return as_call(self)


@dataclass(frozen=True, repr=False)
class Written:
    """A parameter that a file holds as text, until the rule's code is given."""

    text: str

    def __repr__(self) -> str:
        return self.text


class Absent(HouseRule):
    """Stands for a rule that a file names. It describes results, and cannot be played."""

    def __init__(self, name: str, saved: Mapping[str, Theirs]) -> None:
        self.name, self.saved = name, dict(saved)


def name_of(rule: HouseRule) -> str:
    return rule.name if isinstance(rule, Absent) else type(rule).__name__


def about(rule: HouseRule) -> str:
    """Its docstring, without one that it only inherits from us or that `dataclass` made up."""
    for kind in type(rule).__mro__[: type(rule).__mro__.index(HouseRule)]:
        if kind.__doc__ and not kind.__doc__.startswith(f"{kind.__name__}("):
            return " ".join(kind.__doc__.split())
    return ""


def defines(rule: HouseRule, hook: str) -> bool:
    return getattr(getattr(rule, hook), "__func__", None) is not getattr(HouseRule, hook)


def methods_of(kind: type[HouseRule]) -> list[FunctionType]:
    """The functions that the user wrote in a rule's classes, static methods and properties among them."""
    own = [value for each in kind.__mro__ if each not in HouseRule.__mro__ for value in vars(each).values()]
    inner = [getattr(value, name, None) for value in own for name in ("__wrapped__", "fget", "func")]
    return [value for value in (*own, *inner) if isinstance(value, FunctionType)]


def _attributes(rule: HouseRule) -> dict[str, Theirs]:
    """The public values of the rule and of its classes, without methods and properties."""
    found = {name: value for kind in reversed(type(rule).__mro__) for name, value in vars(kind).items()}
    cached = [name for name, value in found.items() if isinstance(value, cached_property)]
    found = {name: value for name, value in found.items() if not hasattr(value, "__get__")} | vars(rule)
    if is_dataclass(rule):
        found |= {each.name: getattr(rule, each.name, None) for each in fields(rule)}
    hidden = ("notes", *cached)
    return {name: value for name, value in found.items() if not name.startswith("_") and name not in hidden}


def state_of(rule: HouseRule) -> dict[str, Theirs]:
    """All that it holds, parameter or not."""
    private = {name: value for name, value in vars(rule).items() if name.startswith("_") or name == "notes"}
    return _attributes(rule) | {name: private[name] for name in private.keys() - {"_arguments", "_as_made"}}


def _signature(kind: type[HouseRule]) -> inspect.Signature:
    return inspect.signature(partial(kind.__init__, None))  # type: ignore[arg-type]


def _arguments_of(rule: HouseRule) -> dict[str, Theirs]:
    """What its own `__init__` was called with, which may not be what that has stored."""
    arguments, named = rule._arguments
    call = _signature(type(rule)).bind_partial(*arguments, **named)
    given = set(call.arguments)
    if is_dataclass(rule):  # A signature does not show what a factory makes.
        unsaid = [each.name for each in fields(rule) if each.init and each.name not in given]
        call.arguments.update({name: getattr(rule, name) for name in unsaid})
    call.apply_defaults()
    return {name: value for name, value in call.arguments.items() if name != "notes" or name in given}


def parameters(rule: HouseRule) -> dict[str, Theirs]:
    """All that `made` needs to make the rule again."""
    if isinstance(rule, Absent):
        return rule.saved
    if type(rule).__init__ is HouseRule.__init__:
        return _attributes(rule)
    arguments = _arguments_of(rule)
    if "_as_made" not in vars(rule):
        fresh = _attributes(made(type(rule), arguments))
        vars(rule)["_as_made"] = {name: literal(value) for name, value in fresh.items()}
    attributes = _attributes(rule).items()
    return arguments | {name: now for name, now in attributes if literal(now) != rule._as_made.get(name)}


def with_parameters(rule: HouseRule, changes: Mapping[str, Theirs]) -> HouseRule:
    """A new rule. Its `__init__` runs again, since it may work other values out from its parameters."""
    if type(rule).__init__ is not HouseRule.__init__:
        return made(type(rule), parameters(rule) | dict(changes))
    return _with_attributes(copy(rule), changes)


def made(kind: type[HouseRule], values: Mapping[str, Theirs]) -> HouseRule:
    """A rule with these parameters, and any others at their defaults."""
    call = _signature(kind).bind_partial()
    taken = () if kind.__init__ is HouseRule.__init__ else call.signature.parameters
    call.arguments.update({name: values[name] for name in taken if name in values})
    try:
        rule = kind(*call.args, **call.kwargs)
    except Exception as error:
        raise ValueError(
            f"cannot make the house rule {kind.__name__} from {brief(values)}: {error}"
        ) from error
    return _with_attributes(rule, {name: value for name, value in values.items() if name not in taken})


def _with_attributes(rule: HouseRule, values: Mapping[str, Theirs]) -> HouseRule:
    _check_names(rule, values)
    vars(rule).update(values)
    return rule


def _check_names(rule: HouseRule, names: Iterable[str]) -> None:
    known = _attributes(rule)
    for name in names:
        if name not in known:
            choices = f"choose from {', '.join(known)}" if known else "it has none"
            raise ValueError(f"{type(rule).__name__} has no parameter {name!r}: {choices}")


def as_call(rule: HouseRule) -> str:
    """Such as `TimeLimit(turns=60)`."""
    parts = [f"{name}={literal(value)}" for name, value in parameters(rule).items()]
    return f"{name_of(rule)}({', '.join(parts)})"
