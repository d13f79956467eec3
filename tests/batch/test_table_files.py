import csv
import warnings
import zipfile

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import simlib
from simlib import summ_herum as summ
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
        ('format"": 1', 'format"": 3', "format 3"),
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


def saved(table, path):
    simlib.save_table(table, path)
    return path


SHAPES = {
    "two-level index": lambda a: a.groupby(["suns_lived", "arms_lived"])[["score"]].mean(),
    "unnamed index": lambda a: a.describe(),
    "filtered": lambda a: a[a.suns_lived],
    "no rows": lambda a: a[:0].reset_index(drop=True),
    "numbers as columns": lambda a: pd.crosstab(a.suns_lived, a.score.astype("int64")),
    "two-level columns": lambda a: a.groupby("suns_cause", observed=False).agg({"score": ["min", "std"]}),
    "bins": lambda a: a.groupby(pd.cut(a.game, 3), observed=False)[["score"]].mean(),
    "index and column alike": lambda a: a.set_index("game", drop=False),
    "mixed sweep": lambda _: simlib.sweep(summ.Rules(), "runner", {"tongue_start": [None, 3]}, games=9),
    "odd cells": lambda _: pd.DataFrame(
        {
            "=text": ["", None, "'"],
            "things": [(1, "a"), [2.5], "3"],
            "when": pd.to_datetime(["2003-11-01 00:00", None, "2003-11-02 12:30"]),
            "long": pd.to_timedelta(["12 min", None, "1 h"]),
            "number": [1.234, np.nan, -np.inf],
            "simlib_setup": pd.array([2**63 - 1, None, 0], "Int64"),
        }
    ),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize("shape", SHAPES)
def test_any_ordinary_table_comes_back_whole(shape, suffix, tmp_path):
    table = SHAPES[shape](simlib.simulate(*BASELINES[0], games=30))
    loaded = simlib.load_table(saved(table, tmp_path / f"table.{suffix}"))
    assert_frame_equal(loaded, table, check_exact=True)
    assert loaded.attrs == table.attrs


def test_a_deleted_row_is_remarked_on_and_the_set_up_survives_it(tmp_path):
    games = simlib.simulate(*BASELINES[0], games=30)
    header, _, *rows = saved(games, path := tmp_path / "t.csv").read_text().splitlines(keepends=True)
    path.write_text(header + "".join(rows))
    with pytest.warns(UserWarning, match="has 29 rows, and was saved with 30"):
        loaded = simlib.load_table(path)
    assert_frame_equal(loaded, games[1:].reset_index(drop=True))
    assert loaded.attrs == games.attrs
    path.write_text(header + "".join(rows[:-1]))
    with pytest.warns(UserWarning, match="lost its set-up.*copy the simlib_setup cell back"):
        assert simlib.load_table(path).score.tolist() == games.score[1:-1].tolist()


@pytest.mark.parametrize("above", ["sep=;\n", "Tuesday's games;;\n\n"])
def test_a_title_decimal_commas_and_other_truth_values_read_the_same(above, tmp_path):
    table = pd.DataFrame(
        {"games": [20_000, 7], "value": [6.948, 0.25], "met": [True, False], "b": [False, True]}
    )
    setup = pd.read_csv(saved(table, path := tmp_path / "t.csv")).simlib_setup[0].replace('"', '""')
    path.write_text(
        f'{above}games;value;met;b;simlib_setup\n20.000;6,948;WAHR;0;"{setup}"\n7;0,25;FALSCH;1;\n'
    )
    with warnings.catch_warnings(action="error"):
        assert_frame_equal(simlib.load_table(path), table)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["batch", "summary", "sweep"])
@pytest.mark.parametrize("trip", ["german", "german-all-numbers"])
def test_a_table_that_libreoffice_saved_in_german_reads_the_same(name, trip):
    before, after = (
        simlib.load_table(SAMPLES / "libreoffice" / f"{name}{end}.csv") for end in ("", f"-{trip}")
    )
    assert_frame_equal(after, before, rtol=1e-13)
    assert after.attrs == before.attrs


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_format_2_still_opens(suffix):
    table = simlib.load_table(SAMPLES / f"table-format-2.{suffix}")
    assert_frame_equal(table, SHAPES["two-level index"](simlib.simulate(*BASELINES[0], games=30, seed=7)))


def complains(path):
    with warnings.catch_warnings(action="error"):
        try:
            return simlib.load_table(path)
        except (ValueError, UserWarning):
            return None


def test_no_cut_and_no_flipped_bit_loads_as_other_data_in_silence(tmp_path):
    games = simlib.simulate(*BASELINES[0], games=8)[["game", "score", "suns_cause"]]
    text, data = (saved(games, tmp_path / name).read_bytes() for name in ("t.csv", "t.parquet"))
    cuts = [("t.csv", text[:end]) for end in range(0, len(text), 3)]
    flips = [
        ("t.parquet", data[:i] + bytes([data[i] ^ 1 << i % 8]) + data[i + 1 :])
        for i in range(0, len(data), 7)
    ]
    for name, content in cuts + flips:
        (tmp_path / name).write_bytes(content)
        if (loaded := complains(tmp_path / name)) is not None:
            assert_frame_equal(loaded, games)
            assert loaded.attrs == games.attrs


def test_a_number_that_a_spreadsheet_changed_is_remarked_on(tmp_path):
    path = saved(pd.DataFrame({"value": [6.948, 0.5], "seed": [2**63 - 1] * 2}), tmp_path / "t.csv")
    text = path.read_text()
    path.write_text(text.replace("6.9480,", "6948,"))
    with pytest.warns(UserWarning, match="have changed since it was saved, in value"):
        simlib.load_table(path)
    path.write_text(text.replace(str(2**63 - 1), "9.22337203685478E+018"))
    with pytest.raises(ValueError, match=r"column 'seed'.*row 1 has lost its last digits"):
        simlib.load_table(path)


def test_a_set_up_that_is_nested_deeply_is_refused(tmp_path):
    (tmp_path / "t.csv").write_text("game,simlib_setup\n0," + "[" * 100_000 + "\n")
    with pytest.raises(ValueError, match="nested too deeply"):
        simlib.load_table(tmp_path / "t.csv")


def test_a_summary_of_format_1_that_a_spreadsheet_misread_is_remarked_on(tmp_path):
    text = zipfile.Path(SAMPLES / "study-format-1.zip", "data/race_brisk.csv").read_text()
    (tmp_path / "t.csv").write_text(text.replace(",0.25742,", ",257,"))
    with pytest.warns(UserWarning, match="far outside its own interval"):
        simlib.load_table(tmp_path / "t.csv")
