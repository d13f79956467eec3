"""`exp` and `log` from plain arithmetic, which gives the same bits on every machine.

Each system's maths library rounds its own way, and training would turn such a difference into other moves.
These two are right to about twelve digits.
"""

import numpy as np

from simlib.core.compiler.jit import inlined

_LOG_2 = 0.6931471805599453
_SQRT_2 = 1.4142135623730951
_MAX_POWER = 700.0  # Beyond this, `exp` would leave the range of a float.

# These describe the bits of a float64.
_MANTISSA_BITS = 52
_EXPONENT_BIAS = 1023


@inlined
def exp(power: float) -> float:
    """Split off a power of two, and sum the Taylor series for the small rest."""
    power = min(max(power, -_MAX_POWER), _MAX_POWER)
    doublings = int(np.floor(power / _LOG_2 + 0.5))
    rest = power - doublings * _LOG_2
    series = 1.0
    for term in range(11, 0, -1):
        series = 1 + series * rest * (1 / term)
    return series * _power_of_two(doublings)


@inlined
def log(number: float) -> float:
    """Split a positive number into a power of two and a factor near 1, and sum the series for that factor."""
    bits = np.float64(number * _SQRT_2).view(np.int64)
    doublings = int(bits >> _MANTISSA_BITS) - _EXPONENT_BIAS
    factor = number * _power_of_two(-doublings)
    ratio = (factor - 1) / (factor + 1)  # The factor's logarithm is twice the inverse tanh of this.
    series = 0.0
    for term in range(15, 0, -2):
        series = 1 / term + series * ratio * ratio
    return doublings * _LOG_2 + 2 * ratio * series


@inlined
def _power_of_two(exponent: int) -> float:
    return float(np.int64((exponent + _EXPONENT_BIAS) << _MANTISSA_BITS).view(np.float64))
