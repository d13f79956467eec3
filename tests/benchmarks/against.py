"""Games a second on one core, beside those of another commit: `python -m tests.benchmarks.against COMMIT`.

Each version runs in its own process, and they take turns, so that a busy spell hits both.
"""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
ROUNDS = 9
WORKER = """
import sys, time, simlib
from simlib import crocodile_hop as croc, summ_herum as summ
from simlib.compiled import best, points_after, steps_left, strategy
sys.path.append(sys.argv[1])
from tests.typed_rules import *

def first(view, moves, rng):
    return moves[0]

def any_move(view, moves, rng):
    return moves[rng.integers(len(moves))]

def racer(view, moves, rng):
    return min(moves, key=lambda move: view.steps_left(move.end))

@strategy()
def own_greedy(view, moves, tables, rng):
    for move in moves:
        move.worth = points_after(view, move)
    return best(moves, rng)

@strategy()
def own_runner(view, moves, tables, rng):
    for move in moves:
        move.worth = -float(steps_left(view, move))
    return best(moves, rng)

class Gamble(simlib.HouseRule):
    def before_move(self, position):
        if simlib.choose("Roll again?", [False, True]):
            return position.replace(pips=simlib.roll(3))
        return position

class Watching(simlib.HouseRule):
    def after_move(self, turn):
        return turn.after

def batch(rules, player, games):
    simlib.simulate(rules, player, games=games, seed=1, workers=1)

def trace(rules, player, games):
    simlib.trace(rules, player, games=games, seed=1, workers=1)

def by_hand(rules, player, games):
    for game in range(games):
        match = simlib.Match(rules, player, seed=1, game=game)
        while not match.over:
            match.play(match.choice())

for job in sys.stdin:
    rules, player, games, play = (*eval(job), batch)[:4]
    start = time.process_time()
    play(rules, player, games)
    print(games / (time.process_time() - start), flush=True)
"""
JOBS = [
    "croc.Rules(), first, 600",
    "croc.Rules(), any_move, 600",
    "summ.Rules(turn_limit=200), first, 60",
    "summ.Rules(turn_limit=200), any_move, 60",
    "summ.Rules(), racer, 60",
    "croc.Rules(), 'random', 150_000",
    "croc.Rules(), 'greedy', 60_000",
    "croc.Rules(), 'careful', 25_000",
    "croc.Rules(), 'expert', 500",
    "croc.Rules(), own_greedy, 60_000",
    "summ.Rules(), 'random', 4_000",
    "summ.Rules(), 'runner', 30_000",
    "summ.Rules(), 'careful', 15_000",
    "summ.Rules(), 'expert', 2_000",
    "summ.Rules(), own_runner, 30_000",
    "summ.Rules(house=[HeadStart((0, 1, 0, 0))]), 'runner', 2_000",
    "summ.Rules(house=[ExtraTurn()]), 'runner', 150",
    "summ.Rules(house=[FrogWins(limit=999)]), 'runner', 150",
    "summ.Rules(house=[CatchUp(1)]), 'runner', 150",
    "summ.Rules(house=[CapturedToHideout()]), 'runner', 150",
    "summ.Rules(house=[Nothing()]), 'runner', 150",
    "summ.Rules(house=[Watching()]), 'runner', 150",
    "summ.Rules(house=[Gamble()]), 'runner', 50",
    "croc.Rules(house=[Nothing()]), 'greedy', 600",
    "croc.Rules(house=[Watching()]), 'greedy', 600",
    "summ.Rules(), 'runner', 3_000, trace",
    "summ.Rules(house=[ExtraTurn()]), 'runner', 80, trace",
    "summ.Rules(house=[ExtraTurn()]), 'runner', 5, by_hand",
    "summ.Rules(house=[Gamble()]), 'planner', 6",
    "croc.Rules(house=[Watching()]), 'planner', 10",
]


def rate(worker, job):
    print(job, file=worker.stdin, flush=True)
    return float(worker.stdout.readline())


@contextmanager
def checkout_of(commit):
    """Yield a folder that holds the files of a commit."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        tarfile.open(fileobj=io.BytesIO(archive)).extractall(folder, filter="data")  # noqa: SIM115
        yield folder


def main(commit, *words):
    with checkout_of(commit) as other:
        options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        workers = [
            subprocess.Popen(
                [sys.executable, "-c", WORKER, ROOT],
                cwd=cwd,
                env=os.environ | {"TQDM_DISABLE": "1", "SIMLIB_PLANNER_STEPS": "20000"},
                **options,
            )
            for cwd in (other, ROOT)
        ]
        print(f"{'':64}{commit:>10}{'now':>10}{'ratio':>8}")
        for job in [job for job in JOBS if all(word in job for word in words)]:
            rates = np.array([[rate(worker, job) for worker in workers] for _ in range(ROUNDS + 1)])[1:]
            then, now = np.median(rates, axis=0)
            print(f"{job:64}{then:10,.0f}{now:10,.0f}{np.median(rates[:, 1] / rates[:, 0]):8.2f}", flush=True)
        for worker in workers:
            worker.communicate()


if __name__ == "__main__":
    main(*sys.argv[1:])
