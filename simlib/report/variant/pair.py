"""The two games that a variant's questions compare, and who plays them."""

import pandas as pd

from simlib import summ_herum as summ
from simlib.core.measures.measure import Measure
from simlib.core.rules.rules import BaseRules
from simlib.experiments import PATIENCE, Plan
from simlib.report.tables import NoAnswer, Tables

GAMES = 40_000
PLAYERS = {"crocodile_hop": ("greedy", "careful", "expert"), "summ_herum": ("child", "runner", "careful")}
USES = ("rules", "board", "slip", "seconds_a_turn")
NAMES = {"standard": "The standard game", "variant": "The variant"}


def pair_of(plan: Plan) -> dict[str, BaseRules]:
    """The standard game has as many players as the variant."""
    rules = plan.rules
    assert rules
    standard = plan.race(players=rules.seats) if isinstance(rules, summ.Rules) else type(rules)()
    return {"standard": standard, "variant": rules}


def play_both(plan: Plan, strategy: str) -> dict[str, pd.DataFrame]:
    return {name: plan.play(rules, strategy, GAMES) for name, rules in pair_of(plan).items()}


def timed_measures(plan: Plan) -> dict[str, Measure]:
    pace = plan.seconds_a_turn
    measures = {
        "minutes": summ.minutes(seconds_a_turn=pace),
        "in_time": summ.over_within(PATIENCE, seconds_a_turn=pace),
    }
    return measures if isinstance(plan.rules, summ.Rules) else {}


def is_race(t: Tables) -> bool:
    return bool(t.variant and t.variant.game == "summ_herum")


def check_is_race(t: Tables) -> None:
    if not is_race(t):
        raise NoAnswer("This question is only for Summ herum.")
