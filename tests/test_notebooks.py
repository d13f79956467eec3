import nbformat
import pytest

from tests.notebooks import NOTEBOOKS, WIDGET, executed


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def pictures(notebook):
    return sum(
        bool({"image/png", "image/svg+xml"} & set(output.get("data", {}))) for output in outputs(notebook)
    )


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_shows_its_working_and_sets_its_rules_once(path):
    first, *code = (cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")
    assert sum(".show(" in source for source in code) <= (len(code) + 1) / 5 + 1e-9
    assert "Rules(" in first
    assert [source for source in code if "Rules(" in source or "seconds_a_turn=1" in source] == []


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_cleanly_and_is_stored_with_its_pictures(path, tmp_path):
    fresh = executed(path, tmp_path, small=True)
    assert [output.text for output in outputs(fresh) if output.get("name") == "stderr"] == []
    assert pictures(nbformat.read(path, 4)) == pictures(fresh) > 0
    assert WIDGET not in path.read_text(encoding="utf-8")
