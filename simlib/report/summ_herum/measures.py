"""Summ herum's measures at every table, which say too whether its games end."""

import pandas as pd

from simlib.experiments import Plan, experiment, stacked
from simlib.experiments.summ_herum import ladder
from simlib.report.questions import Answer, question
from simlib.report.tables import MOST_UNFINISHED, Found, NoAnswer, Tables, check_ended
from simlib.report.words import percent, scorecard, sentence
from simlib.study import tallies
from simlib.study.phrases import counted


@experiment("board", "slip")
def race_measures(plan: Plan) -> pd.DataFrame:
    return stacked(tallies.measured(ladder(plan, players=n)).assign(players=n) for n in (2, 3, 4))


def unfinished(t: Tables) -> float:
    """The highest share of games that did not end, at any table."""
    return t(race_measures, measure="unfinished").value.max() if race_measures in t else 0


def check_games_end(t: Tables) -> None:
    """For a table that does not say how many of its own games ended."""
    check_ended(unfinished(t))


def of_four(t: Tables, strategy: str, measure: str) -> Found:
    return t.at(race_measures, strategy, measure, players=4)


def tables_of(table: pd.DataFrame) -> pd.Series:
    return table.players.map(lambda players: sentence(counted(players, "player")))


@question("race_scorecard", "Summ herum's scorecard, for four players", figure=False)
def every_measure(t: Tables) -> Answer:
    return Answer("", scorecard(t(race_measures, players=4)))


def headline(t: Tables) -> str:
    if unfinished(t) <= MOST_UNFINISHED:
        raise NoAnswer("Nearly every game ended.")
    return (
        f"**Summ herum does not always end on this board.** Up to {percent(unfinished(t))} of games reached"
        " the turn limit, so most questions about it have no answer here."
    )
