"""What a user waits for, beside another commit: `python -m tests.benchmarks.waits COMMIT [PART ...]`.

The parts are start, pool, learning, notebook and report. Each wait is timed by the clock in a new process,
so nothing else should be running. Both commits start from a cache of their own, which is empty at first.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.against import ROOT, checkout_of

READING_SECONDS = 30

LEARNING = """
import json, time, simlib
from dataclasses import replace
from simlib import crocodile_hop as croc, summ_herum as summ
sys.path.append(sys.argv[1])
from tests import ideas

def wait_for_planner(rules):
    start = time.perf_counter()
    simlib.Match(rules, seed=1).choice("planner") if rules.seats == 1 else simlib.replay(rules, "planner")
    return time.perf_counter() - start

names = ["Consolation", "Spill", "Tokens", "Teams", "Flies", "Wake", "Bury"]
designs = {"Summ herum": summ.Rules(), "Crocodile Hop": croc.Rules()}
designs |= {name: ideas.rules_with(getattr(ideas, name)) for name in names}
if sys.argv[2] == "compile":
    designs = {name: designs[name] for name in ("Teams", "Tokens", "Flies", "Bury")}
print(json.dumps({name: wait_for_planner(rules) for name, rules in designs.items()}))
"""

POOL = """
import time, simlib
from simlib import crocodile_hop as croc, summ_herum as summ

class ExtraTurn(simlib.HouseRule):
    def after_turn(self, turn):
        return turn.after.replace(seat=turn.before.seat) if turn.move.end == "blossom" else turn.after

def first(position, moves, rng):
    return moves[0]

def seconds(job, workers):
    start = time.perf_counter()
    simlib.simulate(job[0], job[1], games=job[2], workers=workers)
    return time.perf_counter() - start

jobs = {"A typed rule": (summ.Rules(house=[ExtraTurn()]), "runner", 5_000)}
jobs["A Python strategy"] = (croc.Rules(), first, 20_000)
jobs["planner"] = (croc.Rules(), "planner", 300)
for name, job in jobs.items():
    seconds(job, 2), seconds(job, 2)
    ratios = sorted(seconds(job, 1) / seconds(job, 2) for _ in range(3))
    print(f"{name}: two workers are {ratios[1]:.2f} times as fast as one")
"""

NOTEBOOK = """
import nbclient, nbformat
notebook = nbformat.read(sys.argv[1], 4)
notebook.cells.append(nbformat.v4.new_code_cell(
    "import gc\\nfor each in gc.get_objects():\\n    if type(each) is Explorer: each.wait()"
))
nbclient.NotebookClient(notebook).execute()
"""


class Version:
    def __init__(self, folder):
        self.folder = folder
        self.empty_cache()

    def empty_cache(self):
        self._cache = tempfile.TemporaryDirectory()
        self.environment = os.environ | {"SIMLIB_CACHE": self._cache.name, "PYTHONPATH": str(self.folder)}
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.

    def run(self, *arguments, **variables):
        command = [sys.executable, *map(str, arguments)]
        return subprocess.check_output(command, cwd=self.folder, env=self.environment | variables, text=True)

    def python(self, code, *arguments, **variables):
        return self.run("-c", f"import sys\n{code}", *arguments, **variables)

    def seconds(self, *arguments):
        start = time.perf_counter()
        self.run(*arguments)
        return time.perf_counter() - start

    def cold_seconds(self, *arguments):
        self.empty_cache()
        return self.seconds(*arguments)


def show(name, then, now):
    print(f"{name:44}{then:8.2f} s{now:8.2f} s{now / then:8.2f}", flush=True)


def start(versions):
    code = "import time; start = time.perf_counter(); import simlib; print(time.perf_counter() - start)"
    rounds = [[float(version.python(code)) for version in versions] for _ in range(10)]
    show("import simlib", *map(median, zip(*rounds, strict=True)))
    for game in ("crocodile-hop", "summ-herum"):
        rounds = [
            [each.cold_seconds("-m", "simlib", "simulate", game) for each in versions] for _ in range(3)
        ]
        show(f"A cold simlib simulate {game}", *map(median, zip(*rounds, strict=True)))


def pool(versions):
    print(versions[-1].python(POOL), end="", flush=True)


def learning(versions):
    """Everything is compiled first. The first rule's time includes the start of the pool."""
    times = []
    for version in versions:
        version.empty_cache()
        version.python(LEARNING, ROOT, "compile", SIMLIB_PLANNER_STEPS="1000")
        times.append(json.loads(version.python(LEARNING, ROOT, "time")))
    then, now = times
    for name in then:
        show(f"Learning {name}", then[name], now[name])
    print(f"The median is {median(then[name] / now[name] for name in then):.2f} times as fast")


def notebook(versions):
    """`simlib lab` is started, and after half a minute of reading the first notebook is run."""
    times = []
    for version in versions:
        version.empty_cache()
        command = [sys.executable, "-m", "simlib", "lab", "--no-browser", "--dir", version._cache.name]
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=version.folder, env=version.environment, **options) as server:
            time.sleep(READING_SECONDS)
            first_notebook = min(Path(version.folder, "notebooks").glob("*.ipynb"))
            times.append(version.seconds("-c", f"import sys\n{NOTEBOOK}", first_notebook))
            server.terminate()
    show("The first notebook", *times)
    show(
        "The same again, all warm", times[0], version.seconds("-c", f"import sys\n{NOTEBOOK}", first_notebook)
    )


def report(versions):
    with tempfile.TemporaryDirectory() as then, tempfile.TemporaryDirectory() as now:
        jobs = zip(versions, (then, now), strict=True)
        show("The report", *(each.cold_seconds("-m", "simlib", "report", "--out", out) for each, out in jobs))


def main(commit, *parts):
    with checkout_of(commit) as other:
        versions = [Version(other), Version(ROOT)]
        print(f"{'':44}{commit:>10}{'now':>10}{'ratio':>8}")
        for part in parts or ("start", "pool", "learning", "notebook", "report"):
            globals()[part](versions)


if __name__ == "__main__":
    main(*sys.argv[1:])
