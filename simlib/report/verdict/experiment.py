"""The one table that holds all that came of a verdict's experiments.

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
from dataclasses import replace

import pandas as pd

from simlib import summ_herum as summ
from simlib.batch.batch import Batch
from simlib.batch.rule_columns import RANDOM_ANSWERS
from simlib.core.game.game import game_of
from simlib.core.game.hooks import MAX_QUESTIONS, RuleFailed, TooManyQuestions
from simlib.core.measures.intervals import UNKNOWN
from simlib.core.measures.measure import HOUSE_FLAGS, Measure
from simlib.experiments import ExperimentSkipped, Plan, experiment
from simlib.experiments.plan import QUICK_SCALE
from simlib.report.variant.noise import beyond_noise
from simlib.report.variant.pair import USES
from simlib.report.verdict.differences import differences, effects, gain_by_learning
from simlib.report.verdict.examples import Example, example_row, typical_game
from simlib.report.verdict.flaw import IGNORING, LEARNING, WITHOUT_RULE, Flaw
from simlib.report.verdict.games import VerdictGames, verdict_games
from simlib.report.verdict.inquiry import Inquiry
from simlib.report.verdict.measures import CAPTURES, FROGS_LOST, OPTION_USE
from simlib.report.verdict.players import IGNORERS, LEARNERS
from simlib.report.verdict.stopping import Outcome
from simlib.report.words import percent_points
from simlib.study.measuring import apply_measure
from simlib.study.tallies import Row, tidy_row, tidy_table

TEXT_COLUMNS = ["measure", "outcome", "option", "headline", "words", "label", "axis"]


@experiment(*USES)
def variant_flaws(plan: Plan) -> pd.DataFrame:
    """Run the verdict's experiments on a typed rule. This module's docstring describes the rows."""
    if not (plan.rules and plan.rules.house):
        raise ExperimentSkipped("the variant has no typed rule, and our players plan for the built-in ones")
    try:
        with verdict_games(plan.rules, plan.seed) as games:
            rows = _run_inquiry(games, plan)
    except RuleFailed as error:  # It has failed while `planner` was learning, so there is no game to show.
        rows = [_endless_option_row(error)]
    table = tidy_table(rows, Batch.of(plan.rules, "planner", plan.seed).setup(0))
    table = table.reindex(columns=table.columns.union(TEXT_COLUMNS, sort=False))
    return table.assign(games=table.games.fillna(0).astype(int))


def _run_inquiry(games: VerdictGames, plan: Plan) -> list[Row]:
    inquiry = Inquiry(games, plan.seconds_a_turn, effort=min(plan.scale / QUICK_SCALE, 1))
    try:
        inquiry.run()
    except RuleFailed as error:
        rows = [_endless_option_row(error)]
        if games.failed_lineup and error.game is not None:
            words = "The same question has come back again and again."
            rows += _example_rows(games, Example(games.failed_lineup, error.game, words))
        return rows
    return list(_result_rows(games, inquiry, plan.seconds_a_turn))


def _endless_option_row(error: RuleFailed) -> Row:
    """Return the flaw of an option that players take until the limit on questions. Raise any other error."""
    if not isinstance(error.__cause__, TooManyQuestions):
        raise error
    headline = f"The option of {error.name} can be taken without end"
    words = (
        f"Learners take it again and again in turn {error.turn}, and nothing but the limit of {MAX_QUESTIONS}"
        " questions would stop them. Limit its uses in a turn, or give each use a cost."
    )
    row = tidy_row(UNKNOWN, series="flaw", measure="endless", outcome=str(Outcome.FOUND), games=1)
    return row | {"headline": headline, "words": words}


def _result_rows(games: VerdictGames, inquiry: Inquiry, seconds_a_turn: float) -> Iterator[Row]:
    flaws_found = inquiry.flaws_found
    for flaw in dict.fromkeys([*flaws_found, *inquiry.outcomes]):
        yield from _flaw_rows(flaw, inquiry.outcomes[flaw])
    yield from _overview_rows(games, seconds_a_turn)

    all_effects = list(effects(games, seconds_a_turn))
    all_differences = differences(games, seconds_a_turn)
    size = games.count(LEARNERS)
    for series, found in (("effect", all_effects), ("difference", all_differences)):
        for each in found:
            yield tidy_row(each.change, series=series, headline=each.headline, words=each.words, games=size)
    for remark in [*inquiry.remarks, *_remarks_on_players(games)]:
        yield tidy_row(UNKNOWN, series="remark", words=remark)

    if flaws_found:
        yield from _example_rows(games, flaws_found[0].example())
    elif all_effects or all_differences:
        examples = [difference.example for difference in all_differences if difference.example]
        yield from _example_rows(games, examples[0] if examples else _usual_game(games))


def _flaw_rows(flaw: Flaw, outcome: Outcome) -> Iterator[Row]:
    """Yield a flaw's rows. Their figures are of all the games that were played by the end."""
    labels = {"measure": flaw.key, "option": flaw.option}
    row = labels | {"series": "flaw", "outcome": str(outcome), "games": flaw.size}
    if not flaw.size:  # Its outcome follows from another flaw's.
        yield tidy_row(UNKNOWN, **row)
        return
    evidence = flaw.evidence()
    if outcome is Outcome.FOUND:
        row |= {"headline": flaw.headline, "words": evidence.words}
    yield tidy_row(flaw.statistic(), **row)

    axis = {"axis": evidence.axis, "percent": evidence.is_share}
    for bar in evidence.bars:
        yield tidy_row(bar.estimate, series="evidence", label=bar.label, games=bar.games, **labels, **axis)


def _overview_rows(games: VerdictGames, seconds_a_turn: float) -> Iterator[Row]:
    tables = {WITHOUT_RULE: games.base, IGNORING: games.table(IGNORERS), LEARNING: games.table(LEARNERS)}
    for name, measure in _overview_measures(games, seconds_a_turn).items():
        for label, table in tables.items():
            values = apply_measure(measure, table)
            row = tidy_row(values.estimate(), series="overview", measure=name, label=label, games=len(table))
            yield row | {"axis": measure.label, "percent": values.percent}


def _overview_measures(games: VerdictGames, seconds_a_turn: float) -> dict[str, Measure]:
    own = game_of(games.rules).measures()
    if games.is_race:
        minutes = summ.minutes(seconds_a_turn=seconds_a_turn)
        measures = {"minutes": minutes, "captures": CAPTURES, "first": own["wins_0"]}
    else:
        score = replace(own["score"], span=None)  # A bonus may take it past 10.
        measures = {"wins": own["win"], "score": score, "frogs": FROGS_LOST}
    if games.options():
        measures["option_use"] = OPTION_USE
    return measures | {name: flag for name, flag in HOUSE_FLAGS.items() if name in games.table(LEARNERS)}


def _remarks_on_players(games: VerdictGames) -> Iterator[str]:
    gain = gain_by_learning(games)
    if beyond_noise(gain) < 0:
        yield (
            f"The learner has not mastered this rule. It wins {percent_points(gain.value)} less often than a"
            " player who ignores the rule, so do not rely on this verdict."
        )
    if RANDOM_ANSWERS in games.table(IGNORERS).attrs.get("caveats", ()):
        yield "A question has no default, so every player but the learner answers it at random."


def _usual_game(games: VerdictGames) -> Example:
    learners = games.table(LEARNERS)
    game = typical_game(learners.turns if games.is_race else learners.score)
    return Example(LEARNERS, game, "It is a usual game between learners.")


def _example_rows(games: VerdictGames, example: Example) -> Iterator[Row]:
    if row := example_row(games, example):
        yield tidy_row(UNKNOWN, series="example", games=1) | row
