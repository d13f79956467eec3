"""The report's files. The text and figures are always made from the stored tables, never from memory."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from simlib import experiments
from simlib.batch.tables.files import load_table, save_table
from simlib.core import interrupts
from simlib.core.cache import RESUMES
from simlib.core.checks import chance, errors_about, flag, one_of, positive
from simlib.core.files import PathLike, as_path, check_format, check_writable, read_text, write_file
from simlib.core.progress import progress
from simlib.core.rules import BaseRules, Json
from simlib.experiments import EXPERIMENTS
from simlib.experiments.plan import SECONDS_A_TURN, Skipped
from simlib.report.pdf import report_pdf
from simlib.report.sections import Section, sections_of
from simlib.report.study import QUICK, Study
from simlib.report.tables import NoAnswer, Tables, Variant
from simlib.report.text import report_text, report_title
from simlib.study import bounds
from simlib.summ_herum import Board
from simlib.summ_herum.board_file import board_from_dict
from simlib.summ_herum.players.slips import SLIP
from simlib.version import VERSION

FORMAT = 1


def write_report(
    out: PathLike,
    *,
    board: Board | PathLike = "reference",
    quick: bool = False,
    seconds_a_turn: float = SECONDS_A_TURN,
    slip: float = SLIP,
    rules: BaseRules | None = None,
) -> Path:
    """Run the experiments, and write data/ and docs/ under `out`. Returns the path of the report in Markdown.

    Given `rules`, the report is on that variant, beside the standard game.
    """
    scale = QUICK if flag("quick", quick) else 1
    return write_study(
        out, Study(board, scale=scale, seconds_a_turn=seconds_a_turn, solve=not quick, slip=slip, rules=rules)
    )


def write_study(out: PathLike, study: Study) -> Path:
    data, docs, tables, plan = as_path(out) / "data", as_path(out) / "docs", study._tables, study._plan
    needed, reports = experiments.needed(plan), [docs / "report.md", docs / "report.pdf"]
    if not (data / "study.json").exists():
        for path in filter(Path.exists, reports):
            raise ValueError(f"{path} is already there, and is not a study's: choose another folder")
    elif _holds_a_variant(out) not in (None, bool(tables.variant)):
        raise ValueError(
            f"{out} holds another kind of study, which this one would replace: choose another folder"
        )
    for path in (data / "study.json", *reports, *(data / f"{name}.csv" for name in needed)):
        check_writable(path)  # So that a bad folder wastes no games.
    with interrupts.deferred(RESUMES), progress("Running experiments", len(needed), "experiments") as step:
        finished = []
        for name in needed:
            finished += [name] if name in tables else []
            step(1)
    about = {
        "format": FORMAT,
        "version": VERSION,
        "scale": plan.scale,
        "seed": plan.seed,
        "seconds_a_turn": plan.seconds_a_turn,
        "slip": plan.slip,
        "board": plan.board.to_dict(),
        "skipped": tables.skipped,
        "tables": finished,
    } | ({"variant": tables.variant._asdict()} if tables.variant else {})
    with interrupts.deferred():  # Half of one study's tables must not be left among another's.
        for name in EXPERIMENTS:
            if name in finished:
                save_table(tables(name), data / f"{name}.csv")
            else:
                (data / f"{name}.csv").unlink(missing_ok=True)
        # Bounds that are there may have taken their owner an hour.
        if not tables.variant and not (path := data / f"{bounds.TABLE}.csv").exists():
            save_table(tables(bounds.TABLE), path)
        lines = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in about.items())
        write_file(data / "study.json", f"{{\n{lines}\n}}\n")
    return redraw_report(out)


def _holds_a_variant(out: PathLike) -> bool | None:
    """None if the stored study is damaged, and so may be replaced by any."""
    try:
        return bool(stored(out)[0].variant)
    except ValueError:
        return None


@interrupts.deferred()
def redraw_report(out: PathLike, figure: str | None = None) -> Path:
    """Write the text, the PDF and every figure, or only this one figure, from the tables under `out`."""
    (tables, about), docs = stored(out), as_path(out) / "docs"
    sections = sections_of(tables)
    with _errors_about_tables(out):
        if figure is not None:
            drawn = {name: section for name, section in sections.items() if section.has_figure}
            _draw(tables, figure, one_of("figure", figure, drawn), docs)
            return docs / "figures" / f"{figure}.png"
        text = report_text(tables, about)
        with progress("Drawing", len(sections), "figures") as step:
            for name, section in sections.items():
                try:
                    _draw(tables, name, section, docs)
                except NoAnswer:  # A question with no answer keeps no figure of an earlier study.
                    for ending in (".png", ".svg", "_1.svg", "_2.svg"):
                        (docs / "figures" / f"{name}{ending}").unlink(missing_ok=True)
                step(1)
    write_file(docs / "report.md", text)
    write_file(docs / "report.pdf", report_pdf(text, docs, report_title(tables)))
    return docs / "report.md"


def _draw(tables: Tables, name: str, section: Section, docs: Path) -> None:
    answer = section.answer(tables)
    if answer.draw:
        chart = answer.figure()
        for kind in ("png", "svg"):
            chart.save(docs / "figures" / f"{name}.{kind}")
    for number, picture in enumerate(answer.pictures, 1):
        write_file(docs / "figures" / f"{name}_{number}.svg", picture.svg)


def stored(out: PathLike) -> tuple[Tables, dict[str, Json]]:
    """The tables under `out`, and what study.json says of them."""
    data = as_path(out) / "data"
    text = read_text(data / "study.json")

    def fetch(name: str) -> pd.DataFrame:
        if name in skipped:
            raise Skipped(skipped[name])
        path = data / f"{name}.csv"
        if name not in about.get("tables", ()) and not path.exists():
            raise Skipped("the stored study is older than this question: run the report again")
        return load_table(path)

    with errors_about(data / "study.json"), _errors_about_tables(out):
        about = json.loads(text)
        check_format(about["format"], FORMAT)
        skipped, pace = dict(about["skipped"]), positive("seconds_a_turn", about["seconds_a_turn"])
        variant = Variant(**about["variant"]) if "variant" in about else None
        return Tables(
            fetch, pace, board_from_dict(about["board"]), chance("slip", about.get("slip", SLIP)), variant
        ), about


@contextmanager
def _errors_about_tables(out: PathLike) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(
            f"the stored study in {out} is incomplete ({error!r}): run the report again"
        ) from error
