"""A folder holds one study, whole, and nothing of the user's is lost."""

import errno
import json
import shutil
import signal
import sys
from pathlib import Path

import pytest

import simlib
from simlib import crocodile_hop as croc
from simlib.cli import main
from simlib.core.inputs.files import write_file
from simlib.report import Study, redraw_report, write_report
from simlib.report.writer import write_study
from tests.support import ROOT, SAMPLES, TINY


@pytest.fixture(autouse=True)
def _figures_as_titles(monkeypatch):
    """Each figure shows only its title, which tells the two studies' apart."""

    class Titled(str):
        def save(self, path):
            write_file(path, f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 4"><!--{self}--></svg>')

    monkeypatch.setattr("simlib.report.sections.SectionAnswer.figure", lambda answer: Titled(answer.finding))


def write(folder, pile_size, **options):
    return write_study(folder, Study(scale=TINY, rules=croc.Rules(pile_size=pile_size)), **options)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def folder(tmp_path):
    """With a first variant's report, among files of the user's."""
    for name in ("data/hop_scores.csv", "docs/notes.md", "docs/figures/hop_skill.png"):
        write_file(tmp_path / "study" / name, "mine")
    write(tmp_path / "study", 8)
    return tmp_path / "study"


def fill_disk():
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(
    ("stop", "error"),
    [(fill_disk, ValueError), (lambda: signal.raise_signal(signal.SIGINT), KeyboardInterrupt)],
)
@pytest.mark.parametrize("at", ["variant_spread.csv", "variant_spread.svg", "report.pdf"])
@pytest.mark.slow
def test_a_report_that_is_stopped_leaves_the_one_before(folder, monkeypatch, stop, error, at):
    before, replace = contents(folder), Path.replace

    def stopping(draft, target):
        if target.name == at:
            stop()
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", stopping)
    with pytest.raises(error):
        write(folder, 5, replace=True)
    assert contents(folder) == before


@pytest.mark.parametrize("moves", [0, 2, 5, 8])
@pytest.mark.slow
def test_a_kill_among_the_last_renames_shows_no_mixture_and_is_made_good(folder, monkeypatch, moves):
    write(whole := shutil.copytree(folder, folder.with_name("whole")), 5, replace=True)
    steps = iter([*[shutil.move] * moves, lambda *_: sys.exit()])
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "move", lambda *paths: next(steps)(*paths))
        with pytest.raises(SystemExit):
            write(folder, 5, replace=True)
    assert contents(folder).get("docs/report.md") in (None, contents(whole)["docs/report.md"])
    redraw_report(folder)
    assert contents(folder) == contents(whole)
    assert list(contents(folder).values()).count(b"mine") == 3


def test_a_table_of_another_study_is_not_redrawn_but_one_that_was_saved_again_is(folder):
    path, text = folder / "data" / "variant_spread.csv", (folder / "docs" / "report.md").read_bytes()
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert redraw_report(folder).read_bytes() == text
    simlib.save_table(Study(scale=TINY, rules=croc.Rules(pile_size=5)).table("variant_spread"), path)
    with pytest.raises(ValueError, match=r"variant_spread\.csv is not of the study"):
        redraw_report(folder)


@pytest.mark.filterwarnings("error")
def test_a_variant_that_the_second_release_stored_redraws_unless_it_is_a_mixture(tmp_path):
    shutil.unpack_archive(SAMPLES / "variant-study-format-1.zip", tmp_path)
    write_file(tmp_path / "docs" / "report.md", "perhaps edited")
    for _ in range(2):
        assert "A house rule ends 92% of children's games" in redraw_report(tmp_path).read_text("utf-8")
    assert [path.read_text() for path in tmp_path.glob("docs/report-*")] == ["perhaps edited"]
    path = tmp_path / "data" / "study.json"
    path.write_text(path.read_text().replace("two drops", "four drops"))
    with pytest.raises(ValueError, match="is not of the study"):
        redraw_report(tmp_path)


def test_a_mean_that_the_second_release_cut_off_is_redrawn_as_a_bound(tmp_path):
    shutil.unpack_archive(SAMPLES / "variant-study-format-1.zip", tmp_path)
    table = simlib.load_table(path := tmp_path / "data" / "variant_measures.csv")
    simlib.save_table(table.assign(unfinished=0.02 * (table.series != "standard")), path)
    text = redraw_report(tmp_path).read_text("utf-8")
    # The stored intervals begin at 2.83 minutes and 16.97 turns.
    assert "children need over 2.8 minutes on average, against 13" in text
    assert "| Mean turns | 75 (69 to 81) | over 16.9 | unknown |" in text


@pytest.mark.parametrize("name", ["docs/report.md", "docs/figures/variant_change.svg"])
def test_an_edit_is_replaced_only_on_request(folder, name):
    write_file(folder / name, "edited")
    before = contents(folder)
    for again in (lambda: write(folder, 8), lambda: redraw_report(folder)):
        with pytest.raises(ValueError, match=f"{Path(name).name} has been edited"):
            again()
    assert contents(folder) == before
    assert main(["report", "--redraw", "--replace", "--out", str(folder)]) == 0
    assert b"edited" not in contents(folder).values()


@pytest.mark.parametrize(
    "name",
    ["docs/report.md", "data/study.json", "data/variant_spread.csv", "docs/figures/variant_change.png"],
)
def test_a_file_of_the_users_that_has_one_of_our_names_is_kept(tmp_path, name):
    write_file(tmp_path / name, "mine")
    with pytest.raises(ValueError, match=Path(name).name):
        write(tmp_path, 8)
    assert list(contents(tmp_path).values()) == [b"mine"]


def test_the_full_study_is_not_replaced_by_a_smaller_or_another(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    before = contents(tmp_path)
    monkeypatch.setattr("simlib.cli.studies._study_folder", lambda: tmp_path)
    monkeypatch.setattr("simlib.experiments.running.cached_table", None)
    for flags in (["--quick"], ["--slip", "0.3"], ["--seconds-a-turn", "12"]):
        assert main(["report", *flags]) == 2
        assert "holds the full study" in capsys.readouterr().err
    with pytest.raises(ValueError, match="another value of board"):
        write_report(tmp_path, board="hungry")
    assert contents(tmp_path) == before


def test_a_study_that_is_replaced_leaves_none_of_its_files_and_takes_no_other(tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "study" / "data")
    write_file(tmp_path / "outside.txt", "")
    about = json.loads((path := tmp_path / "study" / "data" / "study.json").read_text())
    files = dict.fromkeys(["../outside.txt", *(f"data/{name}.csv" for name in about["tables"])], "")
    path.write_text(json.dumps(about | {"files": files}))
    write(tmp_path / "study", 8, replace=True)
    left = {each.stem for each in path.parent.iterdir() if not each.stem.startswith("variant")}
    assert left == {"study", "best_play", "my-board", "simulated-playtests"}
    assert (tmp_path / "outside.txt").exists()


def test_a_report_on_another_design_is_replaced_only_on_request(folder):
    before = contents(folder)
    with pytest.raises(ValueError, match=r"holds a report on other rules.*piles of eight.*--replace"):
        write(folder, 5)
    assert contents(folder) == before
    write(folder, 8)
    assert contents(folder) == before
    assert "piles of five" in write(folder, 5, replace=True).read_text("utf-8")


def bonus_rule(name="Bonus", points=1, factor=1):
    def set_up(self, position):
        return position.replace(bonus=self.points * factor)

    return type(name, (simlib.HouseRule,), {"points": points, "set_up": set_up})()


@pytest.mark.slow
def test_a_report_on_a_typed_rule_is_kept_from_another_name_parameter_or_code(tmp_path):
    def write_on(rule):
        write_study(tmp_path, Study(scale=TINY, rules=croc.Rules(pile_size=2, house=[rule])))

    write_on(bonus_rule())
    before = contents(tmp_path)
    for other in (bonus_rule(name="Gift"), bonus_rule(points=2), bonus_rule(factor=2)):
        with pytest.raises(ValueError, match=r"holds a report on other rules.*Bonus"):
            write_on(other)
    assert contents(tmp_path) == before
    write_on(bonus_rule())


def test_a_report_that_the_second_release_stored_is_kept_from_another_design(tmp_path):
    shutil.unpack_archive(SAMPLES / "variant-study-format-1.zip", tmp_path)
    with pytest.raises(ValueError, match="holds a report on other rules"):
        write(tmp_path, 8)


def test_a_small_study_is_kept_from_one_of_another_board(tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    path = tmp_path / "data" / "study.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"scale": TINY}))
    with pytest.raises(ValueError, match="a study of another board"):
        write_report(tmp_path, board="hungry", quick=True)
