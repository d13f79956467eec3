"""The numpy `Generator` that a Python strategy is handed in each turn.

It equals `numpy.random.default_rng(key)`, for that turn's key. Most of what that call costs is the hash by
which numpy's `SeedSequence` turns the key into the generator's first state, and that would take longer than
the rest of the turn. So the same hash is compiled here.
"""

import numpy as np
from numpy.random import PCG64, Generator, SeedSequence
from numpy.random.bit_generator import ISpawnableSeedSequence
from numpy.typing import DTypeLike, NDArray

from simlib.core.compiler.crossing import entry_point_with
from simlib.core.compiler.jit import inlined
from simlib.core.compiler.rng import draw

_TURNS_PER_BLOCK = 32  # The keys of so many turns are hashed in one call.
_STATE_SIZE = 4  # A PCG64 starts from four numbers of 64 bits.
_LOW_32_BITS = 0xFFFFFFFF

# These are the constants of `SeedSequence`, under the names that they have in numpy's source.
_POOL_SIZE = 4
_INIT_A = 0x43B0D7E5
_MULT_A = 0x931E8875
_INIT_B = 0x8B51F9DD
_MULT_B = 0x58F38DED
_MIX_MULT_L = 0xCA01F9DD
_MIX_MULT_R = 0x4973F715


class TurnGenerators:
    """The generators for the turns of one game, which follow from the key of its players' choices."""

    def __init__(self, choices_key: int) -> None:
        self._choices_key = choices_key
        self._block = -1  # The block of turns whose states have been worked out.

    def for_turn(self, turn: int) -> Generator:
        block = turn // _TURNS_PER_BLOCK
        if block != self._block:
            self._states = np.empty((_TURNS_PER_BLOCK, _STATE_SIZE), np.uint64)
            _hash_keys(self._choices_key, block * _TURNS_PER_BLOCK, self._states)
            self._block = block
        seed = _PrehashedSeed(self._choices_key, turn, self._states[turn % _TURNS_PER_BLOCK])
        return Generator(PCG64(seed))  # type: ignore[arg-type]


class _PrehashedSeed(ISpawnableSeedSequence):
    """A stand-in for a turn's `SeedSequence`, which already knows the state that starts a PCG64.

    If it is asked for anything else, it makes the real `SeedSequence` and passes the request on.
    """

    _sequence: SeedSequence | None = None

    def __init__(self, choices_key: int, turn: int, state: NDArray[np.uint64]) -> None:
        self._choices_key = choices_key
        self._turn = turn
        self._state = state

    def generate_state(self, n_words: int, dtype: DTypeLike = np.uint32) -> NDArray[np.uint32 | np.uint64]:
        if n_words == _STATE_SIZE and dtype is np.uint64:
            return self._state
        return self._real_sequence().generate_state(n_words, dtype)  # type: ignore[arg-type]

    def spawn(self, n_children: int) -> list[SeedSequence]:  # type: ignore[override]
        return self._real_sequence().spawn(n_children)

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._real_sequence(), name)

    def _real_sequence(self) -> SeedSequence:
        if self._sequence is None:
            unsigned_key = _turn_key(self._choices_key, self._turn) % 2**64
            self._sequence = SeedSequence(unsigned_key)
        return self._sequence


@entry_point_with(check_types=False)
def _turn_key(choices_key: int, turn: int) -> int:
    return draw(choices_key, turn)


@inlined
def _hash_round(value: int, factor: int, multiplier: int) -> tuple[int, int]:
    """Hash 32 bits once. Return the result, and the factor for the next round."""
    next_factor = (factor * multiplier) & _LOW_32_BITS
    value = ((value ^ factor) * next_factor) & _LOW_32_BITS
    return value ^ (value >> 16), next_factor


@entry_point_with(check_types=False)
def _hash_keys(choices_key: int, first_turn: int, states: NDArray[np.uint64]) -> None:
    """Fill each row of `states` with the state that `SeedSequence` gives for one turn's key."""
    pool = np.empty(_POOL_SIZE, np.int64)
    for row in range(len(states)):
        # Hash the two halves of the key into the pool.
        key = draw(choices_key, first_turn + row)
        factor = _INIT_A
        for i, half in enumerate((key & _LOW_32_BITS, (key >> 32) & _LOW_32_BITS, 0, 0)):
            pool[i], factor = _hash_round(half, factor, _MULT_A)

        # Mix each entry of the pool into every other.
        for source in range(_POOL_SIZE):
            for target in range(_POOL_SIZE):
                if source != target:
                    hashed, factor = _hash_round(pool[source], factor, _MULT_A)
                    mixed = (_MIX_MULT_L * pool[target] - _MIX_MULT_R * hashed) & _LOW_32_BITS
                    pool[target] = mixed ^ (mixed >> 16)

        # Go round the pool twice, and make each number of the state from two entries.
        factor = _INIT_B
        for i in range(_STATE_SIZE):
            low, factor = _hash_round(pool[(2 * i) % _POOL_SIZE], factor, _MULT_B)
            high, factor = _hash_round(pool[(2 * i + 1) % _POOL_SIZE], factor, _MULT_B)
            states[row, i] = (high << 32) | low
