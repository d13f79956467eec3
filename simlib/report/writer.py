"""Writing the report's files. The text and figures are always made from stored tables, never from memory."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from simlib.batch.tables.files import load_table, save_table
from simlib.batch.workers import run_side_by_side
from simlib.core.inputs.checks import check_bool, look_up_choice
from simlib.core.inputs.files import PathLike, as_path, check_writable, read_bytes, write_file
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.core.system.cache import RESUME_HINT
from simlib.core.system.progress import progress
from simlib.experiments.plan import QUICK_SCALE, SECONDS_A_TURN
from simlib.printing.lettering import replace_unprintable
from simlib.report import older_studies
from simlib.report.contents import (
    EXPERIMENTS,
    experiments_in,
    report_parts,
    sections_of,
    sections_with_figures,
)
from simlib.report.manifest import (
    MANIFEST_FILE,
    PDF_FILE,
    TEXT_FILE,
    Manifest,
    file_digests,
    new_manifest,
    save_manifest,
    table_digest,
    table_file,
)
from simlib.report.overwriting import check_may_write, check_unedited
from simlib.report.pdf import report_pdf
from simlib.report.replacing import draft_in, files_in, put_in_place
from simlib.report.rows import NoAnswer
from simlib.report.sections import Section
from simlib.report.storage import (
    StoredStudy,
    errors_about_tables,
    load_study,
    possible_files,
    study_file_digests,
)
from simlib.report.study import Study
from simlib.report.tables import Tables
from simlib.report.text import report_text, report_title
from simlib.study import bounds
from simlib.summ_herum import Board
from simlib.summ_herum.players.slips import SLIP

_BOUNDS_FILE = table_file(bounds.TABLE)  # It holds the bounds on best play in Crocodile Hop.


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
    """Run the experiments, write data/ and docs/ under `out`, and return the path of the report in Markdown.

    Given `rules`, the report is on that variant. It is set beside the same design without its typed rules or,
    if it has none, beside the standard game.

    Only with `replace` does the report take the place of a larger study, of one on another design, or of
    files that you wrote or edited.
    """
    scale = QUICK_SCALE if check_bool("quick", quick) else 1
    study = Study(board, scale=scale, seconds_a_turn=seconds_a_turn, solve=not quick, slip=slip, rules=rules)
    return write_study(out, study, check_bool("replace", replace))


def write_study(out: PathLike, study: Study, replace: bool = False) -> Path:
    """Do what `write_report` does, for a study of any scale and seed."""
    folder = as_path(out)
    tables = study._tables
    experiments = list(experiments_in(report_parts(tables)))
    manifest = new_manifest(study._plan, tables.variant)

    # The folder is checked now, so that a bad one wastes no games, and again when the files are ready.
    file_names = possible_files(tables, experiments)
    check_may_write(folder, manifest, file_names, replace)
    for name in (MANIFEST_FILE, *file_names):
        check_writable(folder / name)

    table_names = _run_experiments(tables, experiments)

    with interrupts.defer(RESUME_HINT), draft_in(folder) as draft:
        manifest |= _save_tables(tables, table_names, draft)
        save_manifest(manifest, draft)
        _write_docs_with_bounds(tables, out, draft)

        new_files = [name for name in files_in(draft) if name not in (MANIFEST_FILE, _BOUNDS_FILE)]
        save_manifest(manifest | {"files": file_digests(draft, new_files)}, draft)
        old_files = check_may_write(folder, manifest, new_files, replace)
        if not replace:
            _keep_unchecked_text(folder, draft)
        put_in_place(draft, obsolete=old_files - set(new_files))
    return folder / TEXT_FILE


def _run_experiments(tables: Tables, names: list[str]) -> list[str]:
    """Run these experiments, and return the names of those that were not skipped.

    The experiments of the two games share nothing. So each game has a thread, and one keeps the cores busy
    while the other compiles or does its sums. A variant is of one game.
    """
    names_by_game = defaultdict[str, list[str]](list)
    for name in names:
        folder, _, _ = EXPERIMENTS[name].run.__module__.rpartition(".")
        names_by_game[tables.variant.game if tables.variant else folder].append(name)
    with interrupts.defer(RESUME_HINT), progress("Running experiments", len(names), "experiments") as advance:
        run_side_by_side(tables.__contains__, list(names_by_game.values()), advance)  # To look runs it.
    return [name for name in names if name in tables]


def _save_tables(tables: Tables, names: list[str], draft: Path) -> Manifest:
    """Save these tables, and return the manifest's entries on them."""
    digests = {}
    for name in names:
        path = draft / table_file(name)
        save_table(tables(name), path)
        digests[name] = table_digest(load_table(path))  # The digest is of the table as it will be read.
    return {"skipped": tables.skipped, "tables": names, "fingerprints": digests}


def _write_docs_with_bounds(tables: Tables, out: PathLike, draft: Path) -> None:
    """Write the draft's documents from its tables. All but a variant's also need the bounds on best play.

    Bounds that are under `out` may have taken their owner an hour, so the draft only borrows them.
    """
    owners_bounds = as_path(out) / _BOUNDS_FILE
    borrows_bounds = owners_bounds.exists() and not tables.variant
    if borrows_bounds:
        write_file(draft / _BOUNDS_FILE, read_bytes(owners_bounds))
    elif not tables.variant:
        save_table(tables(bounds.TABLE), draft / _BOUNDS_FILE)
    with errors_about_tables(out):
        _write_docs(load_study(draft), draft)
    if borrows_bounds:
        (draft / _BOUNDS_FILE).unlink()


def _keep_unchecked_text(folder: Path, draft: Path) -> None:
    if (folder / TEXT_FILE).exists():
        older_studies.keep_unchecked_text(load_study(folder).manifest, folder, draft)


@interrupts.defer()
def redraw_report(out: PathLike, figure: str | None = None, *, replace: bool = False) -> Path:
    """Write the text, the PDF and every figure, or only this one figure, from the tables under `out`.

    Only with `replace` do they take the place of files that you wrote or edited.
    """
    study = load_study(out)
    folder = as_path(out)
    with errors_about_tables(out), draft_in(folder) as draft:
        old_digests = study_file_digests(folder, study)
        if figure is None:
            _write_docs(study, draft)
        else:
            section = look_up_choice("figure", figure, sections_with_figures(study.tables))
            _write_figures(study.tables, section, draft)
        new_digests = file_digests(draft, files_in(draft))

        obsolete = []
        if figure is None:
            obsolete = [name for name in old_digests if name.startswith("docs/") and name not in new_digests]
        if not check_bool("replace", replace):
            check_unedited(folder, [*new_digests, *obsolete], old_digests)
            _keep_unchecked_text(folder, draft)

        digests = old_digests | new_digests
        files = {name: digests[name] for name in sorted(digests) if name not in obsolete}
        save_manifest(study.manifest | {"files": files}, draft)
        put_in_place(draft, obsolete)
    return folder / (TEXT_FILE if figure is None else f"docs/figures/{figure}.png")


def _write_docs(study: StoredStudy, folder: Path) -> None:
    """Write every figure, the text and the PDF."""
    text = report_text(study.tables, study.manifest)
    sections = sections_of(study.tables)
    with progress("Drawing", len(sections), "figures") as advance:
        for section in sections.values():
            with suppress(NoAnswer):  # The text says why there is none.
                _write_figures(study.tables, section, folder)
            advance(1)
    write_file(folder / TEXT_FILE, text)
    write_file(folder / PDF_FILE, report_pdf(text, folder / "docs", report_title(study.tables)))


def _write_figures(tables: Tables, section: Section, folder: Path) -> None:
    """Write a section's chart and pictures, if it has any."""
    answer = section.answer(tables)
    figures = folder / "docs" / "figures"
    if answer.draw:
        chart = answer.figure()
        for extension in ("png", "svg"):
            chart.save(figures / f"{section.name}.{extension}")
    for number, picture in enumerate(answer.pictures, 1):
        write_file(figures / f"{section.name}_{number}.svg", replace_unprintable(picture.svg))
