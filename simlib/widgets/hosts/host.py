"""What a board asks of a game's host."""

from abc import ABC, abstractmethod
from typing import Any

from simlib.core.svg import Markup
from simlib.play.match import Match


class Host(ABC):
    """It holds a move half chosen. `click` raises a ValueError that says why a click is no use."""

    RULES: tuple[str, ...]

    def __init__(self, match: Match) -> None:
        self.match = match
        self.clear()

    @abstractmethod
    def clear(self) -> None:
        """Forget what was chosen, for a new position."""

    @abstractmethod
    def click(self, target: str) -> Any:
        """The move that this click completes, or None."""

    @abstractmethod
    def point_at(self, move: Any) -> None:
        """Choose all of a move but its last click."""

    @abstractmethod
    def prompt(self) -> str:
        """What to do next."""

    @abstractmethod
    def picture(self, last: Any, listening: bool) -> Markup:
        """With `last` animated, and the legal moves lit if a person is to move."""

    @abstractmethod
    def outcome(self, match: Match) -> str:
        """How a finished game ended."""

    def story(self, turn: Any) -> str:
        return str(turn)

    def pause(self, last: Any) -> int:
        """Milliseconds to leave a position on show before a strategy moves."""
        return 1_200

    def players(self) -> Any:
        return None

    def choices(self, listening: bool) -> Any:
        """Buttons of this game's own."""
        return None

    def look(self, target: str) -> bool:
        """Take a click that only changes the view, and say whether it was one."""
        return False
