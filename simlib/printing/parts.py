"""The pictures and pages that both games' kits have.

A picture is drawn in the units of its SVG. Its `scale` is the number of millimetres to one such unit.
"""

import shlex
from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

from simlib.core.game.game import game_of
from simlib.core.game.house_file import house_file_name
from simlib.core.rules.house_rule import name_of
from simlib.core.rules.rules import BaseRules
from simlib.printing.card import ABOUT_THE_BAR, Card
from simlib.printing.document import (
    Block,
    Paper,
    code,
    heading,
    page,
    paragraph,
    picture_block,
    strong,
    table,
)
from simlib.svg import INK, Content, at, canvas, circle, path, text

CUT_LINE: dict[str, Any] = {"stroke": INK, "stroke_width": 1, "stroke_dasharray": "5 4"}

_TOKENS_PER_ROW = 8
_TOKEN_SPACING = 60  # These two are in a picture's units.
_TOKEN_RADIUS = 23

# These heights on the playtest sheet are in millimetres.
_ROW_HEIGHT = 10
_INTRODUCTION_HEIGHT = 70
_INSTRUCTION_HEIGHT = 8


def drawing(content: Content, view_box: tuple[float, float, float, float], scale: float, alt: str) -> Block:
    """Return a picture of the part of the content that lies in this (left, top, width, height)."""
    _, _, width, _ = view_box
    return picture_block(canvas(view_box, alt, content), width * scale, alt)


def icon(content: Content, radius: float, alt: str, width: float = 7) -> Block:
    """Return a small picture, `width` millimetres wide, of content that is drawn around the origin."""
    diameter = 2 * radius
    return drawing(content, (-radius, -radius, diameter, diameter), width / diameter, alt)


def tokens_to_cut_out(faces: Sequence[Content], scale: float, alt: str) -> Block:
    """Return rows of round tokens, one for each face."""
    tokens = []
    for index, face in enumerate(faces):
        row, column = divmod(index, _TOKENS_PER_ROW)
        x = _TOKEN_SPACING * column + _TOKEN_SPACING // 2
        y = _TOKEN_SPACING * row + _TOKEN_SPACING // 2
        tokens.append(at((x, y), circle(0, 0, _TOKEN_RADIUS, "white", **CUT_LINE), face))
    rows = ceil(len(faces) / _TOKENS_PER_ROW)
    return drawing(tokens, (0, 0, _TOKEN_SPACING * _TOKENS_PER_ROW, _TOKEN_SPACING * rows), scale, alt)


def ruler() -> Block:
    """Return a line of known length, which shows whether a printer has shrunk the page."""
    line = path("M1,2 v10 m0,-5 h200 m0,-5 v10", stroke=INK, stroke_width=1.5)
    caption = text(212, 7, "Print at full size: this line is 50 mm long.", 12, text_anchor="start")
    return drawing([line, caption], (0, 0, 540, 15), 0.25, "A line of 50 millimetres")


def card_page(card: Card) -> Block:
    blocks = [heading(card.title, 1), paragraph(card.credit)]
    if card.changed:
        blocks.append(paragraph(ABOUT_THE_BAR, marked=True))
    for title, lines in card.sections.items():
        blocks.append(heading(title))
        for line in lines:
            lead_in = [strong(line.name, ". ")] if line.name else []
            blocks.append(paragraph(*lead_in, line.words, marked=card.is_marked(line)))
    return page(*blocks)


def playtest_sheet(
    rules: BaseRules, rules_file: str | None, instructions: Mapping[str, str], paper: Paper
) -> Block:
    """Return the form for noting real games.

    `instructions` has each column's heading, as `load_playtests` reads it, and what to write under it.
    """
    free_height = paper.height - _INTRODUCTION_HEIGHT - _INSTRUCTION_HEIGHT * len(instructions)
    headings = [*instructions, "notes"]
    widths = [1] * len(instructions) + [3]
    empty_rows = [[""] * len(headings)] * int(free_height / _ROW_HEIGHT)
    return page(
        heading("Playtest sheet", 1),
        *_how_to_check(rules, rules_file),
        *(paragraph(strong(name, ": "), words) for name, words in instructions.items()),
        table(headings, empty_rows, widths, _ROW_HEIGHT),
    )


def _how_to_check(rules: BaseRules, rules_file: str | None) -> list[Block]:
    """Return the command that checks the notes, and say which files it needs."""
    command = ["simlib", "playtests", game_of(rules).name.replace("_", "-"), "notes.csv"]
    where = "in its folder"
    if rules_file:
        command += ["--rules", rules_file]
        where = f"in the folder with {rules_file}, which came with this kit"

    # A rules file holds only a typed rule's name and parameters, so the command also needs its code.
    file_by_rule = {name_of(rule): house_file_name(type(rule)) or "house.py" for rule in rules.house}
    for file in dict.fromkeys(file_by_rule.values()):
        names = " and ".join(name for name in file_by_rule if file_by_rule[name] == file)
        where += f", and {file}, a Python file with the code of {names}"
        command += ["--house", f"./{file}" if file.startswith("-") else file]
    return [
        paragraph(
            "Fill in a row for each game, and leave a cell empty if you do not know. Then type the sheet up"
            f" under the same headings, as notes.csv. Run this {where}:"
        ),
        paragraph(code(shlex.join(command))),
    ]
