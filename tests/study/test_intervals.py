import numpy as np
import pytest
from scipy import stats

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.intervals import Estimate, newcombe, quantile, wilson
from simlib.study.wording import worded


def test_newcombes_published_intervals():
    assert wilson(81, 263)[1:] == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert wilson(0, 20)[1:] == pytest.approx((0, 0.1611), abs=5e-5)
    assert newcombe(wilson(56, 70), wilson(48, 80))[1:] == pytest.approx((0.0524, 0.3339), abs=5e-5)
    assert newcombe(wilson(5, 56), wilson(0, 29))[1:] == pytest.approx((-0.0381, 0.1926), abs=5e-5)


@pytest.mark.parametrize("share", [0.5, 0.95])
@pytest.mark.parametrize("size", [1, 5, 6, 30, 101, 100_000])
def test_quantile_bounds_match_scipy(size, share):
    sample = np.random.default_rng(0).normal(size=size)
    expected = stats.quantile_test(sample, p=share).confidence_interval()
    assert quantile(sample, share)[1:] == pytest.approx(tuple(expected), nan_ok=True)


def test_intervals_cover_the_true_values_about_95_times_in_100():
    """The truth is the value over 200,000 games, and the samples are 500 parts of those."""
    usual, variant = (
        simlib.simulate(summ.Rules(players=2, experienced=on), "runner", games=200_000)
        for on in (False, True)
    )
    parts = [slice(start, start + 400) for start in range(0, 200_000, 400)]
    names = ["turns", "captures", "capture_rate", "fresh_captures", "wins_0"]

    def coverage(table_of, names):
        truth = table_of(slice(None)).value[names]
        tables = [table_of(part).loc[names] for part in parts]
        return np.mean([(table.low <= truth) & (truth <= table.high) for table in tables], axis=0)

    margin = 3.5 * np.sqrt(0.95 * 0.05 / len(parts))
    *exact, median = coverage(lambda part: simlib.summarize(usual[part]), [*names, "median_turns"])
    assert exact == pytest.approx([0.95] * 5, abs=margin)
    assert median > 0.95 - margin  # Ties between whole turns can only add to it.
    paired = coverage(lambda part: simlib.compare(usual[part], variant[part]), names)
    assert paired == pytest.approx([0.95] * 5, abs=margin)


def test_one_seed_pairs_and_two_do_not():
    def batch(seed, **rules):
        return simlib.simulate(croc.Rules(**rules), "greedy", games=5_000, seed=seed)

    paired, unpaired = (simlib.compare(batch(1), batch(seed, lone_frog_hops=True)) for seed in (1, 2))
    assert paired.paired.all()
    assert not unpaired.paired.any()
    assert 3 * (paired.high - paired.low)["score"] < (unpaired.high - unpaired.low)["score"]
    assert paired.value["score"] == pytest.approx((paired.second - paired["first"])["score"])
    assert paired.low["perfect"] < 0 < paired.high["perfect"]  # No game differs, yet some might.


def test_summaries_refuse_other_tables():
    games = simlib.simulate(croc.Rules(), "greedy", games=1)
    assert np.isnan(simlib.summarize(games).low["score"])
    for table in (games[:0], simlib.trace(croc.Rules(), "greedy", games=1), [1]):
        with pytest.raises(ValueError, match="table"):
            simlib.summarize(table)
    with pytest.raises(ValueError, match="cannot compare"):
        simlib.compare(games, simlib.simulate(summ.Rules(), "runner", games=1))


def test_digits_follow_the_interval():
    assert worded(Estimate(139.456, 136.1, 142.8)) == "139 (136 to 143)"
    assert worded(Estimate(0.4401, 0.436, 0.4442), percent=True) == "44.0% (43.6 to 44.4)"
    assert worded(Estimate(-1.013, -1.05, -0.976), signed=True) == "−1.01 (−1.05 to −0.98)"
    assert worded(Estimate(-0.4, -0.74, -0.04), signed=True) == "−0.4 (−0.7 to −0.0)"
