"""A rule that a designer types in a cell, and its parameters."""

import inspect
import json
from collections.abc import Mapping
from copy import copy
from dataclasses import fields, is_dataclass
from typing import Any, Self

import numpy as np

from simlib.core.checks import brief, one_of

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

    def __new__(cls, *arguments: object, **named: object) -> Self:
        rule = super().__new__(cls)
        vars(rule)["_arguments"] = arguments, named  # So that it can be made again with one of them changed.
        return rule

    def __init__(self, **values: Theirs) -> None:
        known = _attributes(self)
        for name in values:
            if name not in known:
                choices = f"choose from {', '.join(known)}" if known else "it has none"
                raise ValueError(f"{type(self).__name__} has no parameter {name!r}: {choices}")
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


def _attributes(rule: HouseRule) -> dict[str, Theirs]:
    """The public values of the rule and of its classes, without methods and properties."""
    found = {name: value for kind in reversed(type(rule).__mro__) for name, value in vars(kind).items()}
    found = {name: value for name, value in found.items() if not hasattr(value, "__get__")} | vars(rule)
    return {name: value for name, value in found.items() if not name.startswith("_") and name != "notes"}


def state_of(rule: HouseRule) -> dict[str, Theirs]:
    """All that it holds, parameter or not."""
    return _attributes(rule) | {name: value for name, value in vars(rule).items() if name != "_arguments"}


def _call_that_made(rule: HouseRule) -> inspect.BoundArguments:
    arguments, named = rule._arguments
    if is_dataclass(rule):
        arguments, named = (), {each.name: getattr(rule, each.name) for each in fields(rule) if each.init}
    call = inspect.signature(rule.__init__).bind_partial(*arguments, **named)  # type: ignore[misc]
    call.apply_defaults()
    return call


def parameters(rule: HouseRule) -> dict[str, Theirs]:
    if isinstance(rule, Absent):
        return rule.saved
    if type(rule).__init__ is HouseRule.__init__:
        return _attributes(rule)
    arguments = _call_that_made(rule).arguments
    return {name: vars(rule).get(name, value) for name, value in arguments.items() if name != "notes"}


def with_parameters(rule: HouseRule, changes: Mapping[str, Theirs]) -> HouseRule:
    """A new rule. Its `__init__` runs again, since it may work other values out from its parameters."""
    known = parameters(rule)
    for name in changes:
        one_of(f"parameter of {name_of(rule)}", name, known)
    if type(rule).__init__ is HouseRule.__init__:
        vars(changed := copy(rule)).update(changes)
        return changed
    call = _call_that_made(rule)
    call.arguments.update(known | dict(changes))
    return made(type(rule), *call.args, **call.kwargs)


def made(kind: type[HouseRule], /, *arguments: Theirs, **named: Theirs) -> HouseRule:
    try:
        return kind(*arguments, **named)
    except Exception as error:
        given = brief([*arguments, named] if arguments else named)
        raise ValueError(f"cannot make the house rule {kind.__name__} from {given}: {error}") from error


def plain_parameters(rule: HouseRule) -> dict[str, Theirs]:
    """Those that a file can hold, as JSON gives them back. Any other, such as a function, is left out."""
    found = {}
    for name, value in parameters(rule).items():
        try:
            found[name] = json.loads(json.dumps(value, allow_nan=False, default=lambda part: part.tolist()))
        except (AttributeError, TypeError, ValueError):
            continue
    return found


def as_call(rule: HouseRule) -> str:
    """Such as `TimeLimit(turns=60)`."""
    parts = [f"{name}={_literal(value)}" for name, value in parameters(rule).items()]
    return f"{name_of(rule)}({', '.join(parts)})"


def _literal(value: Theirs) -> str:
    return repr(value.item()) if isinstance(value, np.generic) else getattr(value, "__name__", repr(value))
