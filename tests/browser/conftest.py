import os

import pytest

from tests.browser.lab import CHROMIUM, Lab, chromium


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        stop = pytest.fail if os.environ.get("SIMLIB_NEEDS_BROWSER") else pytest.skip
        stop("no Chromium on PATH: install it, or name it in SIMLIB_CHROMIUM")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    with Lab.started(browser, tmp_path_factory.mktemp("lab")) as started:
        yield started
