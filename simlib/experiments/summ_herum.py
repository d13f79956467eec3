"""What the experiments on Summ herum share: ways to seat the players, to vary the board and to solve."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.batch.batch import Batch, Strategies
from simlib.batch.tables.files import load_table
from simlib.core.game.game import find_strategy
from simlib.core.game.strategy import StrategyLike
from simlib.core.measures.intervals import UNKNOWN, Estimate, proportion
from simlib.core.rules.assumptions import Unsolvable
from simlib.core.system.folders import shipped_folder
from simlib.core.system.machine import TooLarge
from simlib.design.labels import number_namesakes
from simlib.experiments.plan import ExperimentSkipped, Plan, stack_tables
from simlib.games import SUMM_HERUM
from simlib.study.batches import caveats_of
from simlib.study.tallies import Row, tidy_table
from simlib.study.tournament import play_arrangements, wins_of
from simlib.summ_herum import Rules, Solution, solve
from simlib.summ_herum.boards.layouts import plausible_boards
from simlib.summ_herum.solvers.hands import hand_count

GAMES = 100_000  # The games in a usual batch of the full study.
TRACED_GAMES = 20_000  # The games in a batch whose every turn is recorded.
LADDER = ("child", "runner", "careful", "expert")  # The strategies, weakest first.
SIMPLE_STRATEGIES = ("runner", "careful")
PLAYER_COUNTS = (2, 3, 4)
GAMES_FOR_EVERY_ORDER = 1_000  # From this size up, a batch is played with every order of the colours.
MOST_POSITIONS = 40_000_000  # Beyond this, solving would take over the report's time.


def play_ladder(plan: Plan, **changes: Any) -> dict[str, pd.DataFrame]:
    """Return each strategy's games against itself, under the standard rules with these changes."""
    return {strategy: plan.play(plan.race_rules(**changes), strategy, GAMES) for strategy in LADDER}


def estimate_share(happened: NDArray[np.bool_]) -> Estimate:
    """Return the share of games in which something happened, with its interval."""
    if len(happened) == 0:
        return UNKNOWN
    return proportion(int(np.sum(happened)), len(happened))


def estimate_edge(is_won: NDArray[np.bool_], players: int) -> Estimate:
    """Return a player's edge, which is the share of games won, less a fair share."""
    return Estimate(*np.subtract(estimate_share(is_won), 1 / players))


def winning_seats(games: pd.DataFrame) -> NDArray[np.int64]:
    """Return the winner of each game that has one."""
    return games.winner.dropna().to_numpy(int)


def winners_in_every_order(plan: Plan, rules: Rules, strategy: StrategyLike, full_games: int) -> pd.DataFrame:
    """Return the winning `seat` and `colour` of each game that was won.

    Every order of the colours is played, so that the effect of the seat can be told from that of the colour.
    """
    batch_size = plan.batch_size(full_games, rules)
    seatings = [replace(rules, colours=order) for order in _colour_orders(rules.seat_colours, batch_size)]
    batches = [Batch.of(seating, plan.player(strategy), plan.seed) for seating in seatings]

    seats = []
    colours = []
    for seating, (_, games) in zip(seatings, play_arrangements(batches, batch_size), strict=True):
        winners = winning_seats(games)
        seats.append(winners)
        colours.append(np.take(seating.seat_colours, winners))
    return pd.DataFrame({"seat": np.concatenate(seats), "colour": np.concatenate(colours)})


def _colour_orders(colours: tuple[int, ...], batch_size: int) -> list[tuple[int, ...]]:
    if batch_size >= GAMES_FOR_EVERY_ORDER:
        return list(permutations(colours))
    # Setting up 24 seatings would outweigh a few games. Letting each colour start does nearly as well.
    return [colours[first:] + colours[:first] for first in range(len(colours))]


def wins_against(plan: Plan, rules: Rules, hero: str, rivals: str, full_games: int) -> NDArray[np.bool_]:
    """Return whether the hero won each game.

    One player has the strategy `hero`, and takes each seat in turn. All others have the strategy `rivals`.
    """
    is_won, _ = play_against(plan, rules, hero, rivals, full_games)
    return is_won


def play_against(
    plan: Plan, rules: Rules, hero: str, rivals: str, full_games: int
) -> tuple[NDArray[np.bool_], dict[str, list[str]]]:
    """Return what `wins_against` does, and the part of a set-up that holds those games' caveats."""
    hero_name = find_strategy(SUMM_HERUM, plan.player(hero)).name
    rival_name = find_strategy(SUMM_HERUM, plan.player(rivals)).name
    batches = []
    for hero_seat in range(rules.players):
        seating = [rival_name] * rules.players
        seating[hero_seat] = hero_name
        batches.append(Batch.of(rules, seating, plan.seed))

    results = list(play_arrangements(batches, plan.batch_size(full_games, rules)))
    is_won = np.concatenate([wins_of(hero_name, *result) for result in results])
    return is_won, caveats_of(*(games.attrs for _, games in results))


def table_of_rows(plan: Plan, rules: Rules, strategies: Strategies, games: int, *rows: Row) -> pd.DataFrame:
    """Return the rows as a tidy table, which records these rules, strategies and games as their set-up."""
    return tidy_table(rows, Batch.of(rules, strategies, plan.seed).setup(games))


def measure_turns(
    plan: Plan, rules: Rules, strategy: str, rows_of: Callable[[pd.DataFrame], Iterator[Row]]
) -> pd.DataFrame:
    """Trace a batch, and return a tidy table of the rows that `rows_of` finds in its turns."""
    turns = plan.trace(rules, strategy, TRACED_GAMES)
    return tidy_table([{"series": strategy} | row for row in rows_of(turns)], turns.attrs)


def run_on_each_board(plan: Plan, run: Callable[[Plan], pd.DataFrame]) -> pd.DataFrame:
    """Run an experiment on each plausible board, and on the plan's own if that is another.

    Each row gets the name of its `board`, whether that is `in_family` as a plausible board, and whether it is
    the `studied` one.
    """
    boards = list(dict.fromkeys([*plausible_boards(), plan.board]))
    names = number_namesakes(
        [board.name for board in boards], boards
    )  # An edited board may have kept its name.
    tables = []
    for name, board in zip(names, boards, strict=True):
        try:
            table = run(replace(plan, board=board))
        except ExperimentSkipped:
            raise
        except ValueError as error:
            raise ValueError(f'on the board "{name}": {error}') from error
        is_plausible = board in plausible_boards()
        tables.append(table.assign(board=name, in_family=is_plausible, studied=board == plan.board))
    return stack_tables(tables)


def solve_or_skip(rules: Rules) -> Solution:
    """Solve a game for two players, or skip the experiment if the game is too large or has no solution."""
    states_of_a_player = rules.drops * hand_count(rules)
    positions = 2 * states_of_a_player**2 * rules.board.squares
    if positions > MOST_POSITIONS:
        raise ExperimentSkipped(
            f"the two-player game has {positions:,} positions, and the report solves up to {MOST_POSITIONS:,}"
        )
    try:
        return solve(rules)
    except (Unsolvable, TooLarge) as error:
        raise ExperimentSkipped(str(error)) from error


def load_solved_table(name: str, wanted_rules: Iterable[Rules]) -> pd.DataFrame:
    """Return the full study's table if it solved just these rules, whatever their board is called."""
    path = shipped_folder("data") / f"{name}.csv"
    if path.exists():
        table = load_table(path)
        solved_rules = [Rules.from_dict(json.loads(text)) for text in table.rules]
        if _without_board_names(solved_rules) == _without_board_names(wanted_rules):
            return table
    raise ExperimentSkipped("no exact values are stored for this board, and only the full report solves it")


def _without_board_names(rule_sets: Iterable[Rules]) -> set[Rules]:
    return {replace(rules, board=replace(rules.board, name="-", warn=False)) for rules in rule_sets}
