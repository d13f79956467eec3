"""A digest of typed rules that changes with their code, their parameters and whatever else they read."""

import dis
import hashlib
import os
import pickle
from collections.abc import Iterator
from functools import cached_property, lru_cache
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from simlib.core.compiler.snapshots import names_in
from simlib.core.rules.house import House
from simlib.core.rules.house_rule import HouseRule, state_of
from simlib.core.rules.purity import is_plain_class, is_users

_THIS_PROCESS = os.urandom(16).hex()


def fingerprint(house: House) -> str:
    """It is the same when a cell is run again unchanged. The bytes are only hashed, and never unpickled."""
    digest = hashlib.sha256()
    _Describer(SimpleNamespace(write=digest.update)).dump(tuple(house))
    return digest.hexdigest()


class _Describer(pickle.Pickler):
    """Pickle names a function or a class. This gives what the user's ones hold."""

    def __init__(self, file: Any) -> None:
        super().__init__(file)
        self._seen: dict[int, object] = {}
        self._words: set[str] = set()  # Every name in the code so far.

    def reducer_override(self, value: Any) -> Any:
        if value is tuple:
            return NotImplemented
        if id(value) in self._seen:
            return tuple, ((list(self._seen).index(id(value)),),)
        if (parts := self._parts(value)) is None:
            return NotImplemented
        self._seen[id(value)] = value
        return tuple, (parts,)

    def _parts(self, value: Any) -> tuple[object, ...] | None:
        if isinstance(value, HouseRule):
            return type(value), sorted(state_of(value).items())
        if isinstance(value, type):
            if not is_plain_class(value) and (value is HouseRule or not issubclass(value, HouseRule)):
                return value.__module__, value.__qualname__
            own = {name: part for name, part in vars(value).items() if _is_written(name, part)}
            return value.__name__, value.__bases__, own
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, CodeType):
            return value.co_code, value.co_consts, value.co_names, value.co_exceptiontable
        if isinstance(value, ModuleType):
            is_theirs = is_users(value.__name__, getattr(value, "__file__", None))
            used = sorted(self._words & set(vars(value))) if is_theirs else ["__version__"]
            return value.__name__, [vars(value).get(name) for name in used]
        if isinstance(value, property | cached_property | staticmethod | classmethod) or hasattr(
            value, "cache_info"
        ):
            return tuple(getattr(value, name, None) for name in ("fget", "func", "__wrapped__"))
        try:
            value.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
        except Exception:
            return _THIS_PROCESS, id(value)
        return None

    def _function(self, function: FunctionType) -> tuple[object, ...]:
        code = function.__code__
        if str(function.__module__).startswith("simlib."):
            return function.__module__, function.__qualname__
        self._words.update(names_in(code))
        is_theirs = is_users(function.__module__, code.co_filename)
        read = [function.__globals__.get(name) for name in _globals_in(code) if is_theirs]
        read = [self._parts(each) if isinstance(each, ModuleType) else each for each in read]
        return code, function.__defaults__, function.__kwdefaults__, read, list(_held_by(function))


def _is_written(name: str, part: object) -> bool:
    """What Python or a library keeps on a class is no part of the rule."""
    return isinstance(part, FunctionType) or not (
        (name.startswith("_") and name.endswith("_")) or name == "_abc_impl"
    )


@lru_cache(maxsize=1_024)
def _globals_in(code: CodeType) -> list[str]:
    own = [each.argval for each in dis.get_instructions(code) if each.opname == "LOAD_GLOBAL"]
    return own + [
        name for inner in code.co_consts if isinstance(inner, CodeType) for name in _globals_in(inner)
    ]


def _held_by(function: FunctionType) -> Iterator[object]:
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:  # It has not been given a value.
            yield None
