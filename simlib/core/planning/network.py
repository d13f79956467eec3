"""The correction that `planner` learns to `expert`'s estimate, for any game and any number of seats.

Each seat's inputs go through one hidden layer, and from there add to the strength of every seat, and to that
of "nobody". A softmax turns the strengths into the chance that each seat is the one to bring a win about, and
`allies` says who wins with it. So teams, and games that all win or all lose, need no other model.

There is no fastmath and no BLAS, since sums in a fixed order learn the same on every processor.
"""

import re
from collections import defaultdict
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.crossing import entry
from simlib.core.compiler.jit import Integers, compiled, inlined
from simlib.core.rules.rules import BaseRules

Floats = NDArray[np.float32]

HIDDEN = 32
NOT_OVER = -1
_LINEAR = 2  # The first hidden units are not bent: one starts out feeding its own seat, and one "nobody".
_LOWEST, _HIGHEST, _CYCLES = -2, 13, (2, 3, 4, 5)
_NOTE = 1 + (_HIGHEST - _LOWEST + 1) + sum(_CYCLES)  # Inputs for a note: its size, its value, its remainders.
_BATCH = 64


class Described(NamedTuple):
    """Some positions, as their game describes them. Each array has a row for each."""

    inputs: Floats  # [seat, input]
    strengths: Floats  # [seat, and then nobody]: `expert`'s estimate, as log odds.
    asides: Floats  # [seat]: a little worth beside the chance of winning, to choose among equal chances.
    winners: Integers  # A bit for each seat, or NOT_OVER.
    notes: Floats  # [column]

    @classmethod
    def blank(cls, rows: int, seats: int, inputs: int, notes: int) -> Self:
        shapes = (rows, seats, inputs), (rows, seats + 1), (rows, seats)
        first, second, third = (np.zeros(shape, np.float32) for shape in shapes)
        return cls(first, second, third, np.zeros(rows, np.int64), np.zeros((rows, notes), np.float32))


class Network(NamedTuple):
    weights: Floats  # [input, hidden], and then [seats further on or nobody, hidden].
    allies: Floats  # [seat, other]: the chance that a seat wins if the other does.
    blocks: Integers  # [seat, i]: a note's column, and its first input.

    @classmethod
    def untaught(cls, rules: BaseRules, inputs: int, rng: np.random.Generator) -> Self:
        """It corrects nothing yet."""
        seats, blocks = rules.seats, _note_blocks(rules)
        size = inputs + _NOTE * (1 + blocks[..., 1].max(initial=-1))
        weights = np.zeros((size + seats + 1, HIDDEN), np.float32)
        weights[:inputs, _LINEAR:] = rng.normal(size=(inputs, HIDDEN - _LINEAR)) * 0.2
        weights[size, 0] = weights[-1, 1] = 1
        blocks[..., 1] = inputs + _NOTE * blocks[..., 1]
        return cls(weights, np.eye(seats, dtype=np.float32), blocks)

    def chances(self, described: Described) -> Floats:
        """[position, seat]"""
        inputs, strengths, asides, winners, notes = described
        found = np.empty_like(asides)
        _chances(self.weights, self.allies, self.blocks, inputs, strengths, winners, notes, found)
        return found

    def train(
        self,
        described: Described,
        targets: Floats,
        picks: Integers,
        moments: Floats,
        rate: float,
        decay: float,
    ) -> None:
        inputs, strengths, _, _, notes = described
        _train(
            self.weights,
            self.allies,
            self.blocks,
            inputs,
            strengths,
            notes,
            targets,
            picks,
            moments,
            rate,
            decay,
        )


def _note_blocks(rules: BaseRules) -> Integers:
    """[seat, i]: a column, and the number of its block of inputs.

    Notes such as `lost_0`, `lost_1`... share a block, and each is an input of its own seat alone. Any other
    note has one block for all seats, and one for each, since it may mean one thing to each of them.
    """
    seats, families = rules.seats, defaultdict(list)
    for column, name in enumerate(rules.house.first_notes(seats).columns()):
        families[re.sub(r"\d$", "", name)].append(column)
    groups: list[list[int | None]] = []  # For each block, each seat's column.
    for columns in families.values():
        if len(columns) == seats:
            groups.append([*columns])
            continue
        for column in columns:
            groups.append([column] * seats)
            groups += [
                [column if seat == own else None for seat in range(seats)]
                for own in range(seats)
                if seats > 1
            ]
    blocks = [
        [(group[seat], block) for block, group in enumerate(groups) if group[seat] is not None]
        for seat in range(seats)
    ]
    return np.array(blocks, np.int64).reshape(seats, len(blocks[0]), 2)


class _Scratch(NamedTuple):
    """Of the latest position: each seat's inputs that are not 0, its hidden layer, and the softmax."""

    active: Integers
    values: Floats
    counts: Integers
    hidden: Floats
    shares: NDArray[np.float64]


@compiled
def _new_scratch(inputs: Floats, blocks: Integers) -> _Scratch:
    seats = inputs.shape[1]
    shape = seats, inputs.shape[2] + blocks.shape[1] * (2 + len(_CYCLES))
    hidden, counts = np.empty((seats, HIDDEN), np.float32), np.empty(seats, np.int64)
    return _Scratch(
        np.empty(shape, np.int64), np.empty(shape, np.float32), counts, hidden, np.empty(seats + 1)
    )


@inlined
def _list_inputs(inputs: Floats, notes: Floats, blocks: Integers, active: Integers, values: Floats) -> int:
    n = 0
    for i in range(len(inputs)):
        active[n], values[n] = i, inputs[i]
        n += inputs[i] != 0 and n + 1 < len(active)
    for block in range(len(blocks)):
        note, at = notes[blocks[block, 0]], blocks[block, 1]
        count = int(np.floor(note))
        active[n], values[n] = at, np.sign(note) * np.log1p(abs(note)) / 2
        active[n + 1], values[n + 1] = at + 1 + min(max(count, _LOWEST), _HIGHEST) - _LOWEST, 0.5
        n, at = n + 2, at + 2 + _HIGHEST - _LOWEST
        for cycle in _CYCLES:  # For a rule such as "every third".
            active[n], values[n] = at + count % cycle, 0.5
            n, at = n + 1, at + cycle
    return n


@compiled
def _forward(
    weights: Floats, blocks: Integers, inputs: Floats, strengths: Floats, notes: Floats, scratch: _Scratch
) -> None:
    active, values, counts, hidden, shares = scratch
    seats = len(inputs)
    shares[:] = strengths
    for seat in range(seats):
        counts[seat] = _list_inputs(inputs[seat], notes, blocks[seat], active[seat], values[seat])
        units = hidden[seat]
        units[:] = 0
        for i in range(counts[seat]):
            row, value = weights[active[seat, i]], values[seat, i]
            for j in range(HIDDEN):
                units[j] += value * row[j]
        for j in range(_LINEAR, HIDDEN):
            units[j] = max(units[j], np.float32(0))
        for head in range(seats + 1):
            row, total = weights[len(weights) - seats - 1 + head], np.float32(0)
            for j in range(HIDDEN):
                total += units[j] * row[j]
            shares[_fed_by(seat, head, seats)] += total
    top = shares.max()
    for i in range(seats + 1):
        shares[i] = np.exp(shares[i] - top)
    shares /= shares.sum()


@inlined
def _fed_by(seat: int, head: int, seats: int) -> int:
    return seats if head == seats else (seat + head) % seats


@inlined
def _chance(allies: Floats, shares: NDArray[np.float64], seat: int) -> float:
    total = 0.0
    for other in range(len(allies)):
        total += allies[seat, other] * shares[other]
    return total


@entry
def _chances(
    weights: Floats,
    allies: Floats,
    blocks: Integers,
    inputs: Floats,
    strengths: Floats,
    winners: Integers,
    notes: Floats,
    found: Floats,
) -> None:
    scratch = _new_scratch(inputs, blocks)
    for i in range(len(found)):
        if winners[i] == NOT_OVER:
            _forward(weights, blocks, inputs[i], strengths[i], notes[i], scratch)
        for seat in range(len(allies)):
            found[i, seat] = (
                _chance(allies, scratch.shares, seat) if winners[i] == NOT_OVER else winners[i] >> seat & 1
            )


@compiled
def _add_slope(weights: Floats, allies: Floats, targets: Floats, scratch: _Scratch, slope: Floats) -> None:
    """Of each seat's cross-entropy, at the position that has just been through `_forward`."""
    active, values, counts, hidden, shares = scratch
    seats = len(allies)
    errors, back = np.zeros(seats + 1), np.empty(HIDDEN, np.float32)
    for seat in range(seats):
        chance = _chance(allies, shares, seat)
        for other in range(seats):
            errors[other] += allies[seat, other] * (chance - targets[seat]) / (chance * (1 - chance) + 1e-4)
    errors = shares * (errors - (shares * errors).sum())
    for seat in range(seats):
        back[:] = 0
        for head in range(seats + 1):
            row, error = len(weights) - seats - 1 + head, np.float32(errors[_fed_by(seat, head, seats)])
            for j in range(HIDDEN):
                slope[row, j] += error * hidden[seat, j]
                back[j] += error * weights[row, j] * (j < _LINEAR or hidden[seat, j] > 0)
        for i in range(counts[seat]):
            into, value = slope[active[seat, i]], values[seat, i]
            for j in range(HIDDEN):
                into[j] += value * back[j]


@entry
def _train(
    weights: Floats,
    allies: Floats,
    blocks: Integers,
    inputs: Floats,
    strengths: Floats,
    notes: Floats,
    targets: Floats,
    picks: Integers,
    moments: Floats,
    rate: float,
    decay: float,
) -> None:
    """Adam, with an L2 penalty, on these rows in batches."""
    scratch, slope = _new_scratch(inputs, blocks), np.zeros_like(weights)
    flat, slopes, means, squares = weights.ravel(), slope.ravel(), moments[0].ravel(), moments[1].ravel()
    for start in range(0, len(picks) - _BATCH + 1, _BATCH):
        for i in picks[start : start + _BATCH]:
            _forward(weights, blocks, inputs[i], strengths[i], notes[i], scratch)
            _add_slope(weights, allies, targets[i], scratch, slope)
        for k in range(len(flat)):
            # The tiny terms keep out subnormal numbers, which are slow.
            each = slopes[k] / _BATCH + decay * flat[k] + 1e-12
            means[k] += 0.1 * (each - means[k])
            squares[k] += 0.01 * (each * each - squares[k]) + 1e-20
            flat[k] -= rate * means[k] / (np.sqrt(squares[k]) + 1e-4)
            slopes[k] = 0
