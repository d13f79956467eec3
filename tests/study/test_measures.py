import numpy as np
import pytest
from scipy import stats

import simlib
from simlib import Measure, Target, charts, study
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.measures.intervals import quantile, ratio

RULES = summ.Rules(players=2)
QUICK = Measure("Over in 60 turns", lambda g: g.turns <= 60)
KINDS = {
    "share": QUICK,
    "mean": Measure("Lead", lambda g: g.drops_0 - g.drops_1),
    "rate": Measure("Passes a turn", lambda g: g.passes, per=lambda g: g.turns),
    "quantile": Measure("Long", lambda g: g.turns, quantile=0.9),
    "among": Measure("Turns when the starter wins", lambda g: g.turns, among=lambda g: g.winner == 0),
    "edge": summ.seat_edge(0),
}


def test_each_kind_has_its_own_interval():
    games = simlib.simulate(RULES, "runner", games=300, seed=1)
    found = simlib.summarize(games, measures=KINDS)
    lead, starter = games.drops_0 - games.drops_1, games.turns[games.winner == 0]

    def proportion(hits):
        return np.array([hits / 300, *stats.binomtest(hits, 300).proportion_ci()])

    def student_with_one_more(values):
        lower, higher = (
            [*values, values.min() - values.std(ddof=0)],
            [*values, values.max() + values.std(ddof=0)],
        )
        low, high = (stats.ttest_1samp(sample, 0).confidence_interval() for sample in (lower, higher))
        return [values.mean(), low.low, high.high]

    expected = {
        "share": proportion((games.turns <= 60).sum()),
        "mean": student_with_one_more(lead),
        "rate": ratio(games.passes, games.turns),
        "quantile": quantile(games.turns, 0.9),
        "among": student_with_one_more(starter),
        "edge": proportion(len(starter)) - 0.5,
    }
    for name, estimate in expected.items():
        assert found.loc[name, ["value", "low", "high"]].tolist() == pytest.approx(list(estimate))
    assert (found.games["among"], found.games["turns"]) == (len(starter), 300)


def test_games_with_no_number_are_left_out():
    games = simlib.simulate(croc.Rules(), "greedy", games=200)
    found = simlib.summarize(games, measures={"when": Measure("Turn", lambda g: g.suns_lost_turn)}).loc[
        "when"
    ]
    assert (found.value, found.games) == (
        pytest.approx(games.suns_lost_turn.mean()),
        (~games.suns_lived).sum(),
    )


def test_minutes_time_limits_and_fair_shares():
    games = simlib.simulate(summ.Rules(players=2, colours=(3, 1), turn_limit=70), "runner", games=500)
    measures = {
        "mean": summ.minutes(seconds_a_turn=6),
        "median": summ.minutes(quantile=0.5),
        "long": summ.minutes(quantile=0.95),
        "ten": summ.over_within(10),
        "hour": summ.over_within(60),
        "second": summ.seat_edge(1),
        "third": summ.seat_edge(2),
        **{f"colour {n}": summ.colour_edge(n) for n in range(2)},
    }
    summary = simlib.summarize(games, measures=measures)
    found, low, winners = summary.value, summary.low, games.winner.dropna()
    assert [low["mean"], found["median"]] == pytest.approx([low["turns"] / 10, found["median_turns"] / 6])
    assert found["ten"] == (games.turns <= 60).mean()
    assert low["hour"] < len(winners) / 500 < summary.high["hour"] == 1
    assert found["second"] == found["colour 1"] == pytest.approx((winners == 1).mean() - 0.5)
    assert found[["mean", "hour", "long", "third", "colour 0"]].isna().all()


@pytest.mark.parametrize(
    ("of", "message"),
    [
        (lambda g: g.turns.mean(), "must give a value for each of 9 games"),
        (lambda g: g.turns[:4], "each of 9 games, not 4"),
        (lambda g: g.minutes, "raised AttributeError"),
        (lambda g: g.turns.astype(str), "must give numbers"),
        (lambda g: g.turns / 0, "is infinite"),
    ],
)
def test_a_bad_measure_is_named(of, message):
    with pytest.raises(ValueError, match=f"measure 'Mine' .*{message}"):
        simlib.summarize(simlib.simulate(RULES, "runner", games=9), measures={"mine": Measure("Mine", of)})


def test_a_sweep_plays_again_for_an_edited_measure_and_charts_show_its_label():
    for most in (0, 9_999):
        measures = {"quick": Measure("Quick games", lambda g, most=most: g.turns <= most)}
        table = simlib.sweep(RULES, "runner", {"drops": [1, 2], "bees": [1, 2]}, games=50, measures=measures)
        assert set(table.query("measure == 'quick'").value) == {most > 0}
    batches = {n: simlib.simulate(summ.Rules(players=n), "runner", games=50) for n in (2, 3)}
    for figure in (
        charts.sweep_lines(table, "quick"),
        charts.heat_map(table, "quick"),
        charts.side_by_side(study.measured(batches, measures=measures)),
        charts.changes(study.effects(batches, measures=measures)),
    ):
        labels = [label for axes in figure.axes for label in (axes.get_xlabel(), axes.get_ylabel())]
        assert {"Quick games (%)", "Quick games: change in percentage points"} & set(labels)


def test_targets_take_measures():
    alike = Measure(QUICK.label, lambda g: g.turns > 60)
    targets = [Target(QUICK, low=0.9), Target(alike, high=0.1), Target(summ.seat_edge(0), -0.2, 0.2)]
    found = simlib.search(RULES, {"drops": [1, 4]}, targets, games=200, confirm=400)
    assert [(design.changes, design.meets) for design in found.designs[:2]] == [
        ({"drops": 1}, True),
        ({}, False),
    ]
    assert found.table.value[0] + found.table.value[1] == pytest.approx(1)
    assert "points under 90%" in repr(found)
    assert charts.trade_offs(found.table).axes[0].get_xlabel().endswith("(%)")
    with pytest.raises(ValueError, match="must be a share from 0 to 1, not 90"):
        simlib.search(RULES, {"drops": [1]}, [Target(QUICK, low=90)], games=9, confirm=9)


def test_captures_a_turn_count_the_turns_since_a_given_start():
    start = summ.position(bees=[[4, "hive"], [16, 20]], drops=[2, 2], tongue=9, turn=60)
    games, turns = (play(start, "runner", games=200) for play in (simlib.simulate, simlib.trace))
    assert simlib.summarize(games).value["captures_per_turn"] == pytest.approx(turns.victim.notna().mean())


def test_losses_begin_at_a_given_start():
    start = simlib.replay(croc.Rules(), "careful", seed=1).go_to(12).position
    table = study.losses_by_turn({"late": simlib.simulate(start, "random", games=50)})
    assert table.turn.tolist() == list(range(13, 19))


def test_a_label_has_one_minute_and_one_second_in_the_singular():
    assert summ.over_within(1, seconds_a_turn=1).label == "Games finished within 1 minute, at 1 second a turn"
    assert summ.over_within(1.5).label == "Games finished within 1.5 minutes, at 10 seconds a turn"
    assert summ.minutes(seconds_a_turn=1.0).label == "Mean minutes, at 1 second a turn"
