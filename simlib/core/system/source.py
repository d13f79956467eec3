"""A fingerprint of the package's own files, as they were when it was imported, to key the cache on."""

import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from simlib.core.system.folders import PACKAGE


class _File(NamedTuple):
    path: Path
    stamp: tuple[int, int] | None
    digest: bytes


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _read(folder: Path) -> list[_File]:
    paths = sorted(path for path in folder.rglob("[!.]*") if path.suffix in (".py", ".npy", ".toml"))
    return [
        _File(path, _stamp(path), hashlib.sha256(path.read_bytes()).digest())
        for path in paths
        if path.parent.name != "drawing"  # Looks decide no result.
    ]


# Read now, with the code itself. Later the files may hold an edit that this process is not running.
FOLDERS = {folder.name: _read(folder) for folder in PACKAGE.iterdir() if folder.is_dir()}


@cache
def fingerprint(*folders: str) -> str:
    """A digest of the code and data files in these folders of the package."""
    digest = hashlib.sha256()
    for folder in folders:
        for file in FOLDERS[folder]:
            digest.update(file.path.name.encode() + file.digest)
    return digest.hexdigest()[:16]


def edited_since_import(*folders: str) -> bool:
    """If so, a late import or a reload may have mixed old code with new, and no fingerprint fits."""
    return any(_stamp(file.path) != file.stamp for folder in folders for file in FOLDERS[folder])
