"""A typed rule's parameters come back from every kind of file as they were."""

import json
import sys
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import simlib
from simlib import HouseRule
from simlib import crocodile_hop as croc
from simlib.core.rules.house import House
from simlib.widgets import Explorer, GameBoard


class Weather(Enum):
    SUN, RAIN = "sun", "rain"


class Holds(HouseRule):
    value = 0

    def set_up(self, position):
        return position


VALUES = [
    {1, 4},
    frozenset({(0, 1)}),
    (1,),
    {3: "a", (1, 2): None},
    float("-inf"),
    float("nan"),
    None,
    croc.Suit.SUNS,
    Weather.RAIN,
    Fraction(1, 3),
    Decimal("0.10"),
    np.array([[1, 2]], "int8"),
    np.array(["a", "bc"]),
    range(2, 9, 3),
    "3",
    2**70,
    {"$value": "1"},
    {"b": {"c": 1}, "a": 2},
    [{"a": [np.array([np.inf]), set()]}, 1],
]


def under(rule):
    return croc.Rules(pile_size=1, house=[rule])


def through_a_rules_file(rule, folder, offered):
    simlib.save_rules(under(rule), folder / "rules.toml")
    return simlib.load_rules(folder / "rules.toml", house=[offered]).house[0]


def from_entry(parameters, offered):
    name = offered.__name__ if isinstance(offered, type) else type(offered).__name__
    return House.from_list([{"name": name, "parameters": parameters}]).with_code([offered])[0]


@pytest.mark.parametrize("value", VALUES, ids=repr)
def test_a_parameter_comes_back_from_every_file(value, tmp_path):
    rules = under(Holds(value=value))
    simlib.save_game(simlib.replay(rules, "random"), tmp_path / "game.json")
    simlib.save_table(simlib.simulate(rules, "random", games=1), tmp_path / "games.csv")
    for rule in (
        through_a_rules_file(rules.house[0], tmp_path, Holds),
        simlib.load_game(tmp_path / "game.json", house=[Holds]).rules.house[0],
        simlib.replay(simlib.load_table(tmp_path / "games.csv"), house=[Holds(value=7)]).rules.house[0],
    ):
        assert (type(rule.value), repr(rule.value)) == (type(value), repr(value))
        assert under(rule) == rules


leaves = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.fractions()
nestings = st.recursive(
    leaves,
    lambda part: st.lists(part) | st.tuples(part, part) | st.sets(leaves) | st.dictionaries(leaves, part),
    max_leaves=8,
)


@settings(max_examples=50)
@given(nestings, nestings)
@pytest.mark.slow
def test_any_nesting_comes_back_whatever_the_default(tmp_path, value, default):
    kind = type("Holds", (Holds,), {"value": default})
    json.dumps(House([kind(value=value)]).to_list(), allow_nan=False)
    found = through_a_rules_file(kind(value=value), tmp_path, kind).value
    assert (type(found), found) == (type(value), value)


@pytest.mark.parametrize("value", [3, 0.5, True, "hive", [1, [2]], {"a": [1]}, np.int64(3)], ids=repr)
def test_a_plain_parameter_is_written_as_it_is(value):
    assert House([Holds(value=value)]).to_list() == [{"name": "Holds", "parameters": {"value": value}}]


@pytest.mark.parametrize(
    ("default", "written", "meant"),
    [
        (((0, 0),), [[1, 2], [3, 4]], ((1, 2), (3, 4))),
        ({1: 1}, {"4": 2}, {4: 2}),
        ({1}, [2, 3], {2, 3}),
        (croc.Suit.SUNS, 2, croc.Suit.CROWNS),
        (np.zeros(1), [1, 2], np.array([1, 2])),
        (5, None, None),
    ],
    ids=repr,
)
def test_what_people_and_earlier_releases_write_takes_the_defaults_type(default, written, meant):
    kind = type("Holds", (Holds,), {"value": default})
    assert repr(from_entry({"value": written}, kind).value) == repr(meant)


@pytest.mark.parametrize(
    "text",
    [
        "print('run')",
        "array(range(0, 99999999999), 'int64')",
        "array(['a'], 'U999999999')",
        "[" * 999,
        "Lost.X",
    ],
    ids=lambda text: text[:12],
)
def test_text_that_is_not_data_is_refused_and_not_run(text, capsys):
    with pytest.raises(ValueError, match=r"Holds was played with value = .* cannot be rebuilt"):
        from_entry({"value": {"$value": text}}, Holds)
    assert capsys.readouterr().out == ""


def test_a_function_must_be_given_again(tmp_path):
    class Weighs(Holds):
        def __init__(self, weight=lambda: 1):
            self.weight = weight

    for rule in (Weighs(lambda: 2), Holds(value=max)):
        assert through_a_rules_file(rule, tmp_path, rule) is rule
        with pytest.raises(ValueError, match="Give that very rule"):
            through_a_rules_file(rule, tmp_path, type(rule))
    with pytest.raises(ValueError, match="Give that very rule"):
        through_a_rules_file(Holds(value=max), tmp_path, Holds(value=min))


def test_a_rule_with_an_init_of_its_own_comes_back(tmp_path):
    class Doubles(Holds):
        def __init__(self, steps, *more, **named):
            self.steps, self.more, self.named = 2 * steps, more, named

    @dataclass
    class Halves(Holds):
        steps: float
        squares: set = field(default_factory=set)

        def __post_init__(self):
            self.steps /= 2

    (edited := Doubles(1)).value = 9
    for rule in (Doubles(3, 4, five=5), Halves(3), edited):
        assert under(through_a_rules_file(rule, tmp_path, type(rule))) == under(rule)


def test_the_widgets_keep_parameters_and_their_python_runs(monkeypatch):
    values = {"suit": croc.Suit.SUNS, "odds": Fraction(1, 3), "most": float("inf"), "others": VALUES}
    kind = type("Many", (Holds,), dict.fromkeys([*values, "pick"], 0) | {"__module__": "__main__"})
    monkeypatch.setattr(sys.modules["__main__"], "Many", kind, raising=False)
    rules = under(kind(**values, pick=json.dumps))
    assert GameBoard(rules)._form.rules_form.house.house == rules.house
    explorer, seen = Explorer(rules, games=20), []
    play = simlib.simulate
    monkeypatch.setattr(simlib, "simulate", lambda rules, *a, **k: seen.append(rules) or play(rules, *a, **k))
    explorer.wait()
    exec(explorer._exports.python, {"Many": kind})
    assert seen == [rules]
    assert seen[0].house[0].suit is croc.Suit.SUNS
