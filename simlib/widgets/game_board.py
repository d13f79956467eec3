"""A board to play on, or to replay a game on."""

import secrets
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import partial
from typing import TypeVar

import pandas as pd

from simlib.core.files import decode
from simlib.core.game import Advice, game_of, rules_and_start
from simlib.core.house import Offered, one_or_more
from simlib.core.positions import RuledPosition
from simlib.core.progress import Cancelled
from simlib.core.rules import AnyRules, Value
from simlib.core.svg import Content, tag
from simlib.play.match import AnyMatch, Match, Seat, Seats, replay
from simlib.play.saved import MAX_BYTES, game_text, parse_game
from simlib.widgets import coaching
from simlib.widgets.background import Run
from simlib.widgets.controllers import CONTROLLERS
from simlib.widgets.controls import close_all, message_of
from simlib.widgets.forms import MatchForm
from simlib.widgets.panel import Panel
from simlib.widgets.surface import Surface, html_button

T = TypeVar("T")

_MOST_SET_ASIDE = 50
_SEEKING_HINT = "Looking for the best moves. The first hint under new rules can take a while."
_REVIEWING = "Reviewing the game. The first review under new rules can take a while."
_UNDO_BRINGS_BACK = "Undo brings back the game that was here before."


class GameBoard(Panel):
    """Opens `Rules` or a position as a new game, a `Match` where it stands, or a `game` of a batch's table.

    `seats` are as for `Match`. By default a person plays first against `careful`, on a random seed.
    `house` gives the code of typed house rules that a table names, or that a game to be loaded does.
    `goal` is what hints and the review aim at to begin with, as in `advise`.
    """

    def __init__(
        self,
        source: AnyRules | RuledPosition[Value] | AnyMatch | pd.DataFrame,
        seats: Seats = None,
        *,
        seed: int | None = None,
        game: int = 0,
        house: Offered = (),
        goal: int | None = None,
    ) -> None:
        match = match_from(source, seats, seed, game, house)
        game_of(match.rules).aim(goal)
        super().__init__()
        self._house, self._goal = one_or_more(house), goal
        self._lock = threading.RLock()
        self._surface, self._form = Surface(self._handle), MatchForm(match, self.open_game, self._banner)
        self._lay_out(self._surface, self._form, self._banner)
        self._set_aside: deque[AnyMatch] = deque(maxlen=_MOST_SET_ASIDE)
        self._reviewed_game: AnyMatch | None = None  # Held while expert's game is on show.
        self._review: tuple[object, coaching.Review] | None = None  # With the last turn of its game.
        self._show(match)

    def open_game(self, match: AnyMatch) -> None:
        """Put another game on the board. Undo brings back the one that was there."""
        with self._lock:
            self._keep_present_game()
            self._show(match, replaces=True)

    # Which game is on the board

    def _show(
        self, match: AnyMatch, *, replaces: bool = False, reviewed_game: AnyMatch | None = None
    ) -> None:
        self._background.cancel()
        with self._lock:
            self.match, self._reviewed_game = match, reviewed_game
            self._controller = CONTROLLERS[game_of(match.rules).name](match)
            self._opened_at, self._opened_with = len(match.turns), match.length
            self._replaced = replaces and bool(self._set_aside)
            if self._form.form.game is not game_of(match.rules):
                self._goal = None
                old, self._form = self._form, MatchForm(match, self.open_game, self._banner)
                self._lay_out(self._surface, self._form, self._banner)
                close_all(old)
            elif reviewed_game is None:
                self._form.fill(match)
            self._moved(running=len(match.turns) == match.length)

    def _is_worth_keeping(self) -> bool:
        return any(seat.strategy is None for seat in copy(self.match).go_to(self.match.length).played_by)

    def _keep_present_game(self) -> None:
        if self._reviewed_game:
            self._set_aside.append(self._reviewed_game)
        if self._is_worth_keeping() or (self._opened_with and not self._reviewed_game):
            self._set_aside.append(copy(self.match))

    def _restore(self, backup: str) -> None:
        with self._lock, suppress(ValueError):
            if backup != game_text(self.match):
                self._offer(self._parse(backup, "the backup"))

    def _offer(self, match: AnyMatch) -> None:
        self._set_aside.append(match)
        self._replaced = True
        self._draw()

    @property
    def _undo_brings_back(self) -> bool:
        """Whether the last thing that a person did, and has not undone, was to replace a game."""
        since = self.match.played_by[self._opened_at :]
        in_place = len(self.match.turns) >= self._opened_at and (self._has_people or not since)
        return self._replaced and in_place and all(seat.strategy is not None for seat in since)

    def _on_previous(self) -> None:
        if self._set_aside:
            previous, before = self._set_aside.pop(), len(self._set_aside)
            self._keep_present_game()
            self._set_aside.rotate(len(self._set_aside) - before)  # The present game goes to the back.
            self._show(previous)

    def _on_new(self) -> None:
        self.open_game(self._form.match(next_deal=True))

    def _on_take(self) -> None:
        seats, number = list(self.match.seats), self.match.position.seat
        seats[number] = Seat(f"Player {number + 1}")
        self._show(self.match.reseated(seats), reviewed_game=self._reviewed_game)

    def _on_swap(self) -> None:
        if reviewed := self._reviewed_game:
            if self._is_worth_keeping():
                self._set_aside.append(self.match)
            self._show(reviewed)
        elif review := self._present_review:
            self._show(copy(review.experts_game).go_to(0), reviewed_game=self.match)

    def _on_save(self) -> None:
        name = f"{game_of(self.match.rules).name}-{self.match.seed}-{self.match.game}.json"
        self._surface.download(name, game_text(self.match))

    def _on_load(self, file: tuple[str, bytes]) -> None:
        name, content = file
        self.open_game(self._parse(decode(content, name, MAX_BYTES), name))

    def _parse(self, text: str, name: str) -> AnyMatch:
        return parse_game(text, name, [*self._house, *self._form.form.house.known])

    # Playing it

    def _moved(self, running: bool, last: Value = None) -> None:
        """Start afresh on a new position. Strategies move only while the game is `running`."""
        self._running, self._last, self._position = running, last, self.match.position
        self._hint: Content = None
        self._busy = self._refusal = ""
        self._controller.clear()
        review = self._present_review
        if review and self._listening and (better := review.better_moves.get(len(self.match.turns))):
            self._controller.point_at(better)
        if self._reviewed_game is None and self._is_worth_keeping():
            with suppress(ValueError):  # Too long to save.
                self._link.backup = game_text(self.match)
        self._draw(moved_on=True)
        if self.match.over and self.match.turns and self._reviewed_game is None and review is None:
            self._think(_REVIEWING, partial(coaching.reviewed, goal=self._goal), self._show_review)

    @property
    def _listening(self) -> bool:
        return not self.match.over and self.match.seats[self.match.position.seat].strategy is None

    @property
    def _has_people(self) -> bool:
        return any(seat.strategy is None for seat in self.match.seats)

    def _handle(self, act: str, value: Value = None) -> None:
        name, _, argument = act.partition(":")
        with self._lock:
            try:
                self._refusal = ""
                if self.match.position is not self._position:  # Python code has played on `match`.
                    self._moved(running=False)
                elif action := getattr(self, f"_on_{name}", None):
                    action(*([int(argument)] if argument else [] if value is None else [value]))
                else:
                    self._click(act)
            except Exception as error:  # Play goes on as it was.
                self._refusal, self._last = message_of(error), None
                self._draw()

    def _failed(self, error: Exception) -> None:
        with self._lock:
            self._refusal, self._running, self._busy = message_of(error), False, ""
            self._draw()

    def _click(self, target: str) -> None:
        if not self._controller.change_view(target):
            self._check_listening()
            if (move := self._controller.click(target)) is not None:
                return self._play(move)
        self._last = None
        return self._draw()

    def _check_listening(self) -> None:
        if self.match.over:
            raise ValueError("The game is over.")
        if not self._listening:
            raise ValueError(f"It is the turn of {self._mover}, unless you take over.")

    def _play(self, move: Value) -> None:
        if self.match.length - len(self.match.turns) > self.match.rules.seats:  # Too many turns to drop.
            self._set_aside.append(copy(self.match).go_to(self.match.length))
            self._replaced = False
        self._moved(True, self.match.play(move))

    def _think(self, label: str, work: Callable[[AnyMatch], T], then: Callable[[T], None]) -> None:
        """Work on a copy of the game, and drop the result if the game has moved on."""
        game, version = copy(self.match), self._surface.version

        def job(_: Run) -> None:
            try:
                finish = partial(then, work(game))
            except Cancelled:
                return
            except Exception as error:  # Shown from here, so that only one lock is ever waited for.
                finish = partial(self._failed, error)
            with self._lock:
                if self._surface.version == version and self._busy == label:
                    self._busy = ""
                    finish()

        self._busy = label
        self._draw()
        self._background.start(job)

    def stop(self) -> None:
        """Stop the work in the background, and pause the game."""
        super().stop()
        with self._lock:
            self._running, self._busy = False, ""
            self._draw()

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
        def show(advice: list[Advice]) -> None:
            self._hint, self._last = coaching.hint(self.match, advice, self._goal), None
            if self._listening:
                self._controller.point_at(advice[0].move)
            self._draw(to_star=True)

        if self._running and not self._listening and not self.match.over:
            raise ValueError(f"It is the turn of {self._mover}. For a hint on its move, press Pause first.")
        if not self.match.over:
            advise = partial(game_of(self.match.rules).advise, goal=self._goal)
            self._think(_SEEKING_HINT, lambda match: advise(match.position), show)

    def _on_aim(self) -> None:
        hinting = self._hint is not None or self._busy == _SEEKING_HINT
        self._goal, self._review = self._next_goal, None
        self._moved(self._running)
        if hinting:
            self._on_hint()

    @property
    def _next_goal(self) -> int | None:
        """None if the game has no choice of goals."""
        goals = list(game_of(self.match.rules).goals)
        return goals[goals.index(self._goal or goals[0]) - 1] if goals else None

    def _show_review(self, review: coaching.Review) -> None:
        self._review = self.match.turns[-1], review
        self._draw()

    @property
    def _present_review(self) -> coaching.Review | None:
        """A review stays for as long as the game that it is of is on record."""
        if self._review and self.match.length:
            last_turn, review = self._review
            if copy(self.match).go_to(self.match.length).turns[-1] is last_turn:
                return review
        return None

    def _on_go(self, played: int) -> None:
        self.match.go_to(played)
        self._moved(running=False)

    def _on_undo(self) -> None:
        if self._undo_brings_back:
            return self._on_previous()
        self._step(self.match.undo, 0)
        return self._moved(running=False)

    def _on_redo(self) -> None:
        self._step(self.match.redo, self.match.length)
        turns = self.match.turns
        self._moved(self._has_people and len(turns) == self.match.length, turns[-1] if turns else None)

    def _step(self, step: Callable[[], AnyMatch], end: int) -> None:
        """To a person's turn, or by one turn if only strategies play."""
        while len(step().turns) != end and self._has_people and not self._listening:
            pass

    def _on_run(self) -> None:
        self._moved(not self._running)

    # Drawing it

    @property
    def _mover(self) -> str:
        return self._controller.name(self.match.position.seat)

    def _status(self) -> str:
        if self.match.over:
            return f"{self._controller.outcome()} New game plays another."
        if self._listening:
            return self._controller.prompt()
        return (
            f"{self._mover} is playing."
            if self._running
            else f"{self._mover} is next. Play on, or take over."
        )

    def _alert(self) -> Content:
        if self._refusal:
            return tag("span", self._refusal, class_="why")
        just_opened = self._undo_brings_back and self.match.length == self._opened_with
        return self._busy or (_UNDO_BRINGS_BACK if just_opened else self._controller.last_story())

    def _buttons(self) -> Content:
        match, played = self.match, len(self.match.turns)
        back, on = ("Undo", "Redo") if self._has_people else ("Step back", "Step on")
        watching = not self._listening and not match.over
        watch = [
            html_button("Pause" if self._running and watching else "Play on", "run", watching),
            html_button("Take over", "take", watching),
        ]
        files = [
            html_button("New game", "new", class_="next" if match.over else None),
            html_button("Save", "save"),
            html_button("Load", "load"),
        ]
        return [
            html_button(
                "Undo" if self._undo_brings_back else back,
                "undo",
                played > 0 or self._undo_brings_back,
                shortcut="u",
            ),
            html_button(on, "redo", played < match.length, shortcut="r"),
            html_button("Hint", "hint", not match.over, shortcut="h"),
            self._next_goal is not None
            and html_button(f"Aim at {game_of(match.rules).aim(self._next_goal)}", "aim", shortcut="a"),
            any(seat.strategy is not None for seat in match.seats) and tag("div", watch),
            tag("div", files),
            self._set_aside and html_button("Previous game", "previous"),
            self._reviewed_game and html_button("Back to the reviewed game", "swap"),
        ]

    def _draw(self, moved_on: bool = False, to_star: bool = False) -> None:
        match, controller, review = self.match, self._controller, self._present_review
        ticking = self._running and not (self._busy or self._listening or match.over)
        regions = {
            "status": self._status(),
            "alert": self._alert(),
            "stage": controller.picture(self._last, self._listening),
            "players": [controller.players(), controller.notes()],
            "choices": controller.choices(self._listening),
            "buttons": self._buttons(),
            "advice": [self._hint, review and review.words],
            "log": controller.log(),
            "chart": review and review.chart,
            "rules": controller.how_to_play(),
        }
        self._surface.show(
            regions,
            moved_on=moved_on,
            label=game_of(match.rules).title,
            played=len(match.turns),
            length=match.length,
            pause=controller.pause(self._last) if ticking else None,
            focus="star" if to_star else "none" if self._busy == _SEEKING_HINT else "lit",
        )

    def _stills(self) -> dict[str, str]:
        words = f"{self.match!r}\nRun this cell to play. Undo then brings back a game that was left here."
        return {"image/svg+xml": self.match._repr_svg_() or "", "text/plain": words}


def match_from(
    source: Value, seats: Seats = None, seed: int | None = None, game: int = 0, house: Offered = ()
) -> AnyMatch:
    if isinstance(source, pd.DataFrame):
        source = replay(source, seats, seed=seed, game=game, house=house)
    if isinstance(source, Match):
        match = source.reseated(source.seats)  # So that running a cell again starts from the same place.
        return (
            match.go_to(0) if match.over and all(seat.strategy is not None for seat in match.seats) else match
        )
    rules, start = rules_and_start(source)
    if seats is None:
        seats = [None if seat == (start.seat if start else 0) else "careful" for seat in range(rules.seats)]
    return Match(source, seats, seed=secrets.randbelow(100_000) if seed is None else seed, game=game)
