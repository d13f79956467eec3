"""The two sides of a variant's report differ only in what it says."""

import re
import shutil
from dataclasses import replace

import pytest

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.batch.rule_columns import RANDOM_ANSWERS
from simlib.cli import main
from simlib.report import Study, redraw_report
from simlib.report.rows import rules_in
from simlib.report.storage import load_study
from simlib.report.summ_herum import length
from simlib.report.tables import Tables
from simlib.report.variant.pair import pair_of
from simlib.report.writer import write_study
from tests.ideas import Idle
from tests.report.support import faults_of_wording
from tests.support import ROOT, SAMPLES, TINY, board
from tests.typed_rules import rule_with

pytestmark = pytest.mark.usefixtures("figures_as_stamps", "three_boards")

CHILDREN = summ.PRESETS["children"]
AT_RANDOM = "every player but the learner answers it at random"


def played(study):
    """The rules of the other side and of the variant, as the study's table records them."""
    table = study.table("variant_measures")
    return [rules_in(next(table[table.series == side].itertuples())) for side in ("standard", "variant")]


@pytest.mark.parametrize(
    ("design", "shared", "where"),
    [
        (CHILDREN, "an ordinary die and captured bees sent back only to a hideout", "reference"),
        (summ.Rules(drops=1), "one drop to win", "reference"),
        (summ.Rules(board="brisk", drops=2), "two drops to win", "brisk"),
        (croc.Rules(pile_size=4), "piles of four tiles", None),
    ],
    ids=["children", "drops", "brisk", "piles"],
)
@pytest.mark.slow
def test_a_rule_that_does_nothing_gets_no_credit_for_the_rest_of_its_design(design, shared, where):
    design = replace(design, players=2) if where else design
    study = Study(rules=replace(design, house=[Idle()]), scale=TINY)
    verdict = study.verdict()
    assert verdict.findings == []
    assert f"set beside the same design without the rule. Both have {shared}." in verdict.text
    assert "standard" not in verdict.text.lower()
    assert set(re.findall("the board “(.*?)”", verdict.text)) == ({where} if where else set())
    ignoring = study.table("variant_measures").query("series == 'change' and measure != 'count'")
    assert set(ignoring.value.dropna()) == {0}
    assert played(study)[0] == design


def test_a_typed_rule_alone_is_set_beside_the_standard_game_on_its_own_board():
    study = Study(rules=summ.Rules(players=2, board="brisk", house=[Idle()]), scale=TINY)
    text = study.verdict().text
    assert "With two players, it is set beside the standard game.\n" in text
    assert "on the board “brisk” only, which is a reconstruction" in text
    assert (study.board.name, played(study)[0].board.name) == ("brisk", "brisk")


@pytest.mark.slow
def test_a_typed_rule_and_its_other_side_share_a_preset_on_every_board(tmp_path):
    study = Study("hungry", rules=replace(CHILDREN, players=2, house=[Idle()]), scale=TINY)
    text = write_study(tmp_path, study).read_text("utf-8")
    assert faults_of_wording(text) == []
    assert "standard" not in text.lower()
    assert "Both are played on the board “hungry”." in text
    assert "On every board the variant has an ordinary die." in text
    assert AT_RANDOM not in text
    shares = study.table("variant_boards").pivot(index="board", columns="series", values="value")
    assert shares.standard.equals(shares.variant)
    assert redraw_report(tmp_path).read_text("utf-8") == text


def test_a_preset_goes_on_the_board_of_the_study():
    hungry = summ.Rules(board="hungry")
    expected = [hungry, simlib.redesigned(hungry, preset="children")]
    assert played(Study("hungry", rules=CHILDREN, scale=TINY)) == expected
    assert played(Study("hungry", rules=expected[1], scale=TINY)) == expected


def test_a_redesign_of_the_studys_board_is_kept_and_a_board_with_no_pink_symbol_will_do():
    redesign = simlib.redesigned(summ.Rules(board="hungry"), route=6)
    assert pair_of(Study("hungry", rules=redesign)._plan)["variant"] == redesign
    bare = summ.Rules(board=board(frog_die=["black"], symbols={}), tongue_start=0)
    assert pair_of(Study(rules=replace(bare, house=[Idle()]))._plan)["standard"] == bare


@pytest.mark.parametrize("given", ["hungry", "reference"])
@pytest.mark.parametrize("preset", [[], ["--preset", "children"]])
def test_two_boards_are_refused(given, preset, tmp_path, capsys):
    simlib.save_rules(summ.Rules(board="brisk"), path := tmp_path / "mine.toml")
    command = ["report", "--quick", "--out", str(tmp_path), "--rules", str(path), "--board", given]
    assert main(command + preset) == 2
    assert f"on the board '{given}', and its rules are on another board, 'brisk" in capsys.readouterr().err


@pytest.mark.slow
def test_the_command_takes_the_board_of_a_rules_file_if_it_is_given_no_other(tmp_path):
    simlib.save_rules(summ.Rules(board="brisk"), path := tmp_path / "mine.toml")
    assert main(["report", "--quick", "--out", str(tmp_path), "--rules", str(path)]) == 0
    text = (tmp_path / "docs" / "report.md").read_text("utf-8")
    assert "The standard game is played on the board “reference”, and the variant on “brisk”." in text


def test_an_edited_board_that_kept_its_name_is_told_from_the_plausible_one():
    plausible = summ.plausible_boards()[0]
    edited = replace(plausible, pips=(5, 6))
    table = Study(edited, rules=summ.Rules(drops=1), scale=TINY).table("variant_boards")
    assert set(table.board[table.studied]) == {f"{plausible.name} (2)"}
    assert plausible.name in set(table.board[table.in_family])


def test_a_verdict_that_the_third_release_stored_says_what_it_was_set_beside(tmp_path):
    shutil.unpack_archive(SAMPLES / "verdict-study-format-1.zip", tmp_path)
    text = redraw_report(tmp_path).read_text("utf-8")
    said = (
        "The variant has the board brisk, two drops to win and the house rule Idle. Both games are for two"
        " players here. The variant is set beside the standard game. The standard game is played on the board"
        " “reference”, and the variant on “brisk”."
    )
    assert text.count(said) == 2  # On the first page, and in the verdict.
    assert "The learner is measured on the board “brisk” only" in text
    assert "same design" not in text
    stored = simlib.load_table(tmp_path / "data" / "variant_learners.csv")
    turns = stored.query("player == 'planner' and measure == 'turns' and series == 'standard'").value.item()
    assert f"| planner | turns | {turns:.0f} (" in text


@pytest.mark.parametrize(
    ("hook", "default"), [("set_up", {}), ("before_move", {}), ("set_up", {"default": 0})], ids=str
)
@pytest.mark.slow
def test_answers_at_random_are_told_of(hook, default, tmp_path):
    def ask(position):
        simlib.choose("Which hand?", [0, 1], **default)
        return position

    study = Study(rules=summ.Rules(players=2, drops=1, house=[rule_with(**{hook: ask})]), scale=TINY)
    first_page = write_study(tmp_path, study).read_text("utf-8").partition("## The verdict")[0]
    assert (AT_RANDOM in first_page) == (AT_RANDOM in study.verdict().text) == (not default)
    for name in ("variant_measures", "variant_care", "variant_spread", "variant_boards"):
        notes = study.table(name).query("series == 'variant'").get("note", [""])
        assert {RANDOM_ANSWERS in note for note in notes} == {not default}


@pytest.mark.slow
def test_a_rule_that_ends_a_stalled_design_is_not_said_to_stall_it():
    rule = rule_with(set_up=lambda position: position.replace(drops=[2, 2]))
    verdict = Study(rules=summ.Rules(players=2, turn_limit=30, house=[rule]), scale=TINY).verdict()
    assert any("Games stall less" in each for each in verdict.findings)
    assert "Games stall more." not in verdict.findings
    assert "endless" not in verdict.flaws


def test_no_report_says_one_minutes():
    committed, _ = load_study(ROOT)
    said = ""
    for players, measure in ((4, "median_turns"), (4, "long_turns"), (3, "median_turns")):
        turns = committed.row("race_measures", "child", measure, players=players).value
        tables = Tables(committed, 60 / turns)
        said += length.how_long.answer(tables).text + length.headline(tables)
    said += length.how_long.answer(Tables(committed, 1)).text
    rules = summ.Rules(players=2, drops=1)
    usual = Study(rules=rules, scale=TINY).table("variant_measures")
    turns = usual.query("player == 'child' and series == 'variant'").set_index("measure").value
    for section, measure in (("variant_change", "turns"), ("variant_spread", "long_turns")):
        answer = Study(rules=rules, scale=TINY, seconds_a_turn=60 / turns[measure]).answer(section)
        assert re.search(r" 1 minute\b", answer)
        said += answer
    assert "need about 1 minute" in said
    assert not re.search(r"(?<![\d.,])1 (minutes|seconds)", said)
