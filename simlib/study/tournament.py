"""Mixed tables of Summ herum, with every strategy in every seat and colour."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.batch.chunks import Batch
from simlib.batch.simulate import game_numbers, games_table
from simlib.core.checks import brief
from simlib.core.game import Player
from simlib.core.progress import progress
from simlib.study.intervals import wilson
from simlib.study.summary import annotated
from simlib.summ_herum import Rules


def tournament(
    rules: Rules,
    strategies: Sequence[Player],
    *,
    games: int = 10_000,
    seed: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """The share of games that each strategy wins, with all its seats together, beside its `fair` share.

    The table plays in every order and, unless the rules fix `colours`, from every side of the board.
    `games` is rounded up, so that each arrangement gets as many as any other.
    """
    if not isinstance(rules, Rules):
        raise ValueError(f"a tournament needs Summ herum's Rules, not {brief(rules)}")
    table = Batch.of(rules, strategies, seed)
    names = [player.name for player in table.players]
    if len(set(names)) < len(set(table.players)):
        raise ValueError(f"different strategies need different names, not {names}")
    by_name = dict(zip(names, table.seats, strict=True))
    arrangements = [
        Batch.of(turned, [by_name[name] for name in order], seed)
        for turned in _colourings(rules)
        for order in sorted(set(permutations(names)))
    ]
    winners = np.concatenate(
        [winners_of(batch, played) for batch, played in in_turn(arrangements, games, workers, executor)]
    )
    rows = [
        {
            "strategy": name,
            "fair": names.count(name) / len(names),
            **wilson((winners == name).sum(), len(winners))._asdict(),
        }
        for name in by_name
    ]
    found = pd.DataFrame(rows).set_index("strategy")
    found = found.assign(unfinished=int(pd.isna(winners).sum()), games=len(winners), seed=table.seed)
    return annotated(found, table.setup(len(winners)))


def in_turn(
    batches: Sequence[Batch], games: int, workers: int | None = None, executor: Executor | None = None
) -> Iterator[tuple[Batch, pd.DataFrame]]:
    """Each batch with an equal share of the games. No two meet the same dice, so games are independent."""
    each = -(-len(game_numbers(games, batches[0].game.ROW)) // len(batches))
    with progress("Rotating seats", len(batches), "tables") as step:
        tables = []
        for i, batch in enumerate(batches):
            tables.append(games_table(batch, range(i * each, (i + 1) * each), workers, executor))
            step(1)
    return zip(batches, tables, strict=True)


def winners_of(batch: Batch, games: pd.DataFrame) -> NDArray[Any]:
    """The name of each game's winning strategy, or None."""
    return np.array([*(player.name for player in batch.players), None])[
        games.winner.to_numpy(int, na_value=-1)
    ]


def _colourings(rules: Rules) -> Iterator[Rules]:
    for turn in range(1 if rules.colours else 4):
        yield replace(rules, colours=tuple((colour + turn) % 4 for colour in rules.seat_colours))
