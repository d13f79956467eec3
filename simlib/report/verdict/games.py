"""The games behind one verdict. Each lineup plays the same deals and dice, and plays more when asked."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from math import ceil
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib import summ_herum as summ
from simlib.batch.batch import Batch
from simlib.batch.simulate import records_to_table, simulate
from simlib.core.compiler.jit import Records
from simlib.core.game.choosers import Streams
from simlib.core.game.game import game_of
from simlib.core.game.hooks import RuleFailed
from simlib.core.game.strategy import Strategy
from simlib.core.game.turns import AnyTurn
from simlib.core.measures.columns import win_matrix
from simlib.core.planning.planner import Planner, trained_planner
from simlib.core.rules.contents import code_digest
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.core.system.pool import WorkQueue
from simlib.core.system.progress import progress
from simlib.crocodile_hop.measures import MEASURES as POND_MEASURES
from simlib.report.verdict.players import IGNORERS, LEARNERS, Choices, Lineup, Players, subject_seat

BASE_GAMES = 2_000  # Experts play so many without the typed rules, in the compiled loop.
GAMES_TO_COMPARE = 192  # Learners and ignorers play so many before any flaw is looked for, if there is time.

# A race is broken off after so many times its usual length, since a game that never ends would take minutes.
_LONGEST_GAME = 10
_FEWEST_TURNS = 300

# Work is counted in the steps of `planner`'s search, so that it is the same on every machine.
_STEPS_A_TURN = 4  # To play and count a real turn takes about as long as so many.
_STEPS_A_JOB = 8_000

# A lineup's table has these two further columns. No note can have such a name.
DROPS_OFFERED = "drops offered"
DROPS_DECLINED = "drops declined"


class Cost(NamedTuple):
    """What some games take."""

    steps: float
    seconds: float


class _PlayedGame(NamedTuple):
    record: Records
    choices: Choices
    steps: int


@dataclass(frozen=True)
class _Dealer:
    """All that it takes to play any game of any lineup. It can be sent to another process."""

    rules: BaseRules
    planner: Planner
    seed: int

    def __call__(self, lineup: Lineup, games: range) -> list[_PlayedGame]:
        return [self._play(lineup, game) for game in games]

    def _play(self, lineup: Lineup, game: int) -> _PlayedGame:
        players = Players(self.planner, lineup, game)
        steps_before = self.planner.steps
        seats = (Strategy("planner", players.choose),) * self.rules.seats
        record, _ = Batch(self.rules, seats, self.seed).play(game, 1)
        steps = self.planner.steps - steps_before + _STEPS_A_TURN * players.decisions
        return _PlayedGame(record, players.choices, steps)


@dataclass
class _LineupGames:
    """The games that one lineup has played so far."""

    games: list[_PlayedGame] = field(default_factory=list)
    table: pd.DataFrame | None = None  # It is made when it is first needed.

    @property
    def steps_a_game(self) -> float:
        return sum(game.steps for game in self.games) / max(len(self.games), 1)


class VerdictGames:
    """The tables of games under a typed rule, by lineup, and `base`, the experts' table without the rule."""

    def __init__(
        self, rules: BaseRules, base: pd.DataFrame, queue: WorkQueue[list[_PlayedGame]], dealer: _Dealer
    ) -> None:
        self.rules = rules
        self.base = base
        self.seed = dealer.seed
        self.spent = Cost(0, 0)
        self.failed_lineup: Lineup | None = None  # The lineup in whose game a rule has failed, if one has.
        self._queue = queue
        self._dealer = dealer
        self._played = defaultdict[Lineup, _LineupGames](_LineupGames)

    @property
    def seats(self) -> int:
        return self.rules.seats

    @property
    def is_race(self) -> bool:
        return isinstance(self.rules, summ.Rules)

    @property
    def most_turns(self) -> int:
        """The number of turns after which a game is broken off."""
        return game_of(self.rules).most_turns(self._dealer.rules)

    # Playing.

    def count(self, *lineups: Lineup) -> int:
        """Return the number of games that all these lineups have played."""
        return min(len(self._played[lineup].games) for lineup in lineups)

    def forecast(self, lineups: Iterable[Lineup], size: int) -> Cost:
        """Return what it would take to bring these lineups up to so many games, to judge by those so far."""
        steps = sum(
            max(size - self.count(lineup), 0) * self._played[lineup].steps_a_game for lineup in lineups
        )
        return Cost(steps, steps * self.spent.seconds / max(self.spent.steps, 1))

    def play(self, lineups: Iterable[Lineup], size: int, label: str) -> None:
        """Bring these lineups up to so many games, on all cores."""
        start = time.perf_counter()
        runs = [(lineup, games) for lineup in lineups for games in self._runs_to_play(lineup, size)]
        jobs = [self._queue.add(lineup, games) for lineup, games in runs]
        steps = 0
        with progress(f"{label}, {size} games", len(jobs), "jobs") as advance:
            for (lineup, _), job in zip(runs, jobs, strict=True):
                try:
                    games = job.result(advance)
                except RuleFailed:
                    self.failed_lineup = lineup
                    raise
                self._played[lineup].games += games
                self._played[lineup].table = None
                steps += sum(game.steps for game in games)
                advance(1)
        self.spent = Cost(self.spent.steps + steps, self.spent.seconds + time.perf_counter() - start)

    def _runs_to_play(self, lineup: Lineup, size: int) -> list[range]:
        steps_a_game = self._played[lineup].steps_a_game or _STEPS_A_JOB
        games_a_job = ceil(_STEPS_A_JOB / steps_a_game)
        firsts = range(self.count(lineup), size, games_a_job)
        return [range(first, min(first + games_a_job, size)) for first in firsts]

    def steps_of(self, lineup: Lineup, game: int, to_turn_limit: bool = False) -> Iterator[AnyTurn]:
        """Play one game again, a step at a time. With `to_turn_limit` it is not broken off."""
        rules = self.rules if to_turn_limit else self._dealer.rules
        players = Players(self._dealer.planner, lineup, game)
        streams = Streams.of(self.seed, game)
        with interrupts.allow():
            position = game_of(rules).opening(rules, None, streams.luck)
        while not position.over:
            with interrupts.allow():
                move = players.choose(position, position.moves, streams.generator(position))
                step = position.step_with_luck(move, streams.luck)
            yield step
            position = step.after

    # What came of the games.

    def table(self, lineup: Lineup) -> pd.DataFrame:
        """Return a lineup's table as `simulate` would give it, with two more columns on the drops."""
        played = self._played[lineup]
        if played.table is None:
            batch = Batch.of(self._dealer.rules, "expert" if lineup == IGNORERS else "planner", self.seed)
            table = records_to_table(batch, np.concatenate([game.record for game in played.games]))
            played.table = table.assign(
                **{
                    DROPS_OFFERED: [game.choices.drops_offered for game in played.games],
                    DROPS_DECLINED: [game.choices.drops_declined for game in played.games],
                }
            )
        return played.table

    @cached_property
    def learners_without_rule(self) -> pd.DataFrame:
        """The table of learners in the design without its typed rules.

        Crocodile Hop needs it, since a learner plays only to win, and an expert to keep all four frogs.
        """
        return simulate(self.rules.built_in(), "planner", games=GAMES_TO_COMPARE, seed=self.seed)

    def wins(self, lineup: Lineup, size: int | None = None, seats_on: int = 0) -> NDArray[np.int64]:
        """Return 1 for each of a lineup's first games that its subject won, or a player so many seats on."""
        return subject_wins(self.table(lineup), seats_on)[:size]

    def options(self) -> list[str]:
        """Return the names of the options that learners have been offered, the most often offered first."""
        offers = Counter[str]()
        for game in self._played[LEARNERS].games:
            offers.update(game.choices.options.offers)
        return [option for option, _ in offers.most_common()]

    def option_counts(self, option: str) -> tuple[list[int], list[int]]:
        """Return how often learners used an option in each game, and how often it was offered."""
        counts = [game.choices.options for game in self._played[LEARNERS].games]
        return [each.uses.get(option, 0) for each in counts], [each.offers.get(option, 0) for each in counts]

    def answers(self, option: str) -> Counter[str]:
        """Return how often learners gave each answer to an option's questions that have no default."""
        answers = Counter[str]()
        for game in self._played[LEARNERS].games:
            answers.update({words: n for (name, words), n in game.choices.answers.items() if name == option})
        return answers


def seat_wins(games: pd.DataFrame) -> NDArray[np.int64]:
    """Return 1 for each win, indexed by [game, seat]."""
    if "winner" in games:
        return win_matrix(games, len(games.attrs["strategies"])).astype(np.int64)
    return np.asarray(POND_MEASURES["win"].of(games), np.int64)[:, np.newaxis]


def subject_wins(games: pd.DataFrame, seats_on: int = 0) -> NDArray[np.int64]:
    wins = seat_wins(games)
    numbers = range(len(wins))
    return wins[numbers, [subject_seat(game + seats_on, wins.shape[1]) for game in numbers]]


@contextmanager
def verdict_games(rules: BaseRules, seed: int) -> Iterator[VerdictGames]:
    """Learn the rules, and yield their games, of which none under the typed rules has been played yet."""
    planner = trained_planner(rules)
    base = simulate(rules.built_in(), "expert", games=BASE_GAMES, seed=seed)
    played_rules = rules
    if isinstance(rules, summ.Rules):
        most_turns = max(int(round(_LONGEST_GAME * base.turns.mean(), -2)), _FEWEST_TURNS)
        played_rules = replace(rules, turn_limit=min(most_turns, rules.turn_limit))
    dealer = _Dealer(played_rules, planner, seed)
    with WorkQueue(dealer, partial(code_digest, rules.house)) as queue:
        yield VerdictGames(rules, base, queue, dealer)
