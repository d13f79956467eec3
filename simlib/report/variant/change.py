"""What a designer's own rules change, beside the game that they are compared with."""

from functools import partial
from math import isfinite, isnan

import pandas as pd

from simlib import charts, study
from simlib import summ_herum as summ
from simlib.charts.scales import Scale, scale_of
from simlib.core.game.game import game_of
from simlib.experiments import PATIENCE, Plan, experiment, stack_tables
from simlib.report.figures import IN_TIME, PAIRED_NOTE, after_change, bar_chart
from simlib.report.markdown import markdown_table
from simlib.report.sections import SectionAnswer, section
from simlib.report.tables import Tables
from simlib.report.variant.noise import beyond_noise, clearly_apart
from simlib.report.variant.pair import (
    PLAYERS,
    SIDES,
    USES,
    is_race,
    other_side,
    play_both,
    random_answers,
    side_names,
    timed_measures,
)
from simlib.report.words import (
    capitalize,
    describe_sample,
    format_amount,
    format_cell,
    kind_labels,
    kind_with_article,
    percent,
    percent_or_bounds,
    with_unit,
)
from simlib.study.phrases import player_kind
from simlib.study.wording import display_of


@experiment(*USES)
def variant_measures(plan: Plan) -> pd.DataFrame:
    """Measure both games with each `player`. The series "change" is the variant minus the other game."""
    tables = []
    for name in PLAYERS[game_of(plan.rules).name]:
        batches, measures = play_both(plan, name), timed_measures(plan)
        change = study.effects(batches, measures=measures).assign(series="change")
        tables.append(stack_tables([study.measured(batches, measures=measures), change]).assign(player=name))
    return stack_tables(tables).drop(columns="paired")


@section("variant_change", "What does the variant change?")
def what_changes(tables: Tables) -> SectionAnswer:
    if is_race(tables):
        old, new = (partial(tables.row, variant_measures, name, player="child") for name in SIDES)
        change = tables.row(variant_measures, "change", "minutes", player="child")
        unclear = "of unknown length" if isnan(change.value) else "not clearly longer or shorter"
        how = (unclear, "longer", "shorter")[beyond_noise(change)]
        finding = (
            f"The variant is {how}: children need "
            f"{with_unit(format_amount(new('minutes')), 'minute')} on average,"
            f" against {format_amount(old('minutes'))}"
        )
        captures = with_unit(format_amount(new("captures")), "bee")
        pace = with_unit(f"{tables.seconds_a_turn:g}", "second")
        words = (
            f"They finish within {PATIENCE} minutes in {percent_or_bounds(new('in_time'))} of games, against"
            f" {percent_or_bounds(old('in_time'))}. The frog catches {captures} a game, against"
            f" {format_amount(old('captures'))}. Both the {pace} a turn and the {PATIENCE}"
            " minutes are our assumptions."
        )
        stopped = [
            f"{percent(share)} of their games in {name}"
            for name, side in (("the variant", new), (other_side(tables), old))
            if (share := float(side("unfinished").value))
        ]
        if stopped:
            words += (
                f" The turn limit stops {', and '.join(stopped)}. The figures are for games that are played"
                " to the end, so some are only bounds."
            )
        scales = {"minutes": Scale("Mean minutes"), "in_time": IN_TIME, "captures": scale_of("captures")}
    else:
        beginner, found, expert = (
            tables.usable_row(variant_measures, "change", "win", player=player)
            for player in PLAYERS["crocodile_hop"]
        )
        how = ("not clearly easier or harder", "easier", "harder")[beyond_noise(found)]
        finding = (
            f"The variant is {how}: a careful player wins {percent(found.second)} of games, against"
            f" {percent(found.first)}"
        )
        words = " ".join(
            f"{capitalize(kind_with_article(row.player))} goes from "
            f"{percent(row.first)} to {percent(row.second)}."
            if beyond_noise(row)
            else f"For {kind_with_article(row.player)} there is no clear change."
            for row in (beginner, expert)
        )
        scales = {name: scale_of(name) for name in ("win", "perfect", "score")}
    changes = tables(variant_measures, series="change").set_index(["player", "measure"])
    own = tables(variant_measures, series="variant").set_index(["player", "measure"])
    table = after_change(changes)
    is_open = changes.value.isna()  # With no change to draw, the variant's own value or bound stands in.
    table.loc[is_open, ["value", "low", "high"]] = own[["value", "low", "high"]].reindex(changes.index)[
        is_open
    ]
    table = table[table.low.notna()].reset_index()
    table = table.assign(series=table.player, panel=table.measure)
    figure = bar_chart(
        table.assign(label=kind_labels(table)), scales, PAIRED_NOTE, side_names(tables)["standard"]
    )
    return SectionAnswer(finding, words, figure)


@experiment(*USES)
def variant_spread(plan: Plan) -> pd.DataFrame:
    """Tally the lengths of children's games, or the scores of a careful player."""
    if isinstance(plan.rules, summ.Rules):
        return study.lengths(play_both(plan, "child"))
    return study.score_shares(play_both(plan, "careful"))


@section("variant_spread", "How do its games vary?")
def spread(tables: Tables) -> SectionAnswer:
    table = tables(variant_spread)
    table = table.assign(series=table.series.map(side_names(tables)))
    if not is_race(tables):
        old, new = (tables.usable_row(variant_measures, name, "perfect", player="careful") for name in SIDES)
        finding = (
            f"A careful player gets the full 10 points in {percent(new)} of games, against {percent(old)}"
        )
        if not beyond_noise(tables.row(variant_measures, "change", "perfect", player="careful")):
            finding = f"A careful player's share of perfect games, {percent(new)}, does not clearly change"
        return SectionAnswer(finding, "", lambda title: charts.scores(table, title=title))
    old, new = (tables.row(variant_measures, name, "long_turns", player="child") for name in SIDES)
    after, before = (format_amount(each, tables.minutes(1)) for each in (new, old))
    finding = f"One children's game in twenty passes {with_unit(after, 'minute')}"
    if clearly_apart(new, old):
        finding += f", against {before}"
    elif isfinite(new.high + old.high):
        finding += ", which is no clear change"
    else:
        finding += ", but these games cannot tell whether that is a change"
    if isnan(new.value):
        finding = f"The turn limit stops {percent(float(new.unfinished))} of children's games"
    return SectionAnswer(
        finding, "", lambda title: charts.length(table, tables.seconds_a_turn, limit=PATIENCE, title=title)
    )


@section("variant_scorecard", "Every measure, side by side", figure=False)
def every_measure(tables: Tables) -> SectionAnswer:
    table: pd.DataFrame = tables(variant_measures)
    parts = []
    for player, measures in table.groupby("player", sort=False):
        rows = []
        for _, found in measures.groupby("measure", sort=False):
            label, is_share = display_of(next(found.itertuples()))
            cells = {
                row.series: format_cell(row, is_share, row.series == "change") for row in found.itertuples()
            }
            rows.append([label, *(cells.get(name, "") for name in (*SIDES, "change"))])
        head = [
            capitalize(player_kind(player)),
            *side_names(tables).values(),
            "Change, in percentage points for a share",
        ]
        parts.append(markdown_table(head, rows))
    return SectionAnswer(
        "", "\n\n".join(filter(None, [*parts, describe_sample(table), random_answers(table)]))
    )
