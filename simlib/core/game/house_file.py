"""Typed rules from a Python file that the user names. It is the only kind of file whose code is ever run."""

import runpy
import sys
from collections.abc import Collection
from pathlib import Path
from traceback import extract_tb
from typing import Any

from simlib.core.inputs.checks import errors_about, one_of
from simlib.core.inputs.files import PathLike, as_path, read_bytes
from simlib.core.rules.house import House
from simlib.core.rules.house_rule import HouseRule

Defined = HouseRule | type[HouseRule]

_MAX_BYTES = 1_000_000


class HouseFile:
    """The rules that a file defines, as classes or as instances, and its list `house` if it has one."""

    def __init__(self, path: PathLike) -> None:
        self.path = as_path(path)
        if self.path.suffix != ".py":
            raise ValueError(f"{path}: house rules come from a Python file, whose name ends in .py")
        read_bytes(self.path, _MAX_BYTES)  # For a clear error if it cannot be read.
        sys.path.append(str(self.path.resolve().parent))  # As a script, it may import what lies beside it.
        try:
            # No module has this name, so its classes travel to other processes by value.
            names = runpy.run_path(str(self.path), run_name=self.path.name)
        except (Exception, SystemExit) as error:
            cause = error.msg if isinstance(error, SyntaxError) else error
            where = line_of(error, [self.path]) or self.path
            raise ValueError(f"{where}: {type(error).__name__}: {cause}") from None
        self._defined = {name: value for name, value in names.items() if _is_rule(value)}
        with errors_about(path):
            self._house = House(names["house"]) if "house" in names else None
        if not self.offered:
            raise ValueError(f"{path} has no house rule: write a subclass of simlib.HouseRule in it")

    @property
    def offered(self) -> list[Defined]:
        """All that might be the code of a rule that a rules file names."""
        return [*self._defined.values(), *(self._house or ())]

    @property
    def kinds(self) -> set[type[HouseRule]]:
        return {each if isinstance(each, type) else type(each) for each in self.offered}

    def chosen(self, names: Collection[str] = ()) -> House:
        """The rules of these names, or else its `house`, or else its only rule."""
        if not names and self._house is not None:
            return self._house
        if not names and len(names := self._candidates()) != 1:
            example = f"{self.path}:{next(iter(names))}"
            raise ValueError(
                f"{self.path} has the rules {', '.join(names)}: pick some, as in --house {example},"
                " or end the file with a list such as house = [First(), Second()]"
            )
        with errors_about(self.path):
            return House([_made(one_of("rule", name, self._defined)) for name in names])

    def _candidates(self) -> list[str]:
        """An instance stands for its class, and a subclass for its base. Imported rules come last."""
        used = {base for kind in self.kinds for base in kind.__mro__[1:]}
        used |= {type(each) for each in self._defined.values()}
        left = {
            name: each
            for name, each in self._defined.items()
            if not (isinstance(each, type) and each in used)
        }
        own = [name for name, each in left.items() if not isinstance(each, type) or file_of(each)]
        return own or list(left)


def file_of(kind: type[HouseRule]) -> str | None:
    """The name of the `HouseFile` that defined this class, if one did."""
    return kind.__module__ if kind.__module__.endswith(".py") else None


def line_of(error: BaseException | None, paths: Collection[Path]) -> str:
    """Such as "mine.py, line 7": the last place in these files on the way to an error or to its cause."""
    found = ""
    while error:
        places = [(frame.filename, frame.lineno) for frame in extract_tb(error.__traceback__)]
        places += [(error.filename or "", error.lineno)] if isinstance(error, SyntaxError) else []
        for name, line in places:
            found = f"{name}, line {line}" if Path(name) in paths else found
        error = error.__cause__ or error.__context__
    return found


def _is_rule(value: Any) -> bool:
    return value is not HouseRule and issubclass(value if isinstance(value, type) else type(value), HouseRule)


def _made(given: Defined) -> HouseRule:
    if not isinstance(given, type):
        return given
    try:
        return given()
    except Exception as error:
        raise ValueError(
            f"cannot make {given.__name__}(): {error}. Add a line such as house = [{given.__name__}(...)]"
        ) from None
