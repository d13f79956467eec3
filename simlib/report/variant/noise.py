"""What counts as a finding, when so many things are looked at that chance alone would give some."""

from math import hypot, isnan
from statistics import NormalDist

from simlib.core.measures.intervals import Z
from simlib.report.rows import TableRow

# A variant's report makes about 40 comparisons. Each gets a fortieth of the usual 5% (Bonferroni).
STRETCH = NormalDist().inv_cdf(1 - 0.025 / 40) / Z


def beyond_noise(found: TableRow, margin: float = 0, line: float = 0) -> int:
    """1 or -1 if it lies clearly above or below the line. `margin` is for noise other than sampling."""
    if isnan(found.value):  # They are bounds.
        return int(found.low > line + margin) - int(found.high < line - margin)
    down, up = (hypot(STRETCH * (end - found.value), margin) for end in (found.low, found.high))
    return int(found.value - down > line) - int(found.value + up < line)


def clearly_apart(new: TableRow, old: TableRow) -> int:
    """The same for two independent estimates."""
    gap = new.value - old.value
    up, down = (
        hypot(new.value - new.low, old.high - old.value),
        hypot(new.high - new.value, old.value - old.low),
    )
    return int(gap > STRETCH * up) - int(-gap > STRETCH * down)
