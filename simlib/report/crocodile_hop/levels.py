"""Crocodile Hop's levels of difficulty, which are its presets."""

from itertools import pairwise

import pandas as pd

from simlib import crocodile_hop as croc
from simlib.batch.batch import Batch
from simlib.batch.workers import run_in_chunks
from simlib.core.measures.intervals import mean
from simlib.core.system.machine import count_cores
from simlib.crocodile_hop.players.advice import SEARCHED_TURNS
from simlib.crocodile_hop.rules import WIN
from simlib.experiments import Plan, experiment, stack_tables
from simlib.experiments.crocodile_hop import GAMES
from simlib.play.replay import replay
from simlib.report import older_studies
from simlib.report.figures import RULEBOOK, WINS, bar_chart
from simlib.report.rows import rules_in
from simlib.report.sections import SectionAnswer, section
from simlib.report.tables import Tables
from simlib.report.words import capitalize, kind_labels, percent
from simlib.study import tallies
from simlib.study.phrases import join_words, rule_differences, spell_number
from simlib.study.tallies import tidy_row, tidy_table

_SOLVED_DEALS = 200  # The full study solves the end of so many deals at each level.
_FEWEST_SOLVED_DEALS = 6
_SOLVED_PADS = 11  # An endgame with so many pads left is quick to solve.


@experiment()
def hop_steps(plan: Plan) -> pd.DataFrame:
    """Measure the wins at each `level`, for a beginner, a careful player and best play."""
    tables = []
    for level, rules in croc.PRESETS.items():
        batches = {strategy: plan.play(rules, strategy, GAMES) for strategy in ("greedy", "careful")}
        players_wins = tallies.measured(batches).query("measure == 'win'")
        tables.append(stack_tables([players_wins, _best_play_wins(plan, rules)]).assign(level=level))
    return stack_tables(tables)


def _best_play_wins(plan: Plan, rules: croc.Rules) -> pd.DataFrame:
    """Return a lower bound on best play's wins.

    `expert` plays until the end is quick to solve, and the exact chance is taken there.
    """
    deals = max(round(_SOLVED_DEALS * plan.scale), _FEWEST_SOLVED_DEALS)
    solved_turns = max(SEARCHED_TURNS, _SOLVED_PADS - rules.lasting_pads)

    def solve_endgames(first_game: int, count: int) -> list[float]:
        chances = []
        for game in range(first_game, first_game + count):
            match = replay(rules, "expert", seed=plan.seed, game=game)
            endgame = match.go_to(match.length - solved_turns).position
            chances.append(croc.exact_chance(endgame, WIN))
        return chances

    chances = []
    for _, chunk in run_in_chunks(solve_endgames, range(deals), "Solving endgames", count_cores(), None):
        chances += chunk
    wins = tidy_row(mean(chances, (0, 1)), series="optimal", measure="win")
    return tidy_table([wins], Batch.of(rules, "expert", plan.seed).setup(deals))


def _describe_levels(tables: Tables) -> dict[str, str]:
    """Return each level's rules in words, easiest first."""
    normal = rules_in(tables.row(hop_steps, "careful", level="normal"))
    return {
        wins.level: join_words(rule_differences(rules_in(wins), normal), "the rulebook's game")
        for wins in tables(hop_steps, series="careful").itertuples()
    }


@section("hop_levels", "Which rules make Crocodile Hop easy, normal or hard?")
def three_levels(tables: Tables) -> SectionAnswer:
    if hop_steps not in tables:
        return older_studies.levels_from_search(tables)

    careful = list(tables(hop_steps, series="careful").itertuples())
    steps = "Each step changes one rule"
    if all(easier.low > harder.high for easier, harder in pairwise(careful)):
        steps += ", and each is clearly harder than the one before"
    levels = " ".join(
        f"**{capitalize(level)}:** {rules}." for level, rules in _describe_levels(tables).items()
    )

    wins = tables(hop_steps)
    normal_wins = tables(hop_steps, level="normal").set_index("series").value
    bars = wins.assign(
        label=wins.level.map(capitalize),
        panel=kind_labels(wins).replace("Best play", "Best play, at least"),
        mark=wins.series.map(normal_wins),
    )
    return SectionAnswer(
        f"{capitalize(spell_number(len(careful)))} levels take a careful player from "
        f"{percent(careful[0])} of wins"
        f" to {percent(careful[-1])}",
        f"{steps}. {levels}\n\n"
        "For best play an expert starts each game and its last turns are solved exactly, so true best play"
        " does at least as well.",
        bar_chart(bars, WINS, mark=RULEBOOK),
    )


def advice(tables: Tables) -> str:
    return (
        f"**Give Crocodile Hop levels.** Easy has {_describe_levels(tables)['easy']}, normal is the"
        " rulebook's game, and hard is its thrill seeker variant."
    )
