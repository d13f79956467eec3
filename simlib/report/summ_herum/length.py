"""How long a game of Summ herum takes."""

import pandas as pd

from simlib import charts, study
from simlib.experiments import PATIENCE, Plan, experiment
from simlib.experiments.summ_herum import ladder
from simlib.report.questions import Answer, question
from simlib.report.summ_herum import family
from simlib.report.summ_herum.measures import race_measures, unfinished
from simlib.report.tables import Found, Tables
from simlib.report.words import amount, by_kind, percent, with_unit


@experiment("board", "slip")
def race_lengths(plan: Plan) -> pd.DataFrame:
    return study.lengths(ladder(plan))


def _minutes(t: Tables, turns: Found) -> str:
    """A quantile that lies among games that did not end has only a low end."""
    return amount(turns, t.minutes(1), "about ")


@question("race_length", "How long is a game?")
def how_long(t: Tables) -> Answer:
    def length(name: str, players: int, measure: str = "median_turns") -> str:
        found = t.row(race_measures, name, measure, players=players)
        return _minutes(t, found) if found.value > 0 or found.low > 0 else "an unknown number of"

    typical = with_unit(length("child", 4), "minute")
    longest = with_unit(length("child", 4, "long_turns"), "minute")
    for_three = with_unit(length("child", 3), "minute")
    pace = with_unit(f"{t.seconds_a_turn:g}", "second")
    stuck = (
        f" Up to {percent(unfinished(t))} of games reached the turn limit, and did not end."
        if unfinished(t)
        else ""
    )
    return Answer(
        f"Four children typically need {typical}",
        f"Half of their games are longer, and one in twenty passes {longest}."
        f" Three children need {for_three}, two children {length('child', 2)}, and"
        f" four careful players {length('careful', 4)}.{stuck} Both the {pace} a turn"
        f" and the {PATIENCE} minutes that a young child will give a game are our assumptions.",
        lambda title: charts.length(by_kind(t(race_lengths)), t.seconds_a_turn, limit=PATIENCE, title=title),
    )


def headline(t: Tables) -> str:
    here = t.row(race_measures, "child", "median_turns", players=4)
    everywhere = family.spread(t, "child_turns")
    is_long = t.minutes(here.low) > PATIENCE and family.survives(t, "child_turns")
    finding = (
        "Summ herum is too long for four small children"
        if is_long
        else "Summ herum's length depends on its board"
    )
    return (
        f"**{finding}.** Four children typically need {with_unit(_minutes(t, here), 'minute')} on our board,"
        f" and {everywhere} on the plausible ones. We assume that they will give it {PATIENCE}."
    )
