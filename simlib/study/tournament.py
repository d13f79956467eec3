"""`tournament`, in which different strategies play each other, with every strategy in every seat.

An arrangement is one way to seat the strategies, with one choice of starting places.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from math import ceil, comb

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.batch.batch import Batch
from simlib.batch.simulate import game_numbers, play_to_table
from simlib.core.game.strategy import StrategyLike
from simlib.core.inputs.checks import short_repr
from simlib.core.measures.columns import read_flags, win_matrix
from simlib.core.measures.intervals import proportion
from simlib.core.measures.measure import HOUSE_FLAGS
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.core.system.progress import progress
from simlib.study.batches import caveats_of, unfinished_share
from simlib.study.summary import attach_setup


@interrupts.defer()
def tournament(
    rules: BaseRules,
    strategies: Sequence[StrategyLike],
    *,
    games: int = 10_000,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Return the share of games that each strategy wins, with all its seats together, and its `fair` share.

    A shared win counts in full. A fair share is what it would win if each game's winners were drawn by lot,
    so it leaves out the games that nobody won, which `unfinished` and `ended` count.
    The strategies play in every order, and from every starting place that the rules leave open.
    A head start goes with its player.
    `games` is rounded up, so that each arrangement gets as many as any other.
    """
    if not isinstance(rules, BaseRules) or rules.seats < 2:
        raise ValueError(
            f"a tournament needs the Rules of a game for several players, not {short_repr(rules)}"
        )
    entrants = Batch.of(rules, strategies, seed)
    names = entrants.names
    if len(set(names)) < len(set(entrants.strategies)):
        raise ValueError(f"different strategies need different names, not {names}")

    results = list(play_arrangements(entrants.arrangements(), games, workers, executor))
    tables = [table for _, table in results]
    winner_counts = np.concatenate([win_matrix(table, rules.seats).sum(axis=1) for table in tables])
    games_played = len(winner_counts)

    rows = []
    for name in dict.fromkeys(names):
        wins = sum(wins_of(name, batch, table).sum() for batch, table in results)
        fair_share = _fair_share(winner_counts, names.count(name), rules.seats)
        rows.append({"strategy": name, "fair": fair_share} | proportion(wins, games_played)._asdict())
    standings = pd.DataFrame(rows).set_index("strategy")
    standings = standings.assign(**_count_unusual_ends(tables), games=games_played, seed=entrants.seed)
    setup = entrants.setup(games_played) | caveats_of(*(table.attrs for table in tables))
    return attach_setup(standings, setup)


def play_arrangements(
    batches: Sequence[Batch], games: int, workers: int | None = None, executor: Executor | None = None
) -> Iterator[tuple[Batch, pd.DataFrame]]:
    """Play an equal share of the games in each batch, and return each batch with its table.

    No two batches play games of the same number, so none meet the same dice and all games are independent.
    """
    total_games = len(game_numbers(games, batches[0].game_record))
    games_a_batch = ceil(total_games / len(batches))
    tables = []
    with progress("Rotating seats", len(batches), "tables") as report_progress:
        for index, batch in enumerate(batches):
            numbers = range(index * games_a_batch, (index + 1) * games_a_batch)
            tables.append(play_to_table(batch, numbers, workers, executor))
            report_progress(1)
    return zip(batches, tables, strict=True)


def wins_of(strategy: str, batch: Batch, games: pd.DataFrame) -> NDArray[np.bool_]:
    """Return whether one of this strategy's seats won each game."""
    is_its_seat = np.array(batch.names) == strategy
    wins = win_matrix(games, len(batch.names))
    return np.asarray(wins[:, is_its_seat].any(axis=1))


def _fair_share(winner_counts: NDArray[np.int64], own_seats: int, seats: int) -> float:
    """Return how often a strategy with so many seats would win, if each game's winners were drawn by lot."""
    chance_by_count = []
    for count in range(seats + 1):
        all_draws = comb(seats, count)
        draws_without_it = comb(seats - own_seats, count)
        chance_by_count.append((all_draws - draws_without_it) / all_draws)
    share_by_count = np.bincount(winner_counts, minlength=seats + 1) / len(winner_counts)
    return float(share_by_count @ chance_by_count)


def _count_unusual_ends(tables: Sequence[pd.DataFrame]) -> dict[str, int]:
    """Count the unfinished games, and the games of each end that a typed rule brought about in any."""
    counts = {"unfinished": sum(round((unfinished_share(table) or 0) * len(table)) for table in tables)}
    for name in HOUSE_FLAGS:
        if count := sum(int(read_flags(table, name).sum()) for table in tables):
            counts[name] = count
    return counts
