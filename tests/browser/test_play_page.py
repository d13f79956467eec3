import re
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest
from playwright.sync_api import expect

from simlib import summ_herum as summ
from tests.browser.lab import act, played, press, served
from tests.support import SAMPLES

CULL = "--MappingKernelManager.cull_idle_timeout=10"


def kernels(server):
    """The server's other children only warm the cache. One that has ended has no command."""
    found = []
    for child in psutil.Process(server.pid).children():
        with suppress(psutil.Error):
            if "ipykernel_launcher" in child.cmdline():
                found.append(child)
    return found


@pytest.mark.slow
def test_simlib_play_serves_both_boards_and_a_reload_loses_nothing(browser, tmp_path, monkeypatch):
    pytest.importorskip("voila", reason="the voila extra is not installed")
    (tmp_path / "short.toml").write_text('game = "crocodile_hop"\npile_size = 8')
    (deep := tmp_path / ("deep" * 20)).mkdir()  # Too long a path for a socket.
    monkeypatch.setenv("TMPDIR", str(deep))
    summ.save_board(replace(summ.load_board(), name="Mine"), tmp_path / "mine.toml")
    with served(tmp_path, "play", "--rules", "short.toml", "--Voila.ip=127.0.0.1", CULL) as server:
        page = browser.new_page(color_scheme="dark", viewport={"width": 400, "height": 900})
        elsewhere = []  # Requests to any other host are left hanging, as a CDN may leave them.
        page.route(
            lambda url: not url.startswith(("http://127.0.0.1:", "blob:")),
            lambda route: elsewhere.append(route.request.url),
        )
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
        # Over ipc there is only the port on which ipykernel collects what forked processes print.
        assert len(first_kernel.net_connections("tcp")) <= 1
        page.reload()
        expect(hop.locator("[data-region=log]")).to_have_text(log, use_inner_text=True)
        with page.expect_file_chooser() as chooser:
            hop.get_by_role("button", name="Load").click()
        chooser.value.set_files(SAMPLES / "race-game-format-1.json")
        expect(race).to_be_visible()
        expect(race.locator("[type=range]")).not_to_have_value("0")
        loaded = race.locator("[data-region=log] p").first.inner_text()

        preset = page.get_by_label("Preset").locator("visible=true")
        act(race, lambda: preset.select_option("children"))
        page.get_by_role("button", name="Other rules").last.click()
        page.get_by_label("Board", exact=True).fill("mine.toml")
        page.get_by_role("button", name="Start this game").last.click()
        expect(race.locator("[data-region=log]")).to_contain_text("board Mine")
        page.reload()
        expect(race).to_be_visible()
        expect(race.locator("[data-region=log]")).to_contain_text("board Mine")
        expect(preset).to_have_value("children")
        press(race, "Previous game")
        expect(race.locator("[data-region=log] p").first).to_have_text(loaded)
        expect(race.get_by_role("alert")).to_contain_text("This is an earlier game")
        page.get_by_role("tab", name="Crocodile Hop").click()
        expect(hop.locator("[data-region=log]")).to_have_text(log, use_inner_text=True)
        assert elsewhere == []

        assert not psutil.wait_procs([first_kernel], 60)[1]
        page.close()
