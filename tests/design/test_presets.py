from dataclasses import replace

import pytest

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.cli import main
from simlib.games import GAMES
from tests.typed_rules import FrogWins, Nothing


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


@pytest.fixture
def given(tmp_path, monkeypatch):
    """The rules that a command line hands on."""
    monkeypatch.chdir(tmp_path)
    simlib.save_rules(summ.Rules(board="hungry", players=3), "saved.toml")
    (tmp_path / "mine.py").write_text("from tests.typed_rules import Nothing")
    found = []
    monkeypatch.setattr("simlib.cli.designs.print_kit", lambda rules, *_, **__: found.append(rules))
    monkeypatch.setattr("simlib.report.write_report", lambda _, rules, **__: found.append(rules))
    monkeypatch.setattr("simlib.cli.servers.open_boards", lambda _, rules, __: found.append(rules))
    return lambda command: main(command.split()) or found.pop()


@pytest.mark.parametrize("command", ["print summ-herum", "report --out there", "play"])
def test_a_command_puts_the_preset_over_the_rules_file_and_keeps_typed_rules(command, given):
    assert given(f"{command} --preset children") == summ.PRESETS["children"]
    mine = summ.Rules(board="hungry", players=3, house=[Nothing()])
    found = given(f"{command} --preset children --rules saved.toml --house mine.py")
    assert found == simlib.redesigned(mine, preset="children")


@pytest.mark.parametrize(
    ("lines", "named"),
    [
        ("drops = 5\nhead_start = [0, 0, 0, 1]", "drops 5 in my.toml and head start 0 0 0 1 in my.toml"),
        ('Captured_to = "hive"', "captured to hive in my.toml"),
    ],
)
def test_a_command_refuses_a_preset_that_would_undo_the_rules_file(lines, named, given, tmp_path, capsys):
    (tmp_path / "my.toml").write_text(f'game = "summ_herum"\n{lines}')
    for command in ("print summ-herum", "report --out there", "play"):
        assert given(f"{command} --rules my.toml --preset children") == 2
        assert f"the preset children would undo {named}:" in capsys.readouterr().err


def test_a_command_refuses_a_preset_that_would_undo_a_files_own_die(given, capsys):
    rules = simlib.redesigned(summ.Rules(), pips=[4, 5, 6])
    simlib.save_rules(rules, "my.toml")
    summ.save_board(rules.board, "board.toml")
    for option, path in (("--rules", "my.toml"), ("--board", "board.toml")):
        assert given(f"print summ-herum {option} {path} --preset children") == 2
        assert f"would undo the die 4 5 6 in {path}:" in capsys.readouterr().err


def test_a_file_may_agree_with_a_preset_and_a_flag_settles_a_conflict(given):
    children = summ.PRESETS["children"]
    simlib.save_rules(replace(children, drops=5), "my.toml")
    assert given("print summ-herum --rules my.toml --preset children --drops 4") == replace(children, drops=4)
    simlib.save_rules(croc.PRESETS["hard"], "my.toml")
    assert given("play --rules my.toml --preset very-hard") == croc.PRESETS["very hard"]
    assert given("play --rules my.toml --preset easy") == 2


def test_flags_go_on_top_of_a_preset_but_the_board_takes_its_die(given):
    on_hungry = simlib.redesigned(summ.Rules(board="hungry"), preset="children")
    assert on_hungry.board.pips != summ.Rules(board="hungry").board.pips
    assert given("print summ-herum --drops 5 --preset children --board hungry") == replace(on_hungry, drops=5)
    assert given("report --out there --preset children --board hungry") == on_hungry


def test_a_preset_tells_its_game_and_suits_no_other(given, capsys):
    for game in GAMES.values():
        for name, rules in game.presets.items():
            assert given(f"play --preset {name.replace(' ', '-')}") == rules
    for command in ("print summ-herum", "play --rules saved.toml"):
        assert given(f"{command} --preset easy") == 2
        assert "unknown preset 'easy': choose from standard, children" in capsys.readouterr().err
