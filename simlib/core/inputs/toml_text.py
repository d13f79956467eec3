"""Reading TOML as people type it, and writing it for them to edit."""

import json
import re
import tomllib
from collections.abc import Callable, Mapping
from typing import Any

from simlib.core.inputs.checks import prefix_errors, short_repr
from simlib.core.inputs.files import MAX_BYTES, MAX_DEPTH, TOO_DEEP, check_nesting

# It finds the slips that a word processor or a Python programmer makes. Comments and strings are matched
# first, so that only what lies between them is mended. A string that is never closed matches too, or the
# search would start again at each quote in it.
_TOKENS = re.compile(
    r"(?P<comment_or_string>\#.*"
    r'|"{3}(?:\\[\s\S]|[^\\])*?(?:"{3,5}|\\?\Z)'  # A string in three double quotes.
    r"|'{3}[\s\S]*?(?:'{3,5}|\Z)"  # A string in three single quotes.
    r'|"(?:\\.|[^"\\\n])*+"?'  # A string in double quotes.
    r"|'[^'\n]*'?)"  # A string in single quotes.
    r'|[“„‘](?P<in_curly_quotes>[^"\n]*?)[”“’](?=[^\S\n]*+(?:[,\]}#]|$))'
    r'|(?P<unclosed_curly_quote>[“„‘][^"\n]*)'
    r"|(?P<boolean>\b(?i:true|false)\b(?!\s*+=))"
    r"|(?P<odd_space>[^\S\n ]|[\ufeff\u200b])",
    re.MULTILINE,
)
_DEEP_KEY = re.compile(rf"(?:\.[^.=,\n]*+){{{MAX_DEPTH}}}")  # It matches a key with too many dots.


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML, in which curly quotes, odd spaces and `True` do no harm. An error shows its line."""
    # This comes first, since tomllib's time and memory grow as the square of the dots in a key.
    if _DEEP_KEY.search(_TOKENS.sub("", text)):
        raise ValueError(TOO_DEEP)
    try:
        values = tomllib.loads(_TOKENS.sub(_mend_token, text))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(_describe_error(error, text)) from None
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    check_nesting(values)
    return values


def _mend_token(token: re.Match[str]) -> str:
    if token["in_curly_quotes"] is not None:
        return json.dumps(token["in_curly_quotes"], ensure_ascii=False)
    if token["boolean"]:
        return token["boolean"].lower()
    if token["odd_space"]:
        return " "
    return token.group()


def _describe_error(error: tomllib.TOMLDecodeError, text: str) -> str:
    message = f"not valid TOML: {error}"
    place = re.search(r"line (?P<number>\d+)", str(error))
    if place:
        line = text.split("\n")[int(place["number"]) - 1].strip()
        if line:
            message += f": {short_repr(line)}"
    return message


def format_toml(values: Mapping[str, Any]) -> str:
    """Return the values as TOML. Refuse any, such as None, that would not be read back as they are."""
    import tomlkit  # It is slow to import.

    with prefix_errors(f"a TOML file cannot hold {short_repr(values)}"):
        check_nesting(values)
        text = tomlkit.dumps(values)
        if len(text.encode()) > MAX_BYTES:
            raise ValueError(f"it is larger than the limit of {MAX_BYTES / 1e6:g} MB")
        if json.dumps(parse_toml(text), sort_keys=True) != json.dumps(values, sort_keys=True):
            raise ValueError("it would come back changed")
    return text


# Reading what a person meant, whatever the capitals and spaces.


def normalize_word(text: str) -> str:
    return text.strip().lower()


def normalize_key(key: str, normalize: Callable[[str], str] = normalize_word) -> str:
    """Return a key as Python would spell it, such as "pile_size" for "Pile size"."""
    return re.sub("[ -]+", "_", normalize(key))


def normalize_keys(
    values: Mapping[str, Any], normalize: Callable[[str], str] = normalize_word
) -> dict[str, Any]:
    """Return the values under normalized keys. Two keys that mean the same are refused."""
    spellings: dict[str, str] = {}
    for spelling in values:
        key = normalize_key(spelling, normalize)
        if key in spellings:
            raise ValueError(f"{spellings[key]!r} and {spelling!r} both mean {key}: keep one of them")
        spellings[key] = spelling
    return {key: values[spelling] for key, spelling in spellings.items()}


def normalize_value(value: Any, normalize: Callable[[str], str] = normalize_word) -> Any:
    """Undo capitals, stray spaces and quoted numbers, at any depth. A `name` keeps its capitals."""
    if isinstance(value, dict):
        return {
            key: _normalize_name(part) if key == "name" else normalize_value(part, normalize)
            for key, part in normalize_keys(value, normalize).items()
        }
    if isinstance(value, list):
        return [normalize_value(item, normalize) for item in value]
    if isinstance(value, str):
        word = normalize(value)
        if re.fullmatch(r"[+-]?\d{1,9}(\.0)?", word):
            return int(float(word))
        return {"true": True, "false": False}.get(word, word)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value


def _normalize_name(name: Any) -> Any:
    if isinstance(name, str | int):
        return " ".join(str(name).split())
    return name
