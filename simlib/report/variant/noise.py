"""What counts as a finding, when so many things are looked at that chance alone would give some."""

from math import hypot, isnan
from statistics import NormalDist

from simlib.core.measures.intervals import Estimate, Z, side_of
from simlib.report.rows import TableRow

# A variant's report makes about 40 comparisons. Each gets a fortieth of the usual 5% (Bonferroni).
STRETCH = NormalDist().inv_cdf(1 - 0.025 / 40) / Z


def beyond_noise(found: TableRow | Estimate, margin: float = 0, line: float = 0) -> int:
    """Return 1 if an estimate lies clearly above the line, -1 if it lies clearly below, and otherwise 0.

    `margin` is for noise that does not come from sampling.
    """
    if isnan(found.value):  # It has only bounds.
        return side_of(found.low - margin, found.high + margin, line)
    down, up = (hypot(STRETCH * (end - found.value), margin) for end in (found.low, found.high))
    return side_of(found.value - down, found.value + up, line)


def clearly_apart(new: TableRow, old: TableRow) -> int:
    """Return 1 or -1 if the new estimate lies clearly above or below an independent old one, or else 0."""
    gap = new.value - old.value
    up, down = (
        hypot(new.value - new.low, old.high - old.value),
        hypot(new.high - new.value, old.value - old.low),
    )
    return side_of(gap - STRETCH * up, gap + STRETCH * down)
