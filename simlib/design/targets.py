"""What a designer asks of a game."""

from dataclasses import KW_ONLY, dataclass
from math import inf, isfinite, isnan, nan
from numbers import Real
from typing import Any

import pandas as pd

from simlib.batch.chunks import Batch
from simlib.core.checks import brief, one_of
from simlib.design.trials import Trial
from simlib.games import game_of
from simlib.study.measures import MEASURES, measures_for


@dataclass(frozen=True)
class Target:
    """A band for one measure when `strategy` plays, by default the game's baseline. Shares run from 0 to 1.

    The measure "wins", with `against`, is the share that `strategy` wins at a table of those, seats rotated.
    """

    measure: str
    low: float | None = None
    high: float | None = None
    _: KW_ONLY
    strategy: Any = None
    against: Any = None

    def __post_init__(self) -> None:
        one_of("measure", self.measure, dict.fromkeys([*MEASURES, "wins"]))
        if (self.measure == "wins") != (self.against is not None):
            raise ValueError(
                f"the measure 'wins' and against go together, not {self.measure!r} and {brief(self.against)}"
            )
        if not (bounds := [bound for bound in (self.low, self.high) if bound is not None]):
            raise ValueError(f"the target for {self.measure} needs a low or a high")
        for bound in bounds:
            if not isinstance(bound, Real) or not isfinite(bound) or (self.percent and not 0 <= bound <= 1):
                kind = "a share from 0 to 1" if self.percent else "a number"
                raise ValueError(f"a bound of {self.measure} must be {kind}, not {brief(bound)}")
        if bounds != sorted(bounds):
            raise ValueError(f"the target for {self.measure} has low {self.low} above high {self.high}")

    @property
    def percent(self) -> bool:
        return self.measure == "wins" or MEASURES[self.measure].percent

    def trial(self, rules: Any, games: int, seed: int) -> Trial:
        game = game_of(rules)
        seats = game.BASELINE if self.strategy is None else self.strategy
        if self.against is None:
            one_of(f"measure of {game.TITLE}", self.measure, measures_for(game.NAME, rules.seats))
        elif rules.seats == 1 or seats == self.against:
            raise ValueError(f"against needs a game with rivals, and another strategy than {brief(seats)}")
        else:
            seats = [seats, *[self.against] * (rules.seats - 1)]
        return Trial(Batch.of(rules, seats, seed), games, self.against is not None)

    def row(self, trial: Trial, measures: pd.DataFrame) -> dict[str, Any]:
        """This target, with what its trial measured."""
        found = next(row for row in measures.to_dict("records") if row["measure"] == self.measure)
        names = list(dict.fromkeys(player.name for player in trial.batch.players))
        if self.against is None:
            label = f"{MEASURES[self.measure].label}, with {', '.join(names)}"
        else:
            label = f"Wins of {' against '.join(names)}"
        low, high = (nan if bound is None else float(bound) for bound in (self.low, self.high))
        return {
            "target": label,
            "target_low": low,
            "target_high": high,
            "met": self.miss(found["value"]) <= 0,
        } | found

    def miss(self, value: float) -> float:
        """How far outside the band, in half-widths of it or tenths of its one bound. Below 0 is inside."""
        if isnan(value):
            return 1e3
        low, high = -inf if self.low is None else self.low, inf if self.high is None else self.high
        unit = (high - low) / 2 if 0 < high - low < inf else abs(low if isfinite(low) else high) / 10 or 0.1
        return max(max(low - value, value - high) / unit, -1)
