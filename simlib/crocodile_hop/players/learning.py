"""Teaching the network by self-play: `simlib learn`.

A position's target is the network's own opinion of the best move after the next tile (temporal differences).
"""

import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np

from simlib.core.compiler.crossing import entry, entry_with
from simlib.core.compiler.jit import Integers, Records, bit_count, trailing_zeros
from simlib.core.compiler.rng import below, draw
from simlib.core.game.strategy import Tables
from simlib.core.inputs.checks import MAX_SEED, whole
from simlib.core.inputs.files import PathLike, check_writable, write_file
from simlib.core.system.progress import progress
from simlib.crocodile_hop.engine import (
    MAX_MOVES,
    MOVE,
    compiled_rules,
    deal,
    legal_moves,
    occupied,
    of_pile,
    play,
    score,
    turn_up,
    turns_left,
    unseen,
)
from simlib.crocodile_hop.players.network import (
    LEARNT_UNDER,
    MAX_ACTIVE,
    NARROW,
    POINT,
    SECOND,
    SIZE,
    THIRD,
    WIDE,
    forward,
    judge,
    list_inputs,
    new_scratch,
)
from simlib.crocodile_hop.rules import PERFECT, Rules

ROUNDS, SEED = 1_500, 2003
_TABLES, _LESSONS, _BATCH = 16, 4_096, 1_024  # Rule sets a round, lessons from each, and lessons a step.
_ENDINGS, _LATE = 5, 10  # Games are decided late, so each opening gets several endings of this many turns.
_LESSON = np.dtype([("n", "i4"), ("active", "i4", MAX_ACTIVE), ("keep", "f4"), ("share", "f4")])


def learn(path: PathLike, rounds: int = ROUNDS, seed: int = SEED) -> None:
    rng = np.random.default_rng(whole("seed", seed, 0, MAX_SEED))
    spread = np.repeat([0.05, WIDE**-0.5, NARROW**-0.5], [SECOND, THIRD - SECOND, SIZE - THIRD])
    weights = (rng.normal(size=SIZE) * spread).astype(np.float32)
    moments, lessons = np.zeros((2, SIZE), np.float32), np.zeros(0, _LESSON)
    check_writable(path)
    with (
        progress("Learning", whole("rounds", rounds, 1, 10**6), "rounds") as step,
        ThreadPoolExecutor(2) as pool,
    ):
        for done in range(rounds):
            teacher, rate = weights.copy(), 2e-3 * (1 - done / rounds) ** 2 + 1e-5
            training = pool.submit(_train, weights, moments, lessons, rng.permutation(len(lessons)), rate)
            lessons = np.zeros(_TABLES * _LESSONS, _LESSON)
            playing = [
                pool.submit(
                    _self_play, compiled_rules(_some_rules(rng)), teacher, int(rng.integers(2**63)), part
                )
                for part in np.split(lessons, _TABLES)
            ]
            for task in (training, *playing):
                task.result()
            step(1)
    np.save(buffer := io.BytesIO(), weights.astype(np.float16))
    write_file(path, buffer.getvalue())


def _some_rules(rng: np.random.Generator) -> Rules:
    """Mostly the published games, and otherwise up to three changes."""
    rules = Rules(thrill_seeker=bool(rng.random() < 0.15))
    for name in rng.choice(LEARNT_UNDER, rng.choice(4, p=[0.62, 0.24, 0.1, 0.04]), replace=False):
        changed: Any = int(rng.integers(4, 9)) if name == "pile_size" else not getattr(rules, name)
        rules = replace(rules, **{name: changed})
    return rules


@entry
def _self_play(record: Records, weights: Tables, key: int, lessons: Records) -> None:
    rules, moves, scratch = record[0], np.zeros(MAX_MOVES, MOVE), new_scratch()
    count = endings = 0
    state = previous = fork = deal(rules, key)[0]
    fresh = True
    while count < _LESSONS:
        key = draw(key, 0)
        if turns_left(state) >= _LATE and not fresh:
            fork, endings = state, _ENDINGS - 1
        n, top, pick, keep, points = legal_moves(rules, state, moves), -1.0, 0, 0.0, 0.0
        for i in range(n):
            after = play(rules, state, moves[i])
            kept, expected = judge(rules, weights, after, scratch)
            worth = kept * (score(after) == PERFECT) + POINT * expected
            if worth > top:
                top, pick, keep, points = worth, i, kept * (score(after) == score(state)), expected
        if not fresh:
            lesson, count = lessons[count], count + 1
            lesson.n = list_inputs(rules, previous, lesson.active)
            lesson.keep, lesson.share = keep, points / score(state)

        if below(draw(key, 1), 8) == 0:  # It must also know the moves that it would not make.
            pick = below(draw(key, 2), n)
        state = previous = play(rules, state, moves[pick])
        fresh = turns_left(state) == 0 or occupied(state) == 0
        if fresh:
            state, endings = (fork, endings - 1) if endings else (deal(rules, draw(key, 3))[0], 0)
        elif of_pile(state.face_down, moves[pick].pile):
            tiles = unseen(state)
            for _ in range(below(draw(key, 3), bit_count(tiles))):
                tiles &= tiles - 1
            state = turn_up(state, moves[pick].pile, trailing_zeros(tiles))


@entry_with(fastmath=True)
def _train(weights: Tables, moments: Tables, lessons: Records, order: Integers, rate: float) -> None:
    """One pass of Adam down the cross-entropy of both outputs."""
    _, wide, narrow = new_scratch()
    slope, back, error = np.zeros(SIZE, np.float32), np.zeros_like(wide), np.zeros_like(narrow)
    f4 = np.float32
    for seen, index in enumerate(order):
        lesson = lessons[index]
        keep, share = forward(weights, lesson.active, lesson.n, wide, narrow)
        first, second = f4(keep - lesson.keep), f4(share - lesson.share)
        slope[SIZE - 2] += first
        slope[SIZE - 1] += second
        for k in range(NARROW):
            slope[THIRD + k] += first * narrow[k]
            slope[THIRD + NARROW + k] += second * narrow[k]
            error[k] = (first * weights[THIRD + k] + second * weights[THIRD + NARROW + k]) * f4(narrow[k] > 0)
            slope[THIRD - NARROW + k] += error[k]
        for j in range(WIDE):
            row, slopes, gradient = weights[SECOND + j * NARROW :], slope[SECOND + j * NARROW :], f4(0)
            for k in range(len(error) * (wide[j] > 0)):
                slopes[k] += error[k] * wide[j]
                gradient += error[k] * row[k]
            back[j] = gradient
        for i in range(lesson.n):
            row = slope[lesson.active[i] * WIDE :]
            for j in range(WIDE):
                row[j] += back[j]
        if seen % _BATCH == _BATCH - 1:
            for i in range(SIZE):
                # The tiny terms keep unused weights' moments out of the slow subnormal numbers.
                moments[0, i] = f4(0.9) * moments[0, i] + f4(0.1) * slope[i] + f4(1e-20)
                moments[1, i] = f4(0.998) * moments[1, i] + f4(0.002) * slope[i] * slope[i] + f4(1e-20)
                weights[i] -= f4(rate) * moments[0, i] / (np.sqrt(moments[1, i]) + f4(1e-3))
                slope[i] = 0
