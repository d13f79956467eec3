"""The cache of the study's finished tables.

A table's key is what was asked for, together with the code and the libraries that compute it.
"""

import json
from collections.abc import Callable

import numba
import numpy as np
import pandas as pd
import scipy
from numpy.typing import NDArray

from simlib.core.system.cache import CacheEntry
from simlib.core.system.source import SOURCE_FILES
from simlib.version import VERSION

# These folders only use results, or hold no code, so an edit to them leaves the cached tables valid.
_FOLDERS_LEFT_OUT = {
    "charts",
    "cli",
    "playtests",
    "printing",
    "report",
    "widgets",
    "notebooks",
    "data",
    "__pycache__",
}
_CODE_FOLDERS = tuple(sorted(set(SOURCE_FILES) - _FOLDERS_LEFT_OUT))
_VERSIONS = [VERSION, numba.__version__, np.__version__, pd.__version__, scipy.__version__]


def table_entry(request: object) -> CacheEntry:
    """Return the cache's entry for the table that a request describes."""
    return CacheEntry("study", _CODE_FOLDERS, [_VERSIONS, request])


def cached_table(request: object, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    """Return the table that a request describes. Compute it and store it, unless the cache has it."""

    def compute_as_bytes() -> NDArray[np.uint8]:
        text = json.dumps(compute().to_dict("list"))
        return np.frombuffer(text.encode(), np.uint8)

    content = table_entry(request).read_or_compute(compute_as_bytes)
    return pd.DataFrame(json.loads(content.tobytes()))
