"""The strategy `planner`, and the advice that it gives."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from simlib.core.game.game import Advice, game_of
from simlib.core.game.hooks import MAX_QUESTIONS
from simlib.core.game.luck import draw_key
from simlib.core.game.positions import AnyPosition
from simlib.core.game.strategy import Strategy
from simlib.core.planning import learning
from simlib.core.planning.lookahead import Lookahead, RatedMove, answer_to_stop
from simlib.core.planning.network import Network
from simlib.core.planning.stored import trained_network
from simlib.core.rules.contents import code_digest
from simlib.core.rules.rules import BaseRules

# Late in a game, the best few moves are searched again, two turns deep. The beam is the most moves that are
# searched again, and the margin is how far their worth may be behind the best.
_BEAM = 3
_MARGIN = 0.1
_MAX_FIRST_STEPS = 48  # If rolls and questions make the first search take more steps, a second is too slow.
_MOST_QUESTIONS = MAX_QUESTIONS - 10  # After so many running, a search could pass the limit on questions.


class Planner:
    """`planner`, with the network that it has trained for some rules. It takes that along to a worker."""

    def __init__(self, rules: BaseRules, network: Network) -> None:
        self._rules = rules
        self._network = network
        self._evaluator = game_of(rules).evaluator(rules)
        self.steps = 0  # The steps that its searches have played. They measure work alike on every machine.

    def __reduce__(self) -> tuple[object, ...]:
        return Planner, (self._rules, self._network)

    def __call__(self, position: AnyPosition, moves: Sequence[Any], rng: np.random.Generator) -> Any:
        if len(moves) == 1:
            return moves[0]
        key = draw_key(rng)
        answer = answer_to_stop(position, _MOST_QUESTIONS, key)
        if answer and answer in moves:
            return answer
        return self.rank_moves(position, moves, key)[0].move

    def rank_moves(
        self, position: AnyPosition, moves: Sequence[Any], key: int, beam: int = _BEAM
    ) -> list[RatedMove]:
        """Return the moves, best first. `key` decides the draws that are sampled, and who wins a tie."""
        lookahead = Lookahead(self._evaluator, self._network, key)
        first = key % len(moves)  # The moves are rotated, so that none wins every tie.
        ranking = lookahead.rank(position, (*moves[first:], *moves[:first]))

        contenders = _contenders(ranking, beam)
        if len(contenders) > 1 and lookahead.steps <= _MAX_FIRST_STEPS and self._evaluator.is_late(position):
            ranking[: len(contenders)] = lookahead.rank(position, contenders, turns=2)
        self.steps += lookahead.steps
        return ranking


def _contenders(ranking: list[RatedMove], beam: int) -> list[Any]:
    """Return the moves at the top of the ranking that are nearly as good as the first."""
    threshold = ranking[0].worth - _MARGIN
    moves = []
    for rated in ranking[:beam]:
        if rated.worth <= threshold:
            break
        moves.append(rated.move)
    return moves


def trained_planner(rules: BaseRules, thorough: bool = True) -> Planner:
    """Return `planner` for these rules, which it learns unless it has already. See `trained_network`."""
    return Planner(rules, trained_network(rules, thorough))


# The planner that `plan` used last, by its rules and the digest of their code. To look it up again with
# `trained_planner` would take longer than the move.
_latest: tuple[object, Planner] | None = None


def plan(position: AnyPosition, moves: Sequence[Any], rng: np.random.Generator) -> Any:
    """Plans for any typed rule. It looks ahead through the rule, and learns it from games against itself.

    Its first use under given rules takes about ten seconds.
    """
    global _latest
    rules_and_code = (position.rules, code_digest(position.rules.house))
    if _latest is None or _latest[0] != rules_and_code:
        _latest = (rules_and_code, trained_planner(position.rules, thorough=False))
    _, player = _latest
    return player(position, moves, rng)


planner = Strategy("planner", plan, learn=trained_planner)


def advise(position: AnyPosition, rules: BaseRules) -> list[Advice]:
    """Return each move's chance of winning, best first, if `planner`s play on in every seat.

    `rules` are the position's own, but may have another score to win.
    """
    player = trained_planner(rules, thorough=False)
    advice = []
    for rated in player.rank_moves(position, position.moves, learning.SEED, beam=len(position.moves)):
        # The rounding makes equal chances compare as equal, so they stay in the order of their tie-breaks.
        chance = min(round(rated.chances[position.seat], 9), 1.0)
        advice.append(Advice(rated.move, chance, False))
    return sorted(advice, key=lambda hint: -hint.chance)
