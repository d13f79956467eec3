from dataclasses import dataclass, field
from fractions import Fraction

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
        ('game = "summ_herum"\nformat = 3', "format 3"),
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


class Tuned(simlib.HouseRule):
    on = True
    rate = 0.25
    limit = 10
    top_speed = 1
    label = "slow"
    squares = (1, 2)
    prices = {"hive": 1}
    suit = croc.Suit.SUNS
    odds = Fraction(1, 3)
    most: int | None = None
    place: "int | str" = 3

    def set_up(self, position):
        return position


def load_typed(parameters, folder, kind=Tuned):
    lines = ['game = "summ_herum"', "[[house]]", f'name = "{kind.__name__}"', "[house.parameters]"]
    (folder / "rules.toml").write_text("\n".join([*lines, parameters]), encoding="utf-8")
    return simlib.load_rules(folder / "rules.toml", house=[kind]).house[0]


@pytest.mark.parametrize(
    ("line", "name", "meant"),
    [
        ('on = "no"', "on", False),
        ('on = " Off"', "on", False),
        ("on = 0", "on", False),
        ('On = "Yes"', "on", True),
        ('rate = "0.5"', "rate", 0.5),
        ("Limit = 8", "limit", 8),
        ("limit = 8.0", "limit", 8),
        ("limit = 2.5", "limit", 2.5),
        ('"Top speed" = "2"', "top_speed", 2),
        ("top-speed = 2", "top_speed", 2),
        ('label = "No"', "label", "No"),
        ('squares = ["4", 5, 6.0]', "squares", (4, 5, 6)),
        ('prices = { blossom = "2" }', "prices", {"blossom": 2}),
        ('suit = "Crowns"', "suit", croc.Suit.CROWNS),
        ('odds = "1/6"', "odds", Fraction(1, 6)),
        ('most = "7"', "most", 7),
        ('place = "hive"', "place", "hive"),
    ],
)
def test_a_parameter_is_read_as_it_was_meant(line, name, meant, tmp_path):
    assert repr(getattr(load_typed(line, tmp_path), name)) == repr(meant)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('on = "nein"', "Tuned.on: it must be true or false, not 'nein'"),
        ("on = 2", "true or false, not 2"),
        ('rate = "0,5"', "Tuned.rate: it must be a number .* no comma, not '0,5'"),
        ('rate = "50%"', "must be a number"),
        ('limit = ""', "must be a number"),
        ("limit = true", "must be a number"),
        ("limit = [8]", "must be a number"),
        ("limit = 2003-01-02", "must be a number"),
        ("label = 3", "must be text"),
        ('squares = "4, 5"', "must be a list"),
        ('squares = [4, "five"]', "must be a number"),
        ("prices = 2", "must be a table"),
        ('suit = "spades"', "must be one of"),
        ('odds = "1/0"', "must be a number"),
        ('most = "many"', "must be a number"),
        ("limit = 8\nLimit = 9", "Tuned.limit is given twice"),
    ],
)
def test_a_parameter_of_the_wrong_type_is_refused(line, message, tmp_path):
    with pytest.raises(ValueError, match=f"rules.toml: .*{message}"):
        load_typed(line, tmp_path)


def test_a_rule_that_needs_arguments_is_read_by_its_defaults_and_annotations(tmp_path):
    class Called(Tuned):
        def __init__(self, steps: int, loud=True):
            self.steps, self.loud = steps, loud

    @dataclass
    class Data(simlib.HouseRule):
        steps: int
        loud: bool = True
        on: bool = True
        tiles: set = field(default_factory=set)
        set_up = Tuned.set_up

    for kind in (Called, Data):
        rule = load_typed('Steps = "2"\nloud = "no"\non = "no"', tmp_path, kind)
        assert repr((rule.steps, rule.loud, rule.on)) == "(2, False, False)"


def test_values_of_other_types_that_were_saved_come_back(tmp_path):
    rules = summ.Rules(house=[Tuned(on="no", rate="0,5", limit=8.0, label=3, squares=[1, "hive"])])
    simlib.save_rules(rules, tmp_path / "rules.toml")
    simlib.save_game(simlib.Match(rules), tmp_path / "game.json")
    assert repr(simlib.load_rules(tmp_path / "rules.toml", house=[Tuned])) == repr(rules)
    assert repr(simlib.load_game(tmp_path / "game.json", house=[Tuned]).rules) == repr(rules)


def test_a_name_that_no_file_can_hold_is_refused_when_the_rule_is_given(tmp_path):
    longest = type("R" * 80, (Tuned,), {})
    simlib.save_rules(rules := summ.Rules(house=[longest()]), tmp_path / "rules.toml")
    assert simlib.load_rules(tmp_path / "rules.toml", house=[longest]) == rules
    with pytest.raises(ValueError, match="a house rule's name must be one line of 1 to 80 characters"):
        summ.Rules(house=[type("R" * 81, (Tuned,), {})()])


def test_rules_whose_names_differ_only_in_case_are_told_apart(tmp_path):
    kinds = [type(name, (simlib.HouseRule,), {"set_up": lambda self, start: start}) for name in ("Ab", "AB")]
    simlib.save_rules(summ.Rules(house=[kind() for kind in kinds]), tmp_path / "rules.toml")
    assert list(map(type, simlib.load_rules(tmp_path / "rules.toml", house=kinds).house)) == kinds


@pytest.mark.parametrize("version", [1, 2])
def test_stored_values_of_other_types_still_open(version):
    (rule,) = simlib.load_rules(SAMPLES / f"rules-other-types-format-{version}.toml", house=[Tuned]).house
    assert (rule.on, rule.limit, rule.label, list(rule.squares)) == (2, "none", 3, [1, "hive"])


@pytest.mark.parametrize(("old", "new"), [("on = 2", 'on = "nein"'), ('"none"', '"0,5"')])
def test_a_slip_in_a_stored_file_is_still_refused(old, new, tmp_path):
    text = (SAMPLES / "rules-other-types-format-1.toml").read_text()
    (tmp_path / "rules.toml").write_text(text.replace(old, new))
    with pytest.raises(ValueError, match="it must be"):
        simlib.load_rules(tmp_path / "rules.toml", house=[Tuned])
