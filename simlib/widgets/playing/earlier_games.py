"""The games that have been on a board, which Undo and Previous game bring back, even after a reload."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from typing import NamedTuple

from simlib.play.match import AnyMatch
from simlib.play.saved import game_text

_MAX_GAMES = 50


class EarlierGame(NamedTuple):
    text: str  # The game as a saved file. It is empty if the game is too long to save.
    match: AnyMatch | None  # It is None for a game from a backup, which is read only when it is asked for.

    @classmethod
    def from_match(cls, match: AnyMatch) -> "EarlierGame":
        return cls(backup_text(match), copy(match))


class EarlierGames:
    """A board's earlier games, oldest first. When there are too many, the oldest is dropped."""

    def __init__(self) -> None:
        self._games: deque[EarlierGame] = deque(maxlen=_MAX_GAMES)

    def __len__(self) -> int:
        return len(self._games)

    @property
    def texts(self) -> list[str]:
        """The games as the backup holds them."""
        return [game.text for game in self._games if game.text]

    def add(self, match: AnyMatch) -> EarlierGame:
        """Keep a copy of a match as the latest game, and return its entry."""
        game = EarlierGame.from_match(match)
        self._games.append(game)
        return game

    def add_from_backup(self, texts: Iterable[str]) -> None:
        """Add those of a backup's games that are not here yet, as the oldest."""
        known_texts = self.texts
        new_games = [EarlierGame(text, None) for text in dict.fromkeys(texts) if text not in known_texts]
        self._games = deque([*new_games, *self._games], maxlen=_MAX_GAMES)

    def remove(self, game: EarlierGame) -> None:
        with suppress(ValueError):  # Newer games may have pushed it out.
            self._games.remove(game)

    def take_latest(self, parse: Callable[[str], AnyMatch], in_exchange: AnyMatch | None) -> AnyMatch:
        """Remove and return the latest game. `in_exchange` becomes the oldest, so that each comes round."""
        # The game first moves to the oldest end. If it cannot be read it stays there, and blocks no other.
        self._games.rotate()
        game = self._games[0]
        match = game.match or parse(game.text)
        self._games.popleft()
        if in_exchange:
            self._games.appendleft(EarlierGame.from_match(in_exchange))
        return match


def backup_text(match: AnyMatch) -> str:
    """Return a match as a saved game, or "" if it is too long to save."""
    try:
        return game_text(match)
    except ValueError:
        return ""
