"""`simulate` and `trace`, which play a batch and return its table."""

from collections.abc import Callable, Generator
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd

from simlib.batch import rule_columns
from simlib.batch.batch import Batch, Source, Strategies
from simlib.batch.workers import REMOTE_WORKERS, check_executor, run_in_chunks
from simlib.core.compiler.jit import Records
from simlib.core.inputs.checks import MAX_GAMES, check_int
from simlib.core.system import interrupts
from simlib.core.system.machine import check_memory, count_cores
from simlib.core.system.pool import limit_processes

T = TypeVar("T")

_MAX_WORKERS = 4_096
_COPIES = 5  # Making a table takes about this many times the memory of its records.
_GAMES_TO_FORECAST = 20  # Fewer games are too small a sample to forecast the size of a trace.
_TURN_BUFFER = 2_000_000  # The capacity for turns in one call. What is never written costs no memory.


@interrupts.defer()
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
    The rows do not depend on `workers`, the number of cores to use, or on `executor`.
    """
    batch = Batch.of(rules, strategy, seed)
    return play_to_table(batch, game_numbers(games, batch.game_record), workers, executor)


@interrupts.defer()
def trace(
    rules: Source,
    strategy: Strategies,
    *,
    games: int = 1_000,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Play the games that `simulate` plays, and return a row for each turn."""
    batch = Batch.of(rules, strategy, seed)
    if not batch.game.turn_record_type.names:
        raise ValueError(f"{batch.game.title} does not record its turns")
    numbers = game_numbers(games, rule_columns.record_type(batch.game.turn_record_type, batch.rules))
    turns = _play_to_turn_records(batch, numbers, workers, executor)
    table = batch.game.turns_table(batch.rules, turns)
    table = rule_columns.add_to_table(table, turns, batch.rules)
    table.attrs = batch.setup(len(numbers), turns)
    return table


def game_numbers(games: int, record: np.dtype[np.void], batches: int = 1) -> range:
    """Check what a user gave as the argument `games`, and return the numbers of the games to play.

    There must be memory for so many `batches` of them, with a `record` for each game.
    """
    # Memory is checked before MAX_GAMES, since it is usually the lower limit.
    count = check_int("games", games, 1, 10**18)
    _check_memory(count, record, batches)
    return range(check_int("games", count, 1, MAX_GAMES))


def play_to_table(
    batch: Batch, games: range, workers: int | None = None, executor: Executor | None = None
) -> pd.DataFrame:
    """Play these games of a batch, and return their table."""
    return records_to_table(batch, play_to_records(batch, games, workers, executor), games.start)


def play_to_records(
    batch: Batch, games: range, workers: int | None = None, executor: Executor | None = None
) -> Records:
    """Play these games of a batch, and return a record for each."""
    _check_memory(len(games), batch.game_record)
    records = np.empty(len(games), batch.game_record)
    with closing(_play_in_chunks(batch, batch.play, games, workers, executor)) as chunks:
        for first_game, (chunk_records, _) in chunks:
            start = first_game - games.start
            destination = records[start : start + len(chunk_records)]
            # They are copied as bytes, since numpy would copy records a field at a time.
            destination.view("u1")[:] = chunk_records.view("u1")
    return records


def records_to_table(batch: Batch, records: Records, first_game: int = 0) -> pd.DataFrame:
    """Return the table of consecutive games' records, with their numbers and their set-up."""
    table = batch.game.games_table(batch.rules, records)
    table = rule_columns.add_to_table(table, records, batch.rules)
    stop = first_game + len(records)
    table.insert(0, "game", np.arange(first_game, stop, dtype="i4"))
    table.attrs = batch.setup(stop, records)
    return table


def _play_to_turn_records(
    batch: Batch, games: range, workers: int | None, executor: Executor | None
) -> Records:
    """Play a batch from its first game, and return a record for each turn.

    Only play shows how long the games are, so the need for memory is forecast after each chunk.
    """
    parts = []
    bytes_used = 0
    with closing(_play_in_chunks(batch, partial(_trace_chunk, batch), games, workers, executor)) as chunks:
        for _, turns in chunks:
            parts.append(turns)
            bytes_used += turns.nbytes
            games_played = int(turns["game"][-1]) + 1 if len(turns) else 0
            if games_played >= min(_GAMES_TO_FORECAST, len(games)):
                bytes_needed = _COPIES * bytes_used * len(games) // games_played
                check_memory(f"games={len(games):,}", bytes_needed - bytes_used, "trace fewer games")
    return np.concatenate(parts)


def _trace_chunk(batch: Batch, first: int, count: int) -> Records:
    """Play a chunk's games, as many at once as the buffer is sure to hold, and return their turns."""
    turns_a_game = batch.game.most_turns(batch.rules)
    games_at_once = max(1, _TURN_BUFFER // turns_a_game)
    stop = first + count
    parts = []
    for start in range(first, stop, games_at_once):
        games = min(games_at_once, stop - start)
        _, turns = batch.play(start, games, games * turns_a_game)
        parts.append(turns.copy())  # A view would keep the whole buffer alive.
    return np.concatenate(parts)


def _play_in_chunks(
    batch: Batch,
    work: Callable[[int, int], T],
    games: range,
    workers: int | None,
    executor: Executor | None,
) -> Generator[tuple[int, T], None, None]:
    """Check `workers` and `executor`, get the batch ready for them, and start `run_in_chunks`."""
    check_executor(executor)
    if workers is not None:
        workers = check_int("workers", workers, 1, _MAX_WORKERS)

    title = batch.game.title
    if executor:
        batch.prepare_for_executor()
        return run_in_chunks(work, games, title, workers or REMOTE_WORKERS, executor)

    with limit_processes(workers):
        batch.play(0, 0)  # Playing no games prepares, compiles and learns, once, before any worker starts.
    workers = workers or (count_cores() if batch.is_shared_by_default else 1)
    return run_in_chunks(work, games, title, workers, None, None if batch.is_compiled else batch.code_digest)


def _check_memory(games: int, record: np.dtype[np.void], batches: int = 1) -> None:
    check_memory(f"games={games:,}", _COPIES * batches * games * record.itemsize, "play fewer games")
