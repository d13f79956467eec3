"""How often a verdict is right, and how long it takes, on seeds that played no part in tuning it.

Name the parts to run, or none for both: flaws, noise.
"""

import sys
import time
from statistics import median
from unittest.mock import patch

from simlib.core.planning import learning, stored
from simlib.report import Study
from tests.flawed_rules import DESIGNS

SEED = 20_270_401
SEEDS, RUNS, RUNS_A_LEARNER = 3, 20, 5


def verdict_on(name, run, learner):
    """Each run has games of its own, and each learner has learnt from games of its own."""
    learning.SEED = 2**62 + SEED + learner
    start = time.perf_counter()
    verdict = Study(rules=DESIGNS[name].rules, seed=SEED + run).verdict()
    return verdict, time.perf_counter() - start


def flaws():
    """Every verdict learns its rule afresh. The first two only compile, and start the pool."""
    with patch.object(learning, "STEPS", 100_000):
        for name in ("lottery", "storm"):
            verdict_on(name, 0, 0)
    for run in range(SEEDS):
        seconds, right = [], 0
        for name, design in DESIGNS.items():
            verdict, took = verdict_on(name, run, learner=run)
            seconds.append(took)
            right += design.is_right(verdict.flaws)
            judged = "right" if design.is_right(verdict.flaws) else "WRONG"
            print(
                f"  {name}, {took:.0f} s, {judged}: {list(verdict.flaws)}, unsettled {verdict.unsettled}",
                flush=True,
            )
        times = f"The median takes {median(seconds):.0f} s, and the slowest {max(seconds):.0f} s"
        print(f"Seed {SEED + run}: {right} of {len(DESIGNS)} are right. {times}", flush=True)


def noise():
    for name in ("nothing", "gamble"):
        verdicts = [verdict_on(name, SEEDS + run, run // RUNS_A_LEARNER)[0] for run in range(RUNS)]
        flawed = [list(verdict.flaws) for verdict in verdicts if verdict.flaws]
        silent = sum(not verdict.findings for verdict in verdicts)
        print(
            f"{name}: no flaw in {RUNS - len(flawed)} of {RUNS} runs {flawed}, no finding in {silent}",
            flush=True,
        )


if __name__ == "__main__":
    with patch.object(stored, "_read", lambda entry: None):  # Nothing that was learnt before is used.
        for part in sys.argv[1:] or ["flaws", "noise"]:
            globals()[part]()
