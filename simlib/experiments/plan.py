"""What an experiment is told: the board, how many games, and the seed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pandas as pd

from simlib import summ_herum as summ
from simlib.batch.simulate import simulate, trace

FEWEST_GAMES = 48
_USUAL_TURNS = (
    200  # A board whose games are longer gets fewer of them, so that any board takes about as long.
)


@dataclass(frozen=True)
class Plan:
    board: summ.Board
    scale: float  # Of the full study's games.
    seed: int
    solve: bool

    def race(self, **changes: Any) -> summ.Rules:
        changes = {"board": self.board} | changes
        return summ.Rules(**changes)

    def games(self, full: int, rules: Any) -> int:
        share = _affordable(self.board, self.seed) if isinstance(rules, summ.Rules) else 1
        return max(int(float(f"{full * self.scale * share:.1e}")), FEWEST_GAMES)

    def play(self, rules: Any, strategy: Any, full: int) -> pd.DataFrame:
        return _played(rules, strategy, self.games(full, rules), self.seed)

    def trace(self, rules: Any, strategy: str, full: int) -> pd.DataFrame:
        return trace(rules, strategy, games=self.games(full, rules), seed=self.seed)


@lru_cache(maxsize=24)
def _played(rules: Any, strategy: Any, games: int, seed: int) -> pd.DataFrame:
    return simulate(rules, strategy, games=games, seed=seed)


@lru_cache(maxsize=64)
def _affordable(board: summ.Board, seed: int) -> float:
    pilots = [
        simulate(summ.Rules(board=board), name, games=100, seed=seed, workers=1)
        for name in ("child", "careful")
    ]
    return min(1.0, _USUAL_TURNS / max(games.turns.mean() for games in pilots))


Experiment = Callable[[Plan], pd.DataFrame]
EXPERIMENTS: dict[str, Experiment] = {}


def experiment(function: Experiment) -> Experiment:
    """One whose name starts with "hop_" must not depend on the board."""
    EXPERIMENTS[function.__name__] = function
    return function


def stacked(tables: Any) -> pd.DataFrame:
    return pd.concat(list(tables), ignore_index=True)
