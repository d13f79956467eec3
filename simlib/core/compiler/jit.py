"""Decorators that compile a function with numba on its first use, and keep the code in the package's cache.

Such a function is for other compiled code to call. Python calls compiled code only through `crossing`.
"""

import pickle
import sys
from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol, TypeVar

import llvmlite
import numba
import numpy as np
from numba.core import caching, compiler, serialize
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic
from numpy.typing import NDArray

from simlib.core.inputs.origins import is_simlib_function
from simlib.core.inputs.signatures import annotations_of
from simlib.core.system.cache import CacheEntry

__all__ = ["bit_count", "compiled", "compiled_with", "inlined", "int64", "trailing_zeros"]

Function = TypeVar("Function", bound=Callable[..., object])

Records = NDArray[Any]  # A record array, whose elements compiled code can loop over and change.
Integers = NDArray[np.int64]

# numba compiles a function again for each literal or narrower argument, unless it is cast with this.
int64: Callable[[int], int] = np.int64  # type: ignore[assignment]

# An option that was left out would be inherited from whichever caller happened to compile the function first.
# `_nrt` is numba's runtime, which counts references to arrays. Code without it can make no array.
_DEFAULT_OPTIONS = {
    "nogil": True,
    "error_model": "numpy",
    "_nrt": True,
    "fastmath": False,
    "no_cfunc_wrapper": True,
}


class Record(Protocol):
    """One element of a record array, whose fields compiled code reads and writes as attributes."""

    def __getattr__(self, field: str) -> Any: ...
    def __setattr__(self, field: str, value: Any) -> None: ...


def compiled(function: Function, *, is_for_python: bool = False, **options: object) -> Function:
    """Compile a function on its first use. It runs without the GIL.

    The wrapper through which Python would call it is a third of the work of compiling. So one of our own
    functions gets that only if it `is_for_python`.
    """
    # numba would fail at an annotation that names a class which is defined later.
    function.__annotations__ = annotations_of(function)
    has_wrapper = is_for_python or not _can_be_cached(function)
    dispatcher = numba.njit(**(_DEFAULT_OPTIONS | options), no_cpython_wrapper=not has_wrapper)(function)
    if not has_wrapper:
        dispatcher.__class__ = _DispatcherWithoutWrapper
    if _can_be_cached(function):
        dispatcher._cache = _CodeCache(function, has_wrapper)
    return dispatcher


def inlined(function: Function) -> Function:
    """Compile a function for a hot loop. It is inlined and counts no references, so it can make no array."""
    return compiled(function, forceinline=True, _nrt=False)


def compiled_with(**options: Any) -> Callable[[Function], Function]:
    """Return a decorator like `compiled`, with these options of numba's."""
    return lambda function: compiled(function, **options)


def _can_be_cached(function: Callable[..., object]) -> bool:
    """Return whether a function's name and the digest of its folder say all that it does."""
    is_in_a_folder = is_simlib_function(function) and function.__module__.count(".") > 1
    may_be_closure = "<locals>" in function.__qualname__
    return is_in_a_folder and not may_be_closure


class _DispatcherWithoutWrapper(numba.core.registry.CPUDispatcher):
    """A function that only compiled code can reach. If Python calls it after all, a twin is compiled."""

    def __call__(self, *arguments: object, **keywords: object) -> object:
        return self._twin(*arguments, **keywords)

    @cached_property
    def _twin(self) -> Callable[..., object]:
        options = dict(self.targetoptions)
        del options["no_cpython_wrapper"], options["nopython"]
        return compiled(self.py_func, is_for_python=True, **options)


class _CodeCache(caching.NullCache):
    """A stand-in for numba's own cache, which misses an edit to another file, and trusts a damaged entry."""

    def __init__(self, function: Callable[..., object], has_wrapper: bool) -> None:
        self._name = [function.__module__, function.__qualname__, has_wrapper]
        self._folder = function.__module__.split(".")[1]

    def _entry(self, signature: Any, codegen: Any) -> CacheEntry:
        argument_types, _ = numba.core.sigutils.normalize_signature(signature)
        type_names = list(map(str, argument_types))
        processor = codegen.magic_tuple()
        versions = [sys.version, numba.__version__, llvmlite.__version__, np.__version__, processor]
        return CacheEntry("compiled", ("core", self._folder), [self._name, type_names, versions])

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        content = self._entry(signature, context.codegen()).read()
        if content is None:
            return None
        return compiler.CompileResult._rebuild(context, *pickle.loads(content.data))

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:
            return  # Those are addresses, which hold only in this process.
        content = np.frombuffer(serialize.dumps(result._reduce()), np.uint8)
        self._entry(signature, result.codegen).write(content)


@intrinsic
def bit_count(typing_context: Any, mask: Any) -> Any:
    """Return the number of set bits in a mask. Only compiled code can call it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> object:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.int64), generate
