"""What a stranger does by accident: stray keys, reloads, and a kernel that goes away."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import SESSION, act, command, played, press, type_in

IMPORTS = """import simlib
from simlib import crocodile_hop as croc, summ_herum as summ
from simlib.widgets import BoardEditor, GameBoard
"""
NEAR_THE_END = "GameBoard(simlib.replay(croc.Rules(), 'careful', seed=1).go_to(16).reseated(None))"


def cell_types(page):
    return page.evaluate("jupyterapp.shell.currentWidget.content.widgets.map(cell => cell.model.type)")


@pytest.mark.slow
def test_stray_keys_lose_neither_the_cell_nor_the_game(lab):
    with lab.running(IMPORTS + NEAR_THE_END, "1") as page:
        board, keys = page.locator(".simlib-board"), page.keyboard
        board.get_by_role("status").click()
        keys.press("h")
        keys.press("Enter")  # Too soon for the hint, so it must play nothing.
        expect(board.locator(".best")).to_be_focused()
        assert played(board) == 16
        starred = board.locator("[data-region=advice] button").first.inner_text().partition("expected. ")[2]
        act(board, lambda: keys.press("Enter"))
        expect(board.locator("[data-region=log]")).to_contain_text(
            re.compile(f"17.*{starred}", re.IGNORECASE)
        )

        while played(board) < 18:
            act(board, lambda: keys.press("Enter"))
        keys.press("Enter")
        board.locator("[data-region=chart] svg").first.click()
        keys.press("r")
        for _ in range(2):
            page.get_by_role("button", name="Other rules").click()
        keys.type("dd")
        assert (cell_types(page), played(board)) == (["code", "code"], 18)

        board.get_by_text("How to play").focus()
        keys.press("Tab")
        expect(page.get_by_label("Preset")).to_be_focused()
        board.locator("[type=range]").focus()
        for _ in range(7):
            keys.press("ArrowLeft")
        expect(board.locator(".scrub span").last).to_have_text("11 of 18")

        press(board, "New game")
        press(board, "Undo")
        expect(board.locator(".scrub span").last).to_have_text("11 of 18")
        assert page.errors == []


@pytest.mark.slow
def test_work_outlasts_its_kernel_and_the_page_says_what_happened(lab):
    with lab.running(IMPORTS + "BoardEditor(games=100)", "GameBoard(croc.Rules(), seed=1)") as page:
        editor, board = (
            page.get_by_role("group", name=name, exact=True) for name in ("Board editor", "Crocodile Hop")
        )
        hideout = editor.get_by_role("button", name="Square 1, yellow, a hideout.")
        editor.get_by_role("button", name="Square 1, yellow.").click()
        expect(hideout).to_be_visible()
        while not played(board):
            act(board, board.locator('.lit[data-order="0"]').click)

        command(page, "docmanager:save")
        page.evaluate(f"{SESSION}.shutdown()")
        board.locator('.lit[data-order="0"]').click()
        expect(page.get_by_text("Python is not answering")).to_be_visible()

        page.reload()
        page.wait_for_function(f"{SESSION}?.session?.kernel?.status === 'idle'")
        expect(page.locator(".jp-OutputArea-output")).to_have_count(2)
        assert "model not found" not in page.inner_text("body")
        command(page, "notebook:run-all-cells")
        expect(editor.get_by_role("alert")).to_contain_text("Undo brings back")
        act(editor, lambda: page.get_by_label("Players", exact=True).first.select_option("2"))
        press(board, "New game")
        old_views = [panel.element_handle() for panel in (editor, board)]
        command(page, "notebook:run-all-cells")
        page.wait_for_function("views => !views.some(view => view.isConnected)", arg=old_views)
        for panel in (editor, board):
            expect(panel.get_by_role("alert")).to_contain_text("Undo brings back")
            press(panel, "Undo")
        expect(hideout).to_be_visible()
        assert played(board) == 1


@pytest.mark.slow
def test_the_notice_of_a_busy_kernel_goes_when_it_is_free_even_if_its_answer_is_lost(lab):
    busy = """import os, time
# As when Jupyter drops a flood of output.
board._connection.send = lambda _: delattr(board._connection, "send")
print("bu" + "sy")
while not os.path.exists("free"):
    time.sleep(0.1)"""
    with lab.running(IMPORTS + "(board := GameBoard(croc.Rules(), seed=1))", "") as page:
        tile = page.locator('.simlib-board .lit[data-order="0"]')
        expect(tile).to_be_visible()
        page.locator(".cm-content").nth(1).fill(busy)
        page.keyboard.press("Control+Enter")
        expect(page.get_by_text("busy", exact=True)).to_be_visible()
        tile.click()
        expect(notice := page.get_by_text("Python is not answering")).to_be_visible()
        (lab.folder / "free").touch()
        expect(notice).to_be_hidden()


@pytest.mark.slow
def test_the_editor_asks_in_plain_sight_and_a_double_click_is_no_answer(lab):
    (mine := lab.folder / "mine.toml").write_text("# Mine")
    with lab.running(IMPORTS + "BoardEditor(games=100)", height=600) as page:
        type_in(page, "File", "mine.toml")
        page.get_by_role("button", name="Save", exact=True).dblclick()
        expect(page.get_by_text("is already there")).to_be_in_viewport()
        expect(page.get_by_role("button", name="Replace it")).to_be_in_viewport()
        page.get_by_role("button", name="Keep both").click()
        expect(page.get_by_text("Saved ")).to_be_visible()
        assert mine.read_text() == "# Mine"


@pytest.mark.slow
def test_the_stop_button_only_stops(lab):
    loop = """simlib.Match(summ.Rules(), "runner").finish()
print("play" + "ing", flush=True)
while True:
    simlib.Match(summ.Rules(), "runner").finish()"""
    with lab.running(IMPORTS + "answer = 42", "", "answer + 1") as page:
        page.locator(".cm-content").nth(1).fill(loop)
        page.keyboard.press("Control+Enter")
        expect(page.get_by_text("playing", exact=True)).to_be_visible()
        command(page, "notebook:interrupt-kernel")
        expect(page.get_by_text("KeyboardInterrupt").first).to_be_visible()
        # The error shows before its cell has ended, and the kernel drops any cell that is sent until then.
        page.wait_for_function(f"{SESSION}.session.kernel.status === 'idle'")
        page.evaluate(f"{SESSION}.session.kernel.requestKernelInfo().then(() => {{}})")
        page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 2")
        command(page, "notebook:run-cell")
        expect(page.locator(".jp-OutputArea-output").last).to_have_text("43")


@pytest.mark.slow
def test_a_view_that_is_made_before_its_first_page_draws_when_that_comes(lab):
    cell = "from simlib.widgets.parts.display import BoardDisplay\nsurface = BoardDisplay(print)\nsurface"
    late = "import time\ntime.sleep(1)\nsurface.show({'status': 'Here at last'}, played=0, length=0)"
    with lab.running(cell, late) as page:
        expect(page.locator(".simlib-board").get_by_role("status")).to_have_text("Here at last")
        assert page.errors == []
