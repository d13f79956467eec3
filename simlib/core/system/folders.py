"""Where the package keeps things on this machine."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parents[2]  # The folder `simlib`.


def cache_folder() -> Path:
    """Return the folder of compiled code, solved games and finished experiments. It is safe to delete."""
    return Path(os.environ.get("SIMLIB_CACHE") or platformdirs.user_cache_dir("simlib", appauthor=False))


def shipped_folder(name: str) -> Path:
    """Return a top-level folder of the project, such as "data". A wheel carries it inside the package."""
    inside_package = PACKAGE / name
    return inside_package if inside_package.is_dir() else PACKAGE.parent / name


def is_checkout() -> bool:
    """Return whether simlib runs from a copy of the repository, and not from a wheel."""
    return shipped_folder("notebooks").parent != PACKAGE
