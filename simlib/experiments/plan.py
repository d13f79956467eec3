"""What an experiment is told: the board, how many games, and the seed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import pandas as pd

from simlib import summ_herum as summ
from simlib.batch.simulate import simulate, trace
from simlib.core.rules import BaseRules, Value
from simlib.core.strategy import StrategyLike
from simlib.summ_herum.players.slips import SLIP
from simlib.summ_herum.rules import NoPinkSymbol

FEWEST_GAMES = 48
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

    def player(self, strategy: StrategyLike) -> StrategyLike:
        return summ.child(self.slip) if strategy == "child" else strategy

    def race(self, **changes: Value) -> summ.Rules:
        changes.setdefault("board", self.board)
        try:
            return summ.Rules(**changes)
        except NoPinkSymbol as error:
            raise Skipped("the board has no pink symbol for the tongue to start on") from error

    def games(self, full: int, rules: BaseRules | None) -> int:
        share = _share_of_games(self.board, self.seed) if isinstance(rules, summ.Rules) else 1
        return max(int(float(f"{full * self.scale * share:.1e}")), FEWEST_GAMES)

    def play(self, rules: BaseRules, strategy: StrategyLike, full: int) -> pd.DataFrame:
        return _played(rules, self.player(strategy), self.games(full, rules), self.seed)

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


Run = Callable[[Plan], pd.DataFrame]


class Experiment(NamedTuple):
    run: Run
    uses_board: bool  # If not, one cached table serves the studies of every board.
    stored: Run | None  # Takes the place of `run` in a study that solves nothing.


EXPERIMENTS: dict[str, Experiment] = {}


def experiment(*, uses_board: bool = True, stored: Run | None = None) -> Callable[[Run], Run]:
    """The function's name is the experiment's, and its table's."""

    def add(run: Run) -> Run:
        EXPERIMENTS[run.__name__] = Experiment(run, uses_board, stored)
        return run

    return add


def stacked(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(list(tables), ignore_index=True)
