"""Opening the notebooks in JupyterLab, and the boards as a page."""

import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from jupyter_core.paths import jupyter_runtime_dir

from simlib.core.game.game import game_of
from simlib.core.inputs.files import write_file
from simlib.core.rules.rules import BaseRules
from simlib.core.system.folders import cache_folder, in_checkout, shipped

_PAGE_TEMPLATE = Path(__file__).parent / "widgets" / "jupyter"  # Voila's own fetches styles from a CDN.
# Any user of the machine can listen on a kernel's TCP ports, but not on sockets in a private folder.
_TRANSPORT = ["--KernelManager.transport=ipc"] if os.name == "posix" else []
# A socket's path may have 103 bytes on macOS, and Jupyter adds "/kernel-", an id and "-ipc-5" to its folder.
_LONGEST_SOCKET_FOLDER = 103 - 50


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
    defaults = [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{first}",
        "--ServerApp.jpserver_extensions=simlib.lab_extension=True",
    ]
    if _is_too_long_for_sockets(jupyter_runtime_dir()):
        os.environ["JUPYTER_RUNTIME_DIR"] = tempfile.mkdtemp(prefix="simlib-", dir="/tmp")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        defaults.append("--allow-root")  # As in most containers, where there is no other user.
    return serve("jupyterlab", *with_defaults(options, [*defaults, *_TRANSPORT]))


def open_boards(options: list[str], rules: BaseRules | None = None, house_files: Sequence[Path] = ()) -> int:
    if not importlib.util.find_spec("voila"):
        raise ValueError("play needs the voila extra: add it with `pip install voila`")
    from nbformat import v4, writes

    if rules is not None:  # They reach the page's kernel as data, and it runs the user's files itself.
        setup = {"game": game_of(rules).name, "rules": rules.to_dict()}
        code = {"house_files": [str(path.resolve()) for path in house_files]} if house_files else {}
        os.environ["SIMLIB_PLAY_RULES"] = json.dumps(setup | code)

    os.environ["SIMLIB_PLAY_FOLDER"] = os.getcwd()
    os.environ["JUPYTER_PATH"] = os.pathsep.join(
        filter(None, [str(_PAGE_TEMPLATE), os.getenv("JUPYTER_PATH")])
    )

    notebook = v4.new_notebook(
        cells=[v4.new_code_cell("from simlib.widgets.arcade import arcade\narcade()", id="boards")]
    )
    notebook.metadata.update(
        title="Crocodile Hop and Summ herum", kernelspec={"name": "python3", "display_name": "Python 3"}
    )
    page = cache_folder() / "play" / "play.ipynb"  # Alone in its folder: Voila serves what lies beside it.
    try:
        write_file(page, writes(notebook))
    except ValueError:  # The cache is full or read-only.
        write_file(page := Path(tempfile.mkdtemp(prefix="simlib-")) / page.name, writes(notebook))
    defaults = [
        "--Voila.ip=127.0.0.1",
        "--token",
        "--template=simlib",
        # Each reload starts a kernel, and Voila's own call to end the old one is refused.
        # A kernel counts as idle until its page has loaded, which a busy machine can be slow to do.
        "--MappingKernelManager.cull_idle_timeout=120",
        "--MappingKernelManager.cull_interval=5",
    ]
    if _is_too_long_for_sockets(os.path.join(tempfile.gettempdir(), "voila_12345678")):
        defaults.append("--Voila.connection_dir_root=/tmp")  # Voila makes a private folder in it.
    return serve("voila", str(page), *with_defaults(options, [*defaults, *_TRANSPORT]))


def _is_too_long_for_sockets(folder: str) -> bool:
    return bool(_TRANSPORT) and len(os.fsencode(os.path.realpath(folder))) > _LONGEST_SOCKET_FOLDER


def with_defaults(options: list[str], defaults: list[str]) -> list[str]:
    """Jupyter refuses an option that is given twice, so the user's takes the place of ours."""
    given = {_setting(option) for option in options}
    return [*(option for option in defaults if _setting(option) not in given), *options]


def _setting(option: str) -> str:
    """Such as "root_dir", for --ServerApp.root_dir=here. Each name of a setting gives the same."""
    name = option.partition("=")[0].lstrip("-").rpartition(".")[2].replace("-", "_")
    return {"notebook_dir": "root_dir", "jpserver_extensions": option}.get(name, name)


def serve(module: str, *options: str) -> int:
    command = [sys.executable, "-m", module, *options]
    if os.name == "posix":  # The server takes our place, so that signals reach it.
        os.execv(sys.executable, command)
    return subprocess.call(command)
