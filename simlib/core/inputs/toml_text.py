"""TOML as people type it, and as we write it for them to edit."""

import json
import re
import tomllib
from collections.abc import Callable, Mapping
from typing import Any

import tomlkit

from simlib.core.inputs.checks import brief, errors_about
from simlib.core.inputs.files import MAX_BYTES, MAX_DEPTH, TOO_DEEP, check_nesting

# Comments and strings are matched first, so that only what lies between them is mended. A string that is
# never closed matches too, or the search would start again at each quote in it.
_TOKENS = re.compile(
    r"""(?P<kept>\#.*|"{3}(?:\\[\s\S]|[^\\])*?(?:"{3,5}|\\?\Z)|'{3}[\s\S]*?(?:'{3,5}|\Z)"""
    r"""|"(?:\\.|[^"\\\n])*+"?|'[^'\n]*'?)"""
    r"""|[“„‘](?P<curly>[^"\n]*?)[”“’](?=[^\S\n]*+(?:[,\]}#]|$))|(?P<unclosed>[“„‘][^"\n]*)"""
    r"""|(?P<truth>\b(?i:true|false)\b(?!\s*+=))|(?P<space>[^\S\n ]|[\ufeff\u200b])""",
    re.MULTILINE,
)
_DEEP_KEY = re.compile(rf"(?:\.[^.=,\n]*+){{{MAX_DEPTH}}}")


def parse_toml(text: str) -> dict[str, Any]:
    """Curly quotes, odd spaces and `True` do no harm. An error shows the line at fault."""
    if _DEEP_KEY.search(_TOKENS.sub("", text)):  # tomllib's time and memory grow as the square of the dots.
        raise ValueError(TOO_DEEP)
    try:
        values = tomllib.loads(_TOKENS.sub(_mend, text))
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        culprit = text.split("\n")[int(line[1]) - 1].strip() if line else ""
        raise ValueError(f"not valid TOML: {error}{culprit and ': ' + brief(culprit)}") from None
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    check_nesting(values)
    return values


def _mend(token: re.Match[str]) -> str:
    if token["curly"] is not None:
        return json.dumps(token["curly"], ensure_ascii=False)
    return token["kept"] or token["unclosed"] or (token["truth"] or " ").lower()


def plain_word(text: str) -> str:
    return text.strip().lower()


def tidy_keys(table: Mapping[str, Any], word: Callable[[str], str] = plain_word) -> dict[str, Any]:
    spelt: dict[str, str] = {}
    for key in table:
        tidied = re.sub("[ -]+", "_", word(key))
        if spelt.setdefault(tidied, key) != key:
            raise ValueError(f"{spelt[tidied]!r} and {key!r} both mean {tidied}: keep one of them")
    return {tidied: table[key] for tidied, key in spelt.items()}


def as_meant(value: Any, word: Callable[[str], str] = plain_word) -> Any:
    """Undo capitals, stray spaces and quoted numbers. A `name` keeps its capitals."""
    if isinstance(value, dict):
        parts = tidy_keys(value, word).items()
        return {key: _name(part) if key == "name" else as_meant(part, word) for key, part in parts}
    if isinstance(value, list):
        return [as_meant(item, word) for item in value]
    if isinstance(value, str):
        if re.fullmatch(r"[+-]?\d{1,9}(\.0)?", meant := word(value)):
            return int(float(meant))
        return {"true": True, "false": False}.get(meant, meant)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _name(name: Any) -> Any:
    return " ".join(str(name).split()) if isinstance(name, str | int) else name


def toml_text(values: Mapping[str, Any]) -> str:
    """What would not be read back as it is, such as None, is refused."""
    with errors_about(f"a TOML file cannot hold {brief(values)}"):
        check_nesting(values)
        if len((text := tomlkit.dumps(values)).encode()) > MAX_BYTES:
            raise ValueError(f"it is larger than the limit of {MAX_BYTES / 1e6:g} MB")
        if json.dumps(parse_toml(text), sort_keys=True) != json.dumps(values, sort_keys=True):
            raise ValueError("it would come back changed")
    return text
