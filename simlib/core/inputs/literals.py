"""Writing a value as Python source, its literal, and reading it back. The text is parsed, and never run.

A value is data if it can be rebuilt from its literal. Numbers, text, members of enums, and containers and
arrays of those are data. Anything else, such as a function, is only named.
"""

import ast
import math
import re
from collections.abc import Callable
from decimal import Decimal
from enum import Enum
from fractions import Fraction

import numpy as np

MAX_LITERAL_DEPTH = 30
MAX_LITERAL_LENGTH = 1_000_000
PLAIN_DTYPE_KINDS = "biufU"  # These are numpy's letters for bools, integers, floats and text.

_CONSTRUCTORS = (Fraction, Decimal, np.array)  # A literal may call these, besides Python's built-in types.
_NOT_DATA = "it is not data"


# Writing.


def name_or_repr(value: object) -> str:
    """Return the name of a class or a plain function, or else a `repr` without any memory address."""
    if getattr(value, "__closure__", None) or not hasattr(value, "__name__"):
        return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))
    return str(value.__name__)


def to_literal(value: object, spell: Callable[[object], str] = name_or_repr, depth: int = 0) -> str:
    """Return the value as it is written in Python.

    `spell` gives the name of each class or function that the literal calls, and of any part that is not data.
    """

    def write_part(part: object) -> str:
        if depth >= MAX_LITERAL_DEPTH:
            return spell(part)
        return to_literal(part, spell, depth + 1)

    if isinstance(value, Enum) and str(value.name).isidentifier():
        return f"{spell(type(value))}.{value.name}"
    if isinstance(value, np.number | np.bool_ | np.str_) and value.dtype.kind in PLAIN_DTYPE_KINDS:
        value = value.item()
    if type(value) is float and not math.isfinite(value):
        return f"float('{value}')"
    if value is None or type(value) in (bool, int, float, str, bytes, range):
        return repr(value)

    if type(value) is list:
        return "[" + ", ".join(map(write_part, value)) + "]"
    if type(value) is tuple:
        ending = ",)" if len(value) == 1 else ")"
        return "(" + ", ".join(map(write_part, value)) + ending
    if type(value) is dict:
        items = [f"{write_part(key)}: {write_part(part)}" for key, part in value.items()]
        return "{" + ", ".join(items) + "}"
    if type(value) is set:
        # Shorter texts come first, so that 9 comes before 10.
        members = sorted(map(write_part, value), key=lambda text: (len(text), text))
        return "{" + ", ".join(members) + "}" if members else "set()"
    if type(value) is frozenset:
        return f"frozenset({write_part(set(value))})"

    if type(value) is Fraction:
        return f"{spell(Fraction)}({value.numerator}, {value.denominator})"
    if type(value) is Decimal:
        return f"{spell(Decimal)}('{value}')"
    if type(value) is np.ndarray and _can_rebuild_from_list(value):
        dtype = "str" if value.dtype.kind == "U" else value.dtype.name
        return f"{spell(np.array)}({write_part(value.tolist())}, '{dtype}')"
    return spell(value)


def _can_rebuild_from_list(array: np.ndarray) -> bool:
    """Return whether a list can stand for the array. An empty one of several axes would lose its shape."""
    return array.dtype.kind in PLAIN_DTYPE_KINDS and (array.size > 0 or array.ndim == 1)


def to_strict_literal(value: object) -> str:
    """Return a literal in which any part that is not data stands in angle brackets, and so cannot be read."""
    return to_literal(value, _spell_strictly)


def _spell_strictly(value: object) -> str:
    is_constructor = any(value is constructor for constructor in _CONSTRUCTORS)
    if is_constructor or isinstance(value, type(Enum)):
        return name_or_repr(value)
    return f"<{name_or_repr(value)}>"


def objects_named_in(value: object) -> list[object]:
    """Return the classes, functions and other objects that the value's literal only names."""
    objects: list[object] = []

    def collect(part: object) -> str:
        objects.append(part)
        return ""

    to_literal(value, collect)
    return objects


def is_data(value: object) -> bool:
    """Return whether the value's literal says all that there is to it."""
    return not any(_spell_strictly(part).startswith("<") for part in objects_named_in(value))


# Reading.


def parse_literal(text: str, find_enum: Callable[[str], type[Enum]]) -> object:
    """Return the value that `to_literal` wrote. Any other text raises a ValueError.

    `find_enum` returns the enum that has a given name.
    """

    def evaluate(node: ast.expr | None) -> object:
        match node:
            case ast.Constant() | ast.UnaryOp():
                return ast.literal_eval(node)
            case ast.List(parts):
                return list(map(evaluate, parts))
            case ast.Tuple(parts):
                return tuple(map(evaluate, parts))
            case ast.Set(parts):
                return set(map(evaluate, parts))
            case ast.Dict(keys, parts):
                return dict(zip(map(evaluate, keys), map(evaluate, parts), strict=True))
            case ast.Attribute(ast.Name(enum_name), member):
                return find_enum(enum_name)[member]
            case ast.Call(ast.Name("array")) if _mentions_range(node):
                raise ValueError(_NOT_DATA)  # An array would unroll the range, however long.
            case ast.Call(ast.Name(constructor), arguments, []):
                return _construct(constructor, list(map(evaluate, arguments)))
        raise ValueError(_NOT_DATA)

    if len(text) > MAX_LITERAL_LENGTH:
        raise ValueError(f"it is over the limit of {MAX_LITERAL_LENGTH:,} characters")
    try:
        return evaluate(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, TypeError, LookupError, ArithmeticError, RecursionError, MemoryError):
        raise ValueError(_NOT_DATA) from None


def _mentions_range(expression: ast.expr) -> bool:
    return any(isinstance(node, ast.Name) and node.id == "range" for node in ast.walk(expression))


def _construct(constructor: str, arguments: list[object]) -> object:
    """Make one of the few calls that a literal may hold."""
    match constructor, arguments:
        case "float", [str(text)]:
            return float(text)
        case "set", []:
            return set()
        case "frozenset", [set(members)]:
            return frozenset(members)
        case "range", [int(start), int(stop), *step]:
            return range(start, stop, *step)  # type: ignore[call-overload]
        case "Fraction", [int(numerator), int(denominator)]:
            return Fraction(numerator, denominator)
        case "Decimal", [str(text)]:
            return Decimal(text)
        case "array", [cells, str(dtype)] if re.fullmatch(r"str|bool|(u?int|float)\d+", dtype):
            return np.array(cells, dtype)
    raise ValueError(_NOT_DATA)
