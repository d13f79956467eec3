"""Targets, which say what a designer asks of a game, and by how much a design misses one."""

import re
from dataclasses import KW_ONLY, dataclass
from math import inf, isfinite, isinf, isnan, nan
from numbers import Real
from typing import Any

import pandas as pd

from simlib.batch.batch import Batch, Strategies
from simlib.core.game.game import AnyGame, game_of, known_games
from simlib.core.game.strategy import StrategyLike
from simlib.core.inputs.checks import look_up_choice, short_repr
from simlib.core.measures.measure import HOUSE_FLAGS, UNFINISHED, Measure, Measures
from simlib.core.rules.rules import BaseRules
from simlib.design.measurements import Measurement
from simlib.study.measuring import note_measures

TargetRow = dict[str, Any]  # A row of a search's table, which holds one design's result for one target.

# A miss is the distance from a value to a target's band, and it is negative inside the band.
_BEST_MISS = -1  # That is the middle of a band. Nothing counts as further inside.
_MISS_IF_UNKNOWN = 1e3


@dataclass(frozen=True)
class Target:
    """A band from `low` to `high` in which a measure should lie. Shares run from 0 to 1.

    `measure` is a `Measure`, or the name of a row of `summarize`, such as a typed rule's note.
    The games are played by `strategy`, which by default is the game's baseline.
    The measure "wins" needs `against`. It is the share of games that `strategy` wins when all other seats
    play `against`, with the seats rotated.
    """

    measure: str | Measure
    low: float | None = None
    high: float | None = None
    _: KW_ONLY
    strategy: Strategies | None = None
    against: StrategyLike | None = None

    def __post_init__(self) -> None:
        # A name may be that of a typed rule's note, so it is not checked until the rules are known.
        if not isinstance(self.measure, Measure | str):
            raise ValueError(f"measure must be a Measure or the name of one, not {short_repr(self.measure)}")
        if (self.measure == "wins") != (self.against is not None):
            raise ValueError(
                f"the measure 'wins' and against go together, not {self.name!r} and "
                f"{short_repr(self.against)}"
            )
        if self.low is None and self.high is None:
            raise ValueError(f"the target for {self.name} needs a low or a high")
        self._check_bounds(is_share=self.percent)
        if self.low is not None and self.high is not None and self.low > self.high:
            raise ValueError(f"the target for {self.name} has low {self.low} above high {self.high}")

    def _check_bounds(self, is_share: bool) -> None:
        is_difference = isinstance(self.measure, Measure) and self.measure.less
        lowest_share = -1 if is_difference else 0
        for bound in (self.low, self.high):
            if bound is None:
                continue
            is_number = isinstance(bound, Real) and isfinite(bound)
            if not is_number or (is_share and not lowest_share <= bound <= 1):
                expected = f"a share from {lowest_share} to 1" if is_share else "a number"
                raise ValueError(f"a bound of {self.name} must be {expected}, not {short_repr(bound)}")

    @property
    def name(self) -> str:
        return self.measure.label if isinstance(self.measure, Measure) else self.measure

    @property
    def percent(self) -> bool:
        """Whether the measure is known to be a share before any game is played."""
        if isinstance(self.measure, Measure):
            return bool(self.measure.percent) and not self.measure.per
        if self.measure == "wins":
            return True
        measure_in_each_game = (_built_in_measures(game).get(self.measure) for game in known_games())
        return any(measure.percent for measure in measure_in_each_game if measure)

    def check_suits(self, rules: BaseRules) -> None:
        """Raise a ValueError if this target cannot be measured under these rules."""
        self.measurement_for(rules, games=1, seed=0)

    def measurement_for(self, rules: BaseRules, games: int, seed: int) -> Measurement:
        """Return what must be played to measure this target under these rules."""
        game = game_of(rules)
        strategy: Any = game.baseline if self.strategy is None else self.strategy
        if self.against is not None:
            return Measurement(self._tournament_batch(rules, strategy, seed), games, is_tournament=True)

        batch = Batch.of(rules, strategy, seed)
        if isinstance(self.measure, str):
            measures = {**_built_in_measures(game, rules.seats), **note_measures(batch.setup(games))}
            look_up_choice(f"measure of {game.title}", self.measure, measures)
        return Measurement(batch, games)

    def _tournament_batch(self, rules: BaseRules, strategy: Any, seed: int) -> Batch:
        """Return a batch with this strategy in the first seat, and `against` in all the others."""
        if rules.seats == 1 or strategy == self.against:
            raise ValueError(
                f"against needs a game with rivals, and another strategy than {short_repr(strategy)}"
            )
        rivals: list[Any] = [self.against] * (rules.seats - 1)
        batch = Batch.of(rules, [strategy, *rivals], seed)
        if len(set(batch.names)) == 1:
            raise ValueError(f"strategy and against need different names, and both are {batch.names[0]!r}")
        return batch

    def result_row(self, measurement: Measurement, table: pd.DataFrame) -> TargetRow:
        """Return this target's row of a measurement's table, with its band and whether it is met."""
        users_names = (name for name, measure in measurement.users_measures if measure is self.measure)
        measure_name = next(users_names, self.measure)
        estimate = next(row for row in table.to_dict("records") if row["measure"] == measure_name)
        if isinstance(self.measure, Measure):  # Only the games may have shown that it is a share.
            self._check_bounds(is_share=estimate["percent"] and not self.measure.per)
        return {
            "target": self._label(measurement.batch, estimate),
            "target_low": nan if self.low is None else float(self.low),
            "target_high": nan if self.high is None else float(self.high),
            "met": self.miss_of(estimate) <= 0,
            **estimate,
        }

    def _label(self, batch: Batch, estimate: TargetRow) -> str:
        """Return words that say what is measured, and who plays."""
        strategies = list(dict.fromkeys(batch.names))
        if self.against is not None:
            return f"Wins of {' against '.join(strategies)}"
        if isinstance(self.measure, Measure):
            measure_label = self.name
        else:
            built_in = _built_in_measures(batch.game).get(self.measure)
            measure_label = built_in.label if built_in else estimate["label"]
        return f"{measure_label}, with {', '.join(strategies)}"

    def miss_of(self, row: TargetRow) -> float:
        """Return a row's miss. If the turn limit leaves its value open, all that it may be must be inside."""
        misses = [self._miss_of_value(value) for value in possible_range(row)]
        if isfinite(max(misses)):
            return max(misses)
        # One end is infinitely far outside. So the row misses by as much as is known, and is never inside.
        known_miss = min(*misses, _MISS_IF_UNKNOWN)
        return max(known_miss, 1)

    def _miss_of_value(self, value: float) -> float:
        """Return how far a value lies outside the band, in a unit that lets targets be compared.

        The unit is half of the band's width or, if it has no finite width, a tenth of its bound.
        """
        if isnan(value):
            return _MISS_IF_UNKNOWN
        low = -inf if self.low is None else self.low
        high = inf if self.high is None else self.high
        if isinf(value) and value in (low, high):
            return _BEST_MISS

        if 0 < high - low < inf:
            unit = (high - low) / 2
        else:
            bound = low if isfinite(low) else high
            unit = abs(bound) / 10 or 0.1
        return max((low - value) / unit, (value - high) / unit, _BEST_MISS)


def possible_range(row: TargetRow) -> tuple[float, float]:
    """Return the least and the most that a row's value might be, had all its games been played to the end."""
    value = row["value"]
    if isnan(value):
        return row["low"], row["high"]
    counts_endings = re.fullmatch(r"wins(_\d)?", row["measure"]) or row["measure"] in HOUSE_FLAGS
    if counts_endings:  # Any of the unfinished games might yet have ended in this way.
        return value, value + row.get(UNFINISHED, 0)
    return value, value


def _built_in_measures(game: AnyGame, seats: int | None = None) -> Measures:
    return {**game.measures(seats), **HOUSE_FLAGS}
