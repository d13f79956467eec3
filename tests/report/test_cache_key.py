"""An experiment is played again after a change to the code behind it, and after no other."""

import inspect
import re

import pandas as pd
import pytest

from simlib import summ_herum as summ
from simlib.experiments import Plan
from simlib.experiments.code import code_behind
from simlib.experiments.running import Experiment
from simlib.report.contents import EXPERIMENTS
from simlib.report.summ_herum import designs, fairness
from simlib.report.variant import pair

PLAN = Plan(summ.load_board(), 1, 1, True, rules=summ.Rules())


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SIMLIB_CACHE", str(tmp_path))


def imported(name):
    """The experiment as a new process would have it."""
    return Experiment(EXPERIMENTS[name].run, EXPERIMENTS[name].uses)


def is_played(experiment):
    played = []
    experiment.run = lambda plan: played.append(plan) or pd.DataFrame({"value": [1]})
    experiment(PLAN)
    return bool(played)


def edit(monkeypatch, module, old, new):
    assert old in inspect.getsource(module)
    monkeypatch.setattr(
        "simlib.experiments.code.getsource",
        lambda each: inspect.getsource(each).replace(old, new if each is module else old),
    )


@pytest.mark.parametrize(
    ("old", "new", "plays"),
    [
        ("# A reader would ask about these designs.", "", False),
        ("import replay", "import Match, replay", False),
        ("_STALLING_GAMES = 2_000", "_STALLING_GAMES = 3_000", False),  # In another experiment.
        ("40_000", "50_000", True),
        ("head_start=(drops, 0)", "head_start=(0, drops)", True),  # In a helper.
        ('"bite": Aim(lowest=0.25', '"bite": Aim(lowest=0.3', True),  # In a constant of a cached step.
        ("import has_seat_won", "import has_lost as has_seat_won", True),
        ("def _rules_to_solve(", "_SINGLE_CHANGES.pop()\ndef _rules_to_solve(", True),
        ("def _rules_to_solve(", "AIMS['care'] = 0.4\ndef _rules_to_solve(", True),
    ],
)
def test_only_an_edit_of_what_is_played_plays_again(old, new, plays, monkeypatch):
    assert is_played(imported("race_handicap"))
    edit(monkeypatch, designs, old, new)
    assert is_played(imported("race_handicap")) == plays


@pytest.mark.parametrize("old", ["Starting tends to help", "Colour alone", "_BEST_COLOUR_STRETCH = 1.3"])
def test_the_words_and_charts_in_its_file_do_not_count(old, monkeypatch):
    assert is_played(imported("race_fairness"))
    edit(monkeypatch, fairness, old, f"{old}5")
    assert not is_played(imported("race_fairness"))


@pytest.mark.parametrize(("old", "new", "plays"), [("40_000", "50_000", True), ("is only", "is just", False)])
def test_that_holds_for_a_file_that_it_imports(old, new, plays, monkeypatch):
    assert is_played(imported("variant_spread"))
    edit(monkeypatch, pair, old, new)
    assert is_played(imported("variant_spread")) == plays


def test_a_module_that_is_used_whole_counts_whole():
    code = code_behind("simlib.report.summ_herum.length", "headline")
    assert any(text.startswith("def survives(") for text in code)


@pytest.mark.parametrize(
    ("folder", "plays"),
    [("summ_herum", True), ("core", True), ("experiments", True), ("charts", False), ("report", False)],
)
def test_the_folders_that_play_games_count_whole(folder, plays, monkeypatch):
    monkeypatch.setattr("simlib.core.system.cache.source_digest", lambda *folders: False)
    assert is_played(imported("race_handicap"))
    monkeypatch.setattr("simlib.core.system.cache.source_digest", lambda *folders: folder in folders)
    assert is_played(imported("race_handicap")) == plays


@pytest.mark.parametrize("new", ["50_000", "("])
def test_an_experiment_that_is_edited_while_python_runs_is_not_cached(new, monkeypatch):
    running = imported("race_handicap")
    assert is_played(running)
    edit(monkeypatch, designs, "40_000", new)
    assert is_played(running)


def test_no_cached_experiment_rests_on_words_or_charts():
    for name, each in EXPERIMENTS.items():
        if name == "variant_flaws":  # It holds the verdict's sentences. No typed rule's table is cached.
            continue
        code = "\n".join(code_behind(each.run.__module__, name))
        assert not re.search(r"\b(Tables|SectionAnswer|charts|printing|report\.(words|markdown))\b", code), (
            name
        )
