"""Opening the notebooks in JupyterLab, and the boards as a page."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

from simlib.core.files import write_file
from simlib.core.folders import cache_folder, in_checkout, shipped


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


def open_boards(options: list[str]) -> int:
    if not importlib.util.find_spec("voila"):
        raise ValueError("play needs the voila extra: add it with `pip install voila`")
    from nbformat import v4, writes

    notebook = v4.new_notebook(
        cells=[v4.new_code_cell("from simlib.widgets.arcade import arcade\narcade()", id="boards")]
    )
    notebook.metadata.update(
        title="Crocodile Hop and Summ herum", kernelspec={"name": "python3", "display_name": "Python 3"}
    )
    page = (
        cache_folder() / "play" / "play.ipynb"
    )  # Alone in its folder, since Voila serves what lies beside it.
    write_file(page, writes(notebook))
    return serve("voila", str(page), "--Voila.ip=127.0.0.1", "--token", *options)


def serve(module: str, *options: str) -> int:
    command = [sys.executable, "-m", module, *options]
    if os.name == "posix":  # The server takes our place, so that signals reach it.
        os.execv(sys.executable, command)
    return subprocess.call(command)
