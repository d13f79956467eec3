"""The editor's Save and Load. Saving asks before it replaces anything but its own last save."""

import os
import shlex
import subprocess
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

import ipywidgets as w

from simlib.core.inputs.files import as_path, check_writable, unused_path
from simlib.summ_herum import Board, BoardWarning, load_board, save_board
from simlib.widgets.parts.controls import LABELLED, Banner, Note, button, flow, required, show


class BoardFiles(w.VBox):
    def __init__(
        self, board: Callable[[], Board], loaded: Callable[[Board], None], banner: Banner, *more: w.Widget
    ) -> None:
        self._board, self._loaded = board, loaded
        self._last_saved: tuple[Path, bytes | None] | None = None
        self._asked_about: tuple[Path, bytes | None] | None = None
        self.name = w.Text("my-board.toml", description="File", **LABELLED)
        self.name.observe(lambda _: self.withdraw(), "value")
        actions = {
            "Save": self._save,
            "Load": self._load,
            "Keep both": lambda: self._write(unused_path(self.path)),
            "Replace it": self._replace,
            "Cancel": self.withdraw,
        }
        self.buttons = {label: button(label, action, banner) for label, action in actions.items()}
        save, load, *answers = self.buttons.values()
        self.note, self._answers = Note(), flow(*answers)
        super().__init__([flow(self.name, save, load, *more), self.note, self._answers])
        self.withdraw()

    def withdraw(self) -> None:
        """Take back a question, or word of a save, which no longer holds."""
        self._asked_about = None
        self.note.say()
        show(self._answers, False)

    def forget_save(self) -> None:
        """The editor holds another board now, which must not replace the last one unasked."""
        self._last_saved = None

    @property
    def _typed_name(self) -> str:
        return required(self.name, str.strip, "a name such as my-board.toml")

    @property
    def path(self) -> Path:
        path = as_path(self._typed_name).absolute()
        if path.suffix.lower() != ".toml":
            raise ValueError(f"a board's file name must end in .toml, not {path.name!r}")
        return path

    def _on_disk(self) -> tuple[Path, bytes | None]:
        return self.path, self.path.read_bytes() if self.path.is_file() else None

    def _save(self) -> None:
        self.withdraw()
        self._board()  # An invalid board is refused before any question.
        check_writable(self.path)
        found = self._on_disk()
        if found[1] is None or found == self._last_saved:
            return self._write(self.path)
        ours = self._last_saved and self._last_saved[0] == self.path
        self._asked_about = found
        news = "has changed since you saved it" if ours else "is already there"
        self.note.say(f"{self.path} {news}. Nothing is saved yet.")
        show(self._answers, True)
        return self.buttons["Keep both"].focus()  # The question scrolls into view, and Enter loses nothing.

    def _replace(self) -> None:
        if self._asked_about == self._on_disk():
            self._write(self.path)
        elif self._asked_about:  # It has changed while the question stood.
            self._save()

    def _write(self, path: Path) -> None:
        self.withdraw()
        save_board(self._board(), path)
        if path != self.path:
            self.name.value = str(Path(self._typed_name).with_name(path.name))
        self._last_saved = self._on_disk()
        out = f"{path.with_suffix('')}-report"
        report = [sys.executable, "-m", "simlib", "report", "--board", str(path), "--out", out]
        command = subprocess.list2cmdline(report) if os.name == "nt" else shlex.join(report)
        self.note.say(f"Saved {path}. For its study, run: {command}")

    def _load(self) -> None:
        self.withdraw()
        with warnings.catch_warnings(action="ignore", category=BoardWarning):  # The editor shows them itself.
            board = load_board(self._typed_name)
        self.forget_save()
        self._loaded(board)
