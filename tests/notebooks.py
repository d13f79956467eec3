"""Runs the notebooks. `python -m tests.notebooks` stores their outputs, ready to commit."""

import base64
import re
import sys
import time

import nbformat
from nbclient import NotebookClient

from tests.browser.lab import chromium
from tests.support import ROOT, TINY

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
WIDGET = "application/vnd.jupyter.widget-view+json"


def executed(path, folder, small=False):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells if small else []:
        cell.source = re.sub(r"\b(games|confirm|trials)=[\d_]+", r"\1=16", cell.source)
        cell.source = re.sub(r"\bscale=[\d.]+", f"scale={TINY}", cell.source)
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


def rasterised(notebook):
    """JupyterLab shows no SVG from a notebook that it does not yet trust, such as one in a new clone."""
    outputs = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    with chromium() as browser:
        page = browser.new_page()
        for data in outputs:
            if svg := data.pop("image/svg+xml", None):
                page.set_content(svg)
                data["image/png"] = base64.b64encode(
                    page.locator("body > svg").screenshot(omit_background=True)
                ).decode()
    return notebook


if __name__ == "__main__":
    for path in NOTEBOOKS:
        if path.name.startswith(tuple(sys.argv[1:]) or ""):
            start = time.perf_counter()
            nbformat.write(rasterised(executed(path, path.parent)), path)
            print(f"{path.name}: {time.perf_counter() - start:.0f} s")
