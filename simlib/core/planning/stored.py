"""The networks that `planner` has trained, kept in memory and in the cache, and checked before each use.

A network is looked up by the rules and a digest of their code. No digest sees everything, such as a file that
a rule reads. So some training games are kept with the network and played again, and if any goes differently
the rules are learnt again.
"""

import json
import threading
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from simlib.core.game.game import game_of
from simlib.core.planning import learning
from simlib.core.planning.learning import TrainedNetwork
from simlib.core.planning.network import Network
from simlib.core.planning.replays import TrainingGame
from simlib.core.rules.contents import code_digest
from simlib.core.rules.rules import BaseRules
from simlib.core.system import interrupts
from simlib.core.system.cache import CacheEntry
from simlib.core.system.progress import progress

MAX_IN_MEMORY = 64
QUICK_REPLAYS = 12
LEARNING = "Learning the rules"  # The label of the progress of training.
_POLL_SECONDS = 0.05


@dataclass
class _Run:
    """A run of training that is under way. Other threads that want the same network wait for it."""

    rounds_done: int = 0
    has_ended: threading.Event = field(default_factory=threading.Event)


# Both go by the path of a network's entry in the cache.
_in_memory: dict[Path, TrainedNetwork] = {}
_runs: dict[Path, _Run] = {}


@interrupts.defer()
def trained_network(rules: BaseRules, thorough: bool) -> Network:
    """Return a network that was trained under these rules as they play now.

    All its stored games are played again when it is read from disk, and whenever the check is `thorough`.
    Otherwise only a few are, since a hint must come at once.
    """
    seatings = game_of(rules).evaluator.seatings(rules)
    code = code_digest(rules.house)
    path = _entry(seatings[0], code).path
    while not (trained := _find(seatings, code, thorough)):
        own_run = _Run()
        run = _runs.setdefault(path, own_run)
        if run is not own_run:
            _wait_for(run)  # It may be stopped before its end, so look again.
            continue
        try:
            return _learn(seatings, code, run).network
        finally:
            del _runs[path]
            run.has_ended.set()
    return trained.network


def _find(seatings: list[BaseRules], code: str, thorough: bool) -> TrainedNetwork | None:
    """Return a network from memory or the cache, if its games still go as they did."""
    for entry in (_entry(seatings[0], code), _entry(seatings[0], None)):
        is_quick = not thorough and entry.path in _in_memory
        if trained := _in_memory.get(entry.path) or _read(entry):
            games = trained.games[-QUICK_REPLAYS:] if is_quick else trained.games
            if not seatings[0].house or all(each.repeats(seatings) for each in games):
                _remember(entry, trained)
                return trained
    return None


def _learn(seatings: list[BaseRules], code: str, run: _Run) -> TrainedNetwork:
    """Train a network, and store it."""
    with progress(LEARNING, learning.ROUNDS, "rounds") as advance:

        def report(rounds: int) -> None:
            run.rounds_done += rounds
            advance(rounds)

        trained = learning.learn(seatings, report)
    # If training has changed the digest, the rule keeps a log or a counter, and no digest will ever match.
    # Its network is then stored without one, and only its games can show an edit.
    entry = _entry(seatings[0], code if code_digest(seatings[0].house) == code else None)
    _write(entry, trained)
    _remember(entry, trained)
    return trained


def _wait_for(run: _Run) -> None:
    """Show the progress of another thread's training, until that ends."""
    rounds_shown = 0
    with progress(LEARNING, learning.ROUNDS, "rounds") as advance:
        while not run.has_ended.wait(_POLL_SECONDS):
            new_rounds = run.rounds_done - rounds_shown
            rounds_shown += new_rounds
            advance(new_rounds)


def _entry(rules: BaseRules, code: str | None) -> CacheEntry:
    asked = ["planner", learning.STEPS, learning.SEED, rules.to_dict(), code]
    return CacheEntry("solved", ("core", game_of(rules).name), asked)


def _remember(entry: CacheEntry, trained: TrainedNetwork) -> None:
    _in_memory[entry.path] = trained
    if len(_in_memory) > MAX_IN_MEMORY:
        del _in_memory[next(iter(_in_memory))]


def _write(entry: CacheEntry, trained: TrainedNetwork) -> None:
    arrays = [(each.ravel().tolist(), each.dtype.name, each.shape) for each in trained.network]
    entry.write(np.frombuffer(json.dumps([arrays, trained.games]).encode(), np.uint8))


def _read(entry: CacheEntry) -> TrainedNetwork | None:
    if (content := entry.read()) is None:
        return None
    arrays, games = json.loads(content.tobytes())
    network = Network(*(np.array(values, dtype).reshape(shape) for values, dtype, shape in arrays))
    return TrainedNetwork(network, [TrainingGame(*each) for each in games])
