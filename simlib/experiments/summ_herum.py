"""Experiments on Summ herum, on the plan's board."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import permutations
from operator import itemgetter

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib import study
from simlib.batch.chunks import Batch, Strategies
from simlib.batch.tables.files import load_table
from simlib.core.game.game import find_strategy
from simlib.core.game.strategy import StrategyLike
from simlib.core.measures.intervals import ANY_NUMBER, UNKNOWN, Estimate, paired_share, proportion
from simlib.core.measures.measure import Measure
from simlib.core.rules.rules import Value
from simlib.core.rules.shortcuts import Unsolvable
from simlib.core.system.folders import shipped
from simlib.core.system.machine import TooLarge
from simlib.design.changes import described, redesigned
from simlib.experiments.plan import Plan, Skipped, experiment, stacked
from simlib.games import SUMM_HERUM
from simlib.study import tallies, traces
from simlib.study.phrases import ORDINARY_DIE
from simlib.study.summary import Row, row, tidy
from simlib.study.taken import take_all
from simlib.study.tournament import play_arrangements, winners_of
from simlib.summ_herum import Rules, solve
from simlib.summ_herum.solvers.numbering import hand_count

GAMES, TRACED = 100_000, 20_000
LADDER = ("child", "runner", "careful", "expert")
PLAIN = ("runner", "careful")
FOR_EVERY_ORDER = 1_000  # Games, for every order of the colours to be played.
MOST_POSITIONS = 40_000_000  # Beyond this, solving would take over the report's time.


def _ladder(plan: Plan, **changes: Value) -> dict[str, pd.DataFrame]:
    return {name: plan.play(plan.race(**changes), name, GAMES) for name in LADDER}


def share(happened: NDArray[np.bool_]) -> Estimate:
    return proportion(int(np.sum(happened)), len(happened)) if len(happened) else UNKNOWN


def edge(won: NDArray[np.bool_], players: int) -> Estimate:
    """A share of wins, less a fair one."""
    return Estimate(*np.subtract(share(won), 1 / players))


def rotated_winners(plan: Plan, rules: Rules, strategy: StrategyLike, full: int) -> pd.DataFrame:
    """The winning `seat` and `colour` of each game that was won, with every order of the colours played.

    So the effect of the seat can be told from that of the colour.
    """
    usual, is_small = rules.seat_colours, plan.games(full, rules) < FOR_EVERY_ORDER
    # Setting up 24 tables would outweigh a few games. Letting each colour start does nearly as well.
    seatings = [usual[i:] + usual[:i] for i in range(len(usual))] if is_small else permutations(usual)
    orders = [replace(rules, colours=order) for order in seatings]
    batches = [Batch.of(order, plan.player(strategy), plan.seed) for order in orders]
    seats = [
        games.winner.dropna().to_numpy(int)
        for _, games in play_arrangements(batches, plan.games(full, rules))
    ]
    colours = [np.take(order.seat_colours, won) for order, won in zip(orders, seats, strict=True)]
    return pd.DataFrame({"seat": np.concatenate(seats), "colour": np.concatenate(colours)})


def starter_wins(games: pd.DataFrame) -> NDArray[np.bool_]:
    """For each finished game."""
    return games.winner.dropna().to_numpy(int) == 0


def wins_against(plan: Plan, rules: Rules, hero: str, rest: str, full: int) -> NDArray[np.bool_]:
    """For each game, whether one `hero` beats a table of the `rest`. The hero takes each seat in turn."""
    hero, rest = (find_strategy(SUMM_HERUM, plan.player(each)).name for each in (hero, rest))
    tables = [
        [hero if seat == own else rest for seat in range(rules.players)] for own in range(rules.players)
    ]
    played = play_arrangements(
        [Batch.of(rules, seats, plan.seed) for seats in tables], plan.games(full, rules)
    )
    return np.concatenate([winners_of(*each) == hero for each in played])


def table_for(plan: Plan, rules: Rules, seats: Strategies, games: int, *rows: Row) -> pd.DataFrame:
    return tidy(rows, Batch.of(rules, seats, plan.seed).setup(games))


def _traced(
    plan: Plan, rules: Rules, name: str, rows_of: Callable[[pd.DataFrame], Iterator[Row]]
) -> pd.DataFrame:
    turns = plan.trace(rules, name, TRACED)
    return tidy([{"series": name} | found for found in rows_of(turns)], turns.attrs)


@experiment("board", "slip")
def race_captures(plan: Plan) -> pd.DataFrame:
    return study.capture_counts(_ladder(plan))


@experiment("board", "slip")
def race_measures(plan: Plan) -> pd.DataFrame:
    return stacked(tallies.measured(_ladder(plan, players=n)).assign(players=n) for n in (2, 3, 4))


@experiment("board", "slip")
def race_victims(plan: Plan) -> pd.DataFrame:
    """Bees that each seat loses, and what the first seat loses more than the last."""

    def rows(games: pd.DataFrame) -> Iterator[Row]:
        losses = {f"seat {seat}": Measure("Bees lost", itemgetter(f"captures_{seat}")) for seat in range(4)}
        losses["first minus last"] = Measure(
            "More bees lost", lambda games: games.captures_0 - games.captures_3, span=ANY_NUMBER
        )
        for seat, taken in take_all(losses, games).items():
            yield row(taken.estimate(), seat=seat)

    return tallies.tally(_ladder(plan), rows)


@experiment("board", "slip")
def race_squares(plan: Plan) -> pd.DataFrame:
    return stacked(_traced(plan, plan.race(), name, traces.capture_squares) for name in PLAIN)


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


def _variants(plan: Plan) -> dict[str, Rules]:
    return {"standard": plan.race(players=2), "experienced": plan.race(players=2, experienced=True)}


def _starter(plan: Plan, variant: str, strategy: str, full: int = GAMES) -> pd.DataFrame:
    games = {strategy: plan.play(_variants(plan)[variant], strategy, full)}
    return tallies.tally(
        games, lambda games: [row(share(starter_wins(games)), variant=variant, measure="starter")]
    )


@experiment("board", "slip")
def race_starter(plan: Plan) -> pd.DataFrame:
    return stacked(_starter(plan, variant, name) for variant in _variants(plan) for name in LADDER)


def _stored_exact(plan: Plan) -> pd.DataFrame:
    table = load_table(shipped("data") / "race_exact.csv")
    solved = {Rules.from_dict(json.loads(rules)) for rules in table.rules}
    if {replace(rules, board=replace(rules.board, name=plan.board.name, warn=False)) for rules in solved} != {
        *_variants(plan).values()
    }:
        raise Skipped("no exact values are stored for this board, and only the full report solves it")
    return table


@experiment("board", stored=_stored_exact)
def race_exact(plan: Plan) -> pd.DataFrame:
    """The solved chance of the first of two players, and `optimal` sampled beside it."""
    tables = []
    for variant, rules in _variants(plan).items():
        if (size := 2 * (rules.drops * hand_count(rules)) ** 2 * rules.board.squares) > MOST_POSITIONS:
            raise Skipped(
                f"the two-player game has {size:,} positions, and the report solves up to {MOST_POSITIONS:,}"
            )
        try:
            value = solve(rules).first_player_wins
        except (Unsolvable, TooLarge) as error:
            raise Skipped(str(error)) from error
        exact = row(Estimate(value, value, value), series="exact", variant=variant, measure="starter")
        tables += [_starter(plan, variant, "optimal", 2 * GAMES), table_for(plan, rules, "optimal", 0, exact)]
    return stacked(tables)


@experiment("board", "slip")
def race_lengths(plan: Plan) -> pd.DataFrame:
    return study.lengths(_ladder(plan))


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


@experiment("board", "slip")
def race_drama(plan: Plan) -> pd.DataFrame:
    return stacked(
        _traced(plan, plan.race(players=players), name, traces.lead_changes).assign(players=players)
        for players in (2, 4)
        for name in LADDER
    )


@experiment("board", "slip")
def race_experienced(plan: Plan) -> pd.DataFrame:
    """The variant minus the standard game. `skill` is a strategy's wins against three runners."""
    tables, variant = [], plan.race(experienced=True)
    for name, games in _ladder(plan).items():
        tables.append(tallies.effects({"standard": games, name: plan.play(variant, name, GAMES)}))
        if name in ("careful", "expert"):
            before, after = (
                wins_against(plan, rules, name, "runner", GAMES) for rules in (plan.race(), variant)
            )
            sides = {"first": before.mean(), "second": after.mean(), "paired": True}
            found = row(paired_share(after.astype(int) - before), series=name, measure="skill", **sides)
            tables.append(table_for(plan, variant, [name, *["runner"] * 3], len(after), found))
    return stacked(tables)


@experiment("board", "slip")
def race_rules(plan: Plan) -> pd.DataFrame:
    changes: list[dict[str, Value]] = [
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
