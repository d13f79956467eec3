"""How much skill counts in Crocodile Hop, and what each kind of player scores."""

from itertools import pairwise

import pandas as pd

from simlib import charts, study
from simlib.charts.marks import scale_of
from simlib.crocodile_hop import Rules
from simlib.experiments import Plan, experiment, stacked
from simlib.experiments.crocodile_hop import LADDER, PLAYERS, ladder
from simlib.play.match import Match
from simlib.report.figures import WINS, bars
from simlib.report.questions import Answer, Picture, question
from simlib.report.tables import Tables, by_side
from simlib.report.words import a, about, by_kind, kinds, percent, scorecard
from simlib.study import tallies
from simlib.study.phrases import listing
from simlib.svg import drawing_of


@question("hop_pond", "What is the game like?", figure=False)
def the_pond(t: Tables) -> Answer:
    return Answer(
        "",
        "In each of 18 turns you choose one of two tiles, and a frog hops as far as it says. Then the"
        " crocodile eats that tile's pad, with any frog on it. The first page shows the pond at the start.",
        pictures=[
            Picture(
                "Crocodile Hop", drawing_of(Match(Rules(), seed=1).position), "The pond, with its four frogs"
            )
        ],
    )


@experiment()
def hop_measures(plan: Plan) -> pd.DataFrame:
    return tallies.measured(ladder(plan))


@experiment()
def hop_skill(plan: Plan) -> pd.DataFrame:
    """Each rung of the ladder, minus the one below."""
    return stacked(tallies.effects(ladder(plan, pair)).assign(over=pair[0]) for pair in pairwise(LADDER))


@question("hop_skill", "How much does skill count?")
def how_much(t: Tables) -> Answer:
    beginner, careful, expert = (t.at(hop_measures, name, "win") for name in PLAYERS)
    finding = by_side(
        t.at(hop_skill, "careful", "win"),
        f"Skill pays: a beginner wins {percent(beginner)} of games, and an expert {percent(expert)}",
        "Thinking harder does not pay",
        "Skill makes no clear difference",
    )
    table, scales = t(hop_measures), {"win": WINS, "perfect": scale_of("perfect")}
    return Answer(
        finding,
        f"A few rules of thumb are enough to win {percent(careful)}. Moves at random win "
        f"{percent(t.at(hop_measures, 'random', 'win'))}. A player who could see the piles would save all "
        f"four frogs in {percent(t.at(hop_measures, 'clairvoyant', 'perfect'))} of deals.",
        bars(table.assign(label=kinds(table), panel=table.measure), scales),
    )


def headline(t: Tables) -> str:
    beginner, careful, expert = (percent(t.at(hop_measures, name, "win")) for name in PLAYERS)
    verdict = by_side(
        t.at(hop_skill, "careful", "win"),
        "rewards skill",
        "punishes thought",
        "shows no clear reward for skill",
    )
    return (
        f"**Crocodile Hop {verdict}.** A beginner wins {beginner} of games, a careful player {careful} and an"
        f" expert {expert}."
    )


@experiment()
def hop_scores(plan: Plan) -> pd.DataFrame:
    return study.score_shares(ladder(plan))


@question("hop_scores", "How are scores distributed?")
def scores(t: Tables) -> Answer:
    means = [f"{about(t.at(hop_measures, name, 'score'))} for {a(name)}" for name in LADDER[:4]]
    perfect = t.at(hop_measures, "careful", "perfect")
    return Answer(
        f"A careful player gets the full 10 points in {percent(perfect)} of games",
        f"The mean score is {listing(means)}.",
        lambda title: charts.scores(by_kind(t(hop_scores).query("series != 'clairvoyant'")), title=title),
    )


@question("hop_scorecard", "Crocodile Hop's scorecard", figure=False)
def every_measure(t: Tables) -> Answer:
    return Answer("", scorecard(t(hop_measures)))
