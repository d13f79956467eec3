"""A stored study: what data/study.json says of it, its tables, and which files are its own."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import Any

import pandas as pd

from simlib.batch.tables.files import load_table
from simlib.core.inputs.checks import chance, errors_about, positive
from simlib.core.inputs.files import PathLike, as_path, check_format, read_bytes, read_text, write_file
from simlib.experiments.plan import Skipped
from simlib.report.contents import EXPERIMENTS, questions_of
from simlib.report.replacing import finish
from simlib.report.tables import Tables, Variant, rules_in
from simlib.study import bounds
from simlib.study.phrases import differences
from simlib.summ_herum.boards.board_file import board_from_dict
from simlib.summ_herum.players.slips import SLIP

FORMAT = 1
ABOUT, TEXT, PDF = "data/study.json", "docs/report.md", "docs/report.pdf"

About = dict[str, Any]

_MOST_PICTURES = 2  # In an answer.
_NO_LONGER_PLAYED = ("hop_levels", "hop_verdicts")  # Tables in the studies of earlier releases.


def stored(out: PathLike) -> tuple[Tables, About]:
    """The tables under `out`, and what study.json says of them."""
    finish(folder := as_path(out))
    text = read_text(folder / ABOUT)

    def fetch(name: str) -> pd.DataFrame:
        if name in skipped:
            raise Skipped(skipped[name])
        path = folder / "data" / f"{name}.csv"
        if not (name in about["tables"] if "tables" in about and name != bounds.TABLE else path.exists()):
            raise Skipped("the stored study is older than this question: run the report again")
        table = load_table(path)
        if name != bounds.TABLE and not _belongs(name, table, about):
            raise ValueError(f"{path} is not of the study that {ABOUT} describes: run the report again")
        return table if "fingerprints" in about else _with_players(name, _with_bounds(name, table))

    with errors_about(folder / ABOUT), errors_about_tables(out):
        about = json.loads(text)
        check_format(about["format"], FORMAT)
        skipped, pace = dict(about["skipped"]), positive("seconds_a_turn", about["seconds_a_turn"])
        variant = Variant(**about["variant"]) if "variant" in about else None
        return Tables(
            fetch, pace, board_from_dict(about["board"]), chance("slip", about.get("slip", SLIP)), variant
        ), about


def save_about(about: About, folder: Path) -> None:
    lines = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in about.items())
    write_file(folder / ABOUT, f"{{\n{lines}\n}}\n")


@contextmanager
def errors_about_tables(out: PathLike) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(
            f"the stored study in {out} is incomplete ({error!r}): run the report again"
        ) from error


def fingerprint(table: pd.DataFrame) -> str:
    """Of what was played and found. It stays the same if a spreadsheet saves the file again."""
    played = table[["rules", "strategies", "games", "seed"]].astype(str).to_numpy().tolist()
    return _checksum(json.dumps([played, [f"{value:z.6f}" for value in table.get("value", ())]]).encode())


def _belongs(name: str, table: pd.DataFrame, about: About) -> bool:
    if "fingerprints" in about:
        return bool(fingerprint(table) == about["fingerprints"][name])
    # An earlier release wrote these tables first and study.json last, so a stop between shows here.
    if name == "variant_measures":
        standard, variant = (
            rules_in(table[table.series == each].iloc[0]) for each in ("standard", "variant")
        )
        return bool(differences(variant, standard) == about["variant"]["changes"])
    return name != "race_captures" or rules_in(table.iloc[0]).to_dict()["board"] == about["board"]


def _with_bounds(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """An earlier release took the mean of games as far as the turn limit, which is only a bound."""
    if "unfinished" not in table:
        return table
    labels = table.filter(["measure", "claim", "seat"])
    is_change = labels.isin(["shorter", "safer", "first minus last"]).any(axis=1)
    is_mean = labels.isin(["turns", "minutes", "captures", "passes"]).any(axis=1) | (name == "race_victims")
    is_cut = (is_mean | is_change) & (table.unfinished > 0)
    is_change |= table.filter(["first"]).notna().any(axis=1)
    return table.assign(
        **{part: table[part].mask(is_cut) for part in ("value", "first", "second") if part in table},
        low=table.low.mask(is_cut & is_change, -inf),
        high=table.high.mask(is_cut, inf),
    )


def _with_players(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """An earlier release measured a design for four, but for measures such as `edge_2`."""
    if not name.startswith("race_least_change"):
        return table
    parts = table.measure.str.extract(r"(?P<measure>.+?)(?:_(?P<players>\d))?$")
    return table.assign(measure=parts.measure, players=parts.players.fillna("4").astype(int))


def file_names(tables: Tables, experiments: Iterable[str]) -> list[str]:
    """All that a study of this kind may write, but for study.json and the bounds on best play."""
    endings = (".png", ".svg", *(f"_{number + 1}.svg" for number in range(_MOST_PICTURES)))
    figures = [f"docs/figures/{name}{ending}" for name in questions_of(tables) for ending in endings]
    return [TEXT, PDF, *(f"data/{name}.csv" for name in experiments), *figures]


def own_files(folder: Path, tables: Tables, about: About) -> dict[str, str]:
    """The checksum of each file as the stored study wrote it, or if it kept none, as the file is."""
    if "files" not in about:
        known = {*EXPERIMENTS, *_NO_LONGER_PLAYED}
        return checksums(folder, file_names(tables, sorted(known.intersection(about.get("tables", known)))))
    files = dict(about["files"]).items()
    return {name: each for name, each in files if re.fullmatch(r"(data|docs|docs/figures)/\w+\.\w+", name)}


def checksums(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """Of those that are there. Git may change a file's line ends, which is no edit."""
    return {
        name: _checksum(read_bytes(folder / name, None).replace(b"\r\n", b"\n"))
        for name in names
        if (folder / name).is_file()
    }


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
