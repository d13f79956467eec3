"""The one check of a table of games, which every function that takes one goes through."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from simlib.batch.tables.changes import check_possible
from simlib.core.game.game import AnyGame, SetUp, game_named, rules_from
from simlib.core.inputs.checks import MAX_GAMES, brief, plural

_SETUP = ("game", "rules", "strategies", "seed", "games", "version")


@contextmanager
def reading(games: pd.DataFrame, only: AnyGame | None = None) -> Iterator[AnyGame]:
    """Yield the table's game. A table whose summary could not be right is refused."""
    game = _game_of(games)
    if only and game is not only:
        raise ValueError(f"expected a table of {only.title}'s games, not of {game.title}'s")
    _check_rows(games)
    expected = game.games_table(rules_from(games.attrs), np.zeros(0, game.ROW))
    for name in expected.columns.intersection(games.columns):
        may_be_missing = not isinstance(expected[name].dtype, np.dtype)
        if not may_be_missing and games[name].isna().any():
            raise ValueError(f"the table's column {name!r} has empty cells: drop those rows first")
    check_possible(games, ranges_only=True)
    try:
        yield game
    except (AttributeError, KeyError, ValueError) as error:
        missing = [name for name in expected if name not in games]
        if missing and isinstance(error.__cause__ or error, AttributeError | KeyError):
            raise ValueError(f"the table lacks columns that simulate gives: {', '.join(missing)}") from None
        raise


def games_in(games: pd.DataFrame, seeds: ArrayLike) -> NDArray[np.int64] | None:
    """A number for each row, which only rows of the same seed and game share. `seeds` lists all, in order."""
    is_joined = isinstance(games.attrs["seed"], list)
    if "game" not in (*games, *games.index.names) or (is_joined and "seed" not in games):
        return None
    numbers = games.game if "game" in games else games.index.get_level_values("game")
    seed = np.searchsorted(seeds, games.seed if is_joined else games.attrs["seed"])
    return seed * (MAX_GAMES + 1) + numbers.to_numpy(np.int64, na_value=-1)


def seeds_of(setup: SetUp) -> int | str:
    """For one cell of a table. Batches that were joined have several."""
    return " and ".join(map(str, setup["seed"])) if isinstance(setup["seed"], list) else setup["seed"]


def _game_of(games: pd.DataFrame) -> AnyGame:
    if not isinstance(games, pd.DataFrame):
        raise ValueError(f"expected a table of games from simulate, not {brief(games)}")
    if any(key not in games.attrs for key in _SETUP):
        raise ValueError(
            "expected a table of games from simulate, with its set-up in attrs. "
            "pandas drops that from a table that joins different set-ups. "
            "To join batches that differ only in their seed or size, use simlib.join."
        )
    if {"value", "low", "high"} <= set(games):
        raise ValueError("expected a table of games from simulate, not a summary of one")
    return game_named(games.attrs["game"])


def _check_rows(games: pd.DataFrame) -> None:
    if games.empty:
        raise ValueError("the table has no games")
    numbers = games_in(games, np.atleast_1d(games.attrs["seed"]))
    repeats = len(games) - (games.attrs["games"] if numbers is None else len(pd.unique(numbers)))
    if "turn" in games and "choices" in games and (repeats or numbers is None):
        raise ValueError(
            "expected a table of games from simulate, not a trace, which has a row for each turn"
        )
    if repeats > 0:
        raise ValueError(
            f"the table repeats {plural(repeats, 'game')} of its {len(games):,}, and a game that is counted "
            "twice tells nothing new. Use drop_duplicates('game'), or play more games."
        )
