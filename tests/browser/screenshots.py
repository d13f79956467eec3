"""Makes the README's pictures: `python -m tests.browser.screenshots`."""

import re
from contextlib import chdir

from playwright.sync_api import expect

from tests.browser.lab import scratch_lab
from tests.support import ROOT

CELL = """import simlib
from simlib.widgets import GameBoard
rules = simlib.{}.Rules()
match = simlib.Match(rules, [None, "expert", "careful", "child"][: rules.seats], seed={})
for _ in range({}):
    match.play(match.choice(None if match.position.seat else "careful"))
GameBoard(match)"""
SCENES = {"crocodile_hop": (4, 6), "summ_herum": (3, 48)}

if __name__ == "__main__":
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)[
        1
    ]
    with chdir(ROOT / "docs" / "screenshots"):
        exec(example, {})
    with scratch_lab() as lab:
        for game, scene in SCENES.items():
            with lab.running(CELL.format(game, *scene), scale=1.5) as page:
                board = page.locator(".simlib-board")
                if game == "summ_herum":
                    board.get_by_role("button", name="Show danger").click()
                board.get_by_role("button", name="Hint").click()
                expect(board.get_by_text("Best moves,")).to_be_visible()
                board.screenshot(path=ROOT / "docs" / "screenshots" / f"{game}.png")
