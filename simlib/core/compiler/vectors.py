"""Vectors: a few numbers that compiled code handles as one value, and keeps in the processor's registers.

numba vectorises only long loops by itself, and writes each partial sum back to its array. This module has
what any kind of vector needs, and the operations on vectors of 32 floats.

Each operation is a numba intrinsic. It is called while numba compiles, with a typing context and the types of
its arguments, and returns its signature and a function that emits its LLVM instructions. Its docstring says
what those instructions do.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core.datamodel import default_manager
from numba.extending import intrinsic, models, register_model

from simlib.core.compiler.crossing import types

FLOATS = 32  # The length of a vector of floats.


class VectorType(types.Type):
    """numba's type for a vector."""

    def __init__(self, llvm_type: ir.VectorType) -> None:
        super().__init__(f"Vector{llvm_type.count}x{llvm_type.element}")
        self.llvm_type = llvm_type

    def address(self, builder: ir.IRBuilder, array_type: types.Type, array: ir.Value, index: ir.Value) -> Any:
        """Emit a pointer to the vector that starts at `array[index]`."""
        data = default_manager[array_type].get(builder, array, "data")
        return builder.bitcast(builder.gep(data, [index]), self.llvm_type.as_pointer())


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    """It tells numba to hold that type as an LLVM vector."""

    def __init__(self, manager: Any, numba_type: VectorType) -> None:
        super().__init__(manager, numba_type, numba_type.llvm_type)


def define(signature: Any, emit: Callable[..., Any]) -> Any:
    """Return what numba expects of an intrinsic, given the simpler `emit(builder, *arguments)`."""
    return signature, lambda context, builder, _, arguments: emit(builder, *arguments)


def define_load(vector_type: VectorType, array_type: types.Type) -> Any:
    def emit(builder: ir.IRBuilder, array: ir.Value, index: ir.Value) -> ir.Value:
        return builder.load(vector_type.address(builder, array_type, array, index), align=4)

    return define(vector_type(array_type, types.intp), emit)


@intrinsic
def store(_: object, array_type: types.Type, index_type: types.Type, vector_type: VectorType) -> Any:
    """Write a vector to an array from `index` on, with no check of the bounds."""

    def emit(builder: ir.IRBuilder, array: ir.Value, index: ir.Value, vector: ir.Value) -> None:
        builder.store(vector, vector_type.address(builder, array_type, array, index), align=4)

    return define(types.none(array_type, types.intp, vector_type), emit)


_FLOATS = ir.VectorType(ir.FloatType(), FLOATS)
_FLOATS_TYPE = VectorType(_FLOATS)


@intrinsic
def load(_: object, array_type: types.Type, index_type: types.Type) -> Any:
    """Return `array[index : index + FLOATS]`, with no check of the bounds."""
    return define_load(_FLOATS_TYPE, array_type)


@intrinsic
def zeros(_: object) -> Any:
    """Return floats that are all 0."""
    return define(_FLOATS_TYPE(), lambda builder: _FLOATS(None))


@intrinsic
def add(_: object, first_type: types.Type, second_type: types.Type) -> Any:
    """Return the sum of two vectors."""
    return define(_FLOATS_TYPE(_FLOATS_TYPE, _FLOATS_TYPE), ir.IRBuilder.fadd)


@intrinsic
def scale(_: object, factor_type: types.Type, vector_type: types.Type) -> Any:
    """Return a vector with each number multiplied by the factor."""

    def emit(builder: ir.IRBuilder, factor: ir.Value, vector: ir.Value) -> ir.Value:
        index_type = ir.IntType(32)
        in_first_place = builder.insert_element(_FLOATS(None), factor, index_type(0))
        first_place_always = ir.VectorType(index_type, FLOATS)(None)
        return builder.fmul(
            builder.shuffle_vector(in_first_place, in_first_place, first_place_always), vector
        )

    return define(_FLOATS_TYPE(types.float32, _FLOATS_TYPE), emit)


@intrinsic
def relu(_: object, vector_type: types.Type) -> Any:
    """Return a vector with 0 in place of each negative number."""

    def emit(builder: ir.IRBuilder, vector: ir.Value) -> ir.Value:
        return builder.select(builder.fcmp_ordered("<", vector, _FLOATS(None)), _FLOATS(None), vector)

    return define(_FLOATS_TYPE(_FLOATS_TYPE), emit)
