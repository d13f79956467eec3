"""`print_kit`."""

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
from simlib.core.inputs.checks import flag
from simlib.core.inputs.files import PathLike, as_path, write_file, written_whole
from simlib.core.rules.rules import BaseRules
from simlib.printing import crocodile_hop, summ_herum
from simlib.printing.document import Paper, paper_named, typeset


def print_kit(rules: BaseRules, path: PathLike, *, paper: str = "A4", replace: bool = True) -> Path:
    """Write one PDF with all that it takes to play by these rules, on "A4" or "Letter" paper.

    Any but the standard rules also go in a file beside it, which the playtest sheet's command reads. With
    `replace=False`, a different file at `path` is kept, and the kit gets a name such as kit-2.pdf. The path
    that was written is returned.
    """
    game, sheet, path = game_of(rules), paper_named(paper), as_path(path)
    replace = flag("replace", replace)
    if path.suffix.lower() != ".pdf":
        raise ValueError(f"a kit's file name must end in .pdf, not {path.name!r}")
    if not isinstance(rules, summ.Rules | croc.Rules):
        raise ValueError(f"{game.title} has no kit to print")
    rules.house.check_present()
    with TemporaryDirectory() as folder:
        save_rules(rules, saved := Path(folder, "rules.toml"))
        text = saved.read_bytes()
    for kit in _numbered(path):
        rules_file = _rules_file(kit, text) if rules.changes() else None
        pdf = _typeset_kit(rules, sheet, rules_file.name if rules_file else None)
        if replace or _is_free_for(kit, pdf):
            break
    with written_whole(kit) as draft:  # No kit appears without its rules.
        draft.write_bytes(pdf)
        if rules_file and not rules_file.exists():
            write_file(rules_file, text)
    return kit


def _typeset_kit(rules: summ.Rules | croc.Rules, sheet: Paper, rules_file: str | None) -> bytes:
    game = game_of(rules)
    if isinstance(rules, summ.Rules):
        blocks = summ_herum.kit(rules, sheet, rules_file)
        footer = f"Published by HABA. {game.caveat_for([rules])}."
    else:
        blocks = crocodile_hop.kit(rules, sheet, rules_file)
        footer = "By Tim Schutz."
    return typeset(blocks, f"{game.title}, to print and play", f"{game.title}. {footer}", sheet)


def _rules_file(kit: Path, text: bytes) -> Path:
    """Return a path whose name needs no quotes. An older kit keeps its file."""
    stem = "-".join([*re.findall(r"[A-Za-z0-9]+", kit.stem[:30]), "rules"])
    return next(path for path in _numbered(kit.with_name(f"{stem}.toml")) if _is_free_for(path, text))


def _numbered(path: Path) -> Iterator[Path]:
    """Yield the path, and then name-2, name-3 and so on."""
    yield path
    for number in count(2):
        yield path.with_stem(f"{path.stem}-{number}")


def _is_free_for(path: Path, content: bytes) -> bool:
    """Say whether writing this content there would lose nothing."""
    return not os.path.lexists(path) or (
        path.is_file()
        and os.access(path, os.R_OK)
        and path.stat().st_size == len(content)
        and path.read_bytes() == content
    )
