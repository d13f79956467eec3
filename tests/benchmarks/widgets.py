"""How long the widgets take to answer, timed inside a browser that shows real JupyterLab."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.lab import scratch_lab

# Milliseconds from an action to the first frame after the page has changed as wanted.
TIMED = """async (root, [action, done]) => {
  const find = (selector) => root.querySelector(selector);
  const watched = new Function("find", `return ${done}`);
  const [before, start] = [watched(find), performance.now()];
  new Function("find", action)(find);
  while (watched(find) === before) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""
CLICK = "find('{}').dispatchEvent(new MouseEvent('click', {{bubbles: true}}))"
RESEED = """const box = [...find('.widget-vbox').querySelectorAll('.widget-text')]
    .find((b) => b.innerText.includes('Seed'));
  const input = box.querySelector('input');
  input.value = {};
  input.dispatchEvent(new Event('change', {{bubbles: true}}))"""


def report(name, times):
    print(f"{name}: median {np.median(times):.0f} ms, slowest {max(times):.0f} ms, of {len(times)}")


def board(page, game):
    root, clicks, hints = page.locator(".simlib-board"), [], []
    expect(root.locator(".lit").first).to_be_visible()
    while len(hints) < 37:
        if "New game" in root.get_by_role("status").inner_text():
            root.get_by_role("button", name="New game").click()
            expect(root.get_by_role("status")).not_to_contain_text("New game")
        hints.append(
            root.evaluate(TIMED, [CLICK.format("[data-act=hint]"), "!find('[data-region=advice] button')"])
        )
        clicks.append(
            root.evaluate(TIMED, [CLICK.format("[data-region=advice] button"), "find('[type=range]').value"])
        )
    report(f"{game}, a move", clicks[1:])  # The first loads compiled code.
    report(f"{game}, a hint", hints[1:])


def explorer(page, game):
    expect(page.get_by_text("20,000 of 20,000 games")).to_be_visible()
    output, times = page.locator(".jp-OutputArea-output"), []
    for seed in range(2, 12):
        times.append(output.evaluate(TIMED, [RESEED.format(seed), "find('img').src"]))
        expect(page.get_by_text("20,000 of 20,000 games")).to_be_visible()
    report(f"{game}, the explorer's first estimate", times)


if __name__ == "__main__":
    with scratch_lab() as lab:
        for game in ("crocodile_hop", "summ_herum"):
            rules = f"simlib.{game}.Rules()"
            for measure, call in (
                (board, f"GameBoard(simlib.Match({rules}, seed=1))"),
                (explorer, f"Explorer({rules})"),
            ):
                with lab.running(f"import simlib.widgets\nsimlib.widgets.{call}") as page:
                    measure(page, game)
