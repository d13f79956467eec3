"""A user's compiled strategy, with the values that its globals have now.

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

from simlib.core.compiler.jit import is_ours

_MOST_COPIES = 64
_copies: dict[Hashable, Any] = {}


def snapshot(dispatcher: Any) -> Any:
    key = _fingerprint(dispatcher, (), ())
    if (copy := _copies.get(key)) is None:
        if len(_copies) >= _MOST_COPIES:
            _copies.clear()
        copy = _copies[key] = _copy(dispatcher, {})
    return copy


def _is_users(value: Callable[..., object]) -> bool:
    return is_jitted(value) and not is_ours(value)


def names_in(code: CodeType) -> Iterator[str]:
    """Every global or attribute that the code reads, with those of the functions inside it."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def _fingerprint(value: Any, names: tuple[str, ...], path: tuple[int, ...]) -> Hashable:
    """Equal for values that compile alike. `path` holds the ids of the functions and modules passed."""
    if id(value) in path:
        return path.index(id(value))
    if _is_users(value):
        function, names = value.py_func, tuple(names_in(value.py_func.__code__))
        reads = [function.__globals__.get(name) for name in names]
        reads += [*(cell.cell_contents for cell in function.__closure__ or ()), function.__defaults__]
        parts = _fingerprint(tuple(reads), names, (*path, id(value)))
        return function.__code__, repr(sorted(value.targetoptions.items())), parts
    if isinstance(value, ModuleType):
        return value, _fingerprint(tuple(map(vars(value).get, names)), names, (*path, id(value)))
    if isinstance(value, tuple):
        return type(value), *(_fingerprint(part, names, path) for part in value)
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, int | float | complex | str | bytes | np.generic):
        return repr(value)
    # Nothing else can be frozen but functions and types, which stand for themselves.
    return value if isinstance(value, type | FunctionType) or is_jitted(value) else type(value).__name__


def _copy(value: Any, made: dict[int, Any]) -> Any:
    if isinstance(value, np.ndarray):
        return value.copy()
    if not _is_users(value):
        return value
    if id(value) not in made:
        function = value.py_func
        names, cells = (
            {"__name__": function.__module__},
            tuple(CellType() for _ in function.__closure__ or ()),
        )
        copy = FunctionType(function.__code__, names, function.__name__, function.__defaults__, cells)
        copy.__doc__ = function.__doc__
        # An index out of range would otherwise read whatever lies there.
        options = value.targetoptions | {"boundscheck": True}
        made[id(value)] = numba.jit(locals=value.locals, **options)(copy)
        for name in set(names_in(function.__code__)) & set(function.__globals__):
            names[name] = _copy(function.__globals__[name], made)
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = _copy(original.cell_contents, made)
    return made[id(value)]
