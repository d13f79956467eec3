"""How `planner` learns a rule: by self-play, with temporal differences.

Training goes in rounds. Each takes in some games, and then trains the network on samples from recent ones.
The games are played in jobs, on all cores. Each job has its own luck and the network as it was when the job
was queued, and results are taken in the order of the queue. So the same rules always give the same network,
whichever process plays which job.
"""

import os
from collections import Counter, deque
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from simlib.core.planning.evaluator import Evaluator
from simlib.core.planning.network import Features, Floats, Network
from simlib.core.planning.replays import TrainingGame
from simlib.core.planning.self_play import MAX_TURNS, Experience, SelfPlay
from simlib.core.rules.contents import code_digest
from simlib.core.rules.rules import BaseRules
from simlib.core.system.pool import QueuedJob, WorkQueue

# The number of steps that training plays in all, those of its searches included. It is a count and not a
# time, so that every machine learns the same. The tests set a smaller one.
STEPS = int(os.environ.get("SIMLIB_PLANNER_STEPS") or 700_000)
# Training draws its dice from generators with this seed, so it has seen no game that a user's seed deals.
SEED = 2**62 + 2

ROUNDS = 100
_MAX_JOBS = 300  # A job plays whole games until it has had its share of the steps. Its first game is stored.
_SHARE_AHEAD = 0.04  # The share of the steps that is queued ahead, and so played by an older network.
_FEWEST_JOBS_AHEAD = 4

# The replay buffer's capacity over STEPS. It holds about a fifth of the games, since older targets mislead.
_BUFFER_SHARE = 1 / 80
_USES_PER_SAMPLE = 6  # How often a sample is trained on, on average.
_LEARNING_RATE = 0.003  # It falls from this almost to 0.
# This L2 penalty pulls the network towards making no correction. It is divided by the number of seats, since
# each seat is one more example to learn from.
_WEIGHT_DECAY = 3e-3
_NEW_ALLIANCE = 0.25  # A greater change in how often two seats win together makes the old samples useless.

_WinnerCounts = Counter[tuple[int, ...]]  # How many games each set of seats has won.


class TrainedNetwork(NamedTuple):
    """A network, with some of the games that it learnt from."""

    network: Network
    games: list[TrainingGame]


def learn(seatings: list[BaseRules], report: Callable[[int], None]) -> TrainedNetwork:
    """Train one network for all these seatings, which the jobs take in turn. `report` counts the rounds."""
    self_play = SelfPlay(seatings, SEED, max_steps_a_game=STEPS)
    with WorkQueue(self_play, partial(code_digest, seatings[0].house)) as queue:
        trainer = _Trainer(self_play.evaluators[0], queue)
        for rounds_done in range(ROUNDS):
            new_samples = 0
            while trainer.steps < STEPS * (rounds_done + 1) // ROUNDS:
                new_samples += trainer.take_next_job(report)

            if trainer.update_allies() > _NEW_ALLIANCE:
                # The stored targets treat allies as rivals. Later targets would inherit that for ever.
                trainer.drop_experience()
                new_samples = 0
            learning_rate = _LEARNING_RATE * (1.02 - rounds_done / ROUNDS)
            trainer.train(_USES_PER_SAMPLE * new_samples, learning_rate)
            report(1)
    return TrainedNetwork(trainer.network, trainer.stored_games)


class _Trainer:
    """The state of a run of training."""

    def __init__(self, evaluator: Evaluator[Any], queue: WorkQueue[Experience]) -> None:
        self._queue = queue
        self._jobs: deque[QueuedJob[Experience]] = deque()
        self._rng = np.random.default_rng(SEED)
        self.network = Network.untrained(evaluator.rules, evaluator.inputs_per_seat, self._rng)
        self._moments = np.zeros((2, *self.network.weights.shape), np.float32)
        self._winner_counts: _WinnerCounts = Counter()
        self.buffer = _ReplayBuffer(evaluator)
        self.stored_games: list[TrainingGame] = []  # There is one for each job that has been taken.
        self.steps = 0

    def take_next_job(self, report_progress: Callable[[int], None]) -> int:
        """Take in the games of the oldest job, and return the number of samples that they add."""
        self._fill_queue()
        experience = self._jobs.popleft().result(report_progress)
        self.stored_games.append(experience.first_game)
        self.steps += experience.steps
        self._winner_counts.update(experience.winners)
        self.buffer.add(experience.features, experience.targets)
        return len(experience.targets)

    def _fill_queue(self) -> None:
        """Queue jobs for the next steps. How many steps a job takes is known from those before it."""
        jobs_taken = len(self.stored_games)
        jobs_ahead = max(int(_SHARE_AHEAD * STEPS * jobs_taken / max(self.steps, 1)), _FEWEST_JOBS_AHEAD)
        network = self.network.copy()
        while len(self._jobs) < jobs_ahead:
            number = jobs_taken + len(self._jobs)
            self._jobs.append(self._queue.add(number, network, 1 + STEPS // _MAX_JOBS))

    def drop_experience(self) -> None:
        """Forget the samples so far, and the jobs that were queued with the network as it was."""
        self.buffer.clear()
        while self._jobs:
            self._jobs.pop().cancel()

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
        weight_decay = _WEIGHT_DECAY / len(self.network.allies)
        self.network.train(buffer.features, buffer.targets, rows, self._moments, learning_rate, weight_decay)


def _estimate_allies(winner_counts: _WinnerCounts, seats: int) -> Floats:
    """Return `Network.allies`: the share of each seat's wins in which each other seat won too."""
    # Each seat starts with a sliver of a win by itself, so that one that never wins has no allies.
    together = np.eye(seats) * 1e-3
    for winners, games in winner_counts.items():
        together[np.ix_(winners, winners)] += games / max(len(winners), 1)
    return (together / together.diagonal()).astype(np.float32)


class _ReplayBuffer:
    """The latest training samples. Once it is full, each new one takes the place of the oldest."""

    def __init__(self, evaluator: Evaluator[Any]) -> None:
        self._capacity = max(int(_BUFFER_SHARE * STEPS), MAX_TURNS)
        self._added = 0
        self.features = evaluator.blank_features(self._capacity)
        self.targets = np.zeros((self._capacity, evaluator.rules.seats), np.float32)

    def __len__(self) -> int:
        return min(self._added, self._capacity)

    def clear(self) -> None:
        self._added = 0

    def add(self, features: Features, targets: Floats) -> None:
        rows = (self._added + np.arange(len(targets))) % self._capacity
        for field in Features._fields:
            getattr(self.features, field)[rows] = getattr(features, field)
        self.targets[rows] = targets
        self._added += len(rows)
