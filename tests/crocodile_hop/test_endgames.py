"""The endgame table, and the hints that rest on it."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import simlib
from simlib import crocodile_hop as croc
from simlib.core.system.progress import Cancelled, watch_progress
from simlib.crocodile_hop.solvers.endgame import move_chances, team_for
from simlib.crocodile_hop.solvers.exact import move_values
from tests.support import croc_rules, long_endgame, sample_lines, seeds, with_turns_left


@pytest.mark.parametrize("line", sample_lines("long_endgames.jsonl"), ids=lambda line: line["chance"])
def test_long_endgames_match_an_independent_solver(line):
    assert croc.exact_chance(long_endgame(line), goal=10) == pytest.approx(line["chance"], abs=0.001)


@settings(max_examples=150)
@given(
    croc_rules.filter(lambda rules: rules.pile_size > 7),
    seeds,
    st.integers(1, 5),
    st.integers(0, 1),
    st.sampled_from(["careful", "greedy"]),
)
def test_the_table_agrees_with_the_search_on_every_move_under_any_rules(rules, seed, turns, spare, strategy):
    position = with_turns_left(rules, seed, turns, strategy).position
    goal = position.score - spare
    assume(goal > 0 and len(position.pads) <= 11)
    assert move_chances(position, team_for(position, goal)) == pytest.approx(
        move_values(position, goal), abs=1e-12
    )


def test_a_turn_with_no_hop_lets_all_four_frogs_hop_next():
    rules = croc.Rules(wrap=False, diagonals=False)
    frogs = [(1, 1), (2, 1), (3, 1), (3, 2)]  # With no wrapping, a 5 takes none of them anywhere.
    pads = [*frogs, (4, 0), (4, 1), (4, 3), (0, 0), (0, 1), (2, 2)]
    position = croc.position(
        pads=pads, frogs=frogs, face_up=[(4, 0), (4, 3)], face_down=[2, 1], resting=0, rules=rules
    )
    assert {move.frog for move in position.moves} == {None}
    found = move_chances(position, team_for(position, 10))
    assert found == pytest.approx(move_values(position, 10), abs=1e-12)
    assert 0 < found.min() < 1


def test_the_limit_goes_by_the_pads_and_the_goal():
    position = with_turns_left(croc.Rules(), 1, 11).position
    for goal, limit in ((10, "15 pads"), (9, "14 pads"), (8, "5 turns, or 6 with up to 13 pads")):
        with pytest.raises(
            ValueError, match=f"11 turns left and 16 pads, and for a goal of {goal} the limit is {limit}"
        ):
            croc.exact_chance(position, goal)


def test_solving_can_be_stopped_part_way():
    shares = []

    def stop(label, done):
        shares.append(done)
        if done > 0.1:
            raise Cancelled

    with watch_progress(stop), pytest.raises(Cancelled):
        croc.exact_chance(with_turns_left(croc.Rules(), 1, 9).position, 10)
    assert 0 < shares[0] < 0.1 < shares[-1] < 0.2


def test_hints_are_exact_with_eight_turns_left_for_a_perfect_game_and_for_a_win():
    line = sample_lines("long_endgames.jsonl")[3]
    perfect, win = (simlib.advise(long_endgame(line), goal).set_index("move") for goal in (None, 9))
    assert line["turns_left"] == 8
    assert perfect.exact.all()
    assert win.exact.all()
    assert perfect.chance.iloc[0] == perfect.chance.max() == pytest.approx(line["chance"], abs=0.001)
    assert win.chance.is_monotonic_decreasing
    assert (win.chance - perfect.chance >= 0).all()
    assert win.chance.iloc[0] > perfect.chance.iloc[0] + 0.1


def test_aiming_at_a_win_gives_up_the_arms_frog_where_that_is_safer():
    differences = 0
    for seed in range(60):
        position = with_turns_left(croc.Rules(), seed, 3).position
        perfect, win = (simlib.advise(position, goal).set_index("move").chance for goal in (10, 9))
        assert win.iloc[0] == pytest.approx(croc.exact_chance(position, 9))
        differences += win.iloc[0] > win[perfect.index[0]] + 1e-9
    assert differences > 0


def test_an_estimate_of_a_win_lives_on_when_the_arms_frog_is_lost():
    position = with_turns_left(croc.Rules(), 1, 14).position
    without_arms = position.replace(frogs=[*position.frogs[:3], None])
    assert simlib.advise(position, 9).chance[0] > simlib.advise(position, 10).chance[0] > 0.5
    assert simlib.advise(without_arms, 9).chance[0] > 0.5
    assert simlib.advise(without_arms, 10).chance[0] == 0


@pytest.mark.parametrize("goal", [8, "win", 9.0, True])
def test_another_goal_is_refused(goal):
    with pytest.raises(ValueError, match="goal must be 10 for a perfect score or 9 for a win"):
        simlib.advise(simlib.Match(croc.Rules()).position, goal)
    with pytest.raises(ValueError, match="takes no goal"):
        simlib.review(simlib.Match(simlib.summ_herum.Rules()), goal)
