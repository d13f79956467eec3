"""The `Evaluator`, through which a game describes its positions to `planner`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import starmap
from struct import Struct
from typing import Any, ClassVar, Generic

import numpy as np

from simlib.core.compiler.jit import Integers
from simlib.core.game.positions import AnyPosition, Packed
from simlib.core.planning.network import Features
from simlib.core.rules.rules import RulesT

TurnEnd = tuple[AnyPosition, AnyPosition]  # The position at the end of a turn, and the one at its start.


class Evaluator(ABC, Generic[RulesT]):
    """It turns positions at the end of a turn into the network's features, `expert`'s estimate among them.

    It knows no typed rule. What such a rule changes is left for the network to learn.
    """

    # Whether the game's own draw in a turn makes a difference to the features at the end of that turn.
    TRIES_EVERY_DRAW: ClassVar[bool]
    inputs_per_seat: int

    def __init__(self, rules: RulesT) -> None:
        self.rules = rules
        self._note_columns = len(rules.house.first_notes(rules.seats).columns())

    @classmethod
    def seatings(cls, rules: RulesT) -> list[RulesT]:
        """Return the rules that differ from these only in who sits where, and so can share one network.

        Each of them must lead to the same list.
        """
        return [rules]

    def is_late(self, position: Any) -> bool:
        """Return whether so few turns are left that it is worth looking a second turn ahead."""
        return False

    def fields_of(self, turn_end: AnyPosition, turn_start: AnyPosition) -> Packed:
        """Return the integers from which `fill_features` describes the end of a turn."""
        return turn_end.packed

    @abstractmethod
    def fill_features(self, fields: Integers, features: Features) -> None:
        """Write all features but the notes. `fields` has a row from `fields_of` for each position."""

    def blank_features(self, rows: int) -> Features:
        return Features.zeros(rows, self.rules.seats, self.inputs_per_seat, self._note_columns)

    def features_of(self, turn_ends: Sequence[TurnEnd]) -> Features:
        """Return the features of these ends of turns, with a row for each."""
        features = self.blank_features(len(turn_ends))
        rows = list(starmap(self.fields_of, turn_ends))
        # `struct` turns tuples into an array in under half the time that numpy takes.
        row_bytes = starmap(Struct(f"{len(rows[0])}q").pack, rows)
        fields = np.frombuffer(bytearray().join(row_bytes), np.int64)
        self.fill_features(fields.reshape(len(rows), -1), features)
        if self._note_columns:
            _fill_notes(turn_ends, features)
        return features


def _fill_notes(turn_ends: Sequence[TurnEnd], features: Features) -> None:
    # Most positions have the very notes of the one before, so each new set is written to all later rows.
    notes = None
    for row, (position, _) in enumerate(turn_ends):
        if position.notes is not notes:
            notes = position.notes
            features.notes[row:] = notes.numbers()
