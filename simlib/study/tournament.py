"""Mixed tables, with every strategy in every seat."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.batch.chunks import Batch
from simlib.batch.simulate import game_numbers, games_table
from simlib.core.game.strategy import StrategyLike
from simlib.core.inputs.checks import brief
from simlib.core.measures.intervals import proportion
from simlib.core.measures.measure import ENDED
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.core.system.progress import progress
from simlib.study.summary import annotated, unfinished_share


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

    A fair share is of the games that somebody won. `unfinished` and `ended` count the others.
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
    winners = np.concatenate([winners_of(*each) for each in played])
    unfinished = sum(round((unfinished_share(each) or 0) * len(each)) for _, each in played)
    ended = sum(int(each[ENDED].sum()) for _, each in played if ENDED in each)
    won = pd.notna(winners).mean()
    rows = [
        {
            "strategy": name,
            "fair": won * names.count(name) / len(names),
            **proportion((winners == name).sum(), len(winners))._asdict(),
        }
        for name in dict.fromkeys(names)
    ]
    found = pd.DataFrame(rows).set_index("strategy")
    found = found.assign(
        unfinished=unfinished, **({ENDED: ended} if ended else {}), games=len(winners), seed=table.seed
    )
    return annotated(found, table.setup(len(winners)))


def play_arrangements(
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


def winners_of(batch: Batch, games: pd.DataFrame) -> NDArray[np.object_]:
    """The name of each game's winning strategy, or None."""
    return np.array([*batch.names, None])[games.winner.to_numpy(int, na_value=-1)]
