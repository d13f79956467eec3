"""Where the package keeps things on this machine."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parents[2]


def cache_folder() -> Path:
    """Compiled code, solved games and finished experiments. All of it is safe to delete."""
    return Path(os.environ.get("SIMLIB_CACHE") or platformdirs.user_cache_dir("simlib", appauthor=False))


def shipped(name: str) -> Path:
    """A top-level folder of the project. A wheel carries it inside the package."""
    inside = PACKAGE / name
    return inside if inside.is_dir() else PACKAGE.parent / name


def in_checkout() -> bool:
    return shipped("notebooks").parent != PACKAGE
