"""Telling whose code something is: simlib's, a library's or the user's.

A library is Python's standard library or any installed package. Whatever is neither simlib's nor a library's
is the user's: a cell, a script, a `--house` file or a module beside them.
"""

import os
import site
import sys
import sysconfig
from collections.abc import Callable
from types import FrameType


def _find_library_folders() -> tuple[str, ...]:
    """Return the folders that hold libraries, each ending in a separator."""
    folders = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    # Windows also lists the top of the environment, where a user may keep files of their own.
    folders += [folder for folder in site.getsitepackages() if folder != sys.prefix]
    folders.append(site.getusersitepackages())
    return tuple(os.path.normcase(folder) + os.sep for folder in folders if folder)


_LIBRARY_FOLDERS = _find_library_folders()


def is_simlib_module(module_name: str) -> bool:
    return module_name.partition(".")[0] == "simlib"


def is_simlib_function(function: Callable[..., object]) -> bool:
    return is_simlib_module(getattr(function, "__module__", None) or "")


def is_simlib_frame(frame: FrameType) -> bool:
    return is_simlib_module(frame.f_globals.get("__name__", ""))


def is_users_module(module_name: str | None) -> bool:
    module = sys.modules.get(str(module_name))
    if module is None or module_name == "__main__":
        return True  # The code comes from a cell, a script or a `--house` file.
    path = getattr(module, "__file__", None)
    if path is None:
        return False  # The module is built into Python.
    return not is_simlib_module(str(module_name)) and not _is_library_file(path)


def is_users_frame(frame: FrameType) -> bool:
    path = frame.f_globals.get("__file__") or frame.f_code.co_filename
    return not is_simlib_frame(frame) and not _is_library_file(path)


def _is_library_file(path: str) -> bool:
    return os.path.normcase(path).startswith(_LIBRARY_FOLDERS)
