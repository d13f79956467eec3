"""Charts of one batch or a few. Each takes the table of the `simlib.study` function that it names."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from simlib.charts.estimates import bar_panels, column_panels
from simlib.charts.marks import MARK, Scale, dot_panels, dots_height, lines, scale_of
from simlib.charts.style import Chart, amount, chart, legend, page, series_name
from simlib.core.inputs.checks import ORDINALS, one_of, positive
from simlib.core.measures.measure import ENDED, RULED_ENDS, SHARED, UNFINISHED
from simlib.crocodile_hop.rules import PERFECT, VERDICTS, Rules
from simlib.games import GAMES
from simlib.study.wording import shown_as, worded

SHARE = Scale("Share of games (%)", percent=True)
HEADLINE = {"crocodile_hop": ("score", "win", "perfect"), "summ_herum": ("turns", "capture_rate", "wins_0")}


def _height(table: pd.DataFrame, across: int, each: float = 1.9) -> float:
    return 0.3 + each * -(-table.series.nunique() // across)


@chart("study.score_shares", "score", "series", "value")
def scores(table: pd.DataFrame, *, title: str = "Crocodile Hop: how often each score is reached") -> Chart:
    """`score_shares`."""
    across = 2 if table.series.nunique() == 4 else 3
    across = 1 if table.score.nunique() > 13 else across  # A bonus has spread the scores out.
    return column_panels(
        page(table, title, _height(table, across)), table, "score", "Final score", SHARE, across
    )


@chart("study.verdict_shares", "verdict", "series", "value")
def verdicts(
    table: pd.DataFrame, *, title: str = "Crocodile Hop: how often each of the rulebook's verdicts is earned"
) -> Chart:
    """`verdict_shares`."""
    scores = [_scores_of(*each) for each in zip(table.verdict, table.rules, strict=True)]
    named = table.assign(verdict=table.verdict.astype(str) + "\n" + scores)
    return column_panels(
        page(table, title, _height(table, 3)), named, "verdict", "Verdict, and its score", SHARE
    )


def _scores_of(verdict: str, changes: str) -> str:
    rules = Rules.from_dict(json.loads(changes))
    if rules.house:  # It may give a bonus.
        win = rules.points_to_win
        words = [f"≤ {win - 3}", str(win - 2), str(win - 1), f"≥ {win}", f"≥ {win},\n4 frogs"]
        return words[VERDICTS.index(verdict)].replace("-", "−")
    scores = [score for score in range(PERFECT + 1) if rules.verdict(score) == verdict]
    return " to ".join(map(str, dict.fromkeys(scores[:1] + scores[-1:]))) or "none"


@chart("study.frog_fates", "frog", "cause", "series", "value")
def fates(table: pd.DataFrame, *, title: str = "Crocodile Hop: which frogs are lost, and how") -> Chart:
    """`frog_fates`."""
    causes = table.cause.map({"eaten": "eaten", "water": "in the water"})
    named = table.assign(
        label=table.frog.astype(str) + " frog " + causes.astype(str), panel=table.series.map(series_name)
    )
    figure = bar_panels(named.sort_values("cause", kind="stable"), title, SHARE)
    figure.table = table
    return figure


@chart("study.losses_by_turn", "turn", "series", "value")
def losses(table: pd.DataFrame, *, title: str = "Crocodile Hop: the turns in which frogs are lost") -> Chart:
    """`losses_by_turn`."""
    scale = Scale("Frogs lost in 100 games", True)
    figure = column_panels(page(table, title, _height(table, 1, 1.35)), table, "turn", "Turn", scale, 1)
    for axes in figure.axes:
        turns = range(table.turn.min(), table.turn.max() + 1)
        axes.set_xticks(turns, map(str, turns))
        axes.set_xlim(table.turn.min() - 0.7, table.turn.max() + 0.7)
    return figure


@chart("study.capture_counts", "fewest", "series", "value")
def captures(table: pd.DataFrame, *, title: str = "Summ herum: how often the frog captures a bee") -> Chart:
    """`capture_counts`."""
    names = {}
    for label, rows in table.groupby("series", sort=False):
        found = rows.set_index("measure")
        names[label] = f"{label}: {worded(found.loc['captures'])} a game, "
        names[label] += f"on {worded(found.loc['capture_rate'], True)} of waking rolls"
        if found.value["unfinished"]:
            names[label] += f"; {worded(found.loc['unfinished'], True)} of games unfinished"
    bands = table[table.measure == "band"]
    spans = [
        f"{a:.0f}+" if np.isinf(b) else f"{a:.0f}" if a == b else f"{a:.0f}–{b:.0f}"
        for a, b in zip(bands.fewest, bands.most, strict=True)
    ]
    named = bands.assign(series=bands.series.map(names), band=spans)
    return column_panels(
        page(table, title, _height(table, 1, 1.35)), named, "band", "Captures in a game", SHARE, 1
    )


@chart("study.lengths", "turns", "series", "value")
def length(
    table: pd.DataFrame,
    seconds_a_turn: float = 10,
    *,
    limit: float | None = None,
    title: str = "Summ herum: how long a game lasts",
) -> Chart:
    """`lengths`, with minutes at the given pace. `limit` is a number of minutes to mark."""
    pace = positive("seconds_a_turn", seconds_a_turn) / 60
    figure = page(table, title, 4.1)
    axes = figure.subplots()
    handles = lines(
        axes, table, "turns", "Turns, of all players together", Scale("Games still going (%)", True)
    )
    if limit is not None:
        limit = positive("limit", limit)
        handles[amount(limit, "minute")] = axes.axvline(limit / pace, **MARK)
    legend(figure, handles)
    axes.margins(x=0)
    there_and_back: Any = (lambda turns: turns * pace, lambda time: time / pace)
    minutes = axes.secondary_xaxis("top", functions=there_and_back)
    minutes.set_xlabel(f"Minutes, at {amount(seconds_a_turn, 'second')} a turn")
    return figure


@chart("study.measured", "measure", "series", "value", game="summ_herum")
def seats(table: pd.DataFrame, *, title: str = "Summ herum: who wins, by the order of play") -> Chart:
    """The wins in `measured`."""
    if "paired" in table:
        raise ValueError("charts.seats draws a table from study.measured, not the changes of study.effects")
    names = {f"wins_{seat}": f"{word} player" for seat, word in enumerate(ORDINALS)}
    is_seat = table.measure.isin(list(names))
    fair = table.value.where(is_seat).groupby(table.series).transform("mean")  # Of the games that were won.
    names |= {UNFINISHED: "unfinished", ENDED: "nobody, by a house rule", SHARED: "a shared win"}
    rows = table.assign(
        label=table.measure.map(names), panel=table.series.map(series_name), mark=fair.where(is_seat)
    )
    rows = rows[is_seat | (rows.label.notna() & (rows.value > 0))]
    figure = bar_panels(
        rows.sort_values("label", key=lambda labels: labels.map(list(names.values()).index), kind="stable"),
        title,
        SHARE,
        "A shared win counts in full for each of its winners." if (rows.measure == SHARED).any() else "",
        "A fair share"
        + (" of the games that were won" if rows.measure.isin([UNFINISHED, ENDED]).any() else ""),
    )
    figure.table = table
    return figure


@chart("study.effects", "paired", "series", "value")
def changes(table: pd.DataFrame, title: str = "what the second set-up changes") -> Chart:
    """`effects`: your own measures if it has any, or else three of the game's."""
    game = table.game_name.iloc[0]
    names = _own(table) or HEADLINE[game]
    how = _pairing(table, names)
    if "against" in table:
        how = f"Each change is from: {' and '.join(map(str, table.against.unique()))}. {how}"
    figure = page(table, f"{GAMES[game].title}: {title}", dots_height(table, "series") + 0.3, how)
    scales = _scales(table, names, change=True)
    dot_panels(figure, table, "series", scales)
    for axes, name in zip(figure.axes, names, strict=True):
        if len(found := table[table.measure == name]) == 1:
            form, sides = ".1%" if scales[name].percent else ",.2f", found[["first", "second"]].iloc[0]
            axes.set_title(" → ".join("unknown" if np.isnan(side) else f"{side:{form}}" for side in sides))
    return figure


def _pairing(table: pd.DataFrame, measures: Sequence[str]) -> str:
    is_paired = table.groupby("series", sort=False).paired.any()
    if not is_paired.any():
        return "Unpaired."
    words = "Paired: the same deals or dice."
    if not is_paired.all():
        paired, others = (", ".join(map(str, is_paired.index[is_paired == so])) for so in (True, False))
        words = f"Paired, with the same deals or dice: {paired}. Unpaired: {others}."
    shown = table[table.measure.isin(measures) & table.series.map(is_paired)]
    return words if shown.paired.all() else f"{words} A quantile is not paired."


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
    ours = [*GAMES[table.game_name.iloc[0]].measures(), *RULED_ENDS]
    ours += list(table.measure[table.is_note.eq(True)]) if "is_note" in table else []
    return [name for name in table.measure.unique() if name not in ours]


def _scales(table: pd.DataFrame, names: Sequence[str], change: bool = False) -> dict[str, Scale]:
    rows = {row.measure: row for row in table.itertuples()}
    return {name: scale_of(shown_as(one_of("measure", name, rows)), change) for name in names}
