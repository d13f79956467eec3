"""A value as it is written in Python, and back again. The text is parsed, and never run."""

import ast
import math
import re
from collections.abc import Callable
from decimal import Decimal
from enum import Enum
from fractions import Fraction

import numpy as np

MAX_DEPTH, MAX_TEXT = 30, 1_000_000


def name_or_repr(value: object) -> str:
    if getattr(value, "__closure__", None) or not hasattr(value, "__name__"):
        return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(value))
    return str(value.__name__)


def marked(value: object) -> str:
    """A spelling under which nothing can pass for a value that `parsed` can rebuild."""
    is_known = any(value is maker for maker in (Fraction, Decimal, np.array)) or isinstance(value, type(Enum))
    return name_or_repr(value) if is_known else f"<{name_or_repr(value)}>"


def literal(value: object, spell: Callable[[object], str] = name_or_repr, depth: int = 0) -> str:
    """`spell` gives the name of each class or function that is needed, and of any value that is not data."""

    def inner(part: object) -> str:
        return literal(part, spell, depth + 1) if depth < MAX_DEPTH else spell(part)

    if isinstance(value, Enum) and str(value.name).isidentifier():
        return f"{spell(type(value))}.{value.name}"
    if isinstance(value, np.number | np.bool_ | np.str_) and value.dtype.kind in "biufU":
        value = value.item()
    if type(value) is float and not math.isfinite(value):
        return f"float('{value}')"
    if value is None or type(value) in (bool, int, float, str, bytes, range):
        return repr(value)
    if type(value) is list:
        return f"[{', '.join(map(inner, value))}]"
    if type(value) is tuple:
        return f"({', '.join(map(inner, value))}{',' if len(value) == 1 else ''})"
    if type(value) is dict:
        return "{" + ", ".join(f"{inner(key)}: {inner(part)}" for key, part in value.items()) + "}"
    if type(value) is set:
        members = sorted(map(inner, value), key=lambda text: (len(text), text))
        return "{" + ", ".join(members) + "}" if members else "set()"
    if type(value) is frozenset:
        return f"frozenset({inner(set(value))})"
    if type(value) is Fraction:
        return f"{spell(Fraction)}({value.numerator}, {value.denominator})"
    if type(value) is Decimal:
        return f"{spell(Decimal)}('{value}')"
    if type(value) is np.ndarray and value.dtype.kind in "biufU" and (value.size or value.ndim == 1):
        kind = "str" if value.dtype.kind == "U" else value.dtype.name
        return f"{spell(np.array)}({inner(value.tolist())}, '{kind}')"
    return spell(value)


def spelt_in(value: object) -> list[object]:
    """All that its literal asks `spell` about."""
    found: list[object] = []

    def note(part: object) -> str:
        found.append(part)
        return ""

    literal(value, note)
    return found


def is_data(value: object) -> bool:
    """Whether its literal says all that there is to it."""
    return not any(marked(part).startswith("<") for part in spelt_in(value))


def parsed(text: str, enum_named: Callable[[str], type[Enum]]) -> object:
    """The reverse of `literal`. Any other text raises a ValueError."""

    def read(node: ast.expr | None) -> object:
        match node:
            case ast.Constant() | ast.UnaryOp():
                return ast.literal_eval(node)
            case ast.List(parts):
                return list(map(read, parts))
            case ast.Tuple(parts):
                return tuple(map(read, parts))
            case ast.Set(parts):
                return set(map(read, parts))
            case ast.Dict(keys, parts):
                return dict(zip(map(read, keys), map(read, parts), strict=True))
            case ast.Attribute(ast.Name(kind), member):
                return enum_named(kind)[member]
            case ast.Call(ast.Name(maker), parts, []):
                # An array would unroll a range, however long.
                if maker != "array" or "range" not in {getattr(each, "id", "") for each in ast.walk(node)}:
                    return _made(maker, list(map(read, parts)))
        raise ValueError("it is not data")

    if len(text) > MAX_TEXT:
        raise ValueError(f"it is over the limit of {MAX_TEXT:,} characters")
    try:
        return read(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, TypeError, LookupError, ArithmeticError, RecursionError, MemoryError):
        raise ValueError("it is not data") from None


def _made(maker: str, arguments: list[object]) -> object:
    match maker, arguments:
        case "float", [str(text)]:
            return float(text)
        case "set", []:
            return set()
        case "frozenset", [set(members)]:
            return frozenset(members)
        case "range", [int(start), int(stop), *step]:
            return range(start, stop, *step)  # type: ignore[call-overload]
        case "Fraction", [int(above), int(below)]:
            return Fraction(above, below)
        case "Decimal", [str(text)]:
            return Decimal(text)
        case "array", [cells, str(kind)] if re.fullmatch(r"str|bool|(u?int|float)\d+", kind):
            return np.array(cells, kind)
    raise ValueError("it is not data")
