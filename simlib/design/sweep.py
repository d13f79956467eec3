"""Every measure, at every point of a grid of parameters."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from itertools import product
from math import prod
from typing import Any

import pandas as pd

from simlib.batch.chunks import Batch, Strategies
from simlib.batch.simulate import game_numbers
from simlib.core.game.game import game_of
from simlib.core.inputs.checks import errors_about
from simlib.core.measures.measure import RULED_ENDS, Measures, own_measures
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.design.changes import described, grid_of, labels_of, redesigned
from simlib.design.trials import Trial, run_trials

MAX_POINTS = 100_000


@interrupts.deferred()
def sweep(
    rules: BaseRules,
    strategy: Strategies,
    vary: Mapping[str, Iterable[Any]],
    *,
    games: int = 10_000,
    seed: int = 0,
    measures: Measures | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """A row for each combination of `vary` and each measure, with its 95% interval.

    `vary` maps "strategy", or anything that `redesigned` takes, to its values. All points share the seed.
    `measures` adds some of your own. Finished points are cached, unless they run any code of yours, so a
    sweep that is stopped or widened goes on from where it was.
    """
    grid, games = grid_of(rules, vary, "strategy"), len(game_numbers(games, game_of(rules).ROW))
    if (size := prod(map(len, grid.values()))) > MAX_POINTS:
        raise ValueError(f"vary has {size:,} combinations, and the limit is {MAX_POINTS:,}: try search")
    points, trials = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())], []
    own = tuple(own_measures(measures).items())
    for point in points:  # All are checked before any is played.
        with errors_about(f"at {described(point)}"):
            design = redesigned(rules, **{name: value for name, value in point.items() if name != "strategy"})
            trials.append(Trial(Batch.of(design, point.get("strategy", strategy), seed), games, measures=own))
    labels = product(*map(labels_of, grid.values()))
    found = run_trials(trials, "Sweeping", workers, executor)
    # A rule's own parameter may have the name of a column, such as "games". It then goes by its full name.
    of_house = rules.house.parameters()
    in_full = {where: name for name, where in of_house.items() if "." in name}
    names = [in_full[of_house[name]] if any(name in each for each in found) else name for name in grid]
    tables = [
        table.assign(**dict(zip(names, point, strict=True)))[[*names, *table]]
        for point, table in zip(labels, found, strict=True)
    ]
    table = pd.concat(tables, ignore_index=True)
    never = [name for name in RULED_ENDS if not table.value[table.measure == name].any()]
    table = table[~table.measure.isin(never)].reset_index(drop=True)
    table.attrs = {"varied": names}
    return table
