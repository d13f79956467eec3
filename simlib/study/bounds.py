"""Bounds on the chance of a perfect game of Crocodile Hop, with all four frogs, under best play.

Solving the last turns of one deal gives a lower and an upper bound for that deal. That is slow, so only a
few hundred deals are solved. The network quickly guesses the chance in those and in many more, and its
guesses serve as a control variate, which narrows the intervals.
"""

import threading
from collections.abc import Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.batch.workers import Job, check_executor, run_in_chunks
from simlib.core.game.game import game_of, rules_and_start
from simlib.core.inputs.checks import MAX_SEED, check_int, short_repr
from simlib.core.measures.intervals import Estimate, Numbers, independent_sum, student_mean
from simlib.core.system import interrupts
from simlib.core.system.cache import RESUME_HINT, CacheEntry
from simlib.core.system.machine import check_memory, count_cores, free_memory
from simlib.core.system.progress import Cancelled, progress, watch_progress
from simlib.crocodile_hop import Position, Rules
from simlib.crocodile_hop.bounds import Deals
from simlib.crocodile_hop.rules import PERFECT
from simlib.crocodile_hop.solvers.chances import check_piles
from simlib.crocodile_hop.solvers.endgame import ENDGAME_TABLE
from simlib.crocodile_hop.solvers.layers import MAX_PADS
from simlib.games import CROCODILE_HOP
from simlib.study.tallies import tidy_row, tidy_table
from simlib.version import VERSION

# The defaults of `best_play`, with which the study's table is made.
VARIANTS = {"standard": Rules(), "thrill seeker": Rules(thrill_seeker=True)}
DEALS = 400
TURNS = 9
SEED = 1

TABLE = "best_play"  # The name of that table in data/. The report only reads it.

_MAX_DEALS = 100_000
_MAX_TURNS = 18
_MAX_WORKERS = 1_024
_GUESSES_A_SOLVED_DEAL = 500  # Guessing a deal is some 50,000 times as quick as solving it.
_BYTES_A_DEAL = 700_000_000  # The most memory that solving one deal takes.


def best_play(
    games: Mapping[str, Rules | Position] | None = None,
    *,
    deals: int = DEALS,
    turns: int = TURNS,
    seed: int = SEED,
    workers: int | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Return a `lower` and an `upper` bound, each with its 95% interval, for each label's rules or position.

    By default they are for both variants. The last `turns` of so many `deals` are solved, or as many turns as
    have at most 14 pads. More turns bring the bounds together, and more deals narrow their intervals.
    """
    if games is None:
        games = VARIANTS
    if not isinstance(games, Mapping) or not games:
        raise ValueError(
            f'expected a dict of labels and rules, such as {{"mine": rules}}, not {short_repr(games)}'
        )
    deals = check_int("deals", deals, 2, _MAX_DEALS)
    turns = check_int("turns", turns, 1, _MAX_TURNS)
    seed = check_int("seed", seed, 0, MAX_SEED)
    check_executor(executor)
    workers = count_cores() if workers is None else check_int("workers", workers, 1, _MAX_WORKERS)
    plans = {label: _plan_deals(source, turns, seed) for label, source in games.items()}
    if executor is None:
        check_memory("solving a deal", _BYTES_A_DEAL, "close other programs")

    with interrupts.defer(RESUME_HINT):
        tables = [_estimate_bounds(label, plan, deals, workers, executor) for label, plan in plans.items()]
    return pd.concat(tables, ignore_index=True)


def _plan_deals(source: Rules | Position, turns: int, seed: int) -> Deals:
    """Check that these rules or this position can be bounded, and settle how many turns are solved."""
    rules, start = rules_and_start(source)
    if not isinstance(rules, Rules):
        raise ValueError(f"best play is bounded only for Crocodile Hop, not for {game_of(rules).title}")
    ENDGAME_TABLE.check(rules)

    if start:
        turns_left = start.turns_left
        has_lost_a_frog = start.score - start.bonus < PERFECT
        if has_lost_a_frog or turns_left < 2:
            raise ValueError("the position must have all four frogs, and two turns or more left")
        check_piles(start)
    else:
        turns_left = CROCODILE_HOP.most_turns(rules)

    if rules.lasting_pads >= MAX_PADS:
        raise ValueError(
            f"these rules leave {rules.lasting_pads} pads to the end, and an endgame is solved with "
            f"{MAX_PADS} at the most: raise pile_size or pads_removed"
        )
    turns_to_solve = min(turns, turns_left - 1, MAX_PADS - rules.lasting_pads)
    return Deals(rules, start, turns_to_solve, seed)


def _estimate_bounds(
    label: str, plan: Deals, deals: int, workers: int, executor: Executor | None
) -> pd.DataFrame:
    """Return the two rows of one label's rules or position."""
    setup: dict[str, Any] = {"game": CROCODILE_HOP.name, "rules": plan.rules.to_dict(), "seed": plan.seed}
    if plan.start:
        setup["start"] = CROCODILE_HOP.position_to_dict(plan.start)

    code_folders = ("core", CROCODILE_HOP.name)
    entries = [CacheEntry("solved", code_folders, [setup, plan.turns, deal]) for deal in range(deals)]
    lower_bounds, upper_bounds = _solve_deals(f"Solving {label}", plan, entries, workers, executor).T

    all_deals = range(deals * (1 + _GUESSES_A_SOLVED_DEAL))
    chunks = run_in_chunks(plan.estimates_at_cut, all_deals, f"Judging {label}", workers, executor)
    guesses = np.concatenate([chunk_guesses for _, chunk_guesses in chunks])
    # Where the network has lost a frog its guess is 0, which says nothing of the upper bound: use the mean.
    upper_guesses = np.where(guesses > 0, guesses, guesses.mean())

    rows = [
        tidy_row(_control_variate_mean(lower_bounds, guesses), series=label, measure="lower"),
        tidy_row(_control_variate_mean(upper_bounds, upper_guesses), series=label, measure="upper"),
    ]
    table = tidy_table(rows, setup | {"strategies": ["expert"], "games": deals, "version": VERSION})
    return table.assign(turns=plan.turns, judged=len(guesses) - deals)


def _control_variate_mean(exact_values: Numbers, guesses: Numbers) -> Estimate:
    """Estimate the mean over all deals, from guesses for many and exact values for the first few.

    It is the mean guess on the deals that were not solved, plus what the guesses missed on those that were.
    """
    solved_deals = len(exact_values)
    mean_guess = student_mean(guesses[solved_deals:])
    mean_error = student_mean(exact_values - guesses[:solved_deals])
    return Estimate(*np.clip(independent_sum(mean_guess, mean_error), 0, 1))


def _solve_deals(
    label: str, plan: Deals, entries: list[CacheEntry], workers: int, executor: Executor | None
) -> Numbers:
    """Return the bounds of each deal, indexed by [deal, lower or upper].

    Each deal that the cache lacks is a job, and goes into its entry as it is done.
    """
    with ExitStack() as stack:
        report_progress = stack.enter_context(progress(label, len(entries), "deals"))
        stop = None
        if executor is None:
            threads = max(1, min(workers, free_memory() // _BYTES_A_DEAL))
            executor = stack.enter_context(ThreadPoolExecutor(threads))
            # The pool waits for its threads as it closes, so they are told to stop before that.
            stop = threading.Event()
            stack.callback(stop.set)
        jobs = {
            deal: Job(executor, partial(_solve_deal, plan, deal, stop))
            for deal, entry in enumerate(entries)
            if not entry.exists()
        }

        def cancel_jobs() -> None:
            for job in jobs.values():
                job.cancel()

        def bounds_as_bytes(deal: int) -> NDArray[np.uint8]:
            # A deal has no job if its entry existed, but that may since have been dropped or be damaged.
            bounds = jobs[deal].result(report_progress) if deal in jobs else plan.bounds(deal)
            return np.array(bounds).view(np.uint8)

        stack.callback(cancel_jobs)
        all_bounds = []
        for deal, entry in enumerate(entries):
            content = entry.read_or_compute(partial(bounds_as_bytes, deal))
            all_bounds.append(content.view(np.float64))
            report_progress(1)
    return np.array(all_bounds)


def _solve_deal(plan: Deals, deal: int, stop: threading.Event | None) -> tuple[float, float]:
    """Return a deal's lower and upper bound, unless `stop` is set on the way."""

    def cancel_if_stopped(label: str, done: float) -> None:
        if stop and stop.is_set():
            raise Cancelled

    with watch_progress(cancel_if_stopped):
        return plan.bounds(deal)
