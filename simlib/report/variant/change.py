"""What a designer's own rules change, beside the standard game."""

from functools import partial
from math import isfinite, isnan

import pandas as pd

from simlib import charts, study
from simlib import summ_herum as summ
from simlib.charts.marks import Scale, scale_of
from simlib.core.game.game import game_of
from simlib.experiments import PATIENCE, Plan, experiment, stacked
from simlib.report.figures import IN_TIME, PAIRED, after_change, bars
from simlib.report.questions import Answer, question
from simlib.report.tables import Tables
from simlib.report.variant.noise import beyond_noise, clearly_apart
from simlib.report.variant.pair import NAMES, PLAYERS, USES, is_race, play_both, timed_measures
from simlib.report.words import a, amount, cell, grid, kinds, percent, portion, sentence, source
from simlib.study.phrases import kind_of
from simlib.study.wording import shown_as


@experiment(*USES)
def variant_measures(plan: Plan) -> pd.DataFrame:
    """For each `player`: both games' measures, and in the series "change" the variant minus the standard."""
    tables = []
    for name in PLAYERS[game_of(plan.rules).name]:
        batches, measures = play_both(plan, name), timed_measures(plan)
        change = study.effects(batches, measures=measures).assign(series="change")
        tables.append(stacked([study.measured(batches, measures=measures), change]).assign(player=name))
    return stacked(tables).drop(columns="paired")


@question("variant_change", "What does the variant change?")
def what_changes(t: Tables) -> Answer:
    if is_race(t):
        old, new = (partial(t.row, variant_measures, name, player="child") for name in NAMES)
        change = t.row(variant_measures, "change", "minutes", player="child")
        unclear = "of unknown length" if isnan(change.value) else "not clearly longer or shorter"
        how = (unclear, "longer", "shorter")[beyond_noise(change)]
        finding = (
            f"The variant is {how}: children need {amount(new('minutes'))} minutes on average, against"
            f" {amount(old('minutes'))}"
        )
        stopped = float(new("unfinished").value)
        words = (
            f"They finish within {PATIENCE} minutes in {portion(new('in_time'))} of games, against"
            f" {portion(old('in_time'))}. The frog catches {amount(new('captures'))} bees a game, against"
            f" {amount(old('captures'))}. Both the {t.seconds_a_turn:g} seconds a turn and the {PATIENCE}"
            " minutes are our assumptions."
        )
        if stopped:
            words += (
                f" The turn limit stops {percent(stopped)} of their games in the variant. The figures are for"
                " games that are played to the end, so some are only bounds."
            )
        scales = {"minutes": Scale("Mean minutes"), "in_time": IN_TIME, "captures": scale_of("captures")}
    else:
        beginner, found, expert = (
            t.at(variant_measures, "change", "win", player=player) for player in PLAYERS["crocodile_hop"]
        )
        how = ("not clearly easier or harder", "easier", "harder")[beyond_noise(found)]
        finding = (
            f"The variant is {how}: a careful player wins {percent(found.second)} of games, against"
            f" {percent(found.first)}"
        )
        words = " ".join(
            f"{sentence(a(row.player))} goes from {percent(row.first)} to {percent(row.second)}."
            if beyond_noise(row)
            else f"For {a(row.player)} there is no clear change."
            for row in (beginner, expert)
        )
        scales = {name: scale_of(name) for name in ("win", "perfect", "score")}
    changes = t(variant_measures, series="change").set_index(["player", "measure"])
    own = t(variant_measures, series="variant").set_index(["player", "measure"])
    table = after_change(changes)
    is_open = changes.value.isna()  # With no change to draw, the variant's own value or bound stands in.
    table.loc[is_open, ["value", "low", "high"]] = own[["value", "low", "high"]].reindex(changes.index)[
        is_open
    ]
    table = table[table.low.notna()].reset_index()
    table = table.assign(series=table.player, panel=table.measure)
    return Answer(finding, words, bars(table.assign(label=kinds(table)), scales, PAIRED, NAMES["standard"]))


@experiment(*USES)
def variant_spread(plan: Plan) -> pd.DataFrame:
    """The children's lengths, or the careful player's scores."""
    if isinstance(plan.rules, summ.Rules):
        return study.lengths(play_both(plan, "child"))
    return study.score_shares(play_both(plan, "careful"))


@question("variant_spread", "How do its games vary?")
def spread(t: Tables) -> Answer:
    table = t(variant_spread)
    table = table.assign(series=table.series.map(NAMES))
    if not is_race(t):
        old, new = (t.at(variant_measures, name, "perfect", player="careful") for name in NAMES)
        finding = (
            f"A careful player gets the full 10 points in {percent(new)} of games, against {percent(old)}"
        )
        if not beyond_noise(t.row(variant_measures, "change", "perfect", player="careful")):
            finding = f"A careful player's share of perfect games, {percent(new)}, does not clearly change"
        return Answer(finding, "", lambda title: charts.scores(table, title=title))
    old, new = (t.row(variant_measures, name, "long_turns", player="child") for name in NAMES)
    after, before = (amount(each, t.minutes(1)) for each in (new, old))
    finding = f"One children's game in twenty passes {after} minutes"
    if clearly_apart(new, old):
        finding += f", against {before}"
    elif isfinite(new.high + old.high):
        finding += ", which is no clear change"
    else:
        finding += ", but these games cannot tell whether that is a change"
    if isnan(new.value):
        finding = f"The turn limit stops {percent(float(new.unfinished))} of children's games"
    return Answer(
        finding, "", lambda title: charts.length(table, t.seconds_a_turn, limit=PATIENCE, title=title)
    )


@question("variant_scorecard", "Every measure, side by side", figure=False)
def every_measure(t: Tables) -> Answer:
    table: pd.DataFrame = t(variant_measures)
    parts = []
    for player, measures in table.groupby("player", sort=False):
        rows = []
        for _, found in measures.groupby("measure", sort=False):
            label, is_share = shown_as(next(found.itertuples()))
            cells = {row.series: cell(row, is_share, row.series == "change") for row in found.itertuples()}
            rows.append([label, *(cells.get(name, "") for name in (*NAMES, "change"))])
        parts.append(
            grid(
                [sentence(kind_of(player)), *NAMES.values(), "Change, in percentage points for a share"], rows
            )
        )
    return Answer("", "\n\n".join([*parts, source(table)]))
