"""How often the frog captures a bee, where, and whose."""

from collections.abc import Iterator
from operator import itemgetter

import pandas as pd

from simlib import charts, study
from simlib.charts.boards import squares
from simlib.charts.marks import Scale
from simlib.charts.settings import styled
from simlib.charts.style import Chart
from simlib.core.measures.intervals import ANY_NUMBER
from simlib.core.measures.measure import Measure
from simlib.experiments import Plan, experiment, stacked
from simlib.experiments.summ_herum import LADDER, PLAIN, ladder, traced
from simlib.report.figures import bars
from simlib.report.questions import Answer, question
from simlib.report.summ_herum import family
from simlib.report.summ_herum.measures import check_games_end, of_four, race_measures, tables_of
from simlib.report.tables import Tables, by_order, by_side, sound
from simlib.report.words import about, amount, by_kind, kinds, percent, portion, several, with_unit
from simlib.study import tallies, traces
from simlib.study.summary import Row, row
from simlib.study.taken import take_all


@experiment("board", "slip")
def race_captures(plan: Plan) -> pd.DataFrame:
    return study.capture_counts(ladder(plan))


@question("race_captures", "How often does the frog capture a bee?")
def how_often(t: Tables) -> Answer:
    children, racers, careful = (t.row(race_measures, name, "captures", players=4) for name in LADDER[:3])
    rate = t.row(race_measures, "child", "captures_per_turn", players=4)

    def draw(title: str) -> Chart:
        chart = charts.captures(by_kind(t(race_captures)), title=title)
        with styled():  # The chart's own titles have more digits than the text.
            for axes, name in zip(chart.axes, LADDER, strict=True):
                caught = amount(t.row(race_captures, name, "captures"))
                axes.set_title(f"Four {several(name)}: {with_unit(caught, 'capture')} a game, on average")
        return chart

    caught = with_unit(amount(children, roughly="about "), "bee")
    return Answer(
        f"On this board the frog catches {caught} in a game of four children",
        f"That is a capture in {portion(rate)} of their turns. Four"
        f" racers lose {with_unit(amount(racers), 'bee')}, and four careful players {amount(careful)}.",
        draw,
    )


@question("race_rates", "How does that depend on skill and on the number of players?")
def by_table(t: Tables) -> Answer:
    two, four = (t.at(race_measures, "runner", "capture_rate", players=n) for n in (2, 4))
    table = t(race_measures, measure="capture_rate")
    return Answer(
        by_order(
            four,
            two,
            "The more players, the more often the frog catches something",
            "The more players, the less often the frog catches something",
            "The frog does about as well at any table",
        ),
        f"Among four racers he captures on {percent(four)} of the rolls that wake him, and between two on"
        f" {percent(two)}. Among four experts it is {percent(of_four(t, 'expert', 'capture_rate'))}. Of the"
        f" bees that four racers lose, {percent(of_four(t, 'runner', 'fresh_captures'))} have only just left"
        " the hive.",
        bars(
            table.assign(label=kinds(table), panel=tables_of(table)),
            Scale("Catches in 100 rolls that wake him", True),
        ),
    )


def headline(t: Tables) -> str:
    hungry = family.cases(t, "capture_rate").query("board == 'hungry' and series == 'runner'")
    return (
        "**The frog's appetite depends on the board.** Among four racers he catches a bee on"
        f" {percent(of_four(t, 'runner', 'capture_rate'))} of the rolls that wake him on ours"
        f"{''.join(f', and {percent(row)} on *hungry*' for row in hungry.itertuples())}. The plausible boards"
        f" give {family.spread(t, 'capture_rate').rstrip(',')}."
    )


@experiment("board", "slip")
def race_squares(plan: Plan) -> pd.DataFrame:
    return stacked(traced(plan, plan.race(), name, traces.capture_squares) for name in PLAIN)


@question("race_squares", "On which squares are bees captured?")
def where(t: Tables) -> Answer:
    check_games_end(t)
    found = t(race_squares, series="runner").sort_values("value", ascending=False, kind="stable")
    worst = sound(next(found.itertuples()))
    level = found.square[found.high >= worst.low]  # The worst, and all that cannot be told from it.
    gates = found.value[found.square.isin(t.board.hives)].sum()
    exposed = set(range(t.board.squares)) - set(() if t.board.pockets else t.board.hideouts)
    return Answer(
        (
            "The squares outside the hives see the most captures"
            if level.isin(t.board.hives).all()
            else f"No square sees more than about {percent(worst)} of the captures"
        ),
        f"Among four racers, the squares outside the hives see {percent(gates)} of all captures. They make up"
        f" {percent(len(exposed & set(t.board.hives)) / len(exposed))} of the squares on which a bee is not"
        " safe.",
        lambda title: squares(by_kind(t(race_squares)), title),
    )


@experiment("board", "slip")
def race_victims(plan: Plan) -> pd.DataFrame:
    """Bees that each seat loses, and what the first seat loses more than the last."""

    def rows(games: pd.DataFrame) -> Iterator[Row]:
        losses = {
            f"seat {seat}": Measure("Bees lost", itemgetter(f"captures_{seat}"), if_stopped="at least")
            for seat in range(4)
        }
        losses["first minus last"] = Measure(
            "More bees lost", lambda games: games.captures_0 - games.captures_3, span=ANY_NUMBER
        )
        for seat, taken in take_all(losses, games).items():
            yield row(taken.estimate(), seat=seat)

    return tallies.tally(ladder(plan), rows)


@question("race_victims", "Does the frog pick on one player?", figure=False)
def whose(t: Tables) -> Answer:
    more, first, last = (
        t.at(race_victims, "runner", seat=seat) for seat in ("first minus last", "seat 0", "seat 3")
    )
    is_slight = max(-more.low, more.high) <= last.value / 10
    return Answer(
        "The frog treats the first and the last player much alike"
        if is_slight
        else by_side(
            more,
            "The frog catches more of the first player's bees than the last's",
            "The frog catches fewer of the first player's bees than the last's",
            "There are too few games to say whom the frog picks on",
        ),
        f"Among four racers the first loses {with_unit(about(first), 'bee')} a game, and the fourth"
        f" {about(last)}.",
    )
