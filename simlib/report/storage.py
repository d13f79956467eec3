"""Reading a stored study: its manifest, its tables, and which files in its folder are its own."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from simlib.batch.tables.files import load_table
from simlib.core.inputs.checks import check_positive, check_probability, prefix_errors
from simlib.core.inputs.files import PathLike, as_path, check_format, read_text
from simlib.experiments.plan import ExperimentSkipped
from simlib.report import older_studies
from simlib.report.contents import EXPERIMENTS, sections_of
from simlib.report.manifest import (
    MANIFEST_FILE,
    MANIFEST_FORMAT,
    PDF_FILE,
    TEXT_FILE,
    Manifest,
    file_digests,
    table_file,
)
from simlib.report.replacing import finish_replacing
from simlib.report.tables import Tables, Variant
from simlib.study import bounds
from simlib.summ_herum.boards.board_file import board_from_dict

_MOST_PICTURES = 2  # No section has more.

# A study's own files may be deleted, so a manifest is believed only about paths like these.
_STUDY_PATH = re.compile(r"(data|docs|docs/figures)/\w+\.\w+")


class StoredStudy(NamedTuple):
    tables: Tables
    manifest: Manifest


def load_study(out: PathLike) -> StoredStudy:
    """Return the study under `out`. Each table is read when it is first needed."""
    folder = as_path(out)
    finish_replacing(folder)
    text = read_text(folder / MANIFEST_FILE)
    with prefix_errors(folder / MANIFEST_FILE), errors_about_tables(out):
        manifest = json.loads(text)
        check_format(manifest["format"], MANIFEST_FORMAT)
        skipped = dict(manifest["skipped"])
        seconds_a_turn = check_positive("seconds_a_turn", manifest["seconds_a_turn"])
        variant = Variant(**manifest["variant"]) if "variant" in manifest else None
        board = board_from_dict(manifest["board"])
        slip = check_probability("slip", older_studies.slip_of(manifest))
    fetch = partial(_read_table, folder, manifest, skipped)
    return StoredStudy(Tables(fetch, seconds_a_turn, board, slip, variant), manifest)


def _read_table(folder: Path, manifest: Manifest, skipped: dict[str, str], name: str) -> pd.DataFrame:
    if name in skipped:
        raise ExperimentSkipped(skipped[name])

    path = folder / table_file(name)
    is_bounds = name == bounds.TABLE  # The bounds on best play are found apart, and are in no manifest.
    is_stored = path.exists() if is_bounds else older_studies.has_table(manifest, folder, name)
    if not is_stored:
        raise ExperimentSkipped(older_studies.MISSING_TABLE_REASON)

    table = load_table(path)
    if not is_bounds and not older_studies.is_table_of_study(manifest, name, table):
        raise ValueError(f"{path} is not of the study that {MANIFEST_FILE} describes: run the report again")
    return older_studies.upgrade_table(manifest, name, table)


@contextmanager
def errors_about_tables(out: PathLike) -> Iterator[None]:
    """Turn the errors that a missing entry, row or column causes into one that says what to do."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(
            f"the stored study in {out} is incomplete ({error!r}): run the report again"
        ) from error


def possible_files(tables: Tables, experiments: Iterable[str]) -> list[str]:
    """Return all that a study of this kind may write, but for its manifest and the bounds on best play."""
    names = [TEXT_FILE, PDF_FILE, *map(table_file, experiments)]
    for section in sections_of(tables):
        stem = f"docs/figures/{section}"
        names += [f"{stem}.png", f"{stem}.svg"]
        names += [f"{stem}_{number}.svg" for number in range(1, _MOST_PICTURES + 1)]
    return names


def study_file_digests(folder: Path, study: StoredStudy) -> dict[str, str]:
    """Return the digest of each file as the study wrote it or, if it kept no digests, as the file is now."""
    if older_studies.lacks_file_digests(study.manifest):
        table_names = older_studies.possible_tables(study.manifest, EXPERIMENTS)
        return file_digests(folder, possible_files(study.tables, table_names))
    digests = dict(study.manifest["files"])
    return {name: digest for name, digest in digests.items() if _STUDY_PATH.fullmatch(name)}
