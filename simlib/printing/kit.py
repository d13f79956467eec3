"""`print_kit`."""

from pathlib import Path

from simlib import crocodile_hop as croc
from simlib import summ_herum as summ
from simlib.core.files import PathLike, as_path, write_file
from simlib.core.game import game_of
from simlib.core.rules import BaseRules
from simlib.printing import crocodile_hop, summ_herum
from simlib.printing.document import paper_named, typeset


def print_kit(rules: BaseRules, path: PathLike, *, paper: str = "A4") -> Path:
    """Write one PDF with all that it takes to play by these rules, on "A4" or "Letter" paper."""
    game, sheet, path = game_of(rules), paper_named(paper), as_path(path)
    if path.suffix.lower() != ".pdf":
        raise ValueError(f"a kit's file name must end in .pdf, not {path.name!r}")
    if isinstance(rules, summ.Rules):
        blocks, footer = summ_herum.kit(rules, sheet), f"Published by HABA. {game.caveat_for([rules])}."
    elif isinstance(rules, croc.Rules):
        blocks, footer = crocodile_hop.kit(rules, sheet), "By Tim Schutz."
    else:
        raise ValueError(f"{game.title} has no kit to print")
    write_file(path, typeset(blocks, f"{game.title}, to print and play", f"{game.title}. {footer}", sheet))
    return path
