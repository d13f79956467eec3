"""How long a game of Summ herum takes."""

import pandas as pd

from simlib import charts, study
from simlib.charts.page import Chart
from simlib.experiments import PATIENCE, Plan, experiment
from simlib.experiments.summ_herum import play_ladder
from simlib.report.rows import TableRow
from simlib.report.sections import SectionAnswer, section
from simlib.report.summ_herum import family
from simlib.report.summ_herum.measures import highest_unfinished_share, race_measures
from simlib.report.tables import Tables
from simlib.report.words import format_amount, percent, with_kind_labels, with_unit


@experiment("board", "slip")
def race_lengths(plan: Plan) -> pd.DataFrame:
    """Measure the share of each strategy's games that are still going after so many turns."""
    return study.lengths(play_ladder(plan))


def _format_minutes(tables: Tables, turns: TableRow) -> str:
    """Return words such as "about 20", or "over 20" for a quantile among games that did not end."""
    return format_amount(turns, factor=tables.minutes(1), prefix="about ")


@section("race_length", "How long is a game?")
def how_long(tables: Tables) -> SectionAnswer:
    def minutes(strategy: str, players: int, measure: str = "median_turns") -> str:
        turns = tables.row(race_measures, strategy, measure, players=players)
        is_known = turns.value > 0 or turns.low > 0
        return _format_minutes(tables, turns) if is_known else "an unknown number of"

    def draw(title: str) -> Chart:
        lengths = with_kind_labels(tables(race_lengths))
        return charts.length(lengths, tables.seconds_a_turn, limit=PATIENCE, title=title)

    typical = with_unit(minutes("child", 4), "minute")
    longest = with_unit(minutes("child", 4, "long_turns"), "minute")
    for_three = with_unit(minutes("child", 3), "minute")
    pace = with_unit(f"{tables.seconds_a_turn:g}", "second")

    explanation = (
        f"Half of their games are longer, and one in twenty passes {longest}. Three children need"
        f" {for_three}, two children {minutes('child', 2)}, and four careful players {minutes('careful', 4)}."
    )
    if unfinished := highest_unfinished_share(tables):
        explanation += f" Up to {percent(unfinished)} of games reached the turn limit, and did not end."
    explanation += (
        f" Both the {pace} a turn and the {PATIENCE} minutes that a young child will give a game are our"
        " assumptions."
    )
    return SectionAnswer(f"Four children typically need {typical}", explanation, draw)


def headline(tables: Tables) -> str:
    turns = tables.row(race_measures, "child", "median_turns", players=4)
    minutes_elsewhere = family.range_over_boards(tables, "child_turns")
    minutes_here = with_unit(_format_minutes(tables, turns), "minute")
    if tables.minutes(turns.low) > PATIENCE and family.survives(tables, "child_turns"):
        finding = "Summ herum is too long for four small children"
    else:
        finding = "Summ herum's length depends on its board"
    return (
        f"**{finding}.** Four children typically need {minutes_here} on our board, and {minutes_elsewhere} on"
        f" the plausible ones. We assume that they will give it {PATIENCE}."
    )
