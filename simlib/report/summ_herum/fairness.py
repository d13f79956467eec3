"""What turn order and colour are worth in Summ herum. A player's edge is its wins less a fair share."""

from collections.abc import Iterator

import pandas as pd

from simlib.core.inputs.checks import ORDINALS
from simlib.core.measures.intervals import Estimate
from simlib.experiments import Plan, experiment, stack_tables
from simlib.experiments.summ_herum import (
    GAMES,
    GAMES_FOR_EVERY_ORDER,
    LADDER,
    PLAYER_COUNTS,
    SIMPLE_STRATEGIES,
    estimate_edge,
    estimate_share,
    load_solved_table,
    solve_or_skip,
    table_of_rows,
    winners_in_every_order,
    winning_seats,
)
from simlib.report.figures import FAIR_SHARE, WINS, DrawChart, bar_chart
from simlib.report.markdown import markdown_table
from simlib.report.rows import NoAnswer, side_of_line
from simlib.report.sections import SectionAnswer, section
from simlib.report.summ_herum import family
from simlib.report.summ_herum.measures import check_games_end
from simlib.report.tables import Tables
from simlib.report.words import capitalize, describe_sample, format_cell, kind_labels, percent, percent_points
from simlib.study import tallies
from simlib.study.phrases import join_words, spell_count
from simlib.study.tallies import Row, tidy_row
from simlib.summ_herum import Rules
from simlib.summ_herum.boards.board import COLOUR_NAMES

# The best colour is picked after the fact, so its interval is stretched by this much before it is believed.
_BEST_COLOUR_STRETCH = 1.3


@experiment("board", "slip")
def race_fairness(plan: Plan) -> pd.DataFrame:
    """Measure each seat's edge in finished games: as usually seated, and by turn order or colour alone."""
    return stack_tables(
        _measure_edges(plan, players, strategy) for players in PLAYER_COUNTS for strategy in SIMPLE_STRATEGIES
    )


def _measure_edges(plan: Plan, players: int, strategy: str) -> pd.DataFrame:
    rules = plan.race_rules(players=players)
    usual_winners = winning_seats(plan.play(rules, strategy, GAMES))
    rotated_winners = winners_in_every_order(plan, rules, strategy, GAMES)
    rows = []
    for seat, colour in enumerate(rules.seat_colours):
        wins_by_cause = {
            "both": usual_winners == seat,
            "order": rotated_winners.seat == seat,
            "colour": rotated_winners.colour == colour,
        }
        for cause, is_won in wins_by_cause.items():
            edge = estimate_edge(is_won, players)
            rows.append(
                tidy_row(edge, series=strategy, players=players, seat=seat, colour=colour, measure=cause)
            )
    return table_of_rows(plan, rules, strategy, plan.batch_size(GAMES, rules), *rows)


@section("race_fairness", "Is Summ herum fair? Turn order and colour, each alone")
def order_and_colour(tables: Tables) -> SectionAnswer:
    check_games_end(tables)
    edges = tables(race_fairness, series="careful")
    starters = [
        tables.usable_row(race_fairness, "careful", "order", players=players, seat=0)
        for players in PLAYER_COUNTS
    ]
    if all(side_of_line(edge) > 0 for edge in starters):
        finding = f"Starting helps, by up to {percent_points(max(edge.value for edge in starters))}"
    else:
        largest_effect = max(max(-edge.low, edge.high) for edge in starters)
        finding = f"Starting moves a player's wins by at most about {percent_points(largest_effect)}"

    if edges.games.min() < GAMES_FOR_EVERY_ORDER:
        method = "We let each colour start in turn"
    else:
        method = "We played the colours in every order"
    starters_wins = join_words(percent(edge.value + 1 / edge.players) for edge in starters)
    return SectionAnswer(
        finding,
        f"{method}, to tell the two apart. Among careful players, whoever starts wins {starters_wins} of"
        " games of two, three and four, where a fair share is 50%, 33% and 25%."
        f" {_describe_colours(edges)}",
        _chart_of_wins(edges),
    )


def _describe_colours(edges: pd.DataFrame) -> str:
    """Return a sentence for each number of players at which one colour has a clear edge."""
    sentences = []
    for players, rows in edges.query("measure == 'colour'").groupby("players"):
        best = max(rows.itertuples(), key=lambda edge: edge.value)
        if side_of_line(best, stretch=_BEST_COLOUR_STRETCH) > 0:
            sentences.append(
                f"With {spell_count(players, 'player')}, {COLOUR_NAMES[best.colour]} "
                f"gains {percent_points(best)}"
                " from where its hive and blossom lie."
            )
    return " ".join(sentences) or "No colour has a clear edge."


def _chart_of_wins(edges: pd.DataFrame) -> DrawChart:
    fair_share = 1 / edges.players
    labels = [
        f"{capitalize(spell_count(edge.players, 'player'))}: {ORDINALS[edge.seat]}, "
        f"{COLOUR_NAMES[edge.colour]}"
        for edge in edges.itertuples()
    ]
    panels = {"order": "Turn order alone", "colour": "Colour alone", "both": "Both, as usually seated"}
    bars = edges.assign(
        value=edges.value + fair_share,
        low=edges.low + fair_share,
        high=edges.high + fair_share,
        mark=fair_share,
        label=labels,
        panel=edges.measure.map(panels),
    )
    bars = bars.sort_values("panel", ascending=False, kind="stable")
    return bar_chart(bars, WINS, note="Careful players.", mark=FAIR_SHARE)


def headline(tables: Tables) -> str:
    if not family.survives(tables, "first_of_2"):
        raise NoAnswer("The games are too few to say.")
    text = (
        "**Starting tends to help.** Over the plausible boards the first of two players wins"
        f" {family.range_over_boards(tables, 'first_of_2')} of games."
    )
    if family.survives(tables, "orange_of_3"):
        text += (
            f" Colour counts too: among three, orange wins {family.range_over_boards(tables, 'orange_of_3')},"
            " where a fair share is 33%."
        )
    return text


def _two_player_variants(plan: Plan) -> dict[str, Rules]:
    return {
        "standard": plan.race_rules(players=2),
        "experienced": plan.race_rules(players=2, experienced=True),
    }


def _measure_starter(plan: Plan, variant: str, strategy: str, full_games: int) -> pd.DataFrame:
    """Return one row, with the share of finished games that the first of two players wins."""

    def rows_of(games: pd.DataFrame) -> Iterator[Row]:
        yield tidy_row(estimate_share(winning_seats(games) == 0), variant=variant, measure="starter")

    rules = _two_player_variants(plan)[variant]
    return tallies.tally({strategy: plan.play(rules, strategy, full_games)}, rows_of)


@experiment("board", "slip")
def race_starter(plan: Plan) -> pd.DataFrame:
    """Measure the wins of the first of two players, for each strategy in each `variant`."""
    return stack_tables(
        _measure_starter(plan, variant, strategy, GAMES)
        for variant in _two_player_variants(plan)
        for strategy in LADDER
    )


def _load_exact(plan: Plan) -> pd.DataFrame:
    return load_solved_table("race_exact", _two_player_variants(plan).values())


@experiment("board", load_solved=_load_exact)
def race_exact(plan: Plan) -> pd.DataFrame:
    """Solve the chance of the first of two players, and sample `optimal`'s games as a check."""
    tables = []
    for variant, rules in _two_player_variants(plan).items():
        value = solve_or_skip(rules).first_player_wins
        exact = tidy_row(Estimate(value, value, value), series="exact", variant=variant, measure="starter")
        tables.append(_measure_starter(plan, variant, "optimal", 2 * GAMES))
        tables.append(table_of_rows(plan, rules, "optimal", 0, exact))
    return stack_tables(tables)


@section("race_starter", "What is starting worth with two players, exactly?", figure=False)
def worth_of_starting(tables: Tables) -> SectionAnswer:
    check_games_end(tables)
    wins = tables(race_starter)
    racers = tables.usable_row(race_starter, "runner", variant="standard")
    if race_exact in tables:
        standard, experienced = map(percent, tables(race_exact, series="exact").itertuples())
        finding = f"Under best play the first of two wins {standard} of games"
        introduction = (
            "The game for two is small enough to solve. In the experienced variant the answer is"
            f" {experienced}. As a check, we also played by the solution."
        )
        wins = stack_tables([wins, tables(race_exact, series="optimal")])
    else:
        finding = f"The first of two racers wins {percent(racers)} of games"
        introduction = "The game was not solved for this board."

    headings = ["Wins of the first player", *map(capitalize, wins.variant.unique())]
    rows = [
        [kind, *map(format_cell, by_variant.itertuples())]
        for kind, by_variant in wins.groupby(kind_labels(wins), sort=False)
    ]
    paragraphs = [introduction, markdown_table(headings, rows), describe_sample(wins)]
    return SectionAnswer(finding, "\n\n".join(paragraphs))
