import os
from dataclasses import replace

import pytest

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.cli import main
from simlib.widgets import Explorer, GameBoard
from simlib.widgets.play_page import play_page
from tests import ideas
from tests.widgets.test_game_board import region, send

OWN_BOARD = replace(summ.load_board("hungry"), name="Mine", pips=(2, 4))
STARTS = {
    "pond": ideas.rules_with(ideas.Wake, wrap=False),
    "hungry": ideas.rules_with(ideas.MayPass, board="hungry", players=3, one_way=True),
    "own board": summ.Rules(board=OWN_BOARD, players=2, head_start=(0, 1)),
}


def presets_of(rules):
    return (summ if isinstance(rules, summ.Rules) else croc).PRESETS


@pytest.mark.parametrize("rules", STARTS.values(), ids=STARTS)
def test_a_preset_on_the_board_is_that_of_python_and_undo_brings_back_the_game(rules):
    board = GameBoard(rules, [None] * rules.seats, seed=1)
    menu = board._form.rules_form.preset.menu
    send(board, "play:0")
    left = board.match.position
    for name in presets_of(rules):
        menu.value, rules = name, simlib.redesigned(rules, preset=name)
        assert (board.match.rules, board.match.length, board._banner.value) == (rules, 0, "")
        assert (menu.value, menu.options) == (name, tuple(presets_of(rules)))
    send(board, "undo")
    assert (board.match.position, board._form.new_match().rules) == (left, left.rules)
    assert menu.value not in presets_of(rules)


def test_the_die_can_be_typed_and_stays_when_the_board_changes():
    board = GameBoard(summ.Rules(), seed=1)
    form = board._form.rules_form
    form.preset.menu.value = "children"
    form.fields["board"].value = "hungry"
    send(board, "new")
    assert board.match.rules == simlib.redesigned(summ.Rules(board="hungry"), preset="children")
    assert (form.fields["board"].value, form.preset.menu.value) == ("hungry", "children")

    form.fields["pips"].value = "5, 7"
    send(board, "new")
    assert board.match.position.pips in (5, 7)
    assert "die 5 7; board hungry" in region(board, "log")
    assert form.preset.menu.value not in summ.PRESETS
    form.fields["pips"].value = ""
    assert form.rules.board == summ.load_board("hungry")
    form.fields["pips"].value = "1 two"
    board._form.start_button.click()
    assert "Die must be" in board._banner.value


def test_a_preset_that_cannot_be_dealt_says_why_and_leaves_the_game():
    board = GameBoard(summ.Rules(), seed=1)
    playing, form = board.match, board._form.rules_form
    form.fields["board"].value = "nowhere"
    form.preset.menu.value = "children"
    assert "unknown board" in board._banner.value
    assert board.match is playing


@pytest.mark.parametrize("rules", [STARTS["pond"], STARTS["hungry"]], ids=["pond", "hungry"])
@pytest.mark.slow
def test_the_explorer_plays_a_preset_beside_the_rules_as_they_were(rules, monkeypatch):
    explorer, name = Explorer(rules, versus=rules, games=10), list(presets_of(rules))[1]
    runs, start = [], explorer._background.start
    monkeypatch.setattr(explorer._background, "start", lambda job: runs.append(start(job)))
    explorer._forms[1].preset.menu.value = name
    explorer.wait()
    played = [batch.rules for batch in explorer._sample.setups.values()]
    assert (played, len(runs)) == ([rules, simlib.redesigned(rules, preset=name)], 1)
    assert [len(table) for table in explorer.batches.values()] == [10, 10]
    explorer.close()


@pytest.mark.parametrize(("game", "name"), [(summ, "children"), (summ, "standard"), (croc, "very easy")])
@pytest.mark.slow
def test_simlib_play_opens_the_tab_of_its_preset(game, name, monkeypatch):
    pytest.importorskip("voila", reason="the voila extra is not installed")
    monkeypatch.setattr(os, "environ", dict(os.environ))
    monkeypatch.setattr("simlib.lab.serve", lambda *_: 0)
    assert main(["play", "--preset", name]) == 0
    tabs = play_page().children[0]
    board = tabs.children[tabs.selected_index]
    assert (board.match.rules, board._form.rules_form.preset.menu.value) == (game.PRESETS[name], name)
