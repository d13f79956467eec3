"""What the experiments on Summ herum share: ways to seat the players, and to vary the board."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.batch.chunks import Batch, Strategies
from simlib.batch.tables.files import load_table
from simlib.core.game.game import find_strategy
from simlib.core.game.strategy import StrategyLike
from simlib.core.measures.intervals import UNKNOWN, Estimate, proportion
from simlib.core.rules.shortcuts import Unsolvable
from simlib.core.system.folders import shipped
from simlib.core.system.machine import TooLarge
from simlib.design.changes import told_apart
from simlib.experiments.plan import Plan, Skipped, stacked
from simlib.games import SUMM_HERUM
from simlib.study.summary import Row, caveats_of, tidy
from simlib.study.tournament import play_arrangements, wins_of
from simlib.summ_herum import Rules, Solution, solve
from simlib.summ_herum.boards.family import plausible_boards
from simlib.summ_herum.solvers.numbering import hand_count

GAMES, TRACED = 100_000, 20_000
LADDER = ("child", "runner", "careful", "expert")
PLAIN = ("runner", "careful")
FOR_EVERY_ORDER = 1_000  # Games, for every order of the colours to be played.
MOST_POSITIONS = 40_000_000  # Beyond this, solving would take over the report's time.


def ladder(plan: Plan, **changes: Any) -> dict[str, pd.DataFrame]:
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


def wins_against(plan: Plan, rules: Rules, hero: str, rest: str, full: int) -> NDArray[np.bool_]:
    """For each game, whether one `hero` beats a table of the `rest`. The hero takes each seat in turn."""
    return play_against(plan, rules, hero, rest, full)[0]


def play_against(
    plan: Plan, rules: Rules, hero: str, rest: str, full: int
) -> tuple[NDArray[np.bool_], dict[str, list[str]]]:
    """Return what `wins_against` does, and the part of a set-up that holds those games' caveats."""
    hero, rest = (find_strategy(SUMM_HERUM, plan.player(each)).name for each in (hero, rest))
    tables = [
        [hero if seat == own else rest for seat in range(rules.players)] for own in range(rules.players)
    ]
    batches = [Batch.of(rules, seats, plan.seed) for seats in tables]
    played = list(play_arrangements(batches, plan.games(full, rules)))
    won = np.concatenate([wins_of(hero, *each) for each in played])
    return won, caveats_of(*(games.attrs for _, games in played))


def table_for(plan: Plan, rules: Rules, seats: Strategies, games: int, *rows: Row) -> pd.DataFrame:
    return tidy(rows, Batch.of(rules, seats, plan.seed).setup(games))


def traced(
    plan: Plan, rules: Rules, name: str, rows_of: Callable[[pd.DataFrame], Iterator[Row]]
) -> pd.DataFrame:
    turns = plan.trace(rules, name, TRACED)
    return tidy([{"series": name} | found for found in rows_of(turns)], turns.attrs)


def on_each_board(plan: Plan, run: Callable[[Plan], pd.DataFrame]) -> pd.DataFrame:
    """The family's, and the plan's own if that is another."""
    boards = list(dict.fromkeys([*plausible_boards(), plan.board]))
    names = told_apart([board.name for board in boards], boards)  # An edited board may have kept its name.
    tables = []
    for name, board in zip(names, boards, strict=True):
        try:
            table = run(replace(plan, board=board))
        except Skipped:
            raise
        except ValueError as error:
            raise ValueError(f'on the board "{name}": {error}') from error
        tables.append(
            table.assign(board=name, in_family=board in plausible_boards(), studied=board == plan.board)
        )
    return stacked(tables)


def solved(rules: Rules) -> Solution:
    if (size := 2 * (rules.drops * hand_count(rules)) ** 2 * rules.board.squares) > MOST_POSITIONS:
        raise Skipped(
            f"the two-player game has {size:,} positions, and the report solves up to {MOST_POSITIONS:,}"
        )
    try:
        return solve(rules)
    except (Unsolvable, TooLarge) as error:
        raise Skipped(str(error)) from error


def stored_for(name: str, wanted: Iterable[Rules]) -> pd.DataFrame:
    """The full study's table, if it solved just these rules, whatever their board is called."""

    def unnamed(every: Iterable[Rules]) -> set[Rules]:
        return {replace(rules, board=replace(rules.board, name="-", warn=False)) for rules in every}

    if (path := shipped("data") / f"{name}.csv").exists():
        table = load_table(path)
        if unnamed(Rules.from_dict(json.loads(rules)) for rules in table.rules) == unnamed(wanted):
            return table
    raise Skipped("no exact values are stored for this board, and only the full report solves it")
