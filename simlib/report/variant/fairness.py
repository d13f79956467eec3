"""Whether a variant of Summ herum is as fair, and still rewards care."""

import pandas as pd

from simlib import charts
from simlib import summ_herum as summ
from simlib.batch.batch import Batch
from simlib.core.inputs.checks import ORDINALS
from simlib.experiments import ExperimentSkipped, Plan, experiment, stack_tables
from simlib.experiments.summ_herum import estimate_share, play_against
from simlib.report.sections import SectionAnswer, section
from simlib.report.tables import Tables
from simlib.report.variant.change import variant_measures
from simlib.report.variant.noise import clearly_apart
from simlib.report.variant.pair import GAMES, SIDES, USES, check_is_race, pair_of, side_names
from simlib.report.words import kind_plural, percent
from simlib.study.tallies import tidy_row, tidy_table


@experiment(*USES)
def variant_care(plan: Plan) -> pd.DataFrame:
    """Count the wins of one careful player among children."""
    tables = []
    for name, rules in pair_of(plan).items():
        if not isinstance(rules, summ.Rules):
            raise ExperimentSkipped("a solitaire has no rivals")
        won, caveats = play_against(plan, rules, "careful", "child", GAMES)
        seats = ["careful", *[plan.player("child")] * (rules.players - 1)]
        setup = Batch.of(rules, seats, plan.seed).setup(len(won)) | caveats
        tables.append(tidy_table([tidy_row(estimate_share(won), series=name, measure="care")], setup))
    return stack_tables(tables)


@section("variant_fairness", "Is it as fair, and does care still pay?")
def fairness_and_care(tables: Tables) -> SectionAnswer:
    check_is_race(tables)
    table = tables(variant_measures, player="child").query("series != 'change'")
    seats = [f"wins_{seat}" for seat in range(len(ORDINALS)) if f"wins_{seat}" in set(table.measure)]
    old, new = (
        max(
            (tables.usable_row(variant_measures, name, seat, player="child") for seat in seats),
            key=lambda row: row.value,
        )
        for name in SIDES
    )
    care = [tables.usable_row(variant_care, name) for name in SIDES]
    own = table.query("series == 'variant'")
    fair, nobody = own.value[own.measure.isin(seats)].mean(), own.value[own.measure == "ended"].sum()
    usual = "" if percent(fair) == percent(1 / len(seats)) else f", against {percent(1 / len(seats))}"
    if nobody:
        finding = f"A house rule ends {percent(float(nobody))} of children's games with no winner"
    else:
        how = ("not clearly more or less fair", "less fair", "fairer")[clearly_apart(new, old)]
        finding = f"The variant is {how} to children"
    for_care = (
        f"against {percent(care[0])}" if clearly_apart(care[1], care[0]) else "which is no clear change"
    )
    return SectionAnswer(
        finding,
        f"The luckiest place at the table wins {percent(new)} of games, against {percent(old)}, where a fair"
        f" share is {percent(fair)}{usual}. One careful player among {kind_plural('child')} wins"
        f" {percent(care[1])}, {for_care}.",
        lambda title: charts.seats(table.assign(series=table.series.map(side_names(tables))), title=title),
    )
