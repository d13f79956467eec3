"""All that batches, matches, sweeps and searches need to know of a game, and the list of those known."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from numbers import Integral
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, cast

import numpy as np
import pandas as pd

from simlib.core.compiler.jit import Records
from simlib.core.game.choosers import Chooser
from simlib.core.game.luck import Luck
from simlib.core.game.mechanics import Engine
from simlib.core.game.positions import BasePosition, P
from simlib.core.game.step import open_game
from simlib.core.game.strategy import Strategy, StrategyLike
from simlib.core.game.turns import T
from simlib.core.inputs.checks import brief, errors_about, one_of
from simlib.core.measures.measure import Measure
from simlib.core.rules.rules import AnyRules, BaseRules, M, R, rule_fields

if TYPE_CHECKING:
    from simlib.core.planning.judges import Judge

SetUp = Mapping[str, Any]  # The game, rules, strategies, seed and size of a batch, as in a table's attrs.


class Advice(NamedTuple):
    move: Any
    chance: float  # Of the goal or else of winning, for the mover.
    exact: bool
    points: float | None = None  # Expected at the end, in a game that is played for points.
    caveat: str = ""  # Rules that an estimate takes no account of.


class Recorder(ABC, Generic[P, T]):
    """Keeps the records of one game that is played in Python."""

    def __init__(self, first: P) -> None:
        self.first = first

    @abstractmethod
    def add(self, turn: T) -> None: ...

    @abstractmethod
    def game_record(self, last: P) -> tuple[object, ...]:
        """Return the fields of a `Game.ROW`."""

    def turn_records(self, game_number: int, turns: Sequence[T]) -> list[tuple[object, ...]]:
        """Return the fields of a `Game.TURN` for each of the turns that were added."""
        return [() for _ in turns]


class Game(ABC, Generic[R, P, M, T]):
    """A subclass describes one game, and `register` makes it known."""

    name: str
    title: str
    has_points: bool = False
    caveat: str = ""  # To be said wherever its numbers are reported.
    baseline: str  # The strategy that plays where none is named.
    strategies: Mapping[str, Strategy]
    rules_type: type[R]
    presets: Mapping[str, R] = MappingProxyType({})  # Named sets of rules.
    recorder: type[Recorder[P, T]]
    ROW: np.dtype[np.void]  # What is recorded of a game,
    TURN: np.dtype[np.void] = np.dtype([])  # and of a turn, with its `game`, if it can be traced.
    engine: Engine | None = None  # If the game is compiled.
    judge: "type[Judge[R]]"  # For `planner`.

    @abstractmethod
    def set_up(self, rules: R, luck: Luck) -> P:
        """The first position, under the built-in rules."""

    def opening(self, rules: R, start: P | None, luck: Luck) -> P:
        """The first position, from the usual set-up or from a given start, under the typed rules too."""
        if isinstance(start, BasePosition):
            return start.start_game(luck)
        first = self.set_up(rules, luck)
        return cast(P, open_game(first, luck, with_set_up=True)) if isinstance(first, BasePosition) else first

    def play_compiled(
        self,
        choosers: Sequence[Chooser],
        seed: int,
        first_game: int,
        starts: Sequence[P],
        rows: Records,
        turns: Records,
    ) -> int:
        """The short cut: a game for each of `rows` in one call, with no typed rule acting in any turn.

        `starts` has each one's first position, unless all have the usual set-up. Returns the number of turns,
        or -1 if a strategy's move is not legal.
        """
        raise NotImplementedError

    @abstractmethod
    def most_turns(self, rules: R) -> int: ...

    @abstractmethod
    def games_table(self, rules: R, rows: Records) -> pd.DataFrame:
        """From the records of games. A game for several players has a column `winner`."""

    def turns_table(self, rules: R, turns: Records) -> pd.DataFrame:
        return pd.DataFrame(turns)

    def row_checks(self, rules: R, games: pd.DataFrame, standard: bool) -> dict[str, pd.Series]:
        """What must be true of each game, in words, and where it is.

        `standard` games have no typed rule or given start.
        """
        return {}

    @abstractmethod
    def measures(self, seats: int | None = None) -> Mapping[str, Measure]:
        """What a summary holds for so many players, or for any number."""

    def measures_in(self, games: pd.DataFrame) -> Mapping[str, Measure]:
        """`measures`, as they suit this table."""
        return self.measures(len(games.attrs["strategies"]))

    def strategy_named(self, name: str) -> Strategy:
        return one_of(f"{self.title} strategy", name, self.strategies)

    def goals(self, rules: R) -> Mapping[int, str]:
        """The totals that a player may aim at, in words, with the usual one first."""
        return {}

    def aim(self, rules: R, goal: int | None) -> str:
        """What `Advice.chance` is the chance of. A goal that these rules do not have is refused."""
        goals = self.goals(rules)
        if goal is None:
            return next(iter(goals.values()), "winning")
        if not goals:
            raise ValueError(f"{self.title} is only played to win, so it takes no goal")
        if isinstance(goal, bool) or not isinstance(goal, Integral) or goal not in goals:
            offered = " or ".join(f"{total} for {words}" for total, words in goals.items())
            raise ValueError(f"goal must be {offered}, not {brief(goal)}")
        return goals[goal]

    def advise(self, position: P, goal: int | None) -> list[Advice]:
        """Each legal move with its value, best first. With no `goal`, it is for the usual one."""
        raise ValueError(f"{self.title} has no adviser")

    def position_to_dict(self, position: P) -> dict[str, Any]:
        """A position that games start from, for a file."""
        raise ValueError(f"{self.title} cannot start from a position")

    def position_from_dict(self, rules: R, parts: Mapping[str, Any]) -> P:
        raise ValueError(f"{self.title} cannot start from a position")

    def parameters(self) -> list[str]:
        """What `redesigned` can change, besides the parameters of typed house rules."""
        return [*(each.name for each in fields(self.rules_type)), *(["preset"] if self.presets else [])]

    def changes_for(self, preset: R) -> dict[str, Any]:
        """The parameters that picking this preset sets."""
        return {name: getattr(preset, name) for name in rule_fields(self.rules_type)}

    def redesigned(self, rules: R, changes: Mapping[str, Any]) -> R:
        return replace(rules, **changes)

    def rotations(self, rules: R) -> list[R]:
        """The rules of each table of a tournament. Between them no seat has a better place than another."""
        return [rules]

    def reseated(self, rules: R, order: Sequence[int]) -> R:
        """The rules when each seat is taken by the player from seat `order[seat]`, with any handicap."""
        return rules

    def caveat_for(self, rules: Sequence[R]) -> str:
        """`caveat`, for results under these rules."""
        return self.caveat

    def __reduce__(self) -> tuple[object, ...]:
        return game_named, (self.name,)


AnyGame = Game[Any, Any, Any, Any]

_GAMES: dict[str, AnyGame] = {}


def register(game: Game[R, P, M, T]) -> Game[R, P, M, T]:
    _GAMES[game.name] = game
    return game


def known_games() -> list[AnyGame]:
    return list(_GAMES.values())


def game_named(name: object) -> AnyGame:
    return one_of("game", name, _GAMES)


def game_of(rules: object) -> AnyGame:
    for game in _GAMES.values():
        if isinstance(rules, game.rules_type):
            return game
    raise ValueError(f"rules must be a game's Rules, made by calling Rules(), not {brief(rules)}")


def rules_from(setup: SetUp) -> AnyRules:
    """The `Rules` of a table's set-up or of a saved game."""
    game = game_named(setup.get("game"))
    if not isinstance(setup.get("rules"), dict):
        raise ValueError(f"rules must be a table of rules, not {brief(setup.get('rules'))}")
    return game.rules_type.from_dict(setup["rules"])


def start_from(setup: SetUp, rules: AnyRules) -> Any:
    """The position that a table's games or a saved game started from, or else the rules themselves."""
    if "start" not in setup:
        return rules
    with errors_about("start"):
        try:
            return game_of(rules).position_from_dict(rules, setup["start"])
        except TypeError:
            raise ValueError(f"expected the parts of a position, not {brief(setup['start'])}") from None


def rules_and_start(source: Any) -> tuple[AnyRules, Any]:
    """Where rules go, a position will do. Every game then starts from it."""
    is_position = isinstance(source, BasePosition)
    rules, start = (source.rules, source) if is_position else (source, None)
    game_of(rules)
    rules.house.check_present()
    if is_position and source.over:
        raise ValueError("cannot start from a position in which the game is over")
    if is_position and (source.question or source.is_mid_turn):
        raise ValueError("cannot start in the middle of a turn, or while a question is open")
    return rules, start


def find_strategy(game: AnyGame, given: StrategyLike) -> Strategy:
    if isinstance(given, str):
        return game.strategy_named(given)
    if isinstance(given, Strategy):
        return given
    if callable(given):
        return Strategy(getattr(given, "__name__", type(given).__name__), given)
    raise ValueError(
        f"strategy must be a function or one of {', '.join(game.strategies)}, not {brief(given)}"
    )


def fill_seats(rules: BaseRules, players: Any) -> list[Any]:
    """One player fills every seat, and a list gives one a seat."""
    if not isinstance(players, list | tuple):
        return [players] * rules.seats
    if len(players) != rules.seats:
        raise ValueError(
            f"strategy must be one strategy or a list of {rules.seats}, one for each seat, "
            f"not {brief(players)}"
        )
    return list(players)
