"""Playing one game of a batch again, as a `Match`.

A table's attrs hold its batch's set-up, but only the names of a user's own rules and strategies. So a game
that is replayed from a table is compared with the table's rows, to be sure that it is the same game.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast, overload

import pandas as pd

from simlib.batch import rule_columns
from simlib.batch.batch import Batch
from simlib.core.game.game import rules_from_setup, start_from_setup
from simlib.core.game.positions import PositionT
from simlib.core.game.strategy import Strategy
from simlib.core.game.turns import Turn, TurnT
from simlib.core.inputs.checks import check_int, prefix_errors, short_repr
from simlib.core.rules.house import OfferedRules
from simlib.core.rules.rules import AnyRules, MoveT, RulesOf, RulesT
from simlib.play.match import AnyMatch, Match, Seats, strategy_in_seat
from simlib.version import VERSION


@overload
def replay(
    rules: RulesOf[RulesT, PositionT, MoveT, TurnT],
    strategy: Seats = None,
    *,
    seed: int | None = None,
    game: int = 0,
) -> Match[RulesT, PositionT, MoveT, TurnT]: ...
@overload
def replay(
    rules: object, strategy: Seats = None, *, seed: int | None = None, game: int = 0, house: OfferedRules = ()
) -> AnyMatch: ...
def replay(
    rules: Any, strategy: Seats = None, *, seed: int | None = None, game: int = 0, house: OfferedRules = ()
) -> AnyMatch:
    """Rebuild one game of a batch. In place of rules, strategy and seed, its table or a tournament's will do.

    A table holds only the names of typed house rules, so `house` must then give their code.
    """
    if isinstance(rules, pd.DataFrame):
        return _replay_from_table(rules, strategy, seed, game, house)
    return Match(rules, strategy, seed=0 if seed is None else seed, game=game).finish()


def _replay_from_table(
    table: pd.DataFrame, strategy: Seats, seed: int | None, game: int, house: OfferedRules
) -> AnyMatch:
    _check_has_set_up(table)
    set_up = table.attrs
    if seed is None:
        seed = _seed_of_game(table, game)
    with prefix_errors("cannot replay this table"):
        rules_or_start = start_from_setup(set_up, rules_from_setup(set_up).with_code(house))
    if strategy is None:
        if not set_up["built_in"]:
            raise ValueError(f"a table holds only the names {set_up['strategies']}: give the strategy too")
        strategy = set_up["strategies"]

    match: AnyMatch = Match(rules_or_start, strategy, seed=seed, game=game)
    strategies = [strategy_in_seat(match.seats, seat) for seat in range(match.rules.seats)]
    batch = Batch.of(rules_or_start, strategies, seed)
    if _is_tournament(table):
        seating = _seating_of_game(table, batch, game)
        return Match(cast(AnyRules, seating.rules), seating.strategies, seed=seed, game=game).finish()
    match.finish()
    _check_against_table(table, batch, game, match.turns)
    return match


def _check_has_set_up(table: pd.DataFrame) -> None:
    if "seed" not in table.attrs:
        raise ValueError("this table has no set-up in its attrs: give the rules, strategy and seed")
    if "against" in table.attrs:
        raise ValueError("this table compares two batches: replay a game of one of them")


def _seed_of_game(table: pd.DataFrame, game: int) -> int:
    """Return a game's seed. Joined batches have several seeds, and each may have a game of this number."""
    seeds = table.attrs["seed"]
    if not isinstance(seeds, list):
        return seeds
    if "game" in table and "seed" in table:
        seeds_with_game = table.seed[table.game == game].unique()
        if len(seeds_with_game) == 1:
            return int(seeds_with_game[0])
    raise ValueError(f"this table joins the seeds {short_repr(seeds)}: give the seed too")


def _is_tournament(table: pd.DataFrame) -> bool:
    return "fair" in table and "value" in table


def _has_planner(batch: Batch) -> bool:
    """Return whether a strategy learns, as `planner` does. A later version of it may play differently."""
    return any(strategy.learn for strategy in batch.strategies)


def _seating_of_game(table: pd.DataFrame, entrants: Batch, game: int) -> Batch:
    """Return the seating that played this game of a tournament. Each plays an equal run of the games."""
    if entrants.names != table.attrs["strategies"]:
        raise ValueError(
            f"give the tournament's strategies as it was given them: {table.attrs['strategies']}"
        )
    if _has_planner(entrants) and table.attrs["version"] != VERSION:
        raise ValueError(
            f"planner may have played otherwise in version {table.attrs['version']}: play it again"
        )
    seatings = entrants.arrangements()
    games = table.attrs["games"]
    game = check_int("game", game, 0, games - 1)
    return seatings[game * len(seatings) // games]


def _check_against_table(
    table: pd.DataFrame, batch: Batch, game: int, turns: Sequence[Turn[Any, Any]]
) -> None:
    """Refuse a replay whose turns do not give the rows that the table has for this game."""
    always_plays_alike = batch.has_no_user_code and not _has_planner(batch)
    if always_plays_alike or batch.names != table.attrs["strategies"] or "game" not in table:
        return

    is_joined = isinstance(table.attrs["seed"], list) and "seed" in table
    seed_of_rows = table.seed if is_joined else table.attrs["seed"]
    stored_rows = table[(table.game == game) & (batch.seed == seed_of_rows)]
    replayed_rows = _rows_of_replay(batch, game, turns, stored_rows)
    for column in replayed_rows.columns.intersection(stored_rows.columns):
        if _values_of(replayed_rows[column]) != _values_of(stored_rows[column]):
            raise ValueError(
                f"game {game} comes out with other {column!r} than in the table. Either the table, a rule or "
                "a strategy has changed, or a strategy keeps state or takes random numbers from outside "
                "its rng"
            )


def _rows_of_replay(
    batch: Batch, game: int, turns: Sequence[Turn[Any, Any]], stored_rows: pd.DataFrame
) -> pd.DataFrame:
    """Return the row that the replay gives for each of the stored rows, which are of games or of turns.

    Only a batch keeps records, so the replay's moves are played once more as a batch of one game.
    """
    moves = {turn.before: turn.move for turn in turns}
    repeat_moves = Strategy("replay", lambda position, *_: moves[position])
    repeating_batch = replace(batch, strategies=(repeat_moves,) * len(batch.strategies))
    game_records, turn_records = repeating_batch.play(game, 1, len(turns))

    is_trace = "turn" in stored_rows and "turn" in (turn_records.dtype.names or ())
    if is_trace:
        rows = batch.game.turns_table(batch.rules, turn_records)
        rows = rule_columns.add_to_table(rows, turn_records, batch.rules)
        return rows.set_index("turn").reindex(stored_rows.turn)
    rows = batch.game.games_table(batch.rules, game_records)
    rows = rule_columns.add_to_table(rows, game_records, batch.rules)
    return rows.iloc[[0] * len(stored_rows)]


def _values_of(column: pd.Series) -> list[object]:
    """Return a column's values with None for each missing one, so that two missing values are equal."""
    return [None if pd.isna(value) else value for value in column]
