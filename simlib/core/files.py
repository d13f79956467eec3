"""Reading text as people save it, and writing files whole or not at all."""

import codecs
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from simlib.core.checks import brief, whole

PathLike = str | os.PathLike[str]

MAX_BYTES = 1_000_000


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise ValueError(f"path must be the name of a file, not {brief(path)}")
    return Path(os.path.expanduser(path))


def read_text(path: PathLike, limit: int | None = MAX_BYTES) -> str:
    try:
        with as_path(path).open("rb") as file:
            return decode(file.read(limit and limit + 1), str(path), limit)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from None


def decode(data: bytes, name: str, limit: int | None = MAX_BYTES) -> str:
    """UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark, and any line ends."""
    if limit and len(data) > limit:
        raise ValueError(f"{name} is larger than the limit of {limit / 1e6:g} MB")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif 0 in data[:2]:
        encodings = ["utf-16-le" if data[0] else "utf-16-be"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        with suppress(UnicodeDecodeError):
            if "\0" not in (text := data.decode(encoding)):
                return text.replace("\r\n", "\n").replace("\r", "\n")
    raise ValueError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252")


def check_format(version: object, newest: int) -> None:
    if whole("format", version, 1, 2**31) > newest:
        raise ValueError(f"it has format {version}, and this simlib reads up to {newest}: upgrade simlib")


@contextmanager
def blaming(name: object) -> Iterator[None]:
    """Put the name of a file, or of a part of one, before any complaint about it."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


@contextmanager
def written_whole(path: PathLike) -> Iterator[Path]:
    """Yield a draft to write to. It takes the place of `path` only if the block ends well."""
    target = as_path(path).resolve()
    draft = target.parent / f".{uuid.uuid4().hex}.part"
    try:
        if target.exists() and not target.is_file():
            raise ValueError(f"cannot write {path}: it is not an ordinary file")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
        yield draft
        draft.replace(target)
    except OSError as error:
        raise ValueError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_file(path: PathLike, content: str | bytes) -> None:
    with written_whole(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
