"""The verdict's experiments in their order, and the one table that holds all that came of them.

Each row's `series` says what it is:

    flaw        The experiment for the flaw `measure`, with its `outcome`, its statistic and, if it was found,
                its `headline` and `words`.
    evidence    One of the figures behind that flaw, for the players in `label`.
    overview    A main measure, for the players in `label`.
    effect      A clear change in length or in wins, from the design without the rule.
    difference  Something that learners do, and players who ignore the rule do not.
    remark      A sentence on how far the rest can be trusted.
    example     The game to replay.
"""

from collections.abc import Iterator

import pandas as pd

from simlib import summ_herum as summ
from simlib.batch.batch import Batch
from simlib.batch.rule_columns import RANDOM_ANSWERS
from simlib.core.game.game import game_of
from simlib.core.game.hooks import MAX_QUESTIONS, RuleFailed, TooManyQuestions
from simlib.core.measures.intervals import UNKNOWN
from simlib.core.measures.measure import Measure
from simlib.experiments import ExperimentSkipped, Plan, experiment
from simlib.experiments.plan import QUICK_SCALE
from simlib.report.variant.noise import beyond_noise
from simlib.report.variant.pair import USES
from simlib.report.verdict.differences import differences, effects, gain_by_learning, lone_learner
from simlib.report.verdict.examples import Example, example_row, typical_game
from simlib.report.verdict.flaw import IGNORING, LEARNING, TOPICS, WITHOUT_RULE, Flaw
from simlib.report.verdict.game_flaws import Drags, Endless, Hopeless, Luck, Perverse, Trivial, Unfair
from simlib.report.verdict.games import GAMES_TO_COMPARE, VerdictGames, verdict_games
from simlib.report.verdict.measures import CAPTURES, FROGS_LOST, OPTION_USE, estimate
from simlib.report.verdict.option_flaws import Dominant, Kingmaker, Pointless
from simlib.report.verdict.players import IGNORERS, LEARNERS
from simlib.report.verdict.stopping import Outcome, looks
from simlib.report.words import percent_points
from simlib.study.measuring import apply_measure
from simlib.study.tallies import Row, tidy_row, tidy_table
from simlib.summ_herum.measures import stopped_at_turn_limit

_GAMES_TO_QUOTE = 96  # A flaw that is clear after fewer games gets so many, since its figures will be quoted.
_MOST_OPTIONS = 4  # Only the options that are offered most are tried.
TEXT_COLUMNS = ["measure", "outcome", "option", "headline", "words", "label", "axis"]


@experiment(*USES)
def variant_flaws(plan: Plan) -> pd.DataFrame:
    """Run the verdict's experiments on a typed rule. This module's docstring describes the rows."""
    if not (plan.rules and plan.rules.house):
        raise ExperimentSkipped("the variant has no typed rule, and our players plan for the built-in ones")
    setup = Batch.of(plan.rules, "planner", plan.seed).setup(0)
    try:
        with verdict_games(plan.rules, plan.seed) as games:
            rows = _Inquiry(games, plan).rows()
    except RuleFailed as error:
        rows = [_endless_option_row(error)]
    table = tidy_table(rows, setup)
    return table.assign(games=table.games.fillna(0).astype(int)).reindex(
        columns=table.columns.union(TEXT_COLUMNS, sort=False)
    )


def _endless_option_row(error: RuleFailed) -> Row:
    """Return the flaw of an option that players take until the limit on questions. Raise any other error."""
    if not isinstance(error.__cause__, TooManyQuestions):
        raise error
    words = (
        f"Learners take it again and again in turn {error.turn}, and nothing but the limit of {MAX_QUESTIONS}"
        " questions would stop them. Limit its uses in a turn, or give each use a cost."
    )
    headline = f"The option of {error.name} can be taken without end"
    return tidy_row(
        UNKNOWN,
        series="flaw",
        measure="endless",
        outcome=str(Outcome.FOUND),
        headline=headline,
        words=words,
        games=1,
    )


class _Inquiry:
    """It runs the experiments that apply to a rule, each until its answer is clear."""

    def __init__(self, games: VerdictGames, plan: Plan) -> None:
        self._games = games
        self._pace = plan.seconds_a_turn
        self._effort = min(plan.scale / QUICK_SCALE, 1)
        self._outcomes: dict[Flaw, Outcome] = {}
        self._remarks: list[str] = []

    def rows(self) -> list[Row]:
        try:
            self._look_for_flaws()
        except RuleFailed as error:
            return [_endless_option_row(error), *self._endless_example_rows(error)]
        return list(self._result_rows())

    # The experiments.

    def _look_for_flaws(self) -> None:
        games = self._games
        lineups = list(dict.fromkeys([LEARNERS, IGNORERS, lone_learner(games)]))
        for size in looks(
            games, lineups, self._effort, "Comparing learners with players who ignore the rule"
        ):
            if size >= GAMES_TO_COMPARE or self._are_most_games_stopped():
                break

        if games.is_race:
            self._look_at_length()
        if self._are_most_games_stopped():
            self._remarks.append("Most games did not end, so we could look for no other flaw.")
            return
        self._settle(Perverse(games, self._pace))
        difficulties: list[Trivial | Hopeless] = []
        if games.is_race:
            self._settle(Unfair(games, self._pace))
        else:
            difficulties = [Trivial(games, self._pace), Hopeless(games, self._pace)]
        for difficulty in difficulties:
            self._settle_unless_inherited(difficulty)
        self._look_at_options()
        # A game that is always won or always lost leaves no room for skill, which is no flaw of its own.
        if not any(flaw.statistic().value >= flaw.thresholds.line for flaw in difficulties):
            self._settle_unless_inherited(Luck(games, self._pace))

    def _are_most_games_stopped(self) -> bool:
        return self._games.is_race and stopped_at_turn_limit(self._games.table(LEARNERS)).mean() > 0.5

    def _look_at_length(self) -> None:
        endless = Endless(self._games, self._pace)
        if self._settle(endless) is Outcome.FOUND and not endless.is_confirmed():
            self._outcomes[endless] = Outcome.UNSETTLED
        self._settle(Drags(self._games, self._pace))

    def _look_at_options(self) -> None:
        games = self._games
        options = games.options()
        for option in options[:_MOST_OPTIONS]:
            pointless = self._settle(Pointless(games, self._pace, option))
            dominant = Dominant(games, self._pace, option)
            if pointless is Outcome.RULED_OUT:
                self._settle(dominant)
            else:  # To be dominant, an option must first be known to gain something.
                self._outcomes[dominant] = (
                    Outcome.RULED_OUT if pointless is Outcome.FOUND else Outcome.UNSETTLED
                )
        if len(options) > _MOST_OPTIONS:
            self._remarks.append(
                f"Of the {len(options)} options, we tried the {_MOST_OPTIONS} that are offered most."
            )
        if options and games.seats > 2:
            self._settle(Kingmaker(games, self._pace))

    def _settle(self, flaw: Flaw) -> Outcome:
        outcome = Outcome.UNSETTLED
        for size in looks(self._games, flaw.lineups, self._effort, f"Looking for {TOPICS[flaw.key]}"):
            if outcome is Outcome.UNSETTLED:
                outcome = flaw.thresholds.judge(flaw.statistic())
            if outcome is Outcome.RULED_OUT or (outcome is Outcome.FOUND and size >= _GAMES_TO_QUOTE):
                break
            if self._are_most_games_stopped() and outcome is Outcome.FOUND:
                break  # Such games take long.
        self._outcomes[flaw] = outcome
        return outcome

    def _settle_unless_inherited(self, flaw: Trivial | Hopeless | Luck) -> None:
        """Settle a flaw, unless the design has it even without the rule. If so, that may need a remark."""
        if not flaw.is_so_without_rule:
            self._settle(flaw)
        elif isinstance(flaw, Luck):
            self._remarks.append(
                "Without the rule, skill wins hardly any more games, so we did not look for luck."
            )
        elif flaw.statistic().value >= flaw.thresholds.line:
            self._remarks.append(f"This is {TOPICS[flaw.key]}, but so is the design without the rule.")

    def _found(self) -> list[Flaw]:
        """Return the flaws that were found, the worst first."""
        found = [flaw for flaw, outcome in self._outcomes.items() if outcome is Outcome.FOUND]
        return sorted(found, key=lambda flaw: list(TOPICS).index(flaw.key))

    # The rows.

    def _result_rows(self) -> Iterator[Row]:
        games = self._games
        found = self._found()
        for flaw in dict.fromkeys([*found, *self._outcomes]):
            yield from self._flaw_rows(flaw)
        yield from self._overview_rows()

        all_differences = {
            "effect": list(effects(games, self._pace)),
            "difference": differences(games, self._pace),
        }
        for series, items in all_differences.items():
            for each in items:
                yield tidy_row(
                    each.change,
                    series=series,
                    headline=each.headline,
                    words=each.words,
                    games=games.count(LEARNERS),
                )
        for remark in [*self._remarks, *self._remarks_on_players()]:
            yield tidy_row(UNKNOWN, series="remark", words=remark)

        examples = [flaw.example() for flaw in found[:1]]
        examples += [each.example for each in all_differences["difference"] if each.example]
        if not examples and any(all_differences.values()):
            learners = games.table(LEARNERS)
            game = typical_game(learners.turns if games.is_race else learners.score)
            examples.append(Example(LEARNERS, game, "It is a usual game between learners."))
        for example in examples[:1]:
            yield from self._example_rows(example)

    def _flaw_rows(self, flaw: Flaw) -> Iterator[Row]:
        """Yield a flaw's rows. Their figures are of all the games that were played by the end."""
        outcome = self._outcomes[flaw]
        labels = {"measure": flaw.key, "option": flaw.option}
        row = tidy_row(
            flaw.statistic() if flaw.size else UNKNOWN,
            series="flaw",
            outcome=str(outcome),
            games=flaw.size,
            **labels,
        )
        if not flaw.size:
            yield row
            return
        evidence = flaw.evidence()
        yield row | {"headline": flaw.headline, "words": evidence.words} if outcome is Outcome.FOUND else row
        for bar in evidence.bars:
            yield tidy_row(
                bar.estimate,
                series="evidence",
                label=bar.label,
                axis=evidence.axis,
                percent=evidence.is_share,
                games=bar.games,
                **labels,
            )

    def _overview_rows(self) -> Iterator[Row]:
        games = self._games
        own = game_of(games.rules).measures()
        measures: dict[str, Measure]
        if games.is_race:
            measures = {
                "minutes": summ.minutes(seconds_a_turn=self._pace),
                "captures": CAPTURES,
                "first": own["wins_0"],
            }
        else:
            measures = {
                "wins": own["win"],
                "score": Measure("Mean score", own["score"].of),
                "frogs": FROGS_LOST,
            }
        if games.options():
            measures["option_use"] = OPTION_USE

        tables = {WITHOUT_RULE: games.base, IGNORING: games.table(IGNORERS), LEARNING: games.table(LEARNERS)}
        for name, measure in measures.items():
            for label, table in tables.items():
                is_share = apply_measure(measure, table).percent
                yield tidy_row(
                    estimate(measure, table),
                    series="overview",
                    measure=name,
                    label=label,
                    axis=measure.label,
                    percent=is_share,
                    games=len(table),
                )

    def _remarks_on_players(self) -> Iterator[str]:
        gain = gain_by_learning(self._games)
        if beyond_noise(gain) < 0:
            yield (
                f"The learner has not mastered this rule. It wins {percent_points(gain.value)} less often"
                " than a player who ignores the rule, so do not rely on this verdict."
            )
        if RANDOM_ANSWERS in self._games.table(IGNORERS).attrs.get("caveats", ()):
            yield "A question has no default, so every player but the learner answers it at random."

    def _endless_example_rows(self, error: RuleFailed) -> Iterator[Row]:
        if error.game is not None and self._games.failed_lineup:
            words = "The same question has come back again and again."
            yield from self._example_rows(Example(self._games.failed_lineup, error.game, words))

    def _example_rows(self, example: Example) -> Iterator[Row]:
        if row := example_row(self._games, example):
            yield tidy_row(UNKNOWN, series="example", games=1) | row
