"""What the report says must follow from its tables, in plain words, on any board."""

import re
import warnings
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pypdfium2
import pytest

import simlib
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.charts.scales import value_labels
from simlib.cli import main
from simlib.core.measures.intervals import Estimate
from simlib.report import Study
from simlib.report.figures import WINS, with_prose_rounding
from simlib.report.rows import rules_in
from simlib.report.storage import load_study
from simlib.report.summ_herum import family, head_start, least_change, luck
from simlib.report.text import first_page
from simlib.report.words import format_amount, format_cell, format_number, percent
from simlib.report.writer import write_study
from tests.report.support import faults_of_wording, with_table
from tests.support import ROOT, TINY, board
from tests.typed_rules import FrogWins, rule_with


def test_a_number_is_whole_from_ten_up_and_has_two_digits_below():
    numbers = {26.5001: "27", 134.4: "134", 0.456: "0.46", 9.96: "10", 1234: "1,234", 0: "0", 0.5: "0.5"}
    assert {n: format_number(n) for n in numbers} == numbers
    assert [percent(n) for n in (0.756, 0.997, 1, 0.0004)] == ["76%", "over 99%", "100%", "under 0.1%"]


def test_a_table_and_a_figure_round_as_the_prose_does():
    found = Estimate(0.7564, 0.7521, 0.7604)
    assert format_cell(found) == f"{percent(found)} (75 to 77)"
    assert value_labels(pd.DataFrame([found]), with_prose_rounding(WINS)) == ["76"]


def test_a_bound_is_rounded_the_safe_way():
    assert [format_amount(Estimate(value, 838.7, np.inf)) for value in (np.nan, 838.9)] == ["over 838", "839"]


def test_the_committed_report_is_in_plain_words():
    assert faults_of_wording((ROOT / "docs" / "report.md").read_text(encoding="utf-8")) == []
    for slip in (
        "It is 43.7% here.",
        "Seat 0 wins",
        "by 5 points",
        "with captured_to",
    ):
        assert faults_of_wording(slip)


def test_the_presets_are_what_the_report_recommends():
    tables, _ = load_study(ROOT)
    assert least_change.is_recommended(tables)
    assert rules_in(tables.row("race_least_change", "least", "bite", players=4)) == summ.PRESETS["children"]
    assert "pick the preset `children`" in least_change.chosen_change.answer(tables).explanation
    levels = tables("hop_steps", series="careful").itertuples()
    assert [(row.level, rules_in(row)) for row in levels] == list(croc.PRESETS.items())


def test_the_committed_figures_of_the_advice_meet_every_aim():
    tables, _ = load_study(ROOT)
    here = tables("race_least_change", series="least", players=4).set_index("measure")
    assert here.low["bite"] > 0.25
    assert here.low["care"] > 0.3
    assert here.high["edge"] < 0.05
    boards = tables("race_least_change_boards", series="least", measure="in_time")
    assert len(boards) == 28
    assert (boards.low > 0.9).sum() >= 26
    assert boards.low.min() > 0.8
    stalling = tables("race_stalling", series="least").set_index("measure")
    assert stalling.high["design"] - stalling.low["die"] < 0.1
    assert set(tables("race_search").seed).isdisjoint([*here.seed, *boards.seed])


@pytest.mark.slow
def test_the_preset_meets_its_aims_on_yet_other_games():
    rules = summ.PRESETS["children"]
    found = simlib.summarize(simlib.simulate(rules, "child", games=100_000, seed=77))
    assert found.low["capture_rate"] > 0.25
    assert found.high.filter(like="wins_").max() < 0.3
    assert simlib.tournament(rules, ["careful", *["runner"] * 3], games=3_000, seed=77).low["careful"] > 0.3
    boards = [
        simlib.redesigned(summ.Rules(), board=each, preset="children") for each in summ.plausible_boards()
    ]
    shares = [(simlib.simulate(each, "child", games=2_000, seed=77).turns <= 90).mean() for each in boards]
    assert sorted(shares)[2] >= 0.9
    assert min(shares) >= 0.8


@pytest.mark.parametrize(
    ("name", "rows", "change", "fault"),
    [
        ("race_least_change", "measure == 'edge'", 0.05, "favours one player too much"),
        ("race_least_change", "measure == 'care'", -0.1, "rewards care too little"),
        ("race_least_change", "measure == 'bite'", -0.22, "leaves the frog too little to catch"),
        ("race_least_change_boards", "measure == 'in_time' and board == 'hungry'", -0.3, "is too slow on"),
        ("race_least_change_boards", "measure == 'in_time' and 0.9 < value < 0.97", -0.08, "is too slow on"),
        ("race_stalling", "measure == 'design'", 0.3, "pays for putting off a drop"),
    ],
)
@pytest.mark.slow
def test_a_design_that_misses_an_aim_on_the_fresh_games_is_not_recommended(name, rows, change, fault):
    table = load_study(ROOT)[0](name).copy()
    assert "**Play Summ herum with" in "".join(first_page(with_table(name, table)))
    table.loc[table.query(f"series == 'least' and {rows}").index, ["value", "low", "high"]] += change
    page = "".join(first_page(with_table(name, table)))
    assert f"but that {fault}" in page
    assert "**Play Summ herum with" not in page


@pytest.mark.parametrize(
    ("wins", "advice"),
    [
        ([0.1, 0.45, 0.9], "with one drop.** With that change it then wins 45%"),
        ([0.2, 0.7, 0.9], "if it lost the last game.** With that change it then wins 47%"),  # 0.7 / 1.5.
    ],
)
def test_the_head_start_is_the_plainest_that_makes_an_even_match(wins, advice):
    table = load_study(ROOT)[0]("race_handicap", series="least").assign(value=wins, low=wins, high=wins)
    assert advice in head_start.advice(with_table("race_handicap", table))


def test_each_level_changes_one_rule_and_is_harder_for_every_player():
    steps = [rules.to_dict() for rules in croc.PRESETS.values()]
    assert croc.PRESETS["normal"] == croc.Rules()
    assert all(sum(one[name] != other[name] for name in one) == 1 for one, other in pairwise(steps))
    wins = load_study(ROOT)[0]("hop_steps").groupby("series").value
    assert len(wins) == 3
    assert wins.is_monotonic_decreasing.all()


@pytest.mark.parametrize(("errors", "verdict"), [(2.5, family.NEVER_REVERSED), (5, family.VARIES)])
def test_one_chance_reversal_does_not_overturn_a_finding(errors, verdict):
    table = load_study(ROOT)[0]("race_family").copy()
    case = table.index[table.claim == "shorter"][0]
    table.loc[case, ["value", "low", "high"]] = [
        errors * 0.01,
        (errors - 1.96) * 0.01,
        (errors + 1.96) * 0.01,
    ]
    assert family.judge_claim(with_table("race_family", table), "shorter") == verdict


def test_a_finding_that_one_board_leaves_open_does_not_hold_on_all():
    table = load_study(ROOT)[0]("race_family").copy()
    assert family.judge_claim(with_table("race_family", table), "child") == family.HOLDS
    table.loc[table.index[table.claim == "child"][0], "unfinished"] = 0.5
    assert family.judge_claim(with_table("race_family", table), "child") == family.NEVER_REVERSED


def test_a_share_is_set_against_what_chance_would_give():
    table = load_study(ROOT)[0]("race_drama")
    for comebacks, words in ((0.5, "A lead counts:"), (0.75, "A lead counts for little")):
        changed = table.assign(value=comebacks, low=comebacks - 0.01, high=comebacks + 0.01)
        assert luck.comebacks.answer(with_table("race_drama", changed)).finding.startswith(words)


def report_on(folder, replace=False, **study):
    text = write_study(folder, Study(scale=TINY, **study), replace).read_text(encoding="utf-8")
    assert faults_of_wording(text) == []
    assert all((folder / "docs" / link).exists() for link in re.findall(r"\]\((figures/.*?)\)", text))
    return text


@pytest.mark.usefixtures("figures_as_stamps", "three_boards")
@pytest.mark.slow
def test_reports_on_odd_boards_say_only_what_they_can(tmp_path):
    """One test, so that the experiments that need no board are run once."""
    sleepy = board(name="<b>$x$ | *y*", frog_die=["black"], pips=[6])
    text = report_on(tmp_path, board=sleepy)
    assert "`race_exact`: no exact values are stored for this board" in text
    assert "the frog never woke or captured" in text
    assert not any(part in text for part in ("<b>", "*y*", "is too long for", "**Play Summ herum with"))
    assert sleepy.name in " ".join(
        page.get_textpage().get_text_range()
        for page in pypdfium2.PdfDocument((tmp_path / "docs" / "report.pdf").read_bytes())
    )

    own = simlib.load_table(tmp_path / "data" / "best_play.csv").assign(games=1_234)
    simlib.save_table(own, tmp_path / "data" / "best_play.csv")
    text = report_on(tmp_path, replace=True, board=board(pips=[1], frog_die=["yellow", "pink", "blue"]))
    assert "turns of 1,234 deals" in text  # Bounds that the user has found are kept.
    assert "does not always end on this board" in text
    assert "typically need over 833 minutes" in text
    assert re.search(r"the frog catches over [\d,]+ bees", text)
    for name, query in (
        ("race_victims", "unfinished > 0"),
        ("race_family", "unfinished > 0 and claim == 'shorter'"),
    ):
        cut_off = load_study(tmp_path)[0](name).query(query)
        assert len(cut_off) > 0 == cut_off.value.count()
    assert not any(
        part in text
        for part in ("Starting helps,", "a child beats", "the frog catches about", "A lead counts")
    )

    text = report_on(tmp_path, replace=True, board=board(frog_die=["black"], symbols={}))
    assert "This is missing, since the board has no pink symbol" in text
    assert "Crocodile Hop rewards skill" in text
    assert not (tmp_path / "data" / "race_captures.csv").exists()


@pytest.mark.usefixtures("figures_as_stamps", "three_boards")
@pytest.mark.slow
def test_a_report_on_a_variant_sets_it_beside_the_standard_game(tmp_path, capsys):
    simlib.save_rules(summ.Rules(players=3, drops=2), tmp_path / "mine.toml")
    assert main(["report", "--rules", str(tmp_path / "mine.toml"), "--quick"]) == 2
    assert "--rules needs --out" in capsys.readouterr().err
    assert main(["report", "--rules", str(tmp_path / "mine.toml"), "--quick", "--out", str(tmp_path)]) == 0
    text = (tmp_path / "docs" / "report.md").read_text(encoding="utf-8")
    assert faults_of_wording(text) == []
    assert "The variant has two drops to win. Both games are for three players here." in text
    minutes = [
        simlib.simulate(summ.Rules(players=3, drops=n), "child", games=1_200, seed=1).turns.mean() / 6
        for n in (2, 3)
    ]
    assert (
        f"The variant is shorter: children need {format_number(minutes[0])} minutes on average, against"
        f" {format_number(minutes[1])}" in text
    )
    assert main(["report", "--redraw", "--out", str(tmp_path)]) == 0
    assert (tmp_path / "docs" / "report.md").read_text(encoding="utf-8") == text
    with pytest.raises(ValueError, match="holds another kind of study"):
        write_study(tmp_path, Study(scale=TINY))


@pytest.mark.usefixtures("figures_as_stamps", "three_boards")
@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (croc.Rules(wrap=False), "The variant is harder"),
        (croc.Rules(), "not clearly easier or harder"),
        (summ.Rules(board="brisk"), "This is missing, since the variant belongs to a board of its own"),
        (summ.Rules(players=2, house=[FrogWins(limit=3)]), r"Here limit is 3\..*A house rule ends"),
        (summ.Rules(turn_limit=40), r"of unknown length: children need over 6\.\d minutes on average"),
    ],
    ids=str,
)
@pytest.mark.slow
def test_any_variant_gets_a_report(rules, words, tmp_path):
    assert re.search(words, report_on(tmp_path, rules=rules), re.DOTALL)


@pytest.mark.usefixtures("three_boards")
def test_a_board_on_which_a_rule_fails_is_named_and_left_out():
    rule = rule_with(allows=lambda position, move: move.end in ("blossom", "hive", None) or move.end >= 0)
    study = Study(scale=TINY, rules=summ.Rules(players=2, drops=1, house=[rule]))
    (pocketed,) = (each.name for each in summ.plausible_boards()[:3] if each.pockets)
    answer = study.answer("variant_boards")
    assert "of 2 plausible boards" in answer
    assert f"cannot be played on one board, which we left out: {pocketed}." in answer
    assert pocketed not in set(study.figure("variant_boards").table.board)


@pytest.mark.usefixtures("three_boards")
def test_a_figure_has_no_box_for_a_letter_and_no_text_over_its_edge():
    own = board(name=f"{'W' * 70}\u0378\uffff", pips=[5, 6])
    study = Study(own, scale=TINY, rules=summ.Rules(players=2, drops=1))
    with pytest.warns(UserWarning, match="no font"):
        figure = study.figure("variant_boards")
    with warnings.catch_warnings(action="error"):  # matplotlib warns of a box.
        ElementTree.fromstring(figure.render("svg"))
    figure.render(dpi=figure.dpi)
    texts = [*figure.texts, *figure.axes[0].get_yticklabels()]
    assert any("[U+0378]\ufffd" in text.get_text() for text in texts[2:])
    assert all(
        figure.bbox.contains(*corner) for text in texts for corner in text.get_window_extent().corners()
    )
