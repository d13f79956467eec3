"""`simulate` and `trace`."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from simlib.batch.chunks import Batch
from simlib.batch.workers import REMOTE_WORKERS, in_chunks
from simlib.core.checks import MAX_GAMES, brief, whole
from simlib.core.game import Player, Records
from simlib.core.machine import cores, fits_in_memory
from simlib.games import game_of

_COPIES = 5  # A table and the steps towards it take about this many times the room of its records.


def simulate(
    rules: Any,
    strategy: Player | Sequence[Player],
    *,
    games: int = 10_000,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Play games 0 to `games` - 1 of a seed, and return a row for each, with the set-up in `attrs`.

    `strategy` is a name or a function of (view, moves, rng) for every seat, or a list with one a seat.
    The rows do not depend on `workers`, which defaults to the machine's cores, or on `executor`.
    """
    numbers = game_numbers(games, game_of(rules).ROW)
    return games_table(Batch.of(rules, strategy, seed), numbers, workers, executor)


def games_table(
    batch: Batch, games: range, workers: int | None = None, executor: Executor | None = None
) -> pd.DataFrame:
    rows = np.empty(len(games), batch.game.ROW)
    with closing(_chunks(batch, batch.play, games, workers, executor)) as chunks:
        for first, (chunk, *_) in chunks:
            # As bytes, since numpy copies records a field at a time.
            rows[first - games.start :][: len(chunk)].view("u1")[:] = chunk.view("u1")
    table = batch.game.games_table(batch.rules, rows)
    table.insert(0, "game", np.arange(games.start, games.stop, dtype="i4"))
    table.attrs = batch.setup(games.stop)
    return table


def trace(
    rules: Any,
    strategy: Player | Sequence[Player],
    *,
    games: int = 1_000,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """The games that `simulate` plays, with a row for each turn."""
    game = game_of(rules)
    batch, numbers = Batch.of(rules, strategy, seed), game_numbers(games, game.TURN)
    parts, size = [], 0
    with closing(_chunks(batch, partial(_turns, batch), numbers, workers, executor)) as chunks:
        for _, turns in chunks:
            parts.append(turns)
            size += turns.nbytes
            if len(parts) == min(20, games) or len(parts) % 100 == 0:  # Only play shows how long games are.
                expected = _COPIES * size * games // (int(turns["game"][-1]) + 1)
                fits_in_memory(f"games={games:,}", expected - size, "trace fewer games")
    table = game.turns_table(rules, np.concatenate(parts))
    table.attrs = batch.setup(len(numbers))
    return table


def _turns(batch: Batch, first: int, count: int) -> Records:
    longest = batch.game.longest(batch.rules)
    at_once, parts = max(1, 2_000_000 // longest), []  # Room that is never written costs no memory.
    for start in range(first, first + count, at_once):
        games = min(at_once, first + count - start)
        _, turns, played = batch.play(start, games, games * longest)
        parts.append(turns[:played].copy())
    return np.concatenate(parts)


def game_numbers(games: int, record: np.dtype[Any], batches: int = 1) -> range:
    count = whole("games", games, 1, 10**18)
    fits_in_memory(f"games={count:,}", _COPIES * batches * count * record.itemsize, "play fewer games")
    return range(whole("games", count, 1, MAX_GAMES))


def check_executor(executor: Any) -> None:
    if executor is not None and not isinstance(executor, Executor):
        hint = ": call its get_executor()" * hasattr(executor, "get_executor")
        raise ValueError(f"executor must be a concurrent.futures.Executor, not {brief(executor)}{hint}")


def _chunks(
    batch: Batch,
    work: Callable[[int, int], Any],
    games: range,
    workers: int | None,
    executor: Executor | None,
) -> Any:
    check_executor(executor)
    if workers is None:
        workers = REMOTE_WORKERS if executor else cores()
    workers = whole("workers", workers, 1, 4_096)
    if executor is None:
        batch.play(0, 0)  # Prepare and compile once, here, where an interrupt reaches it.
        workers = workers if batch.is_compiled else 1  # Threads would only fight over the GIL.
    return in_chunks(work, games, batch.game.TITLE, workers, executor)
