"""The games behind an explorer's chart. They outlast a cancel, and a change of chart."""

import threading
import time

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.batch.batch import Batch
from simlib.batch.simulate import play_to_records, records_to_table

_MIN_CHUNK_SIZE = 2
_MAX_CHUNK_GROWTH = 30  # A chunk is at most so many times the size of the one before.
_MIN_SHARE_OF_TIME = 0.2  # No chunk is begun when less than this share of the time is left.


class Sample:
    """The games played so far under each set-up, by its label. All set-ups have played the same number."""

    def __init__(self, setups: dict[str, Batch]) -> None:
        self.setups = setups
        self.played = 0
        self._chunks: dict[str, list[NDArray[np.void]]] = {label: [] for label in setups}
        self._chunk_size = _MIN_CHUNK_SIZE
        self._lock = threading.Lock()  # A run that was cancelled may still be finishing.

    def grow(self, games: int, seconds: float) -> dict[str, pd.DataFrame]:
        """Play towards so many games for about so long, and return each set-up's table so far."""
        with self._lock:
            for batch in self.setups.values():
                batch.play(0, 0)  # Any compiling happens now, before the clock starts.
            deadline = time.perf_counter() + seconds
            while self.played < games:
                seconds_left = deadline - time.perf_counter()
                if seconds_left <= _MIN_SHARE_OF_TIME * seconds:
                    break
                self._play_chunk(games, seconds_left)
            return {label: self._table(label, min(self.played, games)) for label in self.setups}

    def _play_chunk(self, games: int, seconds_left: float) -> None:
        """Play the next chunk of games, and size the one after it to take about `seconds_left`."""
        start_time = time.perf_counter()
        numbers = range(self.played, min(self.played + self._chunk_size, games))
        # Nothing is kept until every set-up has played, since a cancel or an error may stop any of them.
        new_rows = {label: play_to_records(batch, numbers) for label, batch in self.setups.items()}
        for label, rows in new_rows.items():
            self._chunks[label].append(rows)
        self.played = numbers.stop

        size_that_fits = int(len(numbers) * seconds_left / (time.perf_counter() - start_time))
        self._chunk_size = max(_MIN_CHUNK_SIZE, min(_MAX_CHUNK_GROWTH * len(numbers), size_that_fits))

    def _table(self, label: str, games: int) -> pd.DataFrame:
        """Return a set-up's first so many games. Its chunks stay joined for the next time."""
        rows = np.concatenate(self._chunks[label])
        self._chunks[label] = [rows]
        return records_to_table(self.setups[label], rows[:games])
