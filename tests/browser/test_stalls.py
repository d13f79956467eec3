"""A browser that stalls while a panel loads, and a kernel that is busy when a button is pressed."""

import json
import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.lab import act, played, served

IMPORTS = """from simlib import crocodile_hop as croc
from simlib.widgets import BoardEditor, Explorer, GameBoard
"""
# anywidget starts a timer of two seconds, and then imports the widget's script from a blob. Each such script
# is made to block the page until three seconds have passed, and then to let the overdue timer go first.
STALL = """(() => {
  const original = URL.createObjectURL;
  window.endStalls = () => (URL.createObjectURL = original);
  URL.createObjectURL = (blob) => {
    if (blob.type !== "text/javascript") return original(blob);
    const stall = `while (performance.now() < ${performance.now() + 3000});
      await new Promise((resume) => (AbortSignal.timeout(1).onabort = resume));`;
    return original(new Blob([stall, blob], { type: blob.type }));
  };
})()"""
GAVE_UP = "Failed to initialize model"


@contextmanager
def stalled(lab, source):
    """Run a cell whose widgets all load too late for anywidget."""
    with lab.running(IMPORTS, "") as page:
        page.evaluate(STALL)
        try:
            page.locator(".cm-content").nth(1).fill(source)
            page.keyboard.press("Control+Enter")
            yield page
        finally:
            page.evaluate("void endStalls()")
        assert any(GAVE_UP in error for error in page.errors)
        expect(page.get_by_text("Python is not answering")).to_have_count(0)


def play_a_move(board):
    expect(board.locator(".lit").first).to_be_visible()
    while not played(board):
        act(board, board.locator('.lit[data-order="0"]').click)


def latest_backup(page, panel, holding):
    """Wait until the browser's backup of this panel holds a pattern, and return the work in it."""
    find = """([panel, holding]) => Object.entries(localStorage)
      .find(([key, text]) => key.startsWith(`simlib ${panel}`) && text.match(holding))?.[1]"""
    text = page.wait_for_function(find, arg=[panel, holding]).json_value()
    return json.loads(text.split("\f")[-1])


def test_a_board_that_loads_in_a_stall_can_be_played_and_is_backed_up(lab):
    with stalled(lab, "GameBoard(croc.Rules(), seed=4321)") as page:
        play_a_move(page.locator(".simlib-board"))
        assert len(latest_backup(page, "GameBoard", '"seed": 4321')["moves"]) == 1


@pytest.mark.slow
def test_an_editor_that_loads_in_a_stall_can_be_used_and_is_backed_up(lab):
    with stalled(lab, "BoardEditor(games=100)") as page:
        page.get_by_role("button", name="Square 1, yellow.").click()
        expect(page.get_by_role("button", name="Square 1, yellow, a hideout.")).to_be_visible()
        assert 1 in latest_backup(page, "BoardEditor", r'"hideouts": \[1,')["hideouts"]


@pytest.mark.slow
def test_an_explorer_that_loads_in_a_stall_opens_a_replay(lab):
    with stalled(lab, "Explorer(games=100)") as page:
        page.get_by_role("button", name="Replay a typical game").click()
        board = page.locator(".simlib-board")
        expect(board.locator(".scrub")).to_contain_text("of 18")
        board.locator("[type=range]").press("End")
        expect(board.locator(".scrub")).to_contain_text("18 of 18")


@pytest.mark.slow
def test_the_play_page_that_loads_in_a_stall_can_be_played_and_outlasts_a_reload(browser, tmp_path):
    pytest.importorskip("voila", reason="the voila extra is not installed")
    with served(tmp_path, "play", "--Voila.ip=127.0.0.1"), browser.new_page() as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.add_init_script(STALL)
        page.goto(re.search(r"http://\S+token=\w+", (tmp_path / ".server.log").read_text())[0])
        board = page.get_by_role("group", name="Crocodile Hop", exact=True)
        play_a_move(board)
        assert len(latest_backup(page, "play crocodile_hop", r'"moves": \[\s*[^\s\]]')["moves"]) == 1
        log = board.locator("[data-region=log]").inner_text()
        page.reload()
        expect(board.locator("[data-region=log]")).to_have_text(log, use_inner_text=True)
        assert any(GAVE_UP in error for error in errors)


@pytest.mark.slow
def test_the_play_page_loads_again_if_it_does_not_get_its_widgets(browser, tmp_path):
    pytest.importorskip("voila", reason="the voila extra is not installed")
    # At its first load, the page asks for a widget that the kernel does not have.
    lose_the_widget = """if (performance.getEntriesByType("navigation")[0].type !== "reload") {
      const parse = JSON.parse;
      JSON.parse = (text, ...rest) => parse(String(text).replace(/("model_id": ?")\\w+/, "$1lost"), ...rest);
    }"""
    with served(tmp_path, "play", "--Voila.ip=127.0.0.1"), browser.new_page() as page:
        page.add_init_script(lose_the_widget)
        page.goto(re.search(r"http://\S+token=\w+", (tmp_path / ".server.log").read_text())[0])
        play_a_move(page.get_by_role("group", name="Crocodile Hop", exact=True))
        assert page.evaluate("performance.getEntriesByType('navigation')[0].type") == "reload"


@pytest.mark.slow
def test_save_gives_one_file_when_a_busy_kernel_is_free_wherever_the_focus_has_gone(lab):
    two_views = "board = GameBoard(croc.Rules(), seed=7)\ndisplay(board, board)"
    # Where the kernel answers widgets on a second thread, the board's lock keeps that waiting too.
    busy = """import os, time
with board._lock:
    print("bu" + "sy", flush=True)
    while not os.path.exists("saved"):
        time.sleep(0.1)"""
    with lab.running(IMPORTS + two_views, "") as page:
        boards, downloads = page.locator(".simlib-board"), []
        page.on("download", lambda download: downloads.append(download))
        expect(boards).to_have_count(2)
        page.locator(".cm-content").nth(1).fill(busy)
        page.locator(".cm-content").nth(1).press("Control+Enter")
        expect(page.get_by_text("busy", exact=True)).to_be_visible()
        boards.first.get_by_role("button", name="Save", exact=True).click()
        page.locator(".cm-content").nth(1).click()
        with page.expect_download():
            (lab.folder / "saved").touch()
        play_a_move(boards.last)  # By now a second file would have come.
        assert [json.loads(each.path().read_text())["seed"] for each in downloads] == [7]
