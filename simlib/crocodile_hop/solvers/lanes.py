"""Eight unsigned 32-bit numbers that compiled code handles as one, in a vector register if there is one.

numba vectorises only long loops by itself. These are for code whose loops are all short.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core.datamodel import default_manager
from numba.extending import intrinsic, models, register_model

from simlib.core.compiler.crossing import types

LANES = 8

_NUMBER = ir.IntType(32)
_VECTOR = ir.VectorType(_NUMBER, LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, of: types.Type) -> None:
        super().__init__(manager, of, _VECTOR)


_lanes = _LanesType()


def _emitting(signature: Any, emit: Callable[..., Any]) -> Any:
    """What numba expects of an intrinsic, from `emit(builder, *arguments)`."""
    return signature, lambda context, builder, _, arguments: emit(builder, *arguments)


def _address(builder: ir.IRBuilder, array_type: types.Type, array: ir.Value, at: ir.Value) -> ir.Value:
    fields = default_manager[array_type]
    return builder.bitcast(builder.gep(fields.get(builder, array, "data"), [at]), _VECTOR.as_pointer())


@intrinsic
def load(_: object, array: types.Type, at: types.Type) -> Any:
    """`array[at : at + LANES]`, with no check of the bounds."""
    return _emitting(
        _lanes(array, types.intp),
        lambda builder, values, at: builder.load(_address(builder, array, values, at), align=4),
    )


@intrinsic
def store(_: object, array: types.Type, at: types.Type, lanes: types.Type) -> Any:
    """`array[at : at + LANES] = lanes`, with no check of the bounds."""

    def emit(builder: ir.IRBuilder, values: ir.Value, at: ir.Value, lanes: ir.Value) -> None:
        builder.store(lanes, _address(builder, array, values, at), align=4)

    return _emitting(types.none(array, types.intp, _lanes), emit)


@intrinsic
def zeros(_: object) -> Any:
    return _emitting(_lanes(), lambda builder: _VECTOR(None))


@intrinsic
def add(_: object, first: types.Type, second: types.Type) -> Any:
    return _emitting(_lanes(_lanes, _lanes), lambda builder, a, b: builder.add(a, b))


@intrinsic
def maximum(_: object, first: types.Type, second: types.Type) -> Any:
    return _emitting(
        _lanes(_lanes, _lanes), lambda builder, a, b: builder.select(builder.icmp_unsigned(">", a, b), a, b)
    )


@intrinsic
def flip(_: object, lanes: types.Type) -> Any:
    """The same numbers, last first."""
    backwards = _VECTOR(list(reversed(range(LANES))))
    return _emitting(_lanes(_lanes), lambda builder, a: builder.shuffle_vector(a, a, backwards))
