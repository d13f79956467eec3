"""What a new report may overwrite. Without `replace`, it destroys nothing that it would not make good."""

from collections.abc import Iterable
from pathlib import Path

from simlib.core.inputs.checks import plural
from simlib.report import older_studies
from simlib.report.manifest import MANIFEST_FILE, Manifest, file_digests
from simlib.report.replacing import finish_replacing
from simlib.report.storage import errors_about_tables, load_study, study_file_digests

_REMEDY = "Choose another folder, or to replace it give --replace, which in Python is replace=True"


def check_may_write(folder: Path, manifest: Manifest, names: list[str], replace: bool) -> set[str]:
    """Check that the study with this manifest may write these files, and return those of the one there."""
    finish_replacing(folder)
    stored_digests: dict[str, str] = {}
    loss = ""
    if (folder / MANIFEST_FILE).exists():
        try:
            stored_digests, loss = _inspect_stored_study(folder, manifest)
        except ValueError as error:
            loss = f"a study.json that cannot be read ({error})"
    if not replace:
        if loss:
            raise ValueError(f"{folder.absolute()} holds {loss}. {_REMEDY}")
        check_unedited(folder, [*names, *stored_digests], stored_digests)
    return set(stored_digests)


def _inspect_stored_study(folder: Path, new: Manifest) -> tuple[dict[str, str], str]:
    """Return the digests of the stored study's files, and what would be lost with it."""
    study = load_study(folder)
    with errors_about_tables(folder):
        return study_file_digests(folder, study), _describe_loss(study.manifest, new)


def _describe_loss(stored: Manifest, new: Manifest) -> str:
    """Return what the stored study is, if the new one would not make it good, or else ""."""
    if ("variant" in stored) != ("variant" in new):
        return "another kind of study"
    if "variant" in stored and not older_studies.is_same_variant(stored, new):
        changes = ", ".join(stored["variant"]["changes"])
        return f"a report on other rules, or on other code for them ({changes})"
    if stored["scale"] > new["scale"]:
        return "the full study" if stored["scale"] == 1 else "a larger study"

    settings = stored | {"slip": older_studies.slip_of(stored)}
    changed = [name for name in ("board", "seconds_a_turn", "slip", "seed") if settings[name] != new[name]]
    if changed and stored["scale"] >= 1:
        return f"the full study, for another value of {changed[0]}"
    if "board" in changed:
        return "a study of another board"
    return ""


def check_unedited(folder: Path, names: Iterable[str], stored_digests: dict[str, str]) -> None:
    """Raise an error if any of these files exists, and is not as the stored study wrote it."""
    digests = file_digests(folder, names)
    users_files = [name for name, digest in digests.items() if digest != stored_digests.get(name)]
    if not users_files:
        return
    first, *others = users_files
    fault = "has been edited" if first in stored_digests else "is already there, and is not a study's"
    if others:
        fault += f", with {plural(len(others), 'other file')}"
    raise ValueError(f"{folder / first} {fault}. {_REMEDY}")
