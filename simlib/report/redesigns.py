"""Crocodile Hop's levels, and a new board for Summ herum."""

from itertools import pairwise

import pandas as pd

from simlib.charts.estimates import bar_panels
from simlib.charts.marks import Scale, scale_of
from simlib.games import CROCODILE_HOP, SUMM_HERUM
from simlib.report.crocodile_hop import WINS
from simlib.report.sections import CHANGES, Answer, Picture, sections_on
from simlib.report.summ_herum import board_in_words
from simlib.report.tables import Tables, by_order, rules_in, side, sound_rows
from simlib.report.words import about, gap, kinds, listing, percent, sentence
from simlib.study.phrases import differences, spelt
from simlib.summ_herum.board import COLOUR_NAMES
from simlib.svg import drawing_of

_NORMAL = "The rulebook's game"


def levels(t: Tables) -> dict[str, str]:
    """Each level with its rules, easiest first."""
    rows = list(t("hop_steps", series="careful").itertuples())
    normal = rules_in(t.row("hop_steps", "careful", level="normal"))
    return {row.level: listing(differences(rules_in(row), normal), "the rulebook's game") for row in rows}


@sections_on(CROCODILE_HOP, CHANGES)("Which rules make Crocodile Hop easy, normal or hard?")
def hop_levels(t: Tables) -> Answer:
    if "hop_steps" not in t:
        return _searched_levels(t)
    table, careful = t("hop_steps"), list(t("hop_steps", series="careful").itertuples())
    drawn = table.assign(
        label=table.level.map(sentence),
        panel=kinds(table).replace("Best play", "Best play, at least"),
        mark=table.series.map(t("hop_steps", level="normal").set_index("series").value),
    )
    in_order = all(easier.low > harder.high for easier, harder in pairwise(careful))
    lines = "\n".join(f"- **{sentence(level)}:** {rules}." for level, rules in levels(t).items())
    return Answer(
        f"{sentence(spelt(len(careful)))} levels take a careful player from {percent(careful[0])} of wins"
        f" to {percent(careful[-1])}",
        "Each step changes one"
        f" rule{', and each is clearly harder than the one before' if in_order else ''}.\n\n{lines}\n\nFor"
        " best play an expert starts each game and its last turns are solved exactly, so true best play does"
        " at least as well.",
        lambda title: bar_panels(drawn, title, WINS, mark=_NORMAL),
    )


def _searched_levels(t: Tables) -> Answer:
    """A study from the first release has these in place of the steps."""
    table, before = t("hop_levels", series="after"), t.at("hop_levels", "before", level="easy")
    labels = [
        f"{sentence(row.level)}: {listing(differences(rules_in(row), rules_in(before)))}"
        for row in table.itertuples()
    ]
    drawn = table.assign(label=labels, panel="", series="careful", mark=before.value)
    return Answer(
        f"Three levels take a careful player from {percent(table.value.max())} of wins to"
        f" {percent(table.value.min())}",
        "These come from a search in the stored study. Run the report again for levels that change one rule"
        " at a time.",
        lambda title: bar_panels(drawn, title, WINS, mark=_NORMAL),
    )


@sections_on(SUMM_HERUM, CHANGES)("Would a new board do better?")
def race_brisk(t: Tables) -> Answer:
    old, new = (t.at("race_brisk", name, "median_turns") for name in ("before", "brisk"))
    board, care = rules_in(new).board, t.at("race_brisk", "brisk", "wins")  # type: ignore[attr-defined]
    words = (
        f"The board called brisk is our redesign, and keeps the rules. {board_in_words(board)} Four racers"
        f" need about {about(new)} turns on it, against {about(old)} here, and a careful player among racers"
        f" wins {percent(care)}."
    )
    finding = by_order(
        new,
        old,
        "The board brisk is slower than this one",
        "A new board can be shorter",
        "The board brisk is about as long as this one",
    )
    if (
        "race_brisk_colours" in t
        and side(best := max(t("race_brisk_colours").itertuples(), key=lambda row: row.value), 0.5) > 0
    ):
        finding += ", but it favours one colour"
        words += (
            f" With two players {COLOUR_NAMES[best.colour]} wins {percent(best)} of games, which is"
            f" {gap(best.value - 0.5)} over a fair share. So we would not print it as it stands."
        )
    table: pd.DataFrame = sound_rows(t("race_brisk"))
    drawn = table.assign(
        label=table.series.map({"before": "This board", "brisk": "The board brisk"}), panel=table.measure
    )
    scales = {
        "median_turns": Scale("Turns of a typical game"),
        "capture_rate": scale_of("capture_rate"),
        "wins": Scale("A careful player's wins among three racers (%)", True),
    }
    return Answer(
        finding,
        words,
        lambda title: bar_panels(drawn, title, scales, "Four racers."),
        [Picture("The board brisk.", drawing_of(board), f"A ring of {board.squares} squares")],
    )
