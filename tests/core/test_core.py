import os
import shutil
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest
from scipy import stats

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.compiler.generators import TurnGenerators
from simlib.core.compiler.rng import CHOICE_STREAM, draw, stream_key
from simlib.core.game.strategy import best
from simlib.core.inputs.files import atomic_write, write_file
from simlib.core.system.folders import PACKAGE
from simlib.crocodile_hop.engine import MOVE


def test_splitmix64_gives_its_published_answers():
    known = [6457827717110365317, 3203168211198807973, 9817491932198370423, 4593380528125082431]
    assert [draw(1234567, index) % 2**64 for index in range(4)] == known


def test_best_is_uniform_among_equals():
    moves = np.zeros(7, MOVE)
    moves["worth"] = [-1, 0.0, -np.inf, -0.0, -1e-30, -2, 0.0]
    picks = np.bincount([best(moves, draw(0, i)) for i in range(9_000)])
    assert np.flatnonzero(picks).tolist() == [1, 3, 6]
    assert stats.chisquare(picks[[1, 3, 6]]).pvalue > 1e-4


@pytest.mark.parametrize(
    ("kind", "rules", "message"),
    [
        (croc.Rules, {"pile_size": 10}, "pile_size.*10"),
        (croc.Rules, {"pile_size": True}, "pile_size.*True"),
        (croc.Rules, {"wrap": "no"}, "wrap.*'no'"),
        (summ.Rules, {"players": 5}, "players.*5"),
        (summ.Rules, {"drops": None}, "drops.*None"),
        (summ.Rules, {"tongue_start": 24}, "tongue_start.*24"),
        (summ.Rules, {"colours": [0, 1]}, "colours must have 4"),
        (summ.Rules, {"players": 2, "colours": [1, 1]}, r"colours.*\[1, 1\]"),
        (summ.Rules, {"board": 7}, "board 7"),
    ],
)
def test_a_bad_rule_names_the_field_and_the_value(kind, rules, message):
    with pytest.raises(ValueError, match=message):
        kind(**rules)


def test_a_file_is_written_whole_or_not_at_all(tmp_path):
    def interrupted():
        with atomic_write(tmp_path / "kept") as draft:
            draft.write_text("half")
            raise KeyboardInterrupt

    write_file(tmp_path / "kept", "old")
    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    with pytest.raises(ValueError, match="cannot write"):
        write_file(tmp_path / "kept" / "inside", "new")


@pytest.mark.slow
def test_compiled_code_notices_an_edit_to_another_file(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "simlib")
    code = "from simlib.crocodile_hop.engine import *; print(score(State(0, 0, (0, 0), (0, 0), 0)))"

    def score():
        environment = os.environ | {"SIMLIB_CACHE": str(tmp_path / "cache")}
        return int(subprocess.check_output([sys.executable, "-B", "-c", code], cwd=tmp_path, env=environment))

    assert score() == 10
    rules = tmp_path / "simlib" / "crocodile_hop" / "rules.py"
    rules.write_text(rules.read_text().replace("(3, 2, 4, 1)", "(3, 2, 4, 11)"))
    assert score() == 20


def test_a_read_only_file_is_not_replaced_and_another_keeps_its_mode(tmp_path):
    write_file(path := tmp_path / "kept", "old")
    path.chmod(0o600)
    write_file(path, "new")
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o444)
    with pytest.raises(ValueError, match="read-only"):
        write_file(path, "newer")
    assert path.read_text() == "new"


def test_the_draft_of_a_killed_process_is_cleared_away(tmp_path):
    code = "import os, simlib.core.inputs.files as f\nwith f.atomic_write('x'): os._exit(1)"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path)
    assert len(list(tmp_path.glob(".*.part"))) == 1
    (ours := tmp_path / f".{os.getpid()}-{'0' * 32}.part").touch()
    write_file(tmp_path / "y", "")
    assert sorted(tmp_path.iterdir()) == [ours, tmp_path / "y"]


@pytest.mark.parametrize("seed", [0, 1, 2**63 - 1])
def test_a_python_strategys_generator_is_numpys_own_for_that_turn(seed):
    generators = TurnGenerators(stream_key(seed, 7, CHOICE_STREAM))
    for turn in (1, 31, 32, 33, 5_000, 2):
        ours, numpys = (
            generators.for_turn(turn),
            np.random.default_rng(draw(stream_key(seed, 7, CHOICE_STREAM), turn) % 2**64),
        )
        assert ours.bit_generator.state == numpys.bit_generator.state
        assert ours.spawn(2)[1].random() == numpys.spawn(2)[1].random()


def test_a_subclass_may_change_a_default_and_nothing_else():
    @dataclass(frozen=True, kw_only=True)
    class Mine(croc.Rules):
        pile_size: int = 7

    @dataclass(frozen=True, kw_only=True)
    class Swimming(croc.Rules):
        frogs_swim: bool = False

    class Undeclared(croc.Rules):
        pile_size: int = 7

    for kind, message in (
        (Swimming, "adds frogs_swim, which the engine"),
        (Undeclared, "pile_size would be"),
    ):
        with pytest.raises(ValueError, match=message):
            kind()
    rules = Mine()
    games = simlib.simulate(rules, "greedy", games=20)
    assert games.attrs["rules"] == croc.Rules(pile_size=7).to_dict()
    assert rules.changes() == {"pile_size": 7}
