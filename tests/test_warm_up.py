import os
import subprocess
import sys

import pytest

FIRST_PAGES = {
    "notebook": """
import pathlib, tempfile
from tests import notebooks
with tempfile.TemporaryDirectory() as folder:
    notebooks.executed(min(pathlib.Path("notebooks").glob("*.ipynb")), pathlib.Path(folder), small=True)
""",
    "boards": """
from simlib.widgets.play_page import play_page
for board in play_page().children[0].children:
    board._handle_action("play:0")
    board._handle_action("tick")
    board.wait()
""",
}


@pytest.mark.slow
@pytest.mark.parametrize("page", FIRST_PAGES)
def test_the_first_page_has_nothing_left_to_compile(tmp_path, page):
    def compiled_after(*arguments):
        environment = os.environ | {"SIMLIB_CACHE": str(tmp_path)}
        subprocess.run([sys.executable, *arguments], env=environment, check=True)
        return set((tmp_path / "compiled").iterdir())

    for game in ("crocodile_hop", "summ_herum"):
        warm = compiled_after("-m", "simlib.warm_up", game, page)
    assert compiled_after("-c", FIRST_PAGES[page]) == warm
