"""What both games' kits are made of."""

import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import ceil
from typing import Any, NamedTuple

from simlib.core.game.game import game_of
from simlib.core.game.house_file import file_of
from simlib.core.rules.house_rule import about, name_of
from simlib.core.rules.rules import BaseRules, in_words, rule_fields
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
from simlib.printing.house_words import Cells, parameters_in_words
from simlib.svg import INK, Content, at, canvas, circle, path, text

CUT: dict[str, Any] = {"stroke": INK, "stroke_width": 1, "stroke_dasharray": "5 4"}  # A line to cut along.
_ROW_HEIGHT = 10


class Line(NamedTuple):
    """A paragraph of the rules, and the fields of `Rules` that shape it."""

    words: str
    fields: tuple[str, ...] = ()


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


def rules_card(
    rules: BaseRules,
    credit: str,
    set_up: list[Line],
    turn: list[Line],
    end: list[Line],
    cells: Cells | None = None,
) -> Block:
    """A rule that no line speaks of is added in its own words, so the card is whole whatever is in force."""
    parts = {"Setting up": set_up, "A turn": turn, "The end": end}
    changed, known = rules.changes(), rule_fields(type(rules))
    told = {field for lines in parts.values() for line in lines for field in line.fields}
    blocks = [heading(game_of(rules).title, 1), paragraph(credit)]
    if changed:
        blocks.append(
            paragraph("A bar in the margin marks what differs from the standard game.", marked=True)
        )
    for title, lines in parts.items():
        blocks.append(heading(title))
        blocks += [paragraph(line.words, marked=bool(changed.keys() & line.fields)) for line in lines]
    untold = [
        f"{known[name].about}: {in_words(name, changed[name])}."
        for name in changed
        if name in known.keys() - told
    ]
    if more := [*untold, *_house_rules(rules, cells)]:
        blocks += [
            heading("House rules"),
            *(paragraph(each, marked=True) for each in more),
        ]
    return page(*blocks)


def _house_rules(rules: BaseRules, cells: Cells | None) -> Iterator[Words]:
    for rule in rules.house:
        how = about(rule) or "Ask its designer how it goes."
        yield [strong(name_of(rule), ". "), f"{how} {parameters_in_words(rule, cells)}"]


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
