"""Since Python 3.14, an annotation may name a class that is defined later, or never."""

import sys
from dataclasses import dataclass

import pytest

import simlib
from simlib import summ_herum as summ
from simlib.compiled import strategy

pytestmark = pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are evaluated at once")

# ruff: noqa: F821


def test_a_rule_may_name_a_later_class(tmp_path):
    class Plain(simlib.HouseRule):
        limit: Later | int = 3

        def helper(self, value: Later) -> Later:
            return value

        def after_turn(self, turn: Later) -> Later:
            return turn.after

    class WithInit(Plain):
        def __init__(self, limit: Later = 3):
            self.limit = limit

    @dataclass
    class Data(Plain):
        limit: Later = 3

    for kind in (Plain, WithInit, Data):
        rules = summ.Rules(players=2, house=[kind(limit=4)])
        assert len(simlib.simulate(rules, "runner", games=2)) == 2
        simlib.save_rules(rules, tmp_path / "rules.toml")
        assert simlib.load_rules(tmp_path / "rules.toml", house=[kind]) == rules


def test_a_subclass_of_rules_may_name_a_later_class():
    @dataclass(frozen=True, kw_only=True)
    class Short(summ.Rules):
        drops: Later = 1

    assert Short().drops == 1


def test_a_strategy_may_name_a_later_class():
    def prepare(rules: Later) -> Later:
        return [0.0]

    @strategy(prepare)
    def compiled(view: Later, moves: Later, tables: Later, rng: Later) -> Later:
        return 0

    def plain(view: Later, moves: Later, rng: Later) -> Later:
        return moves[0]

    assert len(simlib.simulate(summ.Rules(players=2), [compiled, plain], games=2)) == 2
