"""What is in the report, in its order."""

from inspect import getmodule

from simlib.experiments.running import Experiment
from simlib.report.crocodile_hop import best_play, card, levels, losses, skill
from simlib.report.crocodile_hop import rules as hop_rules
from simlib.report.questions import Question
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
from simlib.report.variant import abuse, boards, change, learners
from simlib.report.variant import fairness as variant_fairness

# The first page.
FINDINGS = [
    skill.headline,
    best_play.headline,
    measures.headline,
    length.headline,
    captures.headline,
    luck.headline,
    fairness.headline,
]
ADVICE = [least_change.advice, least_change.advice_on_costs, head_start.advice, levels.advice, card.advice]
PICTURED = [skill.the_pond, board.this_one]  # Their pictures stand there, and not in their sections.

STANDARD = {
    "Crocodile Hop": [
        skill.the_pond,
        skill.scores,
        skill.how_much,
        hop_rules.thrill_seeker,
        best_play.how_good,
        card.even_piles,
        card.how_to_win,
    ],
    "Summ herum": [
        board.this_one,
        length.how_long,
        captures.how_often,
        captures.by_table,
        race_rules.experienced,
        luck.child_and_adult,
        family.what_holds,
    ],
    "What to change, in detail": [
        least_change.which,
        least_change.costs,
        least_change.on_other_boards,
        head_start.which,
        levels.which_rules,
    ],
    "Appendix on Crocodile Hop": [
        losses.when,
        losses.deciding_turns,
        losses.how,
        hop_rules.other_changes,
        card.mistakes,
        card.each_rule,
        skill.every_measure,
    ],
    "Appendix on Summ herum": [
        captures.where,
        captures.whose,
        race_rules.other_changes,
        fairness.order_and_colour,
        fairness.starting,
        luck.from_behind,
        board.a_new_one,
        measures.every_measure,
    ],
}

# The report on a designer's own rules. Its first page has the finding of each figure.
VARIANT = {
    "The variant": [
        change.what_changes,
        change.spread,
        variant_fairness.fairness_and_care,
        boards.on_other_boards,
        change.every_measure,
    ]
}
# It comes first, under a typed rule. Our players plan for the built-in ones as they are.
TYPED = {"Once players have learnt it": [learners.verdict, abuse.how_abused]}


def parts_of(t: Tables) -> dict[str, list[Question]]:
    if not t.variant:
        return STANDARD
    return TYPED | VARIANT if t.variant.typed else VARIANT


def questions_of(t: Tables) -> dict[str, Question]:
    return {question.name: question for part in parts_of(t).values() for question in part}


def figures_of(t: Tables) -> dict[str, Question]:
    return {name: question for name, question in questions_of(t).items() if question.has_figure}


def experiments_in(parts: dict[str, list[Question]]) -> dict[str, Experiment]:
    """Those in the questions' files. One whose name begins with `_` is only a cached step of another."""
    files = [vars(getmodule(question.answer)) for part in parts.values() for question in part]
    return {
        each.name: each
        for file in files
        for each in file.values()
        if isinstance(each, Experiment) and not each.name.startswith("_")
    }


EXPERIMENTS = experiments_in(STANDARD | TYPED | VARIANT)
