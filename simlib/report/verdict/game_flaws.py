"""The flaws that show in how learners' games go: their length, their harms, and who wins them."""

from functools import cached_property

import numpy as np
import pandas as pd

from simlib import summ_herum as summ
from simlib.batch.simulate import simulate
from simlib.core.game.game import game_of
from simlib.core.inputs.checks import ORDINALS
from simlib.core.measures.intervals import (
    Estimate,
    independent_difference,
    mean,
    paired_share,
    proportion,
)
from simlib.core.measures.measure import Measure
from simlib.report.verdict.examples import Example, harms_mover, typical_game, uses_option
from simlib.report.verdict.flaw import IGNORING, LEARNING, WITHOUT_RULE, Bar, Evidence, Flaw, scaled
from simlib.report.verdict.games import BASE_GAMES, VerdictGames, seat_wins
from simlib.report.verdict.measures import CAPTURES, FROGS_LOST, estimate, in_words
from simlib.report.verdict.players import IGNORERS, LEARNERS, SIMPLE_PLAYERS, Kind, Lineup, subject_seat
from simlib.report.verdict.stopping import Thresholds
from simlib.report.words import format_number, percent, with_unit
from simlib.summ_herum.measures import stopped_at_turn_limit

_FEW_STOPPED = 0.01  # So small a share of stopped games hardly changes a mean length.


class GameFlaw(Flaw):
    """A flaw that sets the learners' games beside the experts' games without the rule."""

    @property
    def learners(self) -> pd.DataFrame:
        return self.games.table(LEARNERS)

    def bars_of(self, measure: Measure) -> tuple[Bar, Bar]:
        """Return a measure's value without the rule, and among learners."""
        without, learners = self.games.base, self.learners
        return (
            Bar(WITHOUT_RULE, estimate(measure, without), len(without)),
            Bar(LEARNING, estimate(measure, learners), len(learners)),
        )

    def minutes_in_words(self, turns: float) -> str:
        return with_unit(format_number(float(turns * self.seconds_a_turn / 60)), "minute")


class Endless(GameFlaw):
    """The statistic is the rise in the share of games that are broken off."""

    key = "endless"
    headline = "Games may never end"
    thresholds = Thresholds(0.01, 0.05, 0.15)

    def _bars(self) -> tuple[Bar, Bar]:
        most_turns = self.games.most_turns
        is_long = Measure(
            "Long games",
            lambda games: stopped_at_turn_limit(games) | (games.turns > most_turns),
            if_stopped="settled",
        )
        return self.bars_of(is_long)

    def statistic(self) -> Estimate:
        without, learners = self._bars()
        return independent_difference(learners.estimate, without.estimate)

    def is_confirmed(self) -> bool:
        """Return whether a game that was broken off would go on to the rules' own turn limit."""
        *_, last_step = self.games.steps_of(LEARNERS, self.example().game, to_turn_limit=True)
        return not last_step.after.winners and not last_step.after.is_ended_by_rule

    def evidence(self) -> Evidence:
        without, learners = self._bars()
        turns = self.games.most_turns
        words = (
            f"Learners have not finished {in_words(learners.estimate, True)} of their games after"
            f" {self.minutes_in_words(turns)}, against {in_words(without.estimate, True)} without the rule."
        )
        turn_limit = game_of(self.games.rules).most_turns(self.games.rules)
        if turn_limit > turns:
            words += f" We played one of them on, until the limit of {turn_limit:,} turns stopped it."
        return Evidence(words, f"Games not over after {turns:,} turns", True, [without, learners])

    def example(self) -> Example:
        game = int(stopped_at_turn_limit(self.learners).argmax())
        return Example(LEARNERS, game, "The learners never bring it to an end.")


class Drags(GameFlaw):
    """The statistic is the learners' mean length over that without the rule."""

    key = "drags"
    headline = "The game drags"
    thresholds = Thresholds(1.2, 1.45, 1.6)

    def statistic(self) -> Estimate:
        value, low, high = scaled(mean(self.learners.turns, (0, np.inf)), 1 / self.games.base.turns.mean())
        # A game that was broken off would have been longer.
        if stopped_at_turn_limit(self.learners).any():
            high = np.inf
        if stopped_at_turn_limit(self.games.base).mean() > _FEW_STOPPED:
            low = 0
        return Estimate(value, low, high)

    def evidence(self) -> Evidence:
        without, learners = self.bars_of(summ.minutes(seconds_a_turn=self.seconds_a_turn))
        words = (
            f"Learners take {with_unit(in_words(learners.estimate), 'minute')} on average, against"
            f" {in_words(without.estimate)} without the rule."
        )
        return Evidence(
            words, f"Mean minutes, at {self.seconds_a_turn:g} seconds a turn", False, [without, learners]
        )

    def example(self) -> Example:
        usual_turns = self.games.base.turns.mean()
        has_option = bool(self.games.options())
        return Example(
            LEARNERS,
            typical_game(self.learners.turns),
            f"It is of middling length. Without the rule it would be over by about turn {usual_turns:.0f}.",
            lambda step: step.before.turn > usual_turns and (uses_option(step) or not has_option),
        )


class Perverse(GameFlaw):
    """The statistic is the learners' further harm, as a share of others' with or without the rule."""

    key = "perverse"
    thresholds = Thresholds(0.2, 0.5, 0.8)
    lineups = (LEARNERS, IGNORERS)

    def __init__(self, games: VerdictGames, seconds_a_turn: float) -> None:
        super().__init__(games, seconds_a_turn)
        self.headline = "The rule rewards captures" if games.is_race else "The rule rewards losing frogs"
        self._harm = CAPTURES if games.is_race else FROGS_LOST

    def _bars(self) -> list[Bar]:
        without, learners = self.bars_of(self._harm)
        ignorers = self.games.table(IGNORERS)
        return [without, Bar(IGNORING, estimate(self._harm, ignorers), len(ignorers)), learners]

    def statistic(self) -> Estimate:
        without, ignorers, learners = (bar.estimate for bar in self._bars())
        usual = max(without, ignorers)
        if not self.games.is_race:
            usual = max(usual, estimate(FROGS_LOST, self.games.learners_without_rule))
        # Twice a very small harm is still small, so it counts as a capture in 20 turns, or as one frog.
        least_harm = 0.05 if self.games.is_race else 1
        return scaled(independent_difference(learners, usual), 1 / max(usual.value, least_harm))

    def evidence(self) -> Evidence:
        bars = self._bars()
        _, ignorers, learners = (in_words(bar.estimate, self.games.is_race) for bar in bars)
        harm = f"Learners lose {learners} frogs a game"
        if self.games.is_race:
            harm = f"The frog catches a learner's bee in {learners} of turns"
        words = f"{harm}, against {ignorers} for players who ignore the rule."
        return Evidence(words, self._harm.label, self.games.is_race, bars)

    def example(self) -> Example:
        game = typical_game(self._harm.of(self.learners))
        harm = np.asarray(self._harm.of(self.learners))[game]
        words = (
            f"The learners lose {harm} bees."
            if self.games.is_race
            else f"The learner loses {harm} of its frogs."
        )
        return Example(LEARNERS, game, words, harms_mover)


class Unfair(GameFlaw):
    """The statistic is the best seat's wins above a fair share, less any such edge without the rule."""

    key = "unfair"
    headline = "The rule favours one seat"
    thresholds = Thresholds(0.04, 0.12, 0.22)

    def _rise_in_edge(self, seat: int) -> Estimate:
        without, learners = (
            mean(wins[:, seat] - wins.mean(axis=1), (-1, 1))
            for wins in map(seat_wins, (self.games.base, self.learners))
        )
        return independent_difference(learners, without) if without.value > 0 else learners

    @property
    def _seat(self) -> int:
        return max(range(self.games.seats), key=self._rise_in_edge)

    def statistic(self) -> Estimate:
        return self._rise_in_edge(self._seat)

    def evidence(self) -> Evidence:
        seat = self._seat
        measure = game_of(self.games.rules).measures()[f"wins_{seat}"]
        without, learners = self.bars_of(measure)
        words = (
            f"Among learners the {ORDINALS[seat]} player wins {in_words(learners.estimate, True)} of games,"
            f" against {in_words(without.estimate, True)} without the rule. A fair share is"
            f" {percent(float(seat_wins(self.learners).mean()))}."
        )
        return Evidence(words, measure.label, True, [without, learners])

    def example(self) -> Example:
        game = typical_game(self.learners.turns, among=seat_wins(self.learners)[:, self._seat])
        return Example(LEARNERS, game, "All the players have learnt the rule.")


class _Difficulty(GameFlaw):
    """A flaw in how often a learner wins Crocodile Hop."""

    is_won: bool  # Whether the flaw is that games are won.

    def _bars(self) -> tuple[Bar, Bar]:
        return self.bars_of(game_of(self.games.rules).measures()["win"])

    @property
    def is_past_line(self) -> bool:
        return self.statistic().value >= self.thresholds.line

    @cached_property
    def wins_without_rule(self) -> float:
        return float(seat_wins(self.games.base).mean())

    def evidence(self) -> Evidence:
        without, learners = self._bars()
        words = (
            f"Learners win {in_words(learners.estimate, True)} of games, against"
            f" {in_words(without.estimate, True)} without the rule."
        )
        return Evidence(words, "Games won", True, [without, learners])

    def example(self) -> Example:
        game = typical_game(self.learners.score, among=self.games.wins(LEARNERS) == self.is_won)
        return Example(LEARNERS, game, "The learner's score in it is a usual one.")


class Trivial(_Difficulty):
    """The statistic is the share of games that learners win."""

    key = "trivial"
    headline = "The game is too easy"
    is_won = True

    def __init__(self, games: VerdictGames, seconds_a_turn: float) -> None:
        super().__init__(games, seconds_a_turn)
        self.thresholds = Thresholds(max(0.92, self.wins_without_rule), 0.97, 0.995)

    @property
    def is_so_without_rule(self) -> bool:
        return self.wins_without_rule >= 0.95

    def statistic(self) -> Estimate:
        return self._bars()[1].estimate


class Hopeless(_Difficulty):
    """The statistic is the share of games that learners lose."""

    key = "hopeless"
    headline = "The game can hardly be won"
    thresholds = Thresholds(0.8, 0.9, 0.97)
    is_won = False

    @property
    def is_so_without_rule(self) -> bool:
        return 1 - self.wins_without_rule > self.thresholds.harmless

    def statistic(self) -> Estimate:
        return scaled(self._bars()[1].estimate, -1, 1)


class Luck(GameFlaw):
    """The statistic is the share of skill's lead that the rule takes away.

    The lead is how much more often a skilled player wins among simple ones than a simple one in its place.
    """

    key = "luck"
    headline = "Luck takes the place of skill"
    thresholds = Thresholds(0.25, 0.5, 0.75)
    lineups = (Lineup(Kind.LEARNER, Kind.SIMPLE), SIMPLE_PLAYERS)

    @cached_property
    def _bars_without_rule(self) -> list[Bar]:
        """The wins of an expert among simple players, and those of a simple player."""
        rules = self.games.rules.built_in()
        simple = game_of(rules).baseline
        games = BASE_GAMES // rules.seats
        bars = []
        for label, subject in (("An expert", "expert"), ("A simple player", simple)):
            wins = 0
            for seat in range(rules.seats):
                seats = [subject if each == seat else simple for each in range(rules.seats)]
                wins += seat_wins(simulate(rules, seats, games=games, seed=self.games.seed))[:, seat].sum()
            bars.append(
                Bar(f"{label}, without the rule", proportion(wins, games * rules.seats), games * rules.seats)
            )
        return bars

    @property
    def _lead_without_rule(self) -> float:
        expert, simple = self._bars_without_rule
        return expert.estimate.value - simple.estimate.value

    @property
    def is_so_without_rule(self) -> bool:
        return self._lead_without_rule < 0.05

    def statistic(self) -> Estimate:
        learner, simple = (self.games.wins(lineup, self.size) for lineup in self.lineups)
        return scaled(paired_share(learner - simple), -1 / self._lead_without_rule, 1)

    def evidence(self) -> Evidence:
        bars = [
            *self._bars_without_rule,
            self.bar_of_wins("A learner", self.lineups[0]),
            self.bar_of_wins("A simple player", SIMPLE_PLAYERS),
        ]
        expert, simple_before, learner, simple = (in_words(bar.estimate, True) for bar in bars)
        among, beside = (
            (" among racers", "a racer in its place") if self.games.is_race else ("", "a beginner")
        )
        words = (
            f"A learner wins {learner} of games{among}, and {beside} {simple}. Without the rule it is"
            f" {expert} to {simple_before}."
        )
        return Evidence(words, f"Games won{among}", True, bars)

    def example(self) -> Example:
        lineup = self.lineups[0]
        game = int(self.games.wins(lineup).argmin())
        if not self.games.is_race:
            return Example(lineup, game, "A learner plays it as well as it can.")
        seat = ORDINALS[subject_seat(game, self.games.seats)]
        return Example(lineup, game, f"The {seat} player is a learner, and any other only races.")
