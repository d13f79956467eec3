"""The two games that a variant's questions compare, and who plays them."""

from dataclasses import replace

import pandas as pd

from simlib import summ_herum as summ
from simlib.batch.rule_columns import RANDOM_ANSWERS
from simlib.core.game.game import game_of
from simlib.core.inputs.checks import look_up_choice, short_repr
from simlib.core.measures.measure import Measure
from simlib.core.rules.house_rule import docstring_of, name_of
from simlib.core.rules.rules import BaseRules
from simlib.experiments import PATIENCE, Plan
from simlib.printing.card import parameters_in_words
from simlib.report.markdown import escape
from simlib.report.rows import NoAnswer, rules_in
from simlib.report.tables import Tables, Variant
from simlib.report.words import capitalize
from simlib.study.phrases import join_words, rule_differences, spell_count
from simlib.summ_herum.boards.board_file import BUILT_IN
from simlib.summ_herum.boards.layouts import changed_dice, has_same_layout, rebuilt

GAMES = 40_000
PLAYERS = {"crocodile_hop": ("greedy", "careful", "expert"), "summ_herum": ("child", "runner", "careful")}
USES = ("rules", "board", "slip", "seconds_a_turn")
# The two games' series in a table. The first is whatever the variant is set beside.
SIDES = ("standard", "variant")


def on_board(rules: summ.Rules, board: summ.Board) -> summ.Rules:
    """Return the rules on the study's board, with any dice of their own. Refuse rules for another board.

    Rules that chose no board are on `reference`, as a preset is. A redesign of the study's board is kept.
    """
    reference = summ.load_board("reference")
    if rules.board == board:
        return rules
    if _original_board(rules.board) == reference:
        return replace(rules, board=rebuilt(board, changed_dice(rules.board, reference)))
    if has_same_layout(rules.board, board):
        return replace(rules, board=rebuilt(board, changed_dice(rules.board, board)))
    if rules.board.name == f"{board.name}, changed":
        return rules
    raise ValueError(
        f"the study is on the board {short_repr(board.name)}, and its rules are on another board,"
        f" {short_repr(rules.board.name)}: give the board only once"
    )


def board_and_rules(board: summ.Board | None, rules: BaseRules | None) -> tuple[summ.Board, BaseRules | None]:
    """Return the board of a study's standard game, and the rules of its variant."""
    if isinstance(rules, summ.Rules):
        if board:
            rules = on_board(rules, board)
        if rules.house:  # Both games are then on the variant's board.
            board = _original_board(board or rules.board)
    return board or summ.load_board("reference"), rules


def _original_board(board: summ.Board) -> summ.Board:
    """Return the built-in board that this one is with other dice, or else this one."""
    name = board.name.removesuffix(", changed")
    if name in BUILT_IN and has_same_layout(board, summ.load_board(name)):
        return summ.load_board(name)
    return board


def pair_of(plan: Plan) -> dict[str, BaseRules]:
    """Return the variant and its other side.

    That is the same design without its typed rules or, if it has none, the standard game.
    """
    rules = plan.rules
    assert rules
    other = rules.built_in() if rules.house else _standard_game(plan, rules)
    return {"standard": other, "variant": rules}


def _standard_game(plan: Plan, rules: BaseRules) -> BaseRules:
    """Return the standard game on the study's board, for as many players as these rules have."""
    if not isinstance(rules, summ.Rules):
        return game_of(rules).rules_type()
    tongue_start = None if plan.board.symbols.pink else rules.tongue_start  # It must start somewhere.
    return plan.race_rules(players=rules.players, tongue_start=tongue_start)


def describe_variant(plan: Plan, rules: BaseRules) -> Variant:
    """Return what a stored study must know of its two games, since it keeps no code."""
    game = game_of(rules).name
    look_up_choice("game for the report", game, PLAYERS)
    rules.house.check_present()
    other = pair_of(plan)["standard"]
    typed: dict[str, str] = {}
    for number, rule in enumerate(rules.house, 1):
        name = f"{name_of(rule)}, as rule {number}" if name_of(rule) in typed else name_of(rule)
        typed[name] = f"{docstring_of(rule)} {parameters_in_words(rule)}".strip()
    shared = rule_differences(other, _standard_game(plan, rules))
    return Variant(game, rules.seats, rule_differences(rules, other), typed, shared)


def other_side(tables: Tables) -> str:
    """Name the game that the variant is set beside, for the middle of a sentence."""
    assert tables.variant
    if not tables.variant.shared:
        return "the standard game"
    return f"the same design without the {'rule' if len(tables.variant.typed) == 1 else 'rules'}"


def side_names(tables: Tables) -> dict[str, str]:
    """Return a heading for each of the two series."""
    return {"standard": capitalize(other_side(tables)), "variant": "The variant"}


def comparison(tables: Tables) -> str:
    """Say, in Markdown, how the two games differ and what they share."""
    assert tables.variant
    changes = escape(join_words(tables.variant.changes, "the same rules as the standard game"))
    sentences = [f"The variant has {changes}."]
    if tables.variant.players > 1:
        sentences.append(f"Both games are for {spell_count(tables.variant.players, 'player')} here.")
    sentences.append(f"The variant is set beside {other_side(tables)}.")
    if tables.variant.shared:
        sentences.append(f"Both have {escape(join_words(tables.variant.shared))}.")
    return " ".join(sentences)


def boards_played(tables: Tables, rules: summ.Rules) -> list[str]:
    """Name the board of the other side, and then that of the variant with these rules, if it is another.

    A change of dice makes no other board, and `comparison` tells of it.
    """
    assert tables.variant
    if has_same_layout(rules.board, tables.board):
        return [tables.board.name]
    return [rules.board.name] if tables.variant.shared else [tables.board.name, rules.board.name]


def on_boards(tables: Tables, table: pd.DataFrame) -> str:
    """Say, in Markdown, on which board each game of this table was played."""
    rules = rules_in(next(table[table.series == "variant"].itertuples()))
    if not isinstance(rules, summ.Rules):
        return ""
    names = [f"“{escape(name)}”" for name in boards_played(tables, rules)]
    if len(names) == 1:
        return f"Both are played on the board {names[0]}."
    return (
        f"{capitalize(other_side(tables))} is played on the board {names[0]}, and the variant on {names[1]}."
    )


def random_answers(*tables: pd.DataFrame) -> str:
    """Return a warning if any player in these tables' games answered a question at random."""
    notes = [note for table in tables if "note" in table for note in table["note"].dropna()]
    if not any(RANDOM_ANSWERS in note for note in notes):
        return ""
    return (
        "**A question has no default, so every player but the learner answers it at random.** Give it a"
        " default to see players who answer in the usual way."
    )


def play_both(plan: Plan, strategy: str) -> dict[str, pd.DataFrame]:
    return {name: plan.play(rules, strategy, GAMES) for name, rules in pair_of(plan).items()}


def timed_measures(plan: Plan) -> dict[str, Measure]:
    pace = plan.seconds_a_turn
    measures = {
        "minutes": summ.minutes(seconds_a_turn=pace),
        "in_time": summ.over_within(PATIENCE, seconds_a_turn=pace),
    }
    return measures if isinstance(plan.rules, summ.Rules) else {}


def is_race(tables: Tables) -> bool:
    return bool(tables.variant and tables.variant.game == "summ_herum")


def check_is_race(tables: Tables) -> None:
    if not is_race(tables):
        raise NoAnswer("This question is only for Summ herum.")
