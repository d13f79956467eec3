"""A real cluster of two processes, on loopback."""

import os

import pytest
from pandas.testing import assert_frame_equal

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.batch.workers import Job
from tests.ideas import SavingThrow, rules_with

distributed = pytest.importorskip("distributed", reason="the dask extra is not installed")

# As typed into a cell, so that workers cannot import it. Once, it takes down the worker that runs it.
CELL = """
def last_move(view, moves, rng):
    if view.turn == 9 and rng.random() < 0.05 and os.getpid() != home and os.path.exists(fuse):
        os.remove(fuse)
        os._exit(1)
    return moves[-1]
"""


@pytest.fixture(scope="module")
def executor():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        yield client.get_executor()


@pytest.mark.slow
def test_batches_sweeps_and_searches_give_the_rows_of_a_local_run(executor, tmp_path, monkeypatch):
    target = [simlib.Target("win", 0.4, 0.6)]
    calls = [
        lambda **how: simlib.simulate(summ.Rules(players=2), ["careful", "runner"], games=3_000, **how),
        lambda **how: simlib.simulate(rules_with(SavingThrow), "greedy", games=60, **how),
        lambda **how: simlib.sweep(croc.Rules(), "greedy", {"pile_size": [7, 9]}, games=500, **how),
        lambda **how: (
            simlib.search(croc.Rules(), {"pile_size": [5, 7]}, target, games=50, confirm=500, **how).table
        ),
    ]
    expected = [call() for call in calls]
    monkeypatch.setenv("SIMLIB_CACHE", str(tmp_path))  # So that nothing comes from the local run.
    monkeypatch.setattr("simlib.batch.playing.Simulator.play", None)  # Nor is played here.
    for call, table in zip(calls, expected, strict=True):
        assert_frame_equal(call(executor=executor), table)


@pytest.mark.slow
def test_a_strategy_from_a_cell_gives_the_same_rows_though_a_worker_is_lost(executor, tmp_path):
    (fuse := tmp_path / "fuse").touch()
    cell = {"__name__": "__main__", "os": os, "home": os.getpid(), "fuse": str(fuse)}
    exec(CELL, cell)
    remote = simlib.simulate(croc.Rules(), cell["last_move"], games=400, executor=executor)
    assert not fuse.exists()
    assert_frame_equal(remote, simlib.simulate(croc.Rules(), cell["last_move"], games=400))


def test_a_result_that_is_lost_as_it_is_fetched_is_asked_for_again(executor, monkeypatch):
    fetch, lost = distributed.Future._result, []

    async def fetch_and_lose_once(future, raiseit=True):
        """What the client hears if the worker dies just then: the result is gone, and later it is back."""
        result = await fetch(future, raiseit)
        if not lost:
            lost.append(future.key)
            future._state.lose()
            future.client._send_to_scheduler({"op": "report-key", "key": future.key})
        return result

    monkeypatch.setattr(distributed.Future, "_result", fetch_and_lose_once)
    remote = simlib.simulate(croc.Rules(), "greedy", games=50, executor=executor)
    assert lost
    assert_frame_equal(remote, simlib.simulate(croc.Rules(), "greedy", games=50))


def test_work_that_fails_is_not_tried_again(executor, tmp_path):
    def fail():
        with (tmp_path / "tries").open("a") as tries:
            tries.write("x")
        raise ValueError("its own fault")

    with pytest.raises(ValueError, match="its own fault"):
        Job(distributed.get_client().get_executor(pure=False), fail).result(lambda done: None)
    assert (tmp_path / "tries").read_text() == "x"
