"""The network with which `planner` corrects `expert`'s estimate, for any game and any number of seats.

A game has an *outcome* for each seat, which is that this seat brings a win about, and a last one, which is
that nobody wins. `expert`'s estimate gives each outcome a logit. Each seat's inputs go through one hidden
layer, and from there add to every logit. A softmax turns the logits into probabilities, and `allies` says who
else wins with each seat. So teams, and games that all win or all lose, need no other model.

There is no fastmath, no BLAS and no maths library, since plain sums in a fixed order learn the same on every
machine.
"""

import re
from collections import defaultdict
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from simlib.core.compiler.crossing import entry_point
from simlib.core.compiler.jit import Integers, compiled, inlined
from simlib.core.planning.portable_math import exp, log
from simlib.core.rules.rules import BaseRules

Floats = NDArray[np.float32]

NOT_OVER = -1  # In `Features.winners`, this marks a game that goes on.

_HIDDEN_UNITS = 32
# The first hidden units are linear, and the rest are ReLUs. At the start of training, unit 0 feeds its own
# seat's logit, and unit 1 that of "nobody".
_LINEAR_UNITS = 2
_INITIAL_SPREAD = 0.35  # The ReLUs' first weights are spread evenly, up to this either side of 0.
_BATCH_SIZE = 64

# A note has a block of inputs. The first is its logarithm. Then comes its value, one-hot between these
# limits. Last come its remainders by each modulus, also one-hot, which serve a rule such as "every third".
_LOWEST_NOTE = -2
_HIGHEST_NOTE = 13
_MODULI = (2, 3, 4, 5)
_NOTE_VALUES = _HIGHEST_NOTE - _LOWEST_NOTE + 1
_INPUTS_PER_NOTE = 1 + _NOTE_VALUES + sum(_MODULI)
_ACTIVE_PER_NOTE = 2 + len(_MODULI)


class Features(NamedTuple):
    """Some positions, as their game's `Evaluator` describes them. Each array has a row for each position."""

    inputs: Floats  # [position, seat, input]
    logits: Floats  # [position, outcome]: `expert`'s estimate.
    tie_breaks: Floats  # [position, seat]: a little worth beside the chance, to choose among equal chances.
    winners: Integers  # [position]: a bit for each seat that has won, or NOT_OVER.
    notes: Floats  # [position, column]

    @classmethod
    def zeros(cls, rows: int, seats: int, inputs_per_seat: int, note_columns: int) -> Self:
        return cls(
            inputs=np.zeros((rows, seats, inputs_per_seat), np.float32),
            logits=np.zeros((rows, seats + 1), np.float32),
            tie_breaks=np.zeros((rows, seats), np.float32),
            winners=np.zeros(rows, np.int64),
            notes=np.zeros((rows, note_columns), np.float32),
        )


class Network(NamedTuple):
    """All that `planner` has learnt. Every seat uses the same weights."""

    # [row, hidden unit]. There is a row for each input, and then one for each *head* of the output layer.
    # Head h feeds the logit of the seat that is h places further on, and the last feeds that of "nobody".
    weights: Floats
    allies: Floats  # [seat, other seat]: the chance that the seat wins if the other does.
    note_blocks: Integers  # [seat, block]: the column of a note, and the first input of its block.

    @classmethod
    def untrained(cls, rules: BaseRules, inputs_per_seat: int, rng: np.random.Generator) -> Self:
        """Return a network that leaves `expert`'s estimate as it is."""
        note_blocks = _assign_note_blocks(rules)
        block_count = 1 + note_blocks[..., 1].max(initial=-1)
        note_blocks[..., 1] = inputs_per_seat + _INPUTS_PER_NOTE * note_blocks[..., 1]
        first_head = inputs_per_seat + _INPUTS_PER_NOTE * block_count

        weights = np.zeros((first_head + rules.seats + 1, _HIDDEN_UNITS), np.float32)
        noise = rng.uniform(-1, 1, (inputs_per_seat, _HIDDEN_UNITS - _LINEAR_UNITS))
        weights[:inputs_per_seat, _LINEAR_UNITS:] = noise * _INITIAL_SPREAD
        weights[first_head, 0] = 1
        weights[-1, 1] = 1
        return cls(weights, np.eye(rules.seats, dtype=np.float32), note_blocks)

    def copy(self) -> "Network":
        return Network(self.weights.copy(), self.allies.copy(), self.note_blocks)

    def chances(self, features: Features) -> Floats:
        """Return the chances of winning, indexed by position and then by seat."""
        inputs, logits, tie_breaks, winners, notes = features
        chances = np.empty_like(tie_breaks)
        _fill_chances(self.weights, self.allies, self.note_blocks, inputs, logits, winners, notes, chances)
        return chances

    def train(
        self,
        features: Features,
        targets: Floats,
        rows: Integers,
        moments: Floats,
        learning_rate: float,
        weight_decay: float,
    ) -> None:
        """Move the chances of these rows towards their targets. Adam keeps its state in `moments`."""
        _train(
            self.weights,
            self.allies,
            self.note_blocks,
            features.inputs,
            features.logits,
            features.notes,
            targets,
            rows,
            moments,
            learning_rate,
            weight_decay,
        )


def _assign_note_blocks(rules: BaseRules) -> Integers:
    """Return, for each seat, the notes that it reads. Each is a column, and the number of a block of inputs.

    A family of notes with one for each seat, such as `lost_0`, `lost_1` and so on, shares one block, in which
    each seat reads its own. Any other note has one block that all seats read, and also a block for each seat,
    since it may mean something different to each of them.
    """
    seats = range(rules.seats)
    families = defaultdict(list)
    for column, name in enumerate(rules.house.first_notes(rules.seats).columns()):
        families[re.sub(r"\d$", "", name)].append(column)

    blocks: list[dict[int, int]] = []  # Each has the seats that read it, with the column that they read.
    for columns in families.values():
        if len(columns) == len(seats):
            blocks.append(dict(enumerate(columns)))
            continue
        for column in columns:
            blocks.append(dict.fromkeys(seats, column))
            if len(seats) > 1:
                blocks += [{seat: column} for seat in seats]

    by_seat: list[list[tuple[int, int]]] = [[] for _ in seats]
    for number, block in enumerate(blocks):
        for seat, column in block.items():
            by_seat[seat].append((column, number))
    return np.array(by_seat, np.int64).reshape(len(seats), len(by_seat[0]), 2)


class _Activations(NamedTuple):
    """What the latest forward pass worked out. An input is *active* if it is not 0."""

    active_inputs: Integers  # [seat, i]
    active_values: Floats  # [seat, i]
    active_counts: Integers  # [seat]
    hidden: Floats  # [seat, unit]
    probabilities: NDArray[np.float64]  # [outcome]


@compiled
def _new_activations(inputs: Floats, note_blocks: Integers) -> _Activations:
    seats = inputs.shape[1]
    max_active = inputs.shape[2] + note_blocks.shape[1] * _ACTIVE_PER_NOTE
    return _Activations(
        np.empty((seats, max_active), np.int64),
        np.empty((seats, max_active), np.float32),
        np.empty(seats, np.int64),
        np.empty((seats, _HIDDEN_UNITS), np.float32),
        np.empty(seats + 1),
    )


@inlined
def _list_active_inputs(
    inputs: Floats, notes: Floats, note_blocks: Integers, active: Integers, values: Floats
) -> int:
    """Write one seat's active inputs to `active`, and their values to `values`. Return their number."""
    count = 0
    for i in range(len(inputs)):
        # Every input is written, and the next overwrites one that is 0. That is quicker than a branch.
        active[count] = i
        values[count] = inputs[i]
        count += inputs[i] != 0 and count + 1 < len(active)

    for block in range(len(note_blocks)):
        note = notes[note_blocks[block, 0]]
        whole_note = int(np.floor(note))
        start = note_blocks[block, 1]

        active[count] = start
        values[count] = np.sign(note) * log(1.0 + abs(note)) / 2
        count += 1
        start += 1

        active[count] = start + min(max(whole_note, _LOWEST_NOTE), _HIGHEST_NOTE) - _LOWEST_NOTE
        values[count] = 0.5
        count += 1
        start += _NOTE_VALUES

        for modulus in _MODULI:
            active[count] = start + whole_note % modulus
            values[count] = 0.5
            count += 1
            start += modulus
    return count


@compiled
def _forward(
    weights: Floats,
    note_blocks: Integers,
    inputs: Floats,
    expert_logits: Floats,
    notes: Floats,
    activations: _Activations,
) -> None:
    """Pass one position through the network, and leave the result in `activations`."""
    active, values, counts, hidden, probabilities = activations
    seats = len(inputs)
    first_head = len(weights) - seats - 1
    logits = probabilities  # The softmax is taken in place.
    logits[:] = expert_logits
    for seat in range(seats):
        counts[seat] = _list_active_inputs(inputs[seat], notes, note_blocks[seat], active[seat], values[seat])
        units = hidden[seat]
        units[:] = 0
        for i in range(counts[seat]):
            row = weights[active[seat, i]]
            value = values[seat, i]
            for unit in range(_HIDDEN_UNITS):
                units[unit] += value * row[unit]
        for unit in range(_LINEAR_UNITS, _HIDDEN_UNITS):
            units[unit] = max(units[unit], np.float32(0))

        for head in range(seats + 1):
            row = weights[first_head + head]
            correction = np.float32(0)
            for unit in range(_HIDDEN_UNITS):
                correction += units[unit] * row[unit]
            logits[_outcome_of(head, seat, seats)] += correction

    highest = logits.max()
    for outcome in range(seats + 1):
        probabilities[outcome] = exp(logits[outcome] - highest)
    probabilities /= probabilities.sum()


@inlined
def _outcome_of(head: int, seat: int, seats: int) -> int:
    """Return the outcome whose logit one of a seat's heads feeds."""
    return seats if head == seats else (seat + head) % seats


@inlined
def _chance_of_winning(allies: Floats, probabilities: NDArray[np.float64], seat: int) -> float:
    chance = 0.0
    for winner in range(len(allies)):
        chance += allies[seat, winner] * probabilities[winner]
    return chance


@entry_point
def _fill_chances(
    weights: Floats,
    allies: Floats,
    note_blocks: Integers,
    inputs: Floats,
    logits: Floats,
    winners: Integers,
    notes: Floats,
    chances: Floats,
) -> None:
    activations = _new_activations(inputs, note_blocks)
    for row in range(len(chances)):
        if winners[row] == NOT_OVER:
            _forward(weights, note_blocks, inputs[row], logits[row], notes[row], activations)
            for seat in range(len(allies)):
                chances[row, seat] = _chance_of_winning(allies, activations.probabilities, seat)
        else:
            for seat in range(len(allies)):
                chances[row, seat] = winners[row] >> seat & 1


@compiled
def _logit_gradient(
    allies: Floats, probabilities: NDArray[np.float64], targets: Floats
) -> NDArray[np.float64]:
    """Return the gradient of the loss by each logit. The loss is the sum of the seats' cross-entropies."""
    seats = len(allies)
    by_probability = np.zeros(seats + 1)
    for seat in range(seats):
        chance = _chance_of_winning(allies, probabilities, seat)
        variance = chance * (1 - chance) + 1e-4  # The small term keeps a sure chance from dividing by 0.
        for winner in range(seats):
            by_probability[winner] += allies[seat, winner] * (chance - targets[seat]) / variance
    return probabilities * (by_probability - (probabilities * by_probability).sum())


@compiled
def _backward(
    weights: Floats, allies: Floats, targets: Floats, activations: _Activations, gradient: Floats
) -> None:
    """Add to `gradient` that of the loss at the position that has just been through `_forward`."""
    active, values, counts, hidden, probabilities = activations
    seats = len(allies)
    first_head = len(weights) - seats - 1
    by_logit = _logit_gradient(allies, probabilities, targets)
    by_unit = np.empty(_HIDDEN_UNITS, np.float32)
    for seat in range(seats):
        by_unit[:] = 0
        for head in range(seats + 1):
            row = first_head + head
            error = np.float32(by_logit[_outcome_of(head, seat, seats)])
            for unit in range(_HIDDEN_UNITS):
                gradient[row, unit] += error * hidden[seat, unit]
                is_on = unit < _LINEAR_UNITS or hidden[seat, unit] > 0
                by_unit[unit] += error * weights[row, unit] * is_on  # With no branch, the loop is vectorised.

        for i in range(counts[seat]):
            gradient_row = gradient[active[seat, i]]
            value = values[seat, i]
            for unit in range(_HIDDEN_UNITS):
                gradient_row[unit] += value * by_unit[unit]


@compiled
def _adam_step(
    weights: Floats, gradient: Floats, moments: Floats, learning_rate: float, weight_decay: float
) -> None:
    """Take a step down one batch's gradient, with an L2 penalty, and clear the gradient."""
    flat_weights = weights.ravel()
    flat_gradient = gradient.ravel()
    means = moments[0].ravel()
    mean_squares = moments[1].ravel()
    for i in range(len(flat_weights)):
        # The terms 1e-12 and 1e-20 keep out subnormal numbers, which are slow.
        derivative = flat_gradient[i] / _BATCH_SIZE + weight_decay * flat_weights[i] + 1e-12
        means[i] += 0.1 * (derivative - means[i])
        mean_squares[i] += 0.01 * (derivative * derivative - mean_squares[i]) + 1e-20
        flat_weights[i] -= learning_rate * means[i] / (np.sqrt(mean_squares[i]) + 1e-4)
        flat_gradient[i] = 0


@entry_point
def _train(
    weights: Floats,
    allies: Floats,
    note_blocks: Integers,
    inputs: Floats,
    logits: Floats,
    notes: Floats,
    targets: Floats,
    rows: Integers,
    moments: Floats,
    learning_rate: float,
    weight_decay: float,
) -> None:
    """Train on these rows in batches. Those that do not fill a last batch are left out."""
    activations = _new_activations(inputs, note_blocks)
    gradient = np.zeros_like(weights)
    for start in range(0, len(rows) - _BATCH_SIZE + 1, _BATCH_SIZE):
        for row in rows[start : start + _BATCH_SIZE]:
            _forward(weights, note_blocks, inputs[row], logits[row], notes[row], activations)
            _backward(weights, allies, targets[row], activations, gradient)
        _adam_step(weights, gradient, moments, learning_rate, weight_decay)
