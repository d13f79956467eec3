"""The search for the least change to Summ herum that needs no new board, and the games that confirm it."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from simlib.batch.simulate import simulate
from simlib.core.measures.intervals import part
from simlib.design.changes import redesigned
from simlib.experiments import MOSTLY, PATIENCE, Plan, experiment, stacked
from simlib.experiments.summ_herum import (
    GAMES,
    edge,
    on_each_board,
    share,
    solved,
    stored_for,
    table_for,
    wins_against,
)
from simlib.play.match import replay
from simlib.study.summary import Row, row, tidy, unfinished_share
from simlib.study.taken import take
from simlib.summ_herum import Rules, over_within, plausible_boards
from simlib.summ_herum.measures import MEASURES, won
from simlib.summ_herum.presets import ORDINARY_DIE

Changes = dict[str, Any]

# The aims, for four players: the lowest and the highest that each share may be.
AIMS = {
    "in_time": (MOSTLY, 1.0),  # Children's games on this board,
    "most_boards": (MOSTLY, 1.0),  # on all the plausible ones but `SLOW_BOARDS`,
    "slowest_board": (0.8, 1.0),  # and on those too.
    "bite": (0.25, 1.0),  # Waking rolls that capture.
    "care": (0.3, 1.0),  # The wins of a careful player among racers.
    "edge": (-1.0, 0.05),  # Of the child who wins most, over a fair share.
    "stalling": (-1.0, 0.1),  # How much more often best play turns down a drop, because of house rules.
}
SLOW_BOARDS, MOST_CHANGES = 2, 3
STANDARD, LEAST = "standard", "least"  # As the tables name the rulebook's game and the search's choice.

_STEPS: list[Changes] = [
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
# What a reader would ask about.
_RIVALS: dict[str, Changes] = {
    "die": {"pips": ORDINARY_DIE},
    "catch up": {"pips": ORDINARY_DIE, "catch_up": 2},
    "two drops": {"pips": ORDINARY_DIE, "drops": 2},
    "three changes": {"pips": ORDINARY_DIE, "drops": 2, "captured_to": "hideout"},
}
_USES = ("board", "slip", "seconds_a_turn")
_GAMES, _FEW = 20_000, 4_000
_SEARCH_SEED = 500  # Added to the plan's, so that the result is measured on other games.
_FULL_SEARCH = 0.03  # A study of this scale searches as well as the full one, so that its advice is the same.


def _changed(plan: Plan, changes: Changes, **more: Any) -> Rules:
    return redesigned(plan.race(**more), **changes)


def _in_time(plan: Plan, rules: Rules, full: int) -> pd.DataFrame:
    """A game that is over time is stopped there, so that a slow board costs no more than another."""
    rules = replace(rules, turn_limit=min(plan.first_late_turn, rules.turn_limit))
    games = simulate(rules, child := plan.player("child"), games=plan.games(full, None), seed=plan.seed)
    found = take(over_within(PATIENCE, seconds_a_turn=plan.seconds_a_turn), games).estimate()
    return table_for(plan, rules, child, len(games), row(found, measure="in_time", players=rules.players))


def _character(plan: Plan, rules: Rules, full: int) -> pd.DataFrame:
    """The length, the frog's bite, the largest edge with its `seat`, and the reward for care."""
    games, seats = plan.play(rules, "child", full), range(rules.players)
    edges = [edge(won(games, seat)[games.winner.notna()], rules.players) for seat in seats]
    rows = [
        row(take(MEASURES["median_turns"], games).estimate(), measure="median_turns"),
        row(take(MEASURES["capture_rate"], games).estimate(), measure="bite"),
        row(max(edges), measure="edge", seat=edges.index(max(edges))),
    ]
    wins, table = wins_against(plan, rules, "careful", "runner", full), ["careful", *["runner"] * seats[-1]]
    care = table_for(plan, rules, table, len(wins), row(share(wins), measure="care"))
    children = table_for(plan, rules, plan.player("child"), len(games), *rows)
    return stacked([children, care]).assign(players=rules.players, unfinished=unfinished_share(games))


def _trials(plan: Plan, changes: Changes) -> Iterator[pd.DataFrame]:
    """The cheapest first, since the search stops at a miss."""
    yield _in_time(plan, _changed(plan, changes), _FEW)
    yield _character(plan, _changed(plan, changes), _GAMES).query("measure in @AIMS")
    if changes:  # A board that needs no change is not changed for the sake of others.
        boards = []
        for board in reversed(plausible_boards()):  # The slowest come late.
            boards.append(_in_time(plan, _changed(plan, changes, board=board), _FEW))
            yield boards[-1].assign(measure="slowest_board")
        yield stacked(boards).sort_values("value").iloc[[SLOW_BOARDS]].assign(measure="most_boards")


def _tried(plan: Plan, changes: Changes) -> pd.DataFrame:
    """One row: the first aim that it misses, or else its reward for care."""
    passed = []
    for table in _trials(plan, changes):
        met = np.array(
            [AIMS[each.measure][0] <= each.value <= AIMS[each.measure][1] for each in table.itertuples()]
        )
        if not met.all():
            return table[~met].head(1).assign(met=False)
        passed.append(table)
    return stacked(passed).query("measure == 'care'").assign(met=True)


@experiment(*_USES)
def race_search(plan: Plan) -> pd.DataFrame:
    """Every design with no change, then one, and so on until some have `met` the aims that need no solver."""
    plan = replace(plan, scale=min(plan.scale / _FULL_SEARCH, 1), seed=(plan.seed + _SEARCH_SEED) % 2**63)
    tables = []
    for size in range(MOST_CHANGES + 1):
        for steps in combinations(_STEPS, size):
            if len(changes := {name: value for step in steps for name, value in step.items()}) == size:
                tables.append(_tried(plan, changes).assign(series=json.dumps(changes), changes=size))
        if stacked(tables).met.any():
            break
    return stacked(tables)


def _designs(plan: Plan) -> dict[str, Changes]:
    """Those to measure, by name. The search's choice rewards care most, if it can without `catch_up`."""
    met = race_search(plan).query("met").itertuples()
    best = max(met, key=lambda each: ("catch_up" not in each.series, each.value), default=None)
    designs: dict[str, Changes] = {STANDARD: {}} | ({LEAST: json.loads(best.series)} if best else {})
    taken = [_changed(plan, changes) for changes in designs.values()]
    return designs | {name: each for name, each in _RIVALS.items() if _changed(plan, each) not in taken}


@experiment(*_USES)
def race_least_change(plan: Plan) -> pd.DataFrame:
    """Each design on this board, for four `players`. The rulebook's and the search's also have fewer."""
    return stacked(
        measure(plan, _changed(plan, changes, players=players), games).assign(series=design)
        for design, changes in _designs(plan).items()
        for players in ((2, 3, 4) if design in (STANDARD, LEAST) else (4,))
        for measure, games in ((_in_time, _GAMES), (_character, GAMES))
    )


def _head_starts(plan: Plan, designs: dict[str, Changes], full: int) -> Iterator[pd.DataFrame]:
    """The wins of a child who goes first against a careful adult, by the `drops` that it starts with."""
    for design in (each for each in (STANDARD, LEAST) if each in designs):
        rules = _changed(plan, designs[design], players=2)
        for drops in range(rules.drops):
            ahead, seats = replace(rules, head_start=(drops, 0)), [plan.player("child"), "careful"]
            games = simulate(ahead, seats, games=plan.games(full, rules), seed=plan.seed)
            wins = row(share(won(games, 0)), measure="child_wins", drops=drops, child_starts=1)
            yield tidy([{"series": design} | wins], games.attrs, unfinished_share(games))


@experiment(*_USES)
def race_handicap(plan: Plan) -> pd.DataFrame:
    return stacked(_head_starts(plan, _designs(plan), 40_000))


@experiment(*_USES)
def race_least_change_boards(plan: Plan) -> pd.DataFrame:
    """On every board: each design's games in time, the character of the search's, and the head starts."""
    designs = _designs(plan)

    def one_board(plan: Plan) -> Iterator[pd.DataFrame]:
        for design, changes in designs.items():
            yield _in_time(plan, _changed(plan, changes), _GAMES).assign(series=design)
            if design == LEAST:
                yield _character(plan, _changed(plan, changes), _GAMES).assign(series=design)
        yield from _head_starts(plan, designs, _FEW)

    return on_each_board(plan, lambda each: stacked(one_board(each)))


def _to_solve(plan: Plan) -> dict[tuple[str, str], Rules]:
    """Two designs for two players, each also with its die alone."""
    return {
        (design, measure): _changed(plan, some, players=2)
        for design, changes in _designs(plan).items()
        if design in (LEAST, "catch up")
        for measure, some in (("design", changes), ("die", {"pips": changes.get("pips", plan.board.pips)}))
    }


def _turned_down(rules: Rules, games: int, seed: int) -> Row:
    offers, refusals = np.zeros((2, games))
    for game in range(games):
        for turn in replay(rules, "optimal", seed=seed, game=game).turns:
            before = turn.before
            if before.drops[before.seat] < rules.drops - 1 and any(
                move.end == "blossom" for move in before.moves
            ):
                offers[game] += 1
                refusals[game] += turn.move.end != "blossom"
    return row(part(refusals, offers))


@experiment(*_USES, stored=lambda plan: stored_for("race_stalling", _to_solve(plan).values()))
def race_stalling(plan: Plan) -> pd.DataFrame:
    """Of the drops on offer that would not win, the share that best play turns down."""
    tables = []
    for (design, measure), rules in _to_solve(plan).items():
        solved(rules)
        found = _turned_down(rules, games := plan.games(2_000, None), plan.seed)
        tables.append(
            table_for(plan, rules, "optimal", games, {"series": design, "measure": measure} | found)
        )
    return stacked(tables)
