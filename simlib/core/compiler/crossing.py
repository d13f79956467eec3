"""The one place where Python calls compiled code, and compiled code calls a strategy.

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

types: Any = numba.types

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

Tables = NDArray[np.float32]  # What a strategy prepares. Compiled code can only read them.
TABLES = types.Array(types.float32, 1, "C", readonly=True)

# A compiled strategy at its seat: the addresses of its code and of its tables, whether it is our own,
# and whether it may see what is hidden.
SEAT = np.dtype(
    [("code", "i8"), ("tables", "i8"), ("size", "i8"), ("trusted", "?"), ("clairvoyant", "?")], align=True
)

_VIEWS: dict[type, Any] = {}


class Scratch(threading.local):
    """For each thread, room for a game's moves, and a view of their codes. New arrays would cost too much."""

    def __init__(self, move: np.dtype[np.void], size: int) -> None:
        moves = np.zeros(size, move)
        self.arrays = moves, moves.view(np.int32)[1::2].data


class _CheckBetweenPasses(event.Listener):
    def on_start(self, _: Any) -> None:
        interrupts.check()

    def on_end(self, _: Any) -> None:
        pass


@contextmanager
def compiling() -> Iterator[None]:
    """The compiler survives an interrupt only between its passes, so that is where one is raised."""
    if numba.config.DISABLE_JIT:
        raise ValueError(
            "NUMBA_DISABLE_JIT is set, and the games run only as compiled code: unset it and start again"
        )
    with interrupts.deferred(), event.install_listener("numba:run_pass", _CheckBetweenPasses()):
        yield


def entry(
    function: Callable[Arguments, Result], *, check_types: bool = True, **options: object
) -> Callable[Arguments, Result]:
    """Compile a function that Python may call: it takes arrays, numbers and tuples, and returns no array.

    Its first call fixes the types of its arguments. Checking them again takes longer than a turn, so a
    function that is called in every turn, with only arrays of our own making, may do without `check_types`.
    """
    dispatcher: Any = compiled(function, **options)

    def first_call(*arguments: Any) -> Result:
        with compiling():
            _compile(dispatcher, tuple(map(numba.typeof, arguments)))
        (result,) = dispatcher.overloads.values()
        # A partial can be pointed at another function, so that later calls pass through no Python code.
        call.__setstate__((dispatcher if check_types else result.entry_point, (), None, vars(call)))
        return call(*arguments)

    call: Any = update_wrapper(partial(first_call), function)
    return cast(Callable[Arguments, Result], call)


def entry_with(
    *, check_types: bool = True, **options: object
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """`entry` with options of numba's."""
    return lambda function: entry(function, check_types=check_types, **options)


def _compile(dispatcher: Any, arguments: tuple[Any, ...]) -> None:
    with numba.core.compiler_lock.global_compiler_lock:
        if not dispatcher.overloads:
            dispatcher.compile(arguments)
        result = dispatcher.nopython_signatures[0].return_type
        refused = [each for each in arguments if not isinstance(each, types.Array) and not _is_plain(each)]
        if refused or not _is_plain(result):
            raise TypeError(f"{dispatcher.__name__} cannot pass {(refused or [result])[0]} to or from Python")
        dispatcher.disable_compile()


def _is_plain(kind: Any) -> bool:
    if isinstance(kind, types.BaseAnonymousTuple):
        return all(map(_is_plain, kind))
    return isinstance(kind, types.Number | types.Boolean | types.NoneType)


def chooser_types(view: tuple[object, ...], move: np.dtype[np.void]) -> tuple[Any, ...]:
    """The types that a game's compiled strategies take, from an example of its view and from its move."""
    _VIEWS[type(view)] = numba.typeof(view)
    return _VIEWS[type(view)], numba.from_dtype(move)[::1], TABLES, types.int64


def address_of(chooser: Any, arguments: tuple[Any, ...]) -> int:
    """Where the code of a strategy that has been compiled for these types starts."""
    result = chooser.overloads[arguments]
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


@intrinsic
def _call(_: Any, seat: Any, view: Any, moves: Any, rng: Any) -> Any:
    """Call the strategy of (code, tables, size), as numba calls its own, so that exceptions pass."""
    arguments = (_VIEWS[view.instance_class], moves, TABLES, types.int64)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> object:
        seat, view, moves, rng = values
        code, data, size = cgutils.unpack_tuple(builder, seat)
        tables = context.make_array(TABLES)(context, builder)
        data, stride = builder.inttoptr(data, tables.data.type), context.get_constant(types.intp, 4)
        context.populate_array(
            tables, data=data, shape=[size], strides=[stride], itemsize=stride, meminfo=None
        )

        convention = context.call_conv
        function = builder.inttoptr(code, convention.get_function_type(types.int64, arguments).as_pointer())
        values = [view, moves, tables._getvalue(), rng]
        status, index = convention.call_function(builder, function, types.int64, arguments, values)
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return index

    return types.int64(seat, arguments[0], moves, types.int64), generate


@inlined
def move_code(moves: Records, index: int) -> int:
    """A move as one number. Every game's move is a record of eight bytes, which starts with its worth.

    byte   0  1  2  3 | 4      5      6      7
           worth      | the game's own fields: the code
    """
    return moves.view(np.int64)[index] >> 32


@inlined
def ask(seat: Record, view: tuple[object, ...], moves: Records, n: int, rng: int) -> int:
    """The index of the move that a compiled strategy picks from `moves[:n]`, or -1 if it is none of them.

    A user's strategy gets a copy, in the room after them, so that nothing it writes is ever played.
    """
    strategy = (seat.code, seat.tables, seat.size)
    if seat.trusted:
        return _call(strategy, view, moves[:n], rng)
    words = moves.view(np.uint64)
    for i in range(np.uint64(n)):
        words[np.uint64(n) + i] = words[i] & np.uint64(0xFFFFFFFF00000000)  # Each worth starts at 0.
    pick = _call(strategy, view, moves[n : 2 * n], rng)
    if not 0 <= pick < n:
        return -1
    if move_code(moves, n + pick) == move_code(moves, pick):
        return pick
    for i in range(n):  # The strategy may have sorted its copy.
        if move_code(moves, n + pick) == move_code(moves, i):
            return i
    return -1
