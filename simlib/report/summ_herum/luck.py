"""How much of Summ herum is luck: a child against an adult, and wins from behind."""

import pandas as pd

from simlib.charts.scales import Scale
from simlib.experiments import Plan, experiment, stack_tables
from simlib.experiments.summ_herum import (
    GAMES,
    LADDER,
    PLAYER_COUNTS,
    estimate_share,
    measure_turns,
    table_of_rows,
    wins_against,
)
from simlib.report.figures import FAIR_SHARE, DrawChart, bar_chart
from simlib.report.rows import complement_shares, side_of_line, usable_rows, words_by_side
from simlib.report.sections import SectionAnswer, section
from simlib.report.summ_herum import family
from simlib.report.summ_herum.measures import check_games_end, player_count_labels
from simlib.report.tables import Tables
from simlib.report.words import capitalize, format_amount, kind_plural, kind_with_article, percent
from simlib.study.phrases import spell_number
from simlib.study.summ_herum import lead_changes
from simlib.study.tallies import tidy_row

_ADULTS = ("runner", "careful", "expert")


@experiment("board", "slip")
def race_child(plan: Plan) -> pd.DataFrame:
    """Measure how often one child wins, against adults who play each strategy."""
    tables = []
    for players in PLAYER_COUNTS:
        rules = plan.race_rules(players=players)
        for adult in _ADULTS:
            is_won = wins_against(plan, rules, "child", adult, GAMES)
            wins = tidy_row(estimate_share(is_won), series=adult, players=players, measure="child_wins")
            seating = [plan.player("child"), *[adult] * (players - 1)]
            tables.append(table_of_rows(plan, rules, seating, len(is_won), wins))
    return stack_tables(tables)


@section("race_child", "How often can a child beat an adult?")
def child_and_adult(tables: Tables) -> SectionAnswer:
    check_games_end(tables)
    racer, careful, expert = (tables.usable_row(race_child, adult, players=2) for adult in _ADULTS)
    verdict = words_by_side(
        careful,
        above="A child has the upper hand",
        below="It is not only luck",
        unclear="It is mostly luck",
        line=0.5,
    )

    wins = tables(race_child)
    bars = wins.assign(
        label="Against " + wins.series.map(kind_plural),
        panel=player_count_labels(wins),
        mark=1 / wins.players,
    )
    return SectionAnswer(
        f"{verdict}: a child beats a careful adult in {percent(careful)} of games",
        f"That is one against one, with each starting half of the games. The child wins {percent(racer)}"
        f" against {kind_with_article('runner')}, and {percent(expert)} against"
        f" {kind_with_article('expert')}.",
        bar_chart(bars, Scale("Wins of the one child (%)", percent=True), mark=FAIR_SHARE),
    )


def headline(tables: Tables) -> str:
    check_games_end(tables)
    wins_here = tables.usable_row(race_child, "careful", players=2)
    adult_is_ahead = side_of_line(wins_here, 0.5) < 0 and family.survives(tables, "child")
    finding = "Summ herum is not only luck" if adult_is_ahead else "Child against adult"
    return (
        f"**{finding}.** A child beats a careful adult in {percent(wins_here)} of games on our board, and in"
        f" {family.range_over_boards(tables, 'child')} on the plausible ones."
    )


@experiment("board", "slip")
def race_drama(plan: Plan) -> pd.DataFrame:
    """Measure the changes of lead, and how often an early leader loses."""
    tables = []
    for players in (2, 4):
        rules = plan.race_rules(players=players)
        for strategy in LADDER:
            tables.append(measure_turns(plan, rules, strategy, lead_changes).assign(players=players))
    return stack_tables(tables)


@section("race_drama", "How often does the lead change, and does the player behind come back?")
def comebacks(tables: Tables) -> SectionAnswer:
    check_games_end(tables)
    lead_changes = format_amount(tables.row(race_drama, "runner", "lead_changes", players=4), prefix="about ")
    leader_loses = tables.usable_row(race_drama, "runner", "comebacks", players=4)
    first_drop_loses = tables.usable_row(race_drama, "runner", "first_drop_loses", players=4)
    verdict = words_by_side(
        leader_loses,
        above="Leading does harm",
        below="A lead counts",
        unclear="A lead counts for little",
        line=3 / 4,  # By chance alone, one player of four would lose so often.
    )
    return SectionAnswer(
        f"{verdict}: the halfway leader of four wins {percent(1 - leader_loses.value)} of games, where chance"
        " would give 25%",
        "The leader has the most drops, and then the fewest steps left. Among four racers the lead changes"
        f" {lead_changes} times a game. Whoever collects the first drop goes on to win"
        f" {percent(1 - first_drop_loses.value)}.",
        _chart_of_leads(tables(race_drama)),
    )


def _chart_of_leads(drama: pd.DataFrame) -> DrawChart:
    # The table has the shares of games that a leader loses, and the figure has those that the leader wins.
    wins = complement_shares(drama.query("measure != 'lead_changes'"))
    lead_changes = drama.query("measure == 'lead_changes'")
    bars = usable_rows(pd.concat([wins.assign(mark=1 / wins.players), lead_changes]))
    labels = [
        f"{capitalize(spell_number(bar.players))} {kind_plural(bar.series)}" for bar in bars.itertuples()
    ]
    scales = {
        "comebacks": Scale("The halfway leader wins (%)", percent=True),
        "first_drop_loses": Scale("The first to get a drop wins (%)", percent=True),
        "lead_changes": Scale("Changes of lead a game"),
    }
    return bar_chart(bars.assign(label=labels, panel=bars.measure), scales, mark=FAIR_SHARE)
