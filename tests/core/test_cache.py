import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from simlib.core.system import cache
from simlib.core.system.folders import PACKAGE

COMPILED = "from simlib.core.compiler.rng import *; print(below(draw(1, 2), 1000))"


def entry(number):
    return cache.CacheEntry("study", ("core",), number)


def python(code, folder):
    environment = os.environ | {"SIMLIB_CACHE": str(folder / "cache")}
    done = subprocess.run(
        [sys.executable, "-B", "-c", code], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split(), done.stderr


def test_the_cache_keeps_to_its_limit_and_drops_what_was_used_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setenv("SIMLIB_CACHE", str(tmp_path))
    monkeypatch.setenv("SIMLIB_CACHE_MB", "1")
    users = tmp_path / "study" / "notes.txt"
    users.parent.mkdir()
    users.write_bytes(bytes(200_000))
    os.utime(users, (0, 0))
    content = np.zeros(280_000, np.uint8)
    for number in range(3):
        entry(number).write(content)
        os.utime(entry(number).path, (number + 1, number + 1))
    assert entry(0).read() is not None
    entry(3).write(content)
    entry(4).write(np.zeros(1_000_000, np.uint8))
    assert [entry(number).exists() for number in range(5)] == [True, False, True, True, False]
    assert users.exists()


def test_a_full_disk_costs_only_a_warning(tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setenv("SIMLIB_CACHE", str(tmp_path))
    monkeypatch.setattr(Path, "touch", full)
    with pytest.warns(UserWarning, match="cache in .* cannot be written .No space left"):
        assert entry(0).read_or_compute(lambda: np.ones(3, np.uint8)).tolist() == [1, 1, 1]


@pytest.mark.slow
def test_damaged_compiled_code_heals(tmp_path):
    expected = python(COMPILED, tmp_path)
    emptied, flipped = files = sorted((tmp_path / "cache" / "compiled").iterdir())
    emptied.write_bytes(b"")
    content = bytearray(flipped.read_bytes())
    content[len(content) // 2] ^= 1
    flipped.write_bytes(content)
    assert python(COMPILED, tmp_path) == expected
    hits = (
        "; print(len(draw._twin.stats.cache_hits), len(below._twin.stats.cache_hits))"  # Python calls those.
    )
    printed, _ = python(COMPILED + hits, tmp_path)
    assert printed[1:] == ["1", "1"]
    assert sorted((tmp_path / "cache" / "compiled").iterdir()) == files


@pytest.mark.parametrize("edited", ["crocodile_hop/heuristics.py", "summ_herum/boards/brisk.toml"])
@pytest.mark.slow
def test_a_result_is_never_stored_under_code_that_did_not_make_it(edited, tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "simlib")
    start = "import pandas as pd, simlib.study.cache as cache\n"
    ask = "print(cache.cached_table('it', lambda: pd.DataFrame({{'x': [{}]}})).x[0])"
    edit = f"open('simlib/{edited}', 'a').write('# edited')\n"
    printed, warned = python(start + ask.format(1) + "\n" + edit + ask.format(2), tmp_path)
    assert (printed, "Restart Python" in warned) == (["1", "2"], True)
    assert python(start + ask.format(3) + "\n" + ask.format(4), tmp_path) == (["3", "3"], "")
