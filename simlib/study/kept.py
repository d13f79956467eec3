"""The study's cache: finished tables, keyed on the question, the code and the libraries that answer it."""

from collections.abc import Callable
from functools import cache as once
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from simlib.core import cache

_CODE = ("core", "crocodile_hop", "summ_herum", "batch", "study", "design", "experiments")


@once
def _versions() -> list[str]:
    return [version(name) for name in ("simlib", "numba", "numpy", "pandas", "scipy")]


def entry(asked: Any) -> Path:
    return cache.entry("study", _CODE, [_versions(), asked])


def kept(asked: Any, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    return pd.DataFrame(cache.data(entry(asked), lambda: compute().to_dict("list")))
