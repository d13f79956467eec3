"""`--house mine.py`."""

import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import pytest

import simlib
from simlib import summ_herum as summ
from simlib.cli import main
from simlib.core.game.house_file import HouseFile
from simlib.widgets.play_page import play_page

FINE = """\
from dataclasses import dataclass
from simlib import HouseRule

@dataclass
class Fine(HouseRule):
    points: int = 1

    def set_up(self, position):
        return position.replace(bonus=position.bonus - self.points)
"""
SEVERAL = f"{FINE}\nclass Heavy(Fine): pass\nclass Light(Fine): pass\n"
SIMULATE = "simulate crocodile-hop --games 5"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "restored afterwards")
    Path("named.toml").write_text(
        'game = "crocodile_hop"\nhouse = [{name = "Fine", parameters = {points = 7}}]'
    )


def run(code, command):
    Path("mine.py").write_text(code)
    return main(command.split())


@pytest.mark.parametrize(
    ("code", "flags", "played"),
    [
        (FINE, "--house mine.py", "Fine(points=1)"),
        (f"{FINE}\nheavy = Fine(3)", "--house mine.py", "Fine(points=3)"),
        (f"{FINE}\nclass Heavy(Fine): pass", "--house mine.py", "Heavy(points=1)"),
        (f"from tests.ideas import Bury\n{FINE}", "--house mine.py", "Fine(points=1)"),
        ("from tests.ideas import Bury", "--house mine.py", "Bury"),
        (f"{SEVERAL}house = [Light(), Heavy(2)]", "--house mine.py", "Light(points=1) and Heavy(points=2)"),
        (SEVERAL, "--house mine.py:Fine,Light", "Fine(points=1) and Light(points=1)"),
        (SEVERAL, "--house mine.py --rules named.toml", "Fine(points=7)"),
        (SEVERAL, "--house mine.py:Light --rules named.toml", "Fine(points=7) and Light(points=1)"),
        (f"{FINE}\nif __name__ == '__main__': 1 / 0", "--house mine.py", "Fine(points=1)"),
    ],
)
def test_which_rules_a_file_gives(code, flags, played, capsys):
    assert run(code, f"{SIMULATE} {flags}") == 0
    assert capsys.readouterr().out.splitlines()[0] == f"Crocodile Hop: greedy; {played}"


@pytest.mark.parametrize(
    ("code", "flags", "message"),
    [
        (
            SEVERAL,
            "--house mine.py",
            "mine.py has the rules Heavy, Light: pick some, as in --house mine.py:Heavy",
        ),
        (SEVERAL, "--house mine.py:Hevy", "mine.py: unknown rule 'Hevy'"),
        ("x = 1", "--house mine.py", "mine.py has no house rule"),
        ("x = 1\nclass A(", "--house mine.py", "mine.py, line 2: SyntaxError"),
        ("\n\nimport nothing_such", "--house mine.py", "mine.py, line 3: ModuleNotFoundError"),
        ("raise SystemExit(3)", "--house mine.py", "mine.py, line 1: SystemExit"),
        (FINE.replace(" = 1", ""), "--house mine.py", "mine.py: cannot make Fine()"),
        (
            FINE.replace("bonus -", "bonos -"),
            "--house mine.py",
            "mine.py, line 9: house rule 'Fine' in game 0",
        ),
        (FINE, "--house lost.py", "lost.py"),
        (FINE, "--house named.toml", "ends in .py"),
        (FINE, "--rules named.toml", "named.toml needs the house rule Fine. A rules file holds no code"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(code, flags, message, capsys):
    assert run(code, f"{SIMULATE} {flags}") == 2
    assert message in capsys.readouterr().err


OTHER = "class Other(HouseRule):\n    def set_up(self, position):\n        return position\n"
AGAINST = "playtests crocodile-hop notes.csv --strategy greedy --against named.toml --house"


@pytest.mark.parametrize(
    ("code", "pick", "own"),
    [
        (FINE, "mine.py", "[]"),
        (FINE, "mine.py:Fine", "[Fine(points=1)]"),
        (f"{FINE}\nclass Heavy(Fine): pass", "mine.py", "[Heavy(points=1)]"),
        (f"{FINE}\n{OTHER}house = [Other()]", "mine.py", "[Other()]"),
        (f"{FINE}\n{OTHER}house = [Fine()]", "mine.py", "[]"),
    ],
)
def test_the_rivals_rule_is_not_added_to_the_users_design(code, pick, own, monkeypatch):
    compared = []

    def needed(first, second, strategy, seed):
        compared.extend([repr(first.house), repr(second.house)])
        return simlib.playtests_needed(first, second, strategy, games=5, seed=seed)

    monkeypatch.setattr("simlib.cli.playtests.playtests_needed", needed)
    monkeypatch.setattr("simlib.cli.playtests.check_playtests", partial(simlib.check_playtests, games=5))
    Path("notes.csv").write_text("score\n7")
    assert run(code, f"{AGAINST} {pick}") == 0
    assert compared == [own, "[Fine(points=7)]"]


@pytest.mark.parametrize("ending", ["", "house = [Fine(), Other()]"])
def test_a_file_with_the_rivals_rule_beside_others_must_be_picked_from(ending, capsys):
    assert run(f"{FINE}\n{OTHER}{ending}", f"{AGAINST} mine.py") == 2
    assert "as in --house mine.py:" in capsys.readouterr().err


@pytest.mark.slow
def test_a_files_rule_reaches_a_spawned_worker():
    Path("mine.py").write_text(FINE)
    rules = simlib.load_rules("named.toml", house=HouseFile("mine.py").offered_rules)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        far = simlib.simulate(rules, "greedy", games=5, executor=pool)
    assert far.equals(simlib.simulate(rules, "greedy", games=5))


def test_a_report_finds_the_rules_game(monkeypatch, capsys):
    asked = []
    monkeypatch.setattr("simlib.report.write_report", lambda out, replace, rules: asked.append(rules))
    assert run(FINE, "report --out there --house mine.py") == 0
    either = "from tests.typed_rules import Nothing"
    assert run(either, "report --out there --house mine.py") == 2
    assert "can be played in both games" in capsys.readouterr().err
    assert run(either, "report --out there --house mine.py --game summ-herum") == 0
    assert [(isinstance(each, summ.Rules), repr(each.house)) for each in asked] == [
        (False, "[Fine(points=1)]"),
        (True, "[Nothing()]"),
    ]


def test_the_page_of_play_has_the_rule(monkeypatch):
    monkeypatch.setattr("simlib.lab.serve", lambda *_: 0)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    assert run(FINE, "play --house mine.py --rules named.toml") == 0
    assert play_page().children[0].children[0].match.position.bonus == -7
