"""Solvers and estimates that do not play each turn through the engine."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given, settings

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.game.outcomes import chance_outcomes
from simlib.core.rules.assumptions import Unsolvable
from simlib.core.rules.rules import BaseRules
from simlib.crocodile_hop.solvers.exact import EXACT_SEARCH
from simlib.summ_herum.building import parts_of
from simlib.summ_herum.engine import compiled_rules
from simlib.summ_herum.solvers.hands import hand_count
from simlib.summ_herum.solvers.two_players import SOLVER, solve_without_limit
from simlib.summ_herum.solvers.value_iteration import position_number
from tests.support import SMALL_BOARD, assert_solvers_refuse, croc_rules, seeds, summ_rules


@settings(max_examples=40)
@given(summ_rules(), seeds)
def test_the_solved_values_are_those_of_one_real_turn_of_summ_herum(rules, seed):
    rules = replace(
        rules, players=2, colours=rules.colours and rules.colours[:2], head_start=None, turn_limit=999
    )
    assume(rules.board.squares <= 8 and not SOLVER.ignored_rules(rules))
    if hand_count(rules) > 150:  # The table grows with the square of both.
        rules = replace(rules, drops=min(rules.drops, 2))
    try:
        table = solve_without_limit(rules)._chances
    except Unsolvable:
        assume(False)

    def solved(position, seat):
        if position.over:
            return position.winner == seat
        chance = table[position_number(compiled_rules(rules)[0], hand_count(rules), position.engine_state)]
        return chance if position.seat == seat else 1 - chance

    def worth(position, move):
        return sum(
            chance * solved(turn.after, position.seat)
            for turn, chance, _ in chance_outcomes(position, move, 0, 4)
        )

    for turn in simlib.replay(replace(rules, turn_limit=40), "random", seed=seed).turns[::8]:
        best = []
        for pips, shown in product(rules.board.pips, rules.board.frog_die if rules.experienced else [None]):
            dice = {"pips": pips + turn.before.extra_steps, "face": shown}
            now = summ.position(rules=rules, **parts_of(turn.before) | dice)
            best.append(max(worth(now, move) for move in now.moves))
        assert solved(now, now.seat) == pytest.approx(np.mean(best), abs=1e-5)


@settings(max_examples=40)
@given(croc_rules.filter(lambda rules: rules.pile_size > 7 and not EXACT_SEARCH.ignored_rules(rules)), seeds)
def test_the_exact_chances_are_those_of_one_real_turn_of_crocodile_hop(rules, seed):
    match = simlib.replay(rules, "careful", seed=seed)
    position = match.go_to(match.length - 4).position

    def worth(move):
        turns = chance_outcomes(position, move, 0, 24)
        return sum(chance * croc.exact_chance(turn.after, position.score) for turn, chance, _ in turns)

    best = max(map(worth, position.moves))
    assert croc.exact_chance(position, position.score) == pytest.approx(best)


def test_under_a_rule_that_is_new_to_them_solvers_refuse_and_estimates_are_labelled(monkeypatch):
    race, hop = summ.Rules(players=2, board=SMALL_BOARD), croc.Rules(pile_size=2)
    summ.solve(race)
    changes = BaseRules.changes
    monkeypatch.setattr(BaseRules, "changes", lambda rules: changes(rules) | {"extra_turn": True})
    assert_solvers_refuse(race, hop, "extra_turn")
    for rules in (race, hop):
        advice = simlib.advise(simlib.Match(rules).position)
        assert not advice.exact.any()
        assert "does not plan for extra_turn" in advice.note.iloc[0]
        summary = simlib.summarize(simlib.simulate(rules, "expert", games=2))
        assert "expert does not plan for extra_turn" in summary.note.iloc[0]
