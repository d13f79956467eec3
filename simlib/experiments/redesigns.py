"""Crocodile Hop's levels and the board `brisk`, on games that played no part in finding them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from simlib import crocodile_hop as croc
from simlib.batch.chunks import Batch
from simlib.batch.workers import in_chunks
from simlib.core.measures.intervals import Estimate, mean
from simlib.core.rules.rules import BaseRules
from simlib.core.system.machine import cores
from simlib.crocodile_hop.players.advice import SEARCHED_TURNS
from simlib.crocodile_hop.rules import WIN
from simlib.design.changes import described
from simlib.design.search import measured_targets
from simlib.design.targets import Target
from simlib.experiments.plan import Plan, experiment, stacked
from simlib.experiments.searches import BRISK_TARGETS, LEVELS, find_level, level_target
from simlib.experiments.summ_herum import rotated_winners, share, table_for
from simlib.play.match import replay
from simlib.study import tallies
from simlib.study.summary import row, tidy

GAMES = 100_000
# Each level is the one before with one rule changed, and harder.
STEPS = {
    "very easy": croc.Rules(pile_size=7),
    "easy": croc.Rules(pile_size=8),
    "normal": croc.Rules(),
    "hard": croc.Rules(thrill_seeker=True),
    "very hard": croc.Rules(thrill_seeker=True, diagonals=False),
}
_SOLVED_DEALS, _SOLVED_PADS = 200, 11


def _measured(plan: Plan, name: str, rules: BaseRules, targets: Sequence[Target], games: int) -> pd.DataFrame:
    (rows,) = measured_targets([rules], targets, games, plan.seed)
    return pd.DataFrame([{"series": name} | row for row in rows])


@experiment("board", "slip")
def race_brisk(plan: Plan) -> pd.DataFrame:
    """The bands are narrow and the games short, so even a quick study plays them all."""
    before = _measured(plan, "before", plan.race(), BRISK_TARGETS, plan.games(GAMES, plan.race()))
    games = min(GAMES, plan.games(40 * GAMES, None))
    return stacked([before, _measured(plan, "brisk", plan.race(board="brisk"), BRISK_TARGETS, games)])


@experiment()
def race_brisk_colours(plan: Plan) -> pd.DataFrame:
    """Between two racers on the board `brisk`: what each colour alone wins."""
    rules = plan.race(board="brisk", players=2)
    plan = replace(plan, board=rules.board)
    winners = rotated_winners(plan, rules, "runner", GAMES)
    rows = [
        row(share(winners.colour == colour), series="runner", colour=colour) for colour in rules.seat_colours
    ]
    return table_for(plan, rules, "runner", len(winners), *rows)


@experiment()
def hop_steps(plan: Plan) -> pd.DataFrame:
    """The wins at each `level`, for a beginner, a careful player and best play."""
    tables = []
    for level, rules in STEPS.items():
        batches = {name: plan.play(rules, name, GAMES // 5) for name in ("greedy", "careful")}
        found = [tallies.measured(batches).query("measure == 'win'"), _best_play_wins(plan, rules)]
        tables.append(stacked(found).assign(level=level))
    return stacked(tables)


def _best_play_wins(plan: Plan, rules: croc.Rules) -> pd.DataFrame:
    """A lower bound: `expert` plays until the end is quick to solve, and the exact chance is taken there."""
    deals, turns = (
        max(round(_SOLVED_DEALS * plan.scale), 6),
        max(SEARCHED_TURNS, _SOLVED_PADS - rules.lasting_pads),
    )

    def solve(first: int, count: int) -> list[float]:
        matches = [replay(rules, "expert", seed=plan.seed, game=game) for game in range(first, first + count)]
        return [croc.exact_chance(match.go_to(match.length - turns).position, WIN) for match in matches]

    chances = [
        chance
        for _, chunk in in_chunks(solve, range(deals), "Solving endgames", cores(), None)
        for chance in chunk
    ]
    found = row(Estimate(*np.clip(mean(chances), 0, 1)), series="optimal", measure="win")
    return tidy([found], Batch.of(rules, "expert", plan.seed).setup(deals))


@experiment(in_report=False)
def hop_levels(plan: Plan) -> pd.DataFrame:
    """A search for rules that hit three rates of wins. A smaller study tries two changes at the most."""
    sizes = {"games": plan.games(4_000, None), "confirm": plan.games(GAMES, None)}
    tables = []
    for level in LEVELS:
        design = find_level(level, best=1, max_changes=3 if plan.scale >= 1 else 2, **sizes).designs[0]
        pair = {"before": croc.Rules(), "after": design.rules}
        table = stacked(
            _measured(plan, *each, [level_target(level)], sizes["confirm"]) for each in pair.items()
        )
        tables.append(table.assign(level=level, changes=described(design.changes)))
    return stacked(tables)
