"""What the experiment for any one flaw consists of."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from simlib.core.measures.intervals import Estimate, proportion
from simlib.report.verdict.examples import Example
from simlib.report.verdict.games import VerdictGames
from simlib.report.verdict.players import LEARNERS, Lineup
from simlib.report.verdict.stopping import Thresholds

# Every flaw's key, the worst first, and what a verdict calls it when it lists what it looked for.
TOPICS = {
    "endless": "games that never end",
    "perverse": "a reward for harm",
    "dominant": "an option that is always right",
    "hopeless": "a game that is hardly ever won",
    "trivial": "a game that is nearly always won",
    "unfair": "an unfair seat",
    "drags": "games that drag",
    "kingmaker": "kingmaking",
    "luck": "luck in place of skill",
    "pointless": "an option that gains nothing",
}

# These label the three kinds of game in a verdict's figure and table.
WITHOUT_RULE = "Experts, without the rule"
IGNORING = "Players who ignore the rule"
LEARNING = "Learners"


class Bar(NamedTuple):
    label: str
    estimate: Estimate
    games: int


class Evidence(NamedTuple):
    """The figures that show a flaw."""

    words: str  # One or two sentences.
    axis: str  # What the bars measure.
    is_share: bool
    bars: list[Bar]


class Flaw(ABC):
    """The experiment for one flaw: who plays, what is measured, and how it is told if it is found."""

    key: ClassVar[str]
    headline: str  # The flaw in a few words, with no full stop.
    thresholds: Thresholds
    lineups: tuple[Lineup, ...] = (LEARNERS,)
    option: str = ""  # The name of the option that it is about, if the rules have several.

    def __init__(self, games: VerdictGames, seconds_a_turn: float) -> None:
        self.games = games
        self.seconds_a_turn = seconds_a_turn

    @property
    def size(self) -> int:
        """The number of games that all its lineups have played."""
        return self.games.count(*self.lineups)

    @abstractmethod
    def statistic(self) -> Estimate:
        """Estimate how severe the flaw is, on the scale of its `thresholds`."""

    @abstractmethod
    def evidence(self) -> Evidence: ...

    @abstractmethod
    def example(self) -> Example: ...

    def bar_of_wins(self, label: str, lineup: Lineup, seats_on: int = 0) -> Bar:
        """Return the share of games that a lineup's subject wins, or the player so many seats on."""
        wins = self.games.wins(lineup, self.size, seats_on)
        return Bar(label, proportion(wins.sum(), len(wins)), len(wins))


def scaled(estimate: Estimate, factor: float, offset: float = 0) -> Estimate:
    """Return the estimate of `offset` plus `factor` times this one."""
    low, high = sorted([offset + factor * estimate.low, offset + factor * estimate.high])
    return Estimate(offset + factor * estimate.value, low, high)
