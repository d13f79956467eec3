"""The report's files. The text and figures are always made from the stored tables, never from memory."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

import pandas as pd

from simlib.batch.tables.files import load_table, save_table
from simlib.core import interrupts
from simlib.core.cache import RESUMES
from simlib.core.checks import errors_about, flag, one_of, positive
from simlib.core.files import PathLike, as_path, check_format, check_writable, read_text, write_file
from simlib.core.game import AnyGame
from simlib.core.progress import progress
from simlib.core.rules import Json
from simlib.experiments import EXPERIMENTS
from simlib.experiments.plan import Skipped
from simlib.report import overview
from simlib.report.sections import SECTIONS
from simlib.report.study import QUICK, SECONDS_A_TURN, Study
from simlib.report.tables import NoAnswer, Tables, grid, plain
from simlib.study import bounds
from simlib.summ_herum import Board
from simlib.summ_herum.board import RECONSTRUCTION
from simlib.summ_herum.players.slips import SLIP
from simlib.version import VERSION

FORMAT = 1
_LIMITS = """## Limits

- The intervals cover the luck of sampling, and not the rulings, the strategies or the board.
- Among so many 95% intervals, about one in twenty misses its true value.
- Strategies stand in for people. None was fitted to real play, and the seconds a turn are an assumption.
- Each figure's footnote gives its games and seed, and each table in `data/` its rules and strategies."""


def write_report(
    out: PathLike,
    *,
    board: Board | PathLike = "reference",
    quick: bool = False,
    seconds_a_turn: float = SECONDS_A_TURN,
    slip: float = SLIP,
) -> Path:
    """Run the experiments, and write data/ and docs/ under `out`. Returns the report's path."""
    quick = flag("quick", quick)
    return write_study(
        out,
        Study(board, scale=QUICK if quick else 1, seconds_a_turn=seconds_a_turn, solve=not quick, slip=slip),
    )


def write_study(out: PathLike, study: Study) -> Path:
    data, tables, plan = as_path(out) / "data", study._tables, study._plan
    report = as_path(out) / "docs" / "report.md"
    if report.exists() and not (data / "study.json").exists():
        raise ValueError(f"{report} is already there, and is not a study's: choose another folder")
    for path in (data / "study.json", report, *data.glob("*.csv")):  # So that a bad folder wastes no games.
        if path.suffix != ".csv" or path.stem in EXPERIMENTS:
            check_writable(path)
    with (
        interrupts.deferred(RESUMES),
        progress("Running experiments", len(EXPERIMENTS), "experiments") as step,
    ):
        finished = {}
        for name in EXPERIMENTS:
            finished[name] = name in tables
            step(1)
    about = {
        "format": FORMAT,
        "version": VERSION,
        "scale": plan.scale,
        "seed": plan.seed,
        "seconds_a_turn": tables.seconds_a_turn,
        "slip": plan.slip,
        "board": plan.board.to_dict(),
        "skipped": tables.skipped,
        "tables": [*(name for name in EXPERIMENTS if finished[name]), bounds.TABLE],
    }
    with interrupts.deferred():  # Half of one study's tables must not be left among another's.
        for name in EXPERIMENTS:
            if finished[name]:
                save_table(tables(name), data / f"{name}.csv")
            else:
                (data / f"{name}.csv").unlink(missing_ok=True)
        if not (data / f"{bounds.TABLE}.csv").exists():  # One that is there may have taken its owner an hour.
            save_table(tables(bounds.TABLE), data / f"{bounds.TABLE}.csv")
        lines = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in about.items())
        write_file(data / "study.json", f"{{\n{lines}\n}}\n")
    return redraw_report(out)


@interrupts.deferred()
def redraw_report(out: PathLike, figure: str | None = None) -> Path:
    """Write the text and every figure, or only this one figure, from the tables already under `out`."""
    (tables, about), docs = stored(out), as_path(out) / "docs"
    drawn = {name: section.draw for name, section in SECTIONS.items() if section.draw}
    with _errors_about_tables(out):
        if figure is not None:
            drawn = {figure: one_of("figure", figure, drawn)}
        text = report_text(tables, about)
        with progress("Drawing", len(drawn), "figures") as step:
            for name, draw in drawn.items():
                paths = [docs / "figures" / f"{name}.{kind}" for kind in ("png", "svg")]
                try:
                    SECTIONS[name].answer(tables)  # A question with no answer gets no figure.
                    chart, pictures = draw(tables), SECTIONS[name].pictures(tables)
                except NoAnswer:
                    if figure:
                        raise
                    chart, pictures = None, []
                for path in paths:
                    chart.save(path) if chart else path.unlink(missing_ok=True)
                for number, picture in enumerate(pictures, 1):
                    write_file(docs / "figures" / f"{name}_{number}.svg", picture.svg)
                step(1)
    if figure:
        return paths[0]
    write_file(docs / "report.md", text)
    return docs / "report.md"


def stored(out: PathLike) -> tuple[Tables, dict[str, Json]]:
    """The tables under `out`, and what study.json says of them."""
    data = as_path(out) / "data"
    text = read_text(data / "study.json")
    with errors_about(data / "study.json"), _errors_about_tables(out):
        about = json.loads(text)
        check_format(about["format"], FORMAT)
        skipped, pace = dict(about["skipped"]), positive("seconds_a_turn", about["seconds_a_turn"])

    def fetch(name: str) -> pd.DataFrame:
        if name in skipped:
            raise Skipped(skipped[name])
        path = data / f"{name}.csv"
        if name not in about.get("tables", ()) and not path.exists():
            raise Skipped("this study was stored before it was added, so run the report again")
        return load_table(path)

    return Tables(fetch, pace), about


@contextmanager
def _errors_about_tables(out: PathLike) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(
            f"the stored study in {out} is incomplete ({error!r}): run the report again"
        ) from error


def report_text(tables: Tables, about: dict[str, Json]) -> str:
    size = (
        "The full study" if about["scale"] == 1 else f"A study at {100 * about['scale']:g}% of the full size"
    )
    parts = [
        "# The balance of Crocodile Hop and Summ herum",
        f"Crocodile Hop is by Tim Schutz, and Summ herum is published by HABA. **{RECONSTRUCTION}**, here "
        f"the board {plain(about['board']['name'])}. {size}, seed {about['seed']}, written by `simlib "
        f"report` {plain(about['version'])}. Brackets hold 95% intervals.",
        ""
        if about.get("slip", SLIP) == SLIP
        else f"Here the model child slips in {about['slip']:.0%} of its turns.",
        "## Findings",
        overview.findings(tables),
        "## Recommendations",
        overview.recommendations(tables),
    ]
    for part, sections in groupby(SECTIONS.items(), key=lambda item: item[1].part):
        parts.append(f"## {part}")
        for i, (name, section) in enumerate(sections):
            if i == 0 and part == section.game.title:
                parts.append(_players(section.game))
            parts.append(f"### {section.question}")
            try:
                answer, pictures = section.answer(tables), section.pictures(tables)
                parts += [f"![{section.question}](figures/{name}.png)" if section.draw else "", answer]
                for number, picture in enumerate(pictures, 1):
                    parts += [picture.caption, f"![A position, and two moves](figures/{name}_{number}.svg)"]
            except NoAnswer as why:
                parts.append(str(why))
    if skipped := [f"- `{name}`: {plain(why)}." for name, why in about["skipped"].items()]:
        parts += ["## Skipped experiments", "\n".join(skipped)]
    return "\n\n".join([*filter(None, parts), _LIMITS]) + "\n"


def _players(game: AnyGame) -> str:
    """The first line of each strategy's own account of itself."""
    players = [each for each in game.strategies.values() if each.name != "master"]
    table = grid(
        ["Strategy", "How it plays"], [[f"`{each.name}`", each.about.partition("\n")[0]] for each in players]
    )
    return f"{game.caveat}, so every number in this part depends on it.\n\n{table}" if game.caveat else table
