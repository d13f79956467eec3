"""Files past a limit of size or nesting, and their neighbours just inside it."""

import itertools
import json
import subprocess
import sys

import numpy as np
import pyarrow
import pytest
from pyarrow import parquet

import simlib
from simlib import summ_herum as summ
from simlib.core.inputs.checks import MAX_ENTRIES, check_list
from simlib.core.inputs.files import MAX_DEPTH
from simlib.core.inputs.toml_text import format_toml, parse_toml
from tests.support import SAMPLES

# The limit on processor time only ends a load that would take minutes.
UNDER_A_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (3 * 10**9,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (100, 100))
import simlib
for name in sys.argv[1:]:
    load = {"toml": simlib.load_rules, "json": simlib.load_game}.get(name[-4:], simlib.load_table)
    try:
        print(len(load(name)), "rows")
    except ValueError as error:
        print(error)
"""


def zeros(path, millions):
    part = pyarrow.table({"score": np.zeros(10**6, "i1")})
    with parquet.ParquetWriter(path, part.schema) as writer:
        for _ in range(millions):
            writer.write_table(part)


def sparse(path, size):
    with path.open("wb") as file:
        file.truncate(size)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.slow
def test_too_much_is_refused_with_its_cause_under_a_cap_on_memory(tmp_path):
    table = (SAMPLES / "table-format-2.csv").read_text()
    texts = {
        "dots.toml": ("a" + ".a" * 300_000 + " = 1", "limit is 32 levels"),
        "quoted.toml": ('["a"' + ' . "a"' * 100_000 + "]", "limit is 32 levels"),
        "both.toml": ("a = " + ("{" + "a." * 30 + "a = ") * 99 + "1" + "}" * 99, "limit is 32 levels"),
        "open.toml": ('a = "' + '\\"' * 300_000, "Unterminated string"),
        "long.toml": ('a = """' + '\\"""' * 100_000, "Unterminated string"),
        "curly.toml": ("a = " + "“x " * 150_000, "not valid TOML"),
        "deep.json": ('{"format": 1, "rules": ' + "[" * 500 + "]" * 500 + "}", "limit is 32 levels"),
        "deeper.json": ("[" * 10**6, "limit is 32 levels"),
        "title.csv": ("Games," + " " * 500_000 + "\n" + table, "4 rows"),
        "commas.csv": (', "' * 200_000 + "\n" + table, "4 rows"),
    }
    for name, (text, _) in texts.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    zeros(tmp_path / "long.parquet", 150)
    zeros(tmp_path / "large.parquet", 70)
    sparse(tmp_path / "huge.csv", 4 * 10**9)
    sparse(tmp_path / "large.csv", 9 * 10**8)
    expected = {name: words for name, (_, words) in texts.items()} | {
        "long.parquet": "150,000,000 rows, and the limit is 100,000,000",
        "large.parquet": "GB of memory",
        str(SAMPLES / "table-format-2.parquet"): "4 rows",
        "huge.csv": "limit of 1,000 MB",
        "large.csv": "GB of memory",
    }
    printed = subprocess.check_output([sys.executable, "-c", UNDER_A_CAP, *expected], cwd=tmp_path, text=True)
    for words, line in zip(expected.values(), printed.splitlines(), strict=True):
        assert words in line


def test_nesting_up_to_the_limit_is_read_and_dots_in_text_do_not_count():
    assert json.dumps(parse_toml(".".join("a" * MAX_DEPTH) + " = 1")).count("{") == MAX_DEPTH
    with pytest.raises(ValueError, match="nested too deeply"):
        parse_toml(".".join("a" * (MAX_DEPTH + 1)) + " = 1")
    dots = "." * 80
    typed = (
        f'# {dots}\na = “{dots}”\nb = \'\'\'\n{dots} True\'\'\'\nc = """\\"""{dots}"""\nd = [{"0.5, " * 80}]'
    )
    assert parse_toml(typed) == {"a": dots, "b": f"{dots} True", "c": f'"""{dots}', "d": [0.5] * 80}


def test_toml_is_written_faithfully_or_not_at_all():
    values = {"a": [1, {"b": [2.0]}], "": {"x.y": "\x7f\r“True”\\"}, "far": float("inf"), "none": [{}]}
    assert parse_toml(format_toml(values)) == values
    for refused in ({"a": {"b": None}}, {"a": [None]}, {"a": "x" * 10**6}):
        with pytest.raises(ValueError, match="a TOML file cannot hold"):
            format_toml(refused)


def test_a_board_is_written_as_the_release_wrote_it(tmp_path):
    summ.save_board(summ.load_board(sample := SAMPLES / "board-format-1.toml"), tmp_path / "again.toml")
    assert (tmp_path / "again.toml").read_bytes() == sample.read_bytes()


@pytest.mark.parametrize("make", [itertools.count, lambda: range(10**12), lambda: [0] * (MAX_ENTRIES + 1)])
@pytest.mark.parametrize(
    "use",
    [
        lambda entries: summ.Rules(house=entries),
        lambda entries: summ.Rules(head_start=entries),
        lambda entries: simlib.redesigned(summ.Rules(), hideouts=entries),
        lambda entries: simlib.join(entries),
        lambda entries: simlib.sweep(summ.Rules(), "runner", {"drops": iter(entries)}),
        lambda entries: simlib.search(summ.Rules(), {"drops": [1]}, entries),
    ],
)
def test_an_endless_or_huge_list_is_refused_with_the_limit(use, make):
    with pytest.raises(ValueError, match="too many entries: the limit for any list is 100,000"):
        use(make())


def test_a_list_may_reach_the_limit():
    assert check_list("squares", range(MAX_ENTRIES)) == tuple(range(MAX_ENTRIES))
