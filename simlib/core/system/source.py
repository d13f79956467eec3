"""A digest of the package's own files as they were when it was imported. The cache's keys include it."""

import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from simlib.core.system.folders import PACKAGE

_SOURCE_SUFFIXES = (".py", ".npy", ".toml")


class _SourceFile(NamedTuple):
    path: Path
    time_and_size: tuple[int, int] | None
    digest: bytes


def _time_and_size(path: Path) -> tuple[int, int] | None:
    """Return when a file was last changed and its size, or None if it is gone."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _read_source_files(folder: Path) -> list[_SourceFile]:
    files = []
    for path in sorted(path for path in folder.rglob("[!.]*") if path.suffix in _SOURCE_SUFFIXES):
        if path.parent.name != "drawing":  # How a game is drawn decides no result.
            files.append(_SourceFile(path, _time_and_size(path), hashlib.sha256(path.read_bytes()).digest()))
    return files


# The files of each top-level folder of the package. They are read now, with the code itself, since later they
# may hold an edit that this process is not running.
SOURCE_FILES = {folder.name: _read_source_files(folder) for folder in PACKAGE.iterdir() if folder.is_dir()}


@cache
def source_digest(*folders: str) -> str:
    """Return a digest of the code and data files in these folders of the package."""
    digest = hashlib.sha256()
    for folder in folders:
        for file in SOURCE_FILES[folder]:
            digest.update(file.path.name.encode() + file.digest)
    return digest.hexdigest()[:16]


def is_edited_since_import(*folders: str) -> bool:
    """Return whether a file in these folders has changed since the package was imported.

    If one has, a late import or a reload may have mixed old code with new, and then no digest fits.
    """
    files = (file for folder in folders for file in SOURCE_FILES[folder])
    return any(_time_and_size(file.path) != file.time_and_size for file in files)
