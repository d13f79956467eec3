"""Drawing a Summ herum board by clicks, with its balance measured beside it."""

import copy
import shlex
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import ipywidgets as w

from simlib.batch.simulate import simulate
from simlib.core.checks import MAX_SEED, whole
from simlib.core.files import as_path
from simlib.core.rules import typed_value
from simlib.core.svg import Targets, tag
from simlib.design.changes import resized
from simlib.games import GAMES
from simlib.study.measures import MEASURES
from simlib.study.summary import summarize, worded
from simlib.summ_herum import Board, BoardWarning, Rules, load_board, save_board
from simlib.summ_herum.board import FACES, RECONSTRUCTION
from simlib.summ_herum.board_file import BUILT_IN, as_meant, board_from_dict, is_built_in
from simlib.summ_herum.drawing.picture import board_picture, place_target
from simlib.widgets.background import Background, Banner, Run, button, flow, message_of
from simlib.widgets.forms import choice, text_box
from simlib.widgets.game_board import GameBoard
from simlib.widgets.surface import Surface, key

_TOOLS = {"hideout": "add or remove a hideout"}
_TOOLS |= {face: f"add or remove a {face} symbol" for face in FACES[:3]}
_TOOLS |= {
    f"{home} {n}": f"put the gate of {home} {n} there" for home in ("hive", "blossom") for n in range(4)
}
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


class BoardEditor(w.VBox):
    """Starts from a `Board`, a built-in name or a TOML file."""

    def __init__(self, board: Any = "reference", *, games: int = 20_000, seed: int = 1) -> None:
        super().__init__()
        self._sizes = {"games": whole("games", games, 1, 10**7), "seed": whole("seed", seed, 0, MAX_SEED)}
        self._tool, self._history, self._filling = "hideout", list[dict[str, Any]](), False
        self._alert: Any = None
        self._advice: Any = None
        self._replaceable: Path | None = None
        self.game: GameBoard | None = None
        self._surface, self._banner, self._note, self._stage = (
            Surface(self._clicked),
            Banner(),
            w.Label(),
            w.VBox(),
        )
        self._background = Background(self._failed)
        self._fields = {
            "name": text_box("Name", "", "220px"),
            "squares": text_box("Squares", "", "120px"),
            "pips": text_box("Pips", "", "190px"),
            "frog_die": text_box("Frog die", "", "340px"),
            "pockets": w.Checkbox(description="Hideouts are pockets", indent=False, layout={"width": "auto"}),
        }
        self._players = choice("Players", (2, 3, 4), 4)
        self._strategy = choice(
            "Strategy", [name for name in GAMES["summ_herum"].STRATEGIES if name != "optimal"], "runner"
        )
        self._file = w.Text("my-board.toml", description="File", style={"description_width": "initial"})
        actions = {"Save": self._save, "Load": self._load, "Play on it": self._play}
        self._buttons = {label: button(label, action, self._banner) for label, action in actions.items()}
        for control in (*self._fields.values(), self._players, self._strategy):
            control.observe(self._typed, "value")
        self.children = [
            flow(*self._fields.values()),
            flow(self._players, self._strategy),
            self._surface,
            flow(self._file, *self._buttons.values(), self._note),
            self._banner,
            self._stage,
        ]
        self._fill((board if isinstance(board, Board) else load_board(board)).to_dict())

    @property
    def board(self) -> Board:
        """The board as it stands. A ValueError says what is wrong with it."""
        return self._rules.board

    def wait(self) -> None:
        """Block until the board has been measured."""
        self._background.wait()

    @property
    def _rules(self) -> Rules:
        squares = typed_value("squares", self._fields["squares"].value)
        board = board_from_dict(self._draft | {"squares": squares})
        if board.name in BUILT_IN and not is_built_in(board):  # Or its report would claim to be the other's.
            board = replace(board, name=f"{board.name}, changed", warn=False)
        return Rules(board=board, players=self._players.value)

    def _fill(self, draft: dict[str, Any]) -> None:
        self._draft, self._filling = draft, True
        for name, control in self._fields.items():
            value = " ".join(map(str, draft[name])) if isinstance(draft[name], list) else draft[name]
            control.value = value if name == "pockets" else str(value)
        self._filling = False
        self._measure()

    def _remember(self) -> None:
        self._history.append(copy.deepcopy(self._draft))

    def _typed(self, change: Any) -> None:
        if self._filling:
            return
        with self._banner.catching():
            if change.owner in self._fields.values():
                self._remember()
            values = {name: control.value for name, control in self._fields.items()}
            self._draft |= {
                name: as_meant(values[name].replace(",", " ").split()) for name in ("pips", "frog_die")
            }
            self._draft |= {"name": values["name"].strip(), "pockets": values["pockets"]}
            with suppress(ValueError):  # Measuring says what is wrong, and the ring stays as it was.
                self._draft = resized(self._draft, typed_value("squares", values["squares"]))
            self._measure()

    def _clicked(self, act: str, _: Any) -> None:
        kind, _, what = act.partition(":")
        with self._banner.catching():
            if kind == "tool":
                self._tool = what
                self._draw()
            elif kind == "undo":
                self._fill(self._history.pop() if self._history else self._draft)
            else:
                self._remember()
                self._mark(int(what))
                self._measure()

    def _mark(self, square: int) -> None:
        home, _, colour = self._tool.partition(" ")
        if colour:
            self._draft[f"{home}s"][int(colour)] = square
        else:
            marked = self._draft["hideouts"] if home == "hideout" else self._draft["symbols"][home]
            marked[:] = sorted(set(marked) ^ {square})

    def _measure(self) -> None:
        self._background.cancel()
        try:
            rules, strategy = self._rules, self._strategy.value
        except ValueError as error:
            return self._failed(error)
        cautions = "".join(f"Allowed, but odd: {caution}. " for caution in rules.board.cautions)

        def job(run: Run) -> None:
            for games in sorted({min(_FIRST_LOOK, self._sizes["games"]), self._sizes["games"]}):
                found = summarize(simulate(rules, strategy, games=games, seed=self._sizes["seed"]))
                lines = [
                    tag(
                        "p",
                        f"{MEASURES[name].label}: ",
                        tag("b", worded(found.loc[name], MEASURES[name].percent)),
                    )
                    for name in _SHOWN
                    if name in found.index
                ]
                source = f"{games:,} games, seed {self._sizes['seed']}, 95% intervals. {RECONSTRUCTION}."
                with run.showing():
                    self._advice = [lines, tag("p", source)]
                    self._draw()

        self._alert, self._advice = cautions, "Measuring…"
        self._draw()
        return self._background.start(job)

    def _failed(self, error: Exception) -> None:
        self._alert, self._advice = (
            tag("span", message_of(error), class_="why"),
            "Nothing is played until that is put right.",
        )
        self._draw()

    @property
    def _sketch(self) -> Board:
        """The draft with dice that suit any layout, so that even an invalid board can be drawn."""
        return board_from_dict(self._draft | {"name": "in the editor", "pips": [1], "frog_die": ["black"]})

    def _draw(self) -> None:
        squares = {
            place_target(square, 0): _TOOLS[self._tool].capitalize()
            for square in range(self._draft["squares"])
        }
        tools = [
            key(tool.capitalize(), f"tool:{tool}", aria_pressed=str(tool == self._tool).lower())
            for tool in _TOOLS
        ]
        regions = {
            "status": f"Click a square to {_TOOLS[self._tool]}.",
            "alert": self._alert,
            "stage": board_picture(self._sketch, Targets(squares)),
            "buttons": [
                *(tag("div", tools[i : i + 4]) for i in (0, 4, 8)),
                key("Undo", "undo", bool(self._history), shortcut="u"),
            ],
            "advice": self._advice,
        }
        self._surface.show(regions, label="Board editor", editing=True, played=0, length=0)

    def _save(self) -> None:
        board, path = self.board, as_path(self._file.value.strip())
        if path.suffix.lower() != ".toml":
            raise ValueError(f"a board's file name must end in .toml, not {path.name!r}")
        asked, self._replaceable = self._replaceable, path
        if path.exists() and path != asked:
            raise ValueError(f"{path} is already there. Press Save again to replace it.")
        save_board(board, path)
        self._note.value = (
            f"Saved. For its study, run: simlib report --board {shlex.quote(str(path))} --out my-report"
        )

    def _load(self) -> None:
        with warnings.catch_warnings(action="ignore", category=BoardWarning):  # The editor shows them itself.
            draft = load_board(self._file.value.strip()).to_dict()
        self._remember()
        self._note.value = ""
        self._fill(draft)

    def _play(self) -> None:
        self.game = GameBoard(self._rules)
        self._stage.children = [self.game]

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return super()._repr_mimebundle_(**options) | {
            "image/svg+xml": self._sketch._repr_svg_(),
            "text/plain": "<BoardEditor>",
        }
