"""The shape that docs/code.md describes. The rules on imports are in pyproject.toml."""

import ast
import importlib
import re

import pytest
from numba.extending import is_jitted

from simlib.core.compiler.crossing import entry_point
from simlib.core.system.folders import PACKAGE
from simlib.crocodile_hop.engine import State

SOURCES = sorted(path for path in PACKAGE.rglob("*.py") if path.stem != "__main__")


def calls_from_python(node, module):
    """What is called outside compiled functions, where the module's own names can tell."""
    for child in ast.iter_child_nodes(node):
        marks = [ast.unparse(each) for each in getattr(child, "decorator_list", [])]
        if any(re.match("compiled|inlined|_?entry|strategy", mark) for mark in marks):
            continue
        if isinstance(child, ast.Call) and re.fullmatch(r"\w+(\.\w+)?", name := ast.unparse(child.func)):
            first, _, second = name.partition(".")
            found = getattr(module, first, None)
            yield name, getattr(found, second, None) if second else found
        yield from calls_from_python(child, module)


def test_python_calls_compiled_code_only_through_an_entry():
    direct, calls = [], 0
    for path in SOURCES:
        name = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
        for called, found in calls_from_python(ast.parse(path.read_bytes()), importlib.import_module(name)):
            calls += found is not None
            direct += [f"{name}: {called}"] if is_jitted(found) else []
    assert calls > 1_000
    assert direct == []


def test_an_entry_passes_only_arrays_numbers_and_plain_tuples():
    with pytest.raises(TypeError, match="cannot pass State"):
        entry_point(lambda pads: State(pads, 0, (0, 0), (0, 0), 0))(1)
    assert entry_point(lambda pair: pair[::-1])((1, 2)) == (2, 1)
