"""Opening the notebooks in JupyterLab."""

import os
import subprocess
import sys
from pathlib import Path

from simlib.core.files import write_file
from simlib.core.folders import in_checkout, shipped


def notebook_folder(folder: Path | None = None) -> Path:
    """The checkout's notebooks, or copies in a folder of the user's. A file already there is left alone."""
    if folder is None and in_checkout():
        return shipped("notebooks")
    folder = (folder or Path.home() / "simlib-notebooks").expanduser()
    for notebook in shipped("notebooks").glob("*.ipynb"):
        if not os.path.lexists(folder / notebook.name):
            write_file(folder / notebook.name, notebook.read_bytes())
    return folder


def open_lab(folder: Path | None, options: list[str]) -> int:
    folder = notebook_folder(folder)
    first = min(shipped("notebooks").glob("*.ipynb")).name
    print(f"The notebooks are in {folder}", flush=True)
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in options:
        options = [*options, "--allow-root"]  # As in most containers, where there is no other user.
    return serve(
        "jupyterlab", f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{first}", *options
    )


def serve(module: str, *options: str) -> int:
    command = [sys.executable, "-m", module, *options]
    if os.name == "posix":  # The server takes our place, so that signals reach it.
        os.execv(sys.executable, command)
    return subprocess.call(command)
