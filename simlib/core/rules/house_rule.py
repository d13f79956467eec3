"""A rule that a designer types in a cell, and its parameters."""

import inspect
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import MISSING, dataclass, fields, is_dataclass
from functools import cached_property, partial
from types import FunctionType
from typing import Any, Self

from simlib.core.inputs.checks import brief
from simlib.core.inputs.literals import literal
from simlib.core.inputs.signatures import annotations_of, signature_of

HOOKS = ("set_up", "before_move", "extra_moves", "allows", "after_move", "after_turn", "marks")
_NOTES = ("notes", "seat_notes")


class HouseRule:
    """Subclass it, define any of the hooks below, and give it as `Rules(house=[...])`.

    The docstring says the rule to the players. Plain class attributes are its parameters, which a call can
    change, as in `TimeLimit(turns=60)`. A dataclass, or an `__init__` of your own, will do as well.
    A rule keeps no state. What it must remember goes in `notes`: each number's name and its first value.
    Those in `seat_notes` are kept for each seat. A hook that returns a position may `roll` and `choose`.
    """

    notes: Mapping[str, float] = {}
    seat_notes: Mapping[str, float] = {}
    _arguments: tuple[tuple[object, ...], dict[str, object]]
    # Its attributes as its own `__init__` leaves them, to tell which were set since.
    _as_made: dict[str, str]

    def __init_subclass__(cls, **options: Any) -> None:
        """A dataclass would take our method as the default of a field that has a hook's name."""
        super().__init_subclass__(**options)
        for name in set(HOOKS).intersection(annotations_of(cls)).difference(vars(cls)):
            setattr(cls, name, MISSING)

    def __new__(cls, *arguments: object, **named: object) -> Self:
        rule = super().__new__(cls)
        vars(rule)["_arguments"] = arguments, named  # So that it can be made again with one of them changed.
        return rule

    def __init__(self, **values: Any) -> None:
        _check_names(self, values)
        vars(self).update(values)

    def set_up(self, position: Any) -> Any:
        """Return the first position."""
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
        return as_call(self)


@dataclass(frozen=True, repr=False)
class Written:
    """A parameter that a file holds as text, until the rule's code is given."""

    text: str

    def __repr__(self) -> str:
        return self.text


class Absent(HouseRule):
    """Stands for a rule that a file names. It describes results, and cannot be played."""

    def __init__(self, name: str, saved: Mapping[str, Any]) -> None:
        self.name, self.saved = name, dict(saved)


class InRulesFile(Absent):
    """Stands for a rule that a rules file names, whose parameters a person may have typed."""


class InOldRulesFile(InRulesFile):
    """Stands for a rule in a file that `save_rules` wrote in format 1, where a value may have any type."""


def name_of(rule: HouseRule) -> str:
    return rule.name if isinstance(rule, Absent) else type(rule).__name__


def about(rule: HouseRule) -> str:
    """Its docstring, without one that it only inherits from us or that `dataclass` made up."""
    for kind in type(rule).__mro__[: type(rule).__mro__.index(HouseRule)]:
        if kind.__doc__ and not kind.__doc__.startswith(f"{kind.__name__}("):
            return " ".join(kind.__doc__.split())
    return ""


def defines(rule: HouseRule, hook: str) -> bool:
    """A plain attribute is a parameter, even with a hook's name."""
    found = getattr(rule, hook)
    return callable(found) and getattr(found, "__func__", None) is not getattr(HouseRule, hook)


def methods_of(kind: type[HouseRule]) -> list[FunctionType]:
    """The functions that the user wrote in a rule's classes, static methods and properties among them."""
    own = [value for each in kind.__mro__ if each not in HouseRule.__mro__ for value in vars(each).values()]
    inner = [getattr(value, name, None) for value in own for name in ("__wrapped__", "fget", "func")]
    return [value for value in (*own, *inner) if isinstance(value, FunctionType)]


def _attributes(rule: HouseRule) -> dict[str, Any]:
    """The public values of the rule and of its classes, without methods and properties."""
    found = {name: value for kind in reversed(type(rule).__mro__) for name, value in vars(kind).items()}
    cached = [name for name, value in found.items() if isinstance(value, cached_property)]
    found = {name: value for name, value in found.items() if not hasattr(value, "__get__")} | vars(rule)
    if is_dataclass(rule):
        found |= {each.name: getattr(rule, each.name, None) for each in fields(rule)}
    hidden = (*_NOTES, *cached)
    return {name: value for name, value in found.items() if not name.startswith("_") and name not in hidden}


def state_of(rule: HouseRule) -> dict[str, Any]:
    """All that it holds, parameter or not."""
    private = {name: value for name, value in vars(rule).items() if name.startswith("_") or name in _NOTES}
    return _attributes(rule) | {name: private[name] for name in private.keys() - {"_arguments", "_as_made"}}


def _signature(kind: type[HouseRule]) -> inspect.Signature:
    return signature_of(partial(kind.__init__, None))  # type: ignore[arg-type]


def _arguments_of(rule: HouseRule) -> dict[str, Any]:
    """What its own `__init__` was called with, which may not be what that has stored."""
    arguments, named = rule._arguments
    call = _signature(type(rule)).bind_partial(*arguments, **named)
    given = set(call.arguments)
    if is_dataclass(rule):  # A signature does not show what a factory makes.
        unsaid = [each.name for each in fields(rule) if each.init and each.name not in given]
        call.arguments.update({name: getattr(rule, name) for name in unsaid})
    call.apply_defaults()
    return {name: value for name, value in call.arguments.items() if name not in _NOTES or name in given}


def parameters(rule: HouseRule) -> dict[str, Any]:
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


def declared_values(kind: type[HouseRule]) -> dict[str, Any]:
    """Return each parameter's default, or None if it has none, without calling the rule's `__init__`."""
    values = _attributes(HouseRule.__new__(kind))
    if is_dataclass(kind):
        factories = {each.name: each.default_factory for each in fields(kind)}
        return values | {name: make() for name, make in factories.items() if make is not MISSING}
    if kind.__init__ is not HouseRule.__init__:
        for name, argument in _signature(kind).parameters.items():
            values[name] = None if argument.default is argument.empty else argument.default
    return values


def with_parameters(rule: HouseRule, changes: Mapping[str, Any]) -> HouseRule:
    """A new rule. Its `__init__` runs again, since it may work other values out from its parameters."""
    if type(rule).__init__ is not HouseRule.__init__:
        return made(type(rule), parameters(rule) | dict(changes))
    return _with_attributes(copy(rule), changes)


def made(kind: type[HouseRule], values: Mapping[str, Any]) -> HouseRule:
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


def _with_attributes(rule: HouseRule, values: Mapping[str, Any]) -> HouseRule:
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
