import filecmp
import json
import os
import pkgutil
import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import matplotlib
import numpy as np
import pypdfium2
import pytest
from matplotlib.text import Text
from pandas.testing import assert_frame_equal

import simlib
from simlib import summ_herum as summ
from simlib.charts.settings import chart_settings
from simlib.cli import main
from simlib.experiments.running import Experiment
from simlib.report import Study, redraw_report
from simlib.report.contents import EXPERIMENTS, STANDARD_PARTS, TYPED_RULE_PARTS, VARIANT_PARTS
from simlib.report.crocodile_hop import card
from simlib.report.pdf import report_pdf
from simlib.report.rows import NoAnswer
from simlib.report.sections import Section
from simlib.report.storage import load_study
from simlib.report.summ_herum.board import brisk_board
from simlib.report.tables import Tables
from simlib.report.text import report_text, report_title
from tests.report.support import with_table
from tests.support import ROOT, SAMPLES, SMALL_BOARD, TINY, board

RELEASED_FIGURES = """hop_fates hop_handover hop_levels hop_losses hop_rules hop_scores hop_skill hop_thrill
race_captures race_child race_drama race_experienced race_fairness race_family race_length race_rates
race_rules race_squares"""
DRAWN = {
    question.name: question for part in STANDARD_PARTS.values() for question in part if question.has_figure
}


def test_the_committed_report_agrees_with_the_committed_tables():
    tables, about = load_study(ROOT)
    assert (about["scale"], about["skipped"]) == (1, {})
    assert (ROOT / "docs" / "report.md").read_text(encoding="utf-8") == report_text(tables, about)


@pytest.mark.parametrize("name", DRAWN)
@pytest.mark.slow
def test_a_committed_figure_shows_its_table_and_clips_no_text(name):
    figure = DRAWN[name].answer(load_study(ROOT)[0]).figure()
    for kind in ("png", "svg"):
        assert figure.stamp.encode() in (ROOT / "docs" / "figures" / f"{name}.{kind}").read_bytes()
    figure.render(dpi=figure.dpi)
    labels = [
        label
        for axes in figure.axes
        if axes.axison
        for label in (axes.xaxis.label, axes.yaxis.label, axes.title)
    ]
    for text in [
        *figure.texts,
        *labels,
        *(text for legend in figure.legends for text in legend.findobj(Text)),
    ]:
        assert (
            all(figure.bbox.contains(*corner) for corner in text.get_window_extent().corners())
            or not text.get_text()
        )


def test_the_committed_pdf_has_the_reports_words_and_repeats():
    text, title = (ROOT / "docs" / "report.md").read_text(encoding="utf-8"), report_title(load_study(ROOT)[0])
    pages = [
        " ".join(page.get_textpage().get_text_range().split())
        for page in pypdfium2.PdfDocument(ROOT / "docs" / "report.pdf")
    ]
    first_page = re.sub(r"[*#]|^- |^\|.*", "", text.partition("\n## Crocodile Hop")[0], flags=re.MULTILINE)
    assert all(line.strip() in pages[0] for line in first_page.splitlines())
    assert all(question in " ".join(pages) for question in re.findall(r"^### (.*)", text, re.MULTILINE))
    start = text.partition("### In which turns")[0]
    assert report_pdf(start, ROOT / "docs", title) == report_pdf(start, ROOT / "docs", title)


def test_the_committed_report_is_short_before_its_appendix():
    front = (ROOT / "docs" / "report.md").read_text(encoding="utf-8").partition("\n## Appendix")[0]
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(ROOT / "docs/report.pdf")]
    assert [page.startswith("Appendix") for page in pages].index(True) <= 12
    assert front.count("](figures/") <= 16
    assert all(
        f"/{name}.png" in front for name in ("hop_scores", "race_captures", "hop_thrill", "race_experienced")
    )


@pytest.mark.parametrize(
    ("low", "high", "words"),
    [(0.01, 0.03, "even pays"), (-0.03, -0.01, "backfires"), (-0.01, 0.03, "no clear difference")],
)
def test_a_finding_takes_its_wording_from_its_table(low, high, words):
    table = load_study(ROOT)[0]("hop_piles").assign(value=(low + high) / 2, low=low, high=high)
    assert words in card.even_piles.answer(Tables(lambda name: table, 10)).finding


@pytest.mark.slow
def test_exact_values_are_solved_or_read_only_where_the_rules_match():
    assert Study(board(), scale=TINY).table("race_exact").equals(load_study(ROOT)[0]("race_exact"))
    with pytest.raises(NoAnswer, match="no exact values"):
        Study(SMALL_BOARD, scale=TINY).table("race_exact")
    solved = Study(SMALL_BOARD, scale=TINY, solve=True).table("race_exact").query("series == 'exact'")
    assert solved.value.iloc[0] == pytest.approx(
        summ.solve(summ.Rules(players=2, board=SMALL_BOARD)).first_player_wins, abs=1e-6
    )


def test_two_runs_at_once_agree_and_leave_a_whole_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SIMLIB_CACHE", str(tmp_path))
    with ThreadPoolExecutor(2) as pool:
        one, other = pool.map(lambda _: Study(scale=TINY).table("race_child"), range(2))
    assert_frame_equal(one, other)
    monkeypatch.setattr(EXPERIMENTS["race_child"], "run", None)
    assert_frame_equal(Study(scale=TINY).table("race_child"), one)


def test_one_figure_is_redrawn_alone_and_to_the_same_bytes(tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    runs = []
    for _ in range(2):
        assert main(["report", "--out", str(tmp_path), "--figure", "hop_skill"]) == 0
        runs.append({path.name: path.read_bytes() for path in (tmp_path / "docs").rglob("*.*")})
    assert runs[0] == runs[1]
    assert set(runs[0]) == {"hop_skill.png", "hop_skill.svg"}


def test_the_family_is_large_and_holds_both_shipped_boards():
    layouts = {repr(each.to_dict() | {"name": ""}) for each in summ.plausible_boards()}
    assert len(layouts) == len(summ.plausible_boards()) >= 24
    assert {summ.load_board("reference"), summ.load_board("hungry")} <= set(summ.plausible_boards())


def test_a_fault_in_an_experiment_stops_the_report_and_deletes_nothing(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.setattr(EXPERIMENTS["hop_measures"], "run", lambda plan: np.ones(2) + np.ones(3))
    monkeypatch.setattr("simlib.experiments.running.cached_table", lambda asked, compute: compute())
    assert main(["report", "--quick", "--replace", "--out", str(tmp_path)]) == 2
    assert "could not be broadcast" in capsys.readouterr().err
    assert filecmp.dircmp(ROOT / "data", tmp_path / "data").same_files == sorted(os.listdir(ROOT / "data"))


def test_the_words_on_brisk_are_of_the_board_that_was_measured():
    table = load_study(ROOT)[0]("race_brisk")
    table = table.assign(rules=table.rules.str.replace('"squares":20', '"squares":21'))
    assert "a ring of 21 squares" in brisk_board.answer(with_table("race_brisk", table)).explanation


@pytest.mark.filterwarnings("error")
def test_a_study_that_the_first_release_stored_still_redraws(tmp_path, figures_as_stamps):
    shutil.unpack_archive(SAMPLES / "study-format-1.zip", tmp_path)
    text = redraw_report(tmp_path).read_text(encoding="utf-8")
    assert "76% (75 to 77)" in text
    assert (
        "### How to win, on one card\n\nThis is missing, since the stored study is older than this question"
        in text
    )
    assert {path.stem for path in (tmp_path / "docs" / "figures").glob("*.png")} == set(
        RELEASED_FIGURES.split()
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.slow
def test_a_study_that_the_second_release_stored_still_redraws(tmp_path, figures_as_stamps):
    shutil.unpack_archive(SAMPLES / "study-with-advice-format-1.zip", tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.glob("data/*.csv")}
    text = redraw_report(tmp_path).read_text(encoding="utf-8")
    assert re.search(r"The search chose an ordinary die and two extra steps.*too slow on other boards", text)
    assert "This is missing" not in text
    assert before == {path: path.read_bytes() for path in tmp_path.glob("data/*.csv")}


def test_every_question_is_in_the_contents_once_and_no_two_tables_share_a_name():
    modules = pkgutil.walk_packages(simlib.report.__path__, "simlib.report.")
    defined = [each for module in modules for each in vars(import_module(module.name)).values()]
    listed = [
        question.name
        for part in (STANDARD_PARTS | TYPED_RULE_PARTS | VARIANT_PARTS).values()
        for question in part
    ]
    assert sorted(listed) == sorted(each.name for each in defined if isinstance(each, Section))
    assert len(set(listed)) == len(listed)
    played = {each for each in defined if isinstance(each, Experiment) and each.name[0] != "_"}
    assert played == set(EXPERIMENTS.values())


def test_a_study_whose_table_has_gone_missing_says_so(tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    (tmp_path / "data" / "hop_card.csv").unlink()
    with pytest.raises(ValueError, match=r"hop_card\.csv"):
        redraw_report(tmp_path, "hop_card")


def test_the_cards_drawn_positions_have_the_chances_that_they_show():
    tables, _ = load_study(ROOT)
    for row in tables("hop_card_examples").itertuples():
        position = simlib.crocodile_hop.position(**json.loads(row.position))
        chances = simlib.advise(position, 9).set_index("move").chance
        found = [chances[position.moves[index]] for index in (row.card_move, row.other_move)]
        assert found == pytest.approx([row.card_chance, row.other_chance], abs=1e-6)
    pictures = card.worth_of_each_rule.answer(tables).pictures
    assert [(ROOT / "docs" / "figures" / f"hop_card_{n}.svg").read_text("utf-8") for n in (1, 2)] == [
        picture.svg for picture in pictures
    ]


def test_each_picture_in_the_report_has_alt_text_of_its_own():
    report = (ROOT / "docs" / "report.md").read_text("utf-8")
    assert len(set(re.findall(r"!\[(.+?)\]", report))) == report.count("](figures/") > 0


def test_drawing_on_a_thread_leaves_the_users_settings_alone():
    entered, changed = threading.Event(), threading.Event()

    def draw():
        with chart_settings():
            entered.set()
            changed.wait()
            return matplotlib.rcParams["font.size"]

    with matplotlib.rc_context(), ThreadPoolExecutor(1) as pool:
        size = pool.submit(draw)
        entered.wait()
        seen = matplotlib.rcParams["axes.spines.top"]
        matplotlib.rcParams["font.size"] = 33
        changed.set()
        assert (size.result(), matplotlib.rcParams["font.size"], seen) == (10, 33, True)
