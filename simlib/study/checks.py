"""The one check of a table of games, which every function that takes one goes through."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd

from simlib.core.checks import brief, plural, warn
from simlib.core.game import AnyGame, game_named, rules_from

_SETUP = ("game", "rules", "strategies", "seed", "games", "version")


@contextmanager
def reading(games: pd.DataFrame, only: AnyGame | None = None) -> Iterator[AnyGame]:
    """Yield the table's game. What cannot be right is refused, and what is only suspect gets a warning."""
    game = _game_of(games)
    if only and game is not only:
        raise ValueError(f"expected a table of {only.title}'s games, not of {game.title}'s")
    _check_rows(games)
    expected = game.games_table(rules_from(games.attrs), np.zeros(0, game.referee.ROW))
    for name in expected.columns.intersection(games.columns):
        may_be_missing = not isinstance(expected[name].dtype, np.dtype)
        if not may_be_missing and games[name].isna().any():
            raise ValueError(f"the table's column {name!r} has empty cells: drop those rows first")
    try:
        yield game
    except (AttributeError, KeyError, ValueError) as error:
        missing = [name for name in expected if name not in games]
        if missing and isinstance(error.__cause__ or error, AttributeError | KeyError):
            raise ValueError(f"the table lacks columns that simulate gives: {', '.join(missing)}") from None
        raise


def game_numbers_in(games: pd.DataFrame) -> pd.Index | None:
    if "game" in games:
        return pd.Index(games["game"])
    return games.index.get_level_values("game") if "game" in games.index.names else None


def _game_of(games: pd.DataFrame) -> AnyGame:
    if not isinstance(games, pd.DataFrame):
        raise ValueError(f"expected a table of games from simulate, not {brief(games)}")
    if any(key not in games.attrs for key in _SETUP):
        raise ValueError(
            "expected a table of games from simulate, with its set-up in attrs. "
            "pandas drops that from a table that joins different set-ups."
        )
    if {"value", "low", "high"} <= set(games):
        raise ValueError("expected a table of games from simulate, not a summary of one")
    return game_named(games.attrs["game"])


def _check_rows(games: pd.DataFrame) -> None:
    if games.empty:
        raise ValueError("the table has no games")
    numbers = game_numbers_in(games)
    repeats = 0 if numbers is None or numbers.is_unique else len(numbers) - numbers.nunique()
    if "turn" in games and "choices" in games and (repeats or numbers is None):
        raise ValueError(
            "expected a table of games from simulate, not a trace, which has a row for each turn"
        )
    if repeats:
        warn(
            f"the table repeats {plural(repeats, 'game')} of its {len(games):,}. Each row counts as a new "
            "game, so the intervals are too narrow. Use drop_duplicates('game'), or play more games."
        )
    elif numbers is None and len(games) > games.attrs["games"]:
        warn(
            f"the table has {len(games):,} rows for {games.attrs['games']:,} games: intervals are too narrow"
        )
