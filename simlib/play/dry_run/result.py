"""`DryRun`, which holds what a dry run found, and shows it as text or as a page."""

from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import pandas as pd

from simlib.core.game.game import game_of
from simlib.core.game.hooks import RuleFailed
from simlib.core.game.positions import AnyPosition
from simlib.core.inputs.checks import plural
from simlib.core.rules.house_rule import HOOKS, docstring_of
from simlib.core.rules.rules import BaseRules
from simlib.core.system.tracebacks import last_users_line
from simlib.play.dry_run.examples import Example
from simlib.svg import Content, Markup, drawing_of, tag

_MOST_ROWS = 12  # Only so many answers are shown.
_MOST_REMARKS = 3  # Only so many remarks of one kind are made.
_LEFT = "text-align: left"

_HookKey = tuple[str, str]  # A rule and its hook.
_AnswerKey = tuple[str, str, str]  # A rule, its question and an answer.


class Failure(NamedTuple):
    error: ValueError
    position: AnyPosition | None  # The one that the hook was given.


class DryRun:
    """What some typed rules did in a dry run."""

    def __init__(self, rules: BaseRules, seed: int) -> None:
        self.rules = rules
        self.seed = seed
        self.games = 0
        self.turns = 0
        self.unfinished = 0  # The games that were broken off.
        self.lapsed_bans = 0  # The turns in which a ban left no move, and so did not apply.
        self.added_moves_played = 0
        self.examples: list[Example] = []
        self.failure: Failure | None = None

        self.calls = Counter[_HookKey]()
        self.changes = Counter[_HookKey]()
        self.answers_offered = Counter[_AnswerKey]()
        self.answers_given = Counter[_AnswerKey]()
        self.answers_that_changed = Counter[_AnswerKey]()
        self.questions_that_matter: set[tuple[str, str]] = set()  # Two answers to each have led apart.

    @property
    def error(self) -> ValueError | None:
        """The error with which a rule ended the run, if one did."""
        return self.failure.error if self.failure else None

    @property
    def hooks(self) -> pd.DataFrame:
        """A row for each hook, with how often it was `called`, and how often that `changed` anything."""
        hooks = self.rules.house.hooks
        keys = dict.fromkeys((hook.rule, kind) for kind in HOOKS for hook in getattr(hooks, kind))
        rows = [(*key, self.calls[key], self.changes[key]) for key in keys]
        return pd.DataFrame(rows, columns=["rule", "hook", "called", "changed"])

    @property
    def answers(self) -> pd.DataFrame:
        """A row for each answer, with how often it was `given`, and its hook then `changed` anything."""
        questions = list(dict.fromkeys(key[:2] for key in self.answers_offered))
        keys = sorted(self.answers_offered, key=lambda key: (questions.index(key[:2]), key[2]))
        rows = [(*key, self.answers_given[key], self.answers_that_changed[key]) for key in keys]
        return pd.DataFrame(rows, columns=["rule", "question", "answer", "given", "changed"])

    @property
    def remarks(self) -> list[str]:
        """A sentence for each sign that a rule may not do what was meant, and for what its moves came to."""
        if self.failure:
            return []
        remarks = []
        for rule, hook, called, changed in self.hooks.itertuples(index=False):
            if not changed:
                remarks.append(f"{rule}.{hook} {'never changed anything' if called else 'was never called'}.")
        questions = dict.fromkeys(key[:2] for key in self.answers_offered)
        idle_questions = [text for rule, text in questions if (rule, text) not in self.questions_that_matter]
        remarks += [f"Every answer to “{text}” came to the same." for text in idle_questions[:_MOST_REMARKS]]

        hooks = self.rules.house.hooks
        if hooks.extra_moves:
            remarks.append(f"An added move was played in {plural(self.added_moves_played, 'turn')}.")
        if self.lapsed_bans:
            remarks.append(
                f"A ban lapsed in {plural(self.lapsed_bans, 'turn')}, since it left no move at all."
            )
        elif hooks.allows:
            remarks.append("No ban lapsed.")
        if self.unfinished > 1:  # The run's own end may cut the last one short.
            remarks.append(f"{plural(self.unfinished, 'game')} went on too long, and were broken off.")
        return remarks

    # Words that both the text and the page have.

    @property
    def _title(self) -> str:
        return f"A dry run of {' and '.join(self.rules.house.in_words())}"

    @property
    def _method(self) -> str:
        game = game_of(self.rules)
        played = (
            f"{game.title}, {plural(self.games, 'game')} and {plural(self.turns, 'turn')}, seed {self.seed}."
        )
        caveat = game.caveat_for([self.rules])
        return f"{played} The players try every move and every answer." + (f" {caveat}." if caveat else "")

    @property
    def _failure_lines(self) -> list[str]:
        error = self.error
        return [f"It fails: {error}", *filter(None, [last_users_line(error)])] if error else []

    def _tables(self) -> list[tuple[list[str], list[list[object]]]]:
        """Return the headings and rows of the hooks' table and, if anything was asked, the answers'."""
        hooks = [[f"{rule}.{hook}", *counts] for rule, hook, *counts in self.hooks.itertuples(index=False)]
        tables = [(["Hook", "Called", "Changed something"], hooks)]
        answers = [list(row[1:]) for row in self.answers.itertuples(index=False)]
        if len(answers) > _MOST_ROWS:
            answers[_MOST_ROWS:] = [[f"And {len(answers) - _MOST_ROWS} more, in .answers", "", "", ""]]
        if answers:
            tables.append((["Question", "Answer", "Given", "Changed something"], answers))
        return tables

    def __repr__(self) -> str:
        parts = [f"{self._title}\n{self._method}"]
        if self.failure:
            position = self.failure.position
            shown = ["The hook was given this position.", repr(position)] if position else []
            parts.append("\n".join([*self._failure_lines, *shown]))
        parts += [_table_as_text(headings, rows) for headings, rows in self._tables()]
        if self.remarks:
            parts.append("\n".join(self.remarks))
        for example in self.examples:
            lines = [f"{_heading_of(example)}. {example.story}", *example.effects]
            parts.append(
                "\n".join([*lines, _side_by_side(f"Before\n{example.before!r}", f"After\n{example.after!r}")])
            )
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        docstrings = [tag("p", tag("i", words)) for words in map(docstring_of, self.rules.house) if words]
        parts: list[Content] = [tag("h3", self._title), docstrings]
        if self.failure:
            style = "border-left: 4px solid #c0392b; padding-left: 10px; white-space: pre-wrap"
            message, *line = self._failure_lines
            parts.append(
                tag(
                    "p",
                    tag("b", message),
                    [(Markup("<br>"), tag("code", each)) for each in line],
                    style=style,
                )
            )
            if self.failure.position:
                parts.append(_figure("The position that the hook was given", self.failure.position))
        parts += [_table_as_html(headings, rows) for headings, rows in self._tables()]
        parts.append(tag("ul", [tag("li", remark) for remark in self.remarks]))
        for example in self.examples:
            pictures = [_figure("Before", example.before), _figure("After", example.after)]
            parts += [
                tag("h4", _heading_of(example)),
                tag("p", example.story),
                tag("ul", [tag("li", effect) for effect in example.effects]),
                tag("div", pictures, style="display: flex; gap: 12px"),
            ]
        parts.append(tag("p", tag("small", self._method)))
        # The classes keep a notebook from reading a user's dollar signs as mathematics.
        return str(tag("div", parts, class_="tex2jax_ignore mathjax_ignore", style="max-width: 760px"))


def _heading_of(example: Example) -> str:
    return f"Game {example.game}, turn {example.turn}"


def _cell_text(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else str(value)


def _table_as_text(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    lines = [headings, *rows]
    widths = [max(len(_cell_text(value)) for value in column) for column in zip(*lines, strict=True)]
    aligners = [str.rjust if isinstance(value, int) else str.ljust for value in rows[0]]
    columns = list(zip(aligners, widths, strict=True))
    return "\n".join(
        "  ".join(
            align(_cell_text(value), width) for value, (align, width) in zip(line, columns, strict=True)
        )
        for line in lines
    )


def _table_as_html(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> Markup:
    styles = [None if isinstance(value, int) else _LEFT for value in rows[0]]

    def row_of(kind: str, values: Sequence[object]) -> Markup:
        cells = zip(values, styles, strict=True)
        return tag("tr", [tag(kind, _cell_text(value), style=style) for value, style in cells])

    body = tag("tbody", [row_of("td", row) for row in rows])
    return tag("table", tag("thead", row_of("th", headings)), body, style="margin: 8px 0")


def _side_by_side(left: str, right: str) -> str:
    left_lines, right_lines = left.splitlines(), right.splitlines()
    width = max(map(len, left_lines)) + 4
    rows = max(len(left_lines), len(right_lines))
    padded = [[*lines, *[""] * (rows - len(lines))] for lines in (left_lines, right_lines)]
    return "\n".join(f"  {first:{width}}{second}".rstrip() for first, second in zip(*padded, strict=True))


def _figure(caption: str, position: Any) -> Markup:
    """Return a position's picture, as an image that shrinks with the page, and any notes under it."""
    picture: Content = tag("pre", repr(position))
    with suppress(RuleFailed):  # The failure may be in `marks`, which the picture needs.
        source = "data:image/svg+xml;base64," + b64encode(drawing_of(position).encode()).decode()
        picture = Markup('<img src="{}" alt="{}" style="width: 100%">').format(source, repr(position))
    notes = "; ".join(position.notes.in_words())
    words = tag("figcaption", tag("b", caption), f" · {notes}" if notes else None)
    return tag("figure", words, picture, style="margin: 0; flex: 0 1 340px; max-width: 340px")
