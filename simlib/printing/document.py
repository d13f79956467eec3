"""A document as plain data, and its PDF. document.typ says how each kind of block looks."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from simlib.core.inputs.checks import one_of
from simlib.printing.lettering import Font, lettering, printable

Block = dict[str, Any]
Words = str | Block | Sequence["Words"]  # A block among words is a `strong` stretch or a small `picture`.

_FOOTER = 4  # Millimetres, as are all lengths here.


class Paper(NamedTuple):
    name: str  # typst's.
    size: tuple[float, float]
    margin: float = 10

    @property
    def width(self) -> float:
        """Inside the margins."""
        return self.size[0] - 2 * self.margin

    @property
    def height(self) -> float:
        return self.size[1] - 2 * self.margin - _FOOTER


PAPERS = {"a4": Paper("a4", (210, 297)), "letter": Paper("us-letter", (215.9, 279.4))}


def paper_named(name: object) -> Paper:
    return one_of("paper", name.strip().lower() if isinstance(name, str) else name, PAPERS)


def heading(words: Words, level: int = 2) -> Block:
    return {"kind": "heading", "words": words, "level": level}


def paragraph(*words: Words, marked: bool = False) -> Block:
    """One that is `marked` has a bar in the margin."""
    return {"kind": "marked" if marked else "paragraph", "words": words}


def strong(*words: Words) -> Block:
    return {"kind": "strong", "words": words}


def code(words: str) -> Block:
    return {"kind": "code", "words": words}


def listing(items: Iterable[Words], numbered: bool = False) -> Block:
    return {"kind": "list", "items": list(items), "numbered": numbered}


def table(
    head: Sequence[Words], rows: Iterable[Sequence[Words]], widths: Sequence[float], row_height: float = 0
) -> Block:
    """A width of 0 fits its cells, and the others share what is left. With a `row_height` it is a form."""
    return {"kind": "table", "head": head, "rows": list(rows), "widths": widths, "row_height": row_height}


def picture(svg: str, width: float, alt: str) -> Block:
    return {"kind": "picture", "svg": svg, "width": width, "alt": alt}


def page(*blocks: Block) -> Block:
    """On a page of their own, in smaller type if that makes them fit."""
    return {"kind": "page", "blocks": blocks}


def typeset(blocks: Iterable[Block], title: str, footer: str, paper: Paper) -> bytes:
    """The same blocks give the same bytes."""
    import matplotlib  # For the charts' typeface. Both are slow to import.
    import typst

    files = {"main.typ": Path(__file__).with_name("document.typ").read_bytes()}

    sizes = {"paper": paper.name, "margin": paper.margin, "width": paper.width, "height": paper.height}
    document = {"title": title, "footer": footer, "blocks": list(blocks)} | sizes
    fonts = typst.Fonts(font_paths=[str(Path(matplotlib.get_data_path(), "fonts", "ttf"))])
    families, spelt = lettering(
        json.dumps(document, ensure_ascii=False),
        (Font(font.family, font.path, font.index) for font in fonts.fonts() if font.path),
    )

    def filed(part: Any) -> Any:
        if isinstance(part, str):
            return printable(part).translate(spelt)
        if isinstance(part, list | tuple):
            return list(map(filed, part))
        if not isinstance(part, dict):
            return part
        found = {key: filed(value) for key, value in part.items() if key != "svg"}
        if "svg" in part:
            found["file"] = f"{len(files)}.svg"
            files[found["file"]] = printable(part["svg"]).encode()
        return found

    inputs = {"document": json.dumps(filed(document) | {"fonts": families})}
    return typst.compile(files, font_paths=fonts, sys_inputs=inputs, timestamp=0)  # type: ignore[call-overload]
