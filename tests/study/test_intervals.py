import numpy as np
import pytest
from scipy import stats

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.measures.intervals import Estimate, independent_difference, proportion, quantile
from simlib.study.wording import worded
from tests.benchmarks import coverage


@pytest.mark.parametrize(("hits", "games"), [(81, 263), (0, 20), (20, 20), (1, 5_000)])
def test_a_shares_interval_matches_scipy(hits, games):
    assert proportion(hits, games)[1:] == pytest.approx(stats.binomtest(hits, games).proportion_ci())


def test_newcombes_published_intervals():
    def score(hits, games):
        return Estimate(hits / games, *stats.binomtest(hits, games).proportion_ci(method="wilson"))

    assert independent_difference(score(56, 70), score(48, 80))[1:] == pytest.approx(
        (0.0524, 0.3339), abs=5e-5
    )
    assert independent_difference(score(5, 56), score(0, 29))[1:] == pytest.approx(
        (-0.0381, 0.1926), abs=5e-5
    )


@pytest.mark.parametrize("share", [0.5, 0.95])
@pytest.mark.parametrize("size", [1, 5, 6, 30, 101, 100_000])
def test_quantile_bounds_match_scipy(size, share):
    sample = np.random.default_rng(0).normal(size=size)
    low, high = stats.quantile_test(sample, p=share).confidence_interval()
    expected = np.quantile(sample, share), np.fmax(low, -np.inf), np.fmin(high, np.inf)
    assert quantile(sample, share) == pytest.approx(expected)


@pytest.mark.parametrize("size", [20, 200])
@pytest.mark.parametrize("design", coverage.DESIGNS)
@pytest.mark.slow
def test_intervals_cover_the_truth_and_stay_possible(design, size):
    """The benchmark `coverage` does the same with more samples and sizes."""
    samples = 120
    found = coverage.measured(design, size, samples, games=20_000)
    assert found.possible.all()
    assert (found.covered >= stats.binom.ppf(0.001, samples, 0.95) / samples).all()
    assert found.covered.mean() >= 0.95


def test_with_many_games_an_interval_is_no_wider_than_students():
    games = simlib.simulate(summ.Rules(players=2), "runner", games=50_000)
    found = simlib.summarize(games).loc["turns"]
    low, high = stats.ttest_1samp(games.turns, 0).confidence_interval()
    assert 1 <= (found.high - found.low) / (high - low) < 1.03


def test_a_share_among_few_games_has_the_interval_of_few_games():
    short = {"short": simlib.Measure("Short", lambda g: g.turns <= 40, among=lambda g: g.turns <= 34)}
    sides = [simlib.simulate(summ.Rules(players=2, catch_up=n), "runner", games=2_000) for n in (0, 2)]
    found, few = simlib.compare(*sides, measures=short).loc["short"], [(g.turns <= 34).sum() for g in sides]
    assert (found["first"], found.second) == (1, 1)
    assert found.high > 1.5 / few[0]
    assert found.low < -1.5 / few[1]


@pytest.mark.parametrize("minutes", range(10, 16))
def test_a_change_in_a_share_has_some_width_and_stays_within_100_points(minutes):
    sides = [simlib.simulate(summ.Rules(drops=drops), "runner", games=48) for drops in (3, 1)]
    found = simlib.compare(*sides, measures={"over": summ.over_within(minutes)}).loc["over"]
    assert -1 <= found.low < found.high - 0.03
    assert found.high <= 1


def test_where_all_games_are_alike_an_end_is_open_unless_the_measure_has_a_span():
    games = simlib.simulate(croc.Rules(pile_size=1), "careful", games=20)
    found = simlib.summarize(games, measures={"mine": simlib.Measure("Lost", lambda g: 10 - g.score)})
    assert (found.value["water"], found.low["water"], found.value["mine"], found.low["mine"]) == (0, 0, 0, 0)
    assert 0.1 < found.high["water"] < 1 < found.high["mine"] == np.inf
    assert found.low["score"] < found.high["score"] == 10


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
    assert simlib.summarize(games).loc["score", ["low", "high"]].tolist() == [0, 10]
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
    assert worded(Estimate(np.nan, 4_591.3, np.inf)) == "over 4,591"
    assert worded(Estimate(np.nan, -np.inf, -12.34), signed=True) == "under −12.3"
    assert worded(Estimate(np.nan, 0.1, 0.45), percent=True) == "between 10.0 and 45.0%"
    assert worded(Estimate(140, 120, np.inf)) == "140 (120 or more)"
