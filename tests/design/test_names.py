import simlib
from simlib import summ_herum as summ
from simlib.design.changes import named_apart
from simlib.study import named
from tests.support import board

RULES = summ.Rules(players=2, drops=1, turn_limit=60)


def taking(index):
    def runner(view, moves, rng):
        return moves[index]

    return runner


def test_different_strategies_of_one_name_are_numbered_and_a_built_in_one_keeps_its_own():
    first, last = taking(0), taking(-1)
    found = named_apart(RULES, first, "runner", last, first, summ.STRATEGIES["runner"])
    assert list(map(named, found)) == ["runner (2)", "runner", "runner (3)", "runner (2)", "runner"]
    assert named_apart(RULES, *found) == found
    assert list(simlib.tournament(RULES, found[:2], games=8).index) == ["runner (2)", "runner"]


def test_a_sweep_gives_each_strategy_of_one_name_its_own_numbers():
    strategies = {"runner": "runner", "runner (2)": taking(0)}
    table = simlib.sweep(RULES, "runner", {"strategy": list(strategies.values())}, games=20)
    turns = table.query("measure == 'turns'").set_index("strategy").value
    assert turns.nunique() == 2
    for label, strategy in strategies.items():
        assert turns[label] == simlib.simulate(RULES, strategy, games=20).turns.mean()


def test_a_search_numbers_boards_of_one_name_in_the_order_given_and_not_by_rank():
    slow, fast = (board(name="mine", pips=pips) for pips in ([1, 2], [5, 6]))
    target = simlib.Target("turns", high=1)
    found = simlib.search(
        summ.Rules(), {"board": [slow, fast]}, [target], always=["board"], games=20, confirm=20
    )
    assert [design.rules.board for design in found.designs] == [fast, slow]
    assert list(found.table.changes) == ["board mine (2)", "board mine"]
