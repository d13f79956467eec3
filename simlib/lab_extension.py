"""A server extension for `simlib lab`. It shows a saved widget's picture once its kernel has gone.

JupyterLab would look for the live widget, and print "model not found" in its place. Jupyter loads this module
by its name, and calls the two functions whose names hold `jupyter_server_extension`.
"""

from collections.abc import Awaitable
from typing import Any

import psutil
from jupyter_core.utils import ensure_async
from jupyter_server.serverapp import ServerApp

from simlib.core.system.machine import process_stamp

_WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    """Wrap whichever contents manager is in use, so that the user's own choice of one stands."""
    original_get = server.contents_manager.get

    async def without_dead_widgets(pending_model: Awaitable[Any]) -> Any:
        model = await pending_model
        if model["type"] == "notebook" and model.get("content"):
            sessions = await ensure_async(server.session_manager.list_sessions())
            has_kernel = any(session["path"] == model["path"] for session in sessions)
            _drop_dead_widgets(model["content"], has_kernel)
        return model

    def get(*arguments: Any, **options: Any) -> Any:
        result = original_get(*arguments, **options)
        if isinstance(result, Awaitable):
            return without_dead_widgets(result)
        return result

    server.contents_manager.get = get  # type: ignore[method-assign]


def _drop_dead_widgets(notebook: Any, has_kernel: bool) -> None:
    """Remove each reference to a widget whose kernel has gone, so that its output's picture is shown."""
    if "widgets" in notebook["metadata"]:  # The user chose to save their state, so they can be shown.
        return
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            view = output.get("data", {}).get(_WIDGET_MIME_TYPE)
            if view is None:
                continue
            # Our widgets say which process made them. Any other is taken to live in the notebook's kernel.
            is_alive = _is_running(view["kernel"]) if "kernel" in view else has_kernel
            if not is_alive:
                del output["data"][_WIDGET_MIME_TYPE]


def _is_running(stamp: Any) -> bool:
    """Return whether the process that has this `process_stamp` still runs. The stamp begins with its id."""
    try:
        process_id = int(str(stamp).partition(" ")[0])
        return process_stamp(psutil.Process(process_id)) == stamp
    except (psutil.Error, ValueError):
        return False
