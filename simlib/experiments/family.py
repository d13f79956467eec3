"""Summ herum's main figures on every plausible board."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from simlib.core.measures.intervals import Estimate, paired_share, ratio
from simlib.experiments.plan import Plan, Skipped, experiment, stacked
from simlib.experiments.summ_herum import PLAIN, rotated_winners, share, wins_against
from simlib.study.cached import cached_table
from simlib.study.summary import row, tidy, unfinished_share
from simlib.study.taken import take
from simlib.study.traces import gate_excess, lead_changes
from simlib.summ_herum.family import plausible_boards
from simlib.summ_herum.measures import MEASURES, won

GAMES, TRACED = 12_000, 2_000

Found = Iterator[tuple[str, Estimate, int]]  # What is claimed, its estimate, and the games behind it.


def _growth(before: pd.DataFrame, after: pd.DataFrame, count: str) -> Estimate:
    """As a share of what it was. The turn limit may hide some of either count."""
    found = ratio(after[count] - before[count], before[count], (-1, np.inf))
    may_fall, may_rise = unfinished_share(before), unfinished_share(after)
    if may_fall or may_rise:
        return Estimate(np.nan, -1 if may_fall else found.low, np.inf if may_rise else found.high)
    return found


def _claims(plan: Plan, name: str) -> Found:
    four, variant = plan.race(), plan.race(experienced=True)
    usual, other = (plan.play(rules, name, GAMES) for rules in (four, variant))
    found = {
        key: take(MEASURES[key], usual).estimate()
        for key in ("capture_rate", "fresh_captures", "median_turns")
    }
    for players in (2, 3, 4):
        winners = rotated_winners(plan, plan.race(players=players), name, GAMES)
        found[f"first_of_{players}"] = share(winners.seat == 0)
        if players == 3:
            found["orange_of_3"] = share(winners.colour == 0)
    found["shorter"] = _growth(usual, other, "turns")
    found["safer"] = _growth(usual, other, "captures")
    found["fairer"] = paired_share(won(other, 0).astype(int) - won(usual, 0))
    if name == "careful":
        found["child"] = share(wins_against(plan, plan.race(players=2), "child", name, GAMES))
        before, after = (wins_against(plan, rules, name, "runner", GAMES) for rules in (four, variant))
        found |= {"skill": share(before), "more_skill": paired_share(after.astype(int) - before)}
    yield from ((key, estimate, len(usual)) for key, estimate in found.items())
    turns = plan.trace(four, name, TRACED)
    found = {
        each["measure"]: Estimate(*(each[part] for part in Estimate._fields)) for each in lead_changes(turns)
    }
    found["gates"] = gate_excess(turns, plan.board)
    yield from ((key, found[key], turns.attrs["games"]) for key in ("gates", "lead_changes", "comebacks"))


def _one_board(plan: Plan) -> pd.DataFrame:
    children = plan.play(plan.race(), "child", TRACED)
    played = {name: (plan.play(plan.race(), name, GAMES), list(_claims(plan, name))) for name in PLAIN}
    played["child"] = (
        children,
        [("child_turns", take(MEASURES["median_turns"], children).estimate(), len(children))],
    )
    return stacked(
        tidy(
            [
                row(found, series=name, board=plan.board.name, claim=key, games=size)
                for key, found, size in claims
            ],
            games.attrs,
            unfinished_share(games),
        )
        for name, (games, claims) in played.items()
    )


def on_each_board(plan: Plan, run: Callable[[Plan], pd.DataFrame]) -> pd.DataFrame:
    """The family's, and the plan's own if that is another."""
    tables = []
    for board in dict.fromkeys([*plausible_boards(), plan.board]):
        try:
            table = run(replace(plan, board=board))
        except Skipped:
            raise
        except ValueError as error:
            raise ValueError(f'on the board "{board.name}": {error}') from error
        tables.append(
            table.assign(board=board.name, in_family=board in plausible_boards(), studied=board == plan.board)
        )
    return stacked(tables)


@experiment("board", "slip")
def race_family(plan: Plan) -> pd.DataFrame:
    return on_each_board(
        plan, lambda each: cached_table(["family", *each.key("board", "slip")], partial(_one_board, each))
    )
