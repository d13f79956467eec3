"""The plan of a study, which tells each experiment the board, the seed and how many games to play."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pandas as pd

from simlib import summ_herum as summ
from simlib.batch.simulate import simulate, trace
from simlib.core.game.strategy import StrategyLike
from simlib.core.rules.rules import BaseRules
from simlib.summ_herum.players.slips import SLIP
from simlib.summ_herum.rules import NoPinkSymbol

# These two are assumptions, and were not measured.
SECONDS_A_TURN = 10
PATIENCE = 15  # The minutes that a young child will give a game. One that is over by then is "in time".

IN_TIME_AIM = 0.9  # The share of games that should be over in time.

QUICK_SCALE = 0.03  # The share of the full report's games that a quick study plays.
FEWEST_GAMES = 48  # No batch is smaller, whatever the scale.

# A typed rule plays slowly, so its study gets only a share of the games. But that cuts no study to below
# the lowest scale, since it would then show only noise.
_TYPED_RULE_SHARE = 0.04
_LOWEST_TYPED_RULE_SCALE = 0.01

# A board whose games have more turns than this gets fewer games, so that any board takes about as long.
_USUAL_TURNS = 200
_PILOT_GAMES = 100  # So many games of each strategy are played first, to find a board's length.

# Experiments share their batches, by the rules, the strategy and the seed. The latest to be used comes last.
_kept_batches: dict[tuple[BaseRules, StrategyLike, int], pd.DataFrame] = {}
_kept_batches_lock = threading.Lock()
_KEPT_GAMES = 6_000_000  # They take about 200 MB.


class ExperimentSkipped(ValueError):
    """An experiment cannot run on this board. Any other error is a fault, and stops the study."""


@dataclass(frozen=True)
class Plan:
    """The settings of one study.

    An experiment gives each batch's size as `full_games`, which is its size in the full study. The plan
    scales that down.
    """

    board: summ.Board
    scale: float  # The share of the full study's games that is played.
    seed: int
    solve: bool  # Whether exact values are solved. If not, they come only from storage.
    slip: float = SLIP  # The share of the model child's moves that are picked at random.
    seconds_a_turn: float = SECONDS_A_TURN
    rules: BaseRules | None = None  # A designer's own variant.

    def cache_key(self, *field_names: str) -> list[Any]:
        """Return the scale, the seed and these other fields, as values that JSON can hold."""
        values = [getattr(self, name) for name in ("scale", "seed", *field_names)]
        return [value.to_dict() if isinstance(value, summ.Board | BaseRules) else value for value in values]

    @property
    def first_late_turn(self) -> int:
        """The first turn that ends after a child's patience has run out."""
        return int(60 * PATIENCE / self.seconds_a_turn) + 1

    @property
    def has_typed_rule(self) -> bool:
        return bool(self.rules and self.rules.house)

    def player(self, strategy: StrategyLike) -> StrategyLike:
        """Return the strategy as this study plays it, which gives "child" the study's rate of slips."""
        return summ.child(self.slip) if strategy == "child" else strategy

    def race_rules(self, **changes: Any) -> summ.Rules:
        """Return Summ herum's rules with these changes, on the study's board unless they name another."""
        changes.setdefault("board", self.board)
        try:
            return summ.Rules(**changes)
        except NoPinkSymbol as error:
            raise ExperimentSkipped("the board has no pink symbol for the tongue to start on") from error

    def batch_size(self, full_games: int, rules: BaseRules | None) -> int:
        """Return how many games this study plays. A long board gets fewer, unless `rules` is None."""
        board_share = self._share_for_longest_board() if isinstance(rules, summ.Rules) else 1.0
        scale = self.scale
        if self.has_typed_rule:
            scale = max(scale * _TYPED_RULE_SHARE, min(scale, _LOWEST_TYPED_RULE_SCALE))
        games = _round_to_two_digits(full_games * scale * board_share)
        return max(games, FEWEST_GAMES)

    def play(self, rules: BaseRules, strategy: StrategyLike, full_games: int) -> pd.DataFrame:
        """Return a batch's table of games. Recent ones are kept in memory for the next experiment."""
        player = self.player(strategy)
        games = self.batch_size(full_games, rules)
        if rules.house:  # A typed rule may have been edited since its last batch.
            return simulate(rules, player, games=games, seed=self.seed)
        return _simulate_once(rules, player, games, self.seed)

    def trace(self, rules: BaseRules, strategy: str, full_games: int) -> pd.DataFrame:
        """Return a batch's table of turns."""
        return trace(rules, self.player(strategy), games=self.batch_size(full_games, rules), seed=self.seed)

    def _share_for_longest_board(self) -> float:
        """Return one share for the study's board and the variant's, so that both get as many games."""
        boards = [self.board]
        if isinstance(self.rules, summ.Rules):
            boards.append(self.rules.board)
        return min(_share_for_board(board, self.seed) for board in boards)


def _round_to_two_digits(number: float) -> int:
    """Keep two significant digits, so that 1,234 becomes 1,200."""
    return int(float(f"{number:.1e}"))


def _simulate_once(rules: BaseRules, strategy: StrategyLike, games: int, seed: int) -> pd.DataFrame:
    """Return the first games of a batch that has been played already, or else play and keep them."""
    key = (rules, strategy, seed)
    with _kept_batches_lock:
        table = _kept_batches.pop(key, None)
    if table is None or len(table) < games:
        table = simulate(rules, strategy, games=games, seed=seed)

    with _kept_batches_lock:
        _kept_batches[key] = table
        while sum(map(len, _kept_batches.values())) > _KEPT_GAMES:
            del _kept_batches[next(iter(_kept_batches))]
    first_games = table.head(games)
    first_games.attrs = table.attrs | {"games": games}
    return first_games


@lru_cache(maxsize=64)
def _share_for_board(board: summ.Board, seed: int) -> float:
    """Return the share of the usual number of games that a board of this length gets."""
    mean_turns = [
        simulate(summ.Rules(board=board), strategy, games=_PILOT_GAMES, seed=seed, workers=1).turns.mean()
        for strategy in ("child", "careful")
    ]
    return min(1.0, _USUAL_TURNS / max(mean_turns))


def stack_tables(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Return one table with the rows of all these, numbered afresh."""
    return pd.concat(list(tables), ignore_index=True)
