"""Compiled code and results that are kept on disk, keyed on what was asked and on the code that answered.

An entry is written whole and carries a checksum. So a killed run leaves nothing half done, a damaged
entry is computed again, and two runs at once can only replace an entry with its equal. When the cache
outgrows its limit, the entries that were used longest ago are dropped.
"""

import hashlib
import json
import os
import re
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlib.core.inputs.checks import check_int, warn_user
from simlib.core.inputs.files import atomic_write
from simlib.core.system.folders import cache_folder
from simlib.core.system.source import is_edited_since_import, source_digest

Bytes = NDArray[np.uint8]

DEFAULT_LIMIT_MB = 2_000
# The message of an interrupt says this, if the work that it stops keeps its results in the cache.
RESUME_HINT = "What had finished is in the cache, so the same call goes on from there."

_CHECKSUM_BYTES = 4  # The checksum stands at the end of an entry's file.
# Only files with such a path are ever deleted, in case the folder holds others.
_ENTRY_PATH = re.compile(r"(compiled|solved|study)/[0-9a-f]{64}")

# For a cache folder and its limit, the bytes that may be written before the folder is measured again.
_allowances: dict[tuple[Path, int], int] = {}
_allowances_lock = threading.Lock()


@dataclass(frozen=True)
class CacheEntry:
    """The place in the cache for one result, which may or may not be there yet."""

    kind: Literal["compiled", "solved", "study"]  # The cache has a folder for each kind.
    source_folders: tuple[str, ...]  # The folders of the package whose code decides the result.
    request: object  # What was asked, as anything that JSON can hold.

    @property
    def path(self) -> Path:
        key = json.dumps([source_digest(*self.source_folders), self.request], sort_keys=True)
        return cache_folder() / self.kind / hashlib.sha256(key.encode()).hexdigest()

    def exists(self) -> bool:
        return self._is_usable() and os.path.exists(self.path)

    def read(self) -> Bytes | None:
        """Return the entry's content, or None if it is missing or damaged."""
        if not self._is_usable():
            return None
        path = self.path
        try:
            stored = np.fromfile(path, np.uint8)
        except OSError:
            return None
        content = stored[:-_CHECKSUM_BYTES]
        if stored[-_CHECKSUM_BYTES:].tobytes() != _checksum(path, content):
            return None
        with suppress(OSError):
            os.utime(path)  # The file's time says when the entry was last used.
        return content

    def write(self, content: Bytes) -> None:
        """Store the content. A failure only warns, since the result itself is good."""
        path = self.path
        limit = limit_in_bytes()
        size = content.nbytes + _CHECKSUM_BYTES
        if not self._is_usable() or size > limit:
            return
        _reserve_space(size, limit)
        try:
            with atomic_write(path) as draft, draft.open("wb") as file:
                file.writelines([content.data, _checksum(path, content)])
        except ValueError as error:
            _, _, cause = str(error).rpartition(": ")
            _warn_once(
                f"the cache in {cache_folder()} cannot be written ({cause}), so some work will be done again "
                "next time. SIMLIB_CACHE can name another folder."
            )

    def read_or_compute(self, compute: Callable[[], Bytes]) -> Bytes:
        """Return the entry's content. If there is none, compute it and store it first."""
        content = self.read()
        if content is None:
            content = compute()
            self.write(content)
        return content

    def _is_usable(self) -> bool:
        if is_edited_since_import(*self.source_folders):
            _warn_once(
                "simlib's files have changed since it was imported. Restart Python to use the changes. "
                "Until then the cache is not used."
            )
            return False
        return True


def limit_in_bytes() -> int:
    """Return the size to which the cache may grow."""
    text = os.environ.get("SIMLIB_CACHE_MB", "").strip() or str(DEFAULT_LIMIT_MB)
    megabytes = check_int("SIMLIB_CACHE_MB", int(text) if text.isdecimal() else text, 0, 10**9)
    return 1_000_000 * megabytes


def _checksum(path: Path, content: Bytes) -> bytes:
    """Return a checksum that covers the file's name too, so that no entry can pass for another."""
    name_checksum = zlib.crc32(path.name.encode())
    return zlib.crc32(content.data, name_checksum).to_bytes(_CHECKSUM_BYTES, "little")


@cache
def _warn_once(message: str) -> None:
    warn_user(message)


# Keeping the cache within its limit.


class _EntryFile(NamedTuple):
    last_used: int
    size: int
    path: Path


def _reserve_space(size: int, limit: int) -> None:
    """See that an entry of this size will fit, without measuring the folder at every write."""
    folder = cache_folder()
    with _allowances_lock:
        if _allowances.get((folder, limit), 0) < size:
            free = _drop_oldest_entries(folder, limit - size)
            # Measuring again after a fiftieth of the limit also catches what other processes have added.
            _allowances[folder, limit] = size + min(free, limit // 50)
        _allowances[folder, limit] -= size


def _drop_oldest_entries(folder: Path, limit: int) -> int:
    """Drop the entries that were used longest ago until the rest fit. Return the bytes that are left free."""
    files = _list_entry_files(folder)
    total = sum(file.size for file in files)
    if total > limit:
        goal = limit * 9 // 10  # It leaves a margin, so that the next entry fits too.
        for file in sorted(files):
            if total <= goal:
                break
            with suppress(OSError):
                file.path.unlink()
                total -= file.size
    return max(limit - total, 0)


def _list_entry_files(folder: Path) -> list[_EntryFile]:
    files = []
    for path in folder.glob("*/*"):
        if _ENTRY_PATH.fullmatch(path.relative_to(folder).as_posix()):
            with suppress(OSError):  # Another process may have just dropped it.
                status = path.stat()
                files.append(_EntryFile(status.st_mtime_ns, status.st_size, path))
    return files
