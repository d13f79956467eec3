"""The numpy `Generator` that a Python strategy is handed in each turn.

It is `numpy.random.default_rng(key)`, for that turn's key. Most of what that call costs is numpy's hashing of
the key, which would take longer than the rest of the turn. So the same hash is compiled here.
"""

import numpy as np
from numpy.random import PCG64, Generator, SeedSequence
from numpy.random.bit_generator import ISpawnableSeedSequence
from numpy.typing import DTypeLike, NDArray

from simlib.core.compiler.crossing import entry_with
from simlib.core.compiler.jit import inlined
from simlib.core.compiler.rng import draw

Words = NDArray[np.uint64]

_BLOCK = 32  # Turns that are hashed at once.
_LOW = 0xFFFFFFFF


class Generators:
    """For the turns of one game, from the key of its choices."""

    def __init__(self, choices: int) -> None:
        self._choices, self._block = choices, -1

    def for_turn(self, turn: int) -> Generator:
        if (block := turn // _BLOCK) != self._block:
            self._words = np.empty((_BLOCK, 4), np.uint64)
            _hash_keys(self._choices, block * _BLOCK, self._words)
            self._block = block
        key = _HashedKey(self._choices, turn, self._words[turn % _BLOCK])
        return Generator(PCG64(key))  # type: ignore[arg-type]


class _HashedKey(ISpawnableSeedSequence):
    """A `SeedSequence` whose first answer, the four words that start a PCG64, is already known."""

    _whole: SeedSequence | None = None

    def __init__(self, choices: int, turn: int, words: Words) -> None:
        self._choices, self._turn, self._words = choices, turn, words

    def generate_state(self, n_words: int, dtype: DTypeLike = np.uint32) -> NDArray[np.uint32 | np.uint64]:
        if n_words == 4 and dtype is np.uint64:
            return self._words
        return self._sequence().generate_state(n_words, dtype)  # type: ignore[arg-type]

    def spawn(self, n_children: int) -> list[SeedSequence]:  # type: ignore[override]
        return self._sequence().spawn(n_children)

    def _sequence(self) -> SeedSequence:
        self._whole = self._whole or SeedSequence(_key(self._choices, self._turn) % 2**64)
        return self._whole

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._sequence(), name)


@entry_with(check_types=False)
def _key(choices: int, turn: int) -> int:
    return draw(choices, turn)


@inlined
def _scrambled(value: int, factor: int, step: int) -> tuple[int, int]:
    """One round of the hash on 32 bits, and the factor for the next."""
    next_factor = factor * step & _LOW
    value = (value ^ factor) * next_factor & _LOW
    return value ^ value >> 16, next_factor


@entry_with(check_types=False)
def _hash_keys(choices: int, first_turn: int, words: Words) -> None:
    """A row for each turn, with its four words. The constants are those of `SeedSequence`."""
    pool = np.empty(4, np.int64)
    for row in range(len(words)):
        key, factor = draw(choices, first_turn + row), 0x43B0D7E5
        for i, half in enumerate((key & _LOW, key >> 32 & _LOW, 0, 0)):
            pool[i], factor = _scrambled(half, factor, 0x931E8875)
        for source in range(4):
            for target in range(4):
                if source != target:
                    hashed, factor = _scrambled(pool[source], factor, 0x931E8875)
                    mixed = 0xCA01F9DD * pool[target] - 0x4973F715 * hashed & _LOW
                    pool[target] = mixed ^ mixed >> 16
        factor = 0x8B51F9DD
        for i in range(4):
            low, factor = _scrambled(pool[2 * i % 4], factor, 0x58F38DED)
            high, factor = _scrambled(pool[(2 * i + 1) % 4], factor, 0x58F38DED)
            words[row, i] = high << 32 | low
