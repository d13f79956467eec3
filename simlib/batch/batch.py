"""`Batch`, which holds all that decides a batch's games, and can play any run of them.

A batch can be pickled, so its games are the same on whichever thread or machine plays them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Any, Self

import numpy as np

from simlib.batch import rule_columns
from simlib.batch.playing import Simulator
from simlib.core.compiler.jit import Records
from simlib.core.game.game import AnyGame, fill_seats, find_strategy, game_of, rules_and_start
from simlib.core.game.players import Player
from simlib.core.game.positions import Position
from simlib.core.game.strategy import Strategy, StrategyLike
from simlib.core.inputs.checks import MAX_SEED, check_int
from simlib.core.rules.contents import code_digest
from simlib.core.rules.purity import Watch, global_generator_states, not_repeatable_error
from simlib.core.rules.rules import BaseRules
from simlib.version import VERSION

Strategies = StrategyLike | Sequence[StrategyLike]  # One for every seat, or a list with one a seat.
Source = BaseRules | Position[Any]  # Rules, or the position that every game starts from.

# Under a typed rule, some games are played twice, to check that the rule gives the same game again.
# They are the first few of a seed, and then one in so many.
_REPEAT_FIRST = 2
_REPEAT_ONE_IN = 50


@dataclass(frozen=True)
class Batch:
    """The rules, the strategy in each seat, the seed, and any position that every game starts from."""

    rules: BaseRules
    strategies: tuple[Strategy, ...]
    seed: int
    start: Position[Any] | None = None

    @classmethod
    def of(cls, source: Source, strategies: Strategies, seed: int) -> Self:
        """Check the arguments that a user gave, and return their batch."""
        rules, start = rules_and_start(source)
        game = game_of(rules)
        rule_columns.check_note_names(game, rules)
        by_seat = [
            find_strategy(game, strategy).with_current_globals() for strategy in fill_seats(rules, strategies)
        ]
        return cls(rules, tuple(by_seat), check_int("seed", seed, 0, MAX_SEED), start)

    @property
    def game(self) -> AnyGame:
        return game_of(self.rules)

    @property
    def game_record(self) -> np.dtype[np.void]:
        """The type of one game's record, with the fields that typed rules add to it."""
        return rule_columns.record_type(self.game.game_record_type, self.rules)

    @cached_property
    def players(self) -> list[Player]:
        """The player in each seat. Seats with the same strategy share one, so that it is prepared once."""
        players = {strategy: Player(strategy, self.rules) for strategy in self.strategies}
        return [players[strategy] for strategy in self.strategies]

    @property
    def names(self) -> list[str]:
        """The name of each seat's strategy."""
        return [strategy.name for strategy in self.strategies]

    @property
    def is_compiled(self) -> bool:
        """Whether its games are played with no Python at all."""
        if self.rules.house or self.start is not None:
            return False
        return all(strategy.is_compiled for strategy in self.strategies)

    @property
    def has_built_in_strategies(self) -> bool:
        """Whether the strategy in every seat is built in."""
        return all(strategy.is_built_in for strategy in self.strategies)

    @property
    def has_no_user_code(self) -> bool:
        """Whether names say all about its rules and strategies. A user's code may change under one name."""
        return self.has_built_in_strategies and not self.rules.house

    @property
    def is_shared_by_default(self) -> bool:
        """Whether it uses every core unasked. Other games in Python stay where a user's prints show."""
        has_learner = any(strategy.learn for strategy in self.strategies)
        return self.is_compiled or (has_learner and self.has_built_in_strategies)

    def code_digest(self) -> str:
        """Return a digest of the user's rules and strategies, and of the variables that they read."""
        return code_digest((tuple(self.rules.house), self.strategies))

    def setup(self, games: int, records: Records | None = None) -> dict[str, Any]:
        """Return the set-up of a table of so many games, for its `attrs`. Their records may add caveats."""
        caveats = self._caveats(records)
        setup: dict[str, Any] = {
            "game": self.game.name,
            "rules": self.rules.to_dict(),
            "strategies": self.names,
            "built_in": self.has_built_in_strategies,
            "seed": self.seed,
            "games": games,
            "version": VERSION,
        }
        if notes := self.rules.house.first_notes(self.rules.seats):
            setup["notes"] = notes.for_json()
        if not self.has_no_user_code:
            setup["code"] = self.code_digest()
        if self.start is not None:
            setup["start"] = self.game.position_to_dict(self.start)
        if caveats:
            setup["caveats"] = caveats
        return setup

    def _caveats(self, records: Records | None) -> list[str]:
        """Return what a reader of the results should be told about how the games were played."""
        caveats = list(dict.fromkeys(player.caveat for player in self.players if player.caveat))
        if records is not None and rule_columns.has_random_answers(records, self.rules):
            caveats.append(rule_columns.RANDOM_ANSWERS)
        if self.start is not None:
            caveats.append("Every game starts from one given position")
        return caveats

    def prepare_for_executor(self) -> None:
        """Prepare the users' strategies, and train those that learn, before the batch is sent away.

        That way `prepare` runs only once, and in the process that has the user's variables.
        """
        for player in self.players:
            # Both are cached properties, whose values travel with the player.
            if player.strategy.is_users:
                _ = player.tables
            elif player.strategy.learn:
                _ = player.choose

    def arrangements(self) -> "list[Batch]":
        """Return a tournament's batches: every order of the strategies, from each open starting place."""
        names = self.names
        orders = sorted(permutations(range(len(names))), key=lambda order: [names[seat] for seat in order])
        batches = []
        for rotated_rules in self.game.rotations(self.rules):
            for order in orders:
                strategies = tuple(self.strategies[seat] for seat in order)
                batches.append(Batch(self.game.reorder_seats(rotated_rules, order), strategies, self.seed))
        return list(dict.fromkeys(batches))  # Orders that only swap equal strategies count once.

    def play(self, first: int, count: int, max_turns: int = 0) -> tuple[Records, Records]:
        """Play `count` games from game `first`, and return the records of the games and of their turns.

        `max_turns` is the capacity of the buffer for turns. If it is 0, no turn is recorded.
        """
        games = range(first, first + count)
        simulator = Simulator(self.players, self.seed, self.start)
        if not self.rules.house:
            return self._play_checked(simulator, games, max_turns)

        watch = Watch(self.rules.house)
        generator_states = global_generator_states()
        rows, turns = self._play_checked(simulator, games, max_turns)
        watch.check_own_state()
        repeats_all = watch.has_variable_changed() or global_generator_states() != generator_states
        # They are repeated backwards, so that each comes after another game than it did before.
        for game in reversed(games):
            if repeats_all or game < _REPEAT_FIRST or game % _REPEAT_ONE_IN == 0:
                self._check_repeat(simulator, game, rows[game - first], turns if max_turns else None)
        return rows, turns

    def _play_checked(self, simulator: Simulator, games: range, max_turns: int) -> tuple[Records, Records]:
        self._check_players()
        records = simulator.play(games, max_turns)
        self._check_players()
        return records

    def _check_repeat(self, simulator: Simulator, game: int, row: np.void, turns: Records | None) -> None:
        """Play a game again, and refuse the rules if its record or its part of `turns` is not the same."""
        max_turns = 0 if turns is None else self.game.most_turns(self.rules)
        new_rows, new_turns = simulator.play(range(game, game + 1), max_turns)
        is_same = new_rows[0] == row
        if is_same and turns is not None:
            is_same = np.array_equal(new_turns, turns[turns["game"] == game])
        if not is_same:
            raise not_repeatable_error(self.rules.house, game)

    def _check_players(self) -> None:
        """Refuse a strategy that has changed what its `prepare` returned."""
        for player in self.players:
            player.check_tables()
