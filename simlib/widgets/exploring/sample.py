"""The games behind an explorer's chart. They outlast a cancel, and a change of chart."""

import threading
import time

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.batch.chunks import Batch
from simlib.batch.simulate import played_rows, table_of


class Sample:
    def __init__(self, setups: dict[str, Batch]) -> None:
        self.setups, self.played = setups, 0
        self._parts: dict[str, list[NDArray[np.void]]] = {label: [] for label in setups}
        self._next_size = 2
        self._lock = threading.Lock()  # A run that was cancelled may still be finishing.

    def grow(self, games: int, seconds: float) -> dict[str, pd.DataFrame]:
        """Play towards so many games for about so long, and return each set-up's table so far."""
        with self._lock:
            for batch in self.setups.values():
                batch.play(0, 0)  # So that compiling does not use up the time.
            deadline = time.perf_counter() + seconds
            while self.played < games and (left := deadline - (start := time.perf_counter())) > 0.2 * seconds:
                numbers = range(self.played, min(self.played + self._next_size, games))
                new = {label: played_rows(batch, numbers) for label, batch in self.setups.items()}
                for label, rows in new.items():
                    self._parts[label].append(rows)
                self.played, size = numbers.stop, len(numbers)
                self._next_size = max(2, min(30 * size, int(size * left / (time.perf_counter() - start))))
            return {label: self._table(label, min(self.played, games)) for label in self.setups}

    def _table(self, label: str, games: int) -> pd.DataFrame:
        parts = self._parts[label]
        parts[:] = [np.concatenate(parts)]
        return table_of(self.setups[label], parts[0][:games])
