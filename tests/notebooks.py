"""Runs the notebooks. `python -m tests.notebooks` stores their outputs, ready to commit."""

import ast
import base64
import io
import re
import sys
import time
from contextlib import ExitStack, chdir, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

import nbformat
import pandas as pd
from IPython.display import Markdown
from ipywidgets import Widget
from nbclient import NotebookClient

from simlib.charts import Chart
from tests.browser.lab import chromium
from tests.support import ROOT, TINY

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
WIDGET = "application/vnd.jupyter.widget-view+json"


class Ran(NamedTuple):
    names: dict  # What the cells left defined.
    words: str  # All that they printed or showed, with tables in full and charts by their titles.
    shown: list  # The tables, charts and widgets themselves.


def run(number, folder, settings="", edits=None):
    """Run notebook `number`, such as "04", in this process, with `settings` added to its first cell.

    `edits` maps the first words of a later cell to the code to run in its place.
    """
    (path,) = (path for path in NOTEBOOKS if path.name.startswith(number))
    sources = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    for start, code in (edits or {}).items():
        (place,) = (i for i, source in enumerate(sources) if source.startswith(start))
        sources[place] = code
    sources.insert(1, settings)
    words, shown = io.StringIO(), []

    def display(*things):
        for thing in things:
            shown.append(thing)
            print(_as_text(thing))
            if isinstance(thing, Widget):
                stack.callback(thing.close)

    names = {"__name__": "__main__", "display": display}
    with (
        ExitStack() as stack,
        chdir(folder),
        redirect_stdout(words),
        patch("IPython.display.display", display),
    ):
        for source in sources:
            cell = ast.parse(source)
            last = cell.body.pop().value if cell.body and isinstance(cell.body[-1], ast.Expr) else None
            exec(compile(cell, path.name, "exec"), names)
            if last and (value := eval(compile(ast.Expression(last), path.name, "eval"), names)) is not None:
                display(value)
    return Ran(names, words.getvalue(), shown)


def _as_text(thing):
    if isinstance(thing, pd.DataFrame | pd.Series):
        return thing.to_string()
    if isinstance(thing, Markdown):
        return thing.data
    if isinstance(thing, Widget):
        return type(thing).__name__
    return thing.title if isinstance(thing, Chart) else repr(thing)


def executed(path, folder, small=False):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells if small else []:
        cell.source = re.sub(r"(games|confirm|trials)( ?= ?)\d[\d_]*", r"\1\g<2>16", cell.source)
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
        if "outputs" in cell:  # The empty place where a progress bar was.
            cell.outputs = [output for output in cell.outputs if output.get("data") != {"text/plain": ""}]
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
