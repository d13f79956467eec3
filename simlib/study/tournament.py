"""Mixed tables, with every strategy in every seat."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from math import comb

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.batch.chunks import Batch
from simlib.batch.simulate import game_numbers, games_table
from simlib.core.game.strategy import StrategyLike
from simlib.core.inputs.checks import brief
from simlib.core.measures.intervals import proportion
from simlib.core.measures.measure import RULED_ENDS, marked
from simlib.core.measures.winners import winners
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.core.system.progress import progress
from simlib.study.summary import annotated, caveats_of, unfinished_share


@interrupts.deferred()
def tournament(
    rules: BaseRules,
    strategies: Sequence[StrategyLike],
    *,
    games: int = 10_000,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """The share of games that each strategy wins, with all its seats together, beside its `fair` share.

    A shared win counts in full. A fair share is what it would win if each game's winners were drawn by lot,
    so it leaves out the games that nobody won, which `unfinished` and `ended` count.
    The table plays in every order, and from every starting place that the rules leave open.
    A head start goes with its player.
    `games` is rounded up, so that each arrangement gets as many as any other.
    """
    if not isinstance(rules, BaseRules) or rules.seats < 2:
        raise ValueError(f"a tournament needs the Rules of a game for several players, not {brief(rules)}")
    table = Batch.of(rules, strategies, seed)
    names = table.names
    if len(set(names)) < len(set(table.strategies)):
        raise ValueError(f"different strategies need different names, not {names}")
    played = list(play_arrangements(table.arrangements(), games, workers, executor))
    unfinished = sum(round((unfinished_share(each) or 0) * len(each)) for _, each in played)
    ends = {name: sum(int(marked(each, name).sum()) for _, each in played) for name in RULED_ENDS}
    sizes = np.concatenate([winners(each, rules.seats).sum(axis=1) for _, each in played])
    rows = [
        {
            "strategy": name,
            "fair": _fair_share(sizes, names.count(name), rules.seats),
            **proportion(sum(wins_of(name, *each).sum() for each in played), len(sizes))._asdict(),
        }
        for name in dict.fromkeys(names)
    ]
    found = pd.DataFrame(rows).set_index("strategy")
    counts = {"unfinished": unfinished} | {name: count for name, count in ends.items() if count}
    setup = table.setup(len(sizes)) | caveats_of(*(each.attrs for _, each in played))
    return annotated(found.assign(**counts, games=len(sizes), seed=table.seed), setup)


def _fair_share(winners: NDArray[np.int64], own: int, seats: int) -> float:
    """How often, with so many winners in each game, a lot would draw one of a strategy's `own` seats."""
    draws = [(comb(seats, size) - comb(seats - own, size)) / comb(seats, size) for size in range(seats + 1)]
    return float(np.bincount(winners, minlength=seats + 1) / len(winners) @ draws)


def play_arrangements(
    batches: Sequence[Batch], games: int, workers: int | None = None, executor: Executor | None = None
) -> Iterator[tuple[Batch, pd.DataFrame]]:
    """Each batch with an equal share of the games. No two meet the same dice, so games are independent."""
    each = -(-len(game_numbers(games, batches[0].game_record)) // len(batches))
    with progress("Rotating seats", len(batches), "tables") as step:
        tables = []
        for i, batch in enumerate(batches):
            tables.append(games_table(batch, range(i * each, (i + 1) * each), workers, executor))
            step(1)
    return zip(batches, tables, strict=True)


def wins_of(strategy: str, batch: Batch, games: pd.DataFrame) -> NDArray[np.bool_]:
    """For each game, whether one of this strategy's seats won."""
    return np.asarray(winners(games, len(batch.names))[:, np.array(batch.names) == strategy].any(axis=1))
