from dataclasses import replace

import pytest

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.games import GAMES
from tests.typed_rules import FrogWins


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_any_preset_leads_to_any_other(game):
    assert game.rules_type() in game.presets.values()
    for rules in game.presets.values():
        assert {name: simlib.redesigned(rules, preset=name) for name in game.presets} == game.presets


def test_a_preset_keeps_the_board_the_players_and_typed_rules_and_resets_the_rest():
    mine = summ.Rules(board="hungry", players=3, colours=(3, 1, 0), tongue_start=2, house=[FrogWins(limit=3)])
    found = simlib.redesigned(replace(mine, catch_up=2, drops=5), preset="children")
    assert found == simlib.redesigned(mine, pips=[1, 2, 3, 4, 5, 6], captured_to="hideout")
    assert simlib.redesigned(found, preset="standard") == mine


def test_other_changes_go_on_top_of_a_preset():
    found = simlib.redesigned(summ.Rules(), board="hungry", preset="children", drops=2)
    assert (found.board.pockets, max(found.board.pips), found.drops) == (True, 6, 2)
    assert simlib.redesigned(croc.Rules(), wrap=False, preset="easy") == croc.Rules(pile_size=8, wrap=False)


def test_a_sweep_can_vary_the_preset():
    table = simlib.sweep(croc.Rules(), "greedy", {"preset": ["very easy", "hard"]}, games=200)
    easy, hard = table.query("measure == 'win'").itertuples()
    assert (easy.preset, easy.low > hard.high) == ("very easy", True)


def test_an_unknown_preset_is_refused_with_the_known_ones():
    with pytest.raises(ValueError, match=r"preset.*children"):
        simlib.redesigned(summ.Rules(), preset="easy")
