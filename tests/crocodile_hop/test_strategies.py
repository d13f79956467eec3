from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import simlib
from simlib import crocodile_hop as croc
from simlib.cli import main
from simlib.crocodile_hop import engine
from simlib.crocodile_hop.players import network
from simlib.crocodile_hop.solvers import exact
from tests.reference import crocodile_hop as reference
from tests.support import HOP_CHANGES, croc_rules, sample_lines, seeds, with_turns_left


@pytest.mark.parametrize("line", sample_lines("endgames.jsonl"), ids=lambda line: line["chance"])
def test_exact_chances_match_an_independent_solver(line):
    chance = croc.exact_chance(croc.position(**line["position"]), goal=line["goal"])
    assert chance == pytest.approx(float(Fraction(line["chance"])), abs=1e-12)


@settings(max_examples=60)
@given(croc_rules.filter(lambda rules: rules.pile_size > 7), seeds, st.integers(0, 3))
def test_exact_chances_and_advice_match_the_reference_under_any_rules(rules, seed, spare):
    position = with_turns_left(rules, seed, 3).position
    pond, goal = reference.read(position), max(position.score - spare, 0)
    assert croc.exact_chance(position, goal) == pytest.approx(float(reference.chance(rules, pond, goal)))
    advice = simlib.advise(position)
    assert advice.exact.all()
    assert advice.chance.tolist() == pytest.approx(
        [reference.chance_after(rules, pond, m, 10) for m in advice.move]
    )
    assert advice.points.max() <= sum(croc.exact_chance(position, goal) for goal in range(1, 11)) + 1e-9


def test_remembering_values_changes_none_of_them():
    for seed in range(8):
        position = with_turns_left(croc.Rules(), seed, 5).position
        for goal in (10, 9, 7, exact.POINTS_GOAL):
            asked = (
                engine.compiled_rules(position.rules)[0],
                position.engine_state,
                -1,
                goal,
                -1.0,
                exact.new_move_stack(),
            )
            assert exact.exact_value(*asked, exact.new_memo(5)) == pytest.approx(
                exact.exact_value(*asked, exact.new_memo(0))
            )


def test_a_position_too_large_is_refused():
    opening = simlib.Match(croc.Rules()).position
    with pytest.raises(ValueError, match=r"too large.*18 turns"):
        croc.exact_chance(opening)
    with pytest.raises(ValueError, match="6 turns left and 23 pads"):
        croc.exact_chance(simlib.Match(croc.Rules(pile_size=3)).position)
    with pytest.raises(ValueError, match=r"goal.*11"):
        croc.exact_chance(opening, goal=11)


@pytest.mark.slow
def test_estimated_advice_covers_every_move_and_leads_with_masters():
    match = with_turns_left(croc.Rules(), 1, 10)
    advice = simlib.advise(match.position)
    assert sorted(advice.move) == sorted(match.moves)
    assert not advice.exact.any()
    assert advice.move[0] == match.choice("master")
    assert simlib.advise(match.finish().position).empty


@settings(max_examples=30)
@given(croc_rules.filter(lambda rules: rules.pile_size > 7), seeds)
def test_the_clairvoyant_finds_the_best_of_all_lines(rules, seed):
    match = with_turns_left(rules, seed, 4)

    def best_score():
        scores = []
        for move in match.moves:
            match.play(move)
            scores.append(best_score())
            match.undo()
        return max(scores, default=match.position.score)

    assert best_score() == match.finish("clairvoyant").position.score


# With piles of four few frogs are ever lost, and it takes the games of a benchmark to show who loses fewer.
@pytest.mark.parametrize("changes", [each for each in HOP_CHANGES if each != {"pile_size": 4}], ids=str)
@pytest.mark.slow
def test_the_ladder_holds_under_each_change_of_rules(changes):
    greedy, careful, expert = (
        simlib.simulate(croc.Rules(**changes), name, games=1_500).score
        for name in ("greedy", "careful", "expert")
    )
    for gain in (careful - greedy, expert - careful):
        assert gain.mean() > 2 * gain.sem()


def test_careful_and_expert_are_as_strong_as_stated():
    assert simlib.summarize(simlib.simulate(croc.Rules(), "careful", games=10_000)).low["win"] > 0.70
    assert simlib.summarize(simlib.simulate(croc.Rules(), "expert", games=6_000)).value["perfect"] > 0.80


@pytest.mark.slow
def test_learning_repeats_and_learns(tmp_path):
    for name, rounds in (("a.npy", "5"), ("b.npy", "5"), ("untaught.npy", "1")):
        assert main(["learn", "--rounds", rounds, "--out", str(tmp_path / name)]) == 0
    assert (tmp_path / "a.npy").read_bytes() == (tmp_path / "b.npy").read_bytes()
    assert (tmp_path / "a.npy").stat().st_size == network.WEIGHTS_FILE.stat().st_size < 2_000_000

    positions = [with_turns_left(croc.Rules(), seed, 2).position for seed in range(40)]
    truths = [sum(croc.exact_chance(position, goal) for goal in range(1, 11)) for position in positions]

    def error(path):
        weights, rules = np.load(path).astype("f4"), engine.compiled_rules(croc.Rules())[0]
        guesses = [
            max(
                network.evaluate_state(
                    rules,
                    weights,
                    croc.engine.play(rules, position.engine_state, move),
                    network.new_activations(),
                )[1]
                for move in position.as_arrays()[2]
            )
            for position in positions
        ]
        return np.abs(np.subtract(guesses, truths)).mean()

    assert error(network.WEIGHTS_FILE) < error(tmp_path / "a.npy") < error(tmp_path / "untaught.npy")
