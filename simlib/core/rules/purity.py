"""Noticing a typed rule whose games depend on more than the seed and the moves.

Only a second play can show that, and playing everything twice would double the cost. So a few games are
always played again, and all of them if play has changed a variable that the rule reads, or has drawn from a
global random generator.
"""

import pickle
import random
from numbers import Number
from types import FunctionType, ModuleType, SimpleNamespace

import numpy as np

from simlib.core.rules.contents import CONTAINERS, attributes_of, is_users_class, walk
from simlib.core.rules.house import House, name_house_rules
from simlib.core.rules.house_rule import HouseRule, name_of

MAX_ITEMS = 1_000  # Only the length of a longer container is watched, so that a long log costs no time.

# Any other object of a library's may keep a cache, and so change without meaning anything by it.
_DATA = (Number, SimpleNamespace, np.ndarray, np.generic)
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState, np.random.BitGenerator)


class Watch:
    """The state of some rules before play, to be compared with their state afterwards."""

    def __init__(self, house: House) -> None:
        self._house = house
        self._own_states = [_own_state(rule) for rule in house]
        self._variables = _variables(house)

    def has_variable_changed(self) -> bool:
        """Return whether play has changed a variable that a rule's code can read."""
        return _variables(self._house) != self._variables

    def check_own_state(self) -> None:
        """Refuse a rule that has changed one of its own attributes, or one of its class."""
        for rule, before in zip(self._house, self._own_states, strict=True):
            after = _own_state(rule)
            for name in before | after:
                if before.get(name) != after.get(name):
                    raise ValueError(
                        f"house rule {name_of(rule)!r} changes its own {name!r} in play, so one game would "
                        "depend on another. Keep what it remembers in notes. For dice, use simlib.roll"
                    )


def not_repeatable_error(house: House, game: int | None = None) -> ValueError:
    """Return the error for a game that went differently when it was played again."""
    which = "a game" if game is None else f"game {game}"
    return ValueError(
        f"{which} went differently when it was played again under "
        f"{name_house_rules(house)}. A rule must answer "
        "from the position alone, with no random numbers but simlib.roll's. Keep what it remembers in notes"
    )


def global_generator_states() -> tuple[object, bytes]:
    """Return the states of the global generators of `random` and of numpy, in a form that can be compared."""
    return random.getstate(), pickle.dumps(np.random.get_state(legacy=False))  # noqa: NPY002


def _variables(house: House) -> list[str]:
    return list(walk(tuple(house), _is_unwatched)) if house else []


def _own_state(rule: HouseRule) -> dict[str, list[str]]:
    """Return a walk through each attribute of the rule and of its classes."""
    classes = filter(is_users_class, reversed(type(rule).__mro__))
    inherited = {name: value for kind in classes for name, value in vars(kind).items()}
    return {
        name: list(walk(value, _is_code_or_unwatched))
        for name, value in (inherited | attributes_of(rule)).items()
        if not name.startswith("__") and not isinstance(value, FunctionType)
    }


def _is_unwatched(value: object) -> bool:
    if isinstance(value, CONTAINERS):
        return len(value) > MAX_ITEMS
    if isinstance(value, type):
        return not is_users_class(value)
    is_code = callable(value) or isinstance(value, ModuleType | property | classmethod)
    return not (is_code or is_users_class(type(value)) or isinstance(value, _DATA + _GENERATORS))


def _is_code_or_unwatched(value: object) -> bool:
    return isinstance(value, FunctionType | type | ModuleType) or _is_unwatched(value)
