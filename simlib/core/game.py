"""All that batches and single games need to know of a game. Each game's `game` module provides it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import pandas as pd
from numpy.typing import NDArray

from simlib.core.checks import brief, one_of
from simlib.core.strategy import Moves, Strategy

Records = NDArray[Any]
Player = str | Strategy | Callable[..., Any]


class Advice(NamedTuple):
    move: Any
    chance: float  # Of the game's aim: a perfect score, or a win for the mover.
    exact: bool
    points: float | None = None  # The expected score, in a game that has one.


class Game(Protocol):
    NAME: str
    TITLE: str
    AIM: str  # What `Advice.chance` is the chance of.
    BASELINE: str  # The strategy that plays where none is named.
    STRATEGIES: dict[str, Strategy]
    ROW: Any  # The dtype of what the loop records of a game,
    TURN: Any  # and of a turn.
    Rules: Any

    # Compiled: (choosers, tables, *loop_arguments, seed, first, rows, turns) -> turns played.
    # It plays a game for each of `rows`, numbered from `first`, and fills `turns` while there is room.
    # Choosers and tables come in fours, so that one compilation serves any number of seats.
    loop: Any

    def loop_arguments(self, rules: Any, players: Sequence[Strategy]) -> tuple[Any, ...]: ...

    def longest(self, rules: Any) -> int:
        """The most turns that a game can have."""

    def games_table(self, rules: Any, rows: Records) -> pd.DataFrame: ...

    def turns_table(self, rules: Any, turns: Records) -> pd.DataFrame: ...

    def start(self, rules: Any, seed: int, game: int) -> Any:
        """The first position of a game. A position holds no secret: the seed and number decide those."""

    def advance(self, position: Any, move: Any, seed: int, game: int) -> Any:
        """The `Turn` that a legal move makes, with the next position as its `after`."""

    def advise(self, position: Any) -> list[Advice]:
        """Each legal move with its value, best first."""

    def view_of(self, position: Any, seed: int, game: int, clairvoyant: bool) -> tuple[Any, Moves]:
        """What the loop would hand a compiled strategy in this position."""

    def position_of(self, rules: Any, view: Any) -> Any:
        """The reverse of `view_of`."""


def find_strategy(game: Game, player: Player) -> Strategy:
    if isinstance(player, Strategy):
        return player
    if isinstance(player, str):
        return one_of(f"{game.TITLE} strategy", player, game.STRATEGIES)
    if callable(player):
        return Strategy(getattr(player, "__name__", type(player).__name__), player)
    raise ValueError(
        f"strategy must be a function or one of {', '.join(game.STRATEGIES)}, not {brief(player)}"
    )


def fill_seats(rules: Any, players: Any) -> list[Any]:
    """One player fills every seat, and a list gives one a seat."""
    if not isinstance(players, list | tuple):
        return [players] * rules.seats
    if len(players) != rules.seats:
        raise ValueError(
            f"strategy must be one strategy or a list of {rules.seats}, one for each seat, "
            f"not {brief(players)}"
        )
    return list(players)
