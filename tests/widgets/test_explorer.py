import threading

import pytest
from IPython.core.interactiveshell import InteractiveShell
from ipywidgets.widgets.widget import _instances as live_widgets
from pandas.testing import assert_frame_equal

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.widgets import Explorer
from simlib.widgets.exploring.explorer import CHARTS
from simlib.widgets.parts.background import Background
from tests.support import SMALL_BOARD
from tests.typed_rules import FrogWins

RULES = {
    "crocodile_hop": croc.Rules(pile_size=7),
    "summ_herum": summ.Rules(board=SMALL_BOARD, players=2, colours=[1, 0]),
}


def run_snippet(explorer, names):
    first, _, rest = explorer._exports.python.partition("\n")
    exec(first, names)
    return eval(rest, names)


@pytest.mark.parametrize(("game", "chart"), [(game, chart) for game in CHARTS for chart in CHARTS[game]])
@pytest.mark.slow
def test_the_python_on_offer_makes_the_same_chart(game, chart):
    explorer = Explorer(RULES[game], chart=chart, versus_strategy="random", games=300)
    explorer.wait()
    names = {}
    figure = run_snippet(explorer, names)
    assert figure.render(dpi=100) == explorer.image.value
    assert_frame_equal(figure.table, explorer.table)
    assert set(names) == {"simlib", "__builtins__"}


def test_controls_reach_the_games():
    explorer = Explorer(games=100)
    explorer._game_menu.value = "summ_herum"
    form = explorer._forms[0]
    form.fields["players"].value, form.fields["board"].value, form.seat_menus[1].value = 2, "hungry", "random"
    explorer._seed_box.value, explorer._games_box.value = "9", "3,000"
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
    explorer._games_box.value = "<i>"
    assert "&lt;i&gt;" in explorer._banner.value
    assert explorer.image.value == image


def test_saving_never_overwrites(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    explorer = Explorer(games=50)
    for suffix in (".svg", ".svg", ".csv"):
        explorer._exports.save_buttons[suffix].click()
    assert {path.name for path in tmp_path.iterdir()} == {"scores.svg", "scores-2.svg", "scores.csv"}
    assert_frame_equal(simlib.load_table("scores.csv"), explorer.table)


def test_a_reader_with_no_kernel_gets_a_picture():
    assert "image/png" in InteractiveShell().display_formatter.format(Explorer(games=50))[0]


def test_a_stale_run_never_overwrites_a_newer_one():
    shown, go = [], threading.Event()

    def job(name):
        def work(run):
            go.wait()
            with run.unless_cancelled():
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


def test_the_python_on_offer_asks_for_a_strategy_that_has_no_name():
    def nth(index):
        return lambda view, moves, rng: moves[index]

    first, last = nth(0), nth(-1)
    explorer = Explorer(croc.Rules(), first, versus_strategy=last, games=20)
    assert list(explorer.batches) == ["<lambda>", "<lambda> (2)"]
    for number in (1, 2):
        assert (
            f"# First give your strategy '<lambda>' the name your_strategy_{number}."
            in explorer._exports.python
        )
    names = {"your_strategy_1": first, "your_strategy_2": last}
    assert_frame_equal(run_snippet(explorer, names).table, explorer.table)


NOTEBOOK = """
import simlib
from simlib.compiled import strategy

def first(view, moves, rng):
    return moves[0]

@strategy()
def compiled_first(view, moves, tables, rng):
    return 0

class Gift(simlib.HouseRule):
    points = 1

    def set_up(self, position):
        return position.replace(bonus=self.points)
"""


def test_the_python_on_offer_names_what_the_notebook_defines():
    names = {"__name__": "__main__"}
    exec(NOTEBOOK, names)
    rules = croc.Rules(house=[names["Gift"](points=2)])
    explorer = Explorer(
        rules, names["first"], versus=croc.Rules(), versus_strategy=names["compiled_first"], games=20
    )
    explorer.wait()
    python = explorer._exports.python
    assert "#" not in python
    assert all(code in python for code in ("[Gift(points=2)]", ", first,", ", compiled_first,"))
    assert_frame_equal(run_snippet(explorer, names).table, explorer.table)


def test_the_python_on_offer_keeps_apart_two_strategies_of_one_name():
    def nth(index):
        def pick(view, moves, rng):
            return moves[index]

        return pick

    first, last = nth(0), nth(-1)
    explorer = Explorer(croc.Rules(), first, versus_strategy=last, games=20)
    assert "# First define pick as your strategy of that name." in explorer._exports.python
    names = {"pick": first, "your_strategy_1": last}
    assert_frame_equal(run_snippet(explorer, names).table, explorer.table)


@pytest.mark.slow
def test_a_cancelled_runs_games_outlast_a_change_of_chart(monkeypatch):
    explorer = Explorer(games=20_000_000)
    explorer.cancel()
    explorer.wait()
    played = explorer._sample.played
    monkeypatch.setattr("simlib.widgets.exploring.sample.play_to_records", None)
    explorer._chart_menu.value = "fates"
    explorer.wait()
    assert (set(explorer.table.games), "cause" in explorer.table, explorer._banner.value) == (
        {played},
        True,
        "",
    )
    assert explorer._cancel_button.description == "Go on"


def test_the_longest_game_is_the_longest_of_both_set_ups():
    explorer = Explorer(summ.Rules(), versus=summ.Rules(drops=1), games=50)
    explorer._exports.replay_buttons[2].click()
    assert explorer._exports.board.match.length == max(
        games.turns.max() for games in explorer.batches.values()
    )


def test_switching_the_game_hides_its_replay_and_keeps_its_controls():
    explorer = Explorer(croc.Rules(wrap=False), lambda view, moves, rng: moves[0], games=5)
    explorer._exports.replay_buttons[0].click()
    table, (stage,) = explorer.table, explorer._exports._replay_panes.values()
    explorer._game_menu.value = "summ_herum"
    explorer.wait()
    assert stage.layout.display == "none"
    assert "<lambda> (yours)" in explorer._forms[0].seat_menus[0].options
    explorer._game_menu.value = "crocodile_hop"
    explorer.wait()
    assert_frame_equal(explorer.table, table)


@pytest.mark.slow
def test_closing_stops_the_run_and_lets_go_of_every_widget():
    before = set(live_widgets)
    explorer = Explorer(games=20_000_000)
    explorer._exports.replay_buttons[0].click()
    explorer.close()
    explorer.wait()
    assert explorer._sample.played < 20_000_000
    assert set(live_widgets) == before


@pytest.mark.parametrize(
    ("cell", "closed"),
    [("Explorer(games=20_000_000)", True), ("kept.append(Explorer(games=20_000_000))", False)],
)
@pytest.mark.slow
def test_running_the_cell_again_stops_the_old_run(cell, closed):
    shell, made = InteractiveShell.instance(), []
    shell.user_ns.update(Explorer=lambda **size: made.append(Explorer(**size)) or made[-1], kept=[])
    try:
        for _ in range(2):
            shell.run_cell(cell, store_history=True)
        made[0].wait()
        assert made[0]._sample.played < 20_000_000
        assert (made[0].comm is None, made[1]._background._thread.is_alive()) == (closed, True)
    finally:
        made[-1].close()
        InteractiveShell.clear_instance()


@pytest.mark.slow
def test_house_rules_have_controls_and_a_typed_rule_streams_and_cancels():
    explorer = Explorer(summ.Rules(players=2, house=[FrogWins()]), "runner", games=40)
    form = explorer._forms[0]
    form.fields["head_start"].value, form.fields["captured_to"].value = "0 1", "hideout"
    form.rules_form.house.rows[0].boxes["limit"].value = "2"
    explorer.wait()
    (games,) = explorer.batches.values()
    assert (games.caught.max(), games.drops_1.min(), games.attrs["rules"]["captured_to"]) == (2, 1, "hideout")
    assert_frame_equal(run_snippet(explorer, {"FrogWins": FrogWins}).table, explorer.table)

    drawn = threading.Event()
    explorer.image.observe(lambda _: len(*explorer.batches.values()) > 40 and drawn.set(), "value")
    explorer._games_box.value = "5,000,000"
    assert drawn.wait(60)
    explorer.cancel()
    explorer.wait()
    assert 40 < len(*explorer.batches.values()) < 5_000_000
