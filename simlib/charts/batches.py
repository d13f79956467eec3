"""Charts of one batch or a few. Each takes the table of the `simlib.study` function that it names."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from simlib.charts.marks import Scale, bars, dot_panels, dots_height, lines, scale_of
from simlib.charts.style import Chart, chart, legend, page
from simlib.core.checks import one_of, positive
from simlib.core.measure import ENDED, UNFINISHED
from simlib.crocodile_hop.rules import POINTS, Suit
from simlib.games import GAMES
from simlib.study.wording import shown_as, worded

SHARE = Scale("Share of games (%)", percent=True)
HEADLINE = {"crocodile_hop": ("score", "win", "perfect"), "summ_herum": ("turns", "capture_rate", "wins_0")}


@chart("study.score_shares", "score", "series", "value")
def scores(table: pd.DataFrame) -> Chart:
    """`score_shares`."""
    figure = page(table, "Crocodile Hop: how often each score is reached", 3.7)
    legend(figure, bars(figure.subplots(), table, "score", "Final score (points)", SHARE))
    return figure


@chart("study.verdict_shares", "verdict", "series", "value")
def verdicts(table: pd.DataFrame) -> Chart:
    """`verdict_shares`."""
    figure = page(table, "Crocodile Hop: how often each of the rulebook's verdicts is earned", 3.7)
    points = {"disaster": "0 to 6", "loss": "7", "neither": "8", "win": "9", "perfect": "10"}
    named = table.assign(verdict=[f"{name} ({points[name]})" for name in table.verdict])
    legend(figure, bars(figure.subplots(), named, "verdict", "Verdict (points)", SHARE))
    return figure


@chart("study.frog_fates", "frog", "cause", "series", "value")
def fates(table: pd.DataFrame) -> Chart:
    """`frog_fates`."""
    figure = page(table, "Crocodile Hop: which frogs are lost, and how", 3.5)
    named = table.assign(frog=table.frog.map({str(suit): f"{suit} ({POINTS[suit]})" for suit in Suit}))
    titles = {"eaten": "Eaten by the crocodile", "water": "Lost in the water"}
    for axes, (cause, title) in zip(figure.subplots(1, 2, sharey=True), titles.items(), strict=True):
        handles = bars(axes, named[named.cause == cause], "frog", "Frog (points)", SHARE)
        axes.set_title(title)
    legend(figure, handles)
    return figure


@chart("study.losses_by_turn", "turn", "series", "value")
def losses(table: pd.DataFrame) -> Chart:
    """`losses_by_turn`."""
    figure = page(table, "Crocodile Hop: the turns in which frogs are lost", 3.7)
    legend(figure, lines(figure.subplots(), table, "turn", "Turn", Scale("Frogs lost in 100 games", True)))
    return figure


@chart("study.capture_counts", "fewest", "series", "value")
def captures(table: pd.DataFrame) -> Chart:
    """`capture_counts`."""
    names = {}
    for label, rows in table.groupby("series", sort=False):
        found = rows.set_index("measure")
        names[label] = f"{label}: {worded(found.loc['captures'])} captures a game, "
        names[label] += f"on {worded(found.loc['capture_rate'], True)} of waking rolls"
        if found.value["unfinished"]:
            names[label] += f"; {worded(found.loc['unfinished'], True)} of games unfinished"
    bands = table[table.measure == "band"]
    spans = [
        f"{a:.0f}+" if np.isinf(b) else f"{a:.0f}" if a == b else f"{a:.0f}–{b:.0f}"
        for a, b in zip(bands.fewest, bands.most, strict=True)
    ]
    figure = page(table, "Summ herum: how often the frog captures a bee", 3.5 + 0.2 * len(names))
    axes = figure.subplots()
    named = bands.assign(series=bands.series.map(names), band=spans)
    legend(figure, bars(axes, named, "band", "Captures in a game", SHARE))
    axes.tick_params(axis="x", labelsize=8.5)
    return figure


@chart("study.lengths", "turns", "series", "value")
def length(table: pd.DataFrame, seconds_a_turn: float = 10) -> Chart:
    """`lengths`, with minutes at the given pace."""
    seconds_a_turn = positive("seconds_a_turn", seconds_a_turn)
    figure = page(table, "Summ herum: how long a game lasts", 4.1)
    axes, pace = figure.subplots(), seconds_a_turn / 60
    legend(
        figure,
        lines(axes, table, "turns", "Turns, of all players together", Scale("Games still going (%)", True)),
    )
    axes.margins(x=0)
    there_and_back: Any = (lambda turns: turns * pace, lambda time: time / pace)
    minutes = axes.secondary_xaxis("top", functions=there_and_back)
    minutes.set_xlabel(f"Minutes, at {seconds_a_turn:g} seconds a turn")
    return figure


@chart("study.measured", "measure", "series", "value", game="summ_herum")
def seats(table: pd.DataFrame) -> Chart:
    """The wins in `measured`."""
    if "paired" in table:
        raise ValueError("charts.seats draws a table from study.measured, not the changes of study.effects")
    wins = table[table.measure.str.startswith("wins_") | table.measure.isin([UNFINISHED, ENDED])]
    names = wins.measure.str.replace("wins_", "seat ").replace(ENDED, "stopped by a house rule")
    wins = wins.assign(seat=names).sort_values("seat", kind="stable")
    figure = page(table, "Summ herum: who wins, by seat", 3.7)
    legend(figure, bars(figure.subplots(), wins, "seat", "Winner (seat 0 starts)", SHARE))
    return figure


@chart("study.effects", "paired", "series", "value")
def changes(table: pd.DataFrame, title: str = "what the second set-up changes") -> Chart:
    """`effects`: your own measures if it has any, or else three of the game's."""
    game = table.game_name.iloc[0]
    names = _own(table) or HEADLINE[game]
    how = "Paired: the same deals or dice." if table.paired.any() else "Unpaired."
    if table.paired.any() and not table.paired[table.measure.isin(names)].all():
        how += " A quantile is not paired."
    if "against" in table:
        how = f"Each change is from: {' and '.join(map(str, table.against.unique()))}. {how}"
    figure = page(table, f"{GAMES[game].title}: {title}", dots_height(table, "series") + 0.3, how)
    scales = _scales(table, names, change=True)
    dot_panels(figure, table, "series", scales)
    for axes, name in zip(figure.axes, names, strict=True):
        if len(found := table[table.measure == name]) == 1:
            form = ".1%" if scales[name].percent else ",.2f"
            axes.set_title(f"{found['first'].item():{form}} → {found.second.item():{form}}")
    return figure


@chart("study.measured", "measure", "series", "value")
def side_by_side(table: pd.DataFrame, *measures: str, title: str = "the set-ups side by side") -> Chart:
    """`measured`: a row for each set-up, and a panel for each measure named, or as in `changes`."""
    if "paired" in table:
        raise ValueError("charts.side_by_side draws a table from study.measured, not one from study.effects")
    game = table.game_name.iloc[0]
    figure = page(table, f"{GAMES[game].title}: {title}", dots_height(table, "series") + 0.3)
    return dot_panels(figure, table, "series", _scales(table, measures or _own(table) or HEADLINE[game]))


def _own(table: pd.DataFrame) -> list[str]:
    """The measures in a table that are the user's own."""
    ours = [*GAMES[table.game_name.iloc[0]].measures(), ENDED]
    return [name for name in table.measure.unique() if name not in ours]


def _scales(table: pd.DataFrame, names: Sequence[str], change: bool = False) -> dict[str, Scale]:
    rows = {row.measure: row for row in table.itertuples()}
    return {name: scale_of(shown_as(one_of("measure", name, rows)), change) for name in names}
