"""Who wins Summ herum: by turn order, by colour, by skill, and from behind."""

import pandas as pd

from simlib.charts.estimates import bar_panels
from simlib.charts.marks import Scale
from simlib.core.inputs.checks import ORDINALS
from simlib.experiments.summ_herum import FOR_EVERY_ORDER, LADDER
from simlib.games import SUMM_HERUM
from simlib.report.sections import APPENDIX, RACE, Answer, sections_on
from simlib.report.summ_herum import tables_of
from simlib.report.tables import Tables, by_side, side, sound_rows
from simlib.report.words import a, about, amount, cell, gap, grid, kinds, listing, percent, sentence, several
from simlib.study.phrases import counted, spelt
from simlib.summ_herum.board import COLOUR_NAMES

section = sections_on(SUMM_HERUM, RACE)

FAIR = "A fair share"
_BEST_OF_SEVERAL = 1.3  # The best colour is picked after the fact, so it must clear a wider margin.


def _opposite(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(value=1 - table.value, low=1 - table.high, high=1 - table.low)


@section("Is it fair? Turn order and colour, each alone")
def race_fairness(t: Tables) -> Answer:
    t.check_games_end()
    table = t("race_fairness", series="careful")
    starts = [t.at("race_fairness", "careful", "order", players=n, seat=0) for n in (2, 3, 4)]
    if all(side(row) > 0 for row in starts):
        finding = f"Starting helps, by up to {gap(max(row.value for row in starts))}"
    else:
        finding = (
            "Starting moves a player's wins by at most about"
            f" {gap(max(max(-row.low, row.high) for row in starts))}"
        )
    colours = []
    for players, rows in table.query("measure == 'colour'").groupby("players"):
        best = max(rows.itertuples(), key=lambda row: row.value)
        if side(best, 0, _BEST_OF_SEVERAL) > 0:
            colours.append(
                f"With {counted(players, 'player')}, {COLOUR_NAMES[best.colour]} gains {gap(best)} from where"
                " its hive and blossom lie."
            )
    fair = 1 / table.players
    labels = [
        f"{sentence(counted(row.players, 'player'))}: {ORDINALS[row.seat]}, {COLOUR_NAMES[row.colour]}"
        for row in table.itertuples()
    ]
    is_small = table.games.min() < FOR_EVERY_ORDER
    how = "We let each colour start in turn" if is_small else "We played the colours in every order"
    causes = {"order": "Turn order alone", "colour": "Colour alone", "both": "Both, as usually seated"}
    drawn = table.assign(
        value=table.value + fair,
        low=table.low + fair,
        high=table.high + fair,
        mark=fair,
        label=labels,
        panel=table.measure.map(causes),
    )
    return Answer(
        finding,
        f"{how}, to tell the two apart. Among careful players, whoever starts"
        f" wins {listing(percent(row.value + 1 / row.players) for row in starts)} of games of two, three and"
        " four, where a fair share is 50%, 33% and 25%."
        f" {' '.join(colours) or 'No colour has a clear edge.'}",
        lambda title: bar_panels(
            drawn.sort_values("panel", ascending=False, kind="stable"),
            title,
            Scale("Games won (%)", True),
            "Careful players.",
            FAIR,
        ),
    )


@section("How often can a child beat an adult?")
def race_child(t: Tables) -> Answer:
    t.check_games_end()
    racer, careful, expert = (t.at("race_child", name, players=2) for name in LADDER[1:])
    table = t("race_child")
    drawn = table.assign(
        label="Against " + table.series.map(several), panel=tables_of(table), mark=1 / table.players
    )
    verdict = by_side(careful, "A child has the upper hand", "It is not only luck", "It is mostly luck", 0.5)
    return Answer(
        f"{verdict}: a child beats a careful adult in {percent(careful)} of games",
        f"That is one against one, with each starting half of the games. The child wins {percent(racer)}"
        f" against {a('runner')}, and {percent(expert)} against {a('expert')}.",
        lambda title: bar_panels(drawn, title, Scale("Wins of the one child (%)", True), mark=FAIR),
    )


@section("How often does the lead change, and does the player behind come back?")
def race_drama(t: Tables) -> Answer:
    t.check_games_end()
    changes = amount(t.row("race_drama", "runner", "lead_changes", players=4), roughly="about ")
    comebacks, first = (
        t.at("race_drama", "runner", key, players=4) for key in ("comebacks", "first_drop_loses")
    )
    verdict = by_side(comebacks, "Leading does harm", "A lead counts", "A lead counts for little", 3 / 4)
    table = t("race_drama")
    shares = _opposite(table.query("measure != 'lead_changes'"))
    drawn = sound_rows(
        pd.concat([shares.assign(mark=1 / shares.players), table.query("measure == 'lead_changes'")])
    )
    scales = {
        "comebacks": Scale("The halfway leader wins (%)", True),
        "first_drop_loses": Scale("The first to get a drop wins (%)", True),
        "lead_changes": Scale("Changes of lead a game"),
    }
    labels = [f"{sentence(spelt(row.players))} {several(row.series)}" for row in drawn.itertuples()]
    return Answer(
        f"{verdict}: the halfway leader of four wins {percent(1 - comebacks.value)} of games, where chance"
        " would give 25%",
        "The leader has the most drops, and then the fewest steps left. Among four racers the lead changes"
        f" {changes} times a game. Whoever collects the first drop goes on to win"
        f" {percent(1 - first.value)}.",
        lambda title: bar_panels(drawn.assign(label=labels, panel=drawn.measure), title, scales, mark=FAIR),
    )


@section("What is starting worth with two players, exactly?", APPENDIX)
def race_starter(t: Tables) -> Answer:
    t.check_games_end()
    table, racers = t("race_starter"), t.at("race_starter", "runner", variant="standard")
    finding, words = (
        f"The first of two racers wins {percent(racers)} of games",
        "The game was not solved for this board.",
    )
    if "race_exact" in t:
        rows = [
            [
                sentence(variant),
                f"{t.at('race_exact', 'exact', variant=variant).value:.2%}",
                cell(t.at("race_exact", "optimal", variant=variant)),
            ]
            for variant in ("standard", "experienced")
        ]
        exact = t.at("race_exact", "exact", variant="standard")
        finding = f"Under best play the first of two wins {percent(exact)} of games"
        words = "The game for two is small enough to solve. As a check, we also played by the solution.\n\n"
        words += grid(["Game", "The first player wins, exactly", "In the games played"], rows)
        table = pd.concat([table, t("race_exact", series="optimal")], ignore_index=True)
    drawn = table.assign(label=kinds(table), panel=table.variant.map(sentence), mark=0.5)
    return Answer(
        finding,
        words,
        lambda title: bar_panels(drawn, title, Scale("Wins of the first player (%)", True), mark=FAIR),
    )


@section("Does the frog pick on one player?", APPENDIX)
def race_victims(t: Tables) -> Answer:
    more, first, last = (
        t.at("race_victims", "runner", seat=seat) for seat in ("first minus last", "seat 0", "seat 3")
    )
    table = t("race_victims").query("seat != 'first minus last'")
    labels = [f"{sentence(ORDINALS[int(seat[-1])])} player" for seat in table.seat]
    drawn = sound_rows(
        table.assign(
            label=labels,
            panel=table.series.map(several).map(sentence),
            mark=table.groupby("series").value.transform("mean"),
        )
    )
    is_slight = max(-more.low, more.high) <= last.value / 10
    return Answer(
        "The frog treats the first and the last player much alike"
        if is_slight
        else by_side(
            more,
            "The frog catches more of the first player's bees than the last's",
            "The frog catches fewer of the first player's bees than the last's",
            "There are too few games to say whom the frog picks on",
        ),
        f"Among four racers the first loses {about(first)} bees a game, and the fourth {about(last)}.",
        lambda title: bar_panels(drawn, title, Scale("Bees lost a game"), mark="An equal share"),
    )
