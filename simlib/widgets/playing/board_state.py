"""The state of a board while one game is on it: who is to move, and what is being worked out."""

from copy import copy
from enum import Enum, auto
from typing import Any

from simlib.core.game.game import game_of
from simlib.play.match import AnyMatch
from simlib.svg import Content
from simlib.widgets.playing.controllers import CONTROLLERS
from simlib.widgets.playing.earlier_games import EarlierGame


class Phase(Enum):
    """What the board is waiting for."""

    OVER = auto()
    PERSON_TO_MOVE = auto()
    STRATEGY_PLAYING = auto()
    STRATEGY_PAUSED = auto()


class Autoplay(Enum):
    """Whether strategies move by themselves."""

    RUNNING = auto()
    PAUSED = auto()


class Task(Enum):
    """What is being worked out in the background. Its value is what the board says meanwhile."""

    MOVE = "{mover} is thinking…"
    HINT = "Looking for the best moves."
    REVIEW = "Reviewing the game."


class Arrival(Enum):
    """How the game came onto the board. The board says so until a person plays or steps through it."""

    REPLACED_ANOTHER = "Undo brings back the game that was here before."
    BROUGHT_BACK = "This is an earlier game. Previous game goes round all that are kept."


class Focus(Enum):
    """Where display.js puts the keyboard's focus."""

    LIT_PLACE = "lit"
    AWAITING_HINT = "none"
    STAR = "star"


class BoardState:
    """One match on a board, and all that the board remembers about it. Another match gets a new state.

    A review can show a model game, which a strong strategy played with the same luck. While that is on the
    board, `reviewed_game` is the person's own game.
    """

    def __init__(self, match: AnyMatch, arrival: Arrival | None, reviewed_game: EarlierGame | None) -> None:
        self.match = match
        self.arrival = arrival
        self.reviewed_game = reviewed_game
        self.game = game_of(match.rules)
        self.controller = CONTROLLERS[self.game.name](match)
        self.reset(Autoplay.PAUSED if self.can_redo else Autoplay.RUNNING)

    def reset(self, autoplay: Autoplay, turn_to_animate: Any = None) -> None:
        """Start afresh on the match's present position."""
        self.autoplay = autoplay
        self.turn_to_animate = turn_to_animate
        self.shown_position = self.match.position
        self.task: Task | None = None
        self.progress = ""  # How far a long task has got, in words.
        self.hint: Content = None
        self.error = ""  # Why the last action or task failed.
        self.controller.reset()

    def set_task(self, task: Task | None) -> None:
        self.task = task
        self.progress = ""

    @property
    def phase(self) -> Phase:
        if self.match.over:
            return Phase.OVER
        if self.match.seats[self.match.position.seat].strategy is None:
            return Phase.PERSON_TO_MOVE
        return Phase.STRATEGY_PLAYING if self.autoplay is Autoplay.RUNNING else Phase.STRATEGY_PAUSED

    @property
    def can_redo(self) -> bool:
        return len(self.match.turns) < self.match.length

    @property
    def awaits_tick(self) -> bool:
        """Whether a strategy moves at the next tick, which the browser sends after showing a turn."""
        return self.phase is Phase.STRATEGY_PLAYING and not self.task

    @property
    def focus(self) -> Focus:
        return Focus.AWAITING_HINT if self.task is Task.HINT else Focus.LIT_PLACE

    @property
    def mover_name(self) -> str:
        return self.controller.player_name(self.match.position.seat)

    @property
    def whole_game(self) -> AnyMatch:
        """A copy of the match in which every undone turn has been redone."""
        return copy(self.match).go_to(self.match.length)

    @property
    def has_people(self) -> bool:
        """Whether a person has one of the seats."""
        return any(seat.strategy is None for seat in self.match.seats)

    @property
    def has_answers(self) -> bool:
        """Whether a rule's question has been answered anywhere in the game."""
        return any(turn.before.question for turn in self.whole_game.turns)

    @property
    def has_persons_move(self) -> bool:
        """Whether a person has moved anywhere in the game."""
        return any(seat.strategy is None for seat in self.whole_game.played_by)

    @property
    def is_worth_keeping(self) -> bool:
        """Whether the game should join the earlier games when another replaces it."""
        if self.has_persons_move:
            return True
        # A model game can be had again from its review, and a first round that has only begun is no loss.
        return not self.reviewed_game and self.match.length >= self.match.rules.seats

    def check_persons_turn(self) -> None:
        """Raise a ValueError unless a person is to move."""
        if self.phase is Phase.OVER:
            raise ValueError("The game is over.")
        if self.phase is not Phase.PERSON_TO_MOVE:
            raise ValueError(f"It is the turn of {self.mover_name}, unless you take over.")

    def next_goal(self, goal: int | None) -> int | None:
        """Return the goal that the Aim button changes to, or None if the game has no choice of goals."""
        goals = list(self.game.goals(self.match.rules))
        if len(goals) < 2:
            return None
        index = goals.index(goal or goals[0])
        return goals[index - 1]
