"""The board that is studied, and a new one."""

from dataclasses import replace

import pandas as pd

from simlib.design.search import measured_targets
from simlib.experiments import Plan, experiment, stacked
from simlib.experiments.searches import BRISK_TARGETS
from simlib.experiments.summ_herum import rotated_winners, share, table_for
from simlib.report.questions import Answer, Picture, question
from simlib.report.tables import Tables, by_order, rules_in, side
from simlib.report.words import about, gap, percent, plain
from simlib.study.phrases import counted, listing, spelt
from simlib.study.summary import row
from simlib.summ_herum import Board
from simlib.summ_herum.boards.board import COLOUR_NAMES
from simlib.svg import drawing_of

GAMES = 100_000


def _in_words(board: Board) -> str:
    black = board.frog_die.count("black")
    return (
        f"It has a ring of {board.squares} squares with"
        f" {counted(len(board.hideouts), 'hideout')}{' beside the track' if board.pockets else ''}. The bees'"
        f" die is numbered {listing(map(str, board.pips))}, and the frog sleeps on"
        f" {spelt(black) if black else 'none'} of its {counted(len(board.frog_die), 'face')}."
    )


@question("race_board", "What is the board like?", figure=False)
def this_one(t: Tables) -> Answer:
    return Answer(
        "The board is a reconstruction",
        f"Unless it says otherwise, every number in this part is for the board *{plain(t.board.name)}*, which"
        f" the first page shows. {_in_words(t.board)} Each colour flies from its hive to its blossom, and is"
        " safe in a hideout. The frog's tongue sweeps clockwise to the next symbol of the colour rolled.",
        pictures=[
            Picture("Summ herum", drawing_of(t.board), f"The board, a ring of {t.board.squares} squares")
        ],
    )


@experiment("board", "slip")
def race_brisk(plan: Plan) -> pd.DataFrame:
    """The bands are narrow and the games short, so even a quick study plays them all."""
    sizes = {
        "before": (plan.race(), plan.games(GAMES, plan.race())),
        "brisk": (plan.race(board="brisk"), min(GAMES, plan.games(40 * GAMES, None))),
    }
    return stacked(
        pd.DataFrame([{"series": name} | found for found in rows])
        for name, (rules, games) in sizes.items()
        for rows in measured_targets([rules], BRISK_TARGETS, games, plan.seed)
    )


@experiment()
def race_brisk_colours(plan: Plan) -> pd.DataFrame:
    """Between two racers on the board `brisk`: what each colour alone wins."""
    rules = plan.race(board="brisk", players=2)
    plan = replace(plan, board=rules.board)
    winners = rotated_winners(plan, rules, "runner", GAMES)
    rows = [
        row(share(winners.colour == colour), series="runner", colour=colour) for colour in rules.seat_colours
    ]
    return table_for(plan, rules, "runner", len(winners), *rows)


@question("race_brisk", "Would a new board do better?", figure=False)
def a_new_one(t: Tables) -> Answer:
    old, new = (t.at(race_brisk, name, "median_turns") for name in ("before", "brisk"))
    board, care = rules_in(new).board, t.at(race_brisk, "brisk", "wins")  # type: ignore[attr-defined]
    words = (
        f"The board *brisk* is our redesign, and keeps the rules. {_in_words(board)} Four racers typically"
        f" need {about(new)} turns on it, against {about(old)} here. The frog catches a bee on"
        f" {percent(t.at(race_brisk, 'brisk', 'capture_rate'))} of the rolls that wake him, and a careful"
        f" player among racers wins {percent(care)}."
    )
    finding = by_order(
        new,
        old,
        "The board brisk is slower than this one",
        "A new board can be shorter",
        "The board brisk is about as long as this one",
    )
    if (
        race_brisk_colours in t
        and side(best := max(t(race_brisk_colours).itertuples(), key=lambda row: row.value), 0.5) > 0
    ):
        finding += ", but it favours one colour"
        words += (
            f" With two players {COLOUR_NAMES[best.colour]} wins {percent(best)} of games, which is"
            f" {gap(best.value - 0.5)} over a fair share. So we would not print it as it stands."
        )
    picture = Picture("The board *brisk*.", drawing_of(board), f"A ring of {board.squares} squares")
    return Answer(finding, words, pictures=[picture])
