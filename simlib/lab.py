"""Opening the notebooks in JupyterLab, and the boards as a page that Voila serves."""

import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_runtime_dir

from simlib import warm_up
from simlib.core.game.game import game_of
from simlib.core.inputs.files import write_file
from simlib.core.rules.rules import BaseRules
from simlib.core.system.folders import cache_folder, is_checkout, shipped_folder

# Our page's template is here. Voila's own would fetch styles from a CDN.
_TEMPLATE_FOLDER = Path(__file__).parent / "widgets" / "jupyter"

# Any user of the machine can listen on a kernel's TCP ports, but not on sockets in a private folder.
_USES_SOCKETS = os.name == "posix"
_SOCKETS_OPTION = "--KernelManager.transport=ipc"
# A socket's path may have 103 bytes on macOS, and Jupyter adds "/kernel-", an id and "-ipc-5" to its folder.
_LONGEST_SOCKET_FOLDER = 103 - 50


def open_lab(folder: Path | None, options: list[str]) -> int:
    """Run JupyterLab on the notebooks, with the user's `options`, and return its exit status."""
    folder = notebook_folder(folder)
    first_notebook = min(shipped_folder("notebooks").glob("*.ipynb"))
    print(f"The notebooks are in {folder}", flush=True)

    defaults = [
        f"--ServerApp.root_dir={folder}",
        f"--LabApp.default_url=/lab/tree/{first_notebook.name}",
        "--ServerApp.jpserver_extensions=simlib.lab_extension=True",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        defaults.append("--allow-root")  # Most containers have no other user.
    if _USES_SOCKETS:
        if _is_too_long_for_sockets(jupyter_runtime_dir()):
            os.environ["JUPYTER_RUNTIME_DIR"] = tempfile.mkdtemp(prefix="simlib-", dir="/tmp")
        defaults.append(_SOCKETS_OPTION)
    warm_up.start("notebook")
    return serve("jupyterlab", *with_defaults(options, defaults))


def notebook_folder(folder: Path | None = None) -> Path:
    """Return the checkout's folder of notebooks, or else a folder of the user's with copies of them.

    A file that is already there is left alone.
    """
    if folder is None and is_checkout():
        return shipped_folder("notebooks")
    folder = (folder or Path.home() / "simlib-notebooks").expanduser()
    for notebook in shipped_folder("notebooks").glob("*.ipynb"):
        copy = folder / notebook.name
        if not os.path.lexists(copy):
            write_file(copy, notebook.read_bytes())
    return folder


def open_boards(options: list[str], rules: BaseRules | None = None, house_files: Sequence[Path] = ()) -> int:
    """Run Voila on a page with both boards, with the user's `options`, and return its exit status."""
    if not importlib.util.find_spec("voila"):
        raise ValueError("play needs the voila extra: add it with `pip install voila`")
    _set_page_environment(rules, house_files)
    page = _write_page_notebook()

    defaults = [
        "--Voila.ip=127.0.0.1",
        "--token",
        "--template=simlib",
        # Each reload starts a kernel, and Voila's own call to end the old one is refused.
        # A kernel counts as idle until its page has loaded, which a busy machine can be slow to do.
        "--MappingKernelManager.cull_idle_timeout=120",
        "--MappingKernelManager.cull_interval=5",
    ]
    if _USES_SOCKETS:
        if _is_too_long_for_sockets(os.path.join(tempfile.gettempdir(), "voila_12345678")):
            defaults.append("--Voila.connection_dir_root=/tmp")  # Voila makes a private folder in it.
        defaults.append(_SOCKETS_OPTION)
    warm_up.start("boards")
    return serve("voila", str(page), *with_defaults(options, defaults))


def _set_page_environment(rules: BaseRules | None, house_files: Sequence[Path]) -> None:
    """Tell the page's kernel its rules and its folder, and tell Voila where our template is."""
    if rules is not None:
        # The rules reach the kernel as data, and it runs the user's files itself.
        setup: dict[str, Any] = {"game": game_of(rules).name, "rules": rules.to_dict()}
        if house_files:
            setup["house_files"] = [str(path.resolve()) for path in house_files]
        os.environ["SIMLIB_PLAY_RULES"] = json.dumps(setup)
    os.environ["SIMLIB_PLAY_FOLDER"] = os.getcwd()

    search_path = str(_TEMPLATE_FOLDER)
    if users_path := os.getenv("JUPYTER_PATH"):
        search_path += os.pathsep + users_path
    os.environ["JUPYTER_PATH"] = search_path


def _write_page_notebook() -> Path:
    """Write the notebook that shows the boards, and return its path."""
    from nbformat import v4, writes  # It is slow to import, and no other command needs it.

    cell = v4.new_code_cell("from simlib.widgets.play_page import play_page\nplay_page()", id="boards")
    notebook = v4.new_notebook(cells=[cell])
    notebook.metadata.update(
        title="Crocodile Hop and Summ herum", kernelspec={"name": "python3", "display_name": "Python 3"}
    )
    # It is alone in its folder, since Voila serves what lies beside it.
    path = cache_folder() / "play" / "play.ipynb"
    try:
        write_file(path, writes(notebook))
    except ValueError:  # The cache is full or read-only.
        path = Path(tempfile.mkdtemp(prefix="simlib-")) / path.name
        write_file(path, writes(notebook))
    return path


def _is_too_long_for_sockets(folder: str) -> bool:
    return len(os.fsencode(os.path.realpath(folder))) > _LONGEST_SOCKET_FOLDER


def with_defaults(options: list[str], defaults: list[str]) -> list[str]:
    """Return the user's options, after those of our defaults that they do not set.

    Jupyter refuses an option that is given twice, so the user's must take the place of ours.
    """
    users_settings = {_setting_name(option) for option in options}
    remaining_defaults = [option for option in defaults if _setting_name(option) not in users_settings]
    return [*remaining_defaults, *options]


def _setting_name(option: str) -> str:
    """Return what an option sets, however it is spelt, such as "root_dir" for --ServerApp.root_dir=here."""
    flag = option.partition("=")[0].lstrip("-")
    name = flag.rpartition(".")[2].replace("-", "_")
    if name == "notebook_dir":
        return "root_dir"
    if name == "jpserver_extensions":  # It may be given once for each extension.
        return option
    return name


def serve(module: str, *options: str) -> int:
    """Run a server's module, and return its exit status. On POSIX this never returns."""
    command = [sys.executable, "-m", module, *options]
    if os.name == "posix":  # The server takes our place, so that signals reach it.
        os.execv(sys.executable, command)
    return subprocess.call(command)
