"""What turn order and colour are worth in Summ herum."""

from collections.abc import Iterator

import pandas as pd

from simlib.core.inputs.checks import ORDINALS
from simlib.core.measures.intervals import Estimate
from simlib.experiments import Plan, experiment, stacked
from simlib.experiments.summ_herum import (
    FOR_EVERY_ORDER,
    GAMES,
    LADDER,
    PLAIN,
    edge,
    rotated_winners,
    share,
    solved,
    stored_for,
    table_for,
)
from simlib.report.figures import FAIR, WINS, bars
from simlib.report.questions import Answer, question
from simlib.report.summ_herum import family
from simlib.report.summ_herum.measures import check_games_end
from simlib.report.tables import NoAnswer, Tables, side
from simlib.report.words import cell, gap, grid, kinds, percent, sentence, source
from simlib.study import tallies
from simlib.study.phrases import counted, listing
from simlib.study.summary import Row, row
from simlib.summ_herum import Rules
from simlib.summ_herum.boards.board import COLOUR_NAMES

_BEST_OF_SEVERAL = 1.3  # The best colour is picked after the fact, so it must clear a wider margin.


@experiment("board", "slip")
def race_fairness(plan: Plan) -> pd.DataFrame:
    """Shares of finished games, less a fair one: as usually seated, and by seat or colour alone."""
    tables = []
    for players in (2, 3, 4):
        rules = plan.race(players=players)
        for name in PLAIN:
            usual = plan.play(rules, name, GAMES).winner.dropna().to_numpy(int)
            rotated = rotated_winners(plan, rules, name, GAMES)
            rows = [
                row(edge(won, players), series=name, players=players, seat=seat, colour=colour, measure=cause)
                for seat, colour in enumerate(rules.seat_colours)
                for cause, won in (
                    ("both", usual == seat),
                    ("order", rotated.seat == seat),
                    ("colour", rotated.colour == colour),
                )
            ]
            tables.append(table_for(plan, rules, name, plan.games(GAMES, rules), *rows))
    return stacked(tables)


@question("race_fairness", "Is Summ herum fair? Turn order and colour, each alone")
def order_and_colour(t: Tables) -> Answer:
    check_games_end(t)
    table = t(race_fairness, series="careful")
    starts = [t.at(race_fairness, "careful", "order", players=n, seat=0) for n in (2, 3, 4)]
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
        bars(drawn.sort_values("panel", ascending=False, kind="stable"), WINS, "Careful players.", FAIR),
    )


def headline(t: Tables) -> str:
    if not family.survives(t, "first_of_2"):
        raise NoAnswer("The games are too few to say.")
    words = (
        "**Starting tends to help.** Over the plausible boards the first of two players wins"
        f" {family.spread(t, 'first_of_2')} of games."
    )
    if family.survives(t, "orange_of_3"):
        words += (
            f" Colour counts too: among three, orange wins {family.spread(t, 'orange_of_3')}, where a fair"
            " share is 33%."
        )
    return words


def _variants(plan: Plan) -> dict[str, Rules]:
    return {"standard": plan.race(players=2), "experienced": plan.race(players=2, experienced=True)}


def _starter(plan: Plan, variant: str, strategy: str, full: int = GAMES) -> pd.DataFrame:
    def rows(games: pd.DataFrame) -> Iterator[Row]:
        yield row(share(games.winner.dropna().to_numpy(int) == 0), variant=variant, measure="starter")

    return tallies.tally({strategy: plan.play(_variants(plan)[variant], strategy, full)}, rows)


@experiment("board", "slip")
def race_starter(plan: Plan) -> pd.DataFrame:
    return stacked(_starter(plan, variant, name) for variant in _variants(plan) for name in LADDER)


@experiment("board", stored=lambda plan: stored_for("race_exact", _variants(plan).values()))
def race_exact(plan: Plan) -> pd.DataFrame:
    """The solved chance of the first of two players, and `optimal` sampled beside it."""
    tables = []
    for variant, rules in _variants(plan).items():
        value = solved(rules).first_player_wins
        exact = row(Estimate(value, value, value), series="exact", variant=variant, measure="starter")
        tables += [_starter(plan, variant, "optimal", 2 * GAMES), table_for(plan, rules, "optimal", 0, exact)]
    return stacked(tables)


@question("race_starter", "What is starting worth with two players, exactly?", figure=False)
def starting(t: Tables) -> Answer:
    check_games_end(t)
    table, racers = t(race_starter), t.at(race_starter, "runner", variant="standard")
    finding = f"The first of two racers wins {percent(racers)} of games"
    words = "The game was not solved for this board."
    if race_exact in t:
        usual, experienced = map(percent, t(race_exact, series="exact").itertuples())
        finding = f"Under best play the first of two wins {usual} of games"
        words = (
            "The game for two is small enough to solve. In the experienced variant the answer is"
            f" {experienced}. As a check, we also played by the solution."
        )
        table = pd.concat([table, t(race_exact, series="optimal")], ignore_index=True)
    rows = [[kind, *map(cell, found.itertuples())] for kind, found in table.groupby(kinds(table), sort=False)]
    head = ["Wins of the first player", *map(sentence, table.variant.unique())]
    return Answer(finding, f"{words}\n\n{grid(head, rows)}\n\n{source(table)}")
