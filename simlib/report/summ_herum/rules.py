"""What the rulebook's variant and other changes of rule do to Summ herum."""

from typing import Any

import pandas as pd

from simlib.charts.scales import Scale, scale_of
from simlib.core.measures.intervals import paired_share
from simlib.design.changes import redesigned
from simlib.design.labels import describe_changes
from simlib.experiments import Plan, experiment, stack_tables
from simlib.experiments.summ_herum import (
    GAMES,
    LADDER,
    SIMPLE_STRATEGIES,
    play_ladder,
    table_of_rows,
    wins_against,
)
from simlib.report.figures import PAIRED_NOTE, RULEBOOK, after_change, bar_chart
from simlib.report.markdown import bullets_by_group
from simlib.report.rows import CUT_OFF_MESSAGE, NoAnswer, side_of_line, usable_rows, words_by_side
from simlib.report.sections import SectionAnswer, section
from simlib.report.summ_herum.measures import check_games_end
from simlib.report.tables import Tables
from simlib.report.words import capitalize, change_labels, format_number, kind_labels, kind_plural, percent
from simlib.study import tallies
from simlib.study.tallies import tidy_row
from simlib.summ_herum import Rules
from simlib.summ_herum.rules import ORDINARY_DIE

_TURNS = Scale("Turns a game, on average")


@experiment("board", "slip")
def race_experienced(plan: Plan) -> pd.DataFrame:
    """Measure the experienced variant's effects. The measure "skill" is the wins against three runners."""
    variant = plan.race_rules(experienced=True)
    tables = []
    for strategy, standard_games in play_ladder(plan).items():
        variant_games = plan.play(variant, strategy, GAMES)
        tables.append(tallies.effects({"standard": standard_games, strategy: variant_games}))
        if strategy in ("careful", "expert"):
            tables.append(_measure_effect_on_skill(plan, variant, strategy))
    return stack_tables(tables)


def _measure_effect_on_skill(plan: Plan, variant: Rules, strategy: str) -> pd.DataFrame:
    before = wins_against(plan, plan.race_rules(), strategy, "runner", GAMES)
    after = wins_against(plan, variant, strategy, "runner", GAMES)
    change = paired_share(after.astype(int) - before)
    effect = tidy_row(
        change, series=strategy, measure="skill", first=before.mean(), second=after.mean(), paired=True
    )
    return table_of_rows(plan, variant, [strategy, "runner", "runner", "runner"], len(after), effect)


@section("race_experienced", "What does the experienced variant change?")
def experienced_variant(tables: Tables) -> SectionAnswer:
    check_games_end(tables)
    turns = tables.usable_row(race_experienced, "runner", "turns")
    captures = tables.usable_row(race_experienced, "runner", "captures")
    skill = tables.usable_row(race_experienced, "careful", "skill")
    how_long = words_by_side(turns, "longer", "shorter", "about as long")
    how_many = words_by_side(captures, "more", "fewer", "about as many")

    values = after_change(usable_rows(tables(race_experienced)))
    bars = values.assign(label=kind_labels(values), panel=values.measure)
    scales = {
        "turns": _TURNS,
        "captures": scale_of("captures"),
        "skill": Scale("Wins against three racers (%)", percent=True),
    }
    return SectionAnswer(
        f"The experienced variant is {how_long}, with {how_many} captures",
        "In this variant of the rulebook's, a player rolls both dice and then chooses whether the bee or the"
        f" frog moves first. On average, four racers' games go from {format_number(turns.first)} turns to"
        f" {format_number(turns.second)}, and from {format_number(captures.first)} captures to"
        f" {format_number(captures.second)}. A careful player among racers wins {percent(skill.second)} of"
        f" games, against {percent(skill.first)} in the standard game.",
        bar_chart(bars, scales, PAIRED_NOTE, "The standard game"),
    )


@experiment("board", "slip")
def race_rules(plan: Plan) -> pd.DataFrame:
    """Measure the effect of each single `change` of rule."""
    changes: list[dict[str, Any]] = [
        {"experienced": True},
        {"pips": ORDINARY_DIE},
        {"pockets": not plan.board.pockets},
        {"bees": 1},
        {"bees": 3},
        {"drops": 1},
        {"drops": 2},
        {"drops": 4},
        {"captured_to": "hideout"},
        {"one_way": True},
        {"catch_up": 2},
    ]
    standard = plan.race_rules()
    tables = []
    for change in changes:
        for strategy in SIMPLE_STRATEGIES:
            standard_games = plan.play(standard, strategy, GAMES // 5)
            changed_games = plan.play(redesigned(standard, **change), strategy, GAMES // 5)
            effects = tallies.effects({"standard": standard_games, strategy: changed_games})
            tables.append(effects.assign(change=describe_changes(change)))
    return stack_tables(tables)


@section("race_rules", "What do other changes of rule do to Summ herum?")
def other_changes(tables: Tables) -> SectionAnswer:
    check_games_end(tables)
    effects = tables(race_rules, measure="turns")
    effects = effects.assign(label=change_labels(effects, Rules(board=tables.board)))
    effects = effects.query("label != 'none'")  # The board may have had that die already.
    cut_off_changes = effects.label[effects.value.isna()].unique()
    effects = effects[~effects.label.isin(cut_off_changes)].sort_values("second", kind="stable")

    racers = list(effects.query("series == 'runner'").itertuples())
    if not racers:
        raise NoAnswer(CUT_OFF_MESSAGE)
    shortest = racers[0]
    longest = racers[-1]
    shorter = [effect.label for effect in racers if side_of_line(effect, -effect.first / 10) < 0]
    longer = [effect.label for effect in racers if side_of_line(effect, effect.first / 10) > 0]
    groups = {
        "Shorter by over a tenth": shorter,
        "Longer by over a tenth": longer,
        "Not known, since some games reach the turn limit": list(cut_off_changes),
    }

    weakest_first = effects.sort_values("series", key=lambda series: series.map(LADDER.index), kind="stable")
    turns = after_change(weakest_first)
    bars = turns.assign(label=turns.label.map(capitalize), panel="Four " + turns.series.map(kind_plural))
    return SectionAnswer(
        f"One change of rule can take four racers from {format_number(shortest.first)} turns to anywhere"
        f" between {format_number(shortest.second)} and {format_number(longest.second)}",
        bullets_by_group(groups),
        bar_chart(bars, _TURNS, PAIRED_NOTE, RULEBOOK),
    )
