"""The rules in force, in words. The kit prints them, and a board shows them under How to play."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from simlib.core.game.game import game_of
from simlib.core.rules.house_rule import about, name_of
from simlib.core.rules.rules import BaseRules, in_words, rule_fields
from simlib.printing.house_words import parameters_in_words

ABOUT_THE_BAR = "A bar in the margin marks what differs from the standard game."


class Line(NamedTuple):
    """A paragraph of the rules, and the fields of `Rules` that shape it."""

    words: str
    fields: tuple[str, ...] = ()
    name: str = ""  # The typed rule that it states, if any.
    is_for_paper: bool = False  # Whether it is only about playing with the printed kit.


class Card(NamedTuple):
    title: str
    credit: str
    sections: Mapping[str, Sequence[Line]]
    changed: frozenset[str]  # The fields that differ from the standard game.

    def is_marked(self, line: Line) -> bool:
        return not self.changed.isdisjoint(line.fields)


def make_card(rules: BaseRules, credit: str, set_up: list[Line], turn: list[Line], end: list[Line]) -> Card:
    """Add the typed rules to a game's lines, and any changed field that no line speaks of."""
    changes = rules.changes()
    told = {field for line in (*set_up, *turn, *end) for field in line.fields}
    house_rules = [
        Line(f"{field.about}: {in_words(name, changes[name])}.", (name,))
        for name, field in rule_fields(type(rules)).items()
        if name in changes and name not in told
    ]
    for rule in rules.house:
        how = about(rule) or "Ask its designer how it goes."
        house_rules.append(Line(f"{how} {parameters_in_words(rule)}", ("house",), name_of(rule)))
    sections = {"Setting up": set_up, "A turn": turn, "The end": end}
    if house_rules:
        sections["House rules"] = house_rules
    return Card(game_of(rules).title, credit, sections, frozenset(changes))
