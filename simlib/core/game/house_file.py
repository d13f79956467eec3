"""Typed rules from a Python file that the user names. It is the only kind of file whose code is ever run."""

import runpy
import sys
from collections.abc import Collection
from pathlib import Path
from traceback import extract_tb
from typing import Any

from simlib.core.inputs.checks import look_up_choice, prefix_errors
from simlib.core.inputs.files import PathLike, as_path, read_bytes
from simlib.core.rules.house import House, RuleOrClass, class_of
from simlib.core.rules.house_rule import HouseRule


class HouseFile:
    """The rules that a file defines, as classes or as instances, and its list `house` if it has one."""

    def __init__(self, path: PathLike) -> None:
        self.path = as_path(path)
        if self.path.suffix != ".py":
            raise ValueError(f"{path}: house rules come from a Python file, whose name ends in .py")
        variables = _run_file(self.path)
        self._rules = {name: value for name, value in variables.items() if _is_rule_or_class(value)}
        with prefix_errors(path):
            self._house = House(variables["house"]) if "house" in variables else None
        if not self.offered_rules:
            raise ValueError(f"{path} has no house rule: write a subclass of simlib.HouseRule in it")

    @property
    def offered_rules(self) -> list[RuleOrClass]:
        """All that might be the code of a rule that a rules file names."""
        return [*self._rules.values(), *(self._house or ())]

    @property
    def rule_classes(self) -> set[type[HouseRule]]:
        return set(map(class_of, self.offered_rules))

    def select_rules(self, names: Collection[str] = ()) -> House:
        """Return the rules of these names. With no names, return the file's `house`, or else its one rule."""
        if not names:
            if self._house is not None:
                return self._house
            names = [self._name_of_only_rule()]
        with prefix_errors(self.path):
            return House([_as_instance(look_up_choice("rule", name, self._rules)) for name in names])

    def _name_of_only_rule(self) -> str:
        names = self._candidate_names()
        if len(names) != 1:
            raise ValueError(
                f"{self.path} has the rules {', '.join(names)}: pick some, as in --house "
                f"{self.path}:{names[0]}, or end the file with a list such as house = [First(), Second()]"
            )
        return names[0]

    def _candidate_names(self) -> list[str]:
        """Return the names of the rules that the user may mean to play.

        An instance stands for its class, and a subclass for its base. A class that the file only imports
        counts if there is nothing else.
        """
        superseded = {base for rule_class in self.rule_classes for base in rule_class.__mro__[1:]}
        superseded |= {type(rule) for rule in self._rules.values()}
        own_names = []
        imported_names = []
        for name, rule in self._rules.items():
            if not isinstance(rule, type):
                own_names.append(name)
            elif rule in superseded:
                continue
            elif house_file_name(rule):
                own_names.append(name)
            else:
                imported_names.append(name)
        return own_names or imported_names


def house_file_name(rule_class: type[HouseRule]) -> str | None:
    """Return the name of the `HouseFile` that defined this class, if one did."""
    return rule_class.__module__ if rule_class.__module__.endswith(".py") else None


def locate_error(error: BaseException | None, paths: Collection[Path]) -> str:
    """Return the last place in these files on the way to an error or to its cause, or "" if there is none.

    A place reads like "mine.py, line 7".
    """
    last_place = ""
    while error:
        places = [(frame.filename, frame.lineno) for frame in extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
        for file_name, line in places:
            if Path(file_name) in paths:
                last_place = f"{file_name}, line {line}"
        error = error.__cause__ or error.__context__
    return last_place


def _run_file(path: Path) -> dict[str, Any]:
    """Run a Python file, and return its global variables."""
    read_bytes(path)  # This gives a clear error if the file cannot be read, or is too large.
    sys.path.append(str(path.resolve().parent))  # Like any script, it may import what lies beside it.
    try:
        # No module has this name, so the file's classes are pickled by value, and reach other processes.
        return runpy.run_path(str(path), run_name=path.name)
    except (Exception, SystemExit) as error:
        cause = error.msg if isinstance(error, SyntaxError) else error
        place = locate_error(error, [path]) or path
        raise ValueError(f"{place}: {type(error).__name__}: {cause}") from None


def _is_rule_or_class(value: Any) -> bool:
    return value is not HouseRule and issubclass(class_of(value), HouseRule)


def _as_instance(rule: RuleOrClass) -> HouseRule:
    if not isinstance(rule, type):
        return rule
    try:
        return rule()
    except Exception as error:
        raise ValueError(
            f"cannot make {rule.__name__}(): {error}. Add a line such as house = [{rule.__name__}(...)]"
        ) from None
