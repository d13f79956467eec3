"""How errors look in a real kernel."""

import re

import nbformat
import pytest
from nbclient import NotebookClient

SET_UP = """import signal
import numpy as np
import simlib
from simlib import crocodile_hop as croc, summ_herum as summ
from simlib.core.system.progress import watch_progress
from simlib.widgets import Explorer

def helper():
    return 1 / 0

def broken(position, moves, rng):
    return helper()

class Broken(simlib.HouseRule):
    def allows(self, position, move):
        return helper()

class Stopper(simlib.HouseRule):
    def allows(self, position, move):
        if is_learning:
            signal.raise_signal(signal.SIGINT)
        return True

is_learning = False

def watch(label, done):
    global is_learning
    is_learning = label.startswith("Learning")
"""
CELLS = {
    "notes": 'open("notes.csv", "w").write("players,turns\\n4,7o\\n")\nsimlib.load_playtests("notes.csv")',
    "whole": "%tb",
    "field": "summ.Rules(players=9)",
    "strategy": "Explorer(croc.Rules(), broken)",
    "rule": 'simlib.simulate(croc.Rules(house=[Broken()]), "random", games=1)',
    "stop": """with watch_progress(watch):
    simlib.simulate(croc.Rules(house=[Stopper()]), "planner", games=1)""",
    "sweep": """with watch_progress(lambda *_: signal.raise_signal(signal.SIGINT)):
    simlib.sweep(croc.Rules(), "greedy", {"lap": [True]})""",
    "endless": """import _thread, threading
def endless(position, moves, rng):
    threading.Timer(0.1, _thread.interrupt_main).start()
    for number in range(10**12):
        if number < 0:
            pass
simlib.simulate(croc.Rules(), endless, games=1)""",
    "library": "np.stack([])",
    "own": 'raise ValueError("mine")',
    "bug": "simlib.core.inputs.checks.plural(np.zeros(2), 'game')",
    "own stop": "signal.raise_signal(signal.SIGINT)",
}


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """The lines of each cell's error."""
    notebook = nbformat.v4.new_notebook()
    notebook.cells = [nbformat.v4.new_code_cell(source) for source in (SET_UP, *CELLS.values())]
    folder = tmp_path_factory.mktemp("tracebacks")
    NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": str(folder)}}).execute()
    lines = {}
    for name, cell in zip(CELLS, notebook.cells[1:], strict=True):
        (error,) = (output for output in cell.outputs if output.output_type == "error")
        lines[name] = re.sub("\x1b\\[[0-9;]*m", "", "\n".join(error.traceback)).splitlines()
    return lines


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("notes", r"ValueError: .*'7o'.* \[Cell In\[2\], line 2\]"),
        ("field", r"ValueError: players must be .* not 9 \[Cell In\[4\], line 1\]"),
        ("sweep", r"KeyboardInterrupt: stopped\. .*goes on from there.*"),
        ("endless", r"KeyboardInterrupt: stopped\. \[Cell In.*, in endless\]"),
        ("stop", r"KeyboardInterrupt: stopped\. \[Cell In\[1\], line 21, in allows\]"),
    ],
)
@pytest.mark.slow
def test_a_refusal_or_a_stop_is_one_line(shown, name, pattern):
    (line,) = shown[name]
    assert re.fullmatch(pattern, line)


@pytest.mark.parametrize(("name", "place"), [("strategy", "12, in broken"), ("rule", "16, in allows")])
def test_a_failure_in_the_users_code_shows_their_lines_and_none_of_ours(shown, name, place):
    cell, hook, helper, message = shown[name]
    assert cell.endswith(CELLS[name])
    assert hook == f"Cell In[1], line {place}: return helper()"
    assert helper == "Cell In[1], line 9, in helper: return 1 / 0"
    assert "ZeroDivisionError" in message


@pytest.mark.parametrize("name", ["whole", "library", "own", "bug", "own stop"])
def test_other_errors_and_the_tb_magic_keep_the_whole_traceback(shown, name):
    assert "Traceback (most recent call last)" in shown[name][1]
