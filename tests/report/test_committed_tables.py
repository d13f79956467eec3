"""The tables in data/ are what the code gives today. If one is not, run `simlib report`.

Running every experiment would take minutes. So a few cheap rows of each table are played again, by the
rules, seed and size that they record.
"""

import json
from functools import cache

import numpy as np
import pandas as pd
import pytest

import simlib
from simlib import study
from simlib import summ_herum as summ
from simlib.core.game.game import rules_from_setup
from simlib.core.measures.intervals import mean, share_ratio
from simlib.crocodile_hop.players.probes import expert_for, with_habit
from simlib.crocodile_hop.solvers.exact import move_values
from simlib.experiments import Plan
from simlib.experiments.summ_herum import estimate_share, wins_against
from simlib.report.contents import STANDARD_PARTS, experiments_in
from simlib.report.rows import rules_in
from simlib.report.storage import load_study
from simlib.report.summ_herum.board import race_brisk_colours
from simlib.study.summ_herum import capture_squares, lead_changes
from simlib.summ_herum.measures import MEASURES
from tests.support import ROOT

TABLES, ABOUT = load_study(ROOT)
PLAN = Plan(TABLES.board, ABOUT["scale"], ABOUT["seed"], False, TABLES.slip, TABLES.seconds_a_turn)
ESTIMATE = ["value", "low", "high"]


@cache
def played(rules, strategy, games, seed):
    return simlib.simulate(rules, PLAN.player(strategy), games=games, seed=seed)


def batch(row):
    return played(rules_in(row), row.strategies, row.games, row.seed)


def tallied(tally):
    return lambda row: tally({row.series: batch(row)})


def changed(row):
    before = rules_from_setup({"game": row.game_name, "rules": json.loads(row.against_rules)})
    before = played(before, row.against_strategies, row.games, int(row.against_seed))
    return study.effects({"before": before, "after": batch(row)})


def with_a_head_start(row):
    games = simlib.simulate(rules_in(row), [PLAN.player("child"), "careful"], games=row.games, seed=row.seed)
    return pd.DataFrame([estimate_share(games.winner == 0)])


def turned_down(row):
    rules, counts = rules_in(row), np.zeros((2, row.games))
    for game in range(row.games):
        for turn in simlib.replay(rules, "optimal", seed=row.seed, game=game).turns:
            ends, drops = [move.end for move in turn.before.moves], turn.before.drops[turn.before.seat]
            if "blossom" in ends and drops + 1 < rules.drops:
                counts[:, game] += (turn.move.end != "blossom", 1)
    return pd.DataFrame([share_ratio(*counts)])


def measured(measure):
    return lambda row: simlib.summarize(batch(row), measures={"own": measure}).loc[["own"]]


def handed_over(row):
    player = expert_for(1, row.turns)
    return study.measured({"": simlib.simulate(rules_in(row), player, games=row.games, seed=row.seed)})


def with_a_habit(row):
    players = (row.series, with_habit(row.series, row.habit))
    return study.effects(
        {str(i): played(rules_in(row), each, row.games, row.seed) for i, each in enumerate(players)}
    )


def traced(rows_of):
    return lambda row: pd.DataFrame(
        rows_of(simlib.trace(rules_in(row), row.strategies, games=row.games, seed=row.seed))
    )


def first_of_two(row):
    return measured(simlib.Measure("First", lambda games: games.winner == 0))(row)


def solved(row):
    return pd.DataFrame([[summ.solve(rules_in(row)).first_player_wins] * 3], columns=ESTIMATE)


def late_losses(row):
    turns = batch(row).filter(like="_lost_turn").to_numpy(int, na_value=0)
    return pd.DataFrame([share_ratio((turns > 12).sum(axis=1), (turns > 0).sum(axis=1))])


def still_going(row):
    """The table's steps depend on its other batches, so only one of them is taken."""
    return measured(simlib.Measure("Going", lambda games: games.turns > row.turns))(row)


def in_each_seat(row):
    return pd.DataFrame([estimate_share(wins_against(PLAN, rules_in(row), "child", row.series, row.games))])


def mistakes_in(row):
    costs = np.zeros(row.games)
    for game in range(row.games):
        last = simlib.replay(batch(row), game=game).turns[row.which - 1]
        chances = move_values(last.before, 9)
        costs[game] = chances.max() - chances[last.before.moves.index(last.move)]
    return pd.DataFrame([mean(costs, (0, 1))])


RUNNERS = "series == 'runner'"
# Each table's rows to play again, and how.
REPLAYS = {
    "hop_scores": ("series == 'greedy'", tallied(study.score_shares)),
    "hop_measures": ("series == 'random'", tallied(study.measured)),
    "hop_skill": ("series == 'greedy'", changed),
    "hop_fates": ("series == 'greedy'", tallied(study.frog_fates)),
    "hop_losses": ("series == 'greedy'", tallied(study.losses_by_turn)),
    "hop_loss_shares": ("series == 'greedy' and measure == 'late'", late_losses),
    "hop_handover": ("series.str.contains('first') and turns == 3", handed_over),
    "hop_piles": ("series == 'greedy' and habit.str.contains('even')", with_a_habit),
    "hop_thrill": ("series == 'greedy'", changed),
    "hop_variants": ("series == 'coached' and variant == variant.iloc[0]", tallied(study.measured)),
    "hop_rules": ("series == 'greedy' and change == 'no wrap'", changed),
    "hop_card": ("rule == 0", changed),
    "hop_mistakes": ("series == 'careful' and measure == 'turn' and which == 16", mistakes_in),
    "hop_steps": ("series == 'careful' and level == 'easy'", tallied(study.measured)),
    "race_captures": (f"{RUNNERS} and measure != 'band'", tallied(study.measured)),
    "race_measures": ("series == 'careful' and players == 2", tallied(study.measured)),
    "race_victims": (
        f"{RUNNERS} and seat == 'seat 0'",
        measured(simlib.Measure("Lost", lambda g: g.captures_0)),
    ),
    "race_squares": (RUNNERS, traced(capture_squares)),
    "race_fairness": (
        f"{RUNNERS} and players == 2 and measure == 'both' and seat == 0",
        measured(summ.seat_edge(0)),
    ),
    "race_starter": (f"{RUNNERS} and variant == 'standard'", first_of_two),
    "race_exact": ("series == 'exact' and variant == 'standard'", solved),
    "race_lengths": (f"{RUNNERS} and turns == turns.iloc[20]", still_going),
    "race_child": (f"{RUNNERS} and players == 2", in_each_seat),
    "race_drama": (f"{RUNNERS} and players == 2", traced(lead_changes)),
    "race_experienced": (RUNNERS, changed),
    "race_rules": (f"{RUNNERS} and change == change.iloc[-1]", changed),
    "race_family": (
        f"{RUNNERS} and board == 'hungry' and claim == 'capture_rate'",
        measured(MEASURES["capture_rate"]),
    ),
    "race_search": ("changes == 0", measured(summ.over_within(15))),
    "race_least_change": (
        "series == 'least' and measure == 'in_time' and players == 4",
        measured(summ.over_within(15)),
    ),
    "race_stalling": ("series == 'least' and measure == 'die'", turned_down),
    "race_handicap": ("series == 'least' and drops == 1", with_a_head_start),
    "race_least_change_boards": (
        "series == 'least' and board == 'hungry' and measure == 'bite'",
        measured(MEASURES["capture_rate"]),
    ),
    "race_brisk": ("series == 'brisk' and measure != 'wins'", tallied(study.measured)),
    "race_brisk_colours": ("colour >= 0", lambda row: race_brisk_colours.run(PLAN)),
}


# Slow to solve, so `tests.benchmarks.solved` checks them.
SOLVED = ("race_exact", "race_stalling")


@pytest.mark.parametrize(
    "name", [name for name in experiments_in(STANDARD_PARTS) if name not in ("hop_card_examples", *SOLVED)]
)
@pytest.mark.slow
def test_a_committed_table_is_what_the_code_gives_today(name):
    """The card's examples hold no estimate. test_report.py solves each of them again."""
    query, replay = REPLAYS[name]
    rows = TABLES(name).query(query, engine="python")
    found = replay(next(rows.itertuples()))
    if "measure" in found:
        found = found.set_index("measure").loc[rows.measure]
    np.testing.assert_allclose(rows[ESTIMATE], found[ESTIMATE], atol=2e-6)


def test_no_interval_of_the_full_study_is_open():
    tables, _ = load_study(ROOT)
    ends = {name: tables(name).filter(["low", "high"]).to_numpy(float) for name in REPLAYS}
    assert [name for name in ends if np.isinf(ends[name]).any()] == []
