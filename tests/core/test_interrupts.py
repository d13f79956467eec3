import json
import os
import signal
import subprocess
import sys

import pytest
from numba.core import event

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.compiled import best, strategy
from simlib.core.system import interrupts
from simlib.core.system.progress import watch_progress
from tests.support import ROOT


def interrupt():
    signal.raise_signal(signal.SIGINT)


@pytest.mark.skipif(os.name == "nt", reason="it signals one process")
@pytest.mark.slow
def test_interrupts_at_random_moments_only_interrupt():
    printed = subprocess.check_output([sys.executable, "-m", "tests.interrupting", "90"], cwd=ROOT)
    assert json.loads(printed) == {"KeyboardInterrupt": 90, "usable": True}


@pytest.mark.parametrize("workers", [1, 2])
def test_an_interrupt_stops_a_batch_early(workers):
    seen = []

    def interrupt_once(label, done):
        seen.append(done)
        if len(seen) == 10:
            interrupt()

    with watch_progress(interrupt_once), pytest.raises(KeyboardInterrupt):
        simlib.simulate(summ.Rules(), "random", games=1_000_000, workers=workers)
    assert len(seen) == 10


def test_an_interrupt_reaches_a_strategy_that_never_returns_and_outlives_its_except():
    def stubborn(view, moves, rng):
        try:
            interrupt()
            pytest.fail("the interrupt was held back")
        except KeyboardInterrupt:
            return moves[0]

    with pytest.raises(KeyboardInterrupt):
        simlib.simulate(
            croc.Rules(pile_size=1),
            lambda view, *rest: stubborn(view, *rest) if view.turn == 1 else rest[0][0],
            games=9,
        )


def test_an_interrupt_during_compiling_leaves_the_compiler_usable():
    @strategy()
    def even(view, moves, tables, rng):
        return best(moves, rng) // 2 * 2

    class Interrupter(event.Listener):
        passes = 0

        def on_start(self, _):
            pass

        def on_end(self, _):
            self.passes += 1
            if self.passes == 9:
                interrupt()

    with (
        event.install_listener("numba:run_pass", listener := Interrupter()),
        pytest.raises(KeyboardInterrupt),
    ):
        simlib.simulate(croc.Rules(), even, games=9)
    assert listener.passes <= 10  # The pass that it fell in, and the one around that.
    assert len(simlib.simulate(croc.Rules(), even, games=9)) == 9


def test_a_second_interrupt_gets_through_to_work_that_is_stuck(monkeypatch):
    reached = []

    def stuck():
        with interrupts.defer():
            interrupt()
            reached.append("first")
            monkeypatch.setattr(interrupts, "MAX_WAIT_SECONDS", -1)
            interrupt()
            reached.append("second")

    with pytest.raises(KeyboardInterrupt):
        stuck()
    assert reached == ["first"]


def test_a_handler_of_the_users_own_is_left_in_place():
    heard = []
    before = signal.signal(signal.SIGINT, lambda *_: heard.append(True))
    try:
        with watch_progress(lambda label, done: heard or interrupt()):
            assert len(simlib.simulate(croc.Rules(), "random", games=9)) == 9
    finally:
        signal.signal(signal.SIGINT, before)
    assert heard == [True]
