"""What is in the report, in its order. A report has parts, and each part has sections."""

from inspect import getmodule

from simlib.experiments.running import Experiment
from simlib.report.crocodile_hop import best_play, card, levels, losses, skill
from simlib.report.crocodile_hop import rules as hop_rules
from simlib.report.sections import Section
from simlib.report.summ_herum import (
    board,
    captures,
    fairness,
    family,
    head_start,
    least_change,
    length,
    luck,
    measures,
)
from simlib.report.summ_herum import rules as race_rules
from simlib.report.tables import Tables
from simlib.report.variant import boards, change
from simlib.report.variant import fairness as variant_fairness
from simlib.report.verdict import text as verdict_text

Parts = dict[str, list[Section]]  # Each part's heading, and its sections.

# Each of these functions writes one bullet of the first page, or raises `NoAnswer` if it has nothing to say.
HEADLINES = [
    skill.headline,
    best_play.headline,
    measures.headline,
    length.headline,
    captures.headline,
    luck.headline,
    fairness.headline,
]
ADVICE = [least_change.advice, least_change.advice_on_costs, head_start.advice, levels.advice, card.advice]

# The pictures of these sections stand on the first page, and not in the sections themselves.
PICTURED_ON_FIRST_PAGE = [skill.the_pond, board.the_board]

STANDARD_PARTS: Parts = {
    "Crocodile Hop": [
        skill.the_pond,
        skill.scores,
        skill.worth_of_skill,
        hop_rules.thrill_seeker,
        best_play.best_play_and_luck,
        card.even_piles,
        card.how_to_win,
    ],
    "Summ herum": [
        board.the_board,
        length.how_long,
        captures.captures_a_game,
        captures.capture_rates,
        race_rules.experienced_variant,
        luck.child_and_adult,
        family.findings_on_other_boards,
    ],
    "What to change, in detail": [
        least_change.chosen_change,
        least_change.costs,
        least_change.on_other_boards,
        head_start.fairest_head_start,
        levels.three_levels,
    ],
    "Appendix on Crocodile Hop": [
        losses.turns_of_losses,
        losses.deciding_turns,
        losses.causes_of_losses,
        hop_rules.other_changes,
        card.mistakes,
        card.worth_of_each_rule,
        skill.every_measure,
    ],
    "Appendix on Summ herum": [
        captures.squares_of_captures,
        captures.victims,
        race_rules.other_changes,
        fairness.order_and_colour,
        fairness.worth_of_starting,
        luck.comebacks,
        board.brisk_board,
        measures.every_measure,
    ],
}

# This is the report on a designer's own rules. Its first page has the finding of each figure.
VARIANT_PARTS: Parts = {
    "The variant": [
        change.what_changes,
        change.spread,
        variant_fairness.fairness_and_care,
        boards.on_other_boards,
        change.every_measure,
    ]
}
# This part comes first if the variant has a typed rule. Our players already plan for the built-in rules.
TYPED_RULE_PARTS: Parts = {"The verdict": [verdict_text.verdict]}


def report_parts(tables: Tables) -> Parts:
    """Return the parts of the report on this study."""
    if not tables.variant:
        return STANDARD_PARTS
    if tables.variant.typed:
        return TYPED_RULE_PARTS | VARIANT_PARTS
    return VARIANT_PARTS


def sections_of(tables: Tables) -> dict[str, Section]:
    """Return the sections of the report on this study, by name."""
    return {section.name: section for section in _sections_in(report_parts(tables))}


def sections_with_figures(tables: Tables) -> dict[str, Section]:
    return {name: section for name, section in sections_of(tables).items() if section.has_figure}


def experiments_in(parts: Parts) -> dict[str, Experiment]:
    """Return the experiments that the files of these sections define or import, by name.

    One whose name begins with `_` is left out, since it is only a cached step of another.
    """
    experiments = {}
    for section in _sections_in(parts):
        for value in vars(getmodule(section.answer)).values():
            if isinstance(value, Experiment) and not value.name.startswith("_"):
                experiments[value.name] = value
    return experiments


def _sections_in(parts: Parts) -> list[Section]:
    return [section for sections in parts.values() for section in sections]


EXPERIMENTS = experiments_in(STANDARD_PARTS | TYPED_RULE_PARTS | VARIANT_PARTS)
