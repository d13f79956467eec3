"""Whether Summ herum's findings hold on other plausible boards."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from simlib.core.intervals import Estimate, mean, ratio
from simlib.core.measure import take
from simlib.experiments.plan import Plan, experiment, stacked
from simlib.experiments.summ_herum import PLAIN, share, starter_wins, wins_against
from simlib.study.cached import cached_table
from simlib.study.summary import paired_share, row, tidy
from simlib.study.traces import gate_excess, lead_changes
from simlib.summ_herum.family import family
from simlib.summ_herum.measures import MEASURES, won

GAMES, TRACED = 30_000, 3_000
DEFINITION = (
    "The family has rings of 20, 24 or 28 squares, with 12 symbols as on `reference` or 6 as on `hungry`, "
    "and a hideout on every second or third square after each gate, on the ring or in a pocket. Those 24 "
    "boards include the two reconstructions. Each of these also appears with a sleepier frog (five black "
    "faces of eight) and with lower rolls (1, 1, 1, 2, 2, 3)."
)


class Claim(NamedTuple):
    """That a measure lies above `line`, or below it if `side` is -1."""

    words: str
    label: str
    line: float
    side: int = 1
    percent: bool = True


CLAIMS = {
    "starter_of_two": Claim("The first of two players has an edge", "Wins of seat 0", 1 / 2),
    "starter_of_three": Claim("The first of three players has an edge", "Wins of seat 0", 1 / 3),
    "starter_of_four": Claim("The first of four players has an edge", "Wins of seat 0", 1 / 4),
    "capture_rate": Claim("Most waking rolls capture a bee", "Waking rolls that capture", 1 / 2),
    "fresh_captures": Claim(
        "Over a fifth of captures are straight out of the hive", "Share of captures", 1 / 5
    ),
    "gates": Claim("Hives' gates see more captures than other open squares", "Excess on a gate", 0),
    "median_turns": Claim("Four players usually need over 100 turns", "Median turns", 100, percent=False),
    "lead_changes": Claim("The lead among four changes over five times", "Changes a game", 5, percent=False),
    "comebacks": Claim("The halfway leader of four usually loses", "Comebacks", 1 / 2),
    "skill": Claim("One careful wins most games against three runners", "Wins of careful", 1 / 2),
    "child": Claim("A child beats one adult in under a third of games", "Wins of child", 1 / 3, -1),
    "shorter": Claim("The experienced variant is shorter", "Change in turns", 0, -1),
    "safer": Claim("The experienced variant has fewer captures", "Change in captures", 0, -1),
    "fairer": Claim("The experienced variant cuts the starter's edge", "Change for seat 0", 0, -1),
    "more_skill": Claim("The experienced variant rewards skill more", "Change for careful", 0),
}


def _claims(plan: Plan, name: str) -> Iterator[tuple[str, Estimate, int]]:
    """Each claim's estimate when this strategy plays, and the games behind it."""
    four, two, variant = plan.race(), plan.race(players=2), plan.race(experienced=True)
    usual, pair, other = (plan.play(rules, name, GAMES) for rules in (four, two, variant))
    found = {"starter_of_two": share(starter_wins(pair)), "starter_of_four": share(starter_wins(usual))}
    found |= {
        key: take(MEASURES[key], usual).estimate()
        for key in ("capture_rate", "fresh_captures", "median_turns")
    }
    found["starter_of_three"] = share(starter_wins(plan.play(plan.race(players=3), name, GAMES)))
    found["child"] = share(wins_against(plan, two, "child", name, GAMES))
    found["shorter"] = ratio(other.turns - usual.turns, usual.turns)
    found["safer"] = ratio(other.captures - usual.captures, usual.captures)
    found["fairer"] = paired_share(won(other, 0).astype(int) - won(usual, 0))
    if name == "careful":
        before, after = (wins_against(plan, rules, name, "runner", GAMES) for rules in (four, variant))
        found |= {"skill": share(before), "more_skill": mean(after.astype(int) - before)}
    yield from ((key, estimate, len(usual)) for key, estimate in found.items())
    turns = plan.trace(four, name, TRACED)
    found = {
        each["measure"]: Estimate(*(each[part] for part in Estimate._fields)) for each in lead_changes(turns)
    }
    found["gates"] = gate_excess(turns, plan.board)
    yield from ((key, found[key], turns.attrs["games"]) for key in ("gates", "lead_changes", "comebacks"))


def _one_board(plan: Plan) -> pd.DataFrame:
    return stacked(
        tidy(
            [
                row(found, series=name, board=plan.board.name, claim=key, games=games)
                for key, found, games in _claims(plan, name)
            ],
            plan.play(plan.race(), name, GAMES).attrs,
        )
        for name in PLAIN
    )


@experiment()
def race_family(plan: Plan) -> pd.DataFrame:
    """The family, and the plan's own board if that is another."""
    tables = []
    for board in dict.fromkeys([*family(), plan.board]):
        table = cached_table(
            ["family", plan.scale, plan.seed, plan.slip, board.to_dict()],
            partial(_one_board, replace(plan, board=board)),
        )
        tables.append(table.assign(in_family=board in family(), studied=board == plan.board))
    return stacked(tables)
