import random

import numpy as np
import pytest
from hypothesis import given, settings
from scipy import stats

import simlib
from simlib import crocodile_hop as croc
from tests.reference import crocodile_hop as reference
from tests.support import croc_rules, sample_lines, seeds


@settings(max_examples=400)
@given(croc_rules, seeds)
def test_every_turn_agrees_with_the_reference_and_keeps_the_invariants(rules, seed):
    match, rng = simlib.Match(rules, seed=seed), random.Random(seed)
    pond = reference.read(match.position)
    while not match.over:
        assert len(set(match.moves)) == len(match.moves)
        assert set(match.moves) == reference.moves(rules, pond)
        turn = match.play(match.choice(rng.choice(["random", "greedy"])))
        pond, after = reference.play(pond, turn.move, turn.after.face_up[turn.move.pile]), turn.after
        assert (set(after.pads), after.frogs, after.face_up) == (pond.pads, pond.frogs, pond.face_up)
        assert after.face_down == pond.face_down
        alive = [cell for cell in after.frogs if cell]
        assert len(set(alive)) == len(alive)
        assert {*alive, *filter(None, after.face_up)} <= set(after.pads)
        assert after.score == reference.score(pond) <= turn.before.score
    assert len(match.turns) == 2 * rules.pile_size
    assert len(match.position.pads) == 24 - reference.pads_removed(rules) - 2 * rules.pile_size


@settings(max_examples=40)
@given(croc_rules, seeds)
def test_rows_traces_and_replays_tell_one_story(rules, seed):
    games, turns = (run(rules, "random", games=5, seed=seed) for run in (simlib.simulate, simlib.trace))
    for row in games.itertuples():
        match, traced = simlib.replay(games, game=row.game), turns[turns.game == row.game]
        assert row.score == match.position.score
        assert traced.score.tolist() == [turn.after.score for turn in match.turns]
        assert traced.pile.tolist() == [turn.move.pile for turn in match.turns]
        assert traced.water.tolist() == ["water" in turn.lost.values() for turn in match.turns]
        lost = {frog: (t.before.turn, cause) for t in match.turns for frog, cause in t.lost.items()}
        for suit in croc.Suit:
            assert getattr(row, f"{suit}_lived") == (suit not in lost)
            if suit in lost:
                assert (getattr(row, f"{suit}_lost_turn"), getattr(row, f"{suit}_cause")) == lost[suit]


@pytest.mark.parametrize(
    "line",
    sample_lines("crocodile_hop.jsonl")
    + [line for line in sample_lines("house_rules.jsonl") if "score" in line],
    ids=lambda line: f"{line['strategy']}-{line['rules']}",
)
def test_scores_agree_with_an_independent_sample(line):
    scores = simlib.simulate(croc.Rules(**line["rules"]), line["strategy"], games=100_000).score
    spread = np.sqrt(1 / line["games"] + 1 / len(scores))
    assert abs(scores.mean() - line["score"]["mean"]) < 4 * line["score"]["sd"] * spread
    counts = np.array([np.bincount(scores, minlength=11), line["score_counts"]])
    assert stats.chi2_contingency(counts[:, counts.sum(axis=0) >= 100]).pvalue > 2 * stats.norm.sf(4)
