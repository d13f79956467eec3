"""Whether a variant of Summ herum is as fair, and still rewards care."""

import pandas as pd

from simlib import charts
from simlib import summ_herum as summ
from simlib.batch.chunks import Batch
from simlib.core.inputs.checks import ORDINALS
from simlib.experiments import Plan, Skipped, experiment, stacked
from simlib.experiments.summ_herum import play_against, share
from simlib.report.questions import Answer, question
from simlib.report.tables import Tables
from simlib.report.variant.change import variant_measures
from simlib.report.variant.noise import clearly_apart
from simlib.report.variant.pair import GAMES, SIDES, USES, check_is_race, pair_of, side_names
from simlib.report.words import percent, several
from simlib.study.summary import row, tidy


@experiment(*USES)
def variant_care(plan: Plan) -> pd.DataFrame:
    """The wins of one careful player among children."""
    tables = []
    for name, rules in pair_of(plan).items():
        if not isinstance(rules, summ.Rules):
            raise Skipped("a solitaire has no rivals")
        won, caveats = play_against(plan, rules, "careful", "child", GAMES)
        seats = ["careful", *[plan.player("child")] * (rules.players - 1)]
        setup = Batch.of(rules, seats, plan.seed).setup(len(won)) | caveats
        tables.append(tidy([row(share(won), series=name, measure="care")], setup))
    return stacked(tables)


@question("variant_fairness", "Is it as fair, and does care still pay?")
def fairness_and_care(t: Tables) -> Answer:
    check_is_race(t)
    table = t(variant_measures, player="child").query("series != 'change'")
    seats = [f"wins_{seat}" for seat in range(len(ORDINALS)) if f"wins_{seat}" in set(table.measure)]
    old, new = (
        max((t.at(variant_measures, name, seat, player="child") for seat in seats), key=lambda row: row.value)
        for name in SIDES
    )
    care = [t.at(variant_care, name) for name in SIDES]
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
    return Answer(
        finding,
        f"The luckiest place at the table wins {percent(new)} of games, against {percent(old)}, where a fair"
        f" share is {percent(fair)}{usual}. One careful player among {several('child')} wins"
        f" {percent(care[1])}, {for_care}.",
        lambda title: charts.seats(table.assign(series=table.series.map(side_names(t))), title=title),
    )
