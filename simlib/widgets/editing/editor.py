"""The board editor, in which a Summ herum board is drawn by clicks, with its balance measured beside it.

The editor works on a draft, which is a board's fields as `Board.to_dict` gives them. It need not be valid.
"""

import copy
import json
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

import ipywidgets as w
import pandas as pd

from simlib.batch.simulate import simulate
from simlib.core.inputs.checks import MAX_SEED, check_int
from simlib.core.inputs.files import PathLike, unused_path
from simlib.core.inputs.typed_numbers import parse_typed_number
from simlib.printing.kit import print_kit
from simlib.study.summary import summarize
from simlib.study.wording import worded
from simlib.summ_herum import STRATEGIES, Board, Rules, load_board
from simlib.summ_herum.boards.board import COLOUR_NAMES, FACES, RECONSTRUCTION
from simlib.summ_herum.boards.board_file import BUILT_IN, board_from_dict, is_built_in, normalize_board_words
from simlib.summ_herum.boards.layouts import resize_ring
from simlib.summ_herum.drawing.empty_board import board_picture, place_target
from simlib.summ_herum.measures import MEASURES
from simlib.summ_herum.rules import NoPinkSymbol
from simlib.svg import Content, Targets, tag
from simlib.widgets.editing.board_files import BoardFiles
from simlib.widgets.parts.background import Run
from simlib.widgets.parts.connection import inner_backup_name
from simlib.widgets.parts.controls import (
    action_button,
    checkbox,
    dropdown,
    error_message,
    labelled_errors,
    labels_by_field,
    read_required,
    replace_names_with_labels,
    text_box,
    unobserved,
    wrapping_row,
)
from simlib.widgets.parts.display import BoardDisplay, html_button, toggle_button
from simlib.widgets.parts.panel import Panel
from simlib.widgets.playing.game_board import GameBoard, match_from

Draft = dict[str, Any]

_SYMBOL_FACES = FACES[:3]  # Black has no symbol, since the frog sleeps on it.
_MEASURES_SHOWN = (
    "median_turns",
    "long_turns",
    "captures",
    "capture_rate",
    "wins_0",
    "wins_1",
    "wins_2",
    "wins_3",
    "unfinished",
)
_FIRST_ESTIMATE_GAMES = 500  # So many games give a quick estimate, before the full number is played.
_MAX_BOARDS_IN_BACKUP = 50
_TOOLS_PER_ROW = 4


class _Tool(NamedTuple):
    """What a click on a square does."""

    label: str
    effect: str  # It completes the sentence "Click a square to …".


def _make_tools() -> dict[str, _Tool]:
    """Return the tools by name. A gate's tool is named by its home and colour, as in "hive 1"."""
    tools = {"hideout": _Tool("Hideout", "add or remove a hideout")}
    for face in _SYMBOL_FACES:
        tools[face] = _Tool(face.capitalize(), f"add or remove a {face} symbol")
    for home in ("hive", "blossom"):
        for number, colour in enumerate(COLOUR_NAMES):
            name = f"{colour} {home}"
            tools[f"{home} {number}"] = _Tool(name.capitalize(), f"put the gate of the {name} there")
    return tools


_TOOLS = _make_tools()


class _Change(Enum):
    EDIT = auto()
    OTHER_BOARD = auto()  # A whole board was loaded, or came from the backup.


class _UndoStep(NamedTuple):
    """What Undo goes back to, and the change that it undoes."""

    draft: Draft
    clicked_draft: Draft
    change: _Change


class BoardEditor(Panel):
    """An editor of Summ herum boards. It starts from a `Board`, a built-in name or a TOML file.

    Each valid board is measured over so many `games`, from this `seed`.
    """

    def __init__(self, board: Board | PathLike = "reference", *, games: int = 20_000, seed: int = 1) -> None:
        first_board = board if isinstance(board, Board) else load_board(board)
        self._games = check_int("games", games, 1, 10**7)
        self._seed = check_int("seed", seed, 0, MAX_SEED)
        super().__init__()
        self.game: GameBoard | None = None  # Play on it opens this board below the editor.
        self._first_draft = first_board.to_dict()
        self._tool = "hideout"
        self._history: list[_UndoStep] = []
        self._alert: Content = None
        self._measurements: Content = None

        self._display = BoardDisplay(self._handle_action)
        self._game_pane = w.VBox()
        self._make_fields()
        self._make_file_controls()
        self._lay_out(
            wrapping_row(*self._fields.values()),
            wrapping_row(self._players_menu, self._strategy_menu),
            self._display,
            self._files,
            self._banner,
            self._game_pane,
        )
        self._set_draft(self._first_draft, self._first_draft)

    @property
    def board(self) -> Board:
        """The board as it stands. A ValueError says what is wrong with it."""
        return self._read_rules().board

    # The controls

    def _make_fields(self) -> None:
        """Make the controls for the fields that are typed, and for how the board is measured."""
        self._fields = {
            "name": text_box("Name", "", "220px"),
            "squares": text_box("Squares", "", "120px"),
            "pips": text_box("Pips", "", "190px"),
            "frog_die": text_box("Frog die", "", "340px"),
            "pockets": checkbox("Hideouts are pockets"),
        }
        self._labels = labels_by_field(self._fields)
        self._labels |= {f"symbols.{face}": f"the list of {face} symbols" for face in _SYMBOL_FACES}
        self._players_menu = dropdown("Players", (2, 3, 4), 4)
        # These two would have to solve or learn each new board first.
        strategies = [name for name in STRATEGIES if name not in ("optimal", "planner")]
        self._strategy_menu = dropdown("Strategy", strategies, "runner")
        for control in (*self._fields.values(), self._players_menu, self._strategy_menu):
            control.observe(self._on_control_change, "value")

    def _make_file_controls(self) -> None:
        play_button = action_button("Play on it", self._play, self._banner)
        print_button = action_button("Print", self._print, self._banner)
        self._paper_menu = dropdown("Paper", ("A4", "Letter"), "A4")
        extra_controls = [play_button, print_button, self._paper_menu]
        self._files = BoardFiles(lambda: self.board, self._on_load, self._banner, extra_controls)
        self._files.name_box.observe(lambda _: self._banner.clear(), "value")
        self._buttons = self._files.buttons | {"Play on it": play_button, "Print": print_button}

    def _read_rules(self) -> Rules:
        """Return the rules for a game on the draft, or raise a ValueError that says what is wrong."""
        squares = read_required(self._fields["squares"], parse_typed_number, "a whole number")
        read_required(self._fields["name"], str.strip, "a name for the board")
        read_required(self._fields["pips"], _parse_die, "the pips on each face, such as 1 2 3")
        read_required(self._fields["frog_die"], _parse_die, "the colour of each face, such as black pink")
        with labelled_errors(self._labels):
            board = board_from_dict(self._draft | {"squares": squares})
        if board.name in BUILT_IN and not is_built_in(board):  # It must not pass for the built-in board.
            board = replace(board, name=f"{board.name}, changed", warn=False)
        try:
            return Rules(board=board, players=self._players_menu.value)
        except NoPinkSymbol:
            raise ValueError("The tongue starts on a pink symbol. Pick Pink, and click a square.") from None

    # Editing

    def _set_draft(self, draft: Draft, clicked_draft: Draft) -> None:
        """Show and measure a draft.

        `clicked_draft` is the draft as it was after the last click. Each new number of squares is scaled
        from that one, so that trying a small ring loses no detail.
        """
        self._draft = copy.deepcopy(draft)
        self._clicked_draft = copy.deepcopy(clicked_draft)
        for name, control in self._fields.items():
            value = draft[name]
            if isinstance(value, list):
                value = " ".join(map(str, value))
            with unobserved(control, self._on_control_change):
                control.value = value if name == "pockets" else str(value)
        self._after_change()

    def _on_control_change(self, change: Any) -> None:
        with self._banner.showing_errors():
            if change.owner in self._fields.values():
                self._record_undo_step(_Change.EDIT)
            fields = self._fields
            with suppress(
                ValueError
            ):  # The ring then stays as it was, and `_after_change` says what is wrong.
                self._draft = resize_ring(self._clicked_draft, parse_typed_number(fields["squares"].value))
            self._draft["pips"] = _parse_die(fields["pips"].value)
            self._draft["frog_die"] = _parse_die(fields["frog_die"].value)
            self._draft["name"] = fields["name"].value.strip()
            self._draft["pockets"] = fields["pockets"].value
            self._after_change()

    def _handle_action(self, action: str, _: object) -> None:
        """Carry out a click on a tool, on Undo, on Clear or on a square."""
        name, _, argument = action.partition(":")
        with self._banner.showing_errors():
            if name == "tool":
                self._tool = argument
                self._draw()
            elif name == "undo":
                self._undo()
            else:
                self._record_undo_step(_Change.EDIT)
                if name == "clear":
                    self._draft["hideouts"] = []
                    self._draft["symbols"] = {face: [] for face in _SYMBOL_FACES}
                else:
                    self._use_tool_on(int(argument))
                self._set_draft(self._draft, self._draft)

    def _use_tool_on(self, square: int) -> None:
        """Move a gate to the square, or else add or remove a hideout or a symbol there."""
        kind, _, colour_number = self._tool.partition(" ")
        if kind in ("hive", "blossom"):
            gates = self._draft[f"{kind}s"]
            gates[int(colour_number)] = square
        else:
            squares = self._draft["hideouts"] if kind == "hideout" else self._draft["symbols"][kind]
            squares[:] = sorted(set(squares) ^ {square})

    def _on_load(self, board: Board) -> None:
        self._record_undo_step(_Change.OTHER_BOARD)
        self._set_draft(board.to_dict(), board.to_dict())

    # Undo, and the browser's backup

    def _record_undo_step(self, change: _Change) -> None:
        self._history.append(copy.deepcopy(_UndoStep(self._draft, self._clicked_draft, change)))

    def _undo(self) -> None:
        if not self._history:
            return
        step = self._history.pop()
        if step.change is _Change.EDIT:
            self._set_draft(step.draft, step.clicked_draft)
            return
        self._files.forget_save()
        if self._draft != self._first_draft:  # It may be unsaved, so it is kept as the oldest step.
            self._history.insert(0, _UndoStep(self._draft, self._clicked_draft, _Change.OTHER_BOARD))
        self._set_draft(step.draft, step.clicked_draft)
        self._files.note.show("This is an earlier board.")

    def _back_up(self) -> None:
        """Back up the draft, and the whole boards before it. The cell itself brings back the first draft."""
        earlier = [
            json.dumps(step.draft)
            for step in self._history
            if step.change is _Change.OTHER_BOARD and step.draft != self._first_draft
        ]
        latest = "" if self._draft == self._first_draft else json.dumps(self._draft)
        self._connection.back_up(earlier[-_MAX_BOARDS_IN_BACKUP:], latest)

    def _restore(self, earlier: list[str], latest: str) -> None:
        """Add a backup's boards as the oldest steps of Undo. Any that cannot be drawn is left out."""
        for text in dict.fromkeys([latest, *reversed(earlier)]):
            with suppress(ValueError, TypeError, KeyError):
                draft = self._draft | json.loads(text)
                _drawable_board(draft)
                if draft != self._draft:
                    self._history.insert(0, _UndoStep(draft, draft, _Change.OTHER_BOARD))
        self._back_up()
        self._draw()

    # Measuring

    def _after_change(self) -> None:
        """Back up and draw the draft. Then start to measure it, or say why it is not valid."""
        self._background.cancel()
        self._files.clear_note()
        self._back_up()
        try:
            rules = self._read_rules()
        except ValueError as error:
            self._on_error(error)
            return
        cautions = [replace_names_with_labels(caution, self._labels) for caution in rules.board.cautions]
        self._alert = "".join(f"Allowed, but odd: {caution}. " for caution in cautions)
        self._measurements = "Measuring…"
        self._draw()
        self._background.start(partial(self._measure, rules, self._strategy_menu.value))

    def _measure(self, rules: Rules, strategy: str, run: Run) -> None:
        """Show a quick estimate, and then the full one. This runs in the background."""
        for games in sorted({min(_FIRST_ESTIMATE_GAMES, self._games), self._games}):
            summary = summarize(simulate(rules, strategy, games=games, seed=self._seed))
            lines = _summary_lines(summary)
            footnote = f"{games:,} games, seed {self._seed}, 95% intervals. {RECONSTRUCTION}."
            with run.unless_cancelled():
                self._measurements = [lines, tag("p", footnote)]
                self._draw()

    def _on_error(self, error: Exception) -> None:
        self._alert = tag("span", error_message(error), class_="why")
        self._measurements = "Nothing is played until that is put right."
        self._draw()

    # Drawing

    def _draw(self) -> None:
        effect = _TOOLS[self._tool].effect
        lit = {place_target(square, 0): effect.capitalize() for square in range(self._draft["squares"])}
        alert = [self._alert]
        if self._history and self._history[-1].change is _Change.OTHER_BOARD:
            alert.append(" Undo brings back the board that was here before.")
        regions: dict[str, Content] = {
            "status": f"Click a square to {effect}.",
            "alert": alert,
            "stage": board_picture(_drawable_board(self._draft), Targets(lit)),
            "buttons": [
                self._tool_buttons(),
                html_button("Undo", "undo", bool(self._history), shortcut="u"),
                html_button("Clear hideouts and symbols", "clear"),
            ],
            "advice": self._measurements,
        }
        self._display.show(regions, label="Board editor", editing=True, played=0, length=0)

    def _tool_buttons(self) -> Content:
        buttons = [
            toggle_button(tool.label, f"tool:{name}", name == self._tool) for name, tool in _TOOLS.items()
        ]
        return [tag("div", buttons[i : i + _TOOLS_PER_ROW]) for i in range(0, len(buttons), _TOOLS_PER_ROW)]

    def _static_outputs(self) -> dict[str, str]:
        words = "The board editor. Run this cell to use it. Undo then brings back a board that was left here."
        return {"image/svg+xml": _drawable_board(self._draft)._repr_svg_(), "text/plain": words}

    # Playing and printing

    def _play(self) -> None:
        rules = self._read_rules()
        if self.game:
            self.game.open_game(match_from(rules))
        else:
            self.game = GameBoard(rules)
            self.game._connection.backup_name = inner_backup_name(self._connection.backup_name, "game")
            self._game_pane.children = [self.game]

    def _print(self) -> None:
        self._files.clear_note()
        rules = self._read_rules()
        free_path = unused_path(self._files.path.with_suffix(".pdf"))
        path = print_kit(rules, free_path, paper=self._paper_menu.value)
        self._files.note.show(f"Wrote {path}. Open it in the file browser, and print it at full size.")


def _summary_lines(summary: pd.DataFrame) -> Content:
    """Return a line for each of the shown measures that the summary has."""
    lines = []
    for name in _MEASURES_SHOWN:
        if name in summary.index:
            measure = MEASURES[name]
            estimate = worded(summary.loc[name], bool(measure.percent))
            lines.append(tag("p", f"{measure.label}: ", tag("b", estimate)))
    return lines


def _parse_die(text: str) -> list[int | str]:
    """Return the faces of a die, which are typed with spaces or commas between them."""
    return normalize_board_words(text.replace(",", " ").split())


def _drawable_board(draft: Draft) -> Board:
    """Return the draft with dice that suit any layout, so that even an invalid board can be drawn."""
    return board_from_dict(draft | {"name": "in the editor", "pips": [1], "frog_die": ["black"]})
