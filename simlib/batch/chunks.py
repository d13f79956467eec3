"""Playing one run of consecutive games, on whichever thread or machine is asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from simlib.core.checks import MAX_SEED, whole
from simlib.core.game import AnyGame, fill_seats, find_strategy, game_of
from simlib.core.jit import Records
from simlib.core.players import Player
from simlib.core.rules import BaseRules, Json
from simlib.core.strategy import Strategy, StrategyLike
from simlib.version import VERSION

Strategies = StrategyLike | Sequence[StrategyLike]  # One for every seat, or a list with one a seat.


@dataclass(frozen=True)
class Batch:
    """All that decides a batch's games."""

    rules: BaseRules
    strategies: tuple[Strategy, ...]
    seed: int

    @classmethod
    def of(cls, rules: BaseRules, strategies: Strategies, seed: int) -> Self:
        game = game_of(rules)
        found = [find_strategy(game, seat).as_it_stands() for seat in fill_seats(rules, strategies)]
        return cls(rules, tuple(found), whole("seed", seed, 0, MAX_SEED))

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
        return all(strategy.is_compiled for strategy in self.strategies)

    @property
    def is_built_in(self) -> bool:
        return all(strategy.is_built_in for strategy in self.strategies)

    def setup(self, games: int) -> dict[str, Json]:
        caveats = list(dict.fromkeys(player.caveat for player in self.players if player.caveat))
        return {
            "game": self.game.name,
            "rules": self.rules.to_dict(),
            "strategies": self.names,
            "built_in": self.is_built_in,
            "seed": self.seed,
            "games": games,
            "version": VERSION,
        } | ({"caveats": caveats} if caveats else {})

    def prepare_users_tables(self) -> None:
        """Before the batch travels, so that `prepare` runs once, and where the user's variables are."""
        for player in self.players:
            if player.strategy.is_users:
                _ = player.tables

    def play(self, first: int, count: int, room: int = 0) -> tuple[Records, Records, int]:
        """The games' records, those of as many turns as there is room for, and the number of turns."""
        referee = self.game.referee(self.rules, self.seed)
        rows, turns = np.zeros(count, referee.ROW), np.zeros(room, referee.TURN)
        return rows, turns, referee.play(self.players, first, rows, turns)
