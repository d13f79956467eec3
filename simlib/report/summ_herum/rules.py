"""What the rulebook's variant and other changes of rule do to Summ herum."""

from typing import Any

import pandas as pd

from simlib.charts.marks import Scale, scale_of
from simlib.core.measures.intervals import paired_share
from simlib.design.changes import described, redesigned
from simlib.experiments import Plan, experiment, stacked
from simlib.experiments.summ_herum import GAMES, LADDER, PLAIN, ladder, table_for, wins_against
from simlib.report.figures import PAIRED, RULEBOOK, after_change, bars
from simlib.report.questions import Answer, question
from simlib.report.summ_herum.measures import check_games_end
from simlib.report.tables import CUT_OFF, NoAnswer, Tables, by_side, side, sound_rows
from simlib.report.words import about, changes_named, grouped, kinds, percent, sentence, several
from simlib.study import tallies
from simlib.study.summary import row
from simlib.summ_herum import Rules
from simlib.summ_herum.presets import ORDINARY_DIE

_TURNS = Scale("Turns a game, on average")


@experiment("board", "slip")
def race_experienced(plan: Plan) -> pd.DataFrame:
    """The variant minus the standard game. `skill` is a strategy's wins against three runners."""
    tables, variant = [], plan.race(experienced=True)
    for name, games in ladder(plan).items():
        tables.append(tallies.effects({"standard": games, name: plan.play(variant, name, GAMES)}))
        if name in ("careful", "expert"):
            before, after = (
                wins_against(plan, rules, name, "runner", GAMES) for rules in (plan.race(), variant)
            )
            sides = {"first": before.mean(), "second": after.mean(), "paired": True}
            found = row(paired_share(after.astype(int) - before), series=name, measure="skill", **sides)
            tables.append(table_for(plan, variant, [name, *["runner"] * 3], len(after), found))
    return stacked(tables)


@question("race_experienced", "What does the experienced variant change?")
def experienced(t: Tables) -> Answer:
    check_games_end(t)
    turns, captures = (t.at(race_experienced, "runner", measure) for measure in ("turns", "captures"))
    skill = t.at(race_experienced, "careful", "skill")
    table = after_change(sound_rows(t(race_experienced)))
    scales = {
        "turns": _TURNS,
        "captures": scale_of("captures"),
        "skill": Scale("Wins against three racers (%)", True),
    }
    return Answer(
        f"The experienced variant is {by_side(turns, 'longer', 'shorter', 'about as long')}, with "
        f"{by_side(captures, 'more', 'fewer', 'about as many')} captures",
        "In this variant of the rulebook's, a player rolls both dice and then chooses whether the bee or the"
        f" frog moves first. On average, four racers' games go from {about(turns.first)} turns to"
        f" {about(turns.second)}, and from {about(captures.first)} captures to {about(captures.second)}. A"
        f" careful player among racers wins {percent(skill.second)} of games, against {percent(skill.first)}"
        " in the standard game.",
        bars(table.assign(label=kinds(table), panel=table.measure), scales, PAIRED, "The standard game"),
    )


@experiment("board", "slip")
def race_rules(plan: Plan) -> pd.DataFrame:
    changes: list[dict[str, Any]] = [
        {"experienced": True},
        {"pips": ORDINARY_DIE},
        {"pockets": not plan.board.pockets},
        *({"bees": bees} for bees in (1, 3)),
        *({"drops": drops} for drops in (1, 2, 4)),
        {"captured_to": "hideout"},
        {"one_way": True},
        {"catch_up": 2},
    ]
    return stacked(
        tallies.effects(
            {
                "standard": plan.play(plan.race(), name, GAMES // 5),
                name: plan.play(redesigned(plan.race(), **change), name, GAMES // 5),
            }
        ).assign(change=described(change))
        for change in changes
        for name in PLAIN
    )


@question("race_rules", "What do other changes of rule do to Summ herum?")
def other_changes(t: Tables) -> Answer:
    check_games_end(t)
    every = t(race_rules, measure="turns")
    every = every.assign(label=changes_named(every, Rules(board=t.board))).query("label != 'none'")
    endless = every.label[every.value.isna()].unique()
    table = every[~every.label.isin(endless)].sort_values("second", kind="stable")
    racers = list(table.query("series == 'runner'").itertuples())
    if not racers:
        raise NoAnswer(CUT_OFF)
    groups = {
        "Shorter by over a tenth": [row.label for row in racers if side(row, -row.first / 10) < 0],
        "Longer by over a tenth": [row.label for row in racers if side(row, row.first / 10) > 0],
        "Not known, since some games reach the turn limit": list(endless),
    }
    drawn = after_change(
        table.sort_values("series", key=lambda names: names.map(LADDER.index), kind="stable")
    )
    return Answer(
        f"One change of rule can take four racers from {about(racers[0].first)} turns to anywhere between "
        f"{about(racers[0].second)} and {about(racers[-1].second)}",
        grouped(groups),
        bars(
            drawn.assign(label=drawn.label.map(sentence), panel="Four " + drawn.series.map(several)),
            _TURNS,
            PAIRED,
            RULEBOOK,
        ),
    )
