"""Results kept on disk, keyed on what was asked and on the code that answered.

An entry is written whole and carries a checksum. So a killed run leaves nothing half done, a damaged
entry is computed again, and two runs at once can only replace an entry with its equal.
"""

import hashlib
import json
import warnings
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlib.core.files import written_whole
from simlib.core.folders import cache_folder, fingerprint


def entry(kind: str, code: tuple[str, ...], asked: Any) -> Path:
    """Where a result is kept. `code` names the package's folders that decide it."""
    key = json.dumps([fingerprint(*code), asked], sort_keys=True)
    return cache_folder() / kind / hashlib.sha256(key.encode()).hexdigest()


def array(path: Path, compute: Callable[[], NDArray[np.float32]]) -> NDArray[np.float32]:
    return _kept(path, lambda: compute().view(np.uint8)).view(np.float32)


def data(path: Path, compute: Callable[[], Any]) -> Any:
    """Anything that JSON can hold."""
    return json.loads(_kept(path, lambda: np.frombuffer(json.dumps(compute()).encode(), np.uint8)).tobytes())


def _kept(path: Path, compute: Callable[[], NDArray[np.uint8]]) -> NDArray[np.uint8]:
    def checksum(content: NDArray[np.uint8]) -> bytes:
        return zlib.crc32(content.data, zlib.crc32(path.name.encode())).to_bytes(4, "little")

    with suppress(OSError):
        stored = np.fromfile(path, np.uint8)
        if stored[-4:].tobytes() == checksum(stored[:-4]):
            return stored[:-4]
    content = compute()
    try:
        with written_whole(path) as draft, draft.open("wb") as file:
            file.writelines([content.data, checksum(content)])
    except ValueError as error:  # The result is still good.
        warnings.warn(f"the cache is not kept: {error}", stacklevel=2)
    return content
