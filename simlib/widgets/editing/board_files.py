"""The editor's Save and Load. Saving asks before it replaces anything but its own last save."""

import os
import shlex
import subprocess
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import ipywidgets as w

from simlib.core.inputs.files import as_path, check_writable, unused_path
from simlib.summ_herum import Board, BoardWarning, load_board, save_board
from simlib.widgets.parts.controls import (
    FULL_LABEL,
    ErrorBanner,
    Note,
    action_button,
    read_required,
    set_visible,
    wrapping_row,
)


class _FileState(NamedTuple):
    """What a path held at some moment."""

    path: Path
    content: bytes | None  # It is None if there was no file.


class BoardFiles(w.VBox):
    """A box for the file's name, Save and Load, and the question of whether to replace a file."""

    def __init__(
        self,
        get_board: Callable[[], Board],
        on_load: Callable[[Board], None],
        banner: ErrorBanner,
        extra_controls: Sequence[w.Widget],
    ) -> None:
        """`get_board` raises a ValueError for an invalid board. `extra_controls` are shown after Load."""
        self._get_board = get_board
        self._on_load = on_load
        self._last_save: _FileState | None = None
        self._file_in_question: _FileState | None = None

        self.name_box = w.Text("my-board.toml", description="File", style=FULL_LABEL)
        self.name_box.observe(lambda _: self.clear_note(), "value")
        actions = {
            "Save": self._save,
            "Load": self._load,
            "Keep both": self._keep_both,
            "Replace it": self._replace,
            "Cancel": self.clear_note,
        }
        self.buttons = {label: action_button(label, action, banner) for label, action in actions.items()}
        save, load, *answers = self.buttons.values()
        self.note = Note()
        self._answers = wrapping_row(*answers)
        super().__init__([wrapping_row(self.name_box, save, load, *extra_controls), self.note, self._answers])
        self.clear_note()

    @property
    def path(self) -> Path:
        """The absolute path that a board is saved to."""
        path = as_path(self._typed_name()).absolute()
        if path.suffix.lower() != ".toml":
            raise ValueError(f"a board's file name must end in .toml, not {path.name!r}")
        return path

    def clear_note(self) -> None:
        """Take back the question, or the news of a save, since it no longer holds."""
        self._file_in_question = None
        self.note.clear()
        set_visible(self._answers, False)

    def forget_save(self) -> None:
        """Make the next save ask first. The editor now holds another board than the one that it saved."""
        self._last_save = None

    def _typed_name(self) -> str:
        return read_required(self.name_box, str.strip, "a name such as my-board.toml")

    def _file_now(self) -> _FileState:
        path = self.path
        return _FileState(path, path.read_bytes() if path.is_file() else None)

    def _save(self) -> None:
        self.clear_note()
        self._get_board()  # An invalid board is refused before any question.
        check_writable(self.path)
        file = self._file_now()
        if file.content is None or file == self._last_save:
            self._write(self.path)
        else:
            self._ask_about(file)

    def _ask_about(self, file: _FileState) -> None:
        self._file_in_question = file
        was_saved_here = self._last_save is not None and self._last_save.path == file.path
        problem = "has changed since you saved it" if was_saved_here else "is already there"
        self.note.show(f"{file.path} {problem}. Nothing is saved yet.")
        set_visible(self._answers, True)
        self.buttons["Keep both"].focus()  # The question scrolls into view, and Enter loses nothing.

    def _keep_both(self) -> None:
        self._write(unused_path(self.path))

    def _replace(self) -> None:
        if self._file_in_question == self._file_now():
            self._write(self.path)
        elif self._file_in_question:  # The file has changed while the question stood, so ask again.
            self._save()

    def _write(self, path: Path) -> None:
        self.clear_note()
        save_board(self._get_board(), path)
        if path != self.path:
            self.name_box.value = str(Path(self._typed_name()).with_name(path.name))
        self._last_save = self._file_now()
        self.note.show(f"Saved {path}. For its study, run: {_report_command(path)}")

    def _load(self) -> None:
        self.clear_note()
        with warnings.catch_warnings(action="ignore", category=BoardWarning):  # The editor shows them itself.
            board = load_board(self._typed_name())
        self.forget_save()
        self._on_load(board)


def _report_command(path: Path) -> str:
    """Return the command that writes a board's study, quoted for this system's shell."""
    folder = f"{path.with_suffix('')}-report"
    words = [sys.executable, "-m", "simlib", "report", "--board", str(path), "--out", folder]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
