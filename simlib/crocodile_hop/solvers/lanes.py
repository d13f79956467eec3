"""Eight unsigned 32-bit numbers that compiled code handles as one, in a vector register if there is one.

Each of the eight is a *lane*. numba vectorises only long loops by itself, and these functions are for code
whose loops are all short.

Each is a numba intrinsic. It is called while numba compiles, with a typing context and the types of its
arguments, and returns its signature and a function that emits its LLVM instructions. Its docstring says what
those instructions do.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core.datamodel import default_manager
from numba.extending import intrinsic, models, register_model

from simlib.core.compiler.crossing import types

LANES = 8

_VECTOR = ir.VectorType(ir.IntType(32), LANES)


class _LanesType(types.Type):
    """numba's type for a value of eight lanes."""

    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    """It tells numba to hold that type as an LLVM vector."""

    def __init__(self, manager: Any, numba_type: types.Type) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_LANES_TYPE = _LanesType()


def _define(signature: Any, emit: Callable[..., Any]) -> Any:
    """Return what numba expects of an intrinsic, given the simpler `emit(builder, *arguments)`."""
    return signature, lambda context, builder, _, arguments: emit(builder, *arguments)


def _address(builder: ir.IRBuilder, array_type: types.Type, array: ir.Value, index: ir.Value) -> ir.Value:
    """Emit a pointer to the vector that starts at `array[index]`."""
    data = default_manager[array_type].get(builder, array, "data")
    return builder.bitcast(builder.gep(data, [index]), _VECTOR.as_pointer())


@intrinsic
def load(_: object, array_type: types.Type, index_type: types.Type) -> Any:
    """Return `array[index : index + LANES]`, with no check of the bounds."""

    def emit(builder: ir.IRBuilder, array: ir.Value, index: ir.Value) -> ir.Value:
        return builder.load(_address(builder, array_type, array, index), align=4)

    return _define(_LANES_TYPE(array_type, types.intp), emit)


@intrinsic
def store(_: object, array_type: types.Type, index_type: types.Type, lanes_type: types.Type) -> Any:
    """Set `array[index : index + LANES]` to the lanes, with no check of the bounds."""

    def emit(builder: ir.IRBuilder, array: ir.Value, index: ir.Value, lanes: ir.Value) -> None:
        builder.store(lanes, _address(builder, array_type, array, index), align=4)

    return _define(types.none(array_type, types.intp, _LANES_TYPE), emit)


@intrinsic
def zeros(_: object) -> Any:
    """Return lanes that are all 0."""
    return _define(_LANES_TYPE(), lambda builder: _VECTOR(None))


@intrinsic
def add(_: object, first_type: types.Type, second_type: types.Type) -> Any:
    """Return the sum in each lane."""

    def emit(builder: ir.IRBuilder, first: ir.Value, second: ir.Value) -> ir.Value:
        return builder.add(first, second)

    return _define(_LANES_TYPE(_LANES_TYPE, _LANES_TYPE), emit)


@intrinsic
def maximum(_: object, first_type: types.Type, second_type: types.Type) -> Any:
    """Return the greater number in each lane."""

    def emit(builder: ir.IRBuilder, first: ir.Value, second: ir.Value) -> ir.Value:
        return builder.select(builder.icmp_unsigned(">", first, second), first, second)

    return _define(_LANES_TYPE(_LANES_TYPE, _LANES_TYPE), emit)


@intrinsic
def flip(_: object, lanes_type: types.Type) -> Any:
    """Return the same numbers, last first."""

    def emit(builder: ir.IRBuilder, lanes: ir.Value) -> ir.Value:
        backwards = _VECTOR(list(reversed(range(LANES))))
        return builder.shuffle_vector(lanes, lanes, backwards)

    return _define(_LANES_TYPE(_LANES_TYPE), emit)
