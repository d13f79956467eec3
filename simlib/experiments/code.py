"""The code behind one function of the report, without the words and charts that share its file.

That code is part of an experiment's key in the cache, so that a change of wording plays no game again.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from inspect import getsource, ismodule
from symtable import Function, SymbolTable, symtable

# Imports are followed only into this package. The folders that play games are in the key as a whole.
_FOLLOWED_PACKAGE = "simlib.report"

# A statement such as `STEPS.append(...)` defines no name, but might alter anything in its file.
# Such statements are filed under this name.
_NO_NAME = ""

_Definitions = dict[str, list[ast.stmt]]  # A file's top-level statements, by the names that they define.


def code_behind(module: str, name: str) -> list[str]:
    """Return the definition of `name`, and of all that it mentions, directly or not, without comments."""
    collector = _CodeCollector()
    collector.add_name(module, name)
    return list(collector.code.values())


class _CodeCollector:
    """A depth-first walk from a name to its statements, and from those to the names that they use."""

    def __init__(self) -> None:
        self.code: dict[ast.stmt, str] = {}
        self._definitions: dict[str, _Definitions] = {}  # Each module's file is read once in a walk.

    def add_name(self, module: str, name: str) -> None:
        definitions = self._definitions_in(module)
        for statement in (*definitions.get(name, ()), *definitions.get(_NO_NAME, ())):
            if statement not in self.code:
                self._add_statement(module, statement)

    def _add_statement(self, module: str, statement: ast.stmt) -> None:
        text = ast.unparse(statement)
        self.code[statement] = text
        for name in sorted(_global_names(symtable(text, module, "exec"))):
            self.add_name(module, name)
        for origin, name in _followed_imports(statement):
            self._add_import(origin, name)

    def _add_import(self, origin: str, name: str) -> None:
        """Add what `from origin import name` brings in. If that is a module, all of it counts."""
        value = getattr(import_module(origin), name, None)
        if ismodule(value):
            for member in self._definitions_in(value.__name__):
                self.add_name(value.__name__, member)
        else:
            self.add_name(origin, name)

    def _definitions_in(self, module: str) -> _Definitions:
        if module not in self._definitions:
            self._definitions[module] = _parse_definitions(getsource(import_module(module)))
        return self._definitions[module]


def _global_names(scope: SymbolTable) -> Iterator[str]:
    """Yield each name that may be a global, in this scope and in those inside it."""
    for symbol in scope.get_symbols():
        if symbol.is_global() or not isinstance(scope, Function):
            yield symbol.get_name()
    for inner_scope in scope.get_children():
        yield from _global_names(inner_scope)


def _followed_imports(statement: ast.stmt) -> Iterator[tuple[str, str]]:
    """Yield the module and the name of all that a statement imports from the followed package."""
    for node in ast.walk(statement):
        if isinstance(node, ast.ImportFrom) and node.module and node.module.startswith(_FOLLOWED_PACKAGE):
            for alias in node.names:
                yield node.module, alias.name


@cache
def _parse_definitions(source: str) -> _Definitions:
    definitions: _Definitions = defaultdict(list)
    for statement in ast.parse(source).body:
        match statement:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.AnnAssign(ast.Name(name)):
                definitions[name].append(statement)
            case ast.ImportFrom(origin, aliases, level):
                # Each name gets an import of its own, so that another name on the line does not count.
                for alias in aliases:
                    definitions[alias.asname or alias.name].append(ast.ImportFrom(origin, [alias], level))
            case ast.Import([alias]):
                definitions[alias.asname or alias.name.partition(".")[0]].append(statement)
            case ast.Assign(targets):
                for name in _assigned_names(targets):
                    definitions[name].append(statement)
            case ast.Expr(ast.Constant()):  # This is the file's docstring.
                pass
            case _:
                definitions[_NO_NAME].append(statement)
    return dict(definitions)


def _assigned_names(targets: list[ast.expr]) -> Iterator[str]:
    """Yield the names that an assignment binds, and `_NO_NAME` for a target such as `AIMS["care"]`."""
    for target in targets:
        parts = target.elts if isinstance(target, ast.Tuple | ast.List) else [target]
        for part in parts:
            yield part.id if isinstance(part, ast.Name) else _NO_NAME
