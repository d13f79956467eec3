"""`Game`, which is all that batches, matches, sweeps and searches know of a game, and the list of games."""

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
from simlib.core.game.positions import BasePosition, PositionT
from simlib.core.game.step import open_game
from simlib.core.game.strategy import Strategy, StrategyLike
from simlib.core.game.turns import TurnT
from simlib.core.inputs.checks import look_up_choice, prefix_errors, short_repr
from simlib.core.measures.measure import Measure
from simlib.core.rules.rules import AnyRules, BaseRules, MoveT, RulesT, rule_fields

if TYPE_CHECKING:
    from simlib.core.planning.evaluator import Evaluator

# How some games were played, as a table's `attrs` hold it: the game, rules, strategies, seed and size.
SetUp = Mapping[str, Any]


class Advice(NamedTuple):
    """What one legal move is worth to the player who makes it."""

    move: Any
    chance: float  # The chance of reaching the goal or, in a game that has no goals, of winning.
    exact: bool  # Whether the chance comes from a solver, and is no estimate.
    points: float | None = None  # The points to be expected at the end, in a game that has points.
    caveat: str = ""  # It names the rules that an estimate takes no account of.


class Recorder(ABC, Generic[PositionT, TurnT]):
    """A recorder follows one game in Python, and gives the same records as the compiled loop would."""

    def __init__(self, first: PositionT) -> None:
        self.first = first

    @abstractmethod
    def add(self, turn: TurnT) -> None:
        """Count what happened in a turn."""

    @abstractmethod
    def game_record(self, last: PositionT) -> tuple[object, ...]:
        """Return the fields of a `Game.game_record_type`, given the game's last position."""

    def turn_records(self, game_number: int, turns: Sequence[TurnT]) -> list[tuple[object, ...]]:
        """Return the fields of a `Game.turn_record_type` for each of the turns that were added."""
        return [() for _ in turns]


class Game(ABC, Generic[RulesT, PositionT, MoveT, TurnT]):
    """A subclass describes one game, and `register` makes it known."""

    name: str  # Its name in files and on the command line.
    title: str  # Its name in a sentence.
    has_points: bool = False
    caveat: str = ""  # This is said wherever the game's numbers are reported.

    rules_type: type[RulesT]
    presets: Mapping[str, RulesT] = MappingProxyType({})  # Sets of rules that have a name.

    strategies: Mapping[str, Strategy]
    baseline: str  # The strategy that plays where none is named.
    evaluator: "type[Evaluator[RulesT]]"  # It estimates a position's value for `planner`.
    engine: Engine | None = None  # It is None unless the game is compiled.

    recorder: type[Recorder[PositionT, TurnT]]
    game_record_type: np.dtype[np.void]  # What is recorded of a game.
    # What is recorded of a turn, including the number of its `game`. With no fields, there is no `trace`.
    turn_record_type: np.dtype[np.void] = np.dtype([])

    # Playing.

    @abstractmethod
    def set_up(self, rules: RulesT, luck: Luck) -> PositionT:
        """Return the first position under the built-in rules."""

    def opening(self, rules: RulesT, start: PositionT | None, luck: Luck) -> PositionT:
        """Return the first position under the typed rules too, from `start` or else from the usual set-up."""
        if isinstance(start, BasePosition):
            return start.start_game(luck)
        first = self.set_up(rules, luck)
        if isinstance(first, BasePosition):
            return cast(PositionT, open_game(first, luck, with_set_up=True))
        return first

    def play_compiled(
        self,
        choosers: Sequence[Chooser],
        seed: int,
        first_game: int,
        starts: Sequence[PositionT],
        rows: Records,
        turns: Records,
    ) -> int:
        """Play a game for each of `rows` in the compiled loop. No typed rule acts in any of its turns.

        `starts` has each game's first position, or is empty if all have the usual set-up. Return the number
        of turns, or -1 if a strategy's move is not legal.
        """
        raise NotImplementedError

    @abstractmethod
    def most_turns(self, rules: RulesT) -> int:
        """Return the number of turns that the longest game can take."""

    def strategy_named(self, name: str) -> Strategy:
        return look_up_choice(f"{self.title} strategy", name, self.strategies)

    # Tables and measures.

    @abstractmethod
    def games_table(self, rules: RulesT, rows: Records) -> pd.DataFrame:
        """Turn the records of games into a table. A game for several players has a column `winner`."""

    def turns_table(self, rules: RulesT, turns: Records) -> pd.DataFrame:
        """Turn the records of turns into a table."""
        return pd.DataFrame(turns)

    def row_checks(self, rules: RulesT, games: pd.DataFrame, standard: bool) -> dict[str, pd.Series]:
        """Return what must be true of each game, in words, and for each such thing the rows where it holds.

        The games are `standard` if they have no typed rule and no given start.
        """
        return {}

    @abstractmethod
    def measures(self, seats: int | None = None) -> Mapping[str, Measure]:
        """Return the measures that a summary holds for so many players, or for any number."""

    def measures_in(self, games: pd.DataFrame) -> Mapping[str, Measure]:
        """Return the measures that suit this table."""
        return self.measures(len(games.attrs["strategies"]))

    def caveat_for(self, rules: Sequence[RulesT]) -> str:
        """Return the `caveat` as it applies to results under these sets of rules."""
        return self.caveat

    # Advice.

    def goals(self, rules: RulesT) -> Mapping[int, str]:
        """Return the totals that a player may aim at, each with its words. The usual one comes first."""
        return {}

    def aim(self, rules: RulesT, goal: int | None) -> str:
        """Say what `Advice.chance` is the chance of. A goal that these rules do not have is refused."""
        goals = self.goals(rules)
        if goal is None:
            return next(iter(goals.values()), "winning")
        if not goals:
            raise ValueError(f"{self.title} is only played to win, so it takes no goal")
        if isinstance(goal, bool) or not isinstance(goal, Integral) or goal not in goals:
            choices = " or ".join(f"{total} for {words}" for total, words in goals.items())
            raise ValueError(f"goal must be {choices}, not {short_repr(goal)}")
        return goals[goal]

    def advise(self, position: PositionT, goal: int | None) -> list[Advice]:
        """Return each legal move with its value, best first. A `goal` of None means the usual one."""
        raise ValueError(f"{self.title} has no adviser")

    # Positions in files.

    def position_to_dict(self, position: PositionT) -> dict[str, Any]:
        """Return the parts of a position that games start from, as a file holds them."""
        raise ValueError(f"{self.title} cannot start from a position")

    def position_from_dict(self, rules: RulesT, parts: Mapping[str, Any]) -> PositionT:
        """Read what `position_to_dict` wrote."""
        raise ValueError(f"{self.title} cannot start from a position")

    # Changing the rules, for sweeps, searches and tournaments.

    def parameters(self) -> list[str]:
        """Return the names of all that `simlib.redesigned` can change, besides typed rules' parameters."""
        names = [field.name for field in fields(self.rules_type)]
        if self.presets:
            names.append("preset")
        return names

    def changes_for(self, preset: RulesT) -> dict[str, Any]:
        """Return the parameters that picking this preset sets."""
        return {name: getattr(preset, name) for name in rule_fields(self.rules_type)}

    def apply_changes(self, rules: RulesT, changes: Mapping[str, Any]) -> RulesT:
        """Return the rules with new values for some of the `parameters`."""
        return replace(rules, **changes)

    def rotations(self, rules: RulesT) -> list[RulesT]:
        """Return the sets of rules that a tournament plays, so that overall no seat has a better place."""
        return [rules]

    def reorder_seats(self, rules: RulesT, order: Sequence[int]) -> RulesT:
        """Return the rules when each seat is taken by the player from `order[seat]`, with any handicap."""
        return rules

    def __reduce__(self) -> tuple[object, ...]:
        return game_named, (self.name,)


AnyGame = Game[Any, Any, Any, Any]


# The games that are known.

_GAMES: dict[str, AnyGame] = {}


def register(game: Game[RulesT, PositionT, MoveT, TurnT]) -> Game[RulesT, PositionT, MoveT, TurnT]:
    _GAMES[game.name] = game
    return game


def known_games() -> list[AnyGame]:
    return list(_GAMES.values())


def game_named(name: object) -> AnyGame:
    return look_up_choice("game", name, _GAMES)


def game_of(rules: object) -> AnyGame:
    """Return the game that these rules belong to, or refuse anything that is not a game's rules."""
    for game in _GAMES.values():
        if isinstance(rules, game.rules_type):
            return game
    raise ValueError(f"rules must be a game's Rules, made by calling Rules(), not {short_repr(rules)}")


# Reading a set-up, from a table or a saved game.


def rules_from_setup(setup: SetUp) -> AnyRules:
    game = game_named(setup.get("game"))
    values = setup.get("rules")
    if not isinstance(values, dict):
        raise ValueError(f"rules must be a table of rules, not {short_repr(values)}")
    return game.rules_type.from_dict(values)


def start_from_setup(setup: SetUp, rules: AnyRules) -> Any:
    """Return the position that the games started from or, if they had the usual set-up, the rules."""
    if "start" not in setup:
        return rules
    with prefix_errors("start"):
        try:
            return game_of(rules).position_from_dict(rules, setup["start"])
        except TypeError:
            raise ValueError(f"expected the parts of a position, not {short_repr(setup['start'])}") from None


# Reading the arguments of `simulate`, `Match` and the like.


def rules_and_start(source: Any) -> tuple[AnyRules, Any]:
    """Return the rules and the first position, or None for the usual set-up.

    Wherever users may give rules, they may give a position. Every game then starts from it.
    """
    if not isinstance(source, BasePosition):
        _check_playable(source)
        return source, None
    _check_playable(source.rules)
    if source.over:
        raise ValueError("cannot start from a position in which the game is over")
    if source.question or source.is_mid_turn:
        raise ValueError("cannot start in the middle of a turn, or while a question is open")
    return source.rules, source


def _check_playable(rules: Any) -> None:
    game_of(rules)  # This refuses anything that is not a game's rules.
    rules.house.check_present()


def find_strategy(game: AnyGame, strategy: StrategyLike) -> Strategy:
    """Return the `Strategy` that a user means by a name, a function or a strategy."""
    if isinstance(strategy, str):
        return game.strategy_named(strategy)
    if isinstance(strategy, Strategy):
        return strategy
    if callable(strategy):
        name = getattr(strategy, "__name__", type(strategy).__name__)
        return Strategy(name, strategy)
    raise ValueError(
        f"strategy must be a function or one of {', '.join(game.strategies)}, not {short_repr(strategy)}"
    )


def fill_seats(rules: BaseRules, players: Any) -> list[Any]:
    """Return a player for each seat, given either a list of them or one who is to fill every seat."""
    if not isinstance(players, list | tuple):
        return [players] * rules.seats
    if len(players) != rules.seats:
        raise ValueError(
            f"strategy must be one strategy or a list of {rules.seats}, one for each seat, "
            f"not {short_repr(players)}"
        )
    return list(players)
