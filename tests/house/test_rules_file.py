import pytest
from hypothesis import given, settings

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.cli import main
from tests.support import SAMPLES, SMALL_BOARD, croc_rules, summ_rules
from tests.typed_rules import CatchUp, ExtraTurn, FrogWins, HeadStart


@settings(max_examples=60)
@given(summ_rules() | croc_rules)
@pytest.mark.filterwarnings("ignore::simlib.summ_herum.BoardWarning")
def test_any_rules_come_back(tmp_path, rules):
    simlib.save_rules(rules, tmp_path / "rules.toml")
    assert simlib.load_rules(tmp_path / "rules.toml") == rules


def test_a_file_holds_only_what_differs(tmp_path):
    simlib.save_rules(summ.Rules(drops=2, board="brisk"), path := tmp_path / "short.toml")
    assert path.read_text() == 'format = 1\ngame = "summ_herum"\nboard = "brisk"\ndrops = 2\n'


def test_a_file_is_read_as_it_was_meant(tmp_path):
    summ.save_board(SMALL_BOARD, tmp_path / "Small Board.toml")
    typed = """Game = “Summ herum”\r
    "Head start" = "0, 1"\r
    PLAYERS = "2"
    one-way = True
    Captured_To = " Hideout "
    board = "Small Board.toml"
    house = ["extraturn", {Name = "FrogWins", parameters = {limit = "3"}}]
    """
    (path := tmp_path / "rules.toml").write_text(typed, encoding="utf-16")
    changes = {
        "head_start": [0, 1],
        "one_way": True,
        "captured_to": "hideout",
        "house": [ExtraTurn(), FrogWins(limit=3)],
    }
    assert simlib.load_rules(path, house=[ExtraTurn, FrogWins]) == summ.Rules(
        players=2, board=SMALL_BOARD, **changes
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("drops = 2", 'game is missing: start the file with game = "crocodile_hop" or'),
        ('game = "chess"', "unknown game 'chess'"),
        ('game = "crocodile_hop"\ndrops = 2', "unknown rule 'drops'"),
        ('game = "summ_herum"\ndrops = two', "not valid TOML.*drops = two"),
        ('game = "summ_herum"\ndrops = 0', "drops must be a whole number from 1"),
        ('game = "summ_herum"\nboard = 3', "unknown board 3"),
        ('game = "summ_herum"\nformat = 2', "format 2"),
        ('game = "summ_herum"\nhouse = [3]', "a rule's name, not 3"),
        ('game = "summ_herum"\nhouse = "Lost"', "needs the house rule Lost"),
        ('game = "summ_herum"\n[[house]]\nname = "FrogWins"\nparameters = {most = 1}', "no parameter 'most'"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(text, message, tmp_path):
    (path := tmp_path / "rules.toml").write_text(text)
    with pytest.raises(ValueError, match=f"rules.toml: .*{message}"):
        simlib.load_rules(path, house=[FrogWins])


def test_files_name_their_rules_and_hold_no_code(tmp_path):
    house = [FrogWins(limit=3), HeadStart((0, 1)), CatchUp(2)]
    rules, offered = summ.Rules(players=2, house=house), [CatchUp, FrogWins, HeadStart((0, 0))]
    games, match = simlib.simulate(rules, "runner", games=9), simlib.replay(rules, "runner", game=8)
    simlib.save_rules(rules, tmp_path / "rules.toml")
    simlib.save_game(match, tmp_path / "game.json")
    simlib.save_table(games, tmp_path / "games.parquet")
    table = simlib.load_table(tmp_path / "games.parquet")
    assert simlib.summarize(table).equals(simlib.summarize(games))
    for load in (
        lambda house: simlib.load_game(tmp_path / "game.json", house=house),
        lambda house: simlib.replay(table, game=8, house=house),
        lambda house: simlib.replay(
            simlib.load_rules(tmp_path / "rules.toml", house=house), "runner", game=8
        ),
    ):
        assert load(offered).position == match.position
        with pytest.raises(ValueError, match="needs the house rules FrogWins and HeadStart"):
            load([CatchUp])


def test_the_stored_samples_open():
    rules = simlib.load_rules(SAMPLES / "rules-format-1.toml", house=[FrogWins])
    assert (rules.head_start, rules.board.squares, rules.house[0].limit) == ((0, 1), 8, 3)
    match = simlib.load_game(SAMPLES / "race-game-format-2.json", house=[FrogWins])
    assert (match.rules, match.start.tongue, match.position.notes) == (rules, 5, {"caught": 3})


def test_the_command_line_takes_a_rules_file_and_flags_override_it(tmp_path, capsys):
    simlib.save_rules(summ.Rules(players=2, drops=2), path := tmp_path / "short.toml")
    flags = ["--rules", str(path), "--games", "9", "--out", str(tmp_path / "games.csv")]
    more = ["--drops", "4", "--head-start", "0,1", "--captured-to", "hideout", "--one-way", "--catch-up", "1"]
    assert main(["simulate", "summ-herum", *flags, *more]) == 0
    rules = summ.Rules(players=2, drops=4, head_start=[0, 1], captured_to="hideout", one_way=True, catch_up=1)
    assert simlib.load_table(tmp_path / "games.csv").equals(simlib.simulate(rules, "runner", games=9))
    assert main(["simulate", "crocodile-hop", *flags]) == 2
    assert "holds rules of Summ herum, not of Crocodile Hop" in capsys.readouterr().err
    assert main(["simulate", "crocodile-hop", "--pads-removed", "0", *flags[2:]]) == 0
    assert simlib.load_table(tmp_path / "games.csv").attrs["rules"] == croc.Rules(pads_removed=0).to_dict()
