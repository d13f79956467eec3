"""A column that has moved against the others is noticed, and whole rows may be sorted and rounded."""

import json

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import simlib
from simlib import summ_herum as summ

ROUNDINGS = [None, "%.15g", "%.6g", "%.6f"]


def mixed_table(rows):
    rng = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "first": rng.normal(size=rows),
            "count": rng.integers(0, 50, rows),
            "word": rng.choice(["a", "b", "c"], rows),
            "flag": rng.random(rows) < 0.5,
            "day": pd.to_datetime(rng.integers(0, 999, rows), unit="D"),
            "close": 44 + rng.random(rows),
            "single": rng.random(rows).astype("float32"),
            "gaps": pd.array(rng.choice([np.nan, 1 / 3, 2 / 3], rows), "Float64"),
            "bound": rng.choice([np.inf, -np.inf, 0.0], rows),
        }
    )


TABLES = {
    "sweep": lambda: simlib.sweep(summ.Rules(players=2), "runner", {"drops": [3, 1, 2]}, games=70),
    "mixed": lambda: mixed_table(200),
    "only fractions": lambda: mixed_table(200).select_dtypes("float"),
    "two rows": lambda: pd.DataFrame({"a": [2.5, 1.5], "b": [2.5, 1.5], "c": [1.5, 2.5]}),
}


def cells_of(table, path, rounding):
    """Save a table, and return its cells as text, as a spreadsheet would write them."""
    simlib.save_table(table, path)
    cells = pd.read_csv(path, dtype=object)
    for name in table.select_dtypes("float") if rounding else ():
        cells[name] = cells[name].map(lambda cell: rounding % float(cell), na_action="ignore")
    return cells


def load(cells, path, **options):
    cells.to_csv(path, index=False)
    return simlib.load_table(path, **options)


@pytest.mark.parametrize("rounding", ROUNDINGS)
@pytest.mark.parametrize("name", TABLES)
def test_rows_may_be_sorted_and_no_column_alone(name, rounding, tmp_path):
    table, path = TABLES[name](), tmp_path / "t.csv"
    cells = cells_of(table, path, rounding)
    assert_frame_equal(load(cells[::-1], path), table[::-1].reset_index(drop=True), atol=1e-6)
    for column in table.columns[table.nunique() > 1]:
        for order in (table[column].sort_values().index, np.roll(table.index, 1)):
            moved = cells.assign(**{column: cells[column][order].to_numpy()})
            if not moved.astype(object).equals(cells.astype(object)):
                with pytest.raises(ValueError, match="sorted alone"):
                    load(moved, path)
    assert len(load(moved, path, edited=True)) == len(table)


@pytest.mark.parametrize("rounding", [None, "%.15g"])
def test_two_fractions_that_were_swapped_in_a_long_table_are_noticed(rounding, tmp_path):
    cells = cells_of(mixed_table(10_000), tmp_path / "t.csv", rounding)
    cells.loc[[5, 6], "close"] = cells.close[[6, 5]].to_numpy()
    with pytest.raises(ValueError, match="column 'close' has changed"):
        load(cells, tmp_path / "t.csv")


def test_a_column_that_was_sorted_alone_in_parquet_is_noticed(tmp_path):
    simlib.save_table(mixed_table(20), path := tmp_path / "t.parquet")
    table = pd.read_parquet(path)
    table.assign(close=sorted(table.close)).to_parquet(path)
    with pytest.raises(ValueError, match="column 'close' has changed"):
        simlib.load_table(path)


@pytest.mark.filterwarnings("error")
def test_extreme_fractions_come_back(tmp_path):
    table = pd.DataFrame({"huge": [1.7e308, 1.7e308, 1.0], "tiny": [5e-324, 0, 0], "zero": [-0.0, 0, 0]})
    cells = cells_of(table, tmp_path / "t.csv", None).assign(zero="0")
    assert_frame_equal(load(cells, tmp_path / "t.csv"), table, check_exact=True)


def test_the_header_stays_plain_json(tmp_path):
    cells = cells_of(mixed_table(9), tmp_path / "t.csv", None)
    header = json.loads(cells.simlib_setup[0], parse_constant=pytest.fail)
    assert list(header["alignments"]) == ["first", "close", "single", "gaps", "bound"]
