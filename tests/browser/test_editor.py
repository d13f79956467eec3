import pytest
from playwright.sync_api import expect

from simlib import summ_herum as summ
from tests.browser.lab import type_in


@pytest.mark.slow
def test_a_board_is_edited_measured_and_saved(lab):
    with lab.running("from simlib.widgets import BoardEditor\nBoardEditor(games=2_000)") as page:
        figures = page.locator("[data-region=advice]")
        expect(figures).to_contain_text("2,000 games")
        before = figures.inner_text()
        page.get_by_role("button", name="Square 1, yellow.").click()
        expect(page.get_by_role("button", name="Square 1, yellow, a hideout.")).to_be_focused()
        expect(figures).to_contain_text("2,000 games")
        assert figures.inner_text() != before

        type_in(page, "File", "edited.toml")
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.get_by_text(f"simlib report --board {lab.folder / 'edited.toml'}")).to_be_visible()
        assert 1 in summ.load_board(lab.folder / "edited.toml").hideouts
        page.get_by_role("button", name="Print", exact=True).click()
        expect(page.get_by_text(f"Wrote {lab.folder / 'edited.pdf'}")).to_be_visible()
        assert (lab.folder / "edited.pdf").read_bytes().startswith(b"%PDF")
        assert page.errors == []
