"""What both games' kits are made of."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from simlib.core.game.game import game_of
from simlib.core.rules.house_rule import about, name_of
from simlib.core.rules.rules import BaseRules, in_words, rule_fields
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
from simlib.printing.house_words import parameters_in_words
from simlib.svg import INK, Content, canvas, path, text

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


def ruler() -> Block:
    marks = path("M1,2 v10 m0,-5 h200 m0,-5 v10", stroke=INK, stroke_width=1.5)
    words = text(212, 7, "Print at full size: this line is 50 mm long.", 12, text_anchor="start")
    return drawing([marks, words], (0, 0, 540, 15), 0.25, "A line of 50 millimetres")


def rules_card(rules: BaseRules, credit: str, set_up: list[Line], turn: list[Line], end: list[Line]) -> Block:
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
    if more := [*untold, *_house_rules(rules)]:
        blocks += [
            heading("House rules"),
            *(paragraph(each, marked=True) for each in more),
        ]
    return page(*blocks)


def _house_rules(rules: BaseRules) -> Iterator[Words]:
    for rule in rules.house:
        how = about(rule) or "Ask its designer how it goes."
        yield [strong(name_of(rule), ". "), f"{how} {parameters_in_words(rule)}"]


def _how_to_check(rules: BaseRules, rules_file: str | None) -> list[Block]:
    where = f"in the folder with {rules_file}, which came with this kit" if rules_file else "in its folder"
    if rules.house:  # A file holds only a rule's name and parameters, so no command could play it.
        names = ", ".join(dict.fromkeys(map(name_of, rules.house)))
        where = f"in a notebook that has {names}, {where}"
        lines = [
            f'rules = simlib.load_rules("{rules_file}", house=[{names}])',
            'simlib.check_playtests(simlib.load_playtests("notes.csv"), rules)',
        ]
    else:
        flag = f" --rules {rules_file}" if rules_file else ""
        lines = [f"simlib playtests {game_of(rules).name.replace('_', '-')} notes.csv{flag}"]
    return [
        paragraph(
            "Fill in a row for each game, and leave a cell empty if you do not know. Then type the sheet up"
            f" under the same headings, as notes.csv. Run this {where}:"
        ),
        *(paragraph(code(line)) for line in lines),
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
