"""A *hand* is one way in which a player's bees can stand. Hands are numbered, so that they can index tables.

A bee that is out of the hive is on a *spot*. The spots are the squares in order, and then the pockets.
"""

from itertools import combinations
from math import comb

import numpy as np

from simlib.core.compiler.jit import Integers, bit_count, inlined, trailing_zeros
from simlib.summ_herum.engine import RulesRecord
from simlib.summ_herum.rules import Rules


def _spot_masks(rules: Rules) -> list[tuple[int, int]]:
    """Return, for each spot, a lone bee's mask of squares and its mask of pockets."""
    spots = [(1 << square, 0) for square in range(rules.board.squares)]
    if rules.board.pockets:
        spots += [(0, 1 << square) for square in rules.board.hideouts]
    return spots


def hand_count(rules: Rules) -> int:
    pockets = len(rules.board.hideouts) if rules.board.pockets else 0
    return sum(comb(rules.board.squares + pockets, bees_out) for bees_out in range(rules.bees + 1))


def all_hands(rules: Rules) -> Integers:
    """Return each hand's mask of squares and its mask of pockets, in the order of `hand_number`."""
    spot_masks = _spot_masks(rules)
    hands = []
    for bees_out in range(rules.bees + 1):
        choices = combinations(range(len(spot_masks)), bees_out)
        for spots in sorted(choices, key=lambda spots: spots[::-1]):
            ring = 0
            pocketed = 0
            for spot in spots:
                square_mask, pocket_mask = spot_masks[spot]
                ring |= square_mask
                pocketed |= pocket_mask
            hands.append((ring, pocketed))
    return np.array(hands, np.int64)


@inlined
def _binomial(n: int, k: int) -> int:
    """Return `comb(n, k)`, for a `k` of up to 3."""
    if k == 0:
        return 1
    if k == 1:
        return n
    if k == 2:
        return n * (n - 1) >> 1
    return n * (n - 1) * (n - 2) // 6


@inlined
def hand_number(rules: RulesRecord, ring: int, pocketed: int) -> int:
    """Return a hand's number. Those with fewer bees out come first.

    Hands with as many bees out follow the combinatorial number system. So each bee adds two terms. The first
    skips the hands with one bee fewer out, and the second is the bee's own term in that system.
    """
    spots = rules.squares + bit_count(rules.pockets)
    number = 0
    bees_out = 0
    while ring:
        number += _binomial(spots, bees_out) + _binomial(trailing_zeros(ring), bees_out + 1)
        ring &= ring - 1
        bees_out += 1
    while pocketed:
        lowest_pocket = pocketed & -pocketed
        spot = rules.squares + bit_count(rules.pockets & (lowest_pocket - 1))
        number += _binomial(spots, bees_out) + _binomial(spot, bees_out + 1)
        pocketed &= pocketed - 1
        bees_out += 1
    return number
