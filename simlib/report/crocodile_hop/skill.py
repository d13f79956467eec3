"""How much skill counts in Crocodile Hop, and what each kind of player scores."""

from itertools import pairwise

import pandas as pd

from simlib import charts, study
from simlib.charts.page import Chart
from simlib.charts.scales import scale_of
from simlib.crocodile_hop import Rules
from simlib.experiments import Plan, experiment, stack_tables
from simlib.experiments.crocodile_hop import LADDER, PLAYERS, play_ladder
from simlib.play.match import Match
from simlib.report.figures import WINS, bar_chart
from simlib.report.markdown import scorecard
from simlib.report.rows import words_by_side
from simlib.report.sections import Picture, SectionAnswer, section
from simlib.report.tables import Tables
from simlib.report.words import format_number, kind_labels, kind_with_article, percent, with_kind_labels
from simlib.study import tallies
from simlib.study.phrases import join_words
from simlib.svg import drawing_of


@section("hop_pond", "What is the game like?", figure=False)
def the_pond(tables: Tables) -> SectionAnswer:
    start = Match(Rules(), seed=1).position
    return SectionAnswer(
        "",
        "In each of 18 turns you choose one of two tiles, and a frog hops as far as it says. Then the"
        " crocodile eats that tile's pad, with any frog on it. The first page shows the pond at the start.",
        pictures=[Picture("Crocodile Hop", drawing_of(start), "The pond, with its four frogs")],
    )


@experiment()
def hop_measures(plan: Plan) -> pd.DataFrame:
    """Take every measure of each strategy's games."""
    return tallies.measured(play_ladder(plan))


@experiment()
def hop_skill(plan: Plan) -> pd.DataFrame:
    """Measure what each strategy gains `over` the one below it on the ladder."""
    tables = []
    for weaker, stronger in pairwise(LADDER):
        batches = play_ladder(plan, (weaker, stronger))
        tables.append(tallies.effects(batches).assign(over=weaker))
    return stack_tables(tables)


@section("hop_skill", "How much does skill count?")
def worth_of_skill(tables: Tables) -> SectionAnswer:
    beginner, careful, expert = (tables.usable_row(hop_measures, strategy, "win") for strategy in PLAYERS)
    finding = words_by_side(
        tables.usable_row(hop_skill, "careful", "win"),
        above=f"Skill pays: a beginner wins {percent(beginner)} of games, and an expert {percent(expert)}",
        below="Thinking harder does not pay",
        unclear="Skill makes no clear difference",
    )
    at_random = tables.usable_row(hop_measures, "random", "win")
    clairvoyant = tables.usable_row(hop_measures, "clairvoyant", "perfect")

    measures = tables(hop_measures)
    bars = measures.assign(label=kind_labels(measures), panel=measures.measure)
    return SectionAnswer(
        finding,
        f"A few rules of thumb are enough to win {percent(careful)}. Moves at random win"
        f" {percent(at_random)}. A player who could see the piles would save all four frogs in"
        f" {percent(clairvoyant)} of deals.",
        bar_chart(bars, {"win": WINS, "perfect": scale_of("perfect")}),
    )


def headline(tables: Tables) -> str:
    beginner, careful, expert = (tables.usable_row(hop_measures, strategy, "win") for strategy in PLAYERS)
    verdict = words_by_side(
        tables.usable_row(hop_skill, "careful", "win"),
        above="rewards skill",
        below="punishes thought",
        unclear="shows no clear reward for skill",
    )
    return (
        f"**Crocodile Hop {verdict}.** A beginner wins {percent(beginner)} of games, a careful player"
        f" {percent(careful)} and an expert {percent(expert)}."
    )


@experiment()
def hop_scores(plan: Plan) -> pd.DataFrame:
    """Measure the share of each strategy's games that end with each score."""
    return study.score_shares(play_ladder(plan))


@section("hop_scores", "How are scores distributed?")
def scores(tables: Tables) -> SectionAnswer:
    mean_scores = []
    for strategy in ("random", *PLAYERS):
        score = tables.usable_row(hop_measures, strategy, "score")
        mean_scores.append(f"{format_number(score)} for {kind_with_article(strategy)}")
    perfect = tables.usable_row(hop_measures, "careful", "perfect")

    def draw(title: str) -> Chart:
        shares = tables(hop_scores).query("series != 'clairvoyant'")
        return charts.scores(with_kind_labels(shares), title=title)

    return SectionAnswer(
        f"A careful player gets the full 10 points in {percent(perfect)} of games",
        f"The mean score is {join_words(mean_scores)}.",
        draw,
    )


@section("hop_scorecard", "Crocodile Hop's scorecard", figure=False)
def every_measure(tables: Tables) -> SectionAnswer:
    return SectionAnswer("", scorecard(tables(hop_measures)))
