"""What a game tells `planner`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import chain, starmap
from typing import Any, ClassVar, Generic

import numpy as np

from simlib.core.compiler.jit import Integers
from simlib.core.game.positions import AnyPosition, Packed
from simlib.core.planning.network import Described
from simlib.core.rules.rules import R


class Judge(ABC, Generic[R]):
    """It describes positions at the end of a turn, with `expert`'s estimate, and knows no typed rule."""

    TRIES_EVERY_DRAW: ClassVar[bool]  # Whether the game's own draw in a turn bears on how its end is judged.
    inputs: int  # For each seat.

    def __init__(self, rules: R) -> None:
        self.rules = rules
        self._note_columns = len(rules.house.first_notes(rules.seats).columns())

    @classmethod
    def kin(cls, rules: R) -> list[R]:
        """Rules that differ only in who sits where, so that one lesson serves all. Each has the same kin."""
        return [rules]

    def is_late(self, position: Any) -> bool:
        """Whether so few turns are left that a second one is worth looking at."""
        return False

    def words(self, position: AnyPosition, since: AnyPosition) -> Packed:
        """All that `fill` needs of a position that was reached from this one."""
        return position.packed

    @abstractmethod
    def fill(self, words: Integers, described: Described) -> None:
        """Write all but the notes."""

    def blank(self, rows: int) -> Described:
        return Described.blank(rows, self.rules.seats, self.inputs, self._note_columns)

    def describe(self, ends: Sequence[tuple[AnyPosition, AnyPosition]]) -> Described:
        """Each position comes with the one from which it was reached."""
        described = self.blank(len(ends))
        words = np.fromiter(chain.from_iterable(starmap(self.words, ends)), np.int64)
        self.fill(words.reshape(len(ends), -1), described)
        latest = None
        for row, (position, _) in enumerate(ends if self._note_columns else ()):
            if position.notes is not latest:  # Most ends have the notes of the one before.
                latest = position.notes
                described.notes[row:] = latest.numbers()
        return described
