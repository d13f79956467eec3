"""Interrupts work at random moments: `python -m tests.interrupting COUNT`. It prints how each one ended.

The signals come from another process, as a stop button's do, so they can fall at any instruction.
"""

import itertools
import json
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.compiled import strategy
from simlib.summ_herum.solvers import two_players
from tests.support import SMALL_BOARD, with_turns_left
from tests.typed_rules import CatchUp

SENDER = """
import os, signal, sys, time
for delay in sys.stdin:
    time.sleep(float(delay))
    os.kill(os.getppid(), signal.SIGINT)
"""
SEEDS = itertools.count(time.time_ns())  # So that no sweep is served from the cache.


def first_move(view, moves, rng):
    return moves[0]


@strategy()
def last_move(view, moves, tables, rng):
    return len(moves) - 1


def solve():
    os.environ["SIMLIB_CACHE_MB"] = "0"
    try:
        two_players._in_memory.clear()
        summ.solve(summ.Rules(players=2, board=SMALL_BOARD, drops=random.randint(4, 9)))
    finally:
        del os.environ["SIMLIB_CACHE_MB"]


JOBS = {
    "typed rule": lambda: simlib.simulate(summ.Rules(house=[CatchUp(1)]), "runner", games=300),
    "batch": lambda: simlib.simulate(summ.Rules(), "runner", games=random.choice([5, 5_000])),
    "batch, own compiled": lambda: simlib.trace(croc.Rules(), last_move, games=500),
    "batch, Python": lambda: simlib.simulate(summ.Rules(turn_limit=99), [first_move, "runner"] * 2, games=9),
    "match": lambda: simlib.Match(summ.Rules(), "runner").finish(),
    "match, by moves": lambda: (match := simlib.Match(croc.Rules(), "careful")).play(match.choice()),
    "review": lambda: simlib.review(simlib.replay(summ.Rules(players=2, drops=1, bees=3), "child")),
    "review, exact": lambda: simlib.review(simlib.replay(croc.Rules(pile_size=2), "greedy")),
    "sweep": lambda: simlib.sweep(croc.Rules(), "greedy", {"lap": [True, False]}, games=99, seed=next(SEEDS)),
    "solve": solve,
    "endgame": lambda: croc.exact_chance(with_turns_left(croc.Rules(), 1, 7).position, 10),
    "best play": lambda: simlib.study.best_play(deals=2, turns=random.choice([2, 5]), seed=next(SEEDS)),
}


def outcomes(count):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    found, rng = Counter(), random.Random()
    sys.unraisablehook = lambda ignored: found.update([f"swallowed in {ignored.object}"])
    expected = simlib.simulate(summ.Rules(), "careful", games=50)
    for job in JOBS.values():
        job()
    with subprocess.Popen([sys.executable, "-c", SENDER], stdin=subprocess.PIPE, text=True) as sender:
        for name in itertools.islice(itertools.cycle(JOBS), count):
            try:
                print(rng.uniform(0.002, 0.08), file=sender.stdin, flush=True)
                deadline = time.monotonic() + 10
                while time.monotonic() < deadline:
                    JOBS[name]()
                found[f"{name}: went on"] += 1
            except BaseException as error:
                found["KeyboardInterrupt" if type(error) is KeyboardInterrupt else f"{name}: {error!r}"] += 1
    usable = simlib.simulate(summ.Rules(), "careful", games=50).equals(expected)
    return {**found, "usable": usable and signal.getsignal(signal.SIGINT) is signal.default_int_handler}


if __name__ == "__main__":
    print(json.dumps(outcomes(int(sys.argv[1]))))
