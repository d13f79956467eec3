"""What both games' kits are made of."""

import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import ceil
from typing import Any

from simlib.core.game.game import game_of
from simlib.core.game.house_file import file_of
from simlib.core.rules.house_rule import name_of
from simlib.core.rules.rules import BaseRules
from simlib.printing.card import ABOUT_THE_BAR, Card
from simlib.printing.dice import Face, Reading
from simlib.printing.document import (
    Block,
    Paper,
    Words,
    code,
    heading,
    page,
    paragraph,
    picture,
    strong,
    table,
)
from simlib.svg import INK, Content, at, canvas, circle, path, text

CUT: dict[str, Any] = {"stroke": INK, "stroke_width": 1, "stroke_dasharray": "5 4"}  # A line to cut along.
_ROW_HEIGHT = 10


def drawing(content: Content, box: tuple[float, float, float, float], scale: float, alt: str) -> Block:
    """The part of a picture in this (left, top, width, height), at `scale` millimetres to its unit."""
    return picture(canvas(box, alt, content), box[2] * scale, alt)


def icon(content: Content, radius: float, alt: str, width: float = 7) -> Block:
    return drawing(content, (-radius, -radius, 2 * radius, 2 * radius), width / (2 * radius), alt)


def die_table(title: str, found: Reading[Face], meaning: Callable[[Face], Words]) -> Iterator[Block]:
    yield heading(title)
    if found.rolls > 1:
        example = "2513"[: found.rolls].ljust(found.rolls, "4")
        yield paragraph(
            f"Six faces cannot give this die. Roll {found.rolls} times, and read the rolls as one number: "
            f"{', then '.join(example)} is {example}."
        )
    rows = [
        [first if first == last else f"{first} to {last}", "Roll again" if face is None else meaning(face)]
        for first, last, face in found.spans
    ]
    yield table(["You roll", "It stands for"], rows, [1, 5])


def cut_out(tokens: Sequence[Content], scale: float, alt: str) -> Block:
    """Round tokens, in rows of eight."""
    cut = [
        at((30 + 60 * (i % 8), 30 + 60 * (i // 8)), circle(0, 0, 23, "white", **CUT), each)
        for i, each in enumerate(tokens)
    ]
    return drawing(cut, (0, 0, 480, 60 * ceil(len(tokens) / 8)), scale, alt)


def ruler() -> Block:
    marks = path("M1,2 v10 m0,-5 h200 m0,-5 v10", stroke=INK, stroke_width=1.5)
    words = text(212, 7, "Print at full size: this line is 50 mm long.", 12, text_anchor="start")
    return drawing([marks, words], (0, 0, 540, 15), 0.25, "A line of 50 millimetres")


def card_page(card: Card) -> Block:
    blocks = [heading(card.title, 1), paragraph(card.credit)]
    if card.changed:
        blocks.append(paragraph(ABOUT_THE_BAR, marked=True))
    for title, lines in card.sections.items():
        blocks.append(heading(title))
        for line in lines:
            name = [strong(line.name, ". ")] if line.name else []
            blocks.append(paragraph(*name, line.words, marked=card.is_marked(line)))
    return page(*blocks)


def _how_to_check(rules: BaseRules, rules_file: str | None) -> list[Block]:
    where = f"in the folder with {rules_file}, which came with this kit" if rules_file else "in its folder"
    command = ["simlib", "playtests", game_of(rules).name.replace("_", "-"), "notes.csv"]
    command += ["--rules", rules_file] if rules_file else []
    files = {name_of(rule): file_of(type(rule)) or "house.py" for rule in rules.house}
    for file in dict.fromkeys(files.values()):  # A rules file holds only a rule's name and parameters.
        names = " and ".join(name for name in files if files[name] == file)
        where += f", and {file}, a Python file with the code of {names}"
        command += ["--house", f"./{file}" if file.startswith("-") else file]
    return [
        paragraph(
            "Fill in a row for each game, and leave a cell empty if you do not know. Then type the sheet up"
            f" under the same headings, as notes.csv. Run this {where}:"
        ),
        paragraph(code(shlex.join(command))),
    ]


def playtest_sheet(
    rules: BaseRules, rules_file: str | None, columns: Mapping[str, str], paper: Paper
) -> Block:
    """`columns` has each heading, as `load_playtests` reads it, and what to write under it."""
    rows = int((paper.height - 70 - 8 * len(columns)) / _ROW_HEIGHT)
    return page(
        heading("Playtest sheet", 1),
        *_how_to_check(rules, rules_file),
        *(paragraph(strong(name, ": "), words) for name, words in columns.items()),
        table([*columns, "notes"], [[""] * (len(columns) + 1)] * rows, [*[1] * len(columns), 3], _ROW_HEIGHT),
    )
