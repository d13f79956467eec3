"""Snapshots of a user's compiled strategy: copies of it with the values that its globals have now.

numba freezes the globals that a function reads when it first compiles it. So a strategy is compiled from a
copy, and another copy is made whenever one of those values has changed, in it or in a helper that it calls.
"""

import hashlib
from collections.abc import Callable, Hashable, Iterator
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import is_jitted

from simlib.core.inputs.origins import is_simlib_function

_MAX_SNAPSHOTS = 64
_snapshots: dict[Hashable, Any] = {}


def snapshot(dispatcher: Any) -> Any:
    """Return a copy of a compiled function. It is the same copy for as long as nothing it reads changes."""
    key = _snapshot_key(dispatcher, (), ())
    copy = _snapshots.get(key)
    if copy is None:
        if len(_snapshots) >= _MAX_SNAPSHOTS:
            _snapshots.clear()
        copy = _copy_value(dispatcher, {})
        _snapshots[key] = copy
    return copy


def names_used_by(code: CodeType) -> Iterator[str]:
    """Yield every global or attribute that the code uses, with those of the functions inside it."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_used_by(constant)


def _is_users_compiled_function(value: Callable[..., object]) -> bool:
    return is_jitted(value) and not is_simlib_function(value)


def _snapshot_key(value: Any, names: tuple[str, ...], path: tuple[int, ...]) -> Hashable:
    """Return a key that is equal for values that compile alike.

    `names` are those used by the function that reads the value. Only those attributes of a module matter.
    `path` holds the ids of the functions and modules that led here, so that a circle of them ends.
    """
    if id(value) in path:
        return path.index(id(value))
    if _is_users_compiled_function(value):
        return _function_key(value, (*path, id(value)))
    if isinstance(value, ModuleType):
        attributes = tuple(map(vars(value).get, names))
        return value, _snapshot_key(attributes, names, (*path, id(value)))
    if isinstance(value, tuple):
        return type(value), *(_snapshot_key(part, names, path) for part in value)
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, int | float | complex | str | bytes | np.generic):
        return repr(value)
    if isinstance(value, type | FunctionType) or is_jitted(value):
        return value
    return type(value).__name__  # numba can freeze nothing else, so the value itself does not matter.


def _function_key(dispatcher: Any, path: tuple[int, ...]) -> Hashable:
    function = dispatcher.py_func
    names = tuple(names_used_by(function.__code__))
    values_read = [function.__globals__.get(name) for name in names]
    values_read += [cell.cell_contents for cell in function.__closure__ or ()]
    values_read.append(function.__defaults__)
    options = repr(sorted(dispatcher.targetoptions.items()))
    return function.__code__, options, _snapshot_key(tuple(values_read), names, path)


def _copy_value(value: Any, copies: dict[int, Any]) -> Any:
    """Copy an array or a user's compiled function. `copies` holds the functions copied so far, by id."""
    if isinstance(value, np.ndarray):
        return value.copy()
    if not _is_users_compiled_function(value):
        return value
    if id(value) not in copies:
        _copy_function(value, copies)
    return copies[id(value)]


def _copy_function(dispatcher: Any, copies: dict[int, Any]) -> None:
    """Add a copy of a compiled function to `copies`, with globals and a closure of its own."""
    function = dispatcher.py_func
    closure = function.__closure__ or ()
    new_globals = {"__name__": function.__module__}
    new_closure = tuple(CellType() for _ in closure)
    copy = FunctionType(function.__code__, new_globals, function.__name__, function.__defaults__, new_closure)
    copy.__doc__ = function.__doc__

    # Without the check of bounds, an index out of range would read whatever lies there.
    options = dispatcher.targetoptions | {"boundscheck": True}
    copies[id(dispatcher)] = numba.jit(locals=dispatcher.locals, **options)(copy)

    # These are filled in last, since a function may call itself.
    for name in set(names_used_by(function.__code__)) & set(function.__globals__):
        new_globals[name] = _copy_value(function.__globals__[name], copies)
    for new_cell, cell in zip(new_closure, closure, strict=True):
        new_cell.cell_contents = _copy_value(cell.cell_contents, copies)
