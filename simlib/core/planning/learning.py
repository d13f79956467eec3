"""How `planner` learns a rule: by self-play, with temporal differences.

Training goes in rounds. Each plays some games, and then trains the network on samples from recent ones. The
result depends on the rules alone, so the same rules always give the same network.
"""

import os
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from simlib.core.game.game import game_of
from simlib.core.game.luck import Luck, draw_key
from simlib.core.game.positions import AnyPosition
from simlib.core.planning.evaluator import Evaluator, TurnEnd
from simlib.core.planning.lookahead import Lookahead
from simlib.core.planning.network import NOT_OVER, Features, Floats, Network
from simlib.core.planning.replays import TrainingGame, positions_digest
from simlib.core.rules.purity import not_repeatable_error
from simlib.core.system import interrupts
from simlib.core.system.progress import progress

# The number of steps that training plays in all, those of its searches included. It is a count and not a
# time, so that every machine learns the same. The tests set a smaller one.
STEPS = int(os.environ.get("SIMLIB_PLANNER_STEPS") or 2_000_000)
# Training draws its dice from a generator with this seed, so it has seen no game that a user's seed deals.
SEED = 2**62 + 2

_ROUNDS = 100
_SEARCH_BUDGET = 48  # The look-ahead's budget for each move.
_EXPLORATION = 0.05  # The share of moves that are picked at random, to find out what those are worth.
_MAX_TURNS = 600  # A longer game is broken off, and counts as what the network says of its last position.
_STORED_GAMES_PER_ROUND = 3  # So many games are kept with the network, to check it by later.

_TD_LAMBDA = 0.7
_BUFFER_SHARE = 1 / 30  # The replay buffer's capacity over STEPS. It holds about the later half of the games.
_USES_PER_SAMPLE = 8  # How often a sample is trained on, on average.
_LEARNING_RATE = 0.003  # It falls from this almost to 0.
_WEIGHT_DECAY = 5e-4  # This L2 penalty pulls the network towards making no correction.
_NEW_ALLIANCE = 0.25  # A greater change in how often two seats win together makes the old samples useless.

_WinnerCounts = Counter[tuple[int, ...]]  # How many games each set of seats has won.


class TrainedNetwork(NamedTuple):
    """A network, with some of the games that it learnt from."""

    network: Network
    games: list[TrainingGame]


def learn(evaluators: list[Evaluator[Any]]) -> TrainedNetwork:
    """Train one network for all seatings. Each has an evaluator here, and the games take them in turn."""
    trainer = _Trainer(evaluators)
    with progress("Learning the rules", _ROUNDS, "rounds") as report:
        for rounds_done in range(_ROUNDS):
            new_samples = 0
            while trainer.steps < STEPS * (rounds_done + 1) // _ROUNDS:
                new_samples += trainer.play_game(games_to_store=_STORED_GAMES_PER_ROUND * (rounds_done + 1))
                report(0)

            if trainer.update_allies() > _NEW_ALLIANCE:
                # The stored targets treat allies as rivals. Later targets would inherit that for ever.
                trainer.buffer.clear()
                new_samples = 0
            learning_rate = _LEARNING_RATE * (1.02 - rounds_done / _ROUNDS)
            trainer.train(_USES_PER_SAMPLE * new_samples, learning_rate)
            report(1)
    return TrainedNetwork(trainer.network, trainer.stored_games)


class _Trainer:
    """The state of a run of training."""

    def __init__(self, evaluators: list[Evaluator[Any]]) -> None:
        self._evaluators = evaluators
        self._seatings = [evaluator.rules for evaluator in evaluators]
        self._rng = np.random.default_rng(SEED)
        self.network = Network.untrained(self._seatings[0], evaluators[0].inputs_per_seat, self._rng)
        self._moments = np.zeros((2, *self.network.weights.shape), np.float32)
        self._winner_counts: _WinnerCounts = Counter()
        self.buffer = _ReplayBuffer(evaluators[0])
        self.stored_games: list[TrainingGame] = []
        self.steps = 0

    def play_game(self, games_to_store: int) -> int:
        """Play a game, and return the number of samples that it adds to the buffer.

        The game is stored too, unless there are `games_to_store` already.
        """
        seating = self._winner_counts.total() % len(self._seatings)
        game = _SelfPlayGame(self._evaluators[seating], self.network, self._rng)
        with interrupts.allow():
            last_position = game.play()

        if len(self.stored_games) < games_to_store:
            record = game.record(seating)
            if not record.repeats(self._seatings):
                raise not_repeatable_error(self._seatings[0].house)
            self.stored_games.append(record)

        self.steps += game.steps + 1  # Even a game that is over at once must bring training nearer its end.
        self._winner_counts[last_position.winners] += 1
        return self.buffer.add(*game.samples())

    def update_allies(self) -> float:
        """Tell the network who has won together so far, and return the greatest change in that."""
        allies = _estimate_allies(self._winner_counts, len(self.network.allies))
        change = np.abs(allies - self.network.allies).max()
        self.network.allies[:] = allies
        return change

    def train(self, sample_count: int, learning_rate: float) -> None:
        """Train the network on so many samples, drawn from the buffer at random."""
        buffer = self.buffer
        rows = self._rng.integers(max(len(buffer), 1), size=sample_count)
        self.network.train(buffer.features, buffer.targets, rows, self._moments, learning_rate, _WEIGHT_DECAY)


def _estimate_allies(winner_counts: _WinnerCounts, seats: int) -> Floats:
    """Return `Network.allies`: the share of each seat's wins in which each other seat won too."""
    # Each seat starts with a sliver of a win by itself, so that one that never wins has no allies.
    together = np.eye(seats) * 1e-3
    for winners, games in winner_counts.items():
        together[np.ix_(winners, winners)] += games / max(len(winners), 1)
    return (together / together.diagonal()).astype(np.float32)


class _SelfPlayGame:
    """One game in which the look-ahead plays every seat."""

    def __init__(self, evaluator: Evaluator[Any], network: Network, rng: np.random.Generator) -> None:
        self._evaluator = evaluator
        self._network = network
        self._rng = rng
        self._luck = Luck.from_generator(rng)
        self._positions: list[AnyPosition] = []
        self._moves: list[int] = []  # Each move's index among the legal moves.
        self._turn_ends: list[TurnEnd] = []
        # For each end of a turn, this has the seats' chances as the next look-ahead found them.
        self._searched_chances: list[list[float]] = []
        self.steps = 0

    def play(self) -> AnyPosition:
        """Play the game, and return its last position."""
        rules = self._evaluator.rules
        position = game_of(rules).opening(rules, None, self._luck)
        self._positions.append(position)
        # Under a rule that asks hundreds of questions, a few turns can use up all the steps.
        while not position.over and len(self._searched_chances) < _MAX_TURNS and self.steps < STEPS:
            index = self._choose_move(position)
            step = position.step_with_luck(position.moves[index], self._luck)
            position = step.after
            self._moves.append(index)
            self._positions.append(position)
            if turn := step.whole:
                self._turn_ends.append((turn.after, turn.before))

        if self._lacks_latest_chances():
            last_turn_end, _ = self._turn_ends[-1]
            if not last_turn_end.over:  # A rule's `before_move` has ended the game, so the result is known.
                self._searched_chances.append([seat in position.winners for seat in range(rules.seats)])
        return position

    def _choose_move(self, position: AnyPosition) -> int:
        """Search the position, keep the chances that it has, and return the index of the move to play."""
        moves = position.moves
        lookahead = Lookahead(self._evaluator, self._network, draw_key(self._rng), _SEARCH_BUDGET)
        best = lookahead.rank(position, moves)[0]
        self.steps += lookahead.steps
        if self._lacks_latest_chances():
            self._searched_chances.append(best.chances)
        if self._rng.random() < _EXPLORATION:
            return int(self._rng.integers(len(moves)))
        return moves.index(best.move)

    def _lacks_latest_chances(self) -> bool:
        """Return whether a turn has ended since the last look-ahead."""
        return len(self._searched_chances) < len(self._turn_ends)

    def record(self, seating: int) -> TrainingGame:
        return TrainingGame(seating, self._luck.key, self._moves, positions_digest(self._positions))

    def samples(self) -> tuple[Features, Floats]:
        """Return the features of the ends of its turns, and the chances that the network should give them.

        These targets are TD(lambda). A turn's error is the gap between the look-ahead and the network at one
        and the same position, so later dice add no noise to it.
        """
        turns = len(self._searched_chances)
        if not turns:
            return self._evaluator.blank_features(0), np.zeros((0, self._evaluator.rules.seats), np.float32)
        features = self._evaluator.features_of(self._turn_ends[:turns])
        predictions = self._network.chances(features)
        targets = np.array(self._searched_chances, np.float32)
        for turn in reversed(range(turns - 1)):
            targets[turn] += _TD_LAMBDA * (targets[turn + 1] - predictions[turn + 1])
        return features, targets.clip(0, 1)


class _ReplayBuffer:
    """The latest training samples. Once it is full, each new one takes the place of the oldest."""

    def __init__(self, evaluator: Evaluator[Any]) -> None:
        self._capacity = max(int(_BUFFER_SHARE * STEPS), _MAX_TURNS)
        self._added = 0
        self.features = evaluator.blank_features(self._capacity)
        self.targets = np.zeros((self._capacity, evaluator.rules.seats), np.float32)

    def __len__(self) -> int:
        return min(self._added, self._capacity)

    def clear(self) -> None:
        self._added = 0

    def add(self, features: Features, targets: Floats) -> int:
        """Add the samples in which the game is not over, and return their number."""
        is_open = features.winners == NOT_OVER
        rows = (self._added + np.arange(is_open.sum())) % self._capacity
        for field in Features._fields:
            getattr(self.features, field)[rows] = getattr(features, field)[is_open]
        self.targets[rows] = targets[is_open]
        self._added += len(rows)
        return len(rows)
