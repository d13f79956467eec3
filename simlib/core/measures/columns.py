"""From the loop's records, in which a negative number means none, to columns of a table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def optional(numbers: NDArray[np.integer]) -> pd.arrays.IntegerArray:
    return pd.arrays.IntegerArray(np.ascontiguousarray(numbers), numbers < 0)


def named(codes: NDArray[np.integer], names: Sequence[str]) -> pd.Categorical:
    return pd.Categorical.from_codes(np.ascontiguousarray(codes), list(names))
