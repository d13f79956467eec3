"""A server extension for `simlib lab`. It shows a saved widget's picture once its kernel has gone.

JupyterLab would look for the live widget, and print "model not found" in its place.
"""

from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

import psutil
from jupyter_core.utils import ensure_async
from jupyter_server.serverapp import ServerApp

from simlib.core.system.machine import process_stamp

WIDGET = "application/vnd.jupyter.widget-view+json"


def drop_dead_widgets(notebook: Any, has_kernel: bool) -> None:
    if "widgets" in notebook["metadata"]:  # The user chose to save their state, so they can be shown.
        return
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            view = output.get("data", {}).get(WIDGET)
            if view is not None and not (_is_running(view["kernel"]) if "kernel" in view else has_kernel):
                del output["data"][WIDGET]


def _is_running(stamp: Any) -> bool:
    with suppress(psutil.Error, ValueError):
        return process_stamp(psutil.Process(int(str(stamp).partition(" ")[0]))) == stamp
    return False


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    """Wrap whichever contents manager is in use, so that the user's own choice of one stands."""
    get = server.contents_manager.get

    async def without_dead_widgets(pending: Awaitable[Any]) -> Any:
        model = await pending
        if model["type"] == "notebook" and model.get("content"):
            sessions = await ensure_async(server.session_manager.list_sessions())
            drop_dead_widgets(model["content"], any(each["path"] == model["path"] for each in sessions))
        return model

    def wrapped(*arguments: Any, **options: Any) -> Any:
        found = get(*arguments, **options)
        return without_dead_widgets(found) if isinstance(found, Awaitable) else found

    server.contents_manager.get = wrapped  # type: ignore[method-assign]
