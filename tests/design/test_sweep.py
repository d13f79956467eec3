from dataclasses import replace

import pytest
from pandas.testing import assert_frame_equal

import simlib
from simlib import charts
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.system.progress import Cancelled, watch_progress
from simlib.design.measurements import Measurement
from tests.support import board


def test_layout_patterns_rebuild_the_shipped_boards():
    assert (
        simlib.redesigned(summ.Rules(), route=12, hideout_every=2, symbol_every=2, black_faces=3)
        == summ.Rules()
    )
    assert simlib.redesigned(summ.Rules(), symbol_every=4, pockets=True, name="hungry") == summ.Rules(
        board="hungry"
    )
    small = simlib.redesigned(summ.Rules(), squares=12, route=2, drops=1)
    assert (small.drops, small.board.hives, small.board.blossoms) == (1, (0, 3, 6, 9), (2, 5, 8, 11))


def test_each_point_is_what_simulate_gives():
    vary = {"pips": [(1, 2), (2, 3)], "players": [2, 3], "strategy": ["runner", "child"]}
    table = simlib.sweep(summ.Rules(), "runner", vary, games=200, seed=3)
    point = table.query("pips == '2 3' and players == 2 and strategy == 'child'").set_index("measure")
    rules = simlib.redesigned(summ.Rules(players=2), pips=(2, 3))
    expected = simlib.summarize(simlib.simulate(rules, "child", games=200, seed=3))
    assert_frame_equal(point[["value", "low", "high"]], expected[["value", "low", "high"]])
    assert len(charts.sweep_lines(table, "turns").axes[0].lines) == 4
    rates = table.query("strategy == 'child' and measure == 'capture_rate'").value
    cells = charts.heat_map(table[table.strategy == "child"], "capture_rate").axes[0].texts[::2]
    assert [float(cell.get_text()) for cell in cells] == pytest.approx(list(100 * rates), abs=0.05)
    with pytest.raises(ValueError, match="two parameters"):
        charts.heat_map(table, "turns")


def test_a_stopped_sweep_resumes_and_a_damaged_entry_is_played_again(tmp_path, monkeypatch):
    played, run = [], Measurement.run
    monkeypatch.setattr(
        Measurement, "run", lambda trial, workers: played.append(trial) or run(trial, workers)
    )
    monkeypatch.setenv("SIMLIB_CACHE", str(tmp_path))

    def sweep(**options):
        played.clear()
        return simlib.sweep(croc.Rules(), "greedy", {"pile_size": range(1, 5)}, **{"games": 50} | options)

    def stop_halfway(label, done):
        if done >= 0.5:
            raise Cancelled

    with pytest.raises(Cancelled), watch_progress(stop_halfway):
        sweep()
    table = sweep()
    assert len(played) == 2
    entry = next((tmp_path / "study").iterdir())
    entry.write_bytes(entry.read_bytes().replace(b"greedy", b"random"))
    assert_frame_equal(sweep(), table)
    assert len(played) == 1
    for other in ({"seed": 1}, {"games": 51}):
        sweep(**other)
        assert len(played) == 4
    monkeypatch.setattr("simlib.core.system.cache.source_digest", lambda *folders: "an edited engine")
    sweep()
    assert len(played) == 4


def test_a_function_of_the_users_is_never_served_from_the_cache():
    def swept(index):
        return simlib.sweep(croc.Rules(), lambda view, moves, rng: moves[index], {"lap": [True]}, games=20)

    assert swept(0).value[0] != swept(-1).value[0]


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({"size": [1]}, "unknown parameter 'size'.*squares"),
        ({"drops": 3}, "values of drops must be a list"),
        ({"drops": []}, "no values"),
        ({"drops": [1, 0]}, "at drops 0: drops must be"),
        ({"squares": [61]}, "squares must be"),
        ({"first_symbol": [1]}, "needs symbol_every"),
        ({"turn_limit": range(1, 1_000), "drops": range(1, 101), "bees": [1, 2]}, "199,800 combinations"),
        ({}, "vary must be"),
    ],
)
def test_a_bad_grid_is_refused(vary, message):
    with pytest.raises(ValueError, match=message):
        simlib.sweep(summ.Rules(), "runner", vary)


def test_different_values_never_share_a_label():
    def nth(index):
        return lambda view, moves, rng: moves[index]

    table = simlib.sweep(croc.Rules(), "greedy", {"strategy": [nth(0), nth(-1)]}, games=9)
    assert table.strategy.unique().tolist() == ["<lambda>", "<lambda> (2)"]
    table = simlib.sweep(summ.Rules(), "runner", {"board": [board(), board(pips=[2, 3])]}, games=9)
    assert table.board.unique().tolist() == ["test", "test (2)"]


def test_a_sweep_with_a_measure_of_ours_resumes_and_one_with_other_arguments_does_not(tmp_path, monkeypatch):
    played, run = [], Measurement.run
    monkeypatch.setattr(
        Measurement, "run", lambda trial, workers: played.append(trial) or run(trial, workers)
    )
    monkeypatch.setattr("simlib.core.system.cache.cache_folder", lambda: tmp_path)

    def plays(measure):
        played.clear()
        simlib.sweep(summ.Rules(players=2), "runner", {"drops": [1, 2]}, games=20, measures={"m": measure})
        return len(played)

    ours = [summ.over_within(10), summ.minutes(), summ.minutes(quantile=0.5), summ.seat_edge(0)]
    assert [plays(measure) for measure in ours] == [2] * 4
    assert (plays(summ.over_within(10)), plays(summ.over_within(11))) == (0, 2)
    assert plays(replace(ours[0], of=lambda games: games.turns > 9)) == 2
