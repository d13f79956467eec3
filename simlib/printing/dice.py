"""How to roll any die with an ordinary one, and the table that tells players so."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from itertools import product
from math import gcd
from typing import Generic, NamedTuple, TypeVar

from simlib.printing.document import Block, Words, heading, paragraph, table

Face = TypeVar("Face", bound=Hashable)


class DieMapping(NamedTuple, Generic[Face]):
    """A way to roll a die: players roll so many times, and read the rolls as the digits of a number.

    Each span is a first number, a last number and the face that they stand for. None means to roll again.
    """

    rolls: int
    spans: list[tuple[str, str, Face | None]]


def map_to_ordinary_die(faces: Iterable[Face]) -> DieMapping[Face]:
    """Return the mapping with the fewest rolls that gives each face exactly its chance."""
    counts = Counter(faces)
    divisor = gcd(*counts.values())
    weights = {face: count // divisor for face, count in counts.items()}
    total_weight = sum(weights.values())

    rolls = 1
    while 6**rolls < total_weight:
        rolls += 1
    numbers = ["".join(digits) for digits in product("123456", repeat=rolls)]
    numbers_per_weight = len(numbers) // total_weight

    spans: list[tuple[str, str, Face | None]] = []
    start = 0
    for face, weight in weights.items():
        end = start + weight * numbers_per_weight
        spans.append((numbers[start], numbers[end - 1], face))
        start = end
    if start < len(numbers):
        spans.append((numbers[start], numbers[-1], None))
    return DieMapping(rolls, spans)


def die_table(title: str, faces: Iterable[Face], describe_face: Callable[[Face], Words]) -> list[Block]:
    """Return a section that says what each roll of an ordinary die stands for."""
    mapping = map_to_ordinary_die(faces)
    blocks = [heading(title)]
    if mapping.rolls > 1:
        example = "2513"[: mapping.rolls].ljust(mapping.rolls, "4")
        blocks.append(
            paragraph(
                f"Six faces cannot give this die. Roll {mapping.rolls} times, and read the rolls as one"
                f" number: {', then '.join(example)} is {example}."
            )
        )
    rows = []
    for first, last, face in mapping.spans:
        numbers = first if first == last else f"{first} to {last}"
        meaning = "Roll again" if face is None else describe_face(face)
        rows.append([numbers, meaning])
    blocks.append(table(["You roll", "It stands for"], rows, widths=[1, 5]))
    return blocks
