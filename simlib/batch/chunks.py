"""Playing one run of consecutive games, on whichever thread or machine is asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Any, Self

import numpy as np

from simlib.batch import extras
from simlib.batch.playing import Simulator
from simlib.core.compiler.jit import Records
from simlib.core.game.game import AnyGame, fill_seats, find_strategy, game_of, rules_and_start
from simlib.core.game.players import Player
from simlib.core.game.positions import Position
from simlib.core.game.strategy import Strategy, StrategyLike
from simlib.core.inputs.checks import MAX_SEED, whole
from simlib.core.rules.contents import code_digest
from simlib.core.rules.purity import Watch, global_generator_states, not_repeatable
from simlib.core.rules.rules import BaseRules
from simlib.version import VERSION

Strategies = StrategyLike | Sequence[StrategyLike]  # One for every seat, or a list with one a seat.
Source = BaseRules | Position[Any]  # Rules, or the position that every game starts from.

_REPEAT_ONE_IN = 50  # Under a typed rule, one game in so many is always played twice.


@dataclass(frozen=True)
class Batch:
    """All that decides a batch's games."""

    rules: BaseRules
    strategies: tuple[Strategy, ...]
    seed: int
    start: Position[Any] | None = None

    @classmethod
    def of(cls, source: Source, strategies: Strategies, seed: int) -> Self:
        rules, start = rules_and_start(source)
        game = game_of(rules)
        extras.check_names(game, rules)
        found = [find_strategy(game, seat).as_it_stands() for seat in fill_seats(rules, strategies)]
        return cls(rules, tuple(found), whole("seed", seed, 0, MAX_SEED), start)

    @property
    def game(self) -> AnyGame:
        return game_of(self.rules)

    @property
    def game_record(self) -> np.dtype[np.void]:
        """The record of one game, with what the typed rules add to it."""
        return extras.widened(self.game.ROW, self.rules)

    @cached_property
    def players(self) -> list[Player]:
        """Seats with the same strategy share a player, so that it is prepared once."""
        players = {strategy: Player(strategy, self.rules) for strategy in self.strategies}
        return [players[strategy] for strategy in self.strategies]

    @property
    def names(self) -> list[str]:
        return [strategy.name for strategy in self.strategies]

    @property
    def is_compiled(self) -> bool:
        """Whether its games are played with no Python at all."""
        return (
            not self.rules.house
            and self.start is None
            and all(strategy.is_compiled for strategy in self.strategies)
        )

    @property
    def is_built_in(self) -> bool:
        return all(strategy.is_built_in for strategy in self.strategies)

    @property
    def is_all_ours(self) -> bool:
        """Whether its set-up says all about it. A user's code may have changed under the same name."""
        return self.is_built_in and not self.rules.house

    def setup(self, games: int, records: Records | None = None) -> dict[str, Any]:
        caveats = list(dict.fromkeys(player.caveat for player in self.players if player.caveat))
        caveats += [] if records is None else extras.caveats(records, self.rules)
        start, notes = {}, self.rules.house.first_notes(self.rules.seats)
        if self.start is not None:
            start["start"] = self.game.position_to_dict(self.start)
            caveats.append("Every game starts from one given position")
        return (
            {
                "game": self.game.name,
                "rules": self.rules.to_dict(),
                "strategies": self.names,
                "built_in": self.is_built_in,
                "seed": self.seed,
                "games": games,
                "version": VERSION,
            }
            | ({"notes": notes.for_json()} if notes else {})
            | ({} if self.is_all_ours else {"code": code_digest((tuple(self.rules.house), self.strategies))})
            | start
            | ({"caveats": caveats} if caveats else {})
        )

    def prepare_users_tables(self) -> None:
        """Before the batch travels, so that `prepare` runs once, and where the user's variables are."""
        for player in self.players:
            if player.strategy.is_users:
                _ = player.tables
            elif player.strategy.learn:
                _ = player.choose

    def arrangements(self) -> "list[Batch]":
        """A tournament's tables: the strategies in every order, from each place that the rules leave open."""
        names, seats = self.names, range(len(self.strategies))
        orders = sorted(permutations(seats), key=lambda order: [names[seat] for seat in order])
        tables = (
            Batch(
                self.game.reseated(rotated, order), tuple(self.strategies[seat] for seat in order), self.seed
            )
            for rotated in self.game.rotations(self.rules)
            for order in orders
        )
        return list(dict.fromkeys(tables))

    def play(self, first: int, count: int, room: int = 0) -> tuple[Records, Records]:
        """The games' records, and those of their turns if there is to be `room` for so many."""
        simulator = Simulator(self.players, self.seed, self.start)
        house = self.rules.house
        watch = Watch(house)
        generators = house and global_generator_states()
        self._check_tables()
        rows, turns = simulator.play(range(first, first + count), room)
        self._check_tables()
        watch.check_own_state()
        repeats_all = house and (watch.has_variable_changed() or global_generator_states() != generators)
        longest = room and self.game.most_turns(self.rules)
        for game in reversed(range(first, first + count) if house else ()):  # So that each follows another.
            if repeats_all or game < 2 or game % _REPEAT_ONE_IN == 0:
                new_rows, new_turns = simulator.play(range(game, game + 1), longest)
                is_same_row = new_rows[0] == rows[game - first]
                if not is_same_row or (room and not np.array_equal(new_turns, turns[turns["game"] == game])):
                    raise not_repeatable(house, game)
        return rows, turns

    def _check_tables(self) -> None:
        for player in self.players:
            player.check_tables()
