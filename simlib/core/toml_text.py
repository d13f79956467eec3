"""TOML as people type it, and as we write it for them to edit."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from simlib.core.checks import brief

Toml = Any  # What `tomllib.loads` gives, until it has been checked.

# Comments and proper strings are matched first, so that only what lies between them is mended.
_TOKENS = re.compile(
    r"""(?P<kept>\#.*|"{3}[\s\S]*?"{3}|"(?:\\.|[^"\\\n])*"|'[^'\n]*')"""
    r"""|[“„‘](?P<curly>[^"\n]*?)[”“’](?=\s*(?:[,\]}#]|$))|(?P<truth>\b(?i:true|false)\b(?!\s*=))"""
    r"""|(?P<space>[^\S\n]|[\ufeff\u200b])""",
    re.MULTILINE,
)


def parse_toml(text: str) -> dict[str, Toml]:
    """Curly quotes, odd spaces and `True` do no harm. An error shows the line at fault."""
    try:
        return tomllib.loads(_TOKENS.sub(_mend, text))
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        culprit = text.split("\n")[int(line[1]) - 1].strip() if line else ""
        raise ValueError(f"not valid TOML: {error}{culprit and ': ' + brief(culprit)}") from None
    except RecursionError:
        raise ValueError("its lists are nested too deeply") from None


def _mend(token: re.Match[str]) -> str:
    if token["curly"] is not None:
        return json.dumps(token["curly"], ensure_ascii=False)
    return token["kept"] or (token["truth"] or " ").lower()


def plain_word(text: str) -> str:
    return text.strip().lower()


def tidy_keys(table: Mapping[str, Toml], word: Callable[[str], str] = plain_word) -> dict[str, Toml]:
    spelt: dict[str, str] = {}
    for key in table:
        tidied = re.sub("[ -]+", "_", word(key))
        if spelt.setdefault(tidied, key) != key:
            raise ValueError(f"{spelt[tidied]!r} and {key!r} both mean {tidied}: keep one of them")
    return {tidied: table[key] for tidied, key in spelt.items()}


def as_meant(value: Toml, word: Callable[[str], str] = plain_word) -> Toml:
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


def _name(name: Toml) -> Toml:
    return " ".join(str(name).split()) if isinstance(name, str | int) else name


def toml_text(values: Mapping[str, Toml]) -> str:
    """With each list on one line. A value of None is left out, since TOML has no word for it."""
    return "".join(f"{line}\n" for line in _lines(values, ""))


def _lines(table: Mapping[str, Toml], path: str) -> Iterator[str]:
    sections = []
    for key, value in table.items():
        name = path + _key(key)
        if isinstance(value, dict):
            sections += ["", f"[{name}]", *_lines(value, f"{name}.")]
        elif isinstance(value, list) and value and all(isinstance(part, dict) for part in value):
            sections += [line for part in value for line in ("", f"[[{name}]]", *_lines(part, f"{name}."))]
        elif value is not None:
            yield f"{_key(key)} = {_inline(value)}"
    yield from sections


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_]+", key) else _inline(key)


def _inline(value: Toml) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    if value is None or isinstance(value, dict):
        raise ValueError(f"a TOML file cannot hold {brief(value)} inside a list")
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")  # For the rest, JSON is TOML.
