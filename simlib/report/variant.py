"""What the study says about a designer's own rules, beside the standard game."""

from functools import partial
from math import isnan

import pandas as pd

from simlib import charts
from simlib.charts.estimates import bar_panels
from simlib.charts.marks import Scale, scale_of
from simlib.core.inputs.checks import ORDINALS
from simlib.experiments.least_change import LEAST
from simlib.experiments.plan import PATIENCE
from simlib.experiments.variant import PLAYERS
from simlib.report.crocodile_hop import PAIRED, after_change
from simlib.report.sections import VARIANT, Answer, sections_on
from simlib.report.tables import NoAnswer, Tables, by_order, by_side, side
from simlib.report.words import (
    a,
    amount,
    cell,
    grid,
    kinds,
    percent,
    plain,
    portion,
    sentence,
    several,
    source,
)
from simlib.study.phrases import counted, kind_of
from simlib.study.wording import shown_as

section = sections_on(None, VARIANT)

_NAMES = {"standard": "The standard game", "variant": "The variant"}


def _is_race(t: Tables) -> bool:
    return bool(t.variant and t.variant.game == "summ_herum")


def _for_the_race(t: Tables) -> None:
    if not _is_race(t):
        raise NoAnswer("This question is only for Summ herum.")


@section("What does the variant change?")
def variant_change(t: Tables) -> Answer:
    if _is_race(t):
        old, new = (partial(t.row, "variant_measures", name, player="child") for name in _NAMES)
        change = t.row("variant_measures", "change", "minutes", player="child")
        unclear = "of unknown length" if isnan(change.value) else "not clearly longer or shorter"
        how = (unclear, "longer", "shorter")[side(change)]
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
        scales = {
            "minutes": Scale("Mean minutes"),
            "in_time": Scale(f"Over in {PATIENCE} minutes (%)", True),
            "captures": scale_of("captures"),
        }
    else:
        beginner, found, expert = (
            t.at("variant_measures", "change", "win", player=player) for player in PLAYERS["crocodile_hop"]
        )
        how = by_side(found, "easier", "harder", "not clearly easier or harder")
        finding = (
            f"The variant is {how}: a careful player wins {percent(found.second)} of games, against"
            f" {percent(found.first)}"
        )
        words = " ".join(
            f"{sentence(a(row.player))} goes from {percent(row.first)} to {percent(row.second)}."
            for row in (beginner, expert)
        )
        scales = {name: scale_of(name) for name in ("win", "perfect", "score")}
    changes = t("variant_measures", series="change").set_index(["player", "measure"])
    own = t("variant_measures", series="variant").set_index(["player", "measure"])
    table = after_change(changes)
    is_open = changes.value.isna()  # With no change to draw, the variant's own value or bound stands in.
    table.loc[is_open, ["value", "low", "high"]] = own[["value", "low", "high"]].reindex(changes.index)[
        is_open
    ]
    table = table[table.low.notna()].reset_index()
    table = table.assign(series=table.player, panel=table.measure)
    return Answer(
        finding,
        words,
        lambda title: bar_panels(table.assign(label=kinds(table)), title, scales, PAIRED, _NAMES["standard"]),
    )


@section("How do its games vary?")
def variant_spread(t: Tables) -> Answer:
    table = t("variant_spread")
    table = table.assign(series=table.series.map(_NAMES))
    if not _is_race(t):
        old, new = (t.at("variant_measures", name, "perfect", player="careful") for name in _NAMES)
        finding = (
            f"A careful player gets the full 10 points in {percent(new)} of games, against {percent(old)}"
        )
        return Answer(finding, "", lambda title: charts.scores(table, title=title))
    old, new = (t.row("variant_measures", name, "long_turns", player="child") for name in _NAMES)
    after, before = (amount(each, t.minutes(1)) for each in (new, old))
    finding = f"One children's game in twenty passes {after} minutes, against {before}"
    if isnan(new.value):
        finding = f"The turn limit stops {percent(float(new.unfinished))} of children's games"
    return Answer(
        finding, "", lambda title: charts.length(table, t.seconds_a_turn, limit=PATIENCE, title=title)
    )


@section("Is it as fair, and does care still pay?")
def variant_fairness(t: Tables) -> Answer:
    _for_the_race(t)
    table = t("variant_measures", player="child").query("series != 'change'")
    seats = [f"wins_{seat}" for seat in range(len(ORDINALS)) if f"wins_{seat}" in set(table.measure)]
    old, new = (
        max(
            (t.at("variant_measures", name, seat, player="child") for seat in seats),
            key=lambda row: row.value,
        )
        for name in _NAMES
    )
    care = [t.at("variant_care", name) for name in _NAMES]
    own = table.query("series == 'variant'")
    fair, nobody = own.value[own.measure.isin(seats)].mean(), own.value[own.measure == "ended"].sum()
    usual = "" if percent(fair) == percent(1 / len(seats)) else f", against {percent(1 / len(seats))}"
    if nobody:
        finding = f"A house rule ends {percent(float(nobody))} of children's games with no winner"
    else:
        finding = by_order(
            new,
            old,
            "The variant is less fair to children",
            "The variant is fairer to children",
            "The variant is not clearly more or less fair to children",
        )
    return Answer(
        finding,
        f"The luckiest place at the table wins {percent(new)} of games, against {percent(old)}, where a fair"
        f" share is {percent(fair)}{usual}. One careful player among {several('child')} wins"
        f" {percent(care[1])}, against {percent(care[0])}.",
        lambda title: charts.seats(table.assign(series=table.series.map(_NAMES)), title=title),
    )


@section("Does it hold on other plausible boards?")
def variant_boards(t: Tables) -> Answer:
    _for_the_race(t)
    table = (
        t("variant_boards").query("series != 'left out'").sort_values("value", ascending=False, kind="stable")
    )
    faults = t("variant_boards", series="left out")
    left_out = "".join(
        f"\n\nThe variant cannot be played on {counted(len(faults), 'board')}, which we left out:"
        f" {plain('; '.join(faults.board))}. On the first, the fault is: {plain(first.fault)}"
        for first in faults.head(1).itertuples()
    )
    if not table.in_family.any():
        raise NoAnswer(f"This has no answer.{left_out}")
    old, new = (t("variant_boards", series=name, in_family=True).value for name in _NAMES)
    if new.isna().any() or old.isna().any():
        raise NoAnswer(f"This has no answer, since the turn limit stops games within {PATIENCE} minutes.")
    met = [(shares >= LEAST["in_time"]).sum() or "none" for shares in (new, old)]
    drawn = table.assign(label=table.board, panel=table.series.map(_NAMES), mark=LEAST["in_time"])
    return Answer(
        f"Children finish nine games in ten in time on {met[0]} of {len(new)} plausible boards, against"
        f" {met[1]}" + (f", with {len(faults)} more left out" if len(faults) else ""),
        f"On the slowest board {percent(new.min())} of the variant's games end within {PATIENCE} minutes."
        + left_out,
        lambda title: bar_panels(
            drawn, title, Scale(f"Over in {PATIENCE} minutes (%)", True), mark="Nine games in ten"
        ),
    )


@section("Every measure, side by side", figure=False)
def variant_scorecard(t: Tables) -> Answer:
    table: pd.DataFrame = t("variant_measures")
    parts = []
    for player, measures in table.groupby("player", sort=False):
        rows = []
        for _, found in measures.groupby("measure", sort=False):
            label, is_share = shown_as(next(found.itertuples()))
            cells = {row.series: cell(row, is_share, row.series == "change") for row in found.itertuples()}
            rows.append([label, *(cells.get(name, "") for name in (*_NAMES, "change"))])
        parts.append(
            grid(
                [sentence(kind_of(player)), *_NAMES.values(), "Change, in percentage points for a share"],
                rows,
            )
        )
    return Answer("", "\n\n".join([*parts, source(table)]))
