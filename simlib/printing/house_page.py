"""The kit's page of the marks, dice and tokens that typed rules need."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from simlib.core.rules.rules import BaseRules
from simlib.printing.dice import reading
from simlib.printing.document import Block, heading, page, paragraph, table
from simlib.printing.house_needs import GAMES, SEED, Needs
from simlib.printing.parts import cut_out, die_table
from simlib.study.phrases import listing
from simlib.svg import GOLD, INK, Content, box, text

_MOST_DICE, _MOST_FACES, _MOST_TOKENS, _MOST_LETTERS = 3, 20, 32, 14
_TOKEN_SCALE = 0.34  # Millimetres to a unit.


def house_page(rules: BaseRules, needs: Needs, place_name: Callable[[Any], str]) -> list[Block]:
    """No page if the rules need nothing."""
    if not (blocks := [*_marks(needs, place_name), *_dice(needs), *_counts(rules, needs)]):
        return []
    how = f"This is what came up in {GAMES} simulated games, seed {SEED}. A rare game may need more."
    return [page(heading("What the house rules need", 1), paragraph(how), *blocks)]


def mark(label: str, width: float) -> Content:
    """A tag on the board. The page lists a label that is too long for one."""
    words = _short(label)
    size = min(13, 1.5 * (width - 6) / len(words))
    tag = box(0, 0, 0.68 * size * len(words) + 8, size + 5, 5, GOLD, stroke=INK, stroke_width=1)
    return [tag, text(0, 0, words, size)]


def _short(label: str) -> str:
    return label if len(label) <= _MOST_LETTERS else f"{label[: _MOST_LETTERS - 1]}…"


def _marks(needs: Needs, place_name: Callable[[Any], str]) -> Iterator[Block]:
    if not needs.tokens:
        return
    yield heading("Marks")
    if fixed := needs.marks:
        places = {label: [place_name(at) for at in fixed if fixed[at] == label] for label in fixed.values()}
        yield paragraph("These always begin in the same places, where they are printed.")
        yield table(["Mark", "Where"], [[label, listing(each)] for label, each in places.items()], [1, 4])
    if needs.starts_vary:
        which = "Other marks" if fixed else "The marks"
        yield paragraph(
            f"{which} differ from game to game. Lay them out at the start, as the house rule says."
        )
    how = "Marks change in play, as the rule says." if needs.marks_vary else "Marks stay where they are."
    yield paragraph(f"{how} Show them with these tokens.")
    yield _tokens(list(needs.tokens.elements()), "There are many, so write them on slips of paper.")


def _dice(needs: Needs) -> Iterator[Block]:
    for rule, dice in needs.dice.items():
        title, sizes = f"Rolls for {rule}", sorted(set(map(len, dice)))
        if len(dice) > _MOST_DICE:
            count = " to ".join(map(str, dict.fromkeys([sizes[0], sizes[-1]])))
            yield heading(title)
            yield paragraph(f"It picks one of {count} things, which change in play. Draw lots among them.")
            continue
        for faces in dice:
            if sorted(faces) == list("123456"):
                yield from (heading(title), paragraph("Roll an ordinary die."))
            elif len(set(faces)) > _MOST_FACES:
                ends = f"from {faces[0]} to {faces[-1]}"
                yield from (heading(title), paragraph(f"Draw one of {len(faces):,} lots, {ends}."))
            else:
                yield from die_table(title, reading(faces), str)


def _counts(rules: BaseRules, needs: Needs) -> Iterator[Block]:
    first = rules.house.first_notes(rules.seats)
    for name, seen in needs.notes.items():
        if len(seen) < 2:
            continue
        values, words = np.array(list(seen), float).reshape(len(seen), -1), name.replace("_", " ")
        whose = "Each player keeps their own" if values.shape[1] > 1 else "There is one count"
        start = np.ravel(first.get(name, 0))[0]
        yield heading(f"Keeping count: {words}")
        yield paragraph(
            f"{whose}. It starts at {start:g}, and in play it ran from {values.min():g} to {values.max():g}."
        )
        can_be_tokens = values.min() >= 0 and not (values % 1).any()
        count = min(int(values.sum(axis=1).max()), _MOST_TOKENS + 1) if can_be_tokens else 0
        yield _tokens([words] * count, "Keep it on paper.")


def _tokens(labels: list[str], otherwise: str) -> Block:
    if not 0 < len(labels) <= _MOST_TOKENS:
        return paragraph(otherwise)
    faces = [text(0, 0, _short(label), min(16, 60 / len(_short(label)))) for label in labels]
    return cut_out(faces, _TOKEN_SCALE, f"Tokens: {listing(dict.fromkeys(labels))}")
