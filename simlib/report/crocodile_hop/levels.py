"""Crocodile Hop's levels of difficulty."""

from itertools import pairwise

import pandas as pd

from simlib import crocodile_hop as croc
from simlib.batch.chunks import Batch
from simlib.batch.workers import in_chunks
from simlib.core.measures.intervals import mean
from simlib.core.system.machine import cores
from simlib.crocodile_hop.players.advice import SEARCHED_TURNS
from simlib.crocodile_hop.rules import WIN
from simlib.experiments import Plan, experiment, stacked
from simlib.experiments.crocodile_hop import GAMES
from simlib.play.match import replay
from simlib.report.figures import RULEBOOK, WINS, bars
from simlib.report.questions import Answer, question
from simlib.report.tables import Tables, rules_in
from simlib.report.words import kinds, percent, sentence
from simlib.study import tallies
from simlib.study.phrases import differences, listing, spelt
from simlib.study.summary import row, tidy

_SOLVED_DEALS, _SOLVED_PADS = 200, 11


@experiment()
def hop_steps(plan: Plan) -> pd.DataFrame:
    """The wins at each `level`, for a beginner, a careful player and best play."""
    tables = []
    for level, rules in croc.PRESETS.items():
        batches = {name: plan.play(rules, name, GAMES) for name in ("greedy", "careful")}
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
    found = row(mean(chances, (0, 1)), series="optimal", measure="win")
    return tidy([found], Batch.of(rules, "expert", plan.seed).setup(deals))


def _levels(t: Tables) -> dict[str, str]:
    """Each level with its rules, easiest first."""
    rows = t(hop_steps, series="careful").itertuples()
    normal = rules_in(t.row(hop_steps, "careful", level="normal"))
    return {row.level: listing(differences(rules_in(row), normal), "the rulebook's game") for row in rows}


@question("hop_levels", "Which rules make Crocodile Hop easy, normal or hard?")
def which_rules(t: Tables) -> Answer:
    if hop_steps not in t:
        return _searched_levels(t)
    table, careful = t(hop_steps), list(t(hop_steps, series="careful").itertuples())
    drawn = table.assign(
        label=table.level.map(sentence),
        panel=kinds(table).replace("Best play", "Best play, at least"),
        mark=table.series.map(t(hop_steps, level="normal").set_index("series").value),
    )
    in_order = all(easier.low > harder.high for easier, harder in pairwise(careful))
    lines = " ".join(f"**{sentence(level)}:** {rules}." for level, rules in _levels(t).items())
    return Answer(
        f"{sentence(spelt(len(careful)))} levels take a careful player from {percent(careful[0])} of wins"
        f" to {percent(careful[-1])}",
        "Each step changes one"
        f" rule{', and each is clearly harder than the one before' if in_order else ''}. {lines}\n\nFor"
        " best play an expert starts each game and its last turns are solved exactly, so true best play does"
        " at least as well.",
        bars(drawn, WINS, mark=RULEBOOK),
    )


def _searched_levels(t: Tables) -> Answer:
    """A study from the first release has these in place of the steps."""
    table, before = t("hop_levels", series="after"), t.at("hop_levels", "before", level="easy")
    labels = [
        f"{sentence(row.level)}: {listing(differences(rules_in(row), rules_in(before)))}"
        for row in table.itertuples()
    ]
    drawn = table.assign(label=labels, panel="", series="careful", mark=before.value)
    return Answer(
        f"Three levels take a careful player from {percent(table.value.max())} of wins to"
        f" {percent(table.value.min())}",
        "These come from a search in the stored study. Run the report again for levels that change one rule"
        " at a time.",
        bars(drawn, WINS, mark=RULEBOOK),
    )


def advice(t: Tables) -> str:
    return (
        f"**Give Crocodile Hop levels.** Easy has {_levels(t)['easy']}, normal is the rulebook's game,"
        " and hard is its thrill seeker variant."
    )
