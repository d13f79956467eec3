"""Eight unsigned 32-bit numbers that compiled code handles as one, in a vector register if there is one.

Each of the eight is a *lane*. `simlib.core.compiler.vectors` explains how such operations are written.
"""

from typing import Any

from llvmlite import ir
from numba.extending import intrinsic

from simlib.core.compiler.crossing import types
from simlib.core.compiler.vectors import VectorType, define, define_load
from simlib.core.compiler.vectors import store as store

LANES = 8

_VECTOR = ir.VectorType(ir.IntType(32), LANES)
_LANES_TYPE = VectorType(_VECTOR)


@intrinsic
def load(_: object, array_type: types.Type, index_type: types.Type) -> Any:
    """Return `array[index : index + LANES]`, with no check of the bounds."""
    return define_load(_LANES_TYPE, array_type)


@intrinsic
def zeros(_: object) -> Any:
    """Return lanes that are all 0."""
    return define(_LANES_TYPE(), lambda builder: _VECTOR(None))


@intrinsic
def add(_: object, first_type: types.Type, second_type: types.Type) -> Any:
    """Return the sum in each lane."""

    def emit(builder: ir.IRBuilder, first: ir.Value, second: ir.Value) -> ir.Value:
        return builder.add(first, second)

    return define(_LANES_TYPE(_LANES_TYPE, _LANES_TYPE), emit)


@intrinsic
def maximum(_: object, first_type: types.Type, second_type: types.Type) -> Any:
    """Return the greater number in each lane."""

    def emit(builder: ir.IRBuilder, first: ir.Value, second: ir.Value) -> ir.Value:
        return builder.select(builder.icmp_unsigned(">", first, second), first, second)

    return define(_LANES_TYPE(_LANES_TYPE, _LANES_TYPE), emit)


@intrinsic
def flip(_: object, lanes_type: types.Type) -> Any:
    """Return the same numbers, last first."""

    def emit(builder: ir.IRBuilder, lanes: ir.Value) -> ir.Value:
        backwards = _VECTOR(list(reversed(range(LANES))))
        return builder.shuffle_vector(lanes, lanes, backwards)

    return define(_LANES_TYPE(_LANES_TYPE), emit)
