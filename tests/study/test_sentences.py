import numpy as np
import pandas as pd
import pytest

from simlib.core.measures.intervals import UNKNOWN, Estimate
from simlib.study import foremost, judged, on_target


@pytest.mark.parametrize(
    ("found", "verdict"),
    [
        (Estimate(3, 2.5, 4), "above"),
        (Estimate(1, 0, 1.5), "below"),
        (Estimate(3, 2, 4), "unclear"),
        (Estimate(np.nan, 3, np.inf), "above"),
        (Estimate(np.nan, 1, np.inf), "unclear"),
        (UNKNOWN, "unclear"),
    ],
)
def test_a_verdict_needs_the_whole_interval(found, verdict):
    assert judged(found, "above", "below", "unclear", line=2) == verdict


@pytest.mark.parametrize(
    ("intervals", "highest", "lowest"),
    [
        ([(0, 1), (2, 4), (3, 5)], "b or c", "a"),
        ([(0, 3), (2, 4)], "not clear from these games", "not clear from these games"),
        ([(0, 1), (2, np.inf), (3, 4)], "b or c", "a"),  # A bound may hide the highest.
    ],
)
def test_the_foremost_are_all_that_no_other_clearly_passes(intervals, highest, lowest):
    table = pd.DataFrame(intervals, list("abc")[: len(intervals)], ["low", "high"])
    assert (foremost(table), foremost(table, lowest=True)) == (highest, lowest)


@pytest.mark.parametrize(
    ("band", "verdict"),
    [
        ((3, np.nan), "met"),
        ((np.nan, 7), "met"),
        ((3, 7), "met"),
        ((7, np.nan), "missed"),
        ((np.nan, 3), "missed"),
        ((np.nan, 5.5), "unclear"),
        ((4.5, 9), "unclear"),
    ],
)
def test_a_target_is_judged_by_both_its_ends(band, verdict):
    row = {"target": "turns", "low": 4, "high": 6, "met": verdict != "missed"}
    rows = pd.DataFrame([row | dict(zip(("target_low", "target_high"), band, strict=True))])
    assert on_target(rows).to_dict() == {"turns": verdict}
