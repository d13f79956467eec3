"""Refusing a typed rule of which a part would never be called, or whose name no file can hold."""

import dis
from difflib import get_close_matches
from types import CodeType, FunctionType

from simlib.core.compiler.snapshots import names_in
from simlib.core.inputs.checks import one_line
from simlib.core.inputs.signatures import signature_of
from simlib.core.rules.house_rule import HOOKS, HouseRule, defines, methods_of, name_of

_HOOKS_ARGUMENTS = (("turn",), ("position",), ("position", "move"))


def check_hooks(rule: HouseRule) -> None:
    name, methods = name_of(rule), methods_of(type(rule))
    one_line("a house rule's name", name)  # No file with another name could be loaded.
    missing = [hook for hook in HOOKS if not defines(rule, hook)]
    for hook in missing:
        if any(_is_beside(hook, method) or _is_within(hook, method.__code__) for method in methods):
            raise ValueError(
                f"{name}.{hook} is never called: indent it as a method, one step inside the class"
            )
    mentioned = {word for method in methods for word in _words_in(method)}
    for word, value in vars(type(rule)).items():
        if isinstance(getattr(value, "__func__", value), FunctionType) and word not in (*HOOKS, *mentioned):
            takes = tuple(signature_of(getattr(rule, word)).parameters)
            meant = get_close_matches(word.lower(), missing, cutoff=0.7)
            if not word.startswith("_") and (
                meant or takes in _HOOKS_ARGUMENTS or len(missing) == len(HOOKS)
            ):
                raise ValueError(
                    f"{name}.{word} is never called: a rule defines {' or '.join(meant or HOOKS)}. "
                    "If it is for your own use, start its name with an underscore"
                )
    if len(missing) == len(HOOKS):
        raise ValueError(
            f"{name} would change nothing: define {' or '.join(HOOKS)}, indented inside its class"
        )


def _words_in(function: FunctionType) -> list[object]:
    """The attributes that it uses, and those that the user's functions which it calls use."""
    words = list(names_in(function.__code__))
    helpers = [each for each in map(function.__globals__.get, words) if isinstance(each, FunctionType)]
    return [*words, *(word for helper in helpers for word in names_in(helper.__code__))]


def _is_within(hook: str, code: CodeType) -> bool:
    """A function that is defined inside another and never used leaves only its name there."""
    uses = [each for each in dis.get_instructions(code) if each.opname.startswith("LOAD")]
    return hook in code.co_varnames[code.co_argcount :] and not any(
        hook in each.argrepr.split(", ") for each in uses
    )


def _is_beside(hook: str, method: FunctionType) -> bool:
    """Whether the hook is the very next thing after this method, but outside the class."""
    stray, own = getattr(method.__globals__.get(hook), "__code__", None), method.__code__
    if stray is None or stray.co_varnames[:1] != ("self",) or stray.co_filename != own.co_filename:
        return False
    last = max(line or 0 for *_, line in own.co_lines())
    return 0 < stray.co_firstlineno - last <= 4
