"""Replacing many files as one, in a folder that also holds files of the user's.

The new files are written to a draft, which is a hidden folder inside that one. Renaming the draft to `_READY`
is the one step that decides. Before it, the folder is untouched. After it, only renames are left, and if a
kill cuts those short, `finish_replacing` does the rest.
"""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from simlib.core.inputs.files import check_writable, write_file
from simlib.core.system import interrupts

_DRAFT = ".report-draft"
_READY = ".report-ready"
_DELETION_SUFFIX = ".gone"  # An empty file with this suffix says that its namesake is to be deleted.

# These show the other files. They are deleted first and put in place last, so that they never show a mixture.
_DOCUMENTS = ("docs/report.md", "docs/report.pdf")


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """Yield an empty draft, which is gone afterwards. An error names the folder in place of the draft."""
    with _errors_about_writing(folder):
        draft = Path(tempfile.mkdtemp(prefix=f"{_DRAFT}-", dir=folder))
    try:
        yield draft
    except ValueError as error:
        raise ValueError(str(error).replace(str(draft), str(folder))) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def files_in(folder: Path) -> list[str]:
    """Return the path of each file under a folder, relative to it."""
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


@interrupts.defer()
def put_in_place(draft: Path, obsolete: Iterable[str]) -> None:
    """Move the draft's files to its parent, and delete the obsolete files from there."""
    folder = draft.parent
    for name in files_in(draft):
        check_writable(folder / name)
    for name in obsolete:
        write_file(draft / f"{name}{_DELETION_SUFFIX}", "")
    with _errors_about_writing(folder):
        draft.rename(folder / _READY)
    finish_replacing(folder)


def finish_replacing(folder: Path) -> None:
    """Do what is left of a replacement that has been decided, if there is one."""
    ready = folder / _READY
    if not ready.is_dir():
        return
    names = files_in(ready)
    documents = [name for name in names if name in _DOCUMENTS]
    other_names = [name for name in names if name not in _DOCUMENTS]
    with _errors_about_writing(folder):
        for name in documents:
            (folder / name).resolve().unlink(missing_ok=True)
        for name in (*other_names, *documents):
            if name.endswith(_DELETION_SUFFIX):
                (folder / name.removesuffix(_DELETION_SUFFIX)).unlink(missing_ok=True)
            else:
                shutil.move(ready / name, (folder / name).resolve())
        shutil.rmtree(ready)


@contextmanager
def _errors_about_writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ValueError(f"cannot write in {folder}: {error.strerror or error}") from None
