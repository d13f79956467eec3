"""When an experiment has played enough: once its answer is clear, or once it has had its share of work."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from math import isnan
from typing import NamedTuple

from simlib.core.measures.intervals import Estimate
from simlib.core.planning import learning
from simlib.report.variant.noise import beyond_noise
from simlib.report.verdict.games import VerdictGames
from simlib.report.verdict.players import Lineup

# An experiment looks at its games when it has so many. Each size gives two, three or four seats equal shares.
SIZES = (12, 24, 48, 72, 96, 144, 192, 288, 384, 576, 768)

_TIMES_LEARNING = 3  # One experiment may take so many times the steps that learning took.
_MOST_SECONDS = 40  # Only a very slow rule or machine meets this limit before that one.


class Outcome(StrEnum):
    FOUND = "found"
    RULED_OUT = "ruled out"
    UNSETTLED = "unsettled"


class Thresholds(NamedTuple):
    """Three levels of a statistic that grows with a flaw.

    The flaw is found if the estimate is past the `line` and clearly above `harmless`. It is ruled out if the
    estimate is short of the line and clearly below `severe`. "Clearly" is wrong in one look of 1,600. So over
    all the looks, a harmless rule is blamed or a severe flaw is ruled out less than once in a hundred times.
    """

    harmless: float
    line: float
    severe: float

    def judge(self, estimate: Estimate) -> Outcome:
        if isnan(estimate.value):
            return Outcome.UNSETTLED
        if estimate.value >= self.line:
            return Outcome.FOUND if beyond_noise(estimate, line=self.harmless) > 0 else Outcome.UNSETTLED
        return Outcome.RULED_OUT if beyond_noise(estimate, line=self.severe) < 0 else Outcome.UNSETTLED


def looks(games: VerdictGames, lineups: Sequence[Lineup], effort: float, label: str) -> Iterator[int]:
    """Play these lineups up to each size in turn, and yield it, until the next would cost too much.

    `effort` is the share of the usual work that they may have. The first look is made whatever it costs.
    """
    start = games.spent
    most_steps = start.steps + effort * _TIMES_LEARNING * learning.STEPS
    most_seconds = start.seconds + _MOST_SECONDS
    first_size = max(games.count(*lineups), SIZES[0])
    for size in SIZES[SIZES.index(first_size) :]:
        cost = games.forecast(lineups, size)
        is_too_dear = (
            games.spent.steps + cost.steps > most_steps or games.spent.seconds + cost.seconds > most_seconds
        )
        if is_too_dear and size > first_size:
            return
        games.play(lineups, size, label)
        yield size
