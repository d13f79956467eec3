"""What it takes to play typed rules at a table. Only playing them can show that."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from simlib.batch.playing import InGame
from simlib.core.game.game import game_of
from simlib.core.game.hooks import OpeningLuck, Roll
from simlib.core.game.luck import Luck
from simlib.core.game.positions import AnyPosition
from simlib.core.rules.rules import BaseRules

GAMES, SEED = 60, 0
BONUS = "bonus"
_MOST_STEPS = 600  # Of one game, which may never end.


class Needs:
    """What was seen in `GAMES` games of the game's baseline strategy."""

    def __init__(self, rules: BaseRules) -> None:
        self.dice = defaultdict[str, dict[tuple[str, ...], None]](
            dict
        )  # Each rule's, as their faces in words.
        self.notes = defaultdict[str, set[Any]](set)  # The values of each, and of the bonus.
        self.tokens = Counter[str]()  # The most marks of each label at one time.
        self.drops = 0  # The most that the players held between them.
        self.marks_vary = False  # Within a game.
        self.shares_wins = self.all_lose = False
        self._starts: list[AnyPosition] = []
        for number in range(GAMES if rules.house else 0):
            with InGame(number):
                self._play(rules, np.random.default_rng([SEED, number]))

    @cached_property
    def marks(self) -> dict[Any, str]:
        """Those that every game begins with, unless the pad there was taken out."""
        seen = {place: label for start in self._starts for place, label in start.marks.items()}
        return {
            place: seen[place]
            for place in sorted(seen, key=lambda place: (len(str(place)), str(place)))
            if all(
                start.marks.get(place) == seen[place] or place not in getattr(start, "pads", [place])
                for start in self._starts
            )
        }

    @property
    def starts_vary(self) -> bool:
        return any(start.marks.keys() - self.marks.keys() for start in self._starts)

    def _play(self, rules: BaseRules, rng: np.random.Generator) -> None:
        game = game_of(rules)
        player = game.strategies[game.baseline]
        luck = OpeningLuck(Luck.from_generator(rng), rules.house)
        position = game.opening(rules, None, luck)
        self._note_dice(position, luck.rolls)
        first = None
        for _ in range(_MOST_STEPS):
            marks = position.marks
            if first is None and not position.question:
                first = marks
                self._starts.append(position)
            self.marks_vary |= first not in (None, marks)
            self.tokens |= Counter(marks.values())
            self.drops = max(self.drops, sum(getattr(position, "drops", ())))
            self._note(position)
            if position.over:
                break
            move = (
                position.moves[rng.integers(len(position.moves))]
                if position.question
                else player(position, position.moves, rng)
            )
            turn = position.step(move, rng)
            self._note_dice(position, turn.rolls)
            position = turn.after
        self.shares_wins |= len(position.winners) > 1
        self.all_lose |= position.is_ended_by_rule

    def _note_dice(self, position: AnyPosition, rolls: Iterable[Roll]) -> None:
        for roll in rolls:
            self.dice[roll.rule][
                tuple(position.mechanics.describe_option(position, face) for face in roll.faces)
            ] = None

    def _note(self, position: AnyPosition) -> None:
        for name, value in position.notes.items():
            self.notes[name].add(value)
        if bonus := getattr(position, "bonus", 0):
            self.notes[BONUS] |= {0, bonus}
