"""The chance outcomes of a move: all that it may lead to, each with its probability.

The step makes its draws one after another, and a rule may add draws that depend on the earlier ones. So the
draws form a tree, which is found by playing the step once for each branch.
"""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from simlib.core.game.luck import BY_KEY, Luck
from simlib.core.game.positions import AnyPosition
from simlib.core.game.step import step
from simlib.core.game.turns import AnyTurn

_SAMPLE_OFFSETS = 1_009  # The key picks one of so many offsets for evenly spaced samples.


def chance_outcomes(
    position: AnyPosition,
    move: Any,
    key: int,
    budget: int,
    game_draw_budget: int | None = None,
    to_next_move: bool = False,
) -> Iterator[tuple[AnyTurn, float, int]]:
    """Yield up to `budget` steps, each with its probability and its share of the budget.

    A draw that has more outcomes than the budget allows is sampled, by `key`. `game_draw_budget` is a further
    limit for each of the game's own draws. Unless `to_next_move`, the steps stop at the end of the turn.
    """
    untried = [_Branch(key, game_draw_budget or budget, (), 1.0, budget)]
    while untried:
        branch = untried.pop()
        turn = step(position, move, branch, to_next_move)
        untried += branch.alternatives
        yield turn, branch.probability, branch.budget


class _Branch(Luck):
    """Luck under which the first draws have given outcomes.

    At each further draw it takes the first outcome, and lists the branches for the others as `alternatives`.
    """

    __slots__ = (
        "_draws_met",
        "_game_draw_budget",
        "_outcomes",
        "alternatives",
        "budget",
        "fixes_outcomes",
        "probability",
    )

    def __init__(
        self, key: int, game_draw_budget: int, outcomes: tuple[int, ...], probability: float, budget: int
    ) -> None:
        self.key = key
        self.is_dealt = False
        self.fixes_outcomes = game_draw_budget > 1
        self._game_draw_budget = game_draw_budget
        self._outcomes = outcomes
        self._draws_met = 0
        self.probability = probability
        self.budget = budget  # The number of branches into which this one may still be split.
        self.alternatives: Sequence[_Branch] = ()

    def fixed_outcome(self, probabilities: Sequence[float]) -> int:
        if self._draws_met == len(self._outcomes):
            self._split(probabilities, min(self.budget, self._game_draw_budget))
        self._draws_met += 1
        return self._outcomes[self._draws_met - 1]

    def roll(self, stream: int, turn: int, number: int, faces: Sequence[object]) -> int:
        if self._draws_met == len(self._outcomes):
            self._split(_probabilities_of(faces), self.budget)
        face = self._outcomes[self._draws_met]
        self._draws_met += 1
        return super().roll(stream, turn, number, faces) if face == BY_KEY else face

    def _split(self, probabilities: Sequence[float], most: int) -> None:
        """Meet a new draw, and share the budget among up to `most` of its outcomes."""
        (first, first_probability), *others = _outcomes_to_try(probabilities, most, self.key)
        self.budget //= 1 + len(others)
        new_branches = [
            _Branch(
                self.key,
                self._game_draw_budget,
                (*self._outcomes, outcome),
                self.probability * probability,
                self.budget,
            )
            for outcome, probability in others
        ]
        self.alternatives = [*self.alternatives, *new_branches]
        self._outcomes += (first,)
        self.probability *= first_probability


def _outcomes_to_try(probabilities: Sequence[float], most: int, key: int) -> list[tuple[int, float]]:
    """Return each outcome with its probability or, if there are too many, a systematic sample of them."""
    possible = [(outcome, probability) for outcome, probability in enumerate(probabilities) if probability]
    if len(possible) <= most:
        return possible
    if most == 1:
        return [(BY_KEY, 1.0)]  # There is no budget to branch, so the draw falls as it usually would.
    cumulative = list(accumulate(probabilities))[:-1]
    offset = key % _SAMPLE_OFFSETS / _SAMPLE_OFFSETS
    return [(bisect(cumulative, (i + offset) / most), 1 / most) for i in range(most)]


def _probabilities_of(faces: Sequence[object]) -> list[float]:
    """Return each face's probability. A number or a word that is on several faces counts as the first."""
    probabilities = [0.0] * len(faces)
    first_index: dict[object, int] = {}
    for i, face in enumerate(faces):
        index = first_index.setdefault(face, i) if type(face) in (int, str) else i
        probabilities[index] += 1 / len(faces)
    return probabilities
