"""The code behind one function of the report, without the words and charts that share its file."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from inspect import getsource, ismodule
from symtable import Function, SymbolTable, symtable

_FOLLOWED = "simlib.report"  # The folders that play games are in the cache's key as a whole.
_UNNAMED = ""  # Stands for statements such as `STEPS.append(...)`, which might alter anything in their file.


def code_behind(module: str, name: str) -> list[str]:
    """The definition of `name`, and of all that it mentions, directly or not. Comments are left out."""
    definitions = cache(lambda module: _definitions(getsource(import_module(module))))
    found: dict[ast.stmt, str] = {}

    def follow(module: str, name: str) -> None:
        for statement in (*definitions(module).get(name, ()), *definitions(module).get(_UNNAMED, ())):
            if statement not in found:
                found[statement] = ast.unparse(statement)
                for each in sorted(_globals(symtable(found[statement], module, "exec"))):
                    follow(module, each)
                for origin, each in _imports(statement):
                    follow_import(origin, each)

    def follow_import(origin: str, name: str) -> None:
        if ismodule(whole := getattr(import_module(origin), name, None)):
            for each in definitions(whole.__name__):
                follow(whole.__name__, each)
        else:
            follow(origin, name)

    follow(module, name)
    return list(found.values())


def _globals(scope: SymbolTable) -> Iterator[str]:
    is_function = isinstance(scope, Function)
    yield from (each.get_name() for each in scope.get_symbols() if each.is_global() or not is_function)
    for inner in scope.get_children():
        yield from _globals(inner)


def _imports(statement: ast.stmt) -> Iterator[tuple[str, str]]:
    for node in ast.walk(statement):
        if isinstance(node, ast.ImportFrom) and node.module and node.module.startswith(_FOLLOWED):
            yield from ((node.module, alias.name) for alias in node.names)


@cache
def _definitions(source: str) -> dict[str, list[ast.stmt]]:
    """A file's statements, by the names that they define."""
    found: dict[str, list[ast.stmt]] = defaultdict(list)
    for statement in ast.parse(source).body:
        match statement:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.AnnAssign(ast.Name(name)):
                found[name].append(statement)
            case ast.ImportFrom(origin, aliases, level):
                for alias in aliases:
                    found[alias.asname or alias.name].append(ast.ImportFrom(origin, [alias], level))
            case ast.Import([alias]):
                found[alias.asname or alias.name.partition(".")[0]].append(statement)
            case ast.Assign(targets):
                for part in (part for target in targets for part in getattr(target, "elts", [target])):
                    found[getattr(part, "id", _UNNAMED)].append(statement)
            case ast.Expr(ast.Constant()):  # The file's docstring.
                pass
            case _:
                found[_UNNAMED].append(statement)
    return dict(found)
