"""The board that is studied, and `brisk`, which is our redesign."""

from dataclasses import replace
from typing import cast

import pandas as pd

from simlib.design.ranking import measure_targets
from simlib.experiments import Plan, experiment, stack_tables
from simlib.experiments.searches import BRISK_TARGETS
from simlib.experiments.summ_herum import GAMES, estimate_share, table_of_rows, winners_in_every_order
from simlib.report.markdown import escape
from simlib.report.rows import TableRow, rules_in, side_of_line, words_by_order
from simlib.report.sections import Picture, SectionAnswer, section
from simlib.report.tables import Tables
from simlib.report.words import format_number, percent, percent_points
from simlib.study.phrases import join_words, spell_count, spell_number
from simlib.study.tallies import tidy_row
from simlib.summ_herum import Board, Rules
from simlib.summ_herum.boards.board import COLOUR_NAMES
from simlib.svg import drawing_of


def _describe_board(board: Board) -> str:
    hideouts = spell_count(len(board.hideouts), "hideout")
    if board.pockets:
        hideouts += " beside the track"
    black_faces = board.frog_die.count("black")
    sleeping_faces = spell_number(black_faces) if black_faces else "none"
    return (
        f"It has a ring of {board.squares} squares with {hideouts}. The bees' die is numbered"
        f" {join_words(map(str, board.pips))}, and the frog sleeps on {sleeping_faces} of its"
        f" {spell_count(len(board.frog_die), 'face')}."
    )


@section("race_board", "What is the board like?", figure=False)
def the_board(tables: Tables) -> SectionAnswer:
    board = tables.board
    return SectionAnswer(
        "The board is a reconstruction",
        f"Unless it says otherwise, every number in this part is for the board *{escape(board.name)}*, which"
        f" the first page shows. {_describe_board(board)} Each colour flies from its hive to its blossom, and"
        " is safe in a hideout. The frog's tongue sweeps clockwise to the next symbol of the colour rolled.",
        pictures=[Picture("Summ herum", drawing_of(board), f"The board, a ring of {board.squares} squares")],
    )


@experiment("board", "slip")
def race_brisk(plan: Plan) -> pd.DataFrame:
    """Measure the targets of the search for `brisk`, on the study's board and on that one."""

    def target_rows(series: str, rules: Rules, games: int) -> pd.DataFrame:
        (rows,) = measure_targets([rules], BRISK_TARGETS, games, plan.seed)
        return pd.DataFrame([{"series": series} | target for target in rows])

    standard = plan.race_rules()
    # The targets are narrow and the games on `brisk` are short, so even a quick study plays them all.
    brisk_games = min(GAMES, plan.batch_size(40 * GAMES, None))
    before = target_rows("before", standard, plan.batch_size(GAMES, standard))
    brisk = target_rows("brisk", plan.race_rules(board="brisk"), brisk_games)
    return stack_tables([before, brisk])


@experiment()
def race_brisk_colours(plan: Plan) -> pd.DataFrame:
    """Measure what each colour wins between two racers on the board `brisk`, whoever starts."""
    rules = plan.race_rules(board="brisk", players=2)
    plan = replace(plan, board=rules.board)
    winners = winners_in_every_order(plan, rules, "runner", GAMES)
    rows = [
        tidy_row(estimate_share(winners.colour == colour), series="runner", colour=colour)
        for colour in rules.seat_colours
    ]
    return table_of_rows(plan, rules, "runner", len(winners), *rows)


def _favoured_colour(tables: Tables) -> TableRow | None:
    """Return the row of the colour that clearly wins most games on `brisk`, if there is one."""
    if race_brisk_colours not in tables:
        return None
    best = max(tables(race_brisk_colours).itertuples(), key=lambda wins: wins.value)
    return best if side_of_line(best, 0.5) > 0 else None


@section("race_brisk", "Would a new board do better?", figure=False)
def brisk_board(tables: Tables) -> SectionAnswer:
    turns_here = tables.usable_row(race_brisk, "before", "median_turns")
    turns_on_brisk = tables.usable_row(race_brisk, "brisk", "median_turns")
    careful_wins = tables.usable_row(race_brisk, "brisk", "wins")
    capture_rate = tables.usable_row(race_brisk, "brisk", "capture_rate")
    board = cast(Rules, rules_in(turns_on_brisk)).board  # This is `brisk` as it was when it was measured.

    finding = words_by_order(
        turns_on_brisk,
        turns_here,
        above="The board brisk is slower than this one",
        below="A new board can be shorter",
        unclear="The board brisk is about as long as this one",
    )
    explanation = (
        f"The board *brisk* is our redesign, and keeps the rules. {_describe_board(board)} Four racers"
        f" typically need {format_number(turns_on_brisk)} turns on it, against {format_number(turns_here)}"
        f" here. The frog catches a bee on {percent(capture_rate)} of the rolls that wake him, and a careful"
        f" player among racers wins {percent(careful_wins)}."
    )
    if favourite := _favoured_colour(tables):
        finding += ", but it favours one colour"
        explanation += (
            f" With two players {COLOUR_NAMES[favourite.colour]} wins {percent(favourite)} of games, which is"
            f" {percent_points(favourite.value - 0.5)} over a fair share. So we would not print it as it"
            " stands."
        )
    picture = Picture("The board *brisk*.", drawing_of(board), f"A ring of {board.squares} squares")
    return SectionAnswer(finding, explanation, pictures=[picture])
