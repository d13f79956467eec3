"""Bounds on the chance of a perfect game of Crocodile Hop, with all four frogs, under best play."""

import threading
from collections.abc import Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlib.batch.executors import Job, check_executor
from simlib.batch.workers import in_chunks
from simlib.core.game.game import game_of, rules_and_start
from simlib.core.inputs.checks import MAX_SEED, brief, whole
from simlib.core.measures.intervals import Estimate, student, total
from simlib.core.system import interrupts
from simlib.core.system.cache import RESUMES, Entry
from simlib.core.system.machine import cores, fits_in_memory, free_memory
from simlib.core.system.progress import Cancelled, progress, watched
from simlib.crocodile_hop import Position, Rules
from simlib.crocodile_hop.bounds import Deals
from simlib.crocodile_hop.rules import PERFECT
from simlib.crocodile_hop.solvers.chances import check_piles
from simlib.crocodile_hop.solvers.endgame import ENDGAME_TABLE
from simlib.crocodile_hop.solvers.layers import MAX_PADS
from simlib.games import CROCODILE_HOP
from simlib.study.summary import row, tidy
from simlib.version import VERSION

VARIANTS = {"standard": Rules(), "thrill seeker": Rules(thrill_seeker=True)}
DEALS, TURNS, SEED = 400, 9, 1
TABLE = "best_play"  # Its name among the study's tables in data/. The report only reads it.

_GUESSES = 500  # Deals that the network judges for each one that is solved. It is some 50,000 times as quick.
_MEMORY = 700_000_000  # Bytes for one deal, at the most.


def best_play(
    games: Mapping[str, Rules | Position] | None = None,
    *,
    deals: int = DEALS,
    turns: int = TURNS,
    seed: int = SEED,
    workers: int | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """A `lower` and an `upper` bound, each with its 95% interval, for each label's rules or position.

    By default they are for both variants. The last `turns` of so many `deals` are solved, or as many turns as
    have at most 14 pads. More turns bring the bounds together, and more deals narrow their intervals.
    """
    games = VARIANTS if games is None else games
    if not isinstance(games, Mapping) or not games:
        raise ValueError(
            f'expected a dict of labels and rules, such as {{"mine": rules}}, not {brief(games)}'
        )
    deals, turns = whole("deals", deals, 2, 10**5), whole("turns", turns, 1, 18)
    seed = whole("seed", seed, 0, MAX_SEED)
    check_executor(executor)
    workers = cores() if workers is None else whole("workers", workers, 1, 1_024)
    plans = {label: _deals_of(source, turns, seed) for label, source in games.items()}
    if executor is None:
        fits_in_memory("solving a deal", _MEMORY, "close other programs")
    with interrupts.deferred(RESUMES):
        tables = [_bounds(label, plan, deals, workers, executor) for label, plan in plans.items()]
    return pd.concat(tables, ignore_index=True)


def _deals_of(source: Rules | Position, turns: int, seed: int) -> Deals:
    rules, start = rules_and_start(source)
    if not isinstance(rules, Rules):
        raise ValueError(f"best play is bounded only for Crocodile Hop, not for {game_of(rules).title}")
    ENDGAME_TABLE.check(rules)
    left = start.turns_left if start else CROCODILE_HOP.most_turns(rules)
    if start and (start.score - start.bonus < PERFECT or left < 2):
        raise ValueError("the position must have all four frogs, and two turns or more left")
    if start:
        check_piles(start)
    if rules.lasting_pads >= MAX_PADS:
        raise ValueError(
            f"these rules leave {rules.lasting_pads} pads to the end, and an endgame is solved with "
            f"{MAX_PADS} at the most: raise pile_size or pads_removed"
        )
    return Deals(rules, start, min(turns, left - 1, MAX_PADS - rules.lasting_pads), seed)


def _bounds(label: str, plan: Deals, deals: int, workers: int, executor: Executor | None) -> pd.DataFrame:
    start = {"start": CROCODILE_HOP.position_to_dict(plan.start)} if plan.start else {}
    setup = {"game": CROCODILE_HOP.name, "rules": plan.rules.to_dict(), "seed": plan.seed} | start
    entries = [
        Entry("solved", ("core", CROCODILE_HOP.name), [setup, plan.turns, game]) for game in range(deals)
    ]
    solved = _solve_deals(f"Solving {label}", plan, entries, workers, executor)
    chunks = in_chunks(plan.guesses, range(deals * (1 + _GUESSES)), f"Judging {label}", workers, executor)
    guesses = np.concatenate([chunk for _, chunk in chunks])

    # Where the network has lost a frog its guess is 0, which says nothing of the upper bound: use the mean.
    controls = {"lower": guesses, "upper": np.where(guesses > 0, guesses, guesses.mean())}
    rows = [
        row(_controlled(exact, control), series=label, measure=bound)
        for exact, (bound, control) in zip(solved.T, controls.items(), strict=True)
    ]
    table = tidy(rows, setup | {"strategies": ["expert"], "games": deals, "version": VERSION})
    return table.assign(turns=plan.turns, judged=len(guesses) - deals)


def _controlled(exact: NDArray[np.float64], guesses: NDArray[np.float64]) -> Estimate:
    """The mean guess on the deals that were not solved, and what the guesses missed on those that were."""
    solved = len(exact)
    return Estimate(*np.clip(total(student(guesses[solved:]), student(exact - guesses[:solved])), 0, 1))


def _solve_deals(
    label: str, plan: Deals, entries: list[Entry], workers: int, executor: Executor | None
) -> NDArray[np.float64]:
    """[deal, lower or upper]. Each deal is a task, and goes into the cache as it is done."""
    with ExitStack() as stack:
        step, stop = stack.enter_context(progress(label, len(entries), "deals")), None
        if executor is None:
            executor = stack.enter_context(ThreadPoolExecutor(max(min(workers, free_memory() // _MEMORY), 1)))
            stop = threading.Event()
            stack.callback(stop.set)
        jobs = {
            game: Job(executor, partial(_solve_deal, plan, game, stop))
            for game, entry in enumerate(entries)
            if not entry.exists()
        }
        stack.callback(lambda: [job.cancel() for job in jobs.values()])

        def solved(game: int) -> NDArray[np.uint8]:
            found = jobs[game].result(step) if game in jobs else plan.bounds(game)
            return np.array(found).view(np.uint8)

        bounds = []
        for game, entry in enumerate(entries):
            bounds.append(entry.read_or(partial(solved, game)).view(np.float64))
            step(1)
    return np.array(bounds)


def _solve_deal(plan: Deals, game: int, stop: threading.Event | None) -> tuple[float, float]:
    def watch(label: str, done: float) -> None:
        if stop and stop.is_set():
            raise Cancelled

    with watched(watch):
        return plan.bounds(game)
