"""Which game a table means by a number, and whether a replay is that game."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from simlib.batch import extras
from simlib.batch.chunks import Batch
from simlib.core.game.strategy import Strategy
from simlib.core.game.turns import Turn
from simlib.core.inputs.checks import brief, whole
from simlib.version import VERSION


def check_set_up(table: pd.DataFrame) -> None:
    if "seed" not in table.attrs:
        raise ValueError("this table has no set-up in its attrs: give the rules, strategy and seed")
    if "against" in table.attrs:
        raise ValueError("this table compares two batches: replay a game of one of them")


def seed_of(table: pd.DataFrame, game: int) -> int:
    """Batches that were joined have several seeds, and each may have a game of this number."""
    if not isinstance(seeds := table.attrs["seed"], list):
        return seeds
    if {"game", "seed"} <= set(table) and len(found := table.seed[table.game == game].unique()) == 1:
        return int(found[0])
    raise ValueError(f"this table joins the seeds {brief(seeds)}: give the seed too")


def is_tournament(table: pd.DataFrame) -> bool:
    return {"fair", "value"} <= set(table)


def seating_of(table: pd.DataFrame, entrants: Batch, game: int) -> Batch:
    """The arrangement that played this game of a tournament."""
    if entrants.names != table.attrs["strategies"]:
        raise ValueError(
            f"give the tournament's strategies as it was given them: {table.attrs['strategies']}"
        )
    if any(each.learn for each in entrants.strategies) and table.attrs["version"] != VERSION:
        raise ValueError(
            f"planner may have played otherwise in version {table.attrs['version']}: play it again"
        )
    arrangements, games = entrants.arrangements(), table.attrs["games"]
    return arrangements[whole("game", game, 0, games - 1) * len(arrangements) // games]


def check_against(table: pd.DataFrame, batch: Batch, game: int, played: Sequence[Turn[Any, Any]]) -> None:
    """A table holds only the names of a user's rules and strategies, but its rows show what they did."""
    is_fixed = batch.is_all_ours and not any(
        each.learn for each in batch.strategies
    )  # `planner` may improve.
    if is_fixed or batch.names != table.attrs["strategies"] or "game" not in table:
        return
    is_joined = isinstance(table.attrs["seed"], list) and "seed" in table
    stored = table[(table.game == game) & (batch.seed == (table.seed if is_joined else table.attrs["seed"]))]
    moves = {turn.before: turn.move for turn in played}
    scripted = (Strategy("replay", lambda view, *_: moves[view]),) * len(batch.strategies)
    rows, turns = replace(batch, strategies=scripted).play(game, 1, len(played))
    if is_trace := "turn" in table and "turn" in (turns.dtype.names or ()):
        found = extras.with_columns(batch.game.turns_table(batch.rules, turns), turns, batch.rules)
    else:
        found = extras.with_columns(batch.game.games_table(batch.rules, rows), rows, batch.rules)
    found = found.set_index("turn").reindex(stored.turn) if is_trace else found.iloc[[0] * len(stored)]
    for name in found.columns.intersection(stored.columns):
        if _cells(found[name]) != _cells(stored[name]):
            raise ValueError(
                f"game {game} comes out with other {name!r} than in the table. Either the table, a rule or a "
                "strategy has changed, or a strategy keeps state or takes random numbers from outside its rng"
            )


def _cells(column: pd.Series) -> list[object]:
    return [None if pd.isna(cell) else cell for cell in column]
