"""Compiled code and results kept on disk, keyed on what was asked and on the code that answered.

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
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from simlib.core.inputs.checks import warn, whole
from simlib.core.inputs.files import written_whole
from simlib.core.system.folders import cache_folder
from simlib.core.system.source import edited_since_import, fingerprint

Kind = Literal["compiled", "solved", "study"]
Bytes = NDArray[np.uint8]

LIMIT_MB = 2_000
RESUMES = "What had finished is in the cache, so the same call goes on from there."

# Only such files are ever deleted, in case the folder holds others.
_OURS = re.compile(r"(compiled|solved|study)/[0-9a-f]{64}")
_room: dict[tuple[Path, int], int] = {}  # Bytes that may be written before the folder is measured again.
_trimming = threading.Lock()


@dataclass(frozen=True)
class Entry:
    """`code` names the package's folders that decide the answer. `asked` is anything that JSON can hold."""

    kind: Kind
    code: tuple[str, ...]
    asked: object

    @property
    def path(self) -> Path:
        key = json.dumps([fingerprint(*self.code), self.asked], sort_keys=True)
        return cache_folder() / self.kind / hashlib.sha256(key.encode()).hexdigest()

    def exists(self) -> bool:
        return self._usable() and os.path.exists(self.path)

    def read(self) -> Bytes | None:
        """None if the entry is missing or damaged."""
        if not self._usable():
            return None
        path = self.path
        try:
            stored = np.fromfile(path, np.uint8)
        except OSError:
            return None
        if stored[-4:].tobytes() != _checksum(path, stored[:-4]):
            return None
        with suppress(OSError):
            os.utime(path)  # Its time says when it was last used.
        return stored[:-4]

    def write(self, content: Bytes) -> None:
        """A failure only warns, since the result itself is good."""
        path, limit = self.path, limit_in_bytes()
        if not self._usable() or content.nbytes + 4 > limit:
            return
        _make_room(content.nbytes + 4, limit)
        try:
            with written_whole(path) as draft, draft.open("wb") as file:
                file.writelines([content.data, _checksum(path, content)])
        except ValueError as error:
            cause = str(error).rpartition(": ")[2]
            _warn_once(
                f"the cache in {cache_folder()} cannot be written ({cause}), so some work will be done again "
                "next time. SIMLIB_CACHE can name another folder."
            )

    def read_or(self, compute: Callable[[], Bytes]) -> Bytes:
        if (content := self.read()) is None:
            self.write(content := compute())
        return content

    def _usable(self) -> bool:
        if edited := edited_since_import(*self.code):
            _warn_once(
                "simlib's files have changed since it was imported. Restart Python to use the changes. "
                "Until then the cache is not used."
            )
        return not edited


def limit_in_bytes() -> int:
    text = os.environ.get("SIMLIB_CACHE_MB", "").strip() or str(LIMIT_MB)
    return 1_000_000 * whole("SIMLIB_CACHE_MB", int(text) if text.isdecimal() else text, 0, 10**9)


def _checksum(path: Path, content: Bytes) -> bytes:
    return zlib.crc32(content.data, zlib.crc32(path.name.encode())).to_bytes(4, "little")


@cache
def _warn_once(message: str) -> None:
    warn(message)


def _make_room(size: int, limit: int) -> None:
    place = (cache_folder(), limit)
    with _trimming:
        if _room.get(place, 0) < size:
            free = _trim(cache_folder(), limit - size)
            # Measuring again after a fiftieth of the limit also catches what other processes have added.
            _room[place] = size + min(free, limit // 50)
        _room[place] -= size


def _trim(folder: Path, limit: int) -> int:
    """Drop the entries that were used longest ago until the rest fit. Returns the bytes left free."""
    entries = []
    for path in folder.glob("*/*"):
        with suppress(OSError):
            if _OURS.fullmatch(path.relative_to(folder).as_posix()):
                status = path.stat()
                entries.append((status.st_mtime_ns, status.st_size, path))
    total = sum(size for _, size, _ in entries)
    goal = limit if total <= limit else limit * 9 // 10  # A margin, so that the next entry fits too.
    for _, size, path in sorted(entries):
        if total <= goal:
            break
        with suppress(OSError):
            path.unlink()
            total -= size
    return max(limit - total, 0)
