"""Training games that are kept with a network, to find out later whether the rules still play that way."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from simlib.core.game.game import game_of
from simlib.core.game.luck import Luck
from simlib.core.game.positions import AnyPosition
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts


class TrainingGame(NamedTuple):
    """All that it takes to play a training game again, and to compare it."""

    seating: int  # The index of its rules, among those that share one network.
    key: int  # It decides the deal and the dice.
    moves: list[int]  # Each move's index among the legal moves.
    digest: str  # The result of `positions_digest`.

    def repeats(self, seatings: Sequence[BaseRules]) -> bool:
        """Play its moves again, and return whether they lead through the same positions."""
        rules = seatings[self.seating]
        luck = Luck(self.key)
        with interrupts.allow():
            positions = [game_of(rules).opening(rules, None, luck)]
            for index in self.moves:
                position = positions[-1]
                if position.over or index >= len(position.moves):
                    return False
                positions.append(position.step_with_luck(position.moves[index], luck).after)
            return positions_digest(positions) == self.digest


def positions_digest(positions: Sequence[AnyPosition]) -> str:
    """Return a digest of each position, of who is to choose in it, and of how many moves there are."""
    seen = [(each.packed, each.notes, each.seat, len(each.moves)) for each in positions]
    return hashlib.sha256(repr(seen).encode()).hexdigest()[:16]
