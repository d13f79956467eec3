"""Mixed tables of Summ herum, with every strategy in every seat and colour."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import permutations
from typing import Any

import pandas as pd

from simlib.batch.chunks import Batch
from simlib.batch.simulate import game_numbers, games_table
from simlib.core.checks import brief
from simlib.core.game import Player
from simlib.core.progress import progress
from simlib.study.intervals import wilson
from simlib.study.measures import won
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
        (turned, order) for turned in colourings(rules) for order in sorted(set(permutations(names)))
    ]
    each = -(-len(game_numbers(games, table.game.ROW)) // len(arrangements))

    wins = dict.fromkeys(names, 0)
    with progress("Tournament", len(arrangements), "tables") as step:
        for i, (turned, order) in enumerate(arrangements):
            batch = Batch.of(turned, [by_name[name] for name in order], seed)
            played = games_table(batch, range(i * each, (i + 1) * each), workers, executor)
            for seat, name in enumerate(order):
                wins[name] += int(won(played, seat).sum())
            step(1)
    total = each * len(arrangements)
    rows: list[dict[str, Any]] = [
        {"strategy": name, "fair": names.count(name) / len(names), **wilson(count, total)._asdict()}
        for name, count in wins.items()
    ]
    found = pd.DataFrame(rows).set_index("strategy")
    return annotated(
        found.assign(unfinished=total - sum(wins.values()), games=total, seed=table.seed), table.setup(total)
    )


def colourings(rules: Rules) -> Iterator[Rules]:
    for turn in range(1 if rules.colours else 4):
        yield replace(rules, colours=tuple((colour + turn) % 4 for colour in rules.seat_colours))
