"""Runs the notebooks. `python -m tests.notebooks` stores their outputs, ready to commit."""

import sys
import time

import nbformat
from nbclient import NotebookClient

from tests.support import ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
WIDGET = "application/vnd.jupyter.widget-view+json"


def executed(path, folder):
    notebook = nbformat.read(path, 4)
    options = {
        "store_widget_state": False,
        "record_timing": False,
        "resources": {"metadata": {"path": folder}},
    }
    NotebookClient(notebook, timeout=900, **options).execute()
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET, None)  # With no kernel it would show "model not found".
        if "outputs" in cell:  # What is left of a progress bar.
            cell.outputs = [
                output for output in cell.outputs if "%|" not in output.get("data", {}).get("text/plain", "")
            ]
    return notebook


if __name__ == "__main__":
    for path in NOTEBOOKS:
        if path.name.startswith(tuple(sys.argv[1:]) or ""):
            start = time.perf_counter()
            nbformat.write(executed(path, path.parent), path)
            print(f"{path.name}: {time.perf_counter() - start:.0f} s")
