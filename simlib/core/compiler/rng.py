"""Random numbers from SplitMix64 (Steele, Lea and Flood, 2014), read by index.

A stream of random numbers is given by one integer, its key. Any of its numbers can be had without drawing
those before it. So no game depends on another, and no roll on the rolls that were used before it.
"""

import numpy as np

from simlib.core.compiler.jit import compiled

# Each game has two streams, so that its deal and dice never depend on what its strategies draw.
LUCK_STREAM = 0
CHOICE_STREAM = 1


@compiled
def draw(key: int, index: int) -> int:
    """Return number `index`, from 0, of the stream with this key. Its 64 bits can key a further stream."""
    z = np.uint64(key) + np.uint64(index + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(z ^ (z >> np.uint64(31)))  # type: ignore[return-value]


@compiled
def below(bits: int, n: int) -> int:
    """Turn random bits into a whole number from 0 to n - 1. No number's chance is off by more than 2**-32."""
    high_half = (bits >> 32) & 0xFFFFFFFF
    return (high_half * n) >> 32


@compiled
def stream_key(seed: int, game: int, purpose: int) -> int:
    """Return the key of one of a game's streams. `purpose` is LUCK_STREAM or CHOICE_STREAM."""
    return draw(draw(draw(seed, 0), purpose), game)
