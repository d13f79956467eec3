"""The search for the least change to Summ herum that needs no new board, and the games that confirm it.

A design is a set of changes to the standard rules. This file holds only experiments. The sections that read
them are in `least_change` and `head_start`.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from simlib.batch.simulate import simulate
from simlib.core.measures.columns import has_seat_won
from simlib.core.measures.intervals import Estimate, share_ratio
from simlib.design.changes import redesigned
from simlib.experiments import IN_TIME_AIM, PATIENCE, Plan, experiment, stack_tables
from simlib.experiments.summ_herum import (
    GAMES,
    PLAYER_COUNTS,
    estimate_edge,
    estimate_share,
    load_solved_table,
    run_on_each_board,
    solve_or_skip,
    table_of_rows,
    wins_against,
)
from simlib.play.replay import replay
from simlib.study.batches import unfinished_share
from simlib.study.measuring import apply_measure
from simlib.study.tallies import tidy_row, tidy_table
from simlib.summ_herum import Rules, over_within, plausible_boards
from simlib.summ_herum.measures import MEASURES
from simlib.summ_herum.rules import ORDINARY_DIE

Changes = dict[str, Any]


class Aim(NamedTuple):
    """The lowest and the highest that a share may be."""

    lowest: float = -1.0
    highest: float = 1.0


# These are what a design must achieve with four players, by the name of the measure.
AIMS = {
    # The share of children's games that are over in time on the study's board.
    "in_time": Aim(lowest=IN_TIME_AIM),
    # The same share on every plausible board but the slowest `SLOW_BOARDS`.
    "most_boards": Aim(lowest=IN_TIME_AIM),
    # The same share on the slowest board of all.
    "slowest_board": Aim(lowest=0.8),
    # The share of the rolls that wake the frog in which he captures a bee.
    "bite": Aim(lowest=0.25),
    # The wins of a careful player among racers.
    "care": Aim(lowest=0.3),
    # The wins of the child in the best seat, less a fair share.
    "edge": Aim(highest=0.05),
    # How much more often best play turns down a drop, because of the design's house rules.
    "stalling": Aim(highest=0.1),
}
SLOW_BOARDS = 2
MOST_CHANGES = 3

# The tables give these names to the rulebook's game and to the design that the search chose.
STANDARD_DESIGN = "standard"
CHOSEN_DESIGN = "least"

# The search combines these.
_SINGLE_CHANGES: list[Changes] = [
    {"pips": ORDINARY_DIE},
    {"pips": (2, 2, 3, 3, 4, 4)},
    {"drops": 2},
    {"drops": 1},
    {"catch_up": 1},
    {"catch_up": 2},
    {"captured_to": "hideout"},
    {"one_way": True},
    {"bees": 3},
    {"experienced": True},
]
# A reader would ask about these designs.
_RIVAL_DESIGNS: dict[str, Changes] = {
    "die": {"pips": ORDINARY_DIE},
    "catch up": {"pips": ORDINARY_DIE, "catch_up": 2},
    "two drops": {"pips": ORDINARY_DIE, "drops": 2},
    "three changes": {"pips": ORDINARY_DIE, "drops": 2, "captured_to": "hideout"},
}

_USES = ("board", "slip", "seconds_a_turn")

_MANY_GAMES = 20_000
_FEW_GAMES = 4_000
_HEAD_START_GAMES = 40_000
_STALLING_GAMES = 2_000

_SEARCH_SEED = 500  # It is added to the plan's seed, so that the result is measured on other games.
_FULL_SEARCH = 0.03  # A study of this scale searches as well as the full one, so that its advice is the same.


# Measuring one design


def _design_rules(plan: Plan, design: Changes, **setting: Any) -> Rules:
    """Return a design's rules. `setting` may name another board, or a number of players."""
    return redesigned(plan.race_rules(**setting), **design)


def _measure_in_time(plan: Plan, rules: Rules, full_games: int) -> pd.DataFrame:
    """Return one row, with the share of children's games that are over in time."""
    # A game that is over time is stopped there, so that a slow board costs no more than another.
    rules = replace(rules, turn_limit=min(plan.first_late_turn, rules.turn_limit))
    child = plan.player("child")
    games = simulate(rules, child, games=plan.batch_size(full_games, None), seed=plan.seed)
    in_time = apply_measure(over_within(PATIENCE, seconds_a_turn=plan.seconds_a_turn), games).estimate()
    return table_of_rows(
        plan, rules, child, len(games), tidy_row(in_time, measure="in_time", players=rules.players)
    )


def _measure_character(plan: Plan, rules: Rules, full_games: int) -> pd.DataFrame:
    """Return a design's character: its length, the frog's bite, the largest edge and the reward for care."""
    games = plan.play(rules, "child", full_games)
    has_winner = games.winner.notna()
    edges = [
        estimate_edge(has_seat_won(games, seat)[has_winner], rules.players) for seat in range(rules.players)
    ]
    largest_edge = max(edges)
    rows = [
        tidy_row(apply_measure(MEASURES["median_turns"], games).estimate(), measure="median_turns"),
        tidy_row(apply_measure(MEASURES["capture_rate"], games).estimate(), measure="bite"),
        tidy_row(largest_edge, measure="edge", seat=edges.index(largest_edge)),
    ]
    children = table_of_rows(plan, rules, plan.player("child"), len(games), *rows)

    is_won = wins_against(plan, rules, "careful", "runner", full_games)
    seating = ["careful"] + ["runner"] * (rules.players - 1)
    care = table_of_rows(plan, rules, seating, len(is_won), tidy_row(estimate_share(is_won), measure="care"))
    return stack_tables([children, care]).assign(players=rules.players, unfinished=unfinished_share(games))


# The search


def _measure_aims(plan: Plan, design: Changes) -> Iterator[pd.DataFrame]:
    """Yield rows for the aims that need no solver. The cheapest come first, since a miss ends the trial."""
    rules = _design_rules(plan, design)
    yield _measure_in_time(plan, rules, _FEW_GAMES)
    character = _measure_character(plan, rules, _MANY_GAMES)
    yield character[character.measure.isin(list(AIMS))]
    if not design:  # A board that needs no change is not changed for the sake of other boards.
        return

    by_board = []
    for board in reversed(plausible_boards()):  # The slowest boards are late in that list.
        in_time = _measure_in_time(plan, _design_rules(plan, design, board=board), _FEW_GAMES)
        by_board.append(in_time)
        yield in_time.assign(measure="slowest_board")
    slowest_first = stack_tables(by_board).sort_values("value")
    yield slowest_first.iloc[[SLOW_BOARDS]].assign(measure="most_boards")


def _meets_aim(measure: str, value: float) -> bool:
    return AIMS[measure].lowest <= value <= AIMS[measure].highest


def _try_design(plan: Plan, design: Changes) -> pd.DataFrame:
    """Return one row: the first aim that the design misses or, if it has `met` all, its reward for care."""
    passed = []
    for table in _measure_aims(plan, design):
        is_met = np.array([_meets_aim(result.measure, result.value) for result in table.itertuples()])
        if not is_met.all():
            return table[~is_met].head(1).assign(met=False)
        passed.append(table)
    return stack_tables(passed).query("measure == 'care'").assign(met=True)


def _designs_of_size(size: int) -> Iterator[Changes]:
    """Yield each design that changes so many different rules."""
    for changes in combinations(_SINGLE_CHANGES, size):
        design: Changes = {}
        for change in changes:
            design |= change
        if len(design) == size:  # It is smaller if two of the changes are to one rule.
            yield design


@experiment(*_USES)
def race_search(plan: Plan) -> pd.DataFrame:
    """Try every design with no change, then one, and so on until some have `met` the aims."""
    plan = replace(plan, scale=min(plan.scale / _FULL_SEARCH, 1), seed=(plan.seed + _SEARCH_SEED) % 2**63)
    trials = []
    for size in range(MOST_CHANGES + 1):
        for design in _designs_of_size(size):
            trials.append(_try_design(plan, design).assign(series=json.dumps(design), changes=size))
        if stack_tables(trials).met.any():
            break
    return stack_tables(trials)


def _choose_design(plan: Plan) -> Changes | None:
    """Return the design that met the aims and rewards care most. One without `catch_up` is preferred."""
    successes = race_search(plan).query("met").itertuples()
    best = max(successes, key=lambda trial: ("catch_up" not in trial.series, trial.value), default=None)
    return None if best is None else json.loads(best.series)


# Confirming the choice on fresh games


def _designs_to_measure(plan: Plan) -> dict[str, Changes]:
    """Return the rulebook's game, the search's choice if it made one, and each rival that is neither."""
    designs: dict[str, Changes] = {STANDARD_DESIGN: {}}
    choice = _choose_design(plan)
    if choice is not None:
        designs[CHOSEN_DESIGN] = choice
    main_rules = [_design_rules(plan, design) for design in designs.values()]
    for name, rival in _RIVAL_DESIGNS.items():
        if _design_rules(plan, rival) not in main_rules:
            designs[name] = rival
    return designs


@experiment(*_USES)
def race_least_change(plan: Plan) -> pd.DataFrame:
    """Measure each design on this board for four `players`, and the two main ones for fewer too."""
    tables = []
    for name, design in _designs_to_measure(plan).items():
        player_counts = PLAYER_COUNTS if name in (STANDARD_DESIGN, CHOSEN_DESIGN) else (4,)
        for players in player_counts:
            rules = _design_rules(plan, design, players=players)
            tables.append(_measure_in_time(plan, rules, _MANY_GAMES).assign(series=name))
            tables.append(_measure_character(plan, rules, GAMES).assign(series=name))
    return stack_tables(tables)


def _measure_head_starts(plan: Plan, designs: dict[str, Changes], full_games: int) -> Iterator[pd.DataFrame]:
    """Yield the wins of a child who goes first against a careful adult, by its head start in `drops`."""
    seating = [plan.player("child"), "careful"]
    for name in (STANDARD_DESIGN, CHOSEN_DESIGN):
        if name not in designs:
            continue
        rules = _design_rules(plan, designs[name], players=2)
        batch_size = plan.batch_size(full_games, rules)
        for drops in range(rules.drops):
            games = simulate(replace(rules, head_start=(drops, 0)), seating, games=batch_size, seed=plan.seed)
            child_wins = estimate_share(has_seat_won(games, 0))
            result = tidy_row(child_wins, series=name, measure="child_wins", drops=drops, child_starts=1)
            yield tidy_table([result], games.attrs, unfinished_share(games))


@experiment(*_USES)
def race_handicap(plan: Plan) -> pd.DataFrame:
    """Measure a child's wins with each head start, on this board."""
    return stack_tables(_measure_head_starts(plan, _designs_to_measure(plan), _HEAD_START_GAMES))


@experiment(*_USES)
def race_least_change_boards(plan: Plan) -> pd.DataFrame:
    """Measure on every board each design's games in time, the chosen one's character, and the head starts."""
    designs = _designs_to_measure(plan)

    def measure_board(board_plan: Plan) -> pd.DataFrame:
        tables = []
        for name, design in designs.items():
            rules = _design_rules(board_plan, design)
            tables.append(_measure_in_time(board_plan, rules, _MANY_GAMES).assign(series=name))
            if name == CHOSEN_DESIGN:
                tables.append(_measure_character(board_plan, rules, _MANY_GAMES).assign(series=name))
        tables += _measure_head_starts(board_plan, designs, _FEW_GAMES)
        return stack_tables(tables)

    return run_on_each_board(plan, measure_board)


# Stalling, which is turning down a drop that would not yet win


def _rules_to_solve(plan: Plan) -> dict[tuple[str, str], Rules]:
    """Return two designs for two players, each also with its die alone, by their series and measure."""
    rule_sets = {}
    for name, design in _designs_to_measure(plan).items():
        if name in (CHOSEN_DESIGN, "catch up"):
            die_alone = {"pips": design.get("pips", plan.board.pips)}
            rule_sets[name, "design"] = _design_rules(plan, design, players=2)
            rule_sets[name, "die"] = _design_rules(plan, die_alone, players=2)
    return rule_sets


def _estimate_stalling(rules: Rules, games: int, seed: int) -> Estimate:
    offers = np.zeros(games)
    refusals = np.zeros(games)
    for game in range(games):
        for turn in replay(rules, "optimal", seed=seed, game=game).turns:
            position = turn.before
            would_win = position.drops[position.seat] >= rules.drops - 1
            if not would_win and any(move.end == "blossom" for move in position.moves):
                offers[game] += 1
                if turn.move.end != "blossom":
                    refusals[game] += 1
    return share_ratio(refusals, offers)


def _load_stalling(plan: Plan) -> pd.DataFrame:
    return load_solved_table("race_stalling", _rules_to_solve(plan).values())


@experiment(*_USES, load_solved=_load_stalling)
def race_stalling(plan: Plan) -> pd.DataFrame:
    """Measure the share that best play turns down, of the drops on offer that would not win."""
    tables = []
    for (name, measure), rules in _rules_to_solve(plan).items():
        solve_or_skip(rules)
        games = plan.batch_size(_STALLING_GAMES, None)
        stalling = tidy_row(_estimate_stalling(rules, games, plan.seed), series=name, measure=measure)
        tables.append(table_of_rows(plan, rules, "optimal", games, stalling))
    return stack_tables(tables)
