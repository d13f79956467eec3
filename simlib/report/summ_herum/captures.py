"""How often the frog captures a bee, where, and whose."""

from collections.abc import Iterator
from operator import itemgetter

import pandas as pd

from simlib import charts, study
from simlib.charts.boards import squares
from simlib.charts.page import Chart
from simlib.charts.scales import Scale
from simlib.charts.settings import chart_settings
from simlib.core.measures.intervals import ANY_NUMBER
from simlib.core.measures.measure import Measure
from simlib.experiments import Plan, experiment, stack_tables
from simlib.experiments.summ_herum import LADDER, SIMPLE_STRATEGIES, measure_turns, play_ladder
from simlib.report.figures import bar_chart
from simlib.report.rows import require_usable, words_by_order, words_by_side
from simlib.report.sections import SectionAnswer, section
from simlib.report.summ_herum import family
from simlib.report.summ_herum.measures import (
    check_games_end,
    measure_for_four,
    player_count_labels,
    race_measures,
)
from simlib.report.tables import Tables
from simlib.report.words import (
    format_amount,
    format_number,
    kind_labels,
    kind_plural,
    percent,
    percent_or_bounds,
    with_kind_labels,
    with_unit,
)
from simlib.study import tallies
from simlib.study.measuring import apply_measures
from simlib.study.summ_herum import capture_squares
from simlib.study.tallies import Row, tidy_row
from simlib.summ_herum import Board


@experiment("board", "slip")
def race_captures(plan: Plan) -> pd.DataFrame:
    """Measure how the number of captures in a game is distributed, for each strategy."""
    return study.capture_counts(play_ladder(plan))


@section("race_captures", "How often does the frog capture a bee?")
def captures_a_game(tables: Tables) -> SectionAnswer:
    children = tables.row(race_measures, "child", "captures", players=4)
    racers = tables.row(race_measures, "runner", "captures", players=4)
    careful = tables.row(race_measures, "careful", "captures", players=4)
    rate = tables.row(race_measures, "child", "captures_per_turn", players=4)

    def draw(title: str) -> Chart:
        chart = charts.captures(with_kind_labels(tables(race_captures)), title=title)
        with chart_settings():  # The panels get new titles, since their own have more digits than the text.
            for axes, strategy in zip(chart.axes, LADDER, strict=True):
                captures = with_unit(
                    format_amount(tables.row(race_captures, strategy, "captures")), "capture"
                )
                axes.set_title(f"Four {kind_plural(strategy)}: {captures} a game, on average")
        return chart

    childrens_bees = with_unit(format_amount(children, prefix="about "), "bee")
    return SectionAnswer(
        f"On this board the frog catches {childrens_bees} in a game of four children",
        f"That is a capture in {percent_or_bounds(rate)} of their turns. Four racers lose"
        f" {with_unit(format_amount(racers), 'bee')}, and four careful players {format_amount(careful)}.",
        draw,
    )


@section("race_rates", "How does that depend on skill and on the number of players?")
def capture_rates(tables: Tables) -> SectionAnswer:
    two_racers = tables.usable_row(race_measures, "runner", "capture_rate", players=2)
    four_racers = measure_for_four(tables, "runner", "capture_rate")
    four_experts = measure_for_four(tables, "expert", "capture_rate")
    fresh_captures = measure_for_four(tables, "runner", "fresh_captures")
    finding = words_by_order(
        four_racers,
        two_racers,
        above="The more players, the more often the frog catches something",
        below="The more players, the less often the frog catches something",
        unclear="The frog does about as well at any table",
    )

    rates = tables(race_measures, measure="capture_rate")
    bars = rates.assign(label=kind_labels(rates), panel=player_count_labels(rates))
    return SectionAnswer(
        finding,
        f"Among four racers he captures on {percent(four_racers)} of the rolls that wake him, and between two"
        f" on {percent(two_racers)}. Among four experts it is {percent(four_experts)}. Of the bees that four"
        f" racers lose, {percent(fresh_captures)} have only just left the hive.",
        bar_chart(bars, Scale("Catches in 100 rolls that wake him", percent=True)),
    )


def headline(tables: Tables) -> str:
    rate_here = measure_for_four(tables, "runner", "capture_rate")
    rates = f"{percent(rate_here)} of the rolls that wake him on ours"
    hungry = family.cases_of(tables, "capture_rate").query("board == 'hungry' and series == 'runner'")
    for rate in hungry.itertuples():  # There is one such row, or none.
        rates += f", and {percent(rate)} on *hungry*"
    rates_elsewhere = family.range_over_boards(tables, "capture_rate").rstrip(",")
    return (
        f"**The frog's appetite depends on the board.** Among four racers he catches a bee on {rates}. The"
        f" plausible boards give {rates_elsewhere}."
    )


@experiment("board", "slip")
def race_squares(plan: Plan) -> pd.DataFrame:
    """Measure each square's share of the captures."""
    return stack_tables(
        measure_turns(plan, plan.race_rules(), strategy, capture_squares) for strategy in SIMPLE_STRATEGIES
    )


def _unsafe_squares(board: Board) -> set[int]:
    squares_of_ring = set(range(board.squares))
    if board.pockets:  # The hideouts then lie beside the ring, and not on it.
        return squares_of_ring
    return squares_of_ring - set(board.hideouts)


@section("race_squares", "On which squares are bees captured?")
def squares_of_captures(tables: Tables) -> SectionAnswer:
    check_games_end(tables)
    hives = tables.board.hives
    shares = tables(race_squares, series="runner").sort_values("value", ascending=False, kind="stable")
    worst = require_usable(next(shares.itertuples()))
    worst_squares = shares.square[shares.high >= worst.low]  # These cannot be told from the very worst.
    if worst_squares.isin(hives).all():
        finding = "The squares outside the hives see the most captures"
    else:
        finding = f"No square sees more than about {percent(worst)} of the captures"

    share_of_captures = shares.value[shares.square.isin(hives)].sum()
    unsafe_squares = _unsafe_squares(tables.board)
    share_of_squares = len(unsafe_squares & set(hives)) / len(unsafe_squares)
    return SectionAnswer(
        finding,
        f"Among four racers, the squares outside the hives see {percent(share_of_captures)} of all captures."
        f" They make up {percent(share_of_squares)} of the squares on which a bee is not safe.",
        lambda title: squares(with_kind_labels(tables(race_squares)), title),
    )


@experiment("board", "slip")
def race_victims(plan: Plan) -> pd.DataFrame:
    """Measure the bees that each seat loses, and how many more the first seat loses than the last."""

    def rows_of(games: pd.DataFrame) -> Iterator[Row]:
        measures = {
            f"seat {seat}": Measure("Bees lost", itemgetter(f"captures_{seat}"), if_stopped="at least")
            for seat in range(4)
        }
        measures["first minus last"] = Measure(
            "More bees lost", lambda games: games.captures_0 - games.captures_3, span=ANY_NUMBER
        )
        for name, losses in apply_measures(measures, games).items():
            yield tidy_row(losses.estimate(), seat=name)

    return tallies.tally(play_ladder(plan), rows_of)


@section("race_victims", "Does the frog pick on one player?", figure=False)
def victims(tables: Tables) -> SectionAnswer:
    difference = tables.usable_row(race_victims, "runner", seat="first minus last")
    first = tables.usable_row(race_victims, "runner", seat="seat 0")
    last = tables.usable_row(race_victims, "runner", seat="seat 3")
    largest_difference = max(-difference.low, difference.high)
    if largest_difference <= last.value / 10:
        finding = "The frog treats the first and the last player much alike"
    else:
        finding = words_by_side(
            difference,
            above="The frog catches more of the first player's bees than the last's",
            below="The frog catches fewer of the first player's bees than the last's",
            unclear="There are too few games to say whom the frog picks on",
        )
    return SectionAnswer(
        finding,
        f"Among four racers the first loses {with_unit(format_number(first), 'bee')} a game, and the fourth"
        f" {format_number(last)}.",
    )
