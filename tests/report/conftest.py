import pytest

from simlib.core.inputs.files import write_file
from simlib.summ_herum import plausible_boards


@pytest.fixture
def three_boards(monkeypatch):
    """In place of the whole family, for studies whose own board or rules no other test has."""
    for module in ("experiments.summ_herum", "report.summ_herum.designs"):
        monkeypatch.setattr(f"simlib.{module}.plausible_boards", lambda: plausible_boards()[:3])


@pytest.fixture
def figures_as_stamps(monkeypatch):
    """Charts are made but not rendered, which is most of their time. The committed ones are rendered."""
    blank = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 4"/>'
    monkeypatch.setattr("simlib.charts.Chart.save", lambda figure, path: write_file(path, blank))
