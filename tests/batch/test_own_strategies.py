"""Strategies as users write them."""

import copy
import multiprocessing
import os
import pickle
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass

import pytest
from pandas.testing import assert_frame_equal

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.compiled import best, steps_left, strategy
from simlib.core.compiler.crossing import entry_point

TWO = summ.Rules(players=2, turn_limit=200)
CELL = """
import numba, numpy as np
from simlib.compiled import strategy
PREPARED, READ, HELPED, ARRAY, calls = 0, 0, 0, np.zeros(1, int), []

@numba.njit
def helper():
    return HELPED

@strategy(prepare=lambda rules: calls.append(1) or [PREPARED])
def mine(view, moves, tables, rng):
    return (int(tables[0]) + READ + helper() + ARRAY[0]) % len(moves)
"""


def cell(code=CELL):
    names = {"__name__": "__main__"}
    exec(code, names)
    return names


def nth(index):
    return simlib.simulate(croc.Rules(), lambda view, moves, rng: moves[index % len(moves)], games=30)


@pytest.fixture(scope="module")
def spawned():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        yield pool


@pytest.mark.parametrize("remote", [False, True])
@pytest.mark.slow
def test_a_compiled_strategy_plays_by_the_values_that_its_globals_have_now(remote, spawned):
    names = cell()
    for index, change in enumerate(["", "PREPARED = 1", "READ = 1", "HELPED = 1", "ARRAY[0] = 1"]):
        exec(change, names)
        games = simlib.simulate(croc.Rules(), names["mine"], games=30, executor=spawned if remote else None)
        assert_frame_equal(games, nth(index))
        assert len(names["calls"]) == index + 1
    assert simlib.Match(croc.Rules()).choice(names["mine"]) == simlib.Match(croc.Rules()).moves[4]


def test_a_function_from_a_cell_plays_in_a_process_that_was_spawned(spawned):
    last = cell("def last(view, moves, rng): return moves[-1]")["last"]
    assert_frame_equal(simlib.simulate(croc.Rules(), last, games=30, executor=spawned), nth(-1))
    swept = simlib.sweep(croc.Rules(), last, {"lap": [True]}, games=30, executor=spawned)
    assert swept.value[0] == nth(-1).score.mean()


def test_a_worker_that_dies_is_explained():
    with (
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
        pytest.raises(BrokenProcessPool, match="__main__"),
    ):
        simlib.simulate(croc.Rules(), lambda *_: os._exit(1), games=1, executor=pool)


def test_a_compiled_strategy_cannot_change_the_rules_or_forge_a_move():
    @strategy()
    def rewrites(view, moves, tables, rng):
        view.rules.drops = 1
        return 0

    @strategy()
    def forges(view, moves, tables, rng):
        moves[0].end = 126
        return 0

    before = simlib.simulate(TWO, "runner", games=50)
    for cheat, message in ((rewrites, "wrote to the rules"), (forges, "not one of the legal moves")):
        with pytest.raises(simlib.StrategyError, match=f"game 0, turn 1, .*{message}"):
            simlib.simulate(TWO, [cheat, "runner"], games=50)
        with pytest.raises(simlib.StrategyError, match=message):
            simlib.Match(TWO, cheat).choice()
    assert_frame_equal(simlib.simulate(TWO, "runner", games=50), before)


def test_a_compiled_strategy_may_sort_its_moves_and_use_a_copy_of_its_tables():
    @strategy(prepare=lambda rules: [0])
    def swaps(view, moves, tables, rng):
        scratch = tables.copy()
        scratch[0] += 1
        moves[0] = moves[len(moves) - int(scratch[0])]
        return 0

    assert_frame_equal(simlib.simulate(croc.Rules(), swaps, games=30), nth(-1))


def counts(view, moves, tables, rng):
    tables[0] += 1
    return 0


def counts_unseen(view, moves, tables, rng):
    tables.flat[0] += 1
    return 0


@pytest.mark.parametrize("choose", [counts, counts_unseen])
def test_a_compiled_strategy_that_counts_in_its_tables_is_refused(choose):
    with pytest.raises(simlib.StrategyError, match="writes to its tables"):
        simlib.simulate(croc.Rules(), strategy(lambda rules: [0])(choose), games=1)


def test_without_the_compiler_play_is_refused_with_the_cause(monkeypatch):
    monkeypatch.setattr("numba.config.DISABLE_JIT", 1)
    with pytest.raises(ValueError, match="NUMBA_DISABLE_JIT is set"):
        entry_point(lambda: 0)()


def test_no_number_that_a_compiled_strategy_reads_wraps_when_negated():
    @strategy()
    def racer(view, moves, tables, rng):
        for move in moves:
            if -move.end > 0 or -move.start > 0:
                return -1
            move.worth = -steps_left(view, move)
        return best(moves, rng)

    assert_frame_equal(*(simlib.simulate(TWO, player, games=200) for player in (racer, "runner")))


def no_return(view, moves, tables, rng):
    best(moves, rng)


@pytest.mark.parametrize(
    ("choose", "prepare", "message"),
    [
        (no_return, None, "returns nothing: it must return the index"),
        (lambda view, moves, tables, rng: moves[0], None, "must return the index"),
        (lambda view, moves, tables, rng: view.pond, None, "does not compile"),
        (lambda view, moves, tables, rng: int(tables[1]), lambda rules: [0], "turn 1, raised IndexError"),
        (lambda view, moves, tables, rng: 0, lambda rules: None, "prepare must return numbers"),
    ],
)
def test_a_slip_in_a_compiled_strategy_is_explained(choose, prepare, message):
    with pytest.raises(simlib.StrategyError, match=message):
        simlib.simulate(croc.Rules(), strategy(prepare)(choose), games=1)


def test_a_callable_dataclass_is_a_strategy_everywhere():
    @dataclass
    class Nth:
        index: int

        def __call__(self, view, moves, rng):
            return moves[self.index]

    assert_frame_equal(simlib.simulate(croc.Rules(), Nth(-1), games=30), nth(-1))
    assert simlib.replay(croc.Rules(), Nth(-1)).position.score == nth(-1).score[0]
    assert simlib.tournament(TWO, [Nth(0), "runner"], games=8).index.tolist() == ["Nth", "runner"]
    swept = simlib.sweep(croc.Rules(), "greedy", {"strategy": [Nth(0), Nth(-1)]}, games=30).query(
        "measure == 'score'"
    )
    assert dict(zip(swept.strategy, swept.value, strict=True)) == {
        str(Nth(0)): nth(0).score.mean(),
        str(Nth(-1)): nth(-1).score.mean(),
    }


def test_a_function_put_among_the_built_in_strategies_is_not_cached(monkeypatch):
    for index in (0, -1):
        monkeypatch.setitem(
            croc.STRATEGIES, "mine", strategy()(eval(f"lambda v, moves, t, r: {index} % len(moves)"))
        )
        assert (
            simlib.sweep(croc.Rules(), "mine", {"lap": [True]}, games=30).value[0] == nth(index).score.mean()
        )


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda match: pickle.loads(pickle.dumps(match))]
)
@pytest.mark.parametrize("rules", [croc.Rules(), TWO])
def test_a_copy_of_a_match_goes_its_own_way(duplicate, rules):
    match = simlib.replay(rules, "careful", seed=3)
    turns = match.turns
    other = duplicate(match.go_to(5))
    assert other.finish().turns == turns
    other.go_to(0).play(other.moves[-1])
    assert (len(match.turns), match.go_to(match.length).turns) == (5, turns)
