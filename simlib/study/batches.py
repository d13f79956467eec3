"""The tables of games that users hand in: checking one, reading its basic facts, and joining several."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from simlib.batch.tables.row_checks import check_rows_possible, has_game_numbers
from simlib.core.game.game import AnyGame, SetUp, game_named, rules_from_setup
from simlib.core.inputs.checks import MAX_GAMES, check_bool, check_list, plural, short_repr
from simlib.core.measures.columns import has_seat_won, read_flags
from simlib.core.measures.measure import HOUSE_FLAGS, OFFERS, UNFINISHED, USES

_SETUP_KEYS = ("game", "rules", "strategies", "seed", "games", "version")  # Every batch's set-up has these.
_KEYS_THAT_MUST_AGREE = ("game", "rules", "strategies", "start")  # Batches that are joined share these.
_MAX_SEATS = 4


# Checking a table


@contextmanager
def reading_games(games: pd.DataFrame, required_game: AnyGame | None = None) -> Iterator[AnyGame]:
    """Check a table of games, and yield the game that it is of. Every function that takes one uses this.

    A table whose summary could not be right is refused. A table may lack columns, as long as the block does
    not need them. If it does, its error is replaced by one that names them.
    """
    game = _game_of_table(games)
    if required_game and game is not required_game:
        raise ValueError(f"expected a table of {required_game.title}'s games, not of {game.title}'s")
    _check_one_row_a_game(games)
    template = game.games_table(rules_from_setup(games.attrs), np.zeros(0, game.game_record_type))
    _check_no_empty_cells(games, template)
    check_rows_possible(games, ranges_only=True)
    try:
        yield game
    except (AttributeError, KeyError, ValueError) as error:
        missing = [name for name in template if name not in games]
        if missing and isinstance(error.__cause__ or error, AttributeError | KeyError):
            raise ValueError(f"the table lacks columns that simulate gives: {', '.join(missing)}") from None
        raise


def _game_of_table(games: pd.DataFrame) -> AnyGame:
    if not isinstance(games, pd.DataFrame):
        raise ValueError(f"expected a table of games from simulate, not {short_repr(games)}")
    if any(key not in games.attrs for key in _SETUP_KEYS):
        raise ValueError(
            "expected a table of games from simulate, with its set-up in attrs. "
            "pandas drops that from a table that joins different set-ups. "
            "To join batches that differ only in their seed or size, use simlib.join."
        )
    if {"value", "low", "high"} <= set(games):
        raise ValueError("expected a table of games from simulate, not a summary of one")
    return game_named(games.attrs["game"])


def _check_one_row_a_game(games: pd.DataFrame) -> None:
    if games.empty:
        raise ValueError("the table has no games")
    ids = game_ids(games, np.atleast_1d(games.attrs["seed"]))
    distinct_games = games.attrs["games"] if ids is None else len(pd.unique(ids))
    repeats = len(games) - distinct_games

    has_trace_columns = "turn" in games and "choices" in games
    if has_trace_columns and (repeats or ids is None):
        raise ValueError(
            "expected a table of games from simulate, not a trace, which has a row for each turn"
        )
    if repeats > 0:
        raise ValueError(
            f"the table repeats {plural(repeats, 'game')} of its {len(games):,}, and a game that is counted "
            "twice tells nothing new. Use drop_duplicates('game'), or play more games."
        )


def _check_no_empty_cells(games: pd.DataFrame, template: pd.DataFrame) -> None:
    """Refuse an empty cell in a column to which `simulate` gives a type that has no missing value."""
    for name in template.columns.intersection(games.columns):
        may_be_missing = not isinstance(template[name].dtype, np.dtype)
        if not may_be_missing and games[name].isna().any():
            raise ValueError(f"the table's column {name!r} has empty cells: drop those rows first")


# Reading its basic facts


def game_ids(games: pd.DataFrame, all_seeds: ArrayLike) -> NDArray[np.int64] | None:
    """Return a number for each row, which only rows of the same seed and game share.

    `all_seeds` lists the seeds in order. Return None if the table lacks a column that it would take.
    """
    has_several_seeds = isinstance(games.attrs["seed"], list)
    if not has_game_numbers(games) or (has_several_seeds and "seed" not in games):
        return None
    numbers = games.game if "game" in games else games.index.get_level_values("game")
    seeds = games.seed if has_several_seeds else games.attrs["seed"]
    return np.searchsorted(all_seeds, seeds) * (MAX_GAMES + 1) + numbers.to_numpy(np.int64, na_value=-1)


def stopped_games(games: pd.DataFrame) -> NDArray[np.bool_] | None:
    """Return whether the turn limit stopped each game.

    Return None for a game that always ends, or if the table does not say.
    """
    measure = game_named(games.attrs["game"]).measures().get(UNFINISHED)
    if not measure or "winner" not in games:
        return None
    return np.asarray(measure.of(games))


def unfinished_share(games: pd.DataFrame) -> float | None:
    """Return the share of games that the turn limit stopped, or None where `stopped_games` does."""
    is_stopped = stopped_games(games)
    return None if is_stopped is None else float(is_stopped.mean())


def seed_cell(setup: SetUp) -> int | str:
    """Return a set-up's seed for one cell of a table. Batches that were joined have several."""
    seed = setup["seed"]
    return " and ".join(map(str, seed)) if isinstance(seed, list) else seed


def caveats_of(*setups: SetUp) -> dict[str, list[str]]:
    """Return the caveats of all these set-ups as a part of a new one. It is empty if they have none."""
    caveats = [caveat for setup in setups for caveat in setup.get("caveats", [])]
    return {"caveats": list(dict.fromkeys(caveats))} if caveats else {}


# Joining tables


def join(batches: Iterable[pd.DataFrame], *, same_code: bool = False) -> pd.DataFrame:
    """Return the games of batches that differ only in seed and size, each once, and with its `seed`.

    Batches are refused unless their tables show that the same code played them. With `same_code=True` you
    say that it did, as after an edit that changes no game.
    """
    tables = [] if isinstance(batches, pd.DataFrame) else check_list("batches", batches)
    if not tables:
        raise ValueError("join takes a list of tables from simulate")
    for games in tables:
        _check_can_join(games, tables[0])
    setups = [games.attrs for games in tables]
    if not check_bool("same_code", same_code) and (doubt := _doubt_about_code(setups)):
        raise ValueError(
            f"cannot join these batches, since {doubt}. If you know that they play alike, pass same_code=True"
        )

    all_columns = {name for games in tables for name in games}
    joined = pd.concat([_fill_in_columns(games, all_columns) for games in tables])
    joined = joined.drop_duplicates(joined.columns.difference([OFFERS, USES]), ignore_index=True)
    if joined.duplicated(["seed", "game"]).any():
        raise ValueError("one game has two results in these batches: a rule or a strategy has been edited")

    seeds = sorted(int(seed) for seed in joined.seed.unique())
    seed = seeds if len(seeds) > 1 else seeds[0]
    joined.attrs = setups[0] | {"seed": seed, "games": len(joined)} | caveats_of(*setups)
    return joined


def _check_can_join(games: pd.DataFrame, first_games: pd.DataFrame) -> None:
    with reading_games(games):
        if "game" not in games:
            raise ValueError("batches are joined by their column game, which one of these lacks")
    for key in _KEYS_THAT_MUST_AGREE:
        if _setup_value(games.attrs, key) != _setup_value(first_games.attrs, key):
            raise ValueError(f"batches that differ in their {key} can be compared, but not joined")


def _setup_value(setup: SetUp, key: str) -> object:
    if key == "rules":
        # A table from before some rule was added was played at that rule's default, which this fills in.
        return rules_from_setup(setup).to_dict()
    return setup.get(key)


def _doubt_about_code(setups: list[SetUp]) -> str | None:
    """Say why rules and strategies of the same names may not have played alike. Return None if they did."""
    first = setups[0]
    versions_differ = any(setup["version"] != first["version"] for setup in setups)
    if "planner" in first["strategies"] and versions_differ:
        return "they come from different versions of simlib, in which planner may play differently"
    if first.get("built_in") and not first["rules"].get("house"):
        return None

    code_digests = [setup["code"] for setup in setups if "code" in setup]
    if len(set(code_digests)) > 1:
        return "your rule or strategy, or a variable that it reads, has changed between them"
    # Batches of one seed share games, whose results would show a change.
    seeds_differ = any(setup["seed"] != first["seed"] for setup in setups)
    if len(code_digests) < len(setups) and seeds_differ:
        return "a table from before version 0.4 does not record the code of your rule or strategy"
    return None


def _fill_in_columns(games: pd.DataFrame, all_columns: set[str]) -> pd.DataFrame:
    """Add the column `seed`, and those of `all_columns` that a table only has if some game needs them."""
    columns = {}
    if "seed" not in games:
        columns["seed"] = games.attrs["seed"]
    for seat in range(_MAX_SEATS):
        if f"won_{seat}" in all_columns:
            columns[f"won_{seat}"] = has_seat_won(games, seat)
    for name in HOUSE_FLAGS:
        if name in all_columns:
            columns[name] = read_flags(games, name)
    if OFFERS in all_columns and OFFERS not in games:
        # A table from before version 0.4 has no counts, whatever was offered.
        is_counted = "code" in games.attrs
        columns |= dict.fromkeys((OFFERS, USES), np.int32(0) if is_counted else np.nan)
    return games.assign(**columns)
