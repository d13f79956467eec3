"""Summ herum's measures for every strategy and number of players. They also say whether its games end."""

import pandas as pd

from simlib.experiments import Plan, experiment, stack_tables
from simlib.experiments.summ_herum import PLAYER_COUNTS, play_ladder
from simlib.report.markdown import scorecard
from simlib.report.rows import MOST_UNFINISHED, NoAnswer, TableRow, check_enough_ended
from simlib.report.sections import SectionAnswer, section
from simlib.report.tables import Tables
from simlib.report.words import capitalize, percent
from simlib.study import tallies
from simlib.study.phrases import spell_count


@experiment("board", "slip")
def race_measures(plan: Plan) -> pd.DataFrame:
    """Take every measure of each strategy's games, for each number of `players`."""
    return stack_tables(
        tallies.measured(play_ladder(plan, players=players)).assign(players=players)
        for players in PLAYER_COUNTS
    )


def highest_unfinished_share(tables: Tables) -> float:
    """Return the highest share of games that did not end, for any strategy and number of players."""
    if race_measures not in tables:
        return 0
    return tables(race_measures, measure="unfinished").value.max()


def check_games_end(tables: Tables) -> None:
    """Raise `NoAnswer` if too many games on this board do not end.

    A section needs this if its own table does not say how many of its games ended.
    """
    check_enough_ended(highest_unfinished_share(tables))


def measure_for_four(tables: Tables, strategy: str, measure: str) -> TableRow:
    """Return the usable row of a measure, for four players who all have this strategy."""
    return tables.usable_row(race_measures, strategy, measure, players=4)


def player_count_labels(table: pd.DataFrame) -> pd.Series:
    """Return a label such as "Two players" for each row."""
    return table.players.map(lambda players: capitalize(spell_count(players, "player")))


@section("race_scorecard", "Summ herum's scorecard, for four players", figure=False)
def every_measure(tables: Tables) -> SectionAnswer:
    return SectionAnswer("", scorecard(tables(race_measures, players=4)))


def headline(tables: Tables) -> str:
    unfinished = highest_unfinished_share(tables)
    if unfinished <= MOST_UNFINISHED:
        raise NoAnswer("Nearly every game ended.")
    return (
        f"**Summ herum does not always end on this board.** Up to {percent(unfinished)} of games reached"
        " the turn limit, so most questions about it have no answer here."
    )
