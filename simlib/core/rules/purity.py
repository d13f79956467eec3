"""Noticing a typed rule whose games depend on more than the seed and the moves.

Only a second play can show that, and playing everything twice would double the cost. So a few games are
always played again, and all of them if the rule's code gives a reason to doubt it.
"""

import random
import sys
import sysconfig
from collections import deque
from collections.abc import Iterator
from enum import Enum
from functools import cached_property, partial
from types import FunctionType, MethodType, ModuleType, SimpleNamespace

import numpy as np

from simlib.core.compiler.snapshots import names_in
from simlib.core.rules.house import House, named
from simlib.core.rules.house_rule import HouseRule, methods_of, name_of, state_of

_CHANCE = {"random", "default_rng", "secrets", "urandom", "uuid4", "rvs", "sample", "time", "now"}
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_GENERATORS = (random.Random, np.random.RandomState, np.random.Generator)
_LONG, _DEEP = 1_000, 6  # A container that is longer stands by its length. Nothing deeper is looked at.


class Watch:
    """Make it before some play, and ask it afterwards."""

    def __init__(self, house: House) -> None:
        self._house, self._names, self._outside = house, set[str](), list[object]()
        seen: set[int] = set()
        for rule in house:
            for value in (*methods_of(type(rule)), *state_of(rule).values()):
                self._follow(value, (), seen)
        self._own, self._shared = list(map(_own_state, house)), self._shared_state()

    def _follow(self, value: object, names: tuple[str, ...], seen: set[int]) -> None:
        """Gather the user's functions that a rule may call, and the values that they may read."""
        if id(value) in seen:
            return
        seen.add(id(value))
        parts: list[object] = []
        if isinstance(value, FunctionType) and is_users(value.__module__, value.__code__.co_filename):
            names = tuple(names_in(value.__code__))
            self._names.update(names)
            self._outside.append(value)
            parts = list(_read_by(value))
        elif isinstance(value, ModuleType):
            self._names.add(value.__name__.rpartition(".")[2])
            if is_users(value.__name__, getattr(value, "__file__", None)):
                parts = [vars(value).get(name) for name in names]
                self._outside.append(value)
        elif isinstance(value, MethodType | partial):
            parts = [value.func] if isinstance(value, partial) else [value.__func__, value.__self__]
        elif isinstance(getattr(value, "__self__", value), _GENERATORS):
            self._names.add("random")
        elif is_plain_class(kind := value if isinstance(value, type) else type(value)):
            held = (*vars(kind).values(), *getattr(value, "__dict__", {}).values())
            parts = [part.__func__ if isinstance(part, staticmethod | classmethod) else part for part in held]
        for part in parts:
            self._follow(part, names, seen)

    def _shared_state(self) -> list[object]:
        return [
            [_contents(part) for part in _read_by(each)]
            if isinstance(each, FunctionType)
            else [_contents(vars(each).get(name)) for name in sorted(self._names)]
            for each in self._outside
        ]

    def has_doubts(self) -> bool:
        """Whether a rule may roll dice of its own, or a variable that it reads has changed."""
        return bool(self._names & _CHANCE) or self._shared_state() != self._shared

    def check_own_state(self) -> None:
        for rule, before in zip(self._house, self._own, strict=True):
            after = _own_state(rule)
            if changed := [name for name in after if name not in before or before[name] != after[name]]:
                raise ValueError(
                    f"house rule {name_of(rule)!r} changes its own {changed[0]!r} in play, so one game would "
                    "depend on another. Keep what it remembers in notes. For dice, use simlib.roll"
                )


def not_repeatable(house: House, game: int) -> ValueError:
    return ValueError(
        f"game {game} went differently when it was played again under {named(house)}. A rule must answer "
        "from the position alone, with no random numbers but simlib.roll's. Keep what it remembers in notes"
    )


def is_users(module: str | None, path: str | None) -> bool:
    return path is not None and not path.startswith(_LIBRARIES) and str(module).split(".")[0] != "simlib"


def _read_by(function: FunctionType) -> Iterator[object]:
    yield from map(function.__globals__.get, names_in(function.__code__))
    yield from (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values())
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:  # It has not been given a value.
            yield None


def _own_state(rule: HouseRule) -> dict[str, object]:
    """What the rule and its classes hold. A `cached_property` is worked out once, and is no state."""
    of_classes = {name: value for kind in type(rule).__mro__[::-1] for name, value in vars(kind).items()}
    return {
        name: _contents(value)
        for name, value in (of_classes | state_of(rule)).items()
        if not name.startswith("__") and not isinstance(of_classes.get(name), cached_property)
    }


def _contents(value: object, depth: int = 0) -> object:
    """A copy, as far as is needed to tell later whether the value has changed."""
    if isinstance(value, int | float | str):
        return value if value == value else "nan"
    if isinstance(value, np.ndarray):
        return hash(value.tobytes())
    if isinstance(value, np.random.Generator):
        return repr(value.bit_generator.state)
    if isinstance(value, random.Random) and not isinstance(value, random.SystemRandom):
        return value.getstate()
    if isinstance(value, list | tuple | set | deque | dict):
        if len(value) > _LONG or depth > _DEEP:
            return len(value)
        parts = list(value.items() if isinstance(value, dict) else value)
        return [_contents(part, depth + 1) for part in parts]
    kind = value if isinstance(value, type) else type(value)
    if hasattr(value, "__dict__") and not isinstance(value, Enum) and is_plain_class(kind):
        held = {name: part for name, part in vars(value).items() if not name.startswith("__")}
        cached = [name for name in held if isinstance(getattr(kind, name, None), cached_property)]
        return _contents({name: part for name, part in held.items() if name not in cached}, depth + 1)
    return id(value)


def is_plain_class(kind: type) -> bool:
    """A library's objects keep caches, and so change without meaning anything by it."""
    module = sys.modules.get(kind.__module__)
    is_typed = kind.__module__ == "__main__" or is_users(kind.__module__, getattr(module, "__file__", None))
    return is_typed or kind is SimpleNamespace
