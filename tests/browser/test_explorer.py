import pytest
from playwright.sync_api import expect

from tests.browser.lab import type_in


@pytest.mark.slow
def test_a_control_changes_the_chart_and_a_long_run_can_be_cancelled(lab):
    with lab.running("from simlib.widgets import Explorer\nExplorer(games=5_000)") as page:
        chart = page.locator("img.widget-image")
        expect(page.get_by_text("5,000 of 5,000 games")).to_be_visible()
        before = chart.screenshot()

        page.get_by_label("Game", exact=True).select_option("Summ herum")
        type_in(page, "Games", "4000")
        expect(page.get_by_text("4,000 of 4,000 games")).to_be_visible()
        assert chart.screenshot() != before

        type_in(page, "Games", "10,000,000")
        expect(page.get_by_text("of 10,000,000 games")).to_be_visible()
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_text("Cancelled.")).to_be_visible()

        type_in(page, "Seed", "<b>x</b>")
        expect(page.get_by_role("alert").filter(has_text="Seed must be")).to_contain_text("'<b>x</b>'")
        assert page.errors == []
