"""One game on a board, and the state that it is in."""

from copy import copy
from enum import Enum, auto
from typing import Any

from simlib.core.game.game import game_of
from simlib.play.match import AnyMatch
from simlib.svg import Content
from simlib.widgets.playing.controllers import CONTROLLERS
from simlib.widgets.playing.shelf import Shelved


class Phase(Enum):
    OVER = auto()
    PERSON_TO_MOVE = auto()
    STRATEGY_PLAYING = auto()
    STRATEGY_PAUSED = auto()


class Pace(Enum):
    """Whether strategies move by themselves."""

    RUNNING = auto()
    PAUSED = auto()


class Work(Enum):
    """What is being worked out in the background, with the words for it."""

    MOVE = "{mover} is thinking…"
    HINT = "Looking for the best moves."
    REVIEW = "Reviewing the game."


class Arrival(Enum):
    """How the game came onto the board. The board says so until a person plays or steps through it."""

    REPLACED_ANOTHER = "Undo brings back the game that was here before."
    BROUGHT_BACK = "This is an earlier game. Previous game goes round all that are kept."


class Focus(Enum):
    """Where surface.js puts the keyboard's focus."""

    LIT = "lit"
    AWAITING_HINT = "none"
    STAR = "star"


class Sitting:
    def __init__(self, match: AnyMatch, arrival: Arrival | None, reviewed: Shelved | None) -> None:
        """`reviewed` is the person's own game, while `match` is expert's with the same luck."""
        self.match, self.arrival, self.reviewed = match, arrival, reviewed
        self.game = game_of(match.rules)
        self.controller = CONTROLLERS[self.game.name](match)
        self.move_on(Pace.RUNNING if len(match.turns) == match.length else Pace.PAUSED)

    def move_on(self, pace: Pace, last: Any = None) -> None:
        """Start afresh on the match's position. `last` is a turn to animate."""
        self.pace, self.last, self.position = pace, last, self.match.position
        self.work: Work | None = None
        self.progress = ""  # Of work that takes long, in words.
        self.hint: Content = None
        self.refusal = ""
        self.controller.clear()

    @property
    def phase(self) -> Phase:
        if self.match.over:
            return Phase.OVER
        if self.match.seats[self.match.position.seat].strategy is None:
            return Phase.PERSON_TO_MOVE
        return Phase.STRATEGY_PLAYING if self.pace is Pace.RUNNING else Phase.STRATEGY_PAUSED

    @property
    def awaits_tick(self) -> bool:
        """Whether a strategy is to move once the last turn has been seen."""
        return self.phase is Phase.STRATEGY_PLAYING and not self.work

    @property
    def focus(self) -> Focus:
        return Focus.AWAITING_HINT if self.work is Work.HINT else Focus.LIT

    @property
    def mover(self) -> str:
        return self.controller.name(self.match.position.seat)

    @property
    def news(self) -> str:
        """How the game came here, what is being worked out, and why that may take long."""
        parts = [self.arrival.value] if self.arrival and not self.progress else []
        if self.work:
            parts.append(self.work.value.format(mover=self.mover))
        if self.work in (Work.HINT, Work.REVIEW) and self.match.rules.house:
            parts.append("The first time, planner has to learn the typed rules, for a minute or so.")
        elif self.work in (Work.HINT, Work.REVIEW) or self.progress:
            parts.append("The first time under new rules can take a while.")
        return " ".join([*parts, self.progress]).strip()

    @property
    def has_people(self) -> bool:
        return any(seat.strategy is None for seat in self.match.seats)

    @property
    def whole_game(self) -> AnyMatch:
        """With the turns that can be redone."""
        return copy(self.match).go_to(self.match.length)

    @property
    def has_answers(self) -> bool:
        return any(turn.before.question for turn in self.whole_game.turns)

    @property
    def has_persons_move(self) -> bool:
        return any(seat.strategy is None for seat in self.whole_game.played_by)

    @property
    def is_worth_keeping(self) -> bool:
        """Expert's game can be had again from its review, and a round that has only begun is no loss."""
        return self.has_persons_move or (not self.reviewed and self.match.length >= self.match.rules.seats)

    def check_persons_turn(self) -> None:
        if self.phase is Phase.OVER:
            raise ValueError("The game is over.")
        if self.phase is not Phase.PERSON_TO_MOVE:
            raise ValueError(f"It is the turn of {self.mover}, unless you take over.")

    def next_goal(self, goal: int | None) -> int | None:
        """None if the game has no choice of goals."""
        goals = list(self.game.goals(self.match.rules))
        return goals[goals.index(goal or goals[0]) - 1] if goals[1:] else None
