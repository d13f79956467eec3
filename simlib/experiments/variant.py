"""A designer's own rules, beside the standard game."""

from dataclasses import replace

import pandas as pd

from simlib import study
from simlib import summ_herum as summ
from simlib.core.game.game import game_of
from simlib.core.measures.intervals import UNKNOWN
from simlib.core.measures.measure import Measure
from simlib.core.rules.rules import BaseRules
from simlib.design.changes import redesigned
from simlib.experiments.family import on_each_board
from simlib.experiments.plan import PATIENCE, Plan, Skipped, experiment, stacked
from simlib.experiments.summ_herum import share, table_for, wins_against
from simlib.study.summary import row

GAMES = 40_000
STANDARD, VARIANT = "standard", "variant"
PLAYERS = {"crocodile_hop": ("greedy", "careful", "expert"), "summ_herum": ("child", "runner", "careful")}

_USES = ("rules", "board", "slip", "seconds_a_turn")


def pair_of(plan: Plan) -> dict[str, BaseRules]:
    """The standard game has as many players as the variant."""
    assert plan.rules
    is_race = isinstance(plan.rules, summ.Rules)
    return {
        STANDARD: plan.race(players=plan.rules.seats) if is_race else type(plan.rules)(),
        VARIANT: plan.rules,
    }


def _batches(plan: Plan, strategy: str, games: int = GAMES) -> dict[str, pd.DataFrame]:
    return {name: plan.play(rules, strategy, games) for name, rules in pair_of(plan).items()}


def _measures(plan: Plan) -> dict[str, Measure]:
    pace = plan.seconds_a_turn
    measures = {
        "minutes": summ.minutes(seconds_a_turn=pace),
        "in_time": summ.over_within(PATIENCE, seconds_a_turn=pace),
    }
    return measures if isinstance(plan.rules, summ.Rules) else {}


@experiment(*_USES)
def variant_measures(plan: Plan) -> pd.DataFrame:
    """For each `player`: both games' measures, and in the series "change" the variant minus the standard."""
    tables = []
    for name in PLAYERS[game_of(plan.rules).name]:
        batches, measures = _batches(plan, name), _measures(plan)
        change = study.effects(batches, measures=measures).assign(series="change")
        tables.append(stacked([study.measured(batches, measures=measures), change]).assign(player=name))
    return stacked(tables).drop(columns="paired")


@experiment(*_USES)
def variant_spread(plan: Plan) -> pd.DataFrame:
    """The children's lengths, or the careful player's scores."""
    if isinstance(plan.rules, summ.Rules):
        return study.lengths(_batches(plan, "child"))
    return study.score_shares(_batches(plan, "careful"))


@experiment(*_USES)
def variant_care(plan: Plan) -> pd.DataFrame:
    """The wins of one careful player among children."""
    tables = []
    for name, rules in pair_of(plan).items():
        if not isinstance(rules, summ.Rules):
            raise Skipped("a solitaire has no rivals")
        won = wins_against(plan, rules, "careful", "child", GAMES)
        seats = ["careful", *[plan.player("child")] * (rules.players - 1)]
        tables.append(table_for(plan, rules, seats, len(won), row(share(won), series=name, measure="care")))
    return stacked(tables)


@experiment(*_USES)
def variant_boards(plan: Plan) -> pd.DataFrame:
    """The children's games that are over in time, on each plausible board, with the variant's dice.

    A board on which the variant cannot be played has one row, which gives the `fault`.
    """
    rules = plan.rules
    if not isinstance(rules, summ.Rules):
        raise Skipped("the game has no board")
    dice = {
        name: getattr(rules.board, name)
        for name in ("pips", "frog_die")
        if getattr(rules.board, name) != getattr(plan.board, name)
    }
    if (
        replace(rules.board, name=plan.board.name, warn=False) != replace(plan.board, **dice, warn=False)
        or rules.tongue_start is not None
    ):
        raise Skipped("the variant belongs to a board of its own")
    measure = _measures(plan)["in_time"]
    limit = int(60 * PATIENCE / plan.seconds_a_turn) + 1

    def one_board(each: Plan) -> pd.DataFrame:
        try:
            pair = pair_of(replace(each, rules=replace(rules, board=replace(each.board, **dice, warn=False))))
            short = {
                name: redesigned(one, turn_limit=min(limit, game_of(one).most_turns(one)))
                for name, one in pair.items()
            }
            batches = {name: each.play(one, "child", GAMES // 20) for name, one in short.items()}
        except ValueError as error:  # Such as of a typed rule that takes every place for a number.
            return table_for(each, each.race(), "child", 0, row(UNKNOWN, series="left out", fault=str(error)))
        return (
            study.measured(batches, measures={"in_time": measure})
            .query("measure == 'in_time'")
            .drop(columns="unfinished")
        )

    return on_each_board(plan, one_board)
