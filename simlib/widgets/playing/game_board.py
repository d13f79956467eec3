"""The board on which a game is played or replayed, and what each of its clicks and keys does.

A click arrives at `_handle_action`, which changes the match or the `BoardState`, and then draws the whole
page again. Strategies' moves, hints and reviews are worked out in the background by `_start_task`. One lock
keeps that thread and the kernel's apart.
"""

import secrets
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from copy import copy
from functools import partial
from typing import Any, NamedTuple, TypeVar

import pandas as pd

from simlib.core.game.game import Advice, game_of, rules_and_start
from simlib.core.game.positions import BasePosition
from simlib.core.inputs.checks import prefix_errors
from simlib.core.inputs.files import decode_text
from simlib.core.planning.stored import LEARNING
from simlib.core.rules.house import OfferedRules, as_rule_tuple
from simlib.core.rules.rules import AnyRules
from simlib.core.system.progress import Cancelled, watch_progress
from simlib.play.match import AnyMatch, Match, Seat, Seats
from simlib.play.replay import replay
from simlib.play.saved import MAX_BYTES, game_text, parse_game
from simlib.widgets.parts.background import Run
from simlib.widgets.parts.controls import close_with_children, error_message
from simlib.widgets.parts.display import BoardDisplay
from simlib.widgets.parts.panel import Panel
from simlib.widgets.playing.advice import Review, hint_content, make_review
from simlib.widgets.playing.board_state import Arrival, Autoplay, BoardState, Focus, Phase, Task
from simlib.widgets.playing.earlier_games import EarlierGame, EarlierGames, backup_text
from simlib.widgets.playing.match_form import DEFAULT_OPPONENT, MatchForm, check_strategies_can_play
from simlib.widgets.playing.regions import board_regions

Result = TypeVar("Result")

_SECONDS_BETWEEN_REPORTS = 1
_PROGRESS_STEPS = 20  # Progress goes up in steps of 5%, since a screen reader reads out each new figure.
_RANDOM_SEEDS = 100_000  # A seed that the board picks is below this.


class _CachedReview(NamedTuple):
    last_turn: object  # The last turn of the game that was reviewed.
    review: Review


class GameBoard(Panel):
    """A board to play on, or to replay a game on.

    It opens `Rules` or a position as a new game, a `Match` where it stands, or a `game` of a batch's table.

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
        house: OfferedRules = (),
        goal: int | None = None,
    ) -> None:
        match = match_from(source, seats, seed, game, house)
        game_of(match.rules).aim(match.rules, goal)  # This refuses a bad goal before any widget is made.
        super().__init__()
        self._house = as_rule_tuple(house)
        self._goal = goal
        self._shows_danger = False
        self._stops = 0  # How often the work in the background has been stopped outright.
        self._lock = threading.RLock()
        self._display = BoardDisplay(self._handle_action)
        self._earlier_games = EarlierGames()
        self._cached_review: _CachedReview | None = None
        self._make_form(match)
        self._show_game(match)

    @property
    def match(self) -> AnyMatch:
        """The game on the board."""
        return self._state.match

    def open_game(self, match: AnyMatch) -> None:
        """Put another game on the board. Undo brings back the one that was there."""
        with self._lock:
            if self._state.is_worth_keeping:
                self._earlier_games.add(self.match)
            self._show_game(match, Arrival.REPLACED_ANOTHER if self._earlier_games else None)

    def stop(self) -> None:
        """Stop the work in the background, and pause the game."""
        super().stop()
        with self._lock:
            self._stops += 1
            self._pause()

    # Clicks and keys

    def _handle_action(self, action: str, value: Any = None) -> None:
        """Carry out an action from the browser. If it fails, say why, and let play go on as it was."""
        with self._lock:
            try:
                self._state.error = ""
                if self.match.position is self._state.shown_position:
                    self._dispatch(action, value)
                else:
                    # Python code has played on `match`, so the click was on a picture that is out of date.
                    self._after_navigation(Autoplay.PAUSED)
                    if action == "save":  # Only this action does not depend on the picture.
                        self._save()
            except Exception as error:
                self._state.error = error_message(error)
                self._state.turn_to_animate = None
                self._draw()

    def _dispatch(self, action: str, value: Any) -> None:
        """Call the method for a button or the slider. Any other action is for the game's controller."""
        methods: dict[str, Callable[..., None]] = {
            "play": self._play_move_number,
            "tick": self._play_strategys_turn,
            "run": self._toggle_autoplay,
            "take": self._take_over,
            "undo": self._undo,
            "redo": self._redo,
            "go": self._go_to,
            "hint": self._start_hint,
            "aim": self._change_goal,
            "cancel": self.stop,
            "shade": self._toggle_danger,
            "new": self._new_game,
            "previous": self._previous_game,
            "swap": self._toggle_model_game,
            "save": self._save,
            "load": self._load,
        }
        name, _, argument = action.partition(":")
        if name not in methods:
            self._click(action)
        elif argument:
            methods[name](int(argument))
        elif value is not None:
            methods[name](value)
        else:
            methods[name]()

    # Playing moves

    def _click(self, target: str) -> None:
        """Play the move that a click completes, or else show the part of it that is chosen so far."""
        self._state.check_persons_turn()
        move = self._state.controller.click(target)
        if move is None:
            self._state.turn_to_animate = None
            self._draw()
        else:
            self._play(move)

    def _play_move_number(self, index: int) -> None:
        self._state.check_persons_turn()
        self._play(self.match.moves[index])

    def _play_strategys_turn(self) -> None:
        """Redo the strategy's move if it has been played before, or else have the strategy choose one."""
        if not self._state.awaits_tick:
            return
        if self._state.can_redo:
            self._show_position(Autoplay.RUNNING, self.match.redo().turns[-1])
        else:
            self._start_task(Task.MOVE, Match.choice, self._play)

    def _play(self, move: Any) -> None:
        """Play a new move. If it discards more than a round of undone turns, first keep the old game."""
        state = self._state
        discarded_turns = self.match.length - len(self.match.turns)
        if discarded_turns > self.match.rules.seats and state.is_worth_keeping:
            self._earlier_games.add(state.whole_game)
        if state.phase is Phase.PERSON_TO_MOVE or not state.has_people:
            state.arrival = None
        self._show_position(Autoplay.RUNNING, self.match.play(move))

    def _toggle_autoplay(self) -> None:
        self._background.cancel()
        was_running = self._state.autoplay is Autoplay.RUNNING
        self._after_navigation(Autoplay.PAUSED if was_running else Autoplay.RUNNING)

    def _pause(self) -> None:
        self._state.autoplay = Autoplay.PAUSED
        self._state.set_task(None)
        self._draw()

    def _take_over(self) -> None:
        """Give a person the seat of the strategy that is to move."""
        seats = list(self.match.seats)
        mover = self.match.position.seat
        seats[mover] = Seat(f"Player {mover + 1}")
        self._show_game(self.match.reseated(seats), reviewed_game=self._state.reviewed_game)

    # Going back and forth in the game

    def _go_to(self, turns_played: int) -> None:
        self.match.go_to(turns_played)
        self._after_navigation(Autoplay.PAUSED)

    def _undo(self) -> None:
        if self._state.arrival is Arrival.REPLACED_ANOTHER:
            self._previous_game()
        else:
            self._step_to_persons_turn(self.match.undo, limit=0)
            self._after_navigation(Autoplay.PAUSED)

    def _redo(self) -> None:
        self._step_to_persons_turn(self.match.redo, limit=self.match.length)
        play_goes_on = self._state.has_people and not self._state.can_redo
        last_turn = self.match.turns[-1] if self.match.turns else None
        self._after_navigation(Autoplay.RUNNING if play_goes_on else Autoplay.PAUSED, last_turn)

    def _step_to_persons_turn(self, step: Callable[[], AnyMatch], limit: int) -> None:
        """Step until a person is to move, or `limit` turns are played. If only strategies play, step once."""
        step()
        if self._state.has_people:
            while len(self.match.turns) != limit and self._state.phase is not Phase.PERSON_TO_MOVE:
                step()

    def _after_navigation(self, autoplay: Autoplay, turn_to_animate: Any = None) -> None:
        """Show where the user has gone in the game. From now on, Undo stays in this game."""
        self._state.arrival = None
        self._show_position(autoplay, turn_to_animate)

    # Changing to another game

    def _new_game(self) -> None:
        self.open_game(self._form.new_match(next_deal=True))

    def _previous_game(self) -> None:
        if not self._earlier_games:
            return
        self._state.arrival = None  # If the game cannot be read, Undo must not stay stuck on it.
        match_to_keep = self.match if self._state.is_worth_keeping else None
        match = self._earlier_games.take_latest(partial(self._parse_game, name="the backup"), match_to_keep)
        self._show_game(match, Arrival.BROUGHT_BACK)

    def _toggle_model_game(self) -> None:
        """Go from a reviewed game to the review's model game, or back."""
        reviewed_game = self._state.reviewed_game
        if reviewed_game and reviewed_game.match:
            self._earlier_games.remove(reviewed_game)
            if self._state.is_worth_keeping:
                self._earlier_games.add(self.match)
            self._show_game(reviewed_game.match)
        elif review := self._current_review():
            model_game = copy(review.model_game).go_to(0)
            self._show_game(model_game, reviewed_game=self._earlier_games.add(self.match))

    def _save(self) -> None:
        name = f"{self._state.game.name}-{self.match.seed}-{self.match.game}.json"
        self._display.download(name, game_text(self.match))

    def _load(self, file: tuple[str, bytes]) -> None:
        name, content = file
        self.open_game(self._parse_game(decode_text(content, name, MAX_BYTES), name))

    def _parse_game(self, text: str, name: str) -> AnyMatch:
        """Read a saved game, which may use any typed rule that this board knows."""
        return parse_game(text, name, [*self._house, *self._form.rules_form.house.rules_on_offer])

    def _show_game(
        self, match: AnyMatch, arrival: Arrival | None = None, reviewed_game: EarlierGame | None = None
    ) -> None:
        """Put a match on the board. The caller sees to it that the one before is kept."""
        self._background.cancel()
        with self._lock:
            self._state = BoardState(match, arrival, reviewed_game)
            self._state.controller.shows_danger = self._shows_danger
            self._banner.clear()
            if self._goal not in self._state.game.goals(match.rules):
                self._goal = None
            if self._form.rules_form.game is not self._state.game:
                old_form = self._form
                self._make_form(match)
                close_with_children(old_form)
            elif reviewed_game is None:  # During a model game, the form keeps the person's own seats.
                self._form.fill(match)
            self._show_position(self._state.autoplay)

    def _make_form(self, match: AnyMatch) -> None:
        self._form = MatchForm(match, self.open_game, self._banner, self._on_form_change)
        self._lay_out(self._display, self._form, self._banner)

    def _on_form_change(self) -> None:
        """Clear any error, since the change may have mended it."""
        with self._lock:
            self._banner.clear()
            if self._state.error:
                self._state.error = ""
                self._draw()

    # The browser's backup

    def _back_up(self) -> None:
        latest = backup_text(self.match) if self._state.has_persons_move else ""
        self._connection.back_up(self._earlier_games.texts, latest)

    def _restore(self, earlier: list[str], latest: str) -> None:
        """Add a backup's games to the earlier games, so that Undo brings them back."""
        with self._lock:
            on_show = backup_text(self.match)
            texts = [text for text in (*earlier, latest) if text not in ("", on_show)]
            self._earlier_games.add_from_backup(texts)
            if self._earlier_games and latest != on_show:
                self._state.arrival = Arrival.REPLACED_ANOTHER
            self._back_up()
            self._draw()

    # Hints, danger and the review

    def _start_hint(self) -> None:
        state = self._state
        if state.phase is Phase.STRATEGY_PLAYING:
            raise ValueError(
                f"It is the turn of {state.mover_name}. For a hint on its move, press Pause first."
            )
        if state.phase is Phase.OVER or state.task is Task.HINT:
            return
        advise = partial(state.game.advise, goal=self._goal)
        self._start_task(Task.HINT, lambda match: advise(match.position), self._show_hint)

    def _show_hint(self, advice: list[Advice]) -> None:
        state = self._state
        state.hint = hint_content(self.match, advice, self._goal)
        state.turn_to_animate = None
        if state.phase is Phase.PERSON_TO_MOVE:
            state.controller.point_at(advice[0].move)
        self._draw(Focus.STAR)

    def _change_goal(self) -> None:
        """Aim at the next goal, and work out any hint or review again."""
        had_hint = self._state.hint is not None or self._state.task is Task.HINT
        self._goal = self._state.next_goal(self._goal)
        self._cached_review = None
        self._show_position(self._state.autoplay)
        if had_hint:
            self._start_hint()

    def _toggle_danger(self) -> None:
        self._shows_danger = not self._shows_danger
        self._state.controller.shows_danger = self._shows_danger
        self._state.turn_to_animate = None
        self._draw()

    def _show_review(self, review: Review) -> None:
        self._cached_review = _CachedReview(self.match.turns[-1], review)
        self._draw()

    def _current_review(self) -> Review | None:
        """Return the review, unless a new move has replaced the end of the game that it judged."""
        cached = self._cached_review
        if cached and self.match.length and self._state.whole_game.turns[-1] is cached.last_turn:
            return cached.review
        return None

    # Tasks in the background

    def _start_task(
        self, task: Task, compute: Callable[[AnyMatch], Result], use_result: Callable[[Result], None]
    ) -> None:
        """Call `compute` on a copy of the match, and then `use_result`, unless the game has moved on."""
        match = copy(self.match)
        version = self._display.version
        stops = self._stops
        last_report_time = time.monotonic()

        def is_wanted(run: Run) -> bool:
            # The board's lock is always taken before the run's. In the other order they could deadlock.
            with run.unless_cancelled():
                return self._display.version == version and self._state.task is task

        def is_learning_wanted() -> bool:
            """A move ends the task, but `planner` goes on learning, since the next hint will need that."""
            return self._stops == stops and self.comm is not None and self.match.rules == match.rules

        def report_progress(run: Run, label: str, share_done: float) -> None:
            nonlocal last_report_time
            outlasts_task = label == LEARNING and is_learning_wanted()
            with suppress(Cancelled) if outlasts_task else nullcontext(), self._lock:
                if is_wanted(run) and time.monotonic() - last_report_time > _SECONDS_BETWEEN_REPORTS:
                    rounded_share = int(_PROGRESS_STEPS * share_done) / _PROGRESS_STEPS
                    self._state.progress = f"{label}: {rounded_share:.0%}."
                    last_report_time = time.monotonic()
                    self._draw()

        def job(run: Run) -> None:
            try:
                with watch_progress(partial(report_progress, run)), _errors_of_task(task):
                    result = compute(match)
                finish = partial(use_result, result)
            except Exception as error:
                finish = partial(self._on_error, error)
            with self._lock:
                if is_wanted(run):
                    self._state.set_task(None)
                    try:
                        finish()
                    except Exception as error:  # A typed rule has failed in the strategy's move.
                        self._on_error(error)

        self._state.set_task(task)
        self._draw()
        self._background.start(job)

    def _on_error(self, error: Exception) -> None:
        with self._lock:
            self._state.error = error_message(error)
            self._pause()

    # Drawing

    def _show_position(self, autoplay: Autoplay, turn_to_animate: Any = None) -> None:
        """Show and back up the match's present position. At the end of a game, start its review."""
        state = self._state
        review = self._current_review()
        state.reset(autoplay, turn_to_animate)
        if review and state.phase is Phase.PERSON_TO_MOVE:
            better_move = review.better_moves.get(len(self.match.turns))
            if better_move:
                state.controller.point_at(better_move)
        self._back_up()
        self._display.expire_clicks()
        self._draw()
        if self.match.over and self.match.turns and not state.reviewed_game and not review:
            self._start_task(Task.REVIEW, partial(make_review, goal=self._goal), self._show_review)

    def _draw(self, focus: Focus | None = None) -> None:
        state = self._state
        self._display.show(
            board_regions(state, self._current_review(), self._goal, bool(self._earlier_games)),
            label=state.game.title,
            played=len(self.match.turns),
            length=self.match.length,
            counted="Moves and answers" if state.has_answers else "Turns played",
            pause=state.controller.pause_ms(state.turn_to_animate) if state.awaits_tick else None,
            focus=(focus or state.focus).value,
        )

    def _static_outputs(self) -> dict[str, str]:
        outputs = {}
        if not self._state.controller.marks_error:  # The picture would fail in the same way.
            outputs["image/svg+xml"] = self.match._repr_svg_() or ""
        advice = "Run this cell to play. Undo then brings back a game that was left here."
        outputs["text/plain"] = f"{self.match!r}\n{advice}"
        return outputs


def _errors_of_task(task: Task) -> AbstractContextManager[None]:
    """Make an error in a hint or a review say so.

    A rule may fail in a game that is only tried out, and the turn in its error is then not the board's.
    """
    if task is Task.MOVE:
        return nullcontext()
    return prefix_errors(f"There is no {task.name.lower()}")


def match_from(
    source: Any, seats: Seats = None, seed: int | None = None, game: int = 0, house: OfferedRules = ()
) -> AnyMatch:
    """Return the match that a `GameBoard` with these arguments opens."""
    if isinstance(source, pd.DataFrame):
        source = replay(source, seats, seed=seed, game=game, house=house)
    if isinstance(source, Match):
        # The board plays on a copy, so that running the cell again starts from the same place.
        match = source.reseated(source.seats)
        is_replay = match.over and all(seat.strategy is not None for seat in match.seats)
        return match.go_to(0) if is_replay else match

    rules, start = rules_and_start(source)
    if seats is None:
        first_mover = start.seat if start else 0
        seats = [None if seat == first_mover else DEFAULT_OPPONENT for seat in range(rules.seats)]
    if seed is None:
        seed = secrets.randbelow(_RANDOM_SEEDS)
    match = Match(source, seats, seed=seed, game=game)
    check_strategies_can_play(match)
    return match
