"""What the study says about Crocodile Hop."""

import pandas as pd

from simlib import charts
from simlib.charts.estimates import bar_panels, trend
from simlib.charts.marks import Scale, scale_of
from simlib.core.rules.rules import BaseRules
from simlib.crocodile_hop import Rules
from simlib.experiments.crocodile_hop import LADDER, LATE, PLAYERS, TURNS
from simlib.games import CROCODILE_HOP
from simlib.report.sections import APPENDIX, HOP, UNLISTED, Answer, sections_on
from simlib.report.tables import Tables, by_order, by_side, rules_in, side
from simlib.report.words import a, about, by_kind, gap, kinds, listing, percent, sentence
from simlib.study.phrases import differences

section = sections_on(CROCODILE_HOP, HOP)

MATTERS = 0.02  # A change in the share of wins that a player could come to notice.
WINS = Scale("Games won (%)", True)
PAIRED = "Both games are played on the same luck, and the lines are the intervals of the change."


def after_change(table: pd.DataFrame) -> pd.DataFrame:
    """From a table of changes: the values after them, with those before as a `mark`."""
    before = table["first"]
    return table.assign(value=table.second, low=before + table.low, high=before + table.high, mark=before)


def changes_named(table: pd.DataFrame, standard: BaseRules) -> list[str]:
    return [listing(differences(rules_in(row), standard)) for row in table.itertuples()]


@section("How much does skill count?")
def hop_skill(t: Tables) -> Answer:
    beginner, careful, expert = (t.at("hop_measures", name, "win") for name in PLAYERS)
    finding = by_side(
        t.at("hop_skill", "careful", "win"),
        f"Skill pays: a beginner wins {percent(beginner)} of games, and an expert {percent(expert)}",
        "Thinking harder does not pay",
        "Skill makes no clear difference",
    )
    table, scales = t("hop_measures"), {"win": WINS, "perfect": scale_of("perfect")}
    return Answer(
        finding,
        f"A few rules of thumb are enough to win {percent(careful)}. Moves at random win "
        f"{percent(t.at('hop_measures', 'random', 'win'))}. A player who could see the piles would save all "
        f"four frogs in {percent(t.at('hop_measures', 'clairvoyant', 'perfect'))} of deals.",
        lambda title: bar_panels(table.assign(label=kinds(table), panel=table.measure), title, scales),
    )


@section("How are scores distributed?")
def hop_scores(t: Tables) -> Answer:
    means = [f"{about(t.at('hop_measures', name, 'score'))} for {a(name)}" for name in LADDER[:4]]
    perfect = t.at("hop_measures", "careful", "perfect")
    how_many = by_side(perfect, "most", "under half", "about half", 0.5)
    return Answer(
        f"A careful player gets the full 10 points in {how_many}{'' if how_many == 'most' else ' of all'}"
        " games",
        f"The mean score is {listing(means)}.",
        lambda title: charts.scores(by_kind(t("hop_scores").query("series != 'clairvoyant'")), title=title),
    )


@section("Which of the rulebook's verdicts do players earn?", UNLISTED)
def hop_verdicts(t: Tables) -> Answer:
    disasters = [t.at("hop_verdicts", name, verdict="disaster") for name in PLAYERS]
    return Answer(
        f"A beginner's game ends in disaster {percent(disasters[0])} of the time",
        f"For a careful player that is {percent(disasters[1])}, and for an expert {percent(disasters[2])}.",
        lambda title: charts.verdicts(by_kind(t("hop_verdicts")), title=title),
    )


@section("In which turns are frogs lost?")
def hop_losses(t: Tables) -> Answer:
    late = [t.at("hop_loss_shares", name, "late") for name in PLAYERS]
    return Answer(
        by_side(
            late[1],
            "Frogs are lost late in the game",
            "Frogs are lost early",
            "Frogs are lost all along",
            LATE / TURNS,
        ),
        f"The last {LATE} turns of {TURNS} take {percent(late[0])} of the frogs that a beginner loses, and "
        f"{percent(late[1])} of a careful player's.",
        lambda title: charts.losses(by_kind(t("hop_losses")), title=title),
    )


@section("Is the game decided only in its last turns?")
def hop_handover(t: Tables) -> Answer:
    spans = (("last", 0), ("last", LATE), ("first", TURNS - LATE), ("last", TURNS))
    never, late, early, always = (
        t.at("hop_handover", f"expert plays the {end} turns", turns=n) for end, n in spans
    )
    count = by_order(late, early, "count for more than", "count for less than", "count for about as much as")
    earlier = by_order(
        always, late, "Earlier turns matter too", "Earlier care does harm", "Earlier turns add little"
    )
    table = t("hop_handover")
    return Answer(
        f"The last {LATE} turns {count} the first {TURNS - LATE}",
        f"A beginner alone wins {percent(never)} of these games. If an expert plays the first {TURNS - LATE}"
        f" turns that becomes {percent(early)}, and if the last {LATE}, {percent(late)}. {earlier}: an expert"
        f" throughout wins {percent(always)}.",
        lambda title: trend(
            table.assign(series="The " + table.series),
            title,
            "turns",
            "Turns that the expert plays. A beginner plays the rest.",
            WINS,
        ),
    )


@section("Does the rulebook's advice to run the piles down evenly pay?")
def hop_piles(t: Tables) -> Answer:
    even, lopsided = (
        t.at("hop_piles", "careful", "win", habit=habit)
        for habit in ("keeps the piles even", "empties one pile first")
    )
    table = after_change(t("hop_piles", measure="win"))
    table = table.assign(label=table.habit.map(sentence), panel=kinds(table))
    return Answer(
        f"Keeping the piles even {by_side(even, 'pays', 'backfires', 'makes no clear difference')}",
        f"A careful player who ignores the piles wins {percent(even.first)} of games. Taking from the taller "
        f"pile, when nothing more pressing decides, gives {percent(even.second)}. Emptying one pile first "
        f"gives {percent(lopsided.second)}.",
        lambda title: bar_panels(table, title, WINS, PAIRED, "Ignores the piles"),
    )


@section("How much harder is thrill seeker at each level of skill?")
def hop_thrill(t: Tables) -> Answer:
    rows = [t.at("hop_thrill", name, "win") for name in PLAYERS]
    table = after_change(t("hop_thrill", measure="win"))
    how = by_side(rows[1], "easier", "harder", "not clearly harder")
    return Answer(
        f"Thrill seeker is {how}: a careful player wins {percent(rows[1].second)} of games, against"
        f" {percent(rows[1].first)}",
        "This is the rulebook's variant, with a second pad taken out at the start. "
        + " ".join(
            f"{sentence(a(row.series))} goes from {percent(row.first)} to {percent(row.second)}."
            for row in rows[::2]
        ),
        lambda title: bar_panels(
            table.assign(label=kinds(table), panel=""), title, WINS, PAIRED, "The standard game"
        ),
    )


@section("Which rulings and house rules matter?")
def hop_rules(t: Tables) -> Answer:
    table = t("hop_rules", measure="win")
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
    order = table.groupby("label").value.transform("mean").sort_values(ascending=False, kind="stable").index
    drawn = after_change(table.loc[order])
    lines = "\n".join(f"- **{group}:** {'; '.join(names)}." for group, names in groups.items() if names)
    return Answer(
        f"{len(groups['Harder']) + len(groups['Easier'])} of {table.label.nunique()} changes of rule clearly"
        " move a player's chances",
        f"A change counts here if it moves some player's wins by over {gap(MATTERS)}.\n\n{lines}",
        lambda title: bar_panels(
            drawn.assign(label=drawn.label.map(sentence), panel=kinds(drawn)),
            title,
            WINS,
            PAIRED,
            "The rulebook's game",
        ),
    )


@section("Which frogs are lost, and how?", APPENDIX)
def hop_fates(t: Tables) -> Answer:
    water = t.at("hop_loss_shares", "careful", "water")
    arms, crowns = (t.at("hop_fates", "careful", frog=frog, cause="eaten") for frog in ("arms", "crowns"))
    more = by_side(
        water,
        "The water takes more frogs than the crocodile",
        "The crocodile takes more frogs than the water",
        "The crocodile and the water take about as many frogs",
        0.5,
    )
    return Answer(
        more,
        f"The water takes {percent(water)} of the frogs that a careful player loses. The cheapest frog, arms,"
        f" is eaten in {percent(arms)} of that player's games, and the dearest, crowns, in"
        f" {percent(crowns)}.",
        lambda title: charts.fates(by_kind(t("hop_fates")), title=title),
    )
