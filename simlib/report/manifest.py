"""A stored study's manifest, data/study.json, and the digests that it keeps.

The manifest holds the study's settings, and these entries on what was written:

    tables        The names of the experiments that finished.
    skipped       The reason for each one that did not.
    fingerprints  A digest of each table's contents, to tell whether the table belongs to this study.
    files         A digest of each file's bytes, to tell whether the user has edited it.
"""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from simlib.core.inputs.files import read_bytes, write_file
from simlib.core.rules.contents import code_digest
from simlib.experiments.plan import Plan
from simlib.report.tables import Variant
from simlib.version import VERSION

MANIFEST_FORMAT = 1

# These paths are relative to the study's folder.
MANIFEST_FILE = "data/study.json"
TEXT_FILE = "docs/report.md"
PDF_FILE = "docs/report.pdf"

Manifest = dict[str, Any]


def table_file(name: str) -> str:
    """Return the path of a table, relative to the study's folder."""
    return f"data/{name}.csv"


def new_manifest(plan: Plan, variant: Variant | None) -> Manifest:
    """Return the entries that are known before any experiment has run."""
    manifest: Manifest = {
        "format": MANIFEST_FORMAT,
        "version": VERSION,
        "scale": plan.scale,
        "seed": plan.seed,
        "seconds_a_turn": plan.seconds_a_turn,
        "slip": plan.slip,
        "board": plan.board.to_dict(),
    }
    if variant and plan.rules:
        manifest["variant"] = variant._asdict()
        manifest["design"] = {"rules": plan.rules.to_dict(), "code": code_digest(plan.rules.house)}
    return manifest


def save_manifest(manifest: Manifest, folder: Path) -> None:
    """Write the manifest as JSON, with a line for each entry."""
    lines = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in manifest.items())
    write_file(folder / MANIFEST_FILE, f"{{\n{lines}\n}}\n")


def table_digest(table: pd.DataFrame) -> str:
    """Return a digest of what was played and found. It stays the same if a spreadsheet saves the file."""
    setups = table[["rules", "strategies", "games", "seed"]].astype(str).to_numpy().tolist()
    values = [f"{value:z.6f}" for value in table.get("value", ())]
    return _digest(json.dumps([setups, values]).encode())


def file_digests(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """Return a digest of each of these files that exists."""
    digests = {}
    for name in names:
        if (folder / name).is_file():
            # Git may change a file's line ends, which does not count as an edit.
            content = read_bytes(folder / name, None).replace(b"\r\n", b"\n")
            digests[name] = _digest(content)
    return digests


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
