"""Walking through all that a user's rule or strategy holds, and all that its code can read.

The walk gives plain values in a fixed order. Two walks can be compared to see whether something has changed,
and the digest of a walk tells one version of a rule from another, in any process.
"""

import dis
import hashlib
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from types import CodeType, FunctionType, ModuleType

import numpy as np

from simlib.core.inputs.origins import is_users_module
from simlib.core.rules.house_rule import BOOKKEEPING, HouseRule

CONTAINERS = (tuple, list, deque, set, frozenset, dict)

_PLAIN_TYPES = frozenset({type(None), type(...), bool, int, float, complex, str, bytes})
_THIS_PROCESS = os.urandom(16).hex()


def code_digest(value: object) -> str:
    """Return a digest of the value, of the user's code in it, and of the variables that this code reads.

    It stays the same when a cell is run again unchanged. It cannot see a file that the code opens.
    """
    digest = hashlib.sha256()
    for part in walk(value):
        digest.update(part.encode() + b"\n")
    return digest.hexdigest()[:16]


def walk(root: object, is_opaque: Callable[[object], bool] = lambda _: False) -> Iterator[str]:
    """Yield the text of every plain value that can be reached from the root.

    An opaque value is not entered. It stands for itself by its address, and a container by its length.
    """
    # Each value is held as well as numbered, since Python would give a freed address to another.
    visited: dict[int, tuple[int, object]] = {}
    pending = [root]
    while pending:
        value = pending.pop()
        if type(value) in _PLAIN_TYPES:
            yield repr(value)
        elif is_opaque(value):
            yield f"<{len(value)} items>" if isinstance(value, CONTAINERS) else f"<at {id(value)}>"
        elif id(value) in visited:
            yield f"<as {visited[id(value)][0]}>"
        else:
            # Whether two equal tuples are one object is up to the interpreter, so tuples are always entered.
            if not isinstance(value, tuple | frozenset):
                visited[id(value)] = len(visited), value
            parts = list(_parts_of(value))
            yield f"<{type(value).__name__} of {len(parts)}>"
            if _PLAIN_TYPES.issuperset(map(type, parts)):
                yield repr(parts)  # For a long list this is far quicker than an item at a time.
            else:
                pending += reversed(parts)


def is_users_class(kind: type) -> bool:
    """Return whether a user wrote the class. Every house rule counts, even one from a library."""
    is_rule = issubclass(kind, HouseRule) and kind is not HouseRule
    return is_rule or is_users_module(kind.__module__)


def attributes_of(rule: HouseRule) -> dict[str, object]:
    """Return what a rule holds itself, by name, without what its class holds."""
    names = {*vars(rule), *getattr(rule, "__slots__", ())} - set(BOOKKEEPING)
    return _without_cached(rule, {name: getattr(rule, name, None) for name in sorted(names)})


def _without_cached(owner: object, attributes: dict[str, object]) -> dict[str, object]:
    """Leave out what a `cached_property` has worked out, since that is no change to its owner."""
    return {
        name: value
        for name, value in attributes.items()
        if not isinstance(getattr(type(owner), str(name), None), cached_property)
    }


def _parts_of(value: object) -> Iterable[object]:
    """Return the values that the walk goes on to from this one."""
    if isinstance(value, CONTAINERS):
        return _container_parts(value)
    if isinstance(value, FunctionType):
        return _function_parts(value)
    if isinstance(value, CodeType):
        return value.co_code, value.co_consts, value.co_names, value.co_exceptiontable
    if isinstance(value, type):
        if not is_users_class(value):
            return value.__module__, value.__qualname__
        return value.__name__, value.__bases__, _definitions(vars(value))
    if isinstance(value, ModuleType):
        if not is_users_module(value.__name__):
            return (value.__name__,)
        return value.__name__, _definitions(vars(value))
    if isinstance(value, property):
        return (value.fget,)
    if isinstance(value, cached_property):
        return (value.func,)
    if isinstance(value, staticmethod | classmethod) or "__wrapped__" in getattr(value, "__dict__", ()):
        return (value.__wrapped__,)  # type: ignore[attr-defined]
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if isinstance(value, HouseRule):
        return type(value), attributes_of(value)
    return _pickled_parts(value)


def _container_parts(container: Iterable[object]) -> list[object]:
    if isinstance(container, dict):
        items = [part for item in container.items() for part in item]
    elif isinstance(container, set | frozenset):
        items = sorted(container, key=repr)  # A set's own order differs from one process to the next.
    else:
        items = list(container)
    kind = type(container)
    if kind in CONTAINERS:
        return items
    attributes = getattr(container, "__dict__", None) if is_users_class(kind) else None
    return [kind, attributes, getattr(container, "default_factory", None), *items]


def _function_parts(function: FunctionType) -> list[object]:
    """Return a function's code and the values that it holds. Only the user's globals are followed."""
    is_library = not is_users_module(function.__globals__.get("__name__"))
    if is_library and hasattr(function, "__wrapped__"):
        return [function.__code__.co_qualname, function.__wrapped__]
    parts: list[object] = [function.__code__, function.__defaults__, function.__kwdefaults__]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # The variable has not been given a value yet.
            parts.append(cell.cell_contents)
    if not is_library:
        parts += map(function.__globals__.get, _global_names(function.__code__))
        parts += vars(function).values()
    return parts


def _definitions(namespace: Mapping[str, object]) -> dict[str, object]:
    """Return what the user wrote in a class or a module, without what Python keeps there.

    It is sorted by name, since a class that is sent to another process does not keep its order.
    """
    return {name: namespace[name] for name in sorted(namespace) if not _is_bookkeeping(name, namespace[name])}


def _is_bookkeeping(name: str, value: object) -> bool:
    is_special = name.startswith("_") and name.endswith("_") and not isinstance(value, FunctionType)
    return is_special or name.startswith(("_abc_", "__annotate"))


def _pickled_parts(value: object) -> Iterable[object]:
    """Return what pickle would save of an object. Nothing is pickled, and nothing is ever loaded."""
    try:
        recipe = value.__reduce_ex__(4)
    except Exception:  # A lock or an open file equals only itself.
        return _THIS_PROCESS, id(value)
    if isinstance(recipe, str):
        return (recipe,)
    if len(recipe) > 2 and isinstance(recipe[2], dict):
        constructor, arguments, state, *rest = recipe
        return constructor, arguments, _without_cached(value, state) or None, *rest
    return recipe


@lru_cache(maxsize=1_024)
def _global_names(code: CodeType) -> list[str]:
    """Return the global variables that the code reads, with those of the functions inside it."""
    names = []
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            names.append(instruction.argval)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names += _global_names(constant)
    return names
