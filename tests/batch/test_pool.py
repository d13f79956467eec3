"""Games in Python on all cores. Each process that plays leaves a file, to show who took part."""

import importlib
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import psutil
import pytest

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.game.game import game_of
from simlib.core.game.house_file import HouseFile
from simlib.core.planning import learning
from simlib.core.system import pool
from simlib.core.system.machine import count_cores

pytestmark = pytest.mark.skipif(count_cores() < 2, reason="It takes two cores.")

SIGNING = """
import os, pathlib, simlib

STEPS = 2

class Signing(simlib.HouseRule):
    def set_up(self, position):
        pathlib.Path("signed", str(os.getpid())).touch()
        return position

    def before_move(self, position):
        return position.replace(pips=STEPS) if simlib.roll(2) == 1 else position
"""


@pytest.fixture
def players(tmp_path, monkeypatch):
    """Return a function that gives the other processes that have played since its last call."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pool, "SECONDS_BEFORE_START", 0)
    (tmp_path / "signed").mkdir()

    def others():
        files = list((tmp_path / "signed").iterdir())
        for file in files:
            file.unlink()
        return {int(file.name) for file in files} - {os.getpid()}

    return others


def typed(source=SIGNING, **names):
    exec(source, cell := {"__name__": "__main__", **names})
    return summ.Rules(players=2, house=[cell["Signing"]()])


def once_shared(work, players):
    """Repeat the work until the pool is up and has taken part in it."""
    for _ in range(300):
        result = work()
        if players():
            return result
    raise AssertionError("No worker took part.")


@pytest.mark.parametrize("play", [simlib.simulate, simlib.trace])
def test_a_rule_from_a_cell_gives_the_same_rows_on_the_pool(players, play):
    rules = typed()
    shared = once_shared(lambda: play(rules, "runner", games=300, seed=1, workers=2), players)
    assert shared.equals(play(rules, "runner", games=300, seed=1))


def test_workers_results_are_used_for_a_rule_from_a_cell_or_a_file(players, tmp_path):
    """This process would do every job again if the workers' digest differed from its own."""
    (tmp_path / "mine.py").write_text(SIGNING)
    for house in (typed().house, HouseFile(tmp_path / "mine.py").select_rules()):
        batch = simlib.batch.batch.Batch.of(summ.Rules(house=house), "runner", 1)

        def who_plays(first, batch=batch):
            batch.play(first, 20)
            return os.getpid()

        with pool.WorkQueue(who_plays, batch.code_digest) as queue:
            jobs = [queue.add(first) for first in range(10_000)]
            assert any(job.result(lambda _: None) != os.getpid() for job in jobs)


def test_other_batches_stay_in_this_process_and_planners_do_not(players):
    rules = typed()
    once_shared(lambda: simlib.simulate(rules, "planner", games=40), players)
    pool.stop_workers()
    players()
    simlib.simulate(rules, "runner", games=600)
    simlib.simulate(rules, "planner", games=40, workers=1)
    assert not pool._POOL._executor
    assert not players()


def test_it_learns_the_same_with_and_without_workers(players):
    seatings = game_of(typed()).evaluator.seatings(typed())
    shared = once_shared(lambda: learning.learn(seatings, lambda _: None), players)
    with pool.limit_processes(1):
        alone = learning.learn(seatings, lambda _: None)
    assert np.array_equal(shared.network.weights, alone.network.weights)
    assert shared.games == alone.games


def test_a_rule_that_cannot_be_pickled_or_that_counts_stays_in_this_process(players):
    once_shared(lambda: simlib.simulate(typed(), "runner", games=300, workers=2), players)
    locked = typed(
        SIGNING.replace("        pathlib", "        lock.locked()\n        pathlib"), lock=threading.Lock()
    )
    assert len(simlib.simulate(locked, "runner", games=300, workers=2)) == 300

    calls = []

    def counting(position, moves, rng):
        calls.append(1)
        return moves[len(calls) % len(moves)]

    alone = simlib.simulate(croc.Rules(), counting, games=1_000)
    calls.clear()
    assert simlib.simulate(croc.Rules(), counting, games=1_000, workers=2).equals(alone)
    assert len(calls) == 18_000


def test_a_module_that_was_changed_after_its_import_plays_as_it_is_here(players, tmp_path, monkeypatch):
    (tmp_path / "signing_rules.py").write_text(SIGNING)
    monkeypatch.syspath_prepend(tmp_path)
    module = importlib.import_module("signing_rules")
    rules = summ.Rules(players=2, house=[module.Signing()])
    once_shared(lambda: simlib.simulate(rules, "runner", games=300, workers=2), players)
    module.STEPS = 5
    shared = once_shared(lambda: simlib.simulate(rules, "runner", games=1_000, workers=2), players)
    assert shared.equals(simlib.simulate(rules, "runner", games=1_000))


def test_the_first_game_that_fails_is_named_with_the_rules_own_line(players):
    once_shared(lambda: simlib.simulate(typed(), "runner", games=300, workers=2), players)
    rules = typed(SIGNING.replace("        pathlib", "        1 / (simlib.roll(400) - 1)\n        pathlib"))
    errors = []
    for workers in (1, 2):
        with pytest.raises(ValueError, match="ZeroDivisionError") as raised:
            simlib.simulate(rules, "runner", games=5_000, seed=1, workers=workers)
        assert isinstance(raised.value.__cause__, ZeroDivisionError)
        errors.append(str(raised.value))
    assert errors[0] == errors[1]


# It has no `if __name__ == "__main__"`, and its rule never ends once it has reached a worker.
SCRIPT = """
import os, sys, time, simlib
from simlib import summ_herum as summ

PARENT = os.getpid()

class Stuck(simlib.HouseRule):
    def after_turn(self, turn):
        if os.getpid() != PARENT:
            print(os.getpid(), flush=True)
            while True:
                pass
        return turn.after

try:
    simlib.simulate(summ.Rules(house=[Stuck()]), "runner", games=10**6, workers=2)
except KeyboardInterrupt:
    print("stopped", flush=True)
    sys.stdin.read()
"""


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="It sends signals.")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_a_busy_worker_ends_with_an_interrupt_and_with_its_parent(tmp_path, ending):
    (tmp_path / "script.py").write_text(SCRIPT)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, tmp_path / "script.py"], text=True, **pipes) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.send_signal(getattr(signal, ending))
        if ending == "SIGINT":
            assert "stopped\n" in iter(parent.stdout.readline, "")
        else:
            parent.wait()
        for _ in range(300):
            if not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE:
                break
            time.sleep(0.1)
        else:
            worker.kill()
            pytest.fail("The worker went on.")
        if ending == "SIGINT":
            assert parent.communicate()[1] == ""
