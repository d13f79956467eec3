"""Speed, scaling, memory and start-up of `simulate`. Needs the `benchmark` dependency group."""

import os
import random
import signal
import subprocess
import sys
import tempfile
import time

import numpy as np
import pyspiel

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from tests.reference import crocodile_hop as reference_croc
from tests.reference import summ_herum as reference_summ

ROUNDS = 7


def batch(rules, strategy, games, workers=1):
    def play():
        table = simlib.simulate(rules, strategy, games=games, seed=1, workers=workers)
        return games, table.turns.sum() if "turns" in table else 18 * games

    return play


def slow(module, rules, games):
    rng = random.Random(1)
    return lambda: (games, sum(module.random_game(rules, rng)[1] for _ in range(games)))


def maedn(games):
    game, rng = pyspiel.load_game("maedn", {"players": 4}), random.Random(1)

    def play():
        decisions = 0
        for _ in range(games):
            state = game.new_initial_state()
            while not state.is_terminal():
                decisions += not state.is_chance_node()
                state.apply_action(rng.choice(state.legal_actions()))  # Its die is uniform too.
        return games, decisions

    return play


def rates(jobs):
    """Each job's (games, decisions) a second in each round. Jobs take turns, so a busy spell hits all."""
    found = {name: [] for name in jobs}
    for _ in range(ROUNDS):
        for name, play in jobs.items():
            start = time.perf_counter()
            found[name].append(np.divide(play(), time.perf_counter() - start))
    return {name: np.array(rounds) for name, rounds in found.items()}


def python(code, **environment):
    prelude = "import resource, time, simlib; from simlib import crocodile_hop as croc, summ_herum as summ\n"
    return subprocess.Popen(
        [sys.executable, "-c", prelude + code], env=os.environ | environment, text=True, stdout=-1, stderr=-3
    )


def seconds(process):
    start = time.perf_counter()
    process.communicate()
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as cache:
        for rules, name in (("croc.Rules()", "greedy"), ("summ.Rules()", "runner")):
            code = f"simlib.summarize(simlib.simulate({rules}, {name!r}, games=1000))"
            cold, warm = (seconds(python(code, SIMLIB_CACHE=cache)) for _ in range(2))
            print(f"First result of {name}: {cold:.1f} s with nothing compiled, then {warm:.1f} s")

    child = python(
        "simlib.simulate(summ.Rules(), 'runner', games=1); print(flush=True)\n"
        "simlib.simulate(summ.Rules(), 'runner', games=10**7)"
    )
    child.stdout.readline()
    time.sleep(1)
    child.send_signal(signal.SIGINT)
    print(f"From an interrupt to the end of the process: {seconds(child):.2f} s")

    took = {}
    for games, runs in ((10**6, 5), (10**7, 1)):  # The mean of several short runs evens out a busy spell.
        code = (
            "simlib.simulate(croc.Rules(), 'greedy', games=1); start = time.perf_counter()\n"
            f"for _ in range({runs}): simlib.simulate(croc.Rules(), 'greedy', games={games})\n"
            f"print((time.perf_counter() - start) / {runs}, resource.getrusage(0).ru_maxrss / 1000)"
        )
        took[games], peak = map(float, python(code).communicate()[0].split())
        print(f"{games:,} greedy games: {took[games]:.1f} s, peak memory {peak:.0f} MB")
    print(f"Ten times the games take {took[10**7] / took[10**6]:.1f} times as long\n")

    jobs = {"Crocodile Hop, reference implementation": slow(reference_croc, croc.Rules(), 200)}
    jobs["Crocodile Hop, Python strategy"] = batch(croc.Rules(), lambda view, moves, rng: moves[0], 300)
    jobs["Summ herum, reference implementation"] = slow(reference_summ, summ.Rules(), 10)
    jobs["OpenSpiel maedn, random"] = maedn(300)
    compiled = {
        "Crocodile Hop, random": (croc.Rules(), "random", 1_000_000),
        "Crocodile Hop, greedy": (croc.Rules(), "greedy", 400_000),
        "Summ herum, random": (summ.Rules(), "random", 15_000),
        "Summ herum, runner": (summ.Rules(), "runner", 150_000),
    }
    for name, setup in compiled.items():
        jobs |= {name: batch(*setup), f"{name}, two cores": batch(*setup, workers=2)}
    found = rates(jobs)
    print(f"{'':36}{'games/s':>12}{'decisions/s':>14}{'× maedn':>10}{'× one core':>12}")
    for name, rounds in found.items():
        games, decisions = np.median(rounds, axis=0)
        rivals = found["OpenSpiel maedn, random"], found[name.removesuffix(", two cores")]
        against = [np.median((rounds / rival)[:, 1]) for rival in rivals]
        print(f"{name:36}{games:12,.0f}{decisions:14,.0f}{against[0]:10.2f}{against[1]:12.2f}")


if __name__ == "__main__":
    main()
