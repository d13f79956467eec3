"""A hand is one way that a player's bees can stand. Hands are numbered, to index tables by."""

from itertools import combinations
from math import comb

import numpy as np

from simlib.core.compiler.jit import Integers, bit_count, inlined, trailing_zeros
from simlib.summ_herum.engine import RulesRecord
from simlib.summ_herum.rules import Rules


def _places(rules: Rules) -> int:
    return rules.board.squares + rules.board.pockets * len(rules.board.hideouts)


def hand_count(rules: Rules) -> int:
    return sum(comb(_places(rules), out) for out in range(rules.bees + 1))


def all_hands(rules: Rules) -> Integers:
    """Each hand's masks of squares and of pockets, in the order of `hand_number`."""
    bits = [(1 << square, 0) for square in range(rules.board.squares)]
    bits += [(0, 1 << square) for square in rules.board.hideouts if rules.board.pockets]
    hands = [hand for out in range(rules.bees + 1) for hand in combinations(range(len(bits)), out)]
    hands.sort(key=lambda hand: (len(hand), hand[::-1]))
    return np.array(
        [[sum(bits[place][kind] for place in hand) for kind in (0, 1)] for hand in hands], np.int64
    )


@inlined
def _choose(n: int, k: int) -> int:
    return 1 if k == 0 else n if k == 1 else n * (n - 1) >> 1 if k == 2 else n * (n - 1) * (n - 2) // 6


@inlined
def hand_number(rules: RulesRecord, ring: int, pocketed: int) -> int:
    """Hands with fewer bees out come first, and the rest is the combinatorial number system."""
    places, number, out = rules.squares + bit_count(rules.pockets), 0, 0
    while ring:
        number += _choose(places, out) + _choose(trailing_zeros(ring), out + 1)
        ring, out = ring & ring - 1, out + 1
    while pocketed:
        place = rules.squares + bit_count(rules.pockets & (pocketed & -pocketed) - 1)
        number += _choose(places, out) + _choose(place, out + 1)
        pocketed, out = pocketed & pocketed - 1, out + 1
    return number
