"""The report's files. The text and figures are always made from the stored tables, never from memory."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from simlib.batch.tables.files import load_table, save_table
from simlib.core.inputs.checks import flag, one_of, plural
from simlib.core.inputs.files import PathLike, as_path, check_writable, read_bytes, unused_path, write_file
from simlib.core.rules.contents import code_digest
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.core.system.cache import RESUMES
from simlib.core.system.progress import progress
from simlib.experiments.plan import SECONDS_A_TURN
from simlib.printing.lettering import printable
from simlib.report import storage
from simlib.report.contents import experiments_in, figures_of, parts_of, questions_of
from simlib.report.pdf import report_pdf
from simlib.report.questions import Question
from simlib.report.replacing import drafted, files_in, finish, put_in_place
from simlib.report.storage import ABOUT, PDF, TEXT, About, stored
from simlib.report.study import QUICK, Study
from simlib.report.tables import NoAnswer, Tables
from simlib.report.text import report_text, report_title
from simlib.study import bounds
from simlib.summ_herum import Board
from simlib.summ_herum.players.slips import SLIP
from simlib.version import VERSION

_BOUNDS = f"data/{bounds.TABLE}.csv"
_REMEDY = "Choose another folder, or to replace it give --replace, which in Python is replace=True"


def write_report(
    out: PathLike,
    *,
    board: Board | PathLike | None = None,
    quick: bool = False,
    seconds_a_turn: float = SECONDS_A_TURN,
    slip: float = SLIP,
    rules: BaseRules | None = None,
    replace: bool = False,
) -> Path:
    """Run the experiments, and write data/ and docs/ under `out`. Returns the path of the report in Markdown.

    Given `rules`, the report is on that variant, beside the same design without its typed rules or, if it has
    none, beside the standard game.
    Only with `replace` does it take the place of a larger study, of one on another design, or of
    files that you wrote or edited.
    """
    scale = QUICK if flag("quick", quick) else 1
    study = Study(board, scale=scale, seconds_a_turn=seconds_a_turn, solve=not quick, slip=slip, rules=rules)
    return write_study(out, study, flag("replace", replace))


def write_study(out: PathLike, study: Study, replace: bool = False) -> Path:
    folder, tables, plan = as_path(out), study._tables, study._plan
    needed = experiments_in(parts_of(tables))
    about: About = {
        "format": storage.FORMAT,
        "version": VERSION,
        "scale": plan.scale,
        "seed": plan.seed,
        "seconds_a_turn": plan.seconds_a_turn,
        "slip": plan.slip,
        "board": plan.board.to_dict(),
    }
    if tables.variant and plan.rules:
        design = {"rules": plan.rules.to_dict(), "code": code_digest(plan.rules.house)}
        about |= {"variant": tables.variant._asdict(), "design": design}
    names = storage.file_names(tables, needed)
    _replaced(folder, about, names, replace)  # So that a bad folder wastes no games.
    for name in (ABOUT, *names):
        check_writable(folder / name)
    with interrupts.deferred(RESUMES), progress("Running experiments", len(needed), "experiments") as step:
        finished = []
        for name in needed:
            finished += [name] if name in tables else []
            step(1)
    with interrupts.deferred(RESUMES), drafted(folder) as draft:
        fingerprints = {}
        for name in finished:
            save_table(tables(name), path := draft / "data" / f"{name}.csv")
            fingerprints[name] = storage.fingerprint(load_table(path))
        about |= {"skipped": tables.skipped, "tables": finished, "fingerprints": fingerprints}
        storage.save_about(about, draft)
        # Bounds that are there may have taken their owner an hour, so the report only borrows them.
        if has_bounds := (folder / _BOUNDS).exists() and not tables.variant:
            write_file(draft / _BOUNDS, read_bytes(folder / _BOUNDS))
        elif not tables.variant:
            save_table(tables(bounds.TABLE), draft / _BOUNDS)
        with storage.errors_about_tables(out):
            _write_docs(*stored(draft), draft)
        if has_bounds:
            (draft / _BOUNDS).unlink()
        written = [name for name in files_in(draft) if name not in (ABOUT, _BOUNDS)]
        storage.save_about(about | {"files": storage.checksums(draft, written)}, draft)
        gone = _replaced(folder, about, written, replace) - set(written)
        if not replace:
            _keep_unchecked_text(folder, draft)
        put_in_place(draft, gone)
    return folder / TEXT


def _replaced(folder: Path, about: About, names: list[str], replace: bool) -> set[str]:
    """The files of the study in `folder`, if a study that is `about` this may write `names` there."""
    finish(folder)
    own: dict[str, str] = {}
    loss = ""
    if (folder / ABOUT).exists():
        try:
            tables, earlier = stored(folder)
            with storage.errors_about_tables(folder):
                own, loss = storage.own_files(folder, tables, earlier), _loss({"slip": SLIP} | earlier, about)
        except ValueError as error:
            loss = f"a study.json that cannot be read ({error})"
    if not replace:
        if loss:
            raise ValueError(f"{folder.absolute()} holds {loss}. {_REMEDY}")
        _check_unedited(folder, [*names, *own], own)
    return set(own)


def _loss(earlier: About, new: About) -> str:
    """What is there that the new study would not make good."""
    if ("variant" in earlier) != ("variant" in new):
        return "another kind of study"
    if "variant" in earlier and not _is_same_variant(earlier, new):
        changes = ", ".join(earlier["variant"]["changes"])
        return f"a report on other rules, or on other code for them ({changes})"
    if earlier["scale"] > new["scale"]:
        return "the full study" if earlier["scale"] == 1 else "a larger study"
    others = [name for name in ("board", "seconds_a_turn", "slip", "seed") if earlier[name] != new[name]]
    if others and earlier["scale"] >= 1:
        return f"the full study, for another value of {others[0]}"
    return "a study of another board" if "board" in others else ""


def _is_same_variant(earlier: About, new: About) -> bool:
    """Before version 0.4, a study held its variant only in words."""
    if "design" in earlier:
        return bool(earlier["design"] == new["design"])
    return all(new["variant"].get(key) == value for key, value in earlier["variant"].items())


def _check_unedited(folder: Path, names: Iterable[str], own: dict[str, str]) -> None:
    if yours := [name for name, each in storage.checksums(folder, names).items() if each != own.get(name)]:
        what = "has been edited" if yours[0] in own else "is already there, and is not a study's"
        more = f", with {plural(len(yours) - 1, 'other file')}" if yours[1:] else ""
        raise ValueError(f"{folder / yours[0]} {what}{more}. {_REMEDY}")


def _keep_unchecked_text(folder: Path, draft: Path) -> None:
    """An earlier release kept no checksums, so nothing says whether its text was edited."""
    if (folder / TEXT).exists() and "files" not in stored(folder)[1]:
        copy = unused_path(folder / "docs" / "report-earlier.md")
        write_file(draft / "docs" / copy.name, read_bytes(folder / TEXT, None))


@interrupts.deferred()
def redraw_report(out: PathLike, figure: str | None = None, *, replace: bool = False) -> Path:
    """Write the text, the PDF and every figure, or only this one figure, from the tables under `out`.

    Only with `replace` do they take the place of files that you wrote or edited.
    """
    (tables, about), folder = stored(out), as_path(out)
    with storage.errors_about_tables(out), drafted(folder) as draft:
        own = storage.own_files(folder, tables, about)
        if figure is None:
            _write_docs(tables, about, draft)
        else:
            _draw(tables, one_of("figure", figure, figures_of(tables)), draft)
        written = storage.checksums(draft, files_in(draft))
        gone = [name for name in own if figure is None and name.startswith("docs/") and name not in written]
        if not flag("replace", replace):
            _check_unedited(folder, [*written, *gone], own)
            _keep_unchecked_text(folder, draft)
        files = {name: each for name, each in sorted((own | written).items()) if name not in gone}
        storage.save_about(about | {"files": files}, draft)
        put_in_place(draft, gone)
    return folder / (TEXT if figure is None else f"docs/figures/{figure}.png")


def _write_docs(tables: Tables, about: About, folder: Path) -> None:
    text, questions = report_text(tables, about), questions_of(tables)
    with progress("Drawing", len(questions), "figures") as step:
        for question in questions.values():
            with suppress(NoAnswer):  # The text says why.
                _draw(tables, question, folder)
            step(1)
    write_file(folder / TEXT, text)
    write_file(folder / PDF, report_pdf(text, folder / "docs", report_title(tables)))


def _draw(tables: Tables, question: Question, folder: Path) -> None:
    answer, figures = question.answer(tables), folder / "docs" / "figures"
    if answer.draw:
        chart = answer.figure()
        for kind in ("png", "svg"):
            chart.save(figures / f"{question.name}.{kind}")
    for number, picture in enumerate(answer.pictures, 1):
        write_file(figures / f"{question.name}_{number}.svg", printable(picture.svg))
