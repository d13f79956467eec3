"""The strategy itself, and what it has learnt under each set of rules."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import numpy as np

from simlib.core.game.game import Advice, game_of
from simlib.core.game.luck import draw_key
from simlib.core.game.positions import AnyPosition
from simlib.core.game.strategy import Strategy
from simlib.core.planning import learning
from simlib.core.planning.lookahead import Lookahead, RatedMove
from simlib.core.planning.network import Network
from simlib.core.planning.stored import trained_network
from simlib.core.rules.contents import code_digest
from simlib.core.rules.rules import BaseRules

_BEAM, _MARGIN = 3, 0.1  # Late in a game so many moves get a second look, if their worth is so near the best.
_CHEAP = 48  # Steps. If rolls and questions make the first look take more, a second is too slow.


class Planner:
    """`planner`, once it has learnt some rules. It travels to a worker with all that it knows."""

    def __init__(self, rules: BaseRules, network: Network) -> None:
        self._rules, self._network, self._judge = rules, network, game_of(rules).judge(rules)
        self.steps = 0  # That it has tried, which measures its work alike on every machine.

    def __reduce__(self) -> tuple[object, ...]:
        return Planner, (self._rules, self._network)

    def __call__(self, position: AnyPosition, moves: Sequence[Any], rng: np.random.Generator) -> Any:
        return moves[0] if len(moves) == 1 else self.ranked(position, moves, draw_key(rng))[0].move

    def ranked(
        self, position: AnyPosition, moves: Sequence[Any], key: int, beam: int = _BEAM
    ) -> list[RatedMove]:
        ahead = Lookahead(self._judge, self._network, key)
        first = key % len(moves)  # So that no move wins every tie.
        ranked = ahead.rank(position, (*moves[first:], *moves[:first]))
        least = ranked[0].worth - _MARGIN
        near = [each.move for each in takewhile(lambda each: each.worth > least, ranked[:beam])]
        if len(near) > 1 and ahead.steps <= _CHEAP and self._judge.is_late(position):
            ranked[: len(near)] = ahead.rank(position, near, turns=2)
        self.steps += ahead.steps
        return ranked


def taught(rules: BaseRules, thorough: bool = True) -> Planner:
    """Return `planner` for these rules, which it learns unless it has already. See `trained_network`."""
    return Planner(rules, trained_network(rules, thorough))


def plan(position: AnyPosition, moves: Sequence[Any], rng: np.random.Generator) -> Any:
    """Plans for any typed rule. It looks ahead through the rule, and learns it from games against itself.

    Its first use under given rules takes up to a minute.
    """
    global _latest
    code = code_digest(position.rules.house)
    if not _latest or _latest[0] != (position.rules, code):  # `taught` would take longer than the move.
        _latest = (position.rules, code), taught(position.rules, thorough=False)
    return _latest[1](position, moves, rng)


_latest: tuple[object, Planner] | None = None

planner = Strategy("planner", plan, learn=taught)


def advise(position: AnyPosition, rules: BaseRules) -> list[Advice]:
    """Each move's chance of winning, if `planner`s play on in every seat.

    `rules` are the position's own, but may have another score to win.
    """
    player = taught(rules, thorough=False)
    ranked = player.ranked(position, position.moves, learning.SEED, len(position.moves))
    # The rounding leaves chances that are equal in the order of their tie-breaks.
    advice = [Advice(each.move, min(round(each.chances[position.seat], 9), 1.0), False) for each in ranked]
    return sorted(advice, key=lambda each: -each.chance)
