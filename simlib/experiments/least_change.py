"""The least change to Summ herum that needs no new board, and gets four children done in time."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import combinations

import numpy as np
import pandas as pd

from simlib.core.measures.intervals import Estimate
from simlib.core.rules.rules import Value
from simlib.design.changes import redesigned
from simlib.experiments.family import on_each_board
from simlib.experiments.plan import PATIENCE, Plan, experiment, stacked
from simlib.experiments.summ_herum import edge, share, table_for, wins_against
from simlib.study.cached import cached_table
from simlib.study.phrases import ORDINARY_DIE
from simlib.study.summary import row, unfinished_share
from simlib.study.taken import take
from simlib.study.tournament import tournament
from simlib.summ_herum import Rules, over_within
from simlib.summ_herum.family import plausible_boards
from simlib.summ_herum.measures import MEASURES, won

Changes = dict[str, Value]

# The aims. Games in time, waking rolls that capture, and the wins of a careful player among three racers.
LEAST = {"in_time": 0.9, "bite": 0.25, "care": 0.35}
LESS_FAIR = 0.005  # By how much the largest edge at a table may grow. Less would be lost in the noise.
MOST_CHANGES = 3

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
_OBVIOUS: list[Changes] = [{"pips": ORDINARY_DIE}, {"drops": 2, "captured_to": "hideout"}]
_GAMES, _FOR_FAIRNESS = 4_000, 60_000
_SEARCH_SEED = 500  # Added to the plan's, so that the result is measured on other games.
_FULL_SEARCH = 0.03  # A study of this scale searches as well as the full one, so that its advice is the same.


def changed(plan: Plan, changes: Changes, **more: Value) -> Rules:
    return redesigned(plan.race(**more), **changes)


def _in_time(plan: Plan, changes: Changes, games: int = _GAMES) -> Estimate:
    """A game that is over time is stopped there, so that a slow board costs no more than another."""
    rules = changed(plan, changes, turn_limit=min(int(60 * PATIENCE / plan.seconds_a_turn) + 1, 5_000))
    measure = over_within(PATIENCE, seconds_a_turn=plan.seconds_a_turn)
    return take(measure, plan.play(rules, "child", games)).estimate()


def _bite(plan: Plan, changes: Changes, games: int = _GAMES) -> Estimate:
    return take(MEASURES["capture_rate"], plan.play(changed(plan, changes), "child", games)).estimate()


def _care(plan: Plan, changes: Changes, games: int = _GAMES) -> Estimate:
    return share(wins_against(plan, changed(plan, changes), "careful", "runner", games))


def _largest_edge(plan: Plan, changes: Changes, players: int, games: int = _FOR_FAIRNESS) -> Estimate:
    """Of the child who wins most, as usually seated."""
    played = plan.play(changed(plan, changes, players=players), "child", games)
    return max(edge(won(played, seat)[played.winner.notna()], players) for seat in range(players))


def _designs(size: int) -> Iterator[Changes]:
    for steps in combinations(_STEPS, size):
        if len(changes := {name: value for step in steps for name, value in step.items()}) == size:
            yield changes


def _search(plan: Plan) -> pd.DataFrame:
    """Fewest changes first. Of as many, the design that is in time on the most plausible boards is taken.

    The `sturdy` one is in time on the most boards of all those tried, with fairness left aside.
    """

    def boards(changes: Changes) -> float:
        shares = np.array(
            [_in_time(replace(plan, board=each), changes, 400).value for each in plausible_boards()]
        )
        return (shares >= LEAST["in_time"]).sum() + shares.mean()

    usual_edge = cache(partial(_largest_edge, plan, {}))

    def stays_fair(changes: Changes) -> bool:
        return all(
            _largest_edge(plan, changes, n).value <= usual_edge(n).value + LESS_FAIR for n in (2, 3, 4)
        )

    found, lively = {}, []
    for size in range(MOST_CHANGES + 1):
        checks = (("in_time", _in_time), ("bite", _bite), ("care", _care))
        passed = [
            each
            for each in _designs(size)
            if all(aim(plan, each).value >= LEAST[name] for name, aim in checks)
        ]
        lively += sorted(((boards(each), each) for each in passed), key=lambda pair: -pair[0])
        if (
            best := next((each for _, each in lively if len(each) == size and stays_fair(each)), None)
        ) is not None:
            found["least"] = best
            break
    if lively:
        found["sturdy"] = max(lively, key=lambda pair: pair[0])[1]
    return pd.DataFrame({"role": list(found), "changes": list(map(json.dumps, found.values()))})


def _chosen(plan: Plan) -> dict[str, Changes]:
    """By role. The first role that a design has is the one that it keeps."""
    plan = replace(plan, scale=min(plan.scale / _FULL_SEARCH, 1), seed=(plan.seed + _SEARCH_SEED) % 2**63)
    table = cached_table(
        ["least change", *plan.key("board", "slip", "seconds_a_turn")], partial(_search, plan)
    )
    found = dict(zip(table.role, map(json.loads, table.changes), strict=True))
    roles: dict[str, Changes] = (
        {"standard": {}} | found | {f"obvious {i}": each for i, each in enumerate(_OBVIOUS, 1)}
    )
    rules = [
        replace(each, board=replace(each.board, name="-", warn=False))
        for each in (changed(plan, changes) for changes in roles.values())
    ]
    return {
        role: changes
        for i, (role, changes) in enumerate(roles.items())
        if role == "least" or rules.index(rules[i]) == i
    }


def _measured(plan: Plan, role: str, changes: Changes, **found: Estimate) -> pd.DataFrame:
    rules = changed(plan, changes)
    rows = [row(estimate, series=role, measure=name) for name, estimate in found.items()]
    return table_for(plan, rules, plan.player("child"), 0, *rows)


def _sized(plan: Plan, table: pd.DataFrame, full: int) -> pd.DataFrame:
    return table.assign(games=plan.games(full, plan.race()))


@experiment("board", "slip", "seconds_a_turn")
def race_least_change(plan: Plan) -> pd.DataFrame:
    """The standard game, what the search found and two obvious ideas, by each aim."""
    tables, sure = (
        [],
        replace(plan, scale=min(plan.scale * 10, 1)),
    )  # The games are short, and the margins narrow.
    for role, changes in _chosen(plan).items():
        aims = {
            name: aim(sure, changes, _FOR_FAIRNESS)
            for name, aim in (("in_time", _in_time), ("bite", _bite), ("care", _care))
        }
        edges = {f"edge_{players}": _largest_edge(sure, changes, players) for players in (2, 3, 4)}
        unfinished = unfinished_share(sure.play(changed(plan, changes), "child", _FOR_FAIRNESS))
        tables.append(
            _sized(sure, _measured(plan, role, changes, **aims, **edges), _FOR_FAIRNESS).assign(
                unfinished=unfinished
            )
        )
    return stacked(tables)


def _child_wins(plan: Plan, changes: Changes, drops: int, games: int) -> pd.DataFrame:
    """Against one careful adult, with a head start, and each starting half of the games."""
    rules = replace(changed(plan, changes, players=2), head_start=(drops, 0), colours=(0, 2))
    found = tournament(
        rules, [plan.player("child"), "careful"], games=plan.games(games, rules), seed=plan.seed
    ).iloc[0]
    wins = row(Estimate(found.value, found.low, found.high), measure="child_wins", drops=drops)
    table = table_for(plan, rules, [plan.player("child"), "careful"], int(found.games), wins)
    return table.assign(unfinished=found.unfinished / found.games)


def _for_handicaps(plan: Plan) -> Iterator[tuple[str, Changes, int]]:
    for role, changes in _chosen(plan).items():
        for drops in range(changed(plan, changes).drops if role in ("standard", "least") else 0):
            yield role, changes, drops


@experiment("board", "slip", "seconds_a_turn")
def race_handicap(plan: Plan) -> pd.DataFrame:
    return stacked(
        _child_wins(plan, changes, drops, 40_000).assign(series=role)
        for role, changes, drops in _for_handicaps(plan)
    )


@experiment("board", "slip", "seconds_a_turn")
def race_least_change_boards(plan: Plan) -> pd.DataFrame:
    """The same designs and head starts on every board. The recommended one is measured by every aim."""
    designs, handicaps = _chosen(plan), list(_for_handicaps(plan))

    def one_board(plan: Plan) -> pd.DataFrame:
        tables = []
        for role, changes in designs.items():
            found = {"in_time": _in_time(plan, changes)}
            if role == "least":
                found |= {"bite": _bite(plan, changes), "care": _care(plan, changes)}
                found |= {
                    f"edge_{players}": _largest_edge(plan, changes, players, _GAMES) for players in (2, 3, 4)
                }
            tables.append(_sized(plan, _measured(plan, role, changes, **found), _GAMES))
        wins = [
            _child_wins(plan, changes, drops, 1_000).assign(series=role)
            for role, changes, drops in handicaps
            if drops
        ]
        return stacked([*tables, *wins])

    return on_each_board(plan, one_board)
