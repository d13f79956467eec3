"""Real JupyterLab in real Chromium, both started here and both on loopback."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

CHROMIUM = os.environ.get("SIMLIB_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext"

expect.set_options(timeout=60_000)  # Long enough for a first compile.


@contextmanager
def served(folder, *arguments):
    """Run a simlib command that serves pages, and yield its process, with the `port`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    private = {
        name: str(folder / f".{name}") for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    }
    with open(folder / ".server.log", "w") as log:
        command = [sys.executable, "-m", "simlib", *arguments, "--no-browser", f"--port={port}"]
        server = subprocess.Popen(command, cwd=folder, env=os.environ | private, stdout=log, stderr=log)
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert server.poll() is None, (folder / ".server.log").read_text()
            time.sleep(0.1)
        server.port = port
        yield server
    finally:
        server.terminate()
        server.wait(30)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        flags = [
            "--disable-gpu",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
        ]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


class Lab:
    def __init__(self, browser, folder, port, token):
        self.browser, self.folder, self.port, self.token = browser, folder, port, token
        self._numbers, self._page = count(), None

    @classmethod
    @contextmanager
    def started(cls, browser, folder):
        token = secrets.token_hex()
        options = [f"--IdentityProvider.token={token}", "--LabApp.expose_app_in_browser=True", *OFFLINE]
        with served(folder, "lab", "--dir", str(folder), *options) as server:
            yield cls(browser, folder, server.port, token)

    @contextmanager
    def running(self, *cells, width=1200, height=1500, reduced_motion="no-preference", scale=1):
        """The page, with a new notebook open and run. Its `errors` are those of the console."""
        name, notebook = f"test-{next(self._numbers)}.ipynb", nbformat.v4.new_notebook()
        notebook.cells = [nbformat.v4.new_code_cell(cell) for cell in cells]
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        page = self._page = self._page or self._opened(
            scale
        )  # Loading JupyterLab takes longer than most tests.
        page.set_viewport_size({"width": width, "height": height})
        page.emulate_media(reduced_motion=reduced_motion)
        command(page, "docmanager:open", path=name)
        page.wait_for_function(f"{SESSION}?.session?.kernel?.status === 'idle'")
        page.errors = []
        try:
            command(page, "notebook:run-all-cells")
            yield page
        finally:
            page.evaluate(f"{SESSION}.shutdown()")
            page.evaluate("jupyterapp.shell.currentWidget.dispose()")

    def _opened(self, scale):
        page = self.browser.new_page(device_scale_factor=scale)
        page.set_default_timeout(60_000)
        page.goto(f"http://127.0.0.1:{self.port}/lab?token={self.token}")
        page.wait_for_function("window.jupyterapp")
        page.evaluate("jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")
        page.errors = []
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
        return page


@contextmanager
def scratch_lab():
    """A lab with its own browser and folder, for scripts that run outside pytest."""
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        Lab.started(browser, Path(folder)) as lab,
    ):
        yield lab


def act(board, action):
    """Do something, and wait until the board has answered."""
    # On a key press link.js marks the focused element for JupyterLab, which is no answer.
    markup = """board => board.innerHTML.replace(/ data-lm-suppress-shortcuts="[^"]*"/g, "")"""
    before = board.evaluate(markup)
    action()
    board.page.wait_for_function(
        f"([board, before]) => ({markup})(board) !== before", arg=[board.element_handle(), before]
    )


def press(board, name):
    act(board, board.get_by_role("button", name=name, exact=True).click)


def played(board):
    return int(board.locator("[type=range]").input_value())


def type_in(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.get_by_label(label, exact=True).press("Enter")


def command(page, name, **arguments):
    page.evaluate(
        "([name, args]) => jupyterapp.commands.execute(name, args).then(() => {})", [name, arguments]
    )
