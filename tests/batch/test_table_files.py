import csv
import datetime
import decimal
import warnings
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from pandas.testing import assert_frame_equal

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.batch.tables.row_checks import check_rows_possible
from tests.support import BASELINES, SAMPLES, croc_rules, summ_rules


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
        ('format"": 1', 'format"": 4', "format 4"),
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


WHEN = pd.to_datetime(["2003-01-01 00:00", None, "2003-07-02 12:30"]).tz_localize("Europe/Berlin")
LONG = pd.to_timedelta(["12 min", None, "-1 h"])
TIMES = pd.DataFrame(
    {
        "zoned": WHEN,
        "day": WHEN.date,
        "hour": WHEN.time,
        "month": WHEN.tz_localize(None).to_period("M"),
        "dates cut": pd.cut(WHEN, 2),
        "durations cut": pd.cut(LONG, 2),
        "mixed": [datetime.timedelta(1, 3), decimal.Decimal("1.10"), {1, 2}],
        "text": ["a\nb", None, "nan"],
    },
    pd.date_range("2003", periods=3, freq="MS"),
)
TIMES.attrs = {"on": datetime.date(2003, 11, 1), "seats": {0: ("Ada", "Ben")}}

SHAPES = {
    "times": lambda _: TIMES,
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
            "large": np.array([2**64 - 1, 0, 1], "u8"),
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


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pd.DataFrame({"a": ["a\rb"]}), r"control character in 'a\\rb': use .parquet"),
        (pd.DataFrame({"a": pd.Categorical(["a\r\nb"])}), "control character"),
        (pd.DataFrame({"a\nb": [1]}), "line break in the heading"),
        (pd.DataFrame({"\ufeffa": [1]}), "could not be read back"),
    ],
)
def test_what_csv_cannot_keep_is_refused_and_parquet_keeps_it(table, message, tmp_path):
    (path := tmp_path / "t.csv").write_text("earlier work")
    with pytest.raises(ValueError, match=message):
        simlib.save_table(table, path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier work"]
    assert_frame_equal(simlib.load_table(saved(table, tmp_path / "t.parquet")), table)


def test_an_object_that_no_file_can_hold_is_refused(tmp_path):
    with pytest.raises(ValueError, match="column 'a': a file cannot hold the complex 1j"):
        simlib.save_table(pd.DataFrame({"a": [1j]}), tmp_path / "t.parquet")


def test_pandas_reads_our_parquet_with_its_index_types_and_attrs(tmp_path):
    games = simlib.simulate(*BASELINES[0], games=30).set_index("game")
    theirs = pd.read_parquet(saved(games, tmp_path / "t.parquet"))
    assert_frame_equal(theirs, games)
    assert theirs.attrs.items() >= games.attrs.items()


@pytest.fixture
def sheet(tmp_path):
    """A batch, and a function that changes its file's cells as a spreadsheet would and then loads it."""
    games = simlib.simulate(*BASELINES[0], games=30)
    cells = pd.read_csv(saved(games, path := tmp_path / "t.csv"), dtype=object)

    def load(change, **options):
        change(cells).to_csv(path, index=False)
        return simlib.load_table(path, **options)

    return games, load


@pytest.mark.parametrize("rows", [slice(0, 20), slice(1, None), slice(None, None, 2)])
def test_lost_rows_are_refused_unless_they_were_deleted_on_purpose(rows, sheet):
    games, load = sheet
    with pytest.raises(ValueError, match=r"rows, and was saved with 30.*edited=True"):
        load(lambda cells: cells[rows])
    loaded = load(lambda cells: cells[rows], edited=True)
    assert_frame_equal(loaded, games[rows].reset_index(drop=True))
    assert loaded.attrs == games.attrs


def test_a_file_that_has_lost_its_set_up_is_refused(sheet):
    with pytest.raises(ValueError, match=r"lost its set-up.*copy the simlib_setup cell back"):
        sheet[1](lambda cells: cells[1:-1], edited=True)


def test_sorted_rows_are_no_change_and_a_column_that_was_sorted_alone_is(sheet):
    games, load = sheet
    assert_frame_equal(load(lambda cells: cells[::-1]), games[::-1].reset_index(drop=True))
    with pytest.raises(ValueError, match="sorted alone"):
        load(lambda cells: cells.assign(game=list(cells.game)[::-1]))
    with pytest.raises(ValueError, match="'suns_cause' has changed"):
        load(lambda cells: cells.replace({"eaten": "water"}))


@pytest.mark.parametrize("edited", [False, True])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"score": 100}, "score must be from 0 to 10"),
        ({"score": 10}, "score must be the points of the frogs that lived"),
        ({"suns_lost_turn": 19}, "suns_lost_turn must be from 1 to 18"),
        ({"suns_cause": None}, "suns must either live"),
    ],
)
def test_a_game_that_cannot_be_is_refused(change, message, edited, sheet):
    with pytest.raises(ValueError, match=f"cannot be a game under its rules, since {message}"):
        sheet[1](lambda cells: cells.assign(**change), edited=edited)


@settings(max_examples=30)
@given(summ_rules() | croc_rules)
@pytest.mark.filterwarnings("ignore::simlib.summ_herum.BoardWarning")
def test_every_game_that_is_played_can_be(rules):
    games = simlib.simulate(rules, "random", games=20)
    check_rows_possible(games)
    with pytest.raises(ValueError, match="row 1 cannot be a game"):
        check_rows_possible(
            games.assign(**{"score" if isinstance(rules, croc.Rules) else "winner": 11}).astype(games.dtypes)
        )


def test_the_first_games_that_the_first_release_saved_open():
    table = simlib.load_table(SAMPLES / "table-head-format-1.csv")
    games = simlib.simulate(summ.Rules(players=2), "runner", games=100, seed=7)
    assert_frame_equal(table, games.head(20)[table.columns])
    assert simlib.summarize(table).games["turns"] == 20


def test_a_description_of_games_that_the_first_release_saved_opens():
    table = simlib.load_table(SAMPLES / "table-describe-format-1.csv")
    assert (table.index[0], table.winner.iloc[0]) == ("count", 100)


def test_format_1_is_refused_if_it_is_cut_within_a_row_or_holds_no_possible_game(tmp_path):
    text = (SAMPLES / "table-format-1.csv").read_text()
    (path := tmp_path / "t.csv").write_text(text[:-9])
    with pytest.raises(ValueError, match="cut short, in row 5"):
        simlib.load_table(path)
    path.write_text(text.replace("\n1,2,78,16,", "\n1,2,78,17,"))
    with pytest.raises(ValueError, match="row 2 cannot be a game"):
        simlib.load_table(path)
    assert simlib.load_table(path, edited=True).captures[1] == 17


@pytest.mark.parametrize("separator", [";", "\t", "|", ", "])
@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (0, 2, 1)])
def test_any_separator_reads_the_same_wherever_the_set_up_stands(separator, order, tmp_path):
    path = saved(table := pd.DataFrame({"turns, mean": [1.5, 2.0], "a;b": ["x", "y"]}), tmp_path / "t.csv")
    rows = [[row[i].replace('"', '""') for i in order] for row in csv.reader(path.read_text().splitlines())]
    path.write_text("".join(separator.join(f'"{cell}"' for cell in row) + "\n" for row in rows))
    assert_frame_equal(simlib.load_table(path), table)


def test_a_stray_quote_swallows_no_rows(tmp_path):
    path = saved(pd.DataFrame({"remark": ["long", "ditto", "short", "fine"]}), tmp_path / "t.csv")
    path.write_text(path.read_text().replace("ditto", '"'))
    with pytest.raises(ValueError, match="damaged, in row 2"):
        simlib.load_table(path, edited=True)


@pytest.mark.parametrize("cells", ["9.00E+00,9.75E+00,0.333333", '"9,00E+00","9,75E+00","3,33333E-01"'])
def test_scientific_notation_and_a_spreadsheets_rounding_read_the_same(cells, tmp_path):
    path = saved(table := pd.DataFrame({"n": [9], "a": [9.75], "b": [1 / 3]}), tmp_path / "t.csv")
    path.write_text(path.read_text().replace(f"9,9.75,{1 / 3}", cells, 1))
    assert_frame_equal(simlib.load_table(path), table.assign(b=0.333333), check_exact=True)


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


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_format_3_still_opens(suffix):
    table = simlib.load_table(SAMPLES / f"table-format-3.{suffix}")
    assert_frame_equal(table.astype(object), TIMES.astype(object), check_index_type=False)
    assert table.attrs == TIMES.attrs


def complains(path):
    try:
        return simlib.load_table(path)
    except ValueError:
        return None


@pytest.mark.slow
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


def test_a_number_that_a_spreadsheet_changed_is_refused(tmp_path):
    path = saved(pd.DataFrame({"value": [6.948, 0.5], "seed": [2**63 - 1] * 2}), tmp_path / "t.csv")
    text = path.read_text()
    path.write_text(text.replace("6.9480,", "6948,"))
    with pytest.raises(ValueError, match="column 'value' has changed since it was saved"):
        simlib.load_table(path)
    path.write_text(text.replace(str(2**63 - 1), "9.22337203685478E+018"))
    with pytest.raises(ValueError, match=r"column 'seed'.*row 1 has lost its last digits"):
        simlib.load_table(path)


def test_a_set_up_that_is_nested_deeply_is_refused(tmp_path):
    (tmp_path / "t.csv").write_text("game,simlib_setup\n0," + "[" * 100_000 + "\n")
    with pytest.raises(ValueError, match="nested too deeply"):
        simlib.load_table(tmp_path / "t.csv")


def test_a_summary_of_format_1_that_a_spreadsheet_misread_is_refused(tmp_path):
    text = zipfile.Path(SAMPLES / "study-format-1.zip", "data/race_brisk.csv").read_text()
    (tmp_path / "t.csv").write_text(text.replace(",0.25742,", ",257,"))
    with pytest.raises(ValueError, match="far outside its own interval"):
        simlib.load_table(tmp_path / "t.csv")
