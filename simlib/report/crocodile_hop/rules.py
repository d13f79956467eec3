"""What the rulebook's variant and other changes of rule do to Crocodile Hop."""

from typing import Any

import pandas as pd

from simlib.core.rules.rules import flags_of, in_words
from simlib.crocodile_hop import Rules
from simlib.experiments import Plan, experiment, stacked
from simlib.experiments.crocodile_hop import GAMES, LADDER, PLAYERS, thrill_games
from simlib.report.figures import PAIRED, RULEBOOK, WINS, after_change, bars, highest_first
from simlib.report.questions import Answer, question
from simlib.report.tables import Tables, by_side, side
from simlib.report.words import a, changes_named, gap, grouped, kinds, percent, sentence
from simlib.study import tallies

MATTERS = 0.02  # A change in the share of wins that a player could come to notice.


def _effect(plan: Plan, strategy: str, games: int, **changes: Any) -> pd.DataFrame:
    pair = {"standard": Rules(), strategy: Rules(**changes)}
    return tallies.effects({name: plan.play(rules, strategy, games) for name, rules in pair.items()})


@experiment()
def hop_thrill(plan: Plan) -> pd.DataFrame:
    return stacked(_effect(plan, name, thrill_games(name), thrill_seeker=True) for name in LADDER)


@question("hop_thrill", "How much harder is thrill seeker at each level of skill?")
def thrill_seeker(t: Tables) -> Answer:
    rows = [t.at(hop_thrill, name, "win") for name in PLAYERS]
    table = after_change(t(hop_thrill, measure="win"))
    how = by_side(rows[1], "easier", "harder", "not clearly harder")
    return Answer(
        f"Thrill seeker is {how}: a careful player wins {percent(rows[1].second)} of games, against"
        f" {percent(rows[1].first)}",
        "This is the rulebook's variant, with a second pad taken out at the start. "
        + " ".join(
            f"{sentence(a(row.series))} goes from {percent(row.first)} to {percent(row.second)}."
            for row in rows[::2]
        ),
        bars(table.assign(label=kinds(table), panel=""), WINS, PAIRED, "The standard game"),
    )


@experiment()
def hop_rules(plan: Plan) -> pd.DataFrame:
    changes = [*((name, not on) for name, on in flags_of(Rules).items()), ("pile_size", 8), ("pile_size", 7)]
    return stacked(
        _effect(plan, strategy, GAMES // 2, **{name: value}).assign(change=in_words(name, value))
        for name, value in changes
        for strategy in PLAYERS
    )


@question("hop_rules", "Which rulings and house rules matter in Crocodile Hop?")
def other_changes(t: Tables) -> Answer:
    table = t(hop_rules, measure="win")
    table = table.assign(label=changes_named(table, Rules()))
    groups: dict[str, list[str]] = {"Harder": [], "Easier": [], "Hardly matters": [], "Too close to call": []}
    for name, found in table.groupby("label", sort=False):
        rows = list(found.itertuples())
        if clear := [row for row in rows if side(row, MATTERS) > 0 or side(row, -MATTERS) < 0]:
            groups["Easier" if max(clear, key=lambda row: abs(row.value)).value > 0 else "Harder"].append(
                name
            )
        else:
            small = all(row.low > -MATTERS and row.high < MATTERS for row in rows)
            groups["Hardly matters" if small else "Too close to call"].append(name)
    drawn = after_change(highest_first(table, "label"))
    return Answer(
        f"{len(groups['Harder']) + len(groups['Easier'])} of {table.label.nunique()} changes of rule clearly"
        " move a player's chances",
        f"A change counts here if it moves some player's wins by over {gap(MATTERS)}.\n\n{grouped(groups)}",
        bars(drawn.assign(label=drawn.label.map(sentence), panel=kinds(drawn)), WINS, PAIRED, RULEBOOK),
    )
