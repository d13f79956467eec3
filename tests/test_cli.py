import os
import subprocess
import sys

import pytest
from pandas.testing import assert_frame_equal

import simlib
from simlib import summ_herum as summ
from simlib.cli import main
from simlib.cli.options import strategies_of
from simlib.core.rules.rules import rule_fields
from simlib.games import GAMES
from simlib.lab import notebook_folder, with_defaults
from tests.support import board


def test_simulate_prints_a_summary_and_writes_the_rows(tmp_path, capsys):
    flags = "--players 2 --colours 3,1 --experienced --board hungry --turn-limit 150 --games 1,000 --seed 4"
    out = tmp_path / "new" / "race.parquet"
    assert (
        main(["simulate", "summ-herum", "--strategy", "runner,random", *flags.split(), "--out", str(out)])
        == 0
    )
    rules = summ.Rules(players=2, colours=[3, 1], experienced=True, board="hungry", turn_limit=150)
    expected = simlib.simulate(rules, ["runner", "random"], games=1_000, seed=4)
    assert_frame_equal(simlib.load_table(out), expected)
    printed = capsys.readouterr().out
    assert f"{expected.winner.isna().sum()} games unfinished" in printed
    assert "1,000 games, seed 4" in printed
    assert "reconstruction" in printed


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_rule_has_a_flag(game, capsys):
    with pytest.raises(SystemExit):
        main(["simulate", game.name.replace("_", "-"), "--help"])
    printed = capsys.readouterr().out
    assert all(f"--{name.replace('_', '-')}" in printed for name in rule_fields(game.rules_type))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("simulate crocodile-hop --strategy best", "choose from random, greedy"),
        ("simulate crocodile-hop --games many", "games must be"),
        ("simulate crocodile-hop --pile-size 0", "pile_size must be"),
        ("simulate crocodile-hop --out games.xlsx", ".csv or .parquet"),
        ("simulate crocodile-hop --seed -1 --out games.csv", "seed must be"),
        ("simulate summ-herum --board none.toml", "unknown board 'none.toml'"),
        ("report --board hungry", "needs --out"),
        ("report --out . --redraw", "study.json"),
        ("report --out . --redraw --quick", "takes no --quick"),
        ("report --out . --board none", "unknown board"),
        ("report --out . --seconds-a-turn 0", "seconds_a_turn must be"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(flags, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(flags.split()) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_copying_the_notebooks_never_overwrites_an_edit(tmp_path):
    first = min(notebook_folder(tmp_path).iterdir())
    original = first.read_bytes()
    first.write_text("my work")
    notebook_folder(tmp_path)
    assert first.read_text() == "my work"
    first.unlink()
    notebook_folder(tmp_path)
    assert first.read_bytes() == original


def test_a_name_that_the_terminal_cannot_show_is_no_error(tmp_path):
    summ.save_board(board(name="Żabka"), tmp_path / "board.toml")
    command = [
        sys.executable,
        "-m",
        "simlib",
        "simulate",
        "summ-herum",
        "--board",
        "board.toml",
        "--games",
        "9",
    ]
    assert b"abka" in subprocess.check_output(
        command, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )


def test_a_users_option_for_the_server_takes_the_place_of_ours():
    ours = ["--Voila.ip=127.0.0.1", "--token", "--ServerApp.root_dir=a"]
    assert with_defaults(["--Voila.ip=127.0.0.1"], ours) == [*ours[1:], ours[0]]
    assert with_defaults(["--token=x", "--notebook-dir", "b"], ours) == [
        ours[0],
        "--token=x",
        "--notebook-dir",
        "b",
    ]


@pytest.mark.parametrize(
    ("typed", "strategies"),
    [
        ("--strategy careful n.csv", "careful"),
        ("--strategy careful runner n.csv --players 2", ["careful", "runner"]),
        ("n.csv --strategy careful runner", ["careful", "runner"]),
        ("--strategy=careful, child(slip=0.1) notes", ["careful", "child(slip=0.1)"]),
        ("--strat careful runer n.csv", ["careful", "runer"]),
    ],
)
def test_a_file_may_follow_the_strategies(typed, strategies, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("notes", "runner"):
        (tmp_path / name).touch()
    given = []
    monkeypatch.setattr("simlib.cli.playtests._run_playtests", lambda options: given.append(options))
    assert main(["playtests", "summ-herum", *typed.split()]) == 0
    assert strategies_of(given[0]) == strategies
    assert given[0].file in ("n.csv", "notes")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no full device")
@pytest.mark.slow
def test_output_that_cannot_be_written_gives_no_traceback():
    command = [sys.executable, "-m", "simlib", "simulate", "crocodile-hop", "--games", "9"]
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe, open("/dev/full", "w") as full:
        closed, filled = (
            subprocess.run(command, stdout=out, stderr=subprocess.PIPE, text=True) for out in (pipe, full)
        )
    assert (closed.returncode, closed.stderr) == (141, "")
    assert (filled.returncode, filled.stderr) == (2, "simlib: cannot go on: No space left on device\n")
