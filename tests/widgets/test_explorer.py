import threading

import pytest
from IPython.core.interactiveshell import InteractiveShell
from pandas.testing import assert_frame_equal

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.widgets import Explorer
from simlib.widgets.background import Background
from simlib.widgets.explorer import CHARTS
from tests.support import SMALL_BOARD

RULES = {
    "crocodile_hop": croc.Rules(pile_size=7),
    "summ_herum": summ.Rules(board=SMALL_BOARD, players=2, colours=[1, 0]),
}


@pytest.mark.parametrize(("game", "chart"), [(game, chart) for game in CHARTS for chart in CHARTS[game]])
def test_the_python_on_offer_makes_the_same_chart(game, chart):
    explorer = Explorer(RULES[game], chart=chart, versus_strategy="random", games=300)
    explorer.wait()
    *steps, last = explorer._exports.python.splitlines()
    names = {}
    exec("\n".join(steps), names)
    assert eval(last, names).render(dpi=100) == explorer.image.value
    assert_frame_equal(names["table"], explorer.table)


def test_controls_reach_the_games():
    explorer = Explorer(games=100)
    explorer._game.value = "summ_herum"
    form = explorer._forms[0]
    form.fields["players"].value, form.fields["board"].value, form.seats[1].value = 2, "hungry", "random"
    explorer._seed.value, explorer._games.value = "9", "3,000"
    explorer.wait()
    expected = simlib.simulate(
        summ.Rules(players=2, board="hungry"), ["runner", "random"], games=3_000, seed=9
    )
    assert_frame_equal(*explorer.batches.values(), expected)
    assert explorer._banner.value == ""


def test_errors_show_in_the_banner_and_the_chart_stays():
    def fails_on_edges(view, moves, rng):
        return moves[0] if view.rules.wrap else None

    explorer = Explorer(croc.Rules(), fails_on_edges, games=5)
    explorer.wait()
    image = explorer.image.value
    explorer._forms[0].fields["wrap"].value = False
    explorer.wait()
    assert "fails_on_edges" in explorer._banner.value
    explorer._games.value = "<i>"
    assert "&lt;i&gt;" in explorer._banner.value
    assert explorer.image.value == image


def test_saving_never_overwrites(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    explorer = Explorer(games=50)
    for suffix in (".svg", ".svg", ".csv"):
        explorer._exports.buttons[suffix].click()
    assert {path.name for path in tmp_path.iterdir()} == {"scores.svg", "scores-2.svg", "scores.csv"}
    assert_frame_equal(simlib.load_table("scores.csv"), explorer.table)


def test_a_reader_with_no_kernel_gets_a_picture():
    assert "image/png" in InteractiveShell().display_formatter.format(Explorer(games=50))[0]


def test_a_stale_run_never_overwrites_a_newer_one():
    shown, go = [], threading.Event()

    def job(name):
        def work(run):
            go.wait()
            with run.showing():
                shown.append(name)

        return work

    background = Background(shown.append)
    background.start(job("stale"))
    stale = background._thread
    background.start(job("new"))
    go.set()
    stale.join()
    background.wait()
    assert shown == ["new"]
