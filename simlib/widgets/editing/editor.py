"""Drawing a Summ herum board by clicks, with its balance measured beside it."""

import copy
import json
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from typing import Any, NamedTuple

import ipywidgets as w

from simlib.batch.simulate import simulate
from simlib.core.inputs.checks import MAX_SEED, whole
from simlib.core.inputs.files import PathLike, unused_path
from simlib.core.rules.rules import typed_number
from simlib.printing.kit import print_kit
from simlib.study.summary import summarize
from simlib.study.wording import worded
from simlib.summ_herum import STRATEGIES, Board, Rules, load_board
from simlib.summ_herum.boards.board import COLOUR_NAMES, FACES, RECONSTRUCTION
from simlib.summ_herum.boards.board_file import BUILT_IN, board_from_dict, board_words, is_built_in
from simlib.summ_herum.boards.layouts import resized
from simlib.summ_herum.drawing.picture import board_picture, place_target
from simlib.summ_herum.measures import MEASURES
from simlib.summ_herum.rules import NoPinkSymbol
from simlib.svg import Content, Targets, tag
from simlib.widgets.editing.board_files import BoardFiles
from simlib.widgets.parts.background import Run
from simlib.widgets.parts.controls import (
    button,
    checkbox,
    choice,
    flow,
    labelled_errors,
    labels_of,
    message_of,
    required,
    set_quietly,
    text_box,
    with_labels,
)
from simlib.widgets.parts.panel import Panel
from simlib.widgets.parts.surface import Surface, html_button
from simlib.widgets.playing.game_board import GameBoard, match_from

Draft = dict[str, Any]  # A board's fields, which need not be valid.

_TOOLS = {"hideout": "add or remove a hideout"}
_TOOLS |= {face: f"add or remove a {face} symbol" for face in FACES[:3]}
_HOMES = {
    f"{home} {n}": f"{name} {home}" for home in ("hive", "blossom") for n, name in enumerate(COLOUR_NAMES)
}
_TOOLS |= {tool: f"put the gate of the {home} there" for tool, home in _HOMES.items()}
_SHOWN = (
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
_FIRST_LOOK = 500  # Games.
_MOST_BOARDS = 50  # In the backup.


class _Change(Enum):
    EDIT = auto()
    OTHER_BOARD = auto()  # One that was loaded, or came from the backup.


class _Step(NamedTuple):
    """What Undo goes back to, and the change that it undoes."""

    draft: Draft
    drawn: Draft
    change: _Change


class BoardEditor(Panel):
    """Starts from a `Board`, a built-in name or a TOML file."""

    def __init__(self, board: Board | PathLike = "reference", *, games: int = 20_000, seed: int = 1) -> None:
        first = (board if isinstance(board, Board) else load_board(board)).to_dict()
        self._games, self._seed = whole("games", games, 1, 10**7), whole("seed", seed, 0, MAX_SEED)
        super().__init__()
        self._first = first
        self._tool, self._history = "hideout", list[_Step]()
        self._alert: Content = None
        self._advice: Content = None
        self.game: GameBoard | None = None
        self._surface, self._stage = Surface(self._clicked), w.VBox()
        self._fields = {
            "name": text_box("Name", "", "220px"),
            "squares": text_box("Squares", "", "120px"),
            "pips": text_box("Pips", "", "190px"),
            "frog_die": text_box("Frog die", "", "340px"),
            "pockets": checkbox("Hideouts are pockets"),
        }
        self._labels = labels_of(self._fields)
        self._labels |= {f"symbols.{face}": f"the list of {face} symbols" for face in FACES[:3]}
        self._players = choice("Players", (2, 3, 4), 4)
        self._strategy = choice(
            "Strategy", [name for name in STRATEGIES if name not in ("optimal", "planner")], "runner"
        )
        play = button("Play on it", self._play, self._banner)
        self._paper, kit = choice("Paper", ("A4", "Letter"), "A4"), button("Print", self._print, self._banner)
        self._files = BoardFiles(lambda: self.board, self._loaded, self._banner, play, kit, self._paper)
        self._files.name.observe(lambda _: self._banner.clear(), "value")
        self._buttons = self._files.buttons | {"Play on it": play, "Print": kit}
        for control in (*self._fields.values(), self._players, self._strategy):
            control.observe(self._typed, "value")
        self._lay_out(
            flow(*self._fields.values()),
            flow(self._players, self._strategy),
            self._surface,
            self._files,
            self._banner,
            self._stage,
        )
        self._fill(first, first)

    @property
    def board(self) -> Board:
        """The board as it stands. A ValueError says what is wrong with it."""
        return self._rules.board

    @property
    def _rules(self) -> Rules:
        squares = required(self._fields["squares"], typed_number, "a whole number")
        required(self._fields["name"], str.strip, "a name for the board")
        required(self._fields["pips"], _die_faces, "the pips on each face, such as 1 2 3")
        required(self._fields["frog_die"], _die_faces, "the colour of each face, such as black pink")
        with labelled_errors(self._labels):
            board = board_from_dict(self._draft | {"squares": squares})
        if board.name in BUILT_IN and not is_built_in(board):  # Or it would pass for the built-in one.
            board = replace(board, name=f"{board.name}, changed", warn=False)
        try:
            return Rules(board=board, players=self._players.value)
        except NoPinkSymbol:
            raise ValueError("The tongue starts on a pink symbol. Pick Pink, and click a square.") from None

    def _fill(self, draft: Draft, drawn: Draft) -> None:
        """`drawn` is the layout as it was last clicked. Each new size starts from it, to keep its detail."""
        self._draft, self._drawn = copy.deepcopy(draft), copy.deepcopy(drawn)
        for name, control in self._fields.items():
            value = " ".join(map(str, draft[name])) if isinstance(draft[name], list) else draft[name]
            set_quietly(control, self._typed, value=value if name == "pockets" else str(value))
        self._measure()

    def _remember(self, change: _Change) -> None:
        self._history.append(copy.deepcopy(_Step(self._draft, self._drawn, change)))

    def _loaded(self, board: Board) -> None:
        self._remember(_Change.OTHER_BOARD)
        self._fill(board.to_dict(), board.to_dict())

    def _back_up(self) -> None:
        earlier = [step.draft for step in self._history if step.change is _Change.OTHER_BOARD]
        *texts, latest = [
            "" if draft == self._first else json.dumps(draft) for draft in (*earlier, self._draft)
        ]
        self._link.keep([text for text in texts if text][-_MOST_BOARDS:], latest)

    def _restore(self, earlier: list[str], latest: str) -> None:
        for text in dict.fromkeys([latest, *reversed(earlier)]):
            with suppress(ValueError, TypeError, KeyError):
                draft = self._draft | json.loads(text)
                if _sketch(draft) and draft != self._draft:
                    self._history.insert(0, _Step(draft, draft, _Change.OTHER_BOARD))
        self._back_up()
        self._draw()

    def _typed(self, change: Any) -> None:
        with self._banner.catching():
            if change.owner in self._fields.values():
                self._remember(_Change.EDIT)
            values = {name: control.value for name, control in self._fields.items()}
            with suppress(ValueError):  # Measuring says what is wrong, and the ring stays as it was.
                self._draft = resized(self._drawn, typed_number(values["squares"]))
            self._draft |= {name: _die_faces(values[name]) for name in ("pips", "frog_die")}
            self._draft |= {"name": values["name"].strip(), "pockets": values["pockets"]}
            self._measure()

    def _clicked(self, act: str, _: object) -> None:
        kind, _, what = act.partition(":")
        with self._banner.catching():
            if kind == "tool":
                self._tool = what
                self._draw()
            elif kind == "undo":
                self._undo()
            else:
                self._remember(_Change.EDIT)
                if kind == "clear":
                    self._draft |= {"hideouts": [], "symbols": {face: [] for face in FACES[:3]}}
                else:
                    self._mark(int(what))
                self._fill(self._draft, self._draft)

    def _undo(self) -> None:
        if self._history:
            step = self._history.pop()
            if step.change is _Change.OTHER_BOARD:
                self._files.forget_save()
                if self._draft != self._first:  # It may be unsaved, so it is kept as the oldest step.
                    self._history.insert(0, _Step(self._draft, self._drawn, _Change.OTHER_BOARD))
            self._fill(step.draft, step.drawn)
            if step.change is _Change.OTHER_BOARD:
                self._files.note.say("This is an earlier board.")

    def _mark(self, square: int) -> None:
        home, _, colour = self._tool.partition(" ")
        if colour:
            self._draft[f"{home}s"][int(colour)] = square
        else:
            marked = self._draft["hideouts"] if home == "hideout" else self._draft["symbols"][home]
            marked[:] = sorted(set(marked) ^ {square})

    def _measure(self) -> None:
        self._background.cancel()
        self._files.withdraw()
        self._back_up()
        try:
            rules, strategy = self._rules, self._strategy.value
        except ValueError as error:
            return self._failed(error)
        cautions = "".join(
            f"Allowed, but odd: {with_labels(caution, self._labels)}. " for caution in rules.board.cautions
        )

        def job(run: Run) -> None:
            for games in sorted({min(_FIRST_LOOK, self._games), self._games}):
                found = summarize(simulate(rules, strategy, games=games, seed=self._seed))
                lines = [
                    tag(
                        "p",
                        f"{MEASURES[name].label}: ",
                        tag("b", worded(found.loc[name], bool(MEASURES[name].percent))),
                    )
                    for name in _SHOWN
                    if name in found.index
                ]
                source = f"{games:,} games, seed {self._seed}, 95% intervals. {RECONSTRUCTION}."
                with run.showing():
                    self._advice = [lines, tag("p", source)]
                    self._draw()

        self._alert, self._advice = cautions, "Measuring…"
        self._draw()
        return self._background.start(job)

    def _failed(self, error: Exception) -> None:
        self._alert = tag("span", message_of(error), class_="why")
        self._advice = "Nothing is played until that is put right."
        self._draw()

    def _draw(self) -> None:
        squares = {
            place_target(square, 0): _TOOLS[self._tool].capitalize()
            for square in range(self._draft["squares"])
        }
        tools = [
            html_button(
                _HOMES.get(tool, tool).capitalize(),
                f"tool:{tool}",
                aria_pressed=str(tool == self._tool).lower(),
            )
            for tool in _TOOLS
        ]
        brings_back = bool(self._history) and self._history[-1].change is _Change.OTHER_BOARD
        regions = {
            "status": f"Click a square to {_TOOLS[self._tool]}.",
            "alert": [self._alert, brings_back and " Undo brings back the board that was here before."],
            "stage": board_picture(_sketch(self._draft), Targets(squares)),
            "buttons": [
                *(tag("div", tools[i : i + 4]) for i in (0, 4, 8)),
                html_button("Undo", "undo", bool(self._history), shortcut="u"),
                html_button("Clear hideouts and symbols", "clear"),
            ],
            "advice": self._advice,
        }
        self._surface.show(regions, label="Board editor", editing=True, played=0, length=0)

    def _play(self) -> None:
        if self.game:
            self.game.open_game(match_from(self._rules))
        else:
            self.game = GameBoard(self._rules)
            self.game._link.place = self._link.place and f"{self._link.place} game"
            self._stage.children = [self.game]

    def _print(self) -> None:
        self._files.withdraw()
        path = print_kit(
            self._rules, unused_path(self._files.path.with_suffix(".pdf")), paper=self._paper.value
        )
        self._files.note.say(f"Wrote {path}. Open it in the file browser, and print it at full size.")

    def _stills(self) -> dict[str, str]:
        words = "The board editor. Run this cell to use it. Undo then brings back a board that was left here."
        return {"image/svg+xml": _sketch(self._draft)._repr_svg_(), "text/plain": words}


def _die_faces(text: str) -> list[int | str]:
    return board_words(text.replace(",", " ").split())


def _sketch(draft: Draft) -> Board:
    """The draft with dice that suit any layout, so that even an invalid board can be drawn."""
    return board_from_dict(draft | {"name": "in the editor", "pips": [1], "frog_die": ["black"]})
