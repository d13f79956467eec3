"""A document as plain data, and its PDF.

A document is a list of blocks, such as headings and tables. document.typ says how each kind of block looks,
and the typesetter typst runs it. All lengths are in millimetres.
"""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from simlib.core.inputs.checks import look_up_choice
from simlib.printing.lettering import Font, Lettering, choose_lettering, replace_unprintable

Block = dict[str, Any]
Words = str | Block | Sequence["Words"]  # A block among words is a `strong` stretch or a small `picture`.

_FOOTER_HEIGHT = 4


class Paper(NamedTuple):
    name: str  # This is what typst calls it.
    size: tuple[float, float]
    margin: float = 10

    @property
    def width(self) -> float:
        """The width between the margins."""
        return self.size[0] - 2 * self.margin

    @property
    def height(self) -> float:
        """The height between the top margin and the footer."""
        return self.size[1] - 2 * self.margin - _FOOTER_HEIGHT


PAPERS = {"a4": Paper("a4", (210, 297)), "letter": Paper("us-letter", (215.9, 279.4))}


def look_up_paper(name: object) -> Paper:
    if isinstance(name, str):
        name = name.strip().lower()
    return look_up_choice("paper", name, PAPERS)


def heading(words: Words, level: int = 2) -> Block:
    return {"kind": "heading", "words": words, "level": level}


def paragraph(*words: Words, marked: bool = False) -> Block:
    """Return a paragraph, which has a bar in the margin if it is `marked`."""
    return {"kind": "marked" if marked else "paragraph", "words": words}


def strong(*words: Words) -> Block:
    return {"kind": "strong", "words": words}


def code(words: str) -> Block:
    return {"kind": "code", "words": words}


def item_list(items: Iterable[Words], numbered: bool = False) -> Block:
    return {"kind": "list", "items": list(items), "numbered": numbered}


def table(
    head: Sequence[Words], rows: Iterable[Sequence[Words]], widths: Sequence[float], row_height: float = 0
) -> Block:
    """Return a table. With a `row_height` it is a form to fill in.

    A column of width 0 is as wide as its cells. The others share what is left, in proportion to their widths.
    """
    return {"kind": "table", "head": head, "rows": list(rows), "widths": widths, "row_height": row_height}


def picture_block(svg: str, width: float, alt: str) -> Block:
    return {"kind": "picture", "svg": svg, "width": width, "alt": alt}


def page(*blocks: Block) -> Block:
    """Put the blocks on a page of their own, in smaller type if that makes them fit."""
    return {"kind": "page", "blocks": blocks}


def typeset(blocks: Iterable[Block], title: str, footer: str, paper: Paper) -> bytes:
    """Return the PDF. The same blocks always give the same bytes."""
    import matplotlib  # It brings the charts' typeface. Both of these are slow to import.
    import typst

    document = {
        "title": title,
        "footer": footer,
        "blocks": list(blocks),
        "paper": paper.name,
        "margin": paper.margin,
        "width": paper.width,
        "height": paper.height,
    }
    fonts = typst.Fonts(font_paths=[str(Path(matplotlib.get_data_path(), "fonts", "ttf"))])
    font_files = (Font(font.family, font.path, font.index) for font in fonts.fonts() if font.path)
    lettering = choose_lettering(json.dumps(document, ensure_ascii=False), font_files)

    files = {"main.typ": Path(__file__).with_name("document.typ").read_bytes()}
    data = _prepare_for_typst(document, lettering, files) | {"fonts": lettering.families}
    inputs = {"document": json.dumps(data)}
    return typst.compile(files, font_paths=fonts, sys_inputs=inputs, timestamp=0)  # type: ignore[call-overload]


def _prepare_for_typst(part: Any, lettering: Lettering, files: dict[str, bytes]) -> Any:
    """Return a copy of a part of the document, with its text made legible and its SVG moved into `files`."""
    if isinstance(part, str):
        return lettering.apply(part)
    if isinstance(part, list | tuple):
        return [_prepare_for_typst(item, lettering, files) for item in part]
    if not isinstance(part, dict):
        return part
    block = {key: _prepare_for_typst(value, lettering, files) for key, value in part.items() if key != "svg"}
    if "svg" in part:
        block["file"] = f"{len(files)}.svg"
        files[block["file"]] = replace_unprintable(part["svg"]).encode()
    return block
