"""The games behind the verdict on a typed rule. Both of its questions watch the same ones."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from simlib.batch.batch import Batch
from simlib.batch.rule_columns import RANDOM_ANSWERS
from simlib.batch.simulate import simulate
from simlib.core.game.game import game_of
from simlib.core.game.strategy import Strategy
from simlib.core.measures.intervals import Estimate, Span, mean, paired_mean, widest_difference
from simlib.core.planning import learning
from simlib.core.planning.planner import trained_planner
from simlib.core.rules.rules import BaseRules
from simlib.experiments import ExperimentSkipped, Plan
from simlib.experiments.plan import FEWEST_GAMES
from simlib.report.variant.habits import Watched, watch
from simlib.report.variant.pair import pair_of
from simlib.study.tallies import Row, tidy_row, tidy_table

IGNORER, LEARNER = "expert", "planner"

# From the quick size up, watching takes about as long as learning did, so that a verdict takes two minutes.
_WATCHING, _QUICK = 0.65, 0.03  # The first is the steps of watching, for each step of learning.
_PILOT = 12


class Side:
    """One of the two games."""

    def __init__(self, rules: BaseRules, games: int, seed: int) -> None:
        self.rules, self.games, self.seed = rules, games, seed
        self.careless = game_of(rules).baseline
        self.alone = {
            name: watch(rules, partial(_all, name), games, seed, habits=name == LEARNER)
            for name in (IGNORER, LEARNER, self.careless)
        }
        self.guessed = any(each.guessed for each in self.alone.values())
        self.care = {name: self._gain(name, self.careless) for name in (IGNORER, LEARNER)}
        self.edge = self._gain(LEARNER, IGNORER)

    def _gain(self, hero: str, rest: str) -> NDArray[np.float64]:
        """For each game: the hero's win among the rest, less that of one more of them in his seat."""
        seats = self.rules.seats

        def seated(game: int, seat: int) -> str:
            return hero if seat == game % seats else rest

        among = watch(self.rules, seated, self.games, self.seed) if seats > 1 else self.alone[hero]
        self.guessed |= among.guessed
        return self._heros_wins(among) - self._heros_wins(self.alone[rest])

    def _heros_wins(self, watched: Watched) -> NDArray[np.float64]:
        games = np.arange(self.games)
        return watched.games.filter(like="won_").to_numpy(float)[games, games % self.rules.seats]


class Pair(NamedTuple):
    standard: Side
    variant: Side


def watched_pair(plan: Plan) -> Pair:
    if not (plan.rules and plan.rules.house):
        raise ExperimentSkipped("the variant has no typed rule, and our players plan for the built-in ones")
    if "watched" not in plan.shared_games:
        plan.shared_games["watched"] = _watch_both(plan)
    return plan.shared_games["watched"]


def _watch_both(plan: Plan) -> Pair:
    other, variant = pair_of(plan).values()
    games = (
        _WATCHING * learning.STEPS / max(_steps_a_game(rules, plan.seed + 1) for rules in (other, variant))
    )
    games = max(int(round(games * min(plan.scale / _QUICK, 1), -1)), FEWEST_GAMES)
    return Pair(_other_side(other, learning.STEPS, games, plan.seed), Side(variant, games, plan.seed))


def _steps_a_game(rules: BaseRules, seed: int) -> float:
    """What the learner tries for each game of a `Side`: in every seat, and twice in one seat among others."""
    planner = trained_planner(rules)
    simulate(rules, Strategy(LEARNER, planner), games=_PILOT, seed=seed, workers=1)
    return max(planner.steps, 1) / _PILOT * (1 + 2 / rules.seats if rules.seats > 1 else 1)


@lru_cache(maxsize=3)
def _other_side(rules: BaseRules, learning_steps: int, games: int, seed: int) -> Side:
    """Watch the side that has no typed rule. Its games still hold after a rule has been edited."""
    return Side(rules, games, seed)


def _all(name: str, game: int, seat: int) -> str:
    return name


def change_rows(
    measure: str, sides: Sequence[ArrayLike], span: Span, is_cut: Sequence[bool] = (False, False)
) -> Iterator[Row]:
    """From a value for each game. If the turn limit has cut any off, their mean is only a bound."""
    before, after = sides
    old, new = (
        Estimate(np.nan, mean(values, span).low, np.inf) if cut else mean(values, span)
        for values, cut in zip(sides, is_cut, strict=True)
    )
    reach = np.ptp(np.append(before, after))
    change = (
        Estimate(np.nan, *widest_difference(new, old))
        if any(is_cut)
        else paired_mean(np.subtract(after, before), reach)
    )
    for series, found in (("standard", old), ("variant", new), ("change", change)):
        yield tidy_row(found, series=series, measure=measure)


def table_of(plan: Plan, pair: Pair, rows: Sequence[Row]) -> pd.DataFrame:
    setup = Batch.of(pair.variant.rules, LEARNER, plan.seed).setup(pair.variant.games)
    if pair.variant.guessed:
        setup["caveats"] = [*setup.get("caveats", []), RANDOM_ANSWERS]
    return tidy_table(rows, setup | {"strategies": [IGNORER, LEARNER]})
