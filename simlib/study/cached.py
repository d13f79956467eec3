"""The study's cache: finished tables, keyed on the question, the code and the libraries that answer it."""

import json
from collections.abc import Callable

import numba
import numpy as np
import pandas as pd
import scipy

from simlib.core.system.cache import Entry
from simlib.core.system.source import FOLDERS
from simlib.version import VERSION

# Every folder but those that only use results.
_CODE = tuple(
    sorted(
        set(FOLDERS)
        - {"charts", "cli", "playtests", "printing", "report", "widgets", "notebooks", "data", "__pycache__"}
    )
)
_VERSIONS = [VERSION, *(library.__version__ for library in (numba, np, pd, scipy))]


def table_entry(asked: object) -> Entry:
    return Entry("study", _CODE, [_VERSIONS, asked])


def cached_table(asked: object, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    content = table_entry(asked).read_or(
        lambda: np.frombuffer(json.dumps(compute().to_dict("list")).encode(), np.uint8)
    )
    return pd.DataFrame(json.loads(content.tobytes()))
