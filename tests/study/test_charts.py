"""A chart shows what its table holds, so that it can be read."""

import matplotlib
import pytest

import simlib
from simlib import Measure, charts, study
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.charts.settings import chart_settings


def test_the_footnote_says_which_changes_are_paired():
    batches = {
        name: simlib.simulate(croc.Rules(pile_size=size), "greedy", games=50, seed=seed)
        for name, size, seed in (("nine", 9, 1), ("eight", 8, 1), ("seven", 7, 2))
    }
    footnote = charts.changes(study.effects(batches)).texts[1].get_text().replace("\n", " ")
    assert "the same deals or dice: eight. Unpaired: seven." in footnote


@pytest.mark.parametrize("count", [3, 6, 20])
def test_no_two_lines_look_alike(count):
    games = simlib.simulate(summ.Rules(players=2, drops=1), "runner", games=20)
    lines = charts.length(study.lengths(dict.fromkeys(map(str, range(count)), games))).axes[0].lines
    assert len({(line.get_color(), line.get_linestyle()) for line in lines}) == count


def test_a_heat_map_has_digits_enough_for_small_values():
    tiny = {"tiny": Measure("Tiny", lambda g: g.turns / 50_000)}
    table = simlib.sweep(
        summ.Rules(), "runner", {"drops": [1, 3], "players": [2, 3]}, games=50, measures=tiny
    )
    shown = [float(text.get_text()) for text in charts.heat_map(table, "tiny").axes[0].texts[::2]]
    assert shown == pytest.approx(table.query("measure == 'tiny'").value.tolist(), rel=0.15)


def test_turns_line_up_across_pile_sizes():
    batches = {size: simlib.simulate(croc.Rules(pile_size=size), "greedy", games=50) for size in (4, 9)}
    short, long = charts.losses(study.losses_by_turn(batches)).axes
    assert short.get_xlim() == long.get_xlim()
    assert [bar.get_center()[0] for bar in short.patches] == pytest.approx(range(1, 9))


def test_matplotlib_is_left_as_it_was_by_importing_drawing_and_failing_to_draw():
    before = dict(matplotlib.rcParams.copy())
    with chart_settings():
        with chart_settings():
            pass
        assert matplotlib.rcParams["svg.hashsalt"] == "simlib"
    with pytest.raises(ZeroDivisionError), chart_settings():
        _ = 1 / 0
    assert type(matplotlib.rcParams) is matplotlib.RcParams
    assert dict(matplotlib.rcParams.copy()) == before
