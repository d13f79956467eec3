"""What the turn limit cuts off is a bound, and games that nobody won make no player look unlucky."""

from dataclasses import replace

import numpy as np
import pytest

import simlib
from simlib import Measure, Target, charts, study
from simlib import summ_herum as summ
from simlib.cli import main
from tests.typed_rules import rule_with

TWO = summ.Rules(players=2)
CUT = replace(TWO, turn_limit=60)
MINE = {
    "minutes": summ.minutes(),
    "in 12 minutes": summ.over_within(12),
    "length": Measure("Turns", lambda g: g.turns),
    "late": Measure("Late", lambda g: g.turns > 65),
    "window": Measure("Between", lambda g: g.turns.between(70, 90)),
    "speed": Measure("Speed", lambda g: 100 / g.turns),
    "drops": Measure("Drops", lambda g: g.drops_1, span=(0, TWO.drops)),
    "lead": Measure("Lead", lambda g: g.drops_0 - g.drops_1),
    "victim": Measure("Loses more", lambda g: g.captures_0 > g.captures_1),
    "whole": Measure("Rounds", lambda g: (g.turns / 2).astype(int)),
    "among": Measure("Captures", lambda g: g.captures, among=lambda g: g.turns > 65),
    "added": Measure("Doubled", lambda g: g.doubled),
    "per game": Measure("Turns a seat", lambda g: g.turns, per=lambda g: 0 * g.game + 2),
}


class StopAt60(simlib.HouseRule):
    def after_turn(self, turn):
        return turn.after.replace(over=True) if turn.before.turn >= 60 and not turn.after.over else turn.after


def words_of(figure):
    texts = [*figure.texts, *(text for axes in figure.axes for text in axes.texts)]
    return [text.get_text().replace("\n", " ") for text in texts]


def test_a_measure_that_was_cut_off_has_no_value_and_its_bounds_hold_the_truth():
    def summary(rules):
        games = simlib.simulate(rules, "runner", games=2_000)
        return simlib.summarize(games.assign(doubled=2 * games.turns), measures=MINE)

    names = ["turns", "captures", "passes", "long_turns", *MINE]
    found, truth = summary(CUT).loc[names], summary(TWO).value[names]
    assert found.value.isna().all()
    assert ((found.low <= truth) & (truth <= found.high)).all()
    assert found.low["turns"] > 50
    assert found.high["turns"] == np.inf
    assert np.isfinite(found.loc[["in 12 minutes", "late", "window", "drops"], ["low", "high"]]).all(
        axis=None
    )


@pytest.mark.parametrize("minutes", [8, 10])
def test_what_is_settled_by_the_limit_keeps_its_value(minutes):
    quick = Measure("Quick", lambda g: (g.turns <= 6 * minutes) & g.winner.notna(), if_stopped="settled")
    measures = {"over": summ.over_within(minutes), "mine": quick}
    cut, whole = (
        simlib.summarize(simlib.simulate(rules, "runner", games=500), measures=measures)
        for rules in (CUT, TWO)
    )
    assert cut.value["over"] == cut.value["mine"] == whole.value["over"]


def test_a_rule_might_have_ended_a_stopped_game_before_its_next_move():
    rule = rule_with(
        before_move=lambda position: position.replace(over=True) if position.turn > 18 else position
    )
    cut, whole = (
        simlib.summarize(
            simlib.simulate(replace(TWO, turn_limit=limit, house=[rule]), "runner", games=20),
            measures={"in time": summ.over_within(3)},
        ).loc["in time"]
        for limit in (18, 100)
    )
    assert np.isnan(cut.value)
    assert cut.high == whole.value == 1


def test_the_command_gives_a_bound(capsys):
    assert (
        main(["simulate", "summ-herum", "--board", "hungry", "--strategy", "random", "--games", "200"]) == 0
    )
    lines = {line[:37].strip(): line[37:] for line in capsys.readouterr().out.splitlines()}
    assert all(
        lines[label].startswith("over ") for label in ("Mean turns", "Median turns", "Captures a game")
    )


def test_a_change_is_a_bound_if_a_side_is():
    whole, cut = (simlib.simulate(rules, "runner", games=500) for rules in (replace(TWO, drops=1), CUT))
    up, down = simlib.compare(whole, cut).loc["turns"], simlib.compare(cut, whole).loc["turns"]
    assert np.isnan([up.value, up.second, down.value]).all()
    assert (up.low, up.high) == (-down.high, -down.low)
    assert 0 < up.low < up.high == np.inf
    assert f"over {np.floor(up.low):.0f}" in words_of(
        charts.changes(study.effects({"one drop": whole, "cut": cut}))
    )


def test_a_target_is_met_only_by_all_that_a_cut_off_measure_could_be():
    def search(target):
        rules = replace(TWO, turn_limit=70)
        return simlib.search(rules, {"one_way": [False]}, [target], games=50, confirm=1_000)

    assert search(Target("turns", low=50)).designs[0].meets
    for target, words in [
        (Target("turns", high=60), "cannot be told: Mean turns, with runner: over"),
        (Target("turns", high=40), "which is at least"),
        (Target("wins_0", high=0.45), "cannot be told"),
    ]:
        found = search(target)
        assert not found.designs[0].meets
        assert words in repr(found)


def test_bands_of_captures_hold_the_truth():
    cut, whole = (simlib.simulate(rules, "runner", games=1_000) for rules in (CUT, TWO))
    table = study.capture_counts({"cut": cut, "whole": whole}).query("measure == 'band'")
    found, truth = (rows.reset_index() for _, rows in table.groupby("series"))
    assert ((found.low <= truth.value) & (truth.value <= found.high)).all()
    (panel,) = charts.captures(study.capture_counts({"cut": cut})).axes
    title = panel.get_title("left").replace("\n", " ")
    assert "cut: over " in title
    assert "of games unfinished" in title


@pytest.mark.parametrize(
    ("rules", "others"), [(CUT, "unfinished"), (replace(TWO, house=[StopAt60()]), "ended")]
)
def test_a_fair_share_is_of_the_games_that_were_won(rules, others):
    table = simlib.tournament(replace(rules, drops=4), ["careful", "random"], games=200)
    assert table.value.sum() + table[others].iloc[0] / 200 == pytest.approx(1)
    assert table.fair["careful"] < table.value["careful"] < 0.5

    games = simlib.simulate(replace(rules, drops=4), ["careful", "random"], games=100)
    marks = charts.seats(study.measured({"": games})).axes[0].collections[-1].get_segments()
    assert marks[0][0][0] == pytest.approx(games.winner.notna().mean() / 2)


def test_the_share_that_a_rule_ended_is_a_measure_like_any_other():
    rules = replace(TWO, house=[StopAt60()])
    standard, variant = (simlib.simulate(each, "runner", games=60) for each in (TWO, rules))
    assert simlib.compare(standard, variant).value["ended"] == variant.ended.mean() > 0
    assert simlib.compare(variant, standard).value["ended"] == -variant.ended.mean()
    swept = simlib.sweep(rules, "careful", {"drops": [1, 4]}, games=30).query("measure == 'ended'")
    assert swept.value.iloc[0] == 0 < swept.value.iloc[1]
    found = simlib.search(rules, {"drops": [1]}, [Target("ended", high=0.1)], games=20, confirm=40)
    assert (found.designs[0].changes, found.designs[0].meets) == ({"drops": 1}, True)


def test_a_line_keeps_the_designs_that_lie_beyond_the_limit():
    table = simlib.sweep(replace(TWO, turn_limit=100), "runner", {"drops": range(1, 9)}, games=200)
    beyond = table[(table.measure == "median_turns") & table.value.isna()]
    assert beyond.drops.tolist() == [5, 6, 7, 8]
    assert words_of(charts.sweep_lines(table, "median_turns"))[2:] == [
        f"over {low:.0f}" for low in sorted(beyond.low)
    ]
