"""The strategy itself, and what it has learnt under each set of rules."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from simlib.core.game.game import Advice, game_of
from simlib.core.game.luck import Luck, key_from
from simlib.core.game.positions import AnyRuled
from simlib.core.game.strategy import Strategy
from simlib.core.planning import learning
from simlib.core.planning.judges import Judge
from simlib.core.planning.lookahead import Lookahead, Rated
from simlib.core.planning.network import Network
from simlib.core.rules.fingerprints import fingerprint
from simlib.core.rules.purity import not_repeatable
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.core.system.cache import Entry

_BEAM, _MARGIN = 3, 0.1  # Late in a game so many moves get a second look, if their worth is so near the best.
_CHEAP = 48  # Steps. If rolls and questions make the first look take more, a second is too slow.
_PROBES, _PROBE_STEPS = 8, 150
_KEPT = 64

_lessons: dict[str, Network] = {}


class Planner:
    """`planner`, once it has learnt some rules. It travels to a worker with all that it knows."""

    def __init__(self, rules: BaseRules, network: Network) -> None:
        self._rules, self._network, self._judge = rules, network, _judge_of(rules)(rules)
        self.steps = 0  # That it has tried, which measures its work alike on every machine.

    def __reduce__(self) -> tuple[object, ...]:
        return Planner, (self._rules, self._network)

    def __call__(self, position: AnyRuled, moves: Sequence[Any], rng: np.random.Generator) -> Any:
        return moves[0] if len(moves) == 1 else self.ranked(position, moves, key_from(rng))[0].move

    def ranked(self, position: AnyRuled, moves: Sequence[Any], key: int, beam: int = _BEAM) -> list[Rated]:
        ahead = Lookahead(self._judge, self._network, key)
        first = key % len(moves)  # So that no move wins every tie.
        ranked = _best_first(ahead.rated(position, (*moves[first:], *moves[:first])))
        near = [each.move for each in ranked[:beam] if each.worth > ranked[0].worth - _MARGIN]
        if len(near) > 1 and ahead.steps <= _CHEAP and self._judge.is_late(position):
            ranked[: len(near)] = _best_first(ahead.rated(position, near, turns=2))
        self.steps += ahead.steps
        return ranked


def _best_first(rated: list[Rated]) -> list[Rated]:
    return sorted(rated, key=lambda each: -each.worth)


def _judge_of(rules: BaseRules) -> type[Judge[Any]]:
    return game_of(rules).judge


def lesson_key(rules: BaseRules) -> str:
    """All that decides what it learns."""
    first = _judge_of(rules).kin(rules)[0]
    return repr(
        [learning.STEPS, learning.SEED, first.built_in().to_dict(), fingerprint(rules.house), _probed(first)]
    )


def taught(rules: BaseRules) -> Planner:
    """It learns these rules, unless it has already."""
    with interrupts.deferred():
        if (key := lesson_key(rules)) not in _lessons:
            if len(_lessons) >= _KEPT:
                del _lessons[next(iter(_lessons))]
            entry = Entry("solved", ("core", game_of(rules).name), ["planner", key])
            _lessons[key] = _stored_or_learnt(entry, _judge_of(rules).kin(rules))
        return Planner(rules, _lessons[key])


def _stored_or_learnt(entry: Entry, kin: list[BaseRules]) -> Network:
    def learnt() -> np.ndarray:
        weights, allies, _ = learning.learn([_judge_of(each)(each) for each in kin])
        return np.append(weights, allies).view(np.uint8)

    numbers = entry.read_or(learnt).view(np.float32)
    network = Network.untaught(kin[0], _judge_of(kin[0])(kin[0]).inputs, np.random.default_rng(0))
    network.weights.flat[:], network.allies.flat[:] = np.split(numbers, [network.weights.size])
    return network


def _probed(rules: BaseRules) -> str:
    """A digest of a few games, which notices a change that the rules' code does not show, as in a file."""
    if not rules.house:
        return ""
    with interrupts.allowed():
        first, second = ([_probe(rules, game) for game in range(_PROBES)] for _ in range(2))
    for game in range(_PROBES):
        if first[game] != second[game]:
            raise not_repeatable(rules.house, game)
    return hashlib.sha256(repr(first).encode()).hexdigest()


def _probe(rules: BaseRules, game: int) -> list[object]:
    luck, seen = Luck(game), list[object]()
    position = game_of(rules).opening(rules, None, luck)
    while not position.over and len(seen) < _PROBE_STEPS:
        position = position._step(position.moves[len(seen) % len(position.moves)], luck).after
        seen.append((position._frame, position.notes, len(position.moves)))
    return seen


def plan(position: AnyRuled, moves: Sequence[Any], rng: np.random.Generator) -> Any:
    """Plans for any typed rule. It looks ahead through the rule, and learns it from games against itself.

    Its first use under given rules takes up to a minute.
    """
    global _latest
    code = fingerprint(position.rules.house)
    if not _latest or _latest[0] != (position.rules, code):  # `taught` would take longer than the move.
        _latest = (position.rules, code), taught(position.rules)
    return _latest[1](position, moves, rng)


_latest: tuple[object, Planner] | None = None

planner = Strategy("planner", plan, learn=taught)


def advise(position: AnyRuled, rules: BaseRules) -> list[Advice]:
    """Each move's chance of winning, if `planner`s play on in every seat.

    `rules` are the position's own, but may have another score to win.
    """
    ranked = taught(rules).ranked(position, position.moves, learning.SEED, len(position.moves))
    chances = np.minimum.accumulate([each.chances[position.seat] for each in ranked]).clip(0, 1)
    return [Advice(each.move, float(chance), False) for each, chance in zip(ranked, chances, strict=True)]
