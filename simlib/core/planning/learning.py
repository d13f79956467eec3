"""Learning a rule by self-play, with temporal differences. It depends on the rules alone, so it repeats."""

import os
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from simlib.core.game.game import game_of
from simlib.core.game.luck import Luck, draw_key
from simlib.core.game.positions import AnyPosition
from simlib.core.planning.judges import Judge
from simlib.core.planning.lookahead import Lookahead
from simlib.core.planning.network import NOT_OVER, Described, Floats, Network
from simlib.core.planning.replays import TrainingGame, positions_digest
from simlib.core.rules.purity import not_repeatable
from simlib.core.system import interrupts
from simlib.core.system.progress import progress

# The steps that it tries in all. A count and not a time, so that every machine learns the same.
STEPS = int(os.environ.get("SIMLIB_PLANNER_STEPS") or 2_000_000)  # The tests set fewer.
SEED = 2**62 + 2  # Its dice come from a generator, so no seed's game is among those that it has seen.

_ROUNDS = 100  # Each plays some games, and then trains on recent ones.
_ROOM = 48
_LAMBDA = 0.7
_SLIPS = 0.05  # Of its moves are any move, to find out what those are worth.
_LONGEST = 600  # Turns. A longer game is left there, at what the network says of it.
_MEMORY = 1 / 30  # Turns, for each of its steps. That is about the later half of its games.
_REPEATS = 8  # How often a turn is trained on, on average.
_NEW_ALLIES = 0.25  # A change of so much in how often two seats win together.
_RATE = 0.003
_DECAY = 5e-4  # An L2 penalty, which pulls the correction towards none.
_KEPT_A_ROUND = 3  # So many of each round's games are kept with the network.


class Trained(NamedTuple):
    """A network, with some of the games that it learnt from."""

    network: Network
    games: list[TrainingGame]


def learn(kin: list[Judge[Any]]) -> Trained:
    """Games go round the judges, each with its own rules."""
    rng = np.random.default_rng(SEED)
    network = Network.untaught(kin[0].rules, kin[0].inputs, rng)
    memory, moments = _Memory(kin[0]), np.zeros((2, *network.weights.shape), np.float32)
    endings: Counter[tuple[int, ...]] = Counter()
    steps = 0
    kept: list[TrainingGame] = []
    with progress("Learning the rules", _ROUNDS, "rounds") as report:
        for done in range(_ROUNDS):
            new = 0
            while steps < STEPS * (done + 1) // _ROUNDS:
                seating = endings.total() % len(kin)
                game = _Game(kin[seating], network, rng)
                with interrupts.allowed():
                    last = game.play()
                if len(kept) < _KEPT_A_ROUND * (done + 1):
                    kept.append(game.record(seating))
                    if not kept[-1].repeats([judge.rules for judge in kin]):
                        raise not_repeatable(kin[0].rules.house)
                new += memory.add(*game.lessons())
                steps, endings[last.winners] = steps + game.steps + 1, endings[last.winners] + 1
                report(0)
            allies = _allies(endings, len(network.allies))
            if np.abs(allies - network.allies).max() > _NEW_ALLIES:
                memory.size = new = 0  # These lessons took allies for rivals, and would echo for ever.
            network.allies[:] = allies
            picks = rng.integers(min(max(memory.size, 1), memory.room), size=_REPEATS * new)
            rate = _RATE * (1.02 - done / _ROUNDS)
            network.train(memory.described, memory.targets, picks, moments, rate, _DECAY)
            report(1)
    return Trained(network, kept)


def _allies(endings: Counter[tuple[int, ...]], seats: int) -> Floats:
    """[seat, other]: how often a seat won in the games that the other won. Each counts one game alone too."""
    together = np.eye(seats) * 1e-3
    for winners, games in endings.items():
        together[np.ix_(winners, winners)] += games / max(len(winners), 1)
    return (together / together.diagonal()).astype(np.float32)


class _Game:
    def __init__(self, judge: Judge[Any], network: Network, rng: np.random.Generator) -> None:
        self._judge, self._network, self._rng = judge, network, rng
        self._ends: list[tuple[AnyPosition, AnyPosition]] = []  # Of each turn,
        self._said: list[list[float]] = []  # and the chances that the next look-ahead gave.
        self._luck = Luck.from_generator(rng)
        self._positions: list[AnyPosition] = []
        self._moves: list[int] = []  # Each move's index among the legal moves.
        self.steps = 0

    def play(self) -> AnyPosition:
        rules, rng, luck = self._judge.rules, self._rng, self._luck
        position = game_of(rules).opening(rules, None, luck)
        self._positions.append(position)
        # Under a rule that asks hundreds of questions, a few turns can use up all the steps.
        while not position.over and len(self._said) < _LONGEST and self.steps < STEPS:
            ahead, moves = Lookahead(self._judge, self._network, draw_key(rng), _ROOM), position.moves
            best = ahead.rank(position, moves)[0]
            self.steps += ahead.steps
            if len(self._said) < len(self._ends):
                self._said.append(best.chances)
            index = int(rng.integers(len(moves))) if rng.random() < _SLIPS else moves.index(best.move)
            step = position.step_with_luck(moves[index], luck)
            self._moves.append(index)
            self._positions.append(step.after)
            if turn := step.whole:
                self._ends.append((turn.after, turn.before))
            position = step.after
        if len(self._said) < len(self._ends) and not self._ends[-1][0].over:  # `before_move` has ended it.
            self._said.append([seat in position.winners for seat in range(rules.seats)])
        return position

    def record(self, seating: int) -> TrainingGame:
        return TrainingGame(seating, self._luck.key, self._moves, positions_digest(self._positions))

    def lessons(self) -> tuple[Described, Floats]:
        """TD(lambda) on the gaps between the look-ahead and the network, to which later dice add no noise."""
        if not self._said:
            return self._judge.blank(0), np.zeros((0, self._judge.rules.seats), np.float32)
        described = self._judge.describe(self._ends[: len(self._said)])
        own, targets = self._network.chances(described), np.array(self._said, np.float32)
        for turn in reversed(range(len(targets) - 1)):
            targets[turn] += _LAMBDA * (targets[turn + 1] - own[turn + 1])
        return described, targets.clip(0, 1)


class _Memory:
    """The latest lessons."""

    def __init__(self, judge: Judge[Any]) -> None:
        self.size, self.room = 0, max(int(_MEMORY * STEPS), _LONGEST)
        self.described = judge.blank(self.room)
        self.targets = np.zeros_like(self.described.asides)

    def add(self, described: Described, targets: Floats) -> int:
        is_open = described.winners == NOT_OVER
        rows = (self.size + np.arange(is_open.sum())) % self.room
        for part in Described._fields:
            getattr(self.described, part)[rows] = getattr(described, part)[is_open]
        self.targets[rows] = targets[is_open]
        self.size += len(rows)
        return len(rows)
