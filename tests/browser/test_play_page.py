import re

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.lab import act, played, served
from tests.support import SAMPLES


def kernels(server):
    return [each for each in psutil.Process(server.pid).children() if each.status() != psutil.STATUS_ZOMBIE]


def test_simlib_play_serves_both_boards_and_a_reload_loses_nothing(browser, tmp_path):
    pytest.importorskip("voila", reason="the voila extra is not installed")
    (tmp_path / "short.toml").write_text('game = "crocodile_hop"\npile_size = 8')
    with served(tmp_path, "play", "--rules", "short.toml", "--Voila.ip=127.0.0.1") as server:
        page = browser.new_page(color_scheme="dark", viewport={"width": 400, "height": 900})
        assert page.request.get(f"http://127.0.0.1:{server.port}/", max_redirects=0).status != 200
        page.goto(re.search(r"http://\S+token=\w+", (tmp_path / ".server.log").read_text())[0])
        hop, race = (
            page.get_by_role("group", name=name, exact=True) for name in ("Crocodile Hop", "Summ herum")
        )
        expect(hop.get_by_role("status")).to_contain_text("Pick")
        assert "import" not in page.inner_text("body")
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") != "rgb(255, 255, 255)"
        while not played(hop):
            act(hop, hop.locator('.lit[data-order="0"]').click)
        log, (first_kernel,) = hop.locator("[data-region=log]").inner_text(), kernels(server)

        assert "pile size 8" in log
        page.reload()
        expect(hop.locator("[data-region=log]")).to_have_text(log, use_inner_text=True)
        with page.expect_file_chooser() as chooser:
            hop.get_by_role("button", name="Load").click()
        chooser.value.set_files(SAMPLES / "race-game-format-1.json")
        expect(race).to_be_visible()
        expect(race.locator("[type=range]")).not_to_have_value("0")
        page.get_by_role("tab", name="Crocodile Hop").click()
        expect(hop.locator("[data-region=log]")).to_have_text(log, use_inner_text=True)

        first_kernel.wait(60)
        assert len(kernels(server)) == 1
        page.close()
