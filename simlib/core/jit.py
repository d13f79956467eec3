"""Compiling with numba, lazily, into a cache that notices every edit."""

import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TypeVar

import numba
import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from simlib.core.folders import cache_folder, fingerprint

F = TypeVar("F", bound=Callable[..., Any])

__all__ = ["bit_count", "compiled", "compiled_with", "inlined", "int64", "trailing_zeros"]

# numba compiles a function again for each literal or narrower argument, unless it is cast.
int64: Any = np.int64

warnings.filterwarnings("ignore", "First-class function type", numba.NumbaExperimentalFeatureWarning)


def compiled(function: F, **options: Any) -> F:
    """Compile on first use, free of the GIL. Only those in the package's folders are kept on disk."""
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
    package, _, module = (function.__module__ or "").partition(".")
    if package == "simlib" and "." in module and (folder := _code_folder(module.partition(".")[0])):
        # numba reads this setting once for each function, so other users of numba keep theirs.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        dispatcher.enable_caching()
        numba.config.CACHE_DIR = theirs
    return dispatcher


def inlined(function: F) -> F:
    """`compiled`, for the hot loop: always inlined, and counting no references, so it can make no array."""
    return compiled(function, forceinline=True, _nrt=False)


def compiled_with(**options: Any) -> Callable[[F], F]:
    """`compiled` with options of numba's. `_nrt=False` counts no references, as in `inlined`."""
    return lambda function: compiled(function, **options)


@cache
def _code_folder(part: str) -> Path | None:
    # numba's own key misses an edit to a function that is called from another file.
    folder = cache_folder() / "compiled" / f"{part}-{fingerprint('core', part)}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


@intrinsic
def bit_count(_: Any, mask: Any) -> Any:
    """The number of set bits, for compiled code."""
    return numba.int64(numba.int64), lambda context, builder, signature, args: builder.ctpop(args[0])
