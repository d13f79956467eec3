"""Optuna's way through a space that is too large to try whole. It calls each proposal a trial."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Generic

import optuna

from simlib.core.rules.rules import RulesT
from simlib.core.system.progress import progress
from simlib.design.space import Picks, SearchSpace

# So many designs are proposed at once. The number is fixed, so that an executor changes no result.
_TRIALS_A_ROUND = 8
_LOSS_IF_INVALID = 1e3


def optimise(
    space: SearchSpace[RulesT],
    losses_of: Callable[[Sequence[RulesT]], list[float]],
    trial_count: int,
    seed: int,
) -> None:
    """Propose designs round by round, and pass the valid ones to `losses_of`, which keeps the results."""
    proposer = _Proposer(space, seed)
    with _quiet_optuna():
        study = optuna.create_study(sampler=_new_sampler(trial_count, seed))
        with progress("Searching", trial_count, "designs") as advance:
            for trials_done in range(0, trial_count, _TRIALS_A_ROUND):
                round_size = min(_TRIALS_A_ROUND, trial_count - trials_done)
                trials = [study.ask() for _ in range(round_size)]
                designs = [space.build_design(proposer.propose(trial)) for trial in trials]
                valid_designs = [design for design in designs if design is not None]
                loss_of = dict(zip(valid_designs, losses_of(valid_designs), strict=True))
                for trial, design in zip(trials, designs, strict=True):
                    study.tell(trial, _LOSS_IF_INVALID if design is None else loss_of[design])
                advance(round_size)


def _new_sampler(trial_count: int, seed: int) -> optuna.samplers.TPESampler:
    """Return a sampler with its settings spelt out, since the defaults have changed between versions."""
    return optuna.samplers.TPESampler(
        seed=seed % 2**32,
        n_startup_trials=trial_count // 4,
        n_ei_candidates=24,
        multivariate=True,
        constant_liar=True,
    )


@contextmanager
def _quiet_optuna() -> Iterator[None]:
    """Keep Optuna from logging every trial until the block ends."""
    usual_verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(usual_verbosity)


class _Proposer(Generic[RulesT]):
    """It turns Optuna's suggestions into picks."""

    def __init__(self, space: SearchSpace[RulesT], seed: int) -> None:
        self._space = space
        self._rng = random.Random(seed)
        self._indices_to_try = {name: space.indices_to_try(name) for name in space.grid}

    def propose(self, trial: optuna.Trial) -> Picks:
        """Return a trial's picks. If it would change too much, some of its changes are dropped at random."""
        picks = {}
        for name in self._space.grid:
            index = self._suggest_index(trial, name)
            if index in self._indices_to_try[name]:
                picks[name] = index

        optional_names = [name for name in picks if name not in self._space.always]
        surplus = max(len(optional_names) - self._space.max_changes, 0)
        for name in self._rng.sample(optional_names, surplus):
            del picks[name]
        return picks

    def _suggest_index(self, trial: optuna.Trial, name: str) -> int:
        """Ask for the index of a value. Any index outside `indices_to_try` leaves the parameter alone."""
        values = self._space.grid[name]
        choice_count = len(values)
        changes_with_every_value = len(self._indices_to_try[name]) == len(values)
        if changes_with_every_value and name not in self._space.always:
            choice_count += 1  # It takes an index past the values to leave this parameter alone.

        if all(type(value) is int for value in values):  # Near numbers give like designs, so order matters.
            return trial.suggest_int(name, 0, choice_count - 1)
        return trial.suggest_categorical(name, range(choice_count))
