"""A board to play on, or to replay a game on: what each click and key does."""

import secrets
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from functools import partial
from typing import Any, TypeVar

import pandas as pd

from simlib.core.game.game import Advice, game_of, rules_and_start
from simlib.core.game.positions import BasePosition
from simlib.core.inputs.checks import errors_about
from simlib.core.inputs.files import decode
from simlib.core.rules.house import Offered, one_or_more
from simlib.core.rules.rules import AnyRules
from simlib.core.system.progress import watched
from simlib.play.match import AnyMatch, Match, Seat, Seats, replay
from simlib.play.saved import MAX_BYTES, game_text, parse_game
from simlib.widgets.parts.background import Run
from simlib.widgets.parts.controls import close_all, message_of
from simlib.widgets.parts.forms import MatchForm, playable
from simlib.widgets.parts.panel import Panel
from simlib.widgets.parts.surface import Surface
from simlib.widgets.playing import board_page, coaching
from simlib.widgets.playing.shelf import Shelf, Shelved, saved
from simlib.widgets.playing.sitting import Arrival, Focus, Pace, Phase, Sitting, Work

T = TypeVar("T")

_REPORT_EVERY = 1  # Seconds.


class GameBoard(Panel):
    """Opens `Rules` or a position as a new game, a `Match` where it stands, or a `game` of a batch's table.

    `seats` are as for `Match`. By default a person plays first against `careful`, on a random seed.
    `house` gives the code of typed house rules that a table names, or that a game to be loaded does.
    `goal` is what hints and the review aim at to begin with, as in `advise`.
    """

    def __init__(
        self,
        source: AnyRules | BasePosition[Any, Any, Any] | AnyMatch | pd.DataFrame,
        seats: Seats = None,
        *,
        seed: int | None = None,
        game: int = 0,
        house: Offered = (),
        goal: int | None = None,
    ) -> None:
        match = match_from(source, seats, seed, game, house)
        game_of(match.rules).aim(match.rules, goal)
        super().__init__()
        self._house, self._goal = one_or_more(house), goal
        self._shows_danger = False
        self._lock = threading.RLock()
        self._surface, self._shelf = Surface(self._handle), Shelf()
        self._review: tuple[object, coaching.Review] | None = None  # Beside its game's last turn.
        self._add_form(match)
        self._show(match)

    @property
    def match(self) -> AnyMatch:
        """The game on the board."""
        return self._sitting.match

    def open_game(self, match: AnyMatch) -> None:
        """Put another game on the board. Undo brings back the one that was there."""
        with self._lock:
            if self._sitting.is_worth_keeping:
                self._shelf.put(self.match)
            self._show(match, Arrival.REPLACED_ANOTHER if self._shelf else None)

    # Which game is on the board

    def _show(self, match: AnyMatch, arrival: Arrival | None = None, reviewed: Shelved | None = None) -> None:
        self._background.cancel()
        with self._lock:
            self._sitting = Sitting(match, arrival, reviewed)
            self._sitting.controller.shows_danger = self._shows_danger
            self._banner.clear()
            self._goal = self._goal if self._goal in self._sitting.game.goals(match.rules) else None
            if self._form.form.game is not self._sitting.game:
                old = self._form
                self._add_form(match)
                close_all(old)
            elif reviewed is None:
                self._form.fill(match)
            self._moved(self._sitting.pace)

    def _add_form(self, match: AnyMatch) -> None:
        self._form = MatchForm(match, self.open_game, self._banner, self._form_changed)
        self._lay_out(self._surface, self._form, self._banner)

    def _form_changed(self) -> None:
        """Clear any error, since the change may have mended it."""
        with self._lock:
            self._banner.clear()
            if self._sitting.refusal:
                self._sitting.refusal = ""
                self._draw()

    def _back_up(self) -> None:
        self._link.keep(self._shelf.texts, saved(self.match) if self._sitting.has_persons_move else "")

    def _restore(self, earlier: list[str], latest: str) -> None:
        with self._lock:
            present = saved(self.match)
            self._shelf.put_under(text for text in (*earlier, latest) if text not in ("", present))
            if self._shelf and latest != present:
                self._sitting.arrival = Arrival.REPLACED_ANOTHER
            self._back_up()
            self._draw()

    def _on_previous(self) -> None:
        if self._shelf:
            self._sitting.arrival = None  # If the game cannot be read, Undo must not stay stuck on it.
            present = self.match if self._sitting.is_worth_keeping else None
            match = self._shelf.take(partial(self._parse, name="the backup"), present)
            self._show(match, Arrival.BROUGHT_BACK)

    def _on_new(self) -> None:
        self.open_game(self._form.match(next_deal=True))

    def _on_take(self) -> None:
        seats, number = list(self.match.seats), self.match.position.seat
        seats[number] = Seat(f"Player {number + 1}")
        self._show(self.match.reseated(seats), reviewed=self._sitting.reviewed)

    def _on_swap(self) -> None:
        if (reviewed := self._sitting.reviewed) and reviewed.match:
            self._shelf.remove(reviewed)
            if self._sitting.is_worth_keeping:
                self._shelf.put(self.match)
            self._show(reviewed.match)
        elif review := self._present_review:
            self._show(copy(review.experts_game).go_to(0), reviewed=self._shelf.put(self.match))

    def _on_save(self) -> None:
        name = f"{self._sitting.game.name}-{self.match.seed}-{self.match.game}.json"
        self._surface.download(name, game_text(self.match))

    def _on_load(self, file: tuple[str, bytes]) -> None:
        name, content = file
        self.open_game(self._parse(decode(content, name, MAX_BYTES), name))

    def _parse(self, text: str, name: str) -> AnyMatch:
        return parse_game(text, name, [*self._house, *self._form.form.house.known])

    # Playing it

    def _handle(self, act: str, value: Any = None) -> None:
        name, _, argument = act.partition(":")
        with self._lock:
            try:
                self._sitting.refusal = ""
                if self.match.position is not self._sitting.position:  # Python code has played on `match`.
                    self._person_moved(Pace.PAUSED)
                    if name == "save":  # It does not depend on the picture that was clicked.
                        self._on_save()
                elif action := getattr(self, f"_on_{name}", None):
                    action(*([int(argument)] if argument else [] if value is None else [value]))
                else:
                    self._click(act)
            except Exception as error:  # Play goes on as it was.
                self._sitting.refusal, self._sitting.last = message_of(error), None
                self._draw()

    def _moved(self, pace: Pace, last: Any = None) -> None:
        sitting, review = self._sitting, self._present_review
        sitting.move_on(pace, last)
        better = review and review.better_moves.get(len(self.match.turns))
        if better and sitting.phase is Phase.PERSON_TO_MOVE:
            sitting.controller.point_at(better)
        self._back_up()
        self._surface.expire_clicks()
        self._draw()
        if self.match.over and self.match.turns and not sitting.reviewed and not review:
            self._think(Work.REVIEW, partial(coaching.reviewed, goal=self._goal), self._show_review)

    def _person_moved(self, pace: Pace, last: Any = None) -> None:
        """Once a person has moved, Undo no longer brings back the game before this one."""
        self._sitting.arrival = None
        self._moved(pace, last)

    def _failed(self, error: Exception) -> None:
        with self._lock:
            self._sitting.refusal = message_of(error)
            self._pause()

    def stop(self) -> None:
        """Stop the work in the background, and pause the game."""
        super().stop()
        with self._lock:
            self._pause()

    def _pause(self) -> None:
        self._sitting.pace, self._sitting.work, self._sitting.progress = Pace.PAUSED, None, ""
        self._draw()

    def _click(self, target: str) -> None:
        sitting = self._sitting
        sitting.check_persons_turn()
        if (move := sitting.controller.click(target)) is not None:
            return self._play(move)
        sitting.last = None
        return self._draw()

    def _on_shade(self) -> None:
        self._shows_danger = not self._shows_danger
        self._sitting.controller.shows_danger = self._shows_danger
        self._sitting.last = None
        self._draw()

    def _on_play(self, index: int) -> None:
        self._sitting.check_persons_turn()
        self._play(self.match.moves[index])

    def _play(self, move: Any) -> None:
        sitting = self._sitting
        dropped = self.match.length - len(self.match.turns)
        if dropped > self.match.rules.seats and sitting.is_worth_keeping:  # Over a round would be lost.
            self._shelf.put(sitting.whole_game)
        if sitting.phase is Phase.PERSON_TO_MOVE or not sitting.has_people:
            sitting.arrival = None
        self._moved(Pace.RUNNING, self.match.play(move))

    def _on_tick(self) -> None:
        if self._sitting.awaits_tick:
            if len(self.match.turns) < self.match.length:
                self._moved(Pace.RUNNING, self.match.redo().turns[-1])
            else:
                self._think(Work.MOVE, Match.choice, self._play)

    def _on_cancel(self) -> None:
        self.stop()

    def _on_run(self) -> None:
        self._background.cancel()
        self._person_moved(Pace.PAUSED if self._sitting.pace is Pace.RUNNING else Pace.RUNNING)

    def _on_go(self, played: int) -> None:
        self.match.go_to(played)
        self._person_moved(Pace.PAUSED)

    def _on_undo(self) -> None:
        if self._sitting.arrival is Arrival.REPLACED_ANOTHER:
            return self._on_previous()
        self._step(self.match.undo, 0)
        return self._person_moved(Pace.PAUSED)

    def _on_redo(self) -> None:
        self._step(self.match.redo, self.match.length)
        turns = self.match.turns
        goes_on = self._sitting.has_people and len(turns) == self.match.length
        self._person_moved(Pace.RUNNING if goes_on else Pace.PAUSED, turns[-1] if turns else None)

    def _step(self, step: Callable[[], AnyMatch], end: int) -> None:
        """To a person's turn, or by one turn if only strategies play."""
        sitting = self._sitting
        while len(step().turns) != end and sitting.has_people and sitting.phase is not Phase.PERSON_TO_MOVE:
            pass

    # Advice, which is worked out in the background

    def _think(self, work: Work, find: Callable[[AnyMatch], T], then: Callable[[T], None]) -> None:
        """Work on a copy of the game, and drop the result if the game has moved on."""
        game, version, reported = copy(self.match), self._surface.version, time.monotonic()

        def is_wanted(run: Run) -> bool:
            with run.showing():  # Never held while we wait for our own lock, or the two could deadlock.
                return self._surface.version == version and self._sitting.work is work

        def report(run: Run, label: str, done: float) -> None:
            nonlocal reported
            with self._lock:
                if is_wanted(run) and time.monotonic() - reported > _REPORT_EVERY:
                    # In steps of 5%, since a screen reader reads out each.
                    self._sitting.progress, reported = (
                        f"{label}: {int(20 * done) / 20:.0%}.",
                        time.monotonic(),
                    )
                    self._draw()

        def job(run: Run) -> None:
            try:
                with watched(partial(report, run)), _about(work):
                    finish = partial(then, find(game))
            except Exception as error:
                finish = partial(self._failed, error)
            with self._lock:
                if is_wanted(run):
                    self._sitting.work, self._sitting.progress = None, ""
                    try:
                        finish()
                    except Exception as error:  # A rule has failed in a strategy's move.
                        self._failed(error)

        self._sitting.work, self._sitting.progress = work, ""
        self._draw()
        self._background.start(job)

    def _on_hint(self) -> None:
        sitting = self._sitting

        def show(advice: list[Advice]) -> None:
            sitting.hint, sitting.last = coaching.hint(self.match, advice, self._goal), None
            if sitting.phase is Phase.PERSON_TO_MOVE:
                sitting.controller.point_at(advice[0].move)
            self._draw(Focus.STAR)

        if sitting.phase is Phase.STRATEGY_PLAYING:
            raise ValueError(f"It is the turn of {sitting.mover}. For a hint on its move, press Pause first.")
        if sitting.phase is not Phase.OVER and sitting.work is not Work.HINT:  # Or it would start again.
            advise = partial(sitting.game.advise, goal=self._goal)
            self._think(Work.HINT, lambda match: advise(match.position), show)

    def _on_aim(self) -> None:
        hinting = self._sitting.hint is not None or self._sitting.work is Work.HINT
        self._goal, self._review = self._sitting.next_goal(self._goal), None
        self._moved(self._sitting.pace)
        if hinting:
            self._on_hint()

    def _show_review(self, review: coaching.Review) -> None:
        self._review = self.match.turns[-1], review
        self._draw()

    @property
    def _present_review(self) -> coaching.Review | None:
        """The review, unless a new move has replaced the end of the game that it judged."""
        if self._review and self.match.length:
            last_turn, review = self._review
            if self._sitting.whole_game.turns[-1] is last_turn:
                return review
        return None

    # Showing it

    def _draw(self, focus: Focus | None = None) -> None:
        sitting = self._sitting
        self._surface.show(
            board_page.regions(sitting, self._present_review, self._goal, len(self._shelf)),
            label=sitting.game.title,
            played=len(self.match.turns),
            length=self.match.length,
            counted="Moves and answers" if sitting.has_answers else "Turns played",
            pause=sitting.controller.pause(sitting.last) if sitting.awaits_tick else None,
            focus=(focus or sitting.focus).value,
        )

    def _stills(self) -> dict[str, str]:
        words = f"{self.match!r}\nRun this cell to play. Undo then brings back a game that was left here."
        picture = {} if self._sitting.controller.failure else {"image/svg+xml": self.match._repr_svg_() or ""}
        return picture | {"text/plain": words}


def _about(work: Work) -> AbstractContextManager[None]:
    """A rule may fail in a game that is only tried out, and the turn in its error is then not the board's."""
    return nullcontext() if work is Work.MOVE else errors_about(f"There is no {work.name.lower()}")


def match_from(
    source: Any, seats: Seats = None, seed: int | None = None, game: int = 0, house: Offered = ()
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
    return playable(
        Match(source, seats, seed=secrets.randbelow(100_000) if seed is None else seed, game=game)
    )
