import re

import nbformat
import pytest
from nbclient import NotebookClient

from tests.notebooks import NOTEBOOKS, WIDGET, executed


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def pictures(notebook):
    return sum(
        bool({"image/png", "image/svg+xml"} & set(output.get("data", {}))) for output in outputs(notebook)
    )


@pytest.mark.parametrize(
    "path",
    [NOTEBOOKS[0], *(pytest.param(path, marks=pytest.mark.slow) for path in NOTEBOOKS[1:])],
    ids=lambda path: path.stem,
)
def test_a_notebook_runs_cleanly_and_is_stored_with_its_pictures(path, tmp_path):
    fresh = executed(path, tmp_path, small=True)
    assert [output.text for output in outputs(fresh) if output.get("name") == "stderr"] == []
    assert pictures(nbformat.read(path, 4)) == pictures(fresh) > 0
    assert not re.search(r"<NA>|%\|", str(outputs(fresh)))
    assert WIDGET not in path.read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_progress_bar_leaves_nothing_in_a_notebook(tmp_path):
    source = """
from simlib.core.system import progress
progress._QUIET_SECONDS = -1
for total, steps in ((5, 5), (5, 2), (1, 1)):
    with progress.progress("Playing", total, "games") as step:
        for _ in range(steps):
            step(1)
"""
    client = NotebookClient(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)]))
    assert [output.data for output in outputs(client.execute(cwd=tmp_path))] == 3 * [{"text/plain": ""}]
