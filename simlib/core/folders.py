"""Where the package keeps things on this machine."""

import hashlib
import os
from functools import cache
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent.parent


def cache_folder() -> Path:
    """Compiled code, solved games and finished experiments. All of it is safe to delete."""
    return Path(os.environ.get("SIMLIB_CACHE") or platformdirs.user_cache_dir("simlib", appauthor=False))


def shipped(name: str) -> Path:
    """A top-level folder of the project. A wheel carries it inside the package."""
    inside = PACKAGE / name
    return inside if inside.is_dir() else PACKAGE.parent / name


def in_checkout() -> bool:
    return shipped("notebooks").parent != PACKAGE


@cache
def fingerprint(*folders: str) -> str:
    """A digest of the code and learnt weights in these folders of the package, to key caches on."""
    digest = hashlib.sha256()
    for folder in folders:
        for path in sorted((PACKAGE / folder).iterdir()):
            if path.suffix in (".py", ".npy"):
                digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]
