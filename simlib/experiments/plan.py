"""What an experiment is told: the board, how many games, and the seed."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import pandas as pd

from simlib import summ_herum as summ
from simlib.batch.simulate import simulate, trace
from simlib.core.game.strategy import StrategyLike
from simlib.core.rules.rules import BaseRules
from simlib.summ_herum.players.slips import SLIP
from simlib.summ_herum.rules import NoPinkSymbol

FEWEST_GAMES = 48
SECONDS_A_TURN = 10  # An assumption.
PATIENCE = 15  # Another: the minutes that a young child will give.
MOSTLY = 0.9  # The share of games that should be over by then.
_TYPED_SHARE = 0.04  # Of the games, under a typed rule, which plays slowly,
_TELLING_SCALE = 0.01  # but that cuts no study to below this, which would show only noise.
# A board whose games are longer gets fewer of them, so that any board takes about as long.
_USUAL_TURNS = 200


class Skipped(ValueError):
    """An experiment cannot run on this board. Any other error is a fault, and stops the study."""


@dataclass(frozen=True)
class Plan:
    board: summ.Board
    scale: float  # Of the full study's games.
    seed: int
    solve: bool
    slip: float = SLIP
    seconds_a_turn: float = SECONDS_A_TURN
    rules: BaseRules | None = None  # A designer's own variant.
    # Games that several experiments of one study read. No other study gets them, since a rule may be edited.
    kept: dict[str, Any] = field(default_factory=dict, init=False, compare=False, repr=False)

    def key(self, *parts: str) -> list[Any]:
        """For the cache."""
        values = [getattr(self, part) for part in ("scale", "seed", *parts)]
        return [value.to_dict() if isinstance(value, summ.Board | BaseRules) else value for value in values]

    @property
    def first_late_turn(self) -> int:
        return int(60 * PATIENCE / self.seconds_a_turn) + 1

    def player(self, strategy: StrategyLike) -> StrategyLike:
        return summ.child(self.slip) if strategy == "child" else strategy

    def race(self, **changes: Any) -> summ.Rules:
        changes.setdefault("board", self.board)
        try:
            return summ.Rules(**changes)
        except NoPinkSymbol as error:
            raise Skipped("the board has no pink symbol for the tongue to start on") from error

    @property
    def _longest_board(self) -> summ.Board:
        boards = [self.board, *([self.rules.board] if isinstance(self.rules, summ.Rules) else [])]
        return min(boards, key=lambda board: _share_of_games(board, self.seed))

    def games(self, full: int, rules: BaseRules | None) -> int:
        share = _share_of_games(self._longest_board, self.seed) if isinstance(rules, summ.Rules) else 1.0
        scale = self.scale
        if self.rules and self.rules.house:
            scale = max(scale * _TYPED_SHARE, min(scale, _TELLING_SCALE))
        return max(int(float(f"{full * scale * share:.1e}")), FEWEST_GAMES)

    def play(self, rules: BaseRules, strategy: StrategyLike, full: int) -> pd.DataFrame:
        play = _played.__wrapped__ if rules.house else _played  # A typed rule may have been edited.
        return play(rules, self.player(strategy), self.games(full, rules), self.seed)

    def trace(self, rules: BaseRules, strategy: str, full: int) -> pd.DataFrame:
        return trace(rules, self.player(strategy), games=self.games(full, rules), seed=self.seed)


@lru_cache(maxsize=24)
def _played(rules: BaseRules, strategy: StrategyLike, games: int, seed: int) -> pd.DataFrame:
    return simulate(rules, strategy, games=games, seed=seed)


@lru_cache(maxsize=64)
def _share_of_games(board: summ.Board, seed: int) -> float:
    pilots = [
        simulate(summ.Rules(board=board), name, games=100, seed=seed, workers=1)
        for name in ("child", "careful")
    ]
    return min(1.0, _USUAL_TURNS / max(games.turns.mean() for games in pilots))


def stacked(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(list(tables), ignore_index=True)
