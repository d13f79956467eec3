"""`print_kit`, which writes a game's kit as a PDF, and its rules beside it."""

import os
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.game.game import game_of
from simlib.core.game.rules_file import save_rules
from simlib.core.inputs.checks import check_bool
from simlib.core.inputs.files import PathLike, as_path, atomic_write, write_file
from simlib.core.rules.rules import BaseRules
from simlib.printing import crocodile_hop, summ_herum
from simlib.printing.document import Paper, look_up_paper, typeset

_MOST_LETTERS_OF_STEM = 30  # So much of a kit's name goes into that of its rules file.


def print_kit(rules: BaseRules, path: PathLike, *, paper: str = "A4", replace: bool = True) -> Path:
    """Write one PDF with all that it takes to play by these rules, on "A4" or "Letter" paper.

    Any but the standard rules also go in a file beside it, which the playtest sheet's command reads. With
    `replace=False`, a different file at `path` is kept, and the kit gets a name such as kit-2.pdf. The path
    that was written is returned.
    """
    game = game_of(rules)
    paper_format = look_up_paper(paper)
    path = as_path(path)
    replace = check_bool("replace", replace)
    if path.suffix.lower() != ".pdf":
        raise ValueError(f"a kit's file name must end in .pdf, not {path.name!r}")
    if not isinstance(rules, summ.Rules | croc.Rules):
        raise ValueError(f"{game.title} has no kit to print")
    rules.house.check_present()

    # A kit names its rules file, which is named after the kit. So it is typeset for each name that is tried.
    rules_toml = _rules_as_toml(rules)
    for kit_path in _candidate_paths(path):
        rules_path = _rules_path_for(kit_path, rules_toml) if rules.changes() else None
        pdf = _typeset_kit(rules, paper_format, rules_path.name if rules_path else None)
        if replace or _is_safe_to_write(kit_path, pdf):
            break

    with atomic_write(kit_path) as draft:  # No kit appears without its rules.
        draft.write_bytes(pdf)
        if rules_path and not rules_path.exists():
            write_file(rules_path, rules_toml)
    return kit_path


def _typeset_kit(rules: summ.Rules | croc.Rules, paper: Paper, rules_file: str | None) -> bytes:
    game = game_of(rules)
    if isinstance(rules, summ.Rules):
        pages = summ_herum.kit_pages(rules, paper, rules_file)
        credit = f"Published by HABA. {game.caveat_for([rules])}."
    else:
        pages = crocodile_hop.kit_pages(rules, paper, rules_file)
        credit = "By Tim Schutz."
    return typeset(pages, f"{game.title}, to print and play", f"{game.title}. {credit}", paper)


def _rules_as_toml(rules: BaseRules) -> bytes:
    with TemporaryDirectory() as folder:
        path = Path(folder, "rules.toml")
        save_rules(rules, path)
        return path.read_bytes()


def _rules_path_for(kit_path: Path, rules_toml: bytes) -> Path:
    """Return a path beside the kit whose name needs no quotes in a shell. An older kit keeps its file."""
    words = re.findall(r"[A-Za-z0-9]+", kit_path.stem[:_MOST_LETTERS_OF_STEM])
    first_choice = kit_path.with_name("-".join([*words, "rules.toml"]))
    return next(path for path in _candidate_paths(first_choice) if _is_safe_to_write(path, rules_toml))


def _candidate_paths(path: Path) -> Iterator[Path]:
    """Yield the path, and then name-2, name-3 and so on."""
    yield path
    for number in count(2):
        yield path.with_stem(f"{path.stem}-{number}")


def _is_safe_to_write(path: Path, content: bytes) -> bool:
    """Return whether writing this content there would lose nothing."""
    if not os.path.lexists(path):
        return True
    if not path.is_file() or not os.access(path, os.R_OK):
        return False
    return path.stat().st_size == len(content) and path.read_bytes() == content
