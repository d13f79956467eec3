"""Reading text as people save it, and writing files whole or not at all."""

import logging
import os
import re
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import psutil
from bs4 import UnicodeDammit

from simlib.core.inputs.checks import brief, whole

PathLike = str | os.PathLike[str]

MAX_BYTES = 1_000_000
MAX_DEPTH = 32
TOO_DEEP = f"it is nested too deeply: the limit is {MAX_DEPTH} levels"

_DRAFT = re.compile(r"\.(?P<process>\d+)-[0-9a-f]{32}\.part")
_ABANDONED = 24 * 3600  # Seconds after which a draft is nobody's, whatever process its name gives.

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It would call an empty file undecodable.


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise ValueError(f"path must be the name of a file, not {brief(path)}")
    return Path(os.path.expanduser(path))


def read_bytes(path: PathLike, limit: int | None = MAX_BYTES) -> bytes:
    try:
        with as_path(path).open("rb") as file:
            return _within(limit, file.read(limit and limit + 1), str(path))
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None


def _within(limit: int | None, data: bytes, name: str) -> bytes:
    if limit and len(data) > limit:
        raise ValueError(f"{name} is larger than the limit of {limit / 1e6:g} MB")
    return data


def read_text(path: PathLike, limit: int | None = MAX_BYTES) -> str:
    return decode(read_bytes(path, limit), str(path), limit)


def decode(data: bytes, name: str, limit: int | None = MAX_BYTES) -> str:
    """UTF-8, Windows-1252 or whatever a byte-order mark says, with any line ends."""
    text = UnicodeDammit(_within(limit, data, name), user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise ValueError(f"{name} is not text that can be read: save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def check_nesting(value: object, levels: int = MAX_DEPTH) -> None:
    """Of the lists and tables in a file, so that nothing that walks them later runs out of stack."""
    if isinstance(value, dict | list | tuple):
        if not levels:
            raise ValueError(TOO_DEEP)
        for part in value.values() if isinstance(value, dict) else value:
            check_nesting(part, levels - 1)


def check_format(version: object, newest: int) -> None:
    if whole("format", version, 1, 2**31) > newest:
        raise ValueError(f"it has format {version}, and this simlib reads up to {newest}: upgrade simlib")


@contextmanager
def _drafting(path: PathLike) -> Iterator[tuple[Path, Path]]:
    """Yield the file that `path` means, and an empty draft beside it, which is gone afterwards."""
    target = as_path(path).resolve()
    draft = target.parent / f".{os.getpid()}-{uuid.uuid4().hex}.part"
    try:
        if target.exists() and not target.is_file():
            raise ValueError(f"cannot write {path}: it is not an ordinary file")
        # Renaming needs no permission on the file itself, and root has it anyway.
        if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            raise ValueError(f"cannot write {path}: it is read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_drafts(target.parent)
        draft.touch()
        yield target, draft
    except OSError as error:
        raise ValueError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


@cache
def _remove_abandoned_drafts(folder: Path) -> None:
    """Clear up after processes that were killed as they wrote. Once for each folder is enough."""
    for path in folder.glob(".*.part"):
        with suppress(OSError):
            if found := _DRAFT.fullmatch(path.name):
                orphaned = not psutil.pid_exists(int(found["process"]))
                if orphaned or time.time() - path.stat().st_mtime > _ABANDONED:
                    path.unlink()


def check_writable(path: PathLike) -> None:
    """Fail now, before long work, if its result could not be written to `path`."""
    with _drafting(path):
        pass


@contextmanager
def written_whole(path: PathLike) -> Iterator[Path]:
    """Yield a draft to write to. It takes the place of `path` only if the block ends well."""
    with _drafting(path) as (target, draft):
        yield draft
        if target.exists():
            with suppress(OSError):  # Some file systems have no modes.
                shutil.copymode(target, draft)
        draft.replace(target)


def write_file(path: PathLike, content: str | bytes) -> None:
    with written_whole(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


def unused_path(path: Path) -> Path:
    """`path`, or if that is taken, the first free one of name-2, name-3 and so on."""
    free, number = path, 1
    while os.path.lexists(free):
        number += 1
        free = path.with_stem(f"{path.stem}-{number}")
    return free
