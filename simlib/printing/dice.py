"""Rolling any die with an ordinary one."""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import product
from math import gcd
from typing import Generic, NamedTuple, TypeVar

Face = TypeVar("Face", bound=Hashable)


class Reading(NamedTuple, Generic[Face]):
    """Roll so many times, and read the rolls as the digits of a number. Each span of numbers is one face."""

    rolls: int
    spans: list[tuple[str, str, Face | None]]  # The first, the last, and the face. None means to roll again.


def reading(faces: Iterable[Face]) -> Reading[Face]:
    """With the fewest rolls that give each face exactly its chance."""
    counts = Counter(faces)
    common = gcd(*counts.values())
    ways, rolls = counts.total() // common, 1
    while 6**rolls < ways:
        rolls += 1
    numbers = ["".join(digits) for digits in product("123456", repeat=rolls)]
    spans: list[tuple[str, str, Face | None]] = []
    start = 0
    for face, count in counts.items():
        end = start + count // common * (len(numbers) // ways)
        spans.append((numbers[start], numbers[end - 1], face))
        start = end
    if start < len(numbers):
        spans.append((numbers[start], numbers[-1], None))
    return Reading(rolls, spans)
