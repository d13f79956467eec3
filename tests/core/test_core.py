import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.files import write_file, written_whole
from simlib.core.folders import PACKAGE
from simlib.core.rng import draw
from simlib.core.strategy import best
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
        with written_whole(tmp_path / "kept") as draft:
            draft.write_text("half")
            raise KeyboardInterrupt

    write_file(tmp_path / "kept", "old")
    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
    with pytest.raises(ValueError, match="cannot write"):
        write_file(tmp_path / "kept" / "inside", "new")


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
