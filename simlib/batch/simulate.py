"""`simulate` and `trace`."""

from collections.abc import Callable, Generator
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd

from simlib.batch import extras
from simlib.batch.chunks import Batch, Source, Strategies
from simlib.batch.executors import check_executor
from simlib.batch.workers import REMOTE_WORKERS, in_chunks
from simlib.core.compiler.jit import Records
from simlib.core.inputs.checks import MAX_GAMES, whole
from simlib.core.system import interrupts
from simlib.core.system.machine import cores, fits_in_memory

T = TypeVar("T")

_COPIES = 5  # A table and the steps towards it take about this many times the room of its records.


@interrupts.deferred()
def simulate(
    rules: Source,
    strategy: Strategies,
    *,
    games: int = 10_000,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Play games 0 to `games` - 1 of a seed, and return a row for each, with the set-up in `attrs`.

    In place of `rules`, a position makes every game start there, and the seed decides the rest.
    `strategy` is a name or a function of (view, moves, rng) for every seat, or a list with one a seat.
    The rows do not depend on `workers`, the number of threads (one a core at most), or on `executor`.
    """
    batch = Batch.of(rules, strategy, seed)
    return games_table(batch, game_numbers(games, batch.game_record), workers, executor)


def games_table(
    batch: Batch, games: range, workers: int | None = None, executor: Executor | None = None
) -> pd.DataFrame:
    return table_of(batch, played_rows(batch, games, workers, executor), games.start)


def played_rows(
    batch: Batch, games: range, workers: int | None = None, executor: Executor | None = None
) -> Records:
    _check_room(len(games), batch.game_record)
    rows = np.empty(len(games), batch.game_record)
    with closing(_chunks(batch, batch.play, games, workers, executor)) as chunks:
        for first, (chunk, *_) in chunks:
            # As bytes, since numpy copies records a field at a time.
            rows[first - games.start :][: len(chunk)].view("u1")[:] = chunk.view("u1")
    return rows


def table_of(batch: Batch, rows: Records, first: int = 0) -> pd.DataFrame:
    table = extras.with_columns(batch.game.games_table(batch.rules, rows), rows, batch.rules)
    table.insert(0, "game", np.arange(first, first + len(rows), dtype="i4"))
    table.attrs = batch.setup(first + len(rows), rows)
    return table


@interrupts.deferred()
def trace(
    rules: Source,
    strategy: Strategies,
    *,
    games: int = 1_000,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """The games that `simulate` plays, with a row for each turn."""
    batch = Batch.of(rules, strategy, seed)
    if not batch.game.TURN.names:
        raise ValueError(f"{batch.game.title} does not record its turns")
    numbers = game_numbers(games, extras.widened(batch.game.TURN, batch.rules))
    parts, size = [], 0
    with closing(_chunks(batch, partial(_turns, batch), numbers, workers, executor)) as chunks:
        for _, turns in chunks:
            parts.append(turns)
            size += turns.nbytes
            # Only play shows how long games are, and the first few are too small a sample.
            played = int(turns["game"][-1]) + 1 if len(turns) else 0
            if played >= min(20, games):
                expected = _COPIES * size * games // played
                fits_in_memory(f"games={games:,}", expected - size, "trace fewer games")
    turns = np.concatenate(parts)
    table = extras.with_columns(batch.game.turns_table(batch.rules, turns), turns, batch.rules)
    table.attrs = batch.setup(len(numbers), turns)
    return table


def _turns(batch: Batch, first: int, count: int) -> Records:
    longest = batch.game.most_turns(batch.rules)
    at_once, parts = max(1, 2_000_000 // longest), []  # Room that is never written costs no memory.
    for start in range(first, first + count, at_once):
        games = min(at_once, first + count - start)
        parts.append(batch.play(start, games, games * longest)[1].copy())
    return np.concatenate(parts)


def game_numbers(games: int, record: np.dtype[np.void], batches: int = 1) -> range:
    count = whole("games", games, 1, 10**18)
    _check_room(count, record, batches)
    return range(whole("games", count, 1, MAX_GAMES))


def _check_room(games: int, record: np.dtype[np.void], batches: int = 1) -> None:
    fits_in_memory(f"games={games:,}", _COPIES * batches * games * record.itemsize, "play fewer games")


def _chunks(
    batch: Batch,
    work: Callable[[int, int], T],
    games: range,
    workers: int | None,
    executor: Executor | None,
) -> Generator[tuple[int, T], None, None]:
    check_executor(executor)
    if workers is None:
        workers = REMOTE_WORKERS if executor else cores()
    workers = whole("workers", workers, 1, 4_096)
    if executor is None:
        batch.play(0, 0)  # Prepare and compile once, before any thread starts.
        workers = workers if batch.is_compiled else 1  # Threads would only fight over the GIL.
    else:
        batch.prepare_users_tables()
    return in_chunks(work, games, batch.game.title, workers, executor)
