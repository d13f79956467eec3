"""The crossing: the one place where Python calls compiled code, and where compiled code calls a strategy.

Only arrays, numbers and plain tuples of numbers cross. To pass anything else, such as a NamedTuple, numba
runs Python code on the way, and an interrupt at that moment crashes the process. A strategy crosses as the
address of its code.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, update_wrapper
from typing import Any, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numba.core import cgutils, event
from numba.extending import intrinsic
from numpy.typing import NDArray

from simlib.core.compiler.jit import Record, Records, compiled, inlined
from simlib.core.system import interrupts
from simlib.core.system.garbage import rarely_collecting_garbage

types: Any = numba.types

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# The numbers that a strategy's `prepare` works out, and their numba type. Compiled code can only read them.
Tables = NDArray[np.float32]
TABLES = types.Array(types.float32, 1, "C", readonly=True)

# The record by which compiled code knows the compiled strategy at a seat.
SEAT = np.dtype(
    [
        ("code", "i8"),  # The address of the strategy's code.
        ("tables", "i8"),  # The address of its tables.
        ("size", "i8"),  # The length of its tables.
        ("trusted", "?"),  # Whether it is one of our own.
        ("clairvoyant", "?"),  # Whether it may see what is hidden.
    ],
    align=True,
)

_CODE_BITS = 0xFFFFFFFF00000000  # The bits of a move's record that hold its code. See `move_code`.

_VIEW_TYPES: dict[type, Any] = {}  # The numba type of each game's `View`.


# Python calls compiled code.


def entry_point(
    function: Callable[Arguments, Result], *, check_types: bool = True, **options: object
) -> Callable[Arguments, Result]:
    """Compile a function that Python may call. It takes arrays, numbers and tuples, and returns no array.

    Its first call fixes the types of its arguments. Checking them again takes longer than a turn, so a
    function that is called in every turn, with only arrays of our own making, may do without `check_types`.
    """
    dispatcher: Any = compiled(function, is_for_python=True, **options)

    def first_call(*arguments: Any) -> Result:
        with guard_compiler():
            _compile_once(dispatcher, tuple(map(numba.typeof, arguments)))
        (overload,) = dispatcher.overloads.values()
        compiled_function = dispatcher if check_types else overload.entry_point
        # A partial can be pointed at another function, so that later calls pass through no Python code.
        call.__setstate__((compiled_function, (), None, vars(call)))
        return compiled_function(*arguments)

    call: Any = update_wrapper(partial(first_call), function)
    return cast(Callable[Arguments, Result], call)


def entry_point_with(
    *, check_types: bool = True, **options: object
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Return a decorator like `entry_point`, with `check_types` or options of numba's."""
    return lambda function: entry_point(function, check_types=check_types, **options)


@contextmanager
def guard_compiler() -> Iterator[None]:
    """Raise an interrupt in this block only between the compiler's passes, where it can survive one."""
    if numba.config.DISABLE_JIT:
        raise ValueError(
            "NUMBA_DISABLE_JIT is set, and the games run only as compiled code: unset it and start again"
        )
    listener = event.install_listener("numba:run_pass", _CheckBetweenPasses())
    with interrupts.defer(), listener, rarely_collecting_garbage():
        yield


class _CheckBetweenPasses(event.Listener):
    def on_start(self, _: Any) -> None:
        interrupts.check()

    def on_end(self, _: Any) -> None:
        pass


def _compile_once(dispatcher: Any, argument_types: tuple[Any, ...]) -> None:
    """Compile an entry point for these types and for no others. Refuse any type that cannot cross."""
    with numba.core.compiler_lock.global_compiler_lock:
        if not dispatcher.overloads:  # Another thread may have come first.
            dispatcher.compile(argument_types)
        return_type = dispatcher.nopython_signatures[0].return_type
        other_than_arrays = [kind for kind in argument_types if not isinstance(kind, types.Array)]
        for kind in (*other_than_arrays, return_type):
            if not _is_plain(kind):
                raise TypeError(f"{dispatcher.__name__} cannot pass {kind} to or from Python")
        dispatcher.disable_compile()


def _is_plain(kind: Any) -> bool:
    """Return whether a numba type is a number, a bool, None or a plain tuple of those."""
    if isinstance(kind, types.BaseAnonymousTuple):
        return all(map(_is_plain, kind))
    return isinstance(kind, types.Number | types.Boolean | types.NoneType)


class MoveBuffer(threading.local):
    """An array for each thread, which compiled code fills with moves. A new one each time would be slow."""

    def __init__(self, move_record: np.dtype[np.void], capacity: int) -> None:
        moves = np.zeros(capacity, move_record)
        codes = moves.view(np.int32)[1::2].data
        self.arrays = moves, codes  # They are one attribute, since each look-up in a thread's data is slow.


# Compiled code calls a strategy.


def strategy_argument_types(view: tuple[object, ...], move_record: np.dtype[np.void]) -> tuple[Any, ...]:
    """Return the numba types of (view, moves, tables, rng) in a game, given an example of its view."""
    view_type = numba.typeof(view)
    _VIEW_TYPES[type(view)] = view_type
    moves_type = numba.from_dtype(move_record)[::1]
    return view_type, moves_type, TABLES, types.int64


def address_of(choose: Any, argument_types: tuple[Any, ...]) -> int:
    """Return the address of a strategy's code, which must already be compiled for these types."""
    overload = choose.overloads[argument_types]
    return int(overload.library.get_pointer_to_function(overload.fndesc.llvm_func_name))


@intrinsic
def _call_strategy(typing_context: Any, strategy: Any, view: Any, moves: Any, rng: Any) -> Any:
    """Call a strategy that is given as the `code`, `tables` and `size` of its seat.

    The call follows numba's own convention, so that an exception in the strategy reaches the caller. As in
    any intrinsic, the arguments here are numba types, and `generate` writes the code for their values.
    """
    view_type = _VIEW_TYPES[view.instance_class]
    argument_types = (view_type, moves, TABLES, types.int64)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> object:
        strategy, view, moves, rng = values
        code_address, tables_address, size = cgutils.unpack_tuple(builder, strategy)

        tables = context.make_array(TABLES)(context, builder)
        data = builder.inttoptr(tables_address, tables.data.type)
        item_size = context.get_constant(types.intp, np.dtype(np.float32).itemsize)
        context.populate_array(
            tables, data=data, shape=[size], strides=[item_size], itemsize=item_size, meminfo=None
        )

        convention = context.call_conv
        function_type = convention.get_function_type(types.int64, argument_types)
        function = builder.inttoptr(code_address, function_type.as_pointer())
        arguments = [view, moves, tables._getvalue(), rng]
        status, index = convention.call_function(builder, function, types.int64, argument_types, arguments)
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return index

    return types.int64(strategy, view_type, moves, types.int64), generate


@inlined
def move_code(moves: Records, index: int) -> int:
    """Return a move as one number, its code. In every game, a move is a record of eight bytes:

    byte   0  1  2  3 | 4      5      6      7
           worth      | the game's own fields: the code
    """
    return moves.view(np.int64)[index] >> 32


@inlined
def ask_strategy(seat: Record, view: tuple[object, ...], moves: Records, count: int, rng: int) -> int:
    """Return the index of the move that a seat's strategy picks from `moves[:count]`, or -1 if it is none.

    A user's strategy gets a copy of the moves, further on in the buffer, so nothing it writes is ever played.
    """
    strategy = (seat.code, seat.tables, seat.size)
    if seat.trusted:
        return _call_strategy(strategy, view, moves[: count & 0xFF], rng)  # The mask spares a check for sign.

    # The indices are unsigned, so that numba does not test each for being negative.
    bits = moves.view(np.uint64)
    for i in range(np.uint64(count)):
        bits[np.uint64(count) + i] = bits[i] & np.uint64(_CODE_BITS)  # Each worth starts at 0.
    pick = _call_strategy(strategy, view, moves[count : 2 * count], rng)
    if not 0 <= pick < count:
        return -1

    picked_code = move_code(moves, count + pick)
    if picked_code == move_code(moves, pick):
        return pick
    for i in range(count):  # The strategy may have sorted its copy.
        if picked_code == move_code(moves, i):
            return i
    return -1
