"""Replacing many files as one, in a folder that also holds files of the user's.

They are written to a draft, and renaming the draft is the one step that decides. Before it the folder is
untouched. After it only renames are left, and if a kill cuts those short, `finish` does the rest.
"""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from simlib.core.inputs.files import check_writable, write_file
from simlib.core.system import interrupts

_DRAFT, _READY, _GONE = ".report-draft", ".report-ready", ".gone"
# These show the other files, so they are away while those change.
_COVERS = ("docs/report.md", "docs/report.pdf")


@contextmanager
def drafted(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, which is gone afterwards."""
    with _errors_about_writing(folder):
        draft = Path(tempfile.mkdtemp(prefix=f"{_DRAFT}-", dir=folder))
    try:
        yield draft
    except ValueError as error:
        raise ValueError(str(error).replace(str(draft), str(folder))) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def files_in(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


@interrupts.deferred()
def put_in_place(draft: Path, gone: Iterable[str]) -> None:
    """Move the draft's files to its parent, and delete those that are `gone` from there."""
    for name in files_in(draft):
        check_writable(draft.parent / name)
    for name in gone:
        write_file(draft / f"{name}{_GONE}", "")
    with _errors_about_writing(draft.parent):
        draft.rename(draft.with_name(_READY))
    finish(draft.parent)


def finish(folder: Path) -> None:
    if not (ready := folder / _READY).is_dir():
        return
    names = sorted(files_in(ready), key=_COVERS.__contains__)
    with _errors_about_writing(folder):
        for name in filter(names.__contains__, _COVERS):
            (folder / name).resolve().unlink(missing_ok=True)
        for name in names:
            if name.endswith(_GONE):
                (folder / name.removesuffix(_GONE)).unlink(missing_ok=True)
            else:
                shutil.move(ready / name, (folder / name).resolve())
        shutil.rmtree(ready)


@contextmanager
def _errors_about_writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ValueError(f"cannot write in {folder}: {error.strerror or error}") from None
