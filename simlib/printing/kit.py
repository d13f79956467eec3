"""`print_kit`."""

import os
import re
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.game.game import game_of
from simlib.core.game.rules_file import save_rules
from simlib.core.inputs.files import PathLike, as_path, write_file, written_whole
from simlib.core.rules.rules import BaseRules
from simlib.printing import crocodile_hop, summ_herum
from simlib.printing.document import paper_named, typeset


def print_kit(rules: BaseRules, path: PathLike, *, paper: str = "A4") -> Path:
    """Write one PDF with all that it takes to play by these rules, on "A4" or "Letter" paper.

    Any but the standard rules also go in a file beside it, which the playtest sheet's command reads.
    """
    game, sheet, path = game_of(rules), paper_named(paper), as_path(path)
    if path.suffix.lower() != ".pdf":
        raise ValueError(f"a kit's file name must end in .pdf, not {path.name!r}")
    if not isinstance(rules, summ.Rules | croc.Rules):
        raise ValueError(f"{game.title} has no kit to print")
    rules.house.check_present()
    with TemporaryDirectory() as folder:
        save_rules(rules, saved := Path(folder, "rules.toml"))
        text = saved.read_bytes()
    name = _rules_file(path, text) if rules.changes() else None
    if isinstance(rules, summ.Rules):
        blocks, footer = summ_herum.kit(rules, sheet, name), f"Published by HABA. {game.caveat_for([rules])}."
    else:
        blocks, footer = crocodile_hop.kit(rules, sheet, name), "By Tim Schutz."
    with written_whole(path) as draft:  # No kit appears without its rules.
        draft.write_bytes(
            typeset(blocks, f"{game.title}, to print and play", f"{game.title}. {footer}", sheet)
        )
        if name and not path.with_name(name).exists():
            write_file(path.with_name(name), text)
    return path


def _rules_file(kit: Path, text: bytes) -> str:
    """A name that needs no quotes, and is free or already holds these rules. An older kit keeps its file."""
    stem = "-".join([*re.findall(r"[A-Za-z0-9]+", kit.stem[:30]), "rules"])
    paths = (kit.with_name(f"{stem}-{n}.toml" if n > 1 else f"{stem}.toml") for n in count(1))
    return next(path.name for path in paths if not os.path.lexists(path) or _holds(path, text))


def _holds(path: Path, text: bytes) -> bool:
    return (
        path.is_file()
        and os.access(path, os.R_OK)
        and path.stat().st_size == len(text)
        and path.read_bytes() == text
    )
