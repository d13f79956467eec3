"""Reading text as people save it, and writing files whole or not at all.

A file is first written as a draft, under a hidden name in the same folder, and is then renamed.
"""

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

from simlib.core.inputs.checks import check_int, short_repr

PathLike = str | os.PathLike[str]

MAX_BYTES = 1_000_000
MAX_DEPTH = 32  # How deeply the lists and dicts in a file may be nested.
TOO_DEEP = f"it is nested too deeply: the limit is {MAX_DEPTH} levels"

_DRAFT_NAME = re.compile(r"\.(?P<process>\d+)-[0-9a-f]{32}\.part")
_MAX_DRAFT_SECONDS = 24 * 3600  # An older draft is abandoned, even if some process has the id in its name.
_WRITE_PERMISSIONS = 0o222

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It would call an empty file undecodable.


def as_path(path: PathLike) -> Path:
    """Return a path that a user gave, with any `~` expanded."""
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise ValueError(f"path must be the name of a file, not {short_repr(path)}")
    return Path(os.path.expanduser(path))


# Reading.


def read_bytes(path: PathLike, limit: int | None = MAX_BYTES) -> bytes:
    """Return a file's content, or refuse a file of more than `limit` bytes without reading all of it."""
    try:
        with as_path(path).open("rb") as file:
            data = file.read(limit + 1 if limit else limit)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None
    _check_size(data, str(path), limit)
    return data


def read_text(path: PathLike, limit: int | None = MAX_BYTES) -> str:
    return decode_text(read_bytes(path, limit), str(path), limit)


def decode_text(data: bytes, name: str, limit: int | None = MAX_BYTES) -> str:
    """Decode UTF-8, Windows-1252 or whatever a byte-order mark says, and make every line end a newline."""
    _check_size(data, name, limit)
    from bs4 import UnicodeDammit  # It is slow to import.

    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise ValueError(f"{name} is not text that can be read: save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _check_size(data: bytes, name: str, limit: int | None) -> None:
    if limit and len(data) > limit:
        raise ValueError(f"{name} is larger than the limit of {limit / 1e6:g} MB")


def check_nesting(value: object, levels: int = MAX_DEPTH) -> None:
    """Refuse lists and dicts that are nested so deeply that code which walks them could run out of stack."""
    if not isinstance(value, dict | list | tuple):
        return
    if levels == 0:
        raise ValueError(TOO_DEEP)
    parts = value.values() if isinstance(value, dict) else value
    for part in parts:
        check_nesting(part, levels - 1)


def check_format(version: object, newest: int) -> None:
    """Refuse a file whose format is newer than any that this release can read."""
    if check_int("format", version, 1, 2**31) > newest:
        raise ValueError(f"it has format {version}, and this simlib reads up to {newest}: upgrade simlib")


# Writing.


def write_file(path: PathLike, content: str | bytes) -> None:
    with atomic_write(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def atomic_write(path: PathLike) -> Iterator[Path]:
    """Yield a draft to write to. It takes the place of `path` only if the block ends well."""
    with _make_draft(path) as (target, draft):
        yield draft
        if target.exists():
            with suppress(OSError):  # Some file systems have no modes.
                shutil.copymode(target, draft)
        draft.replace(target)


def check_writable(path: PathLike) -> None:
    """Fail now, before long work, if its result could not be written to `path`."""
    with _make_draft(path):
        pass


def unused_path(path: Path) -> Path:
    """Return `path` or, if that is taken, the first free one of name-2, name-3 and so on."""
    candidate = path
    number = 1
    while os.path.lexists(candidate):
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate


@contextmanager
def _make_draft(path: PathLike) -> Iterator[tuple[Path, Path]]:
    """Yield the file that `path` means, and an empty draft beside it, which is gone afterwards."""
    target = as_path(path).resolve()
    draft = target.parent / f".{os.getpid()}-{uuid.uuid4().hex}.part"
    try:
        if target.exists():
            _check_replaceable(target, path)
        target.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_drafts(target.parent)
        draft.touch()
        yield target, draft
    except OSError as error:
        raise ValueError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _check_replaceable(target: Path, name: PathLike) -> None:
    if not target.is_file():
        raise ValueError(f"cannot write {name}: it is not an ordinary file")
    # Renaming would replace even a read-only file. The mode is read too, since root has access to any file.
    if not os.access(target, os.W_OK) or not target.stat().st_mode & _WRITE_PERMISSIONS:
        raise ValueError(f"cannot write {name}: it is read-only")


@cache
def _remove_abandoned_drafts(folder: Path) -> None:
    """Clear up after processes that were killed as they wrote. Once for each folder is enough."""
    for path in folder.glob(".*.part"):
        name = _DRAFT_NAME.fullmatch(path.name)
        if not name:
            continue
        with suppress(OSError):
            is_writer_gone = not psutil.pid_exists(int(name["process"]))
            if is_writer_gone or time.time() - path.stat().st_mtime > _MAX_DRAFT_SECONDS:
                path.unlink()
