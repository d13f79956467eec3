"""SplitMix64 (Steele, Lea and Flood, 2014), read by index.

A stream is one integer, its key, and any of its numbers can be had without drawing those before it.
So no game depends on another, and no roll on the rolls that were used before it.
"""

import numpy as np

from simlib.core.compiler.jit import compiled

CHANCE, CHOICES = 0, 1  # Deals and dice never share a stream with strategies.


@compiled
def draw(key: int, index: int) -> int:
    """Number `index`, from 0, of the stream seeded with `key`: 64 bits that can key a further stream."""
    z = np.uint64(key) + np.uint64(index + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(z ^ z >> np.uint64(31))  # type: ignore[return-value]


@compiled
def below(bits: int, n: int) -> int:
    """A whole number from 0 to n - 1, from the high half of `bits`. No chance is off by over 2**-32."""
    return (bits >> 32 & 0xFFFFFFFF) * n >> 32


@compiled
def stream(seed: int, game: int, purpose: int) -> int:
    """The key of one game's CHANCE or CHOICES."""
    return draw(draw(draw(seed, 0), purpose), game)
