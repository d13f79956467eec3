"""The games that have been on a board, which outlast a reload in the browser's backup."""

from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from typing import NamedTuple

from simlib.play.match import AnyMatch
from simlib.play.saved import game_text

_MOST_GAMES = 50


class Shelved(NamedTuple):
    text: str  # As a saved game. Empty if it is too long to save.
    match: AnyMatch | None  # None if it came from a backup, which is read only when it is asked for.


class Shelf:
    """The latest game is last."""

    def __init__(self) -> None:
        self._games: deque[Shelved] = deque(maxlen=_MOST_GAMES)

    def __len__(self) -> int:
        return len(self._games)

    @property
    def texts(self) -> list[str]:
        return [game.text for game in self._games if game.text]

    def put(self, match: AnyMatch) -> Shelved:
        self._games.append(game := Shelved(saved(match), copy(match)))
        return game

    def put_under(self, texts: Iterable[str]) -> None:
        """Add games from a backup, which are older than any here."""
        new = [Shelved(text, None) for text in dict.fromkeys(texts) if text not in self.texts]
        self._games = deque([*new, *self._games], maxlen=_MOST_GAMES)

    def remove(self, game: Shelved) -> None:
        with suppress(ValueError):  # Newer games have pushed it off.
            self._games.remove(game)

    def take(self, parse: Callable[[str], AnyMatch], in_exchange: AnyMatch | None) -> AnyMatch:
        """The latest game. The one given in exchange goes to the bottom, so that each comes round in turn."""
        self._games.rotate()  # One that cannot be read stays, and does not block the others.
        game = self._games[0]
        match = game.match or parse(game.text)
        self._games.popleft()
        if in_exchange:
            self._games.appendleft(Shelved(saved(in_exchange), copy(in_exchange)))
        return match


def saved(match: AnyMatch) -> str:
    try:
        return game_text(match)
    except ValueError:
        return ""
