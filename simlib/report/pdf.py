"""The report's Markdown, typeset. So both have the same words and the same figures."""

import html
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import mistune

from simlib.core.inputs.files import read_text
from simlib.printing import document
from simlib.printing.document import PAPERS, Block, Words
from simlib.report.contents import STANDARD, VARIANT

_PAPER = PAPERS["a4"]._replace(margin=18)
# Millimetres. A chart takes the page's width if it can.
_PICTURE_HEIGHT, _SMALL_HEIGHT, _CHART_HEIGHT = 90, 42, 220


def report_pdf(text: str, docs: Path, title: str) -> bytes:
    tokens: Any = mistune.create_markdown(renderer=None, plugins=["table"])(text)
    blocks: list[Block] = []
    for token in tokens:
        if token["type"] == "heading" and _plain(token) in STANDARD | VARIANT:
            blocks.append({"kind": "break"})
        for block in _blocks(token, docs):
            if block["kind"] == "picture" and blocks[-1]["kind"] == "paragraph":
                blocks[-1]["kind"] = "caption"  # Which stays on the picture's page.
            blocks.append(block)
    return document.typeset(blocks, title, title, _PAPER)


def _blocks(token: Any, docs: Path) -> Iterator[Block]:
    children = token.get("children", [])
    match token["type"]:
        case "heading":
            yield document.heading(_words(children), token["attrs"]["level"])
        case "paragraph" if children[0]["type"] == "image":
            is_chart = children[0]["attrs"]["url"].endswith(".png")
            yield _picture(children[0], docs, _CHART_HEIGHT if is_chart else _PICTURE_HEIGHT)
        case "paragraph":
            yield document.paragraph(_words(children))
        case "list":
            yield document.listing(
                map(_words, (item["children"] for item in children)), token["attrs"]["ordered"]
            )
        case "table":
            head, *rows = (row["children"] for row in (children[0], *children[1]["children"]))
            yield _table(head, rows, docs) | {"whole": True}


def _table(head: list[Any], rows: list[list[Any]], docs: Path) -> Block:
    def cell(token: Any) -> Words:
        first, *_ = inside = token["children"]
        return _picture(first, docs, _SMALL_HEIGHT) if first["type"] == "image" else _words(inside)

    lengths = [sum(len(_plain(each)) for each in column) / len(rows) for column in zip(*rows, strict=True)]
    widths = [max(length, 12) ** 0.7 for length in lengths]
    return document.table([*map(cell, head)], ([*map(cell, row)] for row in rows), widths)


def _picture(token: Any, docs: Path, most_height: float) -> Block:
    svg = read_text((docs / token["attrs"]["url"]).with_suffix(".svg"), None)
    *_, width, height = ElementTree.fromstring(svg).attrib["viewBox"].split()
    return document.picture(svg, min(_PAPER.width, most_height * float(width) / float(height)), _plain(token))


def _words(tokens: list[Any]) -> Words:
    words: list[Words] = []
    for token in tokens:
        if token["type"] in ("strong", "emphasis"):
            words.append({"kind": token["type"], "words": _words(token["children"])})
        elif token["type"] == "codespan":
            words.append(document.code(token["raw"]))
        else:
            words.append(
                _words(token["children"]) if "children" in token else html.unescape(token.get("raw", " "))
            )
    return words


def _plain(token: Any) -> str:
    return html.unescape(token.get("raw", "")) + "".join(map(_plain, token.get("children", [])))
