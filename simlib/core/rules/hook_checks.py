"""Refusing a typed rule that has a misspelt or misplaced hook, no hook at all, or a name no file can hold.

Python itself accepts such a class, and the hook would simply never be called.
"""

import dis
from difflib import get_close_matches
from types import FunctionType

from simlib.core.compiler.snapshots import names_used_by
from simlib.core.inputs.checks import check_one_line
from simlib.core.inputs.signatures import signature_of
from simlib.core.rules.house_rule import HOOKS, HouseRule, defines_hook, methods_of, name_of

_HOOK_SIGNATURES = (("turn",), ("position",), ("position", "move"))
_MIN_SIMILARITY = 0.7  # A method's name that is so like a hook's is taken for a misspelling of it.
_MAX_LINES_APART = 4  # A function that starts within so many lines of a method's end directly follows it.


def check_hooks(rule: HouseRule) -> None:
    check_one_line("a house rule's name", name_of(rule))  # No file with another name could be loaded.
    missing_hooks = [hook for hook in HOOKS if not defines_hook(rule, hook)]
    _check_indentation(rule, missing_hooks)
    _check_unused_methods(rule, missing_hooks)
    if len(missing_hooks) == len(HOOKS):
        raise ValueError(
            f"{name_of(rule)} would change nothing: define {' or '.join(HOOKS)}, indented inside its class"
        )


def _check_indentation(rule: HouseRule, missing_hooks: list[str]) -> None:
    """Refuse a hook that is indented too little or too much to be a method."""
    methods = methods_of(type(rule))
    for hook in missing_hooks:
        if any(_is_defined_after(hook, method) or _is_unused_inside(hook, method) for method in methods):
            raise ValueError(
                f"{name_of(rule)}.{hook} is never called: indent it as a method, one step inside the class"
            )


def _is_defined_after(hook: str, method: FunctionType) -> bool:
    """Return whether the hook is the very next thing after this method, but outside the class."""
    hook_code = getattr(method.__globals__.get(hook), "__code__", None)
    if hook_code is None or hook_code.co_varnames[:1] != ("self",):
        return False
    if hook_code.co_filename != method.__code__.co_filename:
        return False
    last_line = max(line or 0 for _, _, line in method.__code__.co_lines())
    return 0 < hook_code.co_firstlineno - last_line <= _MAX_LINES_APART


def _is_unused_inside(hook: str, method: FunctionType) -> bool:
    """Return whether the method has a local variable of the hook's name, which it never reads.

    That is the only trace of a function that is defined inside another and never used.
    """
    code = method.__code__
    local_variables = code.co_varnames[code.co_argcount :]
    if hook not in local_variables:
        return False
    for instruction in dis.get_instructions(code):
        # Since Python 3.13, one instruction may load two variables.
        if instruction.opname.startswith("LOAD") and hook in instruction.argrepr.split(", "):
            return False
    return True


def _check_unused_methods(rule: HouseRule, missing_hooks: list[str]) -> None:
    """Refuse a public method that nothing calls, if it seems to be meant as a hook."""
    used_names = set(HOOKS)
    for method in methods_of(type(rule)):
        used_names.update(_names_reached_from(method))
    has_no_hook = len(missing_hooks) == len(HOOKS)

    for name, value in vars(type(rule)).items():
        is_method = isinstance(getattr(value, "__func__", value), FunctionType)
        if not is_method or name in used_names or name.startswith("_"):
            continue
        arguments = tuple(signature_of(getattr(rule, name)).parameters)
        similar_hooks = get_close_matches(name.lower(), missing_hooks, cutoff=_MIN_SIMILARITY)
        if similar_hooks or arguments in _HOOK_SIGNATURES or has_no_hook:
            raise ValueError(
                f"{name_of(rule)}.{name} is never called: a rule defines "
                f"{' or '.join(similar_hooks or HOOKS)}. "
                "If it is for your own use, start its name with an underscore"
            )


def _names_reached_from(method: FunctionType) -> list[str]:
    """Return the globals and attributes that a method uses, and those used by the functions that it calls."""
    own_names = list(names_used_by(method.__code__))
    helpers_names: list[str] = []
    for name in own_names:
        helper = method.__globals__.get(name)
        if isinstance(helper, FunctionType):
            helpers_names += names_used_by(helper.__code__)
    return own_names + helpers_names
