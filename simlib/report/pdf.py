"""The report as a PDF. It is typeset from the Markdown, so both have the same words and the same figures."""

import html
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import mistune

from simlib.core.inputs.files import read_text
from simlib.printing import document
from simlib.printing.document import PAPERS, Block, Words
from simlib.report.contents import STANDARD_PARTS, VARIANT_PARTS

_Token = dict[str, Any]  # A node of the tree into which mistune parses Markdown.

_PAPER = PAPERS["a4"]._replace(margin=18)

# These are the greatest heights, in millimetres. A chart takes the page's width if it can.
_CHART_HEIGHT = 220
_PICTURE_HEIGHT = 90
_PICTURE_HEIGHT_IN_TABLE = 42

# A column's width grows with the mean length of its texts, but more slowly, so that short ones have space.
_SHORTEST_COLUMN = 12  # A column counts as at least so many letters long.
_WIDTH_EXPONENT = 0.7


def report_pdf(text: str, docs: Path, title: str) -> bytes:
    """Typeset the report's Markdown, whose links to figures start from the folder `docs`."""
    tokens: Any = mistune.create_markdown(renderer=None, plugins=["table"])(text)
    blocks: list[Block] = []
    for token in tokens:
        if _starts_new_page(token):
            blocks.append({"kind": "break"})
        block = _block(token, docs)
        if block is None:
            continue
        if block["kind"] == "picture" and blocks[-1]["kind"] == "paragraph":
            blocks[-1]["kind"] = "caption"  # A caption stays on its picture's page.
        blocks.append(block)
    return document.typeset(blocks, title, title, _PAPER)


def _starts_new_page(token: _Token) -> bool:
    return token["type"] == "heading" and _plain_text(token) in STANDARD_PARTS | VARIANT_PARTS


def _block(token: _Token, docs: Path) -> Block | None:
    """Return the block for a top-level token, or None for one that prints nothing, such as a blank line."""
    children = token.get("children", [])
    match token["type"]:
        case "heading":
            return document.heading(_words(children), token["attrs"]["level"])
        case "paragraph" if children[0]["type"] == "image":
            image = children[0]
            is_chart = image["attrs"]["url"].endswith(".png")
            return _picture(image, docs, _CHART_HEIGHT if is_chart else _PICTURE_HEIGHT)
        case "paragraph":
            return document.paragraph(_words(children))
        case "list":
            items = [_words(item["children"]) for item in children]
            return document.item_list(items, token["attrs"]["ordered"])
        case "table":
            return _table(token, docs) | {"whole": True}  # It is not split between pages.
    return None


def _table(token: _Token, docs: Path) -> Block:
    head, body = token["children"]
    rows = [row["children"] for row in body["children"]]
    widths = [_column_width(column) for column in zip(*rows, strict=True)]
    headings = [_cell(cell, docs) for cell in head["children"]]
    cells = [[_cell(cell, docs) for cell in row] for row in rows]
    return document.table(headings, cells, widths)


def _column_width(cells: tuple[_Token, ...]) -> float:
    """Return a width that has meaning only beside those of the other columns."""
    mean_length = sum(len(_plain_text(cell)) for cell in cells) / len(cells)
    return max(mean_length, _SHORTEST_COLUMN) ** _WIDTH_EXPONENT


def _cell(token: _Token, docs: Path) -> Words:
    first_child, *_ = token["children"]
    if first_child["type"] == "image":
        return _picture(first_child, docs, _PICTURE_HEIGHT_IN_TABLE)
    return _words(token["children"])


def _picture(image: _Token, docs: Path, greatest_height: float) -> Block:
    """Return an image as large as fits. A chart is read from its SVG, which lies beside its PNG."""
    svg = read_text((docs / image["attrs"]["url"]).with_suffix(".svg"), None)
    *_, width, height = ElementTree.fromstring(svg).attrib["viewBox"].split()
    printed_width = min(_PAPER.width, greatest_height * float(width) / float(height))
    return document.picture_block(svg, printed_width, _plain_text(image))


def _words(tokens: list[_Token]) -> Words:
    """Return running text, with its bold, italics and code."""
    words: list[Words] = []
    for token in tokens:
        if token["type"] in ("strong", "emphasis"):
            words.append({"kind": token["type"], "words": _words(token["children"])})
        elif token["type"] == "codespan":
            words.append(document.code(token["raw"]))
        elif "children" in token:
            words.append(_words(token["children"]))
        else:
            words.append(html.unescape(token.get("raw", " ")))  # A line break has no text, and is a space.
    return words


def _plain_text(token: _Token) -> str:
    return html.unescape(token.get("raw", "")) + "".join(map(_plain_text, token.get("children", [])))
