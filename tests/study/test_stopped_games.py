"""A measure's bounds hold what the same games give when the turn limit does not stop them."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import simlib
from simlib import Measure, Target, charts, study
from simlib import summ_herum as summ
from tests.ideas import Tokens
from tests.typed_rules import FrogWins

TWO = summ.Rules(players=2)
BAND = Measure("Band", lambda g: g.turns.between(72, 85))
LEAD = Measure("Lead", lambda g: g.drops_0 - g.drops_1)
COUNTS = ["turns", "captures", "passes", "waking_rolls", "captures_0", "drops_1"]


@cache
def played(rules, turn_limit=5_000, seed=0, games=400):
    return simlib.simulate(replace(rules, turn_limit=turn_limit), "runner", games=games, seed=seed)


def random_measures(rng):
    """Return measures of every kind, on random bands of turns and random columns."""
    first = int(rng.integers(20, 120))
    last = first + int(rng.integers(0, 20))
    count, divisor = rng.choice(COUNTS), rng.choice(["turns", "waking_rolls"])
    share, modulus = rng.uniform(0.05, 0.95), int(rng.integers(2, 6))

    def in_band(games):
        return games.turns.between(first, last)

    def counts(games):
        return games[count]

    undeclared = {
        "band": {"of": in_band},
        "outside": {"of": lambda g: ~in_band(g)},
        "remainder": {"of": lambda g: g[count] % modulus, "span": (0, modulus - 1)},
        "mean": {"of": lambda g: in_band(g) * g[count]},
        "missing": {"of": lambda g: g[count].where(in_band(g))},
        "quantile": {"of": lambda g: (g.turns - first).abs(), "quantile": share},
        "quantile of truths": {"of": in_band, "quantile": share},
        "rate": {"of": counts, "per": lambda g: g[divisor]},
        "rate in a span": {"of": counts, "per": lambda g: g.turns, "span": (0, 1)},
        "share among": {"of": lambda g: g.winner == 0, "among": in_band},
        "mean among": {"of": lambda g: g.drops_0, "among": in_band, "span": (0, TWO.drops)},
        "quantile among": {"of": counts, "among": in_band, "quantile": share},
    }
    rising = {
        "count": {"of": counts},
        "capped": {"of": lambda g: g.turns.clip(upper=last), "span": (0, last)},
        "long": {"of": lambda g: g.turns > first},
        "late count": {"of": lambda g: g[count].where(g.turns > first)},
        "count's quantile": {"of": counts, "quantile": share},
    }
    falling = {"quick": {"of": lambda g: g.turns <= first}, "speed": {"of": lambda g: 100 / g.turns}}
    measures = {
        "minutes": summ.minutes(),
        "minutes' quantile": summ.minutes(quantile=share),
        "in time": summ.over_within(first / 6),
    }
    for if_stopped, kinds in (("unknown", undeclared), ("at least", rising), ("at most", falling)):
        measures |= {name: Measure(name, **parts, if_stopped=if_stopped) for name, parts in kinds.items()}
    return measures


def assert_bounds_hold(found, truth):
    """Check that a value is the true one, and that bounds hold the true value."""
    found, truth = found[truth.value.notna()], truth[truth.value.notna()]
    has_value = found.value.notna()
    assert found.value[has_value].to_dict() == pytest.approx(truth.value[has_value].to_dict())
    holds = (found.low <= truth.value + 1e-9) & (truth.value - 1e-9 <= found.high)
    assert list(found.index[~holds]) == []


def test_a_band_of_turns_beyond_the_limit_is_not_given_as_empty():
    cut, whole = played(TWO, 70, games=4_000), played(TWO, games=4_000)
    summary = simlib.summarize(cut, measures={"band": BAND})
    found = summary.loc["band"]
    assert np.isnan(found.value)
    assert found.low == 0
    assert 0.14 < BAND.of(whole).mean() < found.high == summary.high["unfinished"]
    assert "if_stopped" in found.note
    assert "if_stopped" not in simlib.summarize(cut, measures={"minutes": summ.minutes()}).note["minutes"]


@pytest.mark.parametrize("seed", range(40))
def test_bounds_hold_the_truth_for_random_bands_limits_and_measures(seed):
    rng = np.random.default_rng(seed)
    measures, limit = random_measures(rng), int(rng.integers(5, 110))
    names = ["turns", "median_turns", "long_turns", "captures", "passes", *measures]
    cut, whole = played(TWO, limit, seed), played(TWO, seed=seed)
    assert whole.winner.notna().all()
    found, truth = (simlib.summarize(games, measures=measures).loc[names] for games in (cut, whole))
    assert_bounds_hold(found, truth)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("is_paired", [True, False])
@pytest.mark.slow
def test_bounds_hold_the_true_change(seed, is_paired):
    rng = np.random.default_rng([seed, is_paired])
    measures, limit = random_measures(rng), int(rng.integers(30, 110))
    variant, other_seed = replace(TWO, one_way=True), seed if is_paired else seed + 1
    other_limit = int(rng.choice([limit, 5_000]))
    found = simlib.compare(
        played(TWO, other_limit, seed), played(variant, limit, other_seed), measures=measures
    )
    truth = simlib.compare(played(TWO, seed=seed), played(variant, seed=other_seed), measures=measures)
    names = ["turns", "captures", "passes", *measures]
    assert found.paired["band"] == is_paired
    assert_bounds_hold(found.loc[names], truth.loc[names])


@pytest.mark.parametrize("if_stopped", ["at least", "at most", "settled"])
def test_a_declaration_changes_nothing_if_every_game_ended(if_stopped):
    plain, declared = (
        simlib.summarize(played(TWO), measures={"lead": measure})
        for measure in (LEAD, replace(LEAD, if_stopped=if_stopped))
    )
    assert plain.equals(declared)
    assert plain.value["lead"] == LEAD.of(played(TWO)).mean()


def test_a_declaration_narrows_the_bounds():
    cut = played(TWO, 70)
    measures = {
        "unknown": Measure("Turns", lambda g: g.turns),
        "rises": Measure("Turns", lambda g: g.turns, if_stopped="at least"),
        "falls": Measure("Turns", lambda g: -g.turns, if_stopped="at most"),
        "quick": Measure("Quick", lambda g: g.turns <= 50, if_stopped="at most"),
        "rate": Measure("Rate", lambda g: g.passes, per=lambda g: g.turns, if_stopped="settled"),
    }
    found = simlib.summarize(cut, measures=measures)
    assert study.worded(found.loc["unknown"]) == "unknown"
    assert found.low["rises"] == -found.high["falls"] == found.low["turns"] > 50
    assert found.value["quick"] == (cut.turns <= 50).mean()
    assert found.value["rate"] == cut.passes.sum() / cut.turns.sum()


def test_built_in_measures_keep_the_values_that_the_manual_promises():
    cut = played(TWO, 70)
    measures = {"edge": summ.seat_edge(0), "in time": summ.over_within(70 / 6)}
    found = simlib.summarize(cut, measures=measures).value
    assert found["median_turns"] == played(TWO).turns.median()
    assert found["in time"] == (played(TWO).turns <= 70).mean()
    assert found["capture_rate"] == cut.captures.sum() / cut.waking_rolls.sum()
    assert found["captures_per_turn"] == cut.captures.sum() / cut.turns.sum()
    assert found["fresh_captures"] == cut.fresh_captures.sum() / cut.captures.sum()
    assert found["wins_0"] + found["wins_1"] + found["unfinished"] == pytest.approx(1)
    assert found["edge"] == pytest.approx((cut.winner.dropna() == 0).mean() - 0.5)


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"if_stopped": "grows"}, "choose from unknown, at least, at most, settled"),
        ({"if_stopped": True}, "unknown if_stopped True"),
        ({"if_stopped": "at least", "per": len}, "cannot go with per or among"),
        ({"if_stopped": "at most", "among": len}, "cannot go with per or among"),
    ],
)
def test_a_declaration_that_means_nothing_is_refused(parts, words):
    with pytest.raises(ValueError, match=words):
        Measure("Mine", len, **parts)


def test_a_note_is_unknown_in_stopped_games_and_undefined_without_its_rule():
    ruled = replace(TWO, house=[Tokens(), FrogWins(limit=1_000)])
    batches = {"plain": played(TWO, 60, games=20), "ruled": played(ruled, 60, games=20)}
    table = study.measured(batches).query("measure == 'caught'")
    assert [study.worded(row) for row in table.itertuples()] == ["undefined", "unknown"]
    assert simlib.compare(*batches.values()).loc["caught", ["value", "low", "high"]].isna().all()


def test_sweeps_and_searches_give_bounds_for_a_band_beyond_the_limit():
    table = simlib.sweep(TWO, "runner", {"turn_limit": [70, 5_000]}, games=400, measures={"band": BAND})
    cut, whole = table[table.measure == "band"].itertuples()
    assert np.isnan(cut.value)
    assert cut.low < whole.value < cut.high

    for target in (Target(BAND, high=0.05), Target(LEAD, -1, 1)):
        found = simlib.search(replace(TWO, turn_limit=70), {"bees": [2]}, [target], games=50, confirm=400)
        assert not found.designs[0].meets
        assert "cannot be told" in repr(found)
        assert charts.trade_offs(found.table).render()


@pytest.mark.parametrize("limits", [(70, 5_000), (60, 70)])
def test_charts_draw_a_measure_that_is_unknown(limits):
    measures = {"lead": LEAD}
    batches = {str(limit): played(TWO, limit) for limit in limits}
    line = simlib.sweep(TWO, "runner", {"turn_limit": limits}, games=100, measures=measures)
    grid = simlib.sweep(TWO, "runner", {"turn_limit": limits, "bees": [1, 2]}, games=100, measures=measures)
    for figure in (
        charts.side_by_side(study.measured(batches, measures=measures)),
        charts.changes(study.effects(batches, measures=measures)),
        charts.sweep_lines(line, "lead"),
        charts.heat_map(grid, "lead"),
    ):
        assert figure.render()
        assert "only bounds" in figure.texts[1].get_text().replace("\n", " ")
        assert "unknown" in [text.get_text() for axes in figure.axes for text in axes.texts]


def test_a_chart_writes_both_bounds_of_a_share():
    batches = {"cut": played(TWO, 70), "whole": played(TWO)}
    table = study.measured(batches, measures={"band": BAND})
    high = table.high[table.measure == "band"].iloc[0]
    assert charts.side_by_side(table).axes[0].texts[0].get_text() == f"0 to {np.ceil(100 * high):.0f}"


def test_a_target_for_games_that_a_rule_ends_allows_for_the_stopped_ones():
    rules = replace(TWO, turn_limit=70, house=[FrogWins(limit=14)])
    found = simlib.search(rules, {"bees": [2]}, [Target("ended", high=0.15)], games=20, confirm=100)
    row = found.table.iloc[0]
    assert row.value < 0.15 < row.value + row.unfinished
    assert not found.designs[0].meets
