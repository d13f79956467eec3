"""Compiling with numba, lazily, into the package's cache. Python calls the result through `crossing`."""

import pickle
import sys
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

import llvmlite
import numba
import numpy as np
from numba.core import caching, compiler, serialize
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic
from numpy.typing import NDArray

from simlib.core.inputs.signatures import annotations_of
from simlib.core.system.cache import Entry

F = TypeVar("F", bound=Callable[..., object])

Records = NDArray[Any]  # A record array, whose elements compiled code can loop over and change.
Integers = NDArray[np.int64]

__all__ = ["bit_count", "compiled", "compiled_with", "inlined", "int64", "trailing_zeros"]

# numba compiles a function again for each literal or narrower argument, unless it is cast.
int64: Callable[[int], int] = np.int64  # type: ignore[assignment]


class Record(Protocol):
    """One element of a record array, whose fields compiled code reads and writes as attributes."""

    def __getattr__(self, field: str) -> Any: ...
    def __setattr__(self, field: str, value: Any) -> None: ...


def is_ours(function: Callable[..., object]) -> bool:
    return (getattr(function, "__module__", None) or "").startswith("simlib.")


def compiled(function: F, **options: object) -> F:
    """Compile on first use, free of the GIL. Only functions in the package's folders are kept on disk."""
    # An option that is left out is inherited from whichever caller happens to compile the function first.
    usual = {"nogil": True, "error_model": "numpy", "_nrt": True, "fastmath": False}
    function.__annotations__ = annotations_of(function)  # numba would fail at one that names a later class.
    dispatcher = numba.njit(**usual | options)(function)
    in_a_folder = is_ours(function) and function.__module__.count(".") > 1
    if in_a_folder and "<locals>" not in function.__qualname__:  # A closure's name does not say what it does.
        dispatcher._cache = _CodeCache(function)
    return dispatcher


def inlined(function: F) -> F:
    """`compiled`, for the hot loop: always inlined, and counting no references, so it can make no array."""
    return compiled(function, forceinline=True, _nrt=False)


def compiled_with(**options: object) -> Callable[[F], F]:
    """`compiled` with options of numba's. `_nrt=False` counts no references, as in `inlined`."""
    return lambda function: compiled(function, **options)


class _CodeCache(caching.NullCache):
    """In place of numba's own cache, which misses an edit to another file, and trusts a damaged entry."""

    def __init__(self, function: Callable[..., object]) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"

    def _entry(self, signature: Any, codegen: Any) -> Entry:
        tools = [sys.version, numba.__version__, llvmlite.__version__, np.__version__, codegen.magic_tuple()]
        types = [str(each) for each in numba.core.sigutils.normalize_signature(signature)[0]]
        return Entry("compiled", ("core", self._name.split(".")[1]), [self._name, types, tools])

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        if (content := self._entry(signature, context.codegen()).read()) is None:
            return None
        return compiler.CompileResult._rebuild(context, *pickle.loads(content.data))

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # Those are addresses, which hold only in this process.
            content = np.frombuffer(serialize.dumps(result._reduce()), np.uint8)
            self._entry(signature, result.codegen).write(content)


@intrinsic
def bit_count(_: Any, mask: Any) -> Any:
    """The number of set bits, for compiled code."""
    return numba.int64(numba.int64), lambda context, builder, signature, args: builder.ctpop(args[0])
