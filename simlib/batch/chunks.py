"""Playing one run of consecutive games, on whichever thread or machine is asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import Any, Self

import numpy as np

from simlib.batch import notes
from simlib.core.compiler.jit import Records
from simlib.core.game.game import AnyGame, fill_seats, find_strategy, game_of, rules_and_start
from simlib.core.game.players import Player
from simlib.core.game.positions import Position
from simlib.core.game.referee import Referee
from simlib.core.game.strategy import Strategy, StrategyLike
from simlib.core.inputs.checks import MAX_SEED, whole
from simlib.core.rules.purity import Watch, not_repeatable
from simlib.core.rules.rules import BaseRules, Json
from simlib.version import VERSION

Strategies = StrategyLike | Sequence[StrategyLike]  # One for every seat, or a list with one a seat.
Source = BaseRules | Position[Any]  # Rules, or the position that every game starts from.

_REPEAT_ONE_IN = 50  # Of the games under a typed rule that gives no reason for doubt.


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
        notes.check_names(game, rules)
        found = [find_strategy(game, seat).as_it_stands() for seat in fill_seats(rules, strategies)]
        return cls(rules, tuple(found), whole("seed", seed, 0, MAX_SEED), start)

    @property
    def game(self) -> AnyGame:
        return game_of(self.rules)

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

    def setup(self, games: int) -> dict[str, Json]:
        caveats = list(dict.fromkeys(player.caveat for player in self.players if player.caveat))
        start = {}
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
            | start
            | ({"caveats": caveats} if caveats else {})
        )

    def prepare_users_tables(self) -> None:
        """Before the batch travels, so that `prepare` runs once, and where the user's variables are."""
        for player in self.players:
            if player.strategy.is_users:
                _ = player.tables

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

    def play(self, first: int, count: int, room: int = 0) -> tuple[Records, Records, int]:
        """The games' records, those of as many turns as there is room for, and the number of turns."""
        referee, games = self.game.referee(self.rules, self.seed), range(first, first + count)
        referee.given, house = self.start, self.rules.house
        if not house:
            return self._records(referee, [games], room)
        referee.script, watch = {}, Watch(house)
        rows, turns, played = self._records(referee, [games], room)
        watch.check_own_state()
        again = np.arange(first, first + count)[::-1]  # Backwards, so that each game follows another.
        if not watch.has_doubts():
            again = again[(again < 2) | (again % _REPEAT_ONE_IN == 0)]
        new_rows, new_turns, _ = self._records(referee, [range(game, game + 1) for game in again], room)
        differing = again[new_rows != rows[again - first]]
        if room and not len(differing):
            new_turns = new_turns[new_turns["game"].argsort(kind="stable")]
            differing = new_turns["game"][new_turns != turns[np.isin(turns["game"], again)]]
        if len(differing):
            raise not_repeatable(house, differing.min())
        return rows, turns, played

    def _records(
        self, referee: Referee[Any, Any, Any, Any], runs: list[range], room: int
    ) -> tuple[Records, Records, int]:
        rows, turns = np.zeros(sum(map(len, runs)), referee.ROW), np.zeros(room, referee.TURN)
        referee.endings, referee.traced, done, played = [], [], 0, 0
        for player in self.players:
            player.check_tables()
        for run in runs:
            played += referee.play(self.players, run.start, rows[done : done + len(run)], turns[played:])
            done += len(run)
        for player in self.players:
            player.check_tables()
        if house := self.rules.house:
            rows = notes.added(rows, referee.endings, house)
            turns = notes.added(turns[:played], referee.traced, house)
        return rows, turns, played
