"""Charts of one batch or a few. Each takes the table of the `simlib.study` function that it names."""

import json
from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from simlib.charts.page import Chart, add_legend, draws_table_from, new_page
from simlib.charts.panels import add_column_panels, bar_panels, dot_panels
from simlib.charts.plots import REFERENCE_LINE, draw_lines
from simlib.charts.scales import Scale, scale_of
from simlib.charts.text import format_quantity, series_name, with_minus_signs
from simlib.core.inputs.checks import ORDINALS, check_positive, look_up_choice
from simlib.core.measures.measure import ENDED, HOUSE_FLAGS, SHARED, UNFINISHED
from simlib.crocodile_hop.rules import PERFECT, VERDICTS, Rules
from simlib.games import GAMES
from simlib.study.wording import display_of, worded

_SHARE_OF_GAMES = Scale("Share of games (%)", percent=True)

# These are shown if the user names no measures, and has none of their own.
_HEADLINE_MEASURES = {
    "crocodile_hop": ("score", "win", "perfect"),
    "summ_herum": ("turns", "capture_rate", "wins_0"),
}


def _page_for_columns(table: pd.DataFrame, title: str, across: int, panel_height: float) -> Chart:
    """Return a page that is long enough for a panel for each series, with `across` panels in a row."""
    down = ceil(table.series.nunique() / across)
    return new_page(table, title, 0.3 + panel_height * down)


# Crocodile Hop


@draws_table_from("study.score_shares", "score", "series", "value")
def scores(table: pd.DataFrame, *, title: str = "Crocodile Hop: how often each score is reached") -> Chart:
    """Draw the share of games that end on each score, from the table of `study.score_shares`."""
    if table.score.nunique() > 13:  # A bonus has spread the scores out, so each panel needs the whole width.
        across = 1
    elif table.series.nunique() == 4:
        across = 2
    else:
        across = 3
    figure = _page_for_columns(table, title, across, panel_height=1.9)
    add_column_panels(figure, table, "score", "Final score", _SHARE_OF_GAMES, across)
    return figure


@draws_table_from("study.verdict_shares", "verdict", "series", "value")
def verdicts(
    table: pd.DataFrame, *, title: str = "Crocodile Hop: how often each of the rulebook's verdicts is earned"
) -> Chart:
    """Draw the share of games that earn each verdict, from the table of `study.verdict_shares`."""
    score_ranges = [
        _score_range(verdict, rules_as_json)
        for verdict, rules_as_json in zip(table.verdict, table.rules, strict=True)
    ]
    rows = table.assign(verdict=table.verdict.astype(str) + "\n" + score_ranges)
    figure = _page_for_columns(table, title, across=3, panel_height=1.9)
    add_column_panels(figure, rows, "verdict", "Verdict, and its score", _SHARE_OF_GAMES, across=3)
    return figure


def _score_range(verdict: str, rules_as_json: str) -> str:
    """Return the scores that earn a verdict, in such words as "0 to 6"."""
    rules = Rules.from_dict(json.loads(rules_as_json))
    if rules.house:  # A typed rule may give a bonus, so there is no lowest or highest score.
        win = rules.points_to_win
        ranges = [f"≤ {win - 3}", str(win - 2), str(win - 1), f"≥ {win}", f"≥ {win},\n4 frogs"]
        return with_minus_signs(ranges[VERDICTS.index(verdict)])

    earning_scores = [score for score in range(PERFECT + 1) if rules.verdict(score) == verdict]
    if not earning_scores:
        return "none"
    if len(earning_scores) == 1:
        return str(earning_scores[0])
    return f"{earning_scores[0]} to {earning_scores[-1]}"


@draws_table_from("study.frog_fates", "frog", "cause", "series", "value")
def fates(table: pd.DataFrame, *, title: str = "Crocodile Hop: which frogs are lost, and how") -> Chart:
    """Draw how often each frog is eaten or falls in the water, from the table of `study.frog_fates`."""
    causes = table.cause.map({"eaten": "eaten", "water": "in the water"})
    labels = table.frog.astype(str) + " frog " + causes.astype(str)
    rows = table.assign(label=labels, panel=table.series.map(series_name))
    figure = bar_panels(rows.sort_values("cause", kind="stable"), title, _SHARE_OF_GAMES)
    figure.table = table
    return figure


@draws_table_from("study.losses_by_turn", "turn", "series", "value")
def losses(table: pd.DataFrame, *, title: str = "Crocodile Hop: the turns in which frogs are lost") -> Chart:
    """Draw how many frogs are lost in each turn, from the table of `study.losses_by_turn`."""
    scale = Scale("Frogs lost in 100 games", percent=True)
    figure = _page_for_columns(table, title, across=1, panel_height=1.35)
    add_column_panels(figure, table, "turn", "Turn", scale, across=1)

    # Every panel spans the turns of the longest game, so that their turns line up.
    first_turn = table.turn.min()
    last_turn = table.turn.max()
    turns = range(first_turn, last_turn + 1)
    for axes in figure.axes:
        axes.set_xticks(turns, [str(turn) for turn in turns])
        axes.set_xlim(first_turn - 0.7, last_turn + 0.7)
    return figure


# Summ herum


@draws_table_from("study.capture_counts", "fewest", "series", "value")
def captures(table: pd.DataFrame, *, title: str = "Summ herum: how often the frog captures a bee") -> Chart:
    """Draw how many captures the games have, from the table of `study.capture_counts`."""
    panel_titles = {
        series: _captures_title(series, rows) for series, rows in table.groupby("series", sort=False)
    }
    bands = table[table.measure == "band"]
    band_names = [_band_name(fewest, most) for fewest, most in zip(bands.fewest, bands.most, strict=True)]
    bands = bands.assign(series=bands.series.map(panel_titles), band=band_names)
    figure = _page_for_columns(table, title, across=1, panel_height=1.35)
    add_column_panels(figure, bands, "band", "Captures in a game", _SHARE_OF_GAMES, across=1)
    return figure


def _captures_title(series: object, rows: pd.DataFrame) -> str:
    """Return a panel's title, which sums up the captures of one series."""
    by_measure = rows.set_index("measure")
    mean_captures = worded(by_measure.loc["captures"])
    capture_rate = worded(by_measure.loc["capture_rate"], percent=True)
    title = f"{series}: {mean_captures} a game, on {capture_rate} of waking rolls"
    if by_measure.value[UNFINISHED]:
        title += f"; {worded(by_measure.loc[UNFINISHED], percent=True)} of games unfinished"
    return title


def _band_name(fewest: float, most: float) -> str:
    """Return the name of a range of counts, such as "3", "4–7" or "8+"."""
    if np.isinf(most):
        return f"{fewest:.0f}+"
    if fewest == most:
        return f"{fewest:.0f}"
    return f"{fewest:.0f}–{most:.0f}"


@draws_table_from("study.lengths", "turns", "series", "value")
def length(
    table: pd.DataFrame,
    seconds_a_turn: float = 10,
    *,
    limit: float | None = None,
    title: str = "Summ herum: how long a game lasts",
) -> Chart:
    """Draw the share of games that are still going after each turn, from the table of `study.lengths`.

    The upper axis gives minutes, at `seconds_a_turn`. `limit` is a number of minutes at which to draw a line.
    """
    minutes_a_turn = check_positive("seconds_a_turn", seconds_a_turn) / 60
    figure = new_page(table, title, 4.1)
    axes = figure.subplots()
    scale = Scale("Games still going (%)", percent=True)
    handles = draw_lines(axes, table, "turns", "Turns, of all players together", scale)
    if limit is not None:
        limit = check_positive("limit", limit)
        handles[format_quantity(limit, "minute")] = axes.axvline(limit / minutes_a_turn, **REFERENCE_LINE)
    add_legend(figure, handles)
    axes.margins(x=0)

    conversions: Any = (lambda turns: turns * minutes_a_turn, lambda minutes: minutes / minutes_a_turn)
    minutes_axis = axes.secondary_xaxis("top", functions=conversions)
    minutes_axis.set_xlabel(f"Minutes, at {format_quantity(seconds_a_turn, 'second')} a turn")
    return figure


@draws_table_from("study.measured", "measure", "series", "value", game="summ_herum")
def seats(table: pd.DataFrame, *, title: str = "Summ herum: who wins, by the order of play") -> Chart:
    """Draw each seat's share of the wins, from the table of `study.measured`."""
    if "paired" in table:
        raise ValueError("charts.seats draws a table from study.measured, not the changes of study.effects")
    seat_labels = {f"wins_{seat}": f"{ordinal} player" for seat, ordinal in enumerate(ORDINALS)}
    ending_labels = {UNFINISHED: "unfinished", ENDED: "nobody, by a house rule", SHARED: "a shared win"}
    labels = seat_labels | ending_labels

    is_seat = table.measure.isin(list(seat_labels))
    has_ending_occurred = table.measure.isin(list(ending_labels)) & (table.value > 0)
    # The mean of the seats' shares leaves out the games that nobody won.
    fair_share = table.value.where(is_seat).groupby(table.series).transform("mean")
    rows = table.assign(
        label=table.measure.map(labels), panel=table.series.map(series_name), mark=fair_share.where(is_seat)
    )
    rows = rows[is_seat | has_ending_occurred]
    measure_order = list(labels)
    rows = rows.sort_values("measure", key=lambda measures: measures.map(measure_order.index), kind="stable")

    remark = ""
    if (rows.measure == SHARED).any():
        remark = "A shared win counts in full for each of its winners."
    reference_name = "A fair share"
    if rows.measure.isin([UNFINISHED, ENDED]).any():
        reference_name += " of the games that were won"
    figure = bar_panels(rows, title, _SHARE_OF_GAMES, remark, reference_name)
    figure.table = table
    return figure


# Either game


@draws_table_from("study.measured", "measure", "series", "value")
def side_by_side(table: pd.DataFrame, *measures: str, title: str = "the set-ups side by side") -> Chart:
    """Draw a row for each set-up and a panel for each measure, from the table of `study.measured`.

    If you name no measures, it shows your own if the table has any, or else three of the game's.
    """
    if "paired" in table:
        raise ValueError("charts.side_by_side draws a table from study.measured, not one from study.effects")
    game = GAMES[table.game_name.iloc[0]]
    scales = _scales_by_measure(table, measures or _default_measures(table))
    return dot_panels(table, f"{game.title}: {title}", scales)


@draws_table_from("study.effects", "paired", "series", "value")
def changes(table: pd.DataFrame, title: str = "what the second set-up changes") -> Chart:
    """Draw how each set-up changes some measures, from the table of `study.effects`.

    It shows your own measures if the table has any, or else three of the game's.
    """
    game = GAMES[table.game_name.iloc[0]]
    measures = _default_measures(table)
    remark = _describe_pairing(table, measures)
    if "against" in table:
        baselines = " and ".join(str(baseline) for baseline in table.against.unique())
        remark = f"Each change is from: {baselines}. {remark}"
    scales = _scales_by_measure(table, measures, change=True)
    figure = dot_panels(table, f"{game.title}: {title}", scales, remark)

    for axes, measure in zip(figure.axes, measures, strict=True):
        rows = table[table.measure == measure]
        if len(rows) == 1:
            axes.set_title(_before_and_after(rows.iloc[0], scales[measure]))
    return figure


def _before_and_after(change: pd.Series, scale: Scale) -> str:
    """Return such words as "44.0% → 51.2%"."""
    number_format = ".1%" if scale.percent else ",.2f"
    values = (change["first"], change["second"])
    return " → ".join("unknown" if np.isnan(value) else format(value, number_format) for value in values)


def _describe_pairing(table: pd.DataFrame, measures: Sequence[str]) -> str:
    """Return sentences that say which series were compared on the same luck."""
    is_series_paired = table.groupby("series", sort=False).paired.any()
    if not is_series_paired.any():
        return "Unpaired."
    if is_series_paired.all():
        text = "Paired: the same deals or dice."
    else:
        paired = ", ".join(map(str, is_series_paired.index[is_series_paired]))
        unpaired = ", ".join(map(str, is_series_paired.index[~is_series_paired]))
        text = f"Paired, with the same deals or dice: {paired}. Unpaired: {unpaired}."

    rows_of_paired_series = table[table.measure.isin(measures) & table.series.map(is_series_paired)]
    if not rows_of_paired_series.paired.all():
        text += " A quantile is not paired."
    return text


def _default_measures(table: pd.DataFrame) -> Sequence[str]:
    """Return the user's own measures in a table or, if it has none, the game's headline measures."""
    game_name = table.game_name.iloc[0]
    standard_measures = [*GAMES[game_name].measures(), *HOUSE_FLAGS]
    if "is_note" in table:  # A typed rule's notes are measured without being asked for.
        standard_measures += list(table.measure[table.is_note.eq(True)])
    users_measures = [name for name in table.measure.unique() if name not in standard_measures]
    return users_measures or _HEADLINE_MEASURES[game_name]


def _scales_by_measure(
    table: pd.DataFrame, measures: Sequence[str], change: bool = False
) -> dict[str, Scale]:
    """Return the scale for each of these measures, and refuse one that the table lacks."""
    row_by_measure = {row.measure: row for row in table.itertuples()}
    scales = {}
    for measure in measures:
        row = look_up_choice("measure", measure, row_by_measure)
        scales[measure] = scale_of(display_of(row), change)
    return scales
