import csv

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import simlib
from tests.support import BASELINES, SAMPLES


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize(("rules", "player"), BASELINES)
def test_a_table_comes_back_with_its_types_and_set_up(tmp_path, rules, player, suffix):
    games = simlib.simulate(rules, player, games=30, seed=2**63 - 1)
    for table in (games, simlib.trace(rules, player, games=3), simlib.summarize(games)):
        simlib.save_table(table, tmp_path / f"table.{suffix}")
        loaded = simlib.load_table(tmp_path / f"table.{suffix}")
        assert_frame_equal(loaded, table, check_exact=True)
        assert loaded.attrs == table.attrs


def test_text_in_csv_is_never_a_formula(tmp_path):
    table = pd.DataFrame({"name": ["=1+1", "'=x", "@a", "NA", "'plain", "007"], "value": [-1.5] * 6})
    simlib.save_table(table, tmp_path / "t.csv")
    assert pd.read_csv(tmp_path / "t.csv").name[:3].tolist() == ["'=1+1", "''=x", "'@a"]
    assert simlib.load_table(tmp_path / "t.csv").to_dict() == table.to_dict()


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_format_1_still_opens(suffix):
    table = simlib.load_table(SAMPLES / f"table-format-1.{suffix}")
    assert (len(table), table.attrs["seed"], str(table.winner.dtype)) == (5, 7, "Int8")
    assert [len(simlib.replay(table, game=game).turns) for game in table.game] == table.turns.tolist()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('format"": 1', 'format"": 2', "format 2"),
        ("simlib_setup", "other", "no simlib_setup column"),
        ("\n1,", "\nx,", "column 'game'"),
        ("\n1,", "\n1.5,", "column 'game'"),
        ("winner,", "champion,", "'winner' is missing"),
    ],
)
def test_a_damaged_table_names_the_cause(tmp_path, old, new, message):
    (tmp_path / "t.csv").write_text((SAMPLES / "table-format-1.csv").read_text().replace(old, new, 1))
    with pytest.raises(ValueError, match=message):
        simlib.load_table(tmp_path / "t.csv")


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda rows: [[name.upper() for name in rows[0]], *rows[1:]],
        lambda rows: [row[::-1] for row in rows],
        lambda rows: [[*row, ""] for row in rows],
    ],
    ids=["capitals", "columns moved", "trailing separator"],
)
def test_a_table_that_a_spreadsheet_rearranged_reads_the_same(rewrite, tmp_path):
    sample = SAMPLES / "table-format-1.csv"
    with open(tmp_path / "games.csv", "w", newline="") as file:
        csv.writer(file).writerows(rewrite(list(csv.reader(sample.read_text().splitlines()))))
    assert_frame_equal(simlib.load_table(tmp_path / "games.csv"), simlib.load_table(sample), check_like=True)
