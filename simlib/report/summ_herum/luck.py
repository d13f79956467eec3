"""How much of Summ herum is luck: a child against an adult, and wins from behind."""

import pandas as pd

from simlib.charts.marks import Scale
from simlib.experiments import Plan, experiment, stacked
from simlib.experiments.summ_herum import GAMES, LADDER, share, table_for, traced, wins_against
from simlib.report.figures import FAIR, bars
from simlib.report.questions import Answer, question
from simlib.report.summ_herum import family
from simlib.report.summ_herum.measures import check_games_end, tables_of
from simlib.report.tables import Tables, by_side, opposite, side, sound_rows
from simlib.report.words import a, amount, percent, sentence, several
from simlib.study import traces
from simlib.study.phrases import spelt
from simlib.study.summary import row


@experiment("board", "slip")
def race_child(plan: Plan) -> pd.DataFrame:
    """How often a child wins, against adults who play each strategy."""
    tables = []
    for players in (2, 3, 4):
        for adult in LADDER[1:]:
            rules = plan.race(players=players)
            won = wins_against(plan, rules, "child", adult, GAMES)
            found = row(share(won), series=adult, players=players, measure="child_wins")
            tables.append(
                table_for(plan, rules, [plan.player("child"), *[adult] * (players - 1)], len(won), found)
            )
    return stacked(tables)


@question("race_child", "How often can a child beat an adult?")
def child_and_adult(t: Tables) -> Answer:
    check_games_end(t)
    racer, careful, expert = (t.at(race_child, name, players=2) for name in LADDER[1:])
    table = t(race_child)
    drawn = table.assign(
        label="Against " + table.series.map(several), panel=tables_of(table), mark=1 / table.players
    )
    verdict = by_side(careful, "A child has the upper hand", "It is not only luck", "It is mostly luck", 0.5)
    return Answer(
        f"{verdict}: a child beats a careful adult in {percent(careful)} of games",
        f"That is one against one, with each starting half of the games. The child wins {percent(racer)}"
        f" against {a('runner')}, and {percent(expert)} against {a('expert')}.",
        bars(drawn, Scale("Wins of the one child (%)", True), mark=FAIR),
    )


def headline(t: Tables) -> str:
    check_games_end(t)
    here = t.at(race_child, "careful", players=2)
    holds = side(here, 0.5) < 0 and family.survives(t, "child")
    return (
        f"**{'Summ herum is not only luck' if holds else 'Child against adult'}.** A"
        f" child beats a careful adult in {percent(here)} of games on our board, and in"
        f" {family.spread(t, 'child')} on the plausible ones."
    )


@experiment("board", "slip")
def race_drama(plan: Plan) -> pd.DataFrame:
    return stacked(
        traced(plan, plan.race(players=players), name, traces.lead_changes).assign(players=players)
        for players in (2, 4)
        for name in LADDER
    )


@question("race_drama", "How often does the lead change, and does the player behind come back?")
def from_behind(t: Tables) -> Answer:
    check_games_end(t)
    changes = amount(t.row(race_drama, "runner", "lead_changes", players=4), roughly="about ")
    comebacks, first = (
        t.at(race_drama, "runner", key, players=4) for key in ("comebacks", "first_drop_loses")
    )
    verdict = by_side(comebacks, "Leading does harm", "A lead counts", "A lead counts for little", 3 / 4)
    table = t(race_drama)
    shares = opposite(table.query("measure != 'lead_changes'"))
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
        bars(drawn.assign(label=labels, panel=drawn.measure), scales, mark=FAIR),
    )
