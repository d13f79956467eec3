"""A sweep, which takes every measure at every point of a grid. A point is one combination of its values."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from itertools import product
from math import prod
from typing import Any

import pandas as pd

from simlib.batch.batch import Batch, Strategies
from simlib.batch.simulate import game_numbers
from simlib.core.game.game import game_of
from simlib.core.inputs.checks import prefix_errors
from simlib.core.measures.measure import HOUSE_FLAGS, Measures, parse_user_measures
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.design.changes import MAX_POINTS, Grid, check_grid, redesigned
from simlib.design.labels import describe_changes, distinct_labels
from simlib.design.measurements import Measurement, run_measurements


@interrupts.defer()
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
    """Return a row for each combination of `vary` and each measure, with its 95% interval.

    `vary` maps "strategy", or anything that `redesigned` takes, to its values. All points share the seed.
    `measures` adds some of your own. Finished points are cached, unless they run any code of yours, so a
    sweep that is stopped or widened goes on from where it was.
    """
    grid = check_grid(rules, vary, "strategy")
    games = len(game_numbers(games, game_of(rules).game_record_type))
    point_count = prod(len(values) for values in grid.values())
    if point_count > MAX_POINTS:
        raise ValueError(
            f"vary has {point_count:,} combinations, and the limit is {MAX_POINTS:,}: try search"
        )
    users_measures = tuple(parse_user_measures(measures).items())

    # All points are checked before any is played.
    measurements = []
    for values in product(*grid.values()):
        point = dict(zip(grid, values, strict=True))
        with prefix_errors(f"at {describe_changes(point)}"):
            point_strategy = point.pop("strategy", strategy)
            batch = Batch.of(redesigned(rules, **point), point_strategy, seed)
        measurements.append(Measurement(batch, games, users_measures=users_measures))

    tables = run_measurements(measurements, "Sweeping", workers, executor)
    return _join_points(rules, grid, tables)


def _join_points(rules: BaseRules, grid: Grid, tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Join the points' tables into one, which begins with a column for each parameter."""
    parameter_columns = [_column_for(parameter, rules, tables) for parameter in grid]
    point_labels = product(*(distinct_labels(values) for values in grid.values()))
    labelled_tables = []
    for labels, table in zip(point_labels, tables, strict=True):
        labelled = table.assign(**dict(zip(parameter_columns, labels, strict=True)))
        labelled_tables.append(labelled[[*parameter_columns, *table.columns]])
    joined = pd.concat(labelled_tables, ignore_index=True)

    unseen_endings = [ending for ending in HOUSE_FLAGS if not joined.value[joined.measure == ending].any()]
    joined = joined[~joined.measure.isin(unseen_endings)].reset_index(drop=True)
    joined.attrs = {"varied": parameter_columns}
    return joined


def _column_for(parameter: str, rules: BaseRules, tables: Sequence[pd.DataFrame]) -> str:
    """Return the name of a parameter's column.

    A typed rule's parameter may have the name of a column that is already there, such as "games". It then
    goes by its full name, as in "MyRule.games".
    """
    if not any(parameter in table.columns for table in tables):
        return parameter
    address_by_name = rules.house.parameters()
    full_name_by_address = {address: name for name, address in address_by_name.items() if "." in name}
    return full_name_by_address[address_by_name[parameter]]
