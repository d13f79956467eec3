import re
import shlex
import sys
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from inspect import getsource
from itertools import product
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.cli import main
from simlib.crocodile_hop.players.card import CARD
from simlib.printing import crocodile_hop, summ_herum
from simlib.printing.card import parameters_in_words
from simlib.printing.dice import map_to_ordinary_die
from simlib.printing.document import PAPERS
from simlib.widgets import BoardEditor
from tests.ideas import AgainstTheFrog, Flies, SavingThrow, Tokens, rules_with
from tests.support import HOP_CHANGES, RACE_CHANGES, board, croc_rules, summ_rules
from tests.typed_rules import FrogWins, rule_with


def pages(rules, path, **options):
    document = pypdfium2.PdfDocument(simlib.print_kit(rules, path / "kit.pdf", **options).read_bytes())
    return document, [" ".join(page.get_textpage().get_text_range().split()) for page in document]


@given(st.lists(st.integers(1, 5), min_size=1, max_size=60))
def test_ordinary_rolls_give_each_face_exactly_its_chance(faces):
    rolls, spans = map_to_ordinary_die(faces)
    numbers = ["".join(digits) for digits in product("123456", repeat=rolls)]
    shown = [[face for first, last, face in spans if first <= number <= last] for number in numbers]
    assert all(len(each) == 1 for each in shown)
    kept = Counter(face for (face,) in shown if face is not None)
    assert {face: Fraction(n, kept.total()) for face, n in kept.items()} == {
        face: Fraction(faces.count(face), len(faces)) for face in faces
    }
    assert rolls == 1 or len(faces) > 6


@pytest.mark.parametrize(
    ("squares", "paper", "size", "sheets"), [(24, "A4", (210, 297), 2), (60, "letter", (216, 279), 9)]
)
@pytest.mark.slow
def test_a_pawn_fits_every_square_and_pocket_on_paper(squares, paper, size, sheets, tmp_path):
    rules = simlib.redesigned(summ.Rules(), squares=squares, pockets=squares == 60)
    document, texts = pages(rules, tmp_path, paper=paper)
    assert [round(side * 25.4 / 72) for side in document[0].get_size()] == list(size)
    printed = [page for page, text in zip(document, texts, strict=True) if text.startswith("Board: row")]
    assert len(printed) == sheets
    assert set(map(str, range(squares))) <= set(" ".join(texts[3:-1]).split())
    pixels = np.vstack(
        [page.render(4 * 25.4 / 72, rev_byteorder=True).to_numpy()[..., :3] for page in printed[:4]]
    )
    for colours in (["fffbea"], ["3f8f46", "24602b"]):  # A square, and a hideout with its outline.
        inside = np.any(
            [np.abs(pixels - np.array([*bytes.fromhex(each)])).max(axis=2) < 6 for each in colours], axis=0
        )
        boxes = ndimage.find_objects(ndimage.label(ndimage.binary_closing(inside))[0])
        assert 16 < max(min(side.stop - side.start for side in box) for box in boxes) / 4 < 23


@settings(max_examples=8)
@given(croc_rules | summ_rules())
@pytest.mark.slow
def test_any_rules_fit_on_one_card(tmp_path_factory, rules):
    _, texts = pages(rules, tmp_path_factory.mktemp("kit"), paper="Letter")
    assert "The end" in texts[0]
    assert re.search("Tim Schutz|HABA", texts[0])
    assert texts[-1].startswith("Playtest sheet")


@pytest.mark.parametrize(
    ("module", "rules"),
    [
        *((crocodile_hop, croc.Rules(**each)) for each in HOP_CHANGES[1:]),
        *((summ_herum, summ.Rules(**each)) for each in RACE_CHANGES[1:]),
    ],
    ids=str,
)
def test_just_what_a_change_alters_on_the_card_is_marked(module, rules):
    standard, changed = (module.kit_pages(each, PAPERS["a4"])[0]["blocks"] for each in (type(rules)(), rules))
    assert not any(block["kind"] == "marked" for block in standard)
    new = [block for block in changed[2:] if block["words"] not in [each["words"] for each in standard]]
    assert {block["kind"] for block in new} == {"marked"}
    assert len(new) > 1 or "board" in rules.changes()  # One explains the mark.


def test_users_text_stays_text_and_a_typed_rule_is_on_the_card(tmp_path):
    class Odd(simlib.HouseRule):
        """#panic("no") *b* _c_ $d$ <e> @f \\g `h` // i"""

        limit = 8

        def after_turn(self, turn):
            return turn.after

    name = '#read("x") </text> & $y'
    _, texts = pages(summ.Rules(board=board(name=name), house=[Odd()]), tmp_path)
    assert f"Odd. {Odd.__doc__} Here limit is 8." in texts[0]
    assert all(name in text and "reconstruction" in text for text in texts)


def test_the_solitaires_kit_has_its_pieces_and_the_card_and_repeats(tmp_path):
    _, texts = pages(croc.Rules(), tmp_path)
    assert all(rule.words in texts[1] for rule in CARD)
    assert texts[4].count("hop") == 24
    first = (tmp_path / "kit.pdf").read_bytes()
    assert simlib.print_kit(croc.Rules(), tmp_path / "again.pdf").read_bytes() == first


@pytest.mark.parametrize(
    ("module", "rules", "row"),
    [(crocodile_hop, croc.Rules(), "5,9"), (summ_herum, summ.Rules(), "2,1,60,12,8")],
)
def test_the_playtest_sheets_headings_are_those_that_load(module, rules, row, tmp_path):
    head = module.kit_pages(rules, PAPERS["a4"])[-1]["blocks"][-1]["head"]
    (tmp_path / "notes.csv").write_text(f"{','.join(head)}\n{row},fine")
    played = simlib.load_playtests(tmp_path / "notes.csv")
    assert set(played.select_dtypes(np.number)) == set(head[:-1])


def test_the_command_and_the_editor_replace_no_earlier_kit(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    editor = BoardEditor(replace(summ.load_board(), name="mine"), games=10)
    for _ in range(2):
        assert main(["print", "summ-herum", "--drops", "2"]) == 0
        editor._buttons["Print"].click()
    assert sorted(path.stem for path in tmp_path.glob("*.pdf")) == [
        "my-board",
        "my-board-2",
        "summ-herum",
        "summ-herum-2",
    ]
    assert "2 drops" in pypdfium2.PdfDocument("summ-herum.pdf")[0].get_textpage().get_text_range()
    for wrong, message in (
        (["--paper", "A3"], "unknown paper 'a3'"),
        (["--out", "kit.txt"], "must end in .pdf"),
    ):
        assert main(["print", "crocodile-hop", *wrong]) == 2
        assert message in capsys.readouterr().err


def printed_lines(path):
    *_, sheet = pypdfium2.PdfDocument(path.read_bytes())
    return sheet.get_textpage().get_text_range().splitlines()


@pytest.mark.parametrize(
    "rules",
    [summ.Rules(), summ.Rules(board=board(name="mine", pips=[4, 5]), drops=2), croc.Rules(wrap=False)],
)
def test_the_sheets_command_checks_against_the_kits_own_rules(rules, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("My-kit-rules.toml").write_text("mine")
    Path("notes.csv").write_text("minutes\n12\n")
    for _ in range(2):
        path = simlib.print_kit(rules, "-My 'kit'.pdf")
    assert Path("My-kit-rules.toml").read_text() == "mine"
    assert len(list(tmp_path.glob("*.toml"))) == 1 + bool(rules.changes())

    def check(played, against, *_, **__):
        sys.exit(0 if against == rules else 1)

    monkeypatch.setattr("simlib.cli.playtests.check_playtests", check)
    (command,) = (line for line in printed_lines(path) if line.startswith("simlib playtests"))
    with pytest.raises(SystemExit, match="0"):
        main(shlex.split(command)[1:])


def test_the_sheets_command_checks_against_the_kits_typed_rule(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("notes.csv").write_text("players,captures\n2,1\n")
    Path("my rule.py").write_text(
        f"from simlib import HouseRule\n{getsource(FrogWins)}\nshort = FrogWins(limit=2)"
    )
    assert main(["print", "summ-herum", "--players", "2", "--house", "my rule.py", "--out", "k.pdf"]) == 0
    monkeypatch.setattr(
        "simlib.cli.playtests.check_playtests", lambda _, rules, *a, **k: sys.exit(repr(rules))
    )
    command = re.search(r"simlib playtests .*\.py'", " ".join(printed_lines(Path("k.pdf"))))[0]
    with pytest.raises(SystemExit, match=re.escape("Rules(players=2, house=[FrogWins(limit=2)])")):
        main(shlex.split(command)[1:])


class Puddles(simlib.HouseRule):
    notes = {"puddle": 0}

    def set_up(self, position):
        return position.replace(notes={"puddle": simlib.roll(4)})

    def marks(self, position):
        return {position.notes["puddle"]: "puddle", 9: "stone"}


class Weather(simlib.HouseRule):
    def set_up(self, position):
        return position.replace(resting="suns" if simlib.roll(["dry", "wet"]) == "wet" else None)


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        (croc.Rules(house=[Weather()]), ["Rolls for Weather", "dry", "wet"]),
        (
            rules_with(Flies),
            [
                "12 or more is a win",
                "Add any bonus",
                "fly the first pad of the ace row",
                "Here pads is (0, 0), (2, 2) and (4, 1)",
            ],
        ),
        (rules_with(SavingThrow), ["Rolls for SavingThrow Roll an ordinary die", "Here needs is 4"]),
        (
            rules_with(Tokens, board="brisk"),
            ["Rolls for Tokens", "Each player keeps their own. It starts at 0"],
        ),
        (
            summ.Rules(board="brisk", drops=1, house=[Puddles()]),
            ["stone square 9", "Other marks differ from game to game", "4 4 5 to 6 Roll again"],
        ),
    ],
)
@pytest.mark.slow
def test_the_kit_has_the_marks_dice_and_tokens_that_a_rule_needs(rules, said, tmp_path):
    words = " ".join(pages(rules, tmp_path)[1])
    assert [each for each in said if each not in words] == []


def test_a_pair_of_numbers_is_not_taken_for_a_pad(tmp_path):
    rule = rule_with(
        odds=(2, 2),
        marks=lambda position: {(2, 2): "fly"},
        set_up=lambda position: position.replace(bonus=sum(simlib.roll([(0, 1), (1, 2)]))),
    )
    words = " ".join(pages(croc.Rules(house=[rule]), tmp_path)[1])
    assert "Here odds is 2 and 2." in words
    assert "1 to 3 (0, 1) 4 to 6 (1, 2)" in words


def test_the_kit_has_the_drops_that_a_rule_lets_the_players_collect():
    rules = summ.Rules(board="brisk", players=2, drops=1, house=[AgainstTheFrog(goal=3)])
    assert summ_herum.kit_pages(rules, PAPERS["a4"])[2]["blocks"][-1]["svg"].count("#f7c600") == 3


def test_marks_that_every_game_has_are_on_the_pond():
    pond = crocodile_hop.kit_pages(rules_with(Flies), PAPERS["a4"])[2]["blocks"][1]["svg"]
    assert pond.count(">fly<") == len(Flies.pads)


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ({10, 2, 3}, "2, 3 and 10"),
        ({1: 2, 3: (4, 5)}, "2 for 1 and (4, 5) for 3"),
        ([[1, 2], 3], "(1 and 2) and 3"),
        (np.array([0.5, 2]), "0.5 and 2"),
        (range(2, 9), "2 to 8"),
        (croc.Suit.SUNS, "suns"),
        (Fraction(1, 3), "1/3"),
        (np.inf, "unlimited"),
        (None, "not set"),
        (True, "yes"),
        (lambda: 0, "a formula of the designer's"),
        (object(), "the designer's object"),
    ],
)
def test_a_parameter_is_given_in_words(value, words):
    class Safe(simlib.HouseRule):
        safe_squares = 0

    assert parameters_in_words(Safe(safe_squares=value)) == f"Here safe squares is {words}."


def test_odd_letters_and_long_words_stay_on_the_page(tmp_path):
    rule = rule_with(after_turn=lambda turn: turn.after, __doc__=f"{'W' * 200} end")
    name = f"{'W' * 70}\u0378\uffffä"  # No letter has been given the first of these codes, so no font has it.
    with pytest.warns(UserWarning, match="no font"):
        document, texts = pages(summ.Rules(board=board(name=name), house=[rule]), tmp_path)
    assert all(f"{'W' * 70}[U+0378]\ufffdä" in text.replace(" ", "") for text in texts)
    assert f"{'W' * 200}end" in texts[0].replace(" ", "")
    for page in document:
        assert (page.render(1).to_numpy()[:, -20:] == 255).all()
