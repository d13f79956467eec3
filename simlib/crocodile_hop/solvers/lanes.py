"""Eight unsigned 32-bit numbers that compiled code handles as one, in a vector register if there is one.

numba vectorises only long loops by itself. These are for code whose loops are all short.
"""

from collections.abc import Callable

from llvmlite import ir
from numba.core.datamodel import default_manager
from numba.extending import intrinsic, models, register_model

from simlib.core.compiler.crossing import types
from simlib.core.compiler.jit import NumbaObject

LANES = 8

_NUMBER = ir.IntType(32)
_VECTOR = ir.VectorType(_NUMBER, LANES)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: NumbaObject, of: NumbaObject) -> None:
        super().__init__(manager, of, _VECTOR)


_lanes = _LanesType()


def _emitting(signature: NumbaObject, emit: Callable[..., NumbaObject]) -> NumbaObject:
    """What numba expects of an intrinsic, from `emit(builder, *arguments)`."""
    return signature, lambda context, builder, _, arguments: emit(builder, *arguments)


def _address(
    builder: NumbaObject, array_type: NumbaObject, array: NumbaObject, at: NumbaObject
) -> NumbaObject:
    fields = default_manager[array_type]
    return builder.bitcast(builder.gep(fields.get(builder, array, "data"), [at]), _VECTOR.as_pointer())


@intrinsic
def load(_: NumbaObject, array: NumbaObject, at: NumbaObject) -> NumbaObject:
    """`array[at : at + LANES]`, with no check of the bounds."""
    return _emitting(
        _lanes(array, types.intp),
        lambda builder, values, at: builder.load(_address(builder, array, values, at), align=4),
    )


@intrinsic
def store(_: NumbaObject, array: NumbaObject, at: NumbaObject, lanes: NumbaObject) -> NumbaObject:
    """`array[at : at + LANES] = lanes`, with no check of the bounds."""

    def emit(builder: NumbaObject, values: NumbaObject, at: NumbaObject, lanes: NumbaObject) -> None:
        builder.store(lanes, _address(builder, array, values, at), align=4)

    return _emitting(types.none(array, types.intp, _lanes), emit)


@intrinsic
def zeros(_: NumbaObject) -> NumbaObject:
    return _emitting(_lanes(), lambda builder: _VECTOR(None))


@intrinsic
def add(_: NumbaObject, first: NumbaObject, second: NumbaObject) -> NumbaObject:
    return _emitting(_lanes(_lanes, _lanes), lambda builder, a, b: builder.add(a, b))


@intrinsic
def maximum(_: NumbaObject, first: NumbaObject, second: NumbaObject) -> NumbaObject:
    return _emitting(
        _lanes(_lanes, _lanes), lambda builder, a, b: builder.select(builder.icmp_unsigned(">", a, b), a, b)
    )


@intrinsic
def flip(_: NumbaObject, lanes: NumbaObject) -> NumbaObject:
    """The same numbers, last first."""
    backwards = _VECTOR(list(reversed(range(LANES))))
    return _emitting(_lanes(_lanes), lambda builder, a: builder.shuffle_vector(a, a, backwards))
