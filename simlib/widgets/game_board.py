"""A board to play on, or to replay a game on."""

import secrets
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as w
import pandas as pd

from simlib.core.files import decode
from simlib.core.progress import Cancelled
from simlib.core.svg import tag
from simlib.games import game_of
from simlib.play.match import Match, Seat, replay
from simlib.play.saved import MAX_BYTES, game_text, parse_game
from simlib.widgets import coaching
from simlib.widgets.background import Background, Banner, Run, message_of
from simlib.widgets.forms import MatchForm
from simlib.widgets.hosts import HOSTS
from simlib.widgets.surface import Surface, key

_KEYS = (
    "Keyboard: arrows or Tab move between lit places, and Enter picks one. U undoes, R redoes and H hints."
)


class GameBoard(w.VBox):
    """Opens `Rules` as a new game, a `Match` where it stands, or game number `game` of a batch's table.

    `seats` are as for `Match`. By default a person plays first against `careful`, on a random seed.
    """

    def __init__(self, source: Any, seats: Any = None, *, seed: int | None = None, game: int = 0) -> None:
        super().__init__()
        if isinstance(source, pd.DataFrame):
            source = replay(source, seats, seed=seed, game=game)
        if isinstance(source, Match):
            source = source.reseated(source.seats)  # So that running a cell again starts from the same place.
            if source.over and all(seat.strategy is not None for seat in source.seats):
                source.go_to(0)
        else:
            game_of(source)
            seats = [None, *["careful"] * (source.seats - 1)] if seats is None else seats
            source = Match(
                source, seats, seed=secrets.randbelow(100_000) if seed is None else seed, game=game
            )
        self._lock = threading.RLock()
        self._background = Background(self._failed)
        self._surface, self._banner = Surface(self._handle), Banner()
        self._chart = w.Image(layout={"max_width": "min(100%, 900px)", "object_fit": "contain"})
        self._open(source)

    def wait(self) -> None:
        """Block until a hint, a review or a strategy's move is ready."""
        self._background.wait()

    def _open(self, match: Match, other: Match | None = None) -> None:
        self._background.cancel()
        with self._lock:
            self.match, self._other, self._host = match, other, HOSTS[game_of(match.rules).NAME](match)
            self._form = MatchForm(match, self._open, self._banner)
            self.children = [self._surface, self._chart, self._form, self._banner]
            self._moved(running=len(match.turns) == match.length)

    def _moved(self, running: bool, last: Any = None) -> None:
        """Start afresh on a new position. Strategies move only while the game is `running`."""
        self._running, self._last, self._position = running, last, self.match.position
        self._advice: Any = None
        self._busy = self._why = ""
        self._review: coaching.Review | None = None
        self._chart.layout.display = "none"
        self._host.clear()
        self._draw(moved_on=True)
        if self.match.over and self._other is None:
            self._think("", lambda match: coaching.reviewed(match, self._host), self._show_review)

    @property
    def _listening(self) -> bool:
        return not self.match.over and self.match.seats[self.match.position.seat].strategy is None

    def _handle(self, act: str, value: Any = None) -> None:
        name, _, argument = act.partition(":")
        try:
            with self._lock:
                self._why = ""
                if self.match.position is not self._position:  # Python code has played on `match`.
                    self._moved(running=False)
                elif action := getattr(self, f"_on_{name}", None):
                    action(*([int(argument)] if argument else [] if value is None else [value]))
                else:
                    self._click(act)
        except Exception as error:
            self._failed(error)

    def _failed(self, error: Exception) -> None:
        with self._lock:
            self._why, self._running = message_of(error), self._running and not self._busy
            self._busy = ""
            self._draw()

    def _click(self, target: str) -> None:
        if not self._host.look(target):
            self._check_listening()
            if (move := self._host.click(target)) is not None:
                return self._play(move)
        self._last = None
        return self._draw()

    def _check_listening(self) -> None:
        if not self._listening:
            raise ValueError(
                "The game is over."
                if self.match.over
                else "A strategy plays this turn, unless you take over."
            )

    def _play(self, move: Any) -> None:
        self._moved(True, self.match.play(move))

    def _think(self, label: str, work: Callable[[Match], Any], then: Callable[[Any], None]) -> None:
        """Work on a copy of the game, and drop the result if the game has moved on."""
        copy, version = self.match.reseated(self.match.seats), self._surface.version

        def job(_: Run) -> None:
            try:
                finish = partial(then, work(copy))
            except Cancelled:
                return
            except Exception as error:  # Shown from here, so that only one lock is ever waited for.
                finish = partial(self._failed, error)
            with self._lock:
                if self._surface.version == version and self._busy == label:
                    finish()

        self._busy = label
        self._draw()
        self._background.start(job)

    def _on_tick(self) -> None:
        if self._running and not self._busy and not self._listening and not self.match.over:
            if len(self.match.turns) < self.match.length:
                self._moved(True, self.match.redo().turns[-1])
            else:
                self._think(f"{self._mover} is thinking…", Match.choice, self._play)

    def _on_play(self, index: int) -> None:
        self._check_listening()
        self._play(self.match.moves[index])

    def _on_hint(self) -> None:
        def show(advice: Any) -> None:
            self._advice, self._last, self._busy = coaching.hint(self.match, advice), None, ""
            if self._listening:
                self._host.point_at(advice[0].move)
            self._draw()

        if self.match.over:
            return
        self._running = False
        label = "Looking for the best moves. The very first hint compiles the search, which takes a while."
        self._think(label, lambda match: game_of(match.rules).advise(match.position), show)

    def _show_review(self, review: coaching.Review) -> None:
        self._review, self._advice, self._chart.value = review, review.words, review.image
        self._chart.layout.display = None
        self._draw()

    def _on_go(self, played: int) -> None:
        self.match.go_to(played)
        self._moved(running=False)

    def _on_undo(self) -> None:
        self._step(self.match.undo, 0)
        self._moved(running=False)

    def _on_redo(self) -> None:
        self._step(self.match.redo, self.match.length)
        turns = self.match.turns
        self._moved(self._has_people and len(turns) == self.match.length, turns[-1] if turns else None)

    def _step(self, step: Callable[[], Match], end: int) -> None:
        """To a person's turn, or by one turn if only strategies play."""
        while len(step().turns) != end and self._has_people and not self._listening:
            pass

    @property
    def _has_people(self) -> bool:
        return any(seat.strategy is None for seat in self.match.seats)

    def _on_run(self) -> None:
        self._moved(not self._running)

    def _on_take(self) -> None:
        seats, number = list(self.match.seats), self.match.position.seat
        seats[number] = Seat(f"Player {number + 1}")
        self._open(self.match.reseated(seats), self._other)

    def _on_new(self) -> None:
        match = self._other or self.match
        self._open(Match(match.rules, match.seats, seed=match.seed, game=match.game + 1))

    def _on_swap(self) -> None:
        if self._other:
            self._open(self._other)
        elif self._review:
            self._open(self._review.experts_game.go_to(0), self.match)

    def _on_save(self) -> None:
        match = self.match
        self._surface.download(
            f"{game_of(match.rules).NAME}-{match.seed}-{match.game}.json", game_text(match)
        )

    def _on_load(self, file: tuple[str, bytes]) -> None:
        name, content = file
        self._open(parse_game(decode(content, name, MAX_BYTES), name))

    @property
    def _mover(self) -> str:
        seat = self.match.seats[self.match.position.seat]
        sees = getattr(game_of(self.match.rules).STRATEGIES.get(str(seat.strategy)), "clairvoyant", False)
        return seat.name + " (sees the piles)" * sees

    def _status(self) -> str:
        if self.match.over:
            return f"{self._host.outcome(self.match)} New game plays another."
        if self._listening:
            return self._host.prompt()
        return (
            f"{self._mover} is playing."
            if self._running
            else f"{self._mover} is next. Step or play on, or take over."
        )

    def _buttons(self) -> list[Any]:
        match, played = self.match, len(self.match.turns)
        back, on = ("Undo", "Redo") if self._has_people else ("Step back", "Step on")
        strategies = any(seat.strategy is not None for seat in match.seats)
        watching = not self._listening and not match.over
        return [
            key(back, "undo", played > 0, shortcut="u"),
            key(on, "redo", played < match.length, shortcut="r"),
            key("Hint", "hint", not match.over, shortcut="h"),
            strategies
            and tag(
                "div",
                key("Pause" if self._running and watching else "Play on", "run", watching),
                key("Take over", "take", watching),
            ),
            tag(
                "div",
                key("New game", "new", class_="next" if match.over else None),
                key("Save", "save"),
                key("Load", "load"),
            ),
            self._other and key("Back to the reviewed game", "swap"),
        ]

    def _draw(self, moved_on: bool = False) -> None:
        match, host, title = self.match, self._host, game_of(self.match.rules).TITLE
        turns, changes = match.turns, match.rules.changes_in_words()
        recent = [f"{turn.before.turn}. {host.story(turn)}" for turn in turns[-3:]]
        setup = "; ".join([f"Seed {match.seed}, game {match.game}", *changes])
        notes = [f"These are the standard rules. This game differs: {', '.join(changes)}."] * bool(changes)
        ticking = self._running and not (self._busy or self._listening or match.over)
        regions = {
            "status": self._status(),
            "alert": tag("span", self._why, class_="why")
            if self._why
            else self._busy or "".join(recent[-1:]),
            "stage": host.picture(self._last, self._listening),
            "players": host.players(),
            "choices": host.choices(self._listening),
            "buttons": self._buttons(),
            "advice": self._advice,
            "log": [tag("p", line) for line in (setup, *recent[::-1])],
            "rules": tag(
                "details",
                tag("summary", f"How to play {title}"),
                [tag("p", p) for p in (*host.RULES, *notes, _KEYS)],
            ),
        }
        pause = host.pause(self._last) if ticking else None
        self._surface.show(
            regions, moved_on=moved_on, label=title, played=len(turns), length=match.length, pause=pause
        )

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        still = {"image/svg+xml": self.match._repr_svg_(), "text/plain": repr(self.match)}
        return super()._repr_mimebundle_(**options) | still
