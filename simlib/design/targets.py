"""What a designer asks of a game."""

import re
from dataclasses import KW_ONLY, dataclass
from math import inf, isfinite, isinf, isnan, nan
from numbers import Real
from typing import Any

import pandas as pd

from simlib.batch.chunks import Batch, Strategies
from simlib.core.game.game import AnyGame, game_of, known_games
from simlib.core.game.strategy import StrategyLike
from simlib.core.inputs.checks import brief, one_of
from simlib.core.measures.measure import RULED_ENDS, UNFINISHED, Measure, Measures
from simlib.core.rules.rules import BaseRules
from simlib.design.trials import Trial
from simlib.study.notes import note_measures

Measured = dict[str, Any]  # A row of a search's table.


def could_be(row: Measured) -> tuple[float, float]:
    """A row's value twice, or else the least and the most that its unfinished games leave open."""
    if isnan(row["value"]):
        return row["low"], row["high"]
    is_of_endings = re.fullmatch(r"wins(_\d)?", row["measure"]) or row["measure"] in RULED_ENDS
    return row["value"], row["value"] + (row.get(UNFINISHED, 0) if is_of_endings else 0)


def _named(game: AnyGame, seats: int | None = None) -> Measures:
    return {**game.measures(seats), **RULED_ENDS}


@dataclass(frozen=True)
class Target:
    """A band for one measure when `strategy` plays, by default the game's baseline. Shares run from 0 to 1.

    `measure` is a `Measure`, or the name of a row of `summarize`, such as a typed rule's note.
    The measure "wins", with `against`, is the share that `strategy` wins at a table of those, seats rotated.
    """

    measure: str | Measure
    low: float | None = None
    high: float | None = None
    _: KW_ONLY
    strategy: Strategies | None = None
    against: StrategyLike | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.measure, Measure | str):  # A name may be a note's, so it waits for the rules.
            raise ValueError(f"measure must be a Measure or the name of one, not {brief(self.measure)}")
        if (self.measure == "wins") != (self.against is not None):
            raise ValueError(
                f"the measure 'wins' and against go together, not {self.name!r} and {brief(self.against)}"
            )
        if not (bounds := [bound for bound in (self.low, self.high) if bound is not None]):
            raise ValueError(f"the target for {self.name} needs a low or a high")
        self._check_bounds(self.percent)
        if bounds != sorted(bounds):
            raise ValueError(f"the target for {self.name} has low {self.low} above high {self.high}")

    def _check_bounds(self, percent: bool) -> None:
        lowest = -1 if isinstance(self.measure, Measure) and self.measure.less else 0
        for bound in (bound for bound in (self.low, self.high) if bound is not None):
            if not isinstance(bound, Real) or not isfinite(bound) or (percent and not lowest <= bound <= 1):
                kind = f"a share from {lowest} to 1" if percent else "a number"
                raise ValueError(f"a bound of {self.name} must be {kind}, not {brief(bound)}")

    @property
    def name(self) -> str:
        return self.measure.label if isinstance(self.measure, Measure) else self.measure

    @property
    def percent(self) -> bool:
        """Whether it is known to be a share before any game is played."""
        if isinstance(self.measure, Measure):
            return bool(self.measure.percent) and not self.measure.per
        found = (_named(game).get(self.measure) for game in known_games())
        return self.measure == "wins" or any(measure.percent for measure in found if measure)

    def trial(self, rules: BaseRules, games: int, seed: int) -> Trial:
        game = game_of(rules)
        seats: Any = game.baseline if self.strategy is None else self.strategy
        if self.against is not None:
            if rules.seats == 1 or seats == self.against:
                raise ValueError(
                    f"against needs a game with rivals, and another strategy than {brief(seats)}"
                )
            seats = [seats, *[self.against] * (rules.seats - 1)]
        batch = Batch.of(rules, seats, seed)
        if self.against is None and isinstance(self.measure, str):
            known = {**_named(game, rules.seats), **note_measures(batch.setup(games))}
            one_of(f"measure of {game.title}", self.measure, known)
        if self.against is not None and len(set(batch.names)) == 1:
            raise ValueError(f"strategy and against need different names, and both are {batch.names[0]!r}")
        return Trial(batch, games, self.against is not None)

    def row(self, trial: Trial, measures: pd.DataFrame) -> Measured:
        """This target, with what its trial measured."""
        name = next((name for name, own in trial.measures if own is self.measure), self.measure)
        found = next(row for row in measures.to_dict("records") if row["measure"] == name)
        names = list(dict.fromkeys(trial.batch.names))
        if isinstance(self.measure, Measure):
            self._check_bounds(found["percent"] and not self.measure.per)
            label = f"{self.name}, with {', '.join(names)}"
        elif self.against is None:
            known = _named(trial.batch.game).get(self.measure)
            label = f"{known.label if known else found['label']}, with {', '.join(names)}"
        else:
            label = f"Wins of {' against '.join(names)}"
        low, high = (nan if bound is None else float(bound) for bound in (self.low, self.high))
        met = self.miss_of(found) <= 0
        return {"target": label, "target_low": low, "target_high": high, "met": met} | found

    def miss_of(self, row: Measured) -> float:
        """Where the turn limit leaves a measure open, all that it might be must lie inside."""
        misses = [self.miss(end) for end in could_be(row)]
        if isfinite(max(misses)):
            return max(misses)
        return max(min(*misses, 1e3), 1)  # It misses by as much as is known, and is never inside.

    def miss(self, value: float) -> float:
        """How far outside the band, in half-widths of it or tenths of its one bound. Below 0 is inside."""
        if isnan(value):
            return 1e3
        low, high = -inf if self.low is None else self.low, inf if self.high is None else self.high
        unit = (high - low) / 2 if 0 < high - low < inf else abs(low if isfinite(low) else high) / 10 or 0.1
        return (
            -1
            if isinf(value) and value in (low, high)
            else max((low - value) / unit, (value - high) / unit, -1)
        )
