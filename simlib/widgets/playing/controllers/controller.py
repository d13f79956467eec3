"""What a board asks of a game's controller, and the words that both games share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby, zip_longest
from typing import Any, Generic, NamedTuple

from simlib.core.game.choosers import Streams
from simlib.core.game.game import find_strategy, game_of
from simlib.core.game.hooks import OpeningLuck, Roll, RuleFailed
from simlib.core.game.positions import P
from simlib.core.game.questions import Answer
from simlib.core.game.turns import T
from simlib.core.rules.notes import Notes
from simlib.core.rules.rules import M, R
from simlib.play.match import Match
from simlib.printing.card import ABOUT_THE_BAR, Card
from simlib.svg import MARK_LETTERS, Content, Markup, Targets, tag
from simlib.widgets.parts.surface import html_button

_LOGGED = 12  # Turns: three rounds of four players.
_KEYS = (
    "Keyboard: arrows or Tab move between lit places or answers, and Enter picks one. "
    "U undoes, R redoes and H hints."
)
_BAR = "border-left: 3px solid; padding-left: 8px"


class LogLine(NamedTuple):
    when: str  # The turn's number, or "Set-up".
    words: str
    is_persons: bool = False  # Whether it tells a move that a person played.

    def __str__(self) -> str:
        return f"{self.when}. {self.words}"


class Controller(ABC, Generic[R, P, M, T]):
    """It holds a move half chosen. `click` raises a ValueError that says why a click is no use."""

    ON_SCREEN: str  # What How to play adds to the rules. It must hold under any rules.
    shows_danger = False  # The board sets it, so that it outlasts one game.

    def __init__(self, match: Match[R, P, M, T]) -> None:
        self.match, self._game = match, game_of(match.rules)
        self._opening_rolls = self._find_opening_rolls()
        self.clear()

    def clear(self) -> None:
        """Forget what was chosen, for a new position."""
        position: Any = self.match.position
        self.best: M | None = None
        self.moves: tuple[M, ...] = () if position.question else position.moves  # Those that are no answers.
        try:
            self.marks, self.failure = position.marks, ""
        except RuleFailed as error:  # The game can go on without them.
            self.marks, self.failure = {}, str(error)

    def click(self, target: str) -> M | None:
        """The move or answer that this click completes, if any."""
        if not self.match.position.question:
            return self._click(target)
        if target not in (answers := self._answers_by_target()):
            raise ValueError("Answer the question first, with one of its buttons.")
        return answers[target]

    @abstractmethod
    def _click(self, target: str) -> M | None: ...

    def point_at(self, move: M) -> None:
        """Choose all of a move but its last click, and mark that with a star."""
        self.best = move

    def prompt(self) -> str:
        """What to do next."""
        position = self.match.position
        if not position.question:
            return self._prompt()
        or_place = " or a lit place" if self._answers_by_target() else ""
        return f"{self._addressee()}{position.question} Pick an answer{or_place}."

    def _addressee(self) -> str:
        """The words before a question."""
        return ""

    @abstractmethod
    def _prompt(self) -> str: ...

    @abstractmethod
    def _place_targets(self, place: Any) -> list[str]:
        """Return where in the picture the place of an answer can be clicked."""

    def _answers_by_target(self) -> dict[str, M]:
        """A place that two answers stand for is left out, since a click could not tell them apart."""
        answers: Any = self.match.moves
        by_target: dict[str, list[M]] = {}
        for answer in answers:
            for target in [] if answer.place is None else self._place_targets(answer.place):
                by_target.setdefault(target, []).append(answer)
        return {target: found[0] for target, found in by_target.items() if len(found) == 1}

    def _lit_answers(self) -> Targets:
        answers, describe = self._answers_by_target(), self.match.position.describe
        best = next((target for target, answer in answers.items() if answer == self.best), None)
        return Targets({target: f"Answer: {describe(each)}" for target, each in answers.items()}, best=best)

    def question(self, listening: bool) -> Content:
        """The open question, after any rolls of its turn, with a button for each answer."""
        if not (question := self.match.position.question):
            return None
        answers = self.match.moves
        keys = _keys([self.match.position.describe(answer) for answer in answers])
        buttons = [self._button(each, "answer", listening, key) for each, key in zip_longest(answers, keys)]
        rolls = self._rolls_of_this_turn()
        return [
            bool(rolls) and tag("div", rolls_in_words(rolls)),
            tag("p", tag("b", question)),
            tag("div", buttons, role="group", aria_label=question),
        ]

    def _find_opening_rolls(self) -> list[Roll]:
        """Open the game again, to see the typed rules' rolls before the first move or question."""
        match = self.match
        luck = OpeningLuck(Streams.of(match.seed, match.game).luck, match.rules.house)
        self._game.opening(match.rules, match.start, luck)
        return luck.rolls

    def _rolls_of_this_turn(self) -> list[Roll]:
        rolls = [*self._opening_rolls, *(roll for step in self.match.turns for roll in step.rolls)]
        return [roll for roll in rolls if roll.turn == self.match.position.turn]

    def _button(self, move: M, kind: str = "", enabled: bool = True, shortcut: str | None = None) -> Markup:
        number = move.number if isinstance(move, Answer) else self.match.moves.index(move)
        words, act = self.match.position.describe(move), f"play:{number}"
        classes = f"{kind} best" if move == self.best else kind
        return html_button(words if kind else capital(words), act, enabled, shortcut=shortcut, class_=classes)

    @abstractmethod
    def picture(self, last: T | None, listening: bool) -> Markup:
        """With `last` animated, and the legal moves lit if a person is to move."""

    @abstractmethod
    def outcome(self) -> str:
        """How the finished game ended."""

    @abstractmethod
    def story(self, turn: T, player: str) -> str:
        """Tell a step, without any roll for the next turn. `player` is the name of whoever played it."""

    def pause(self, last: T | None) -> int:
        """Milliseconds to leave a position on show before a strategy moves."""
        return 1_200

    def players(self) -> Content:
        return None

    def notes(self) -> Content:
        """What the house rules remember of no one seat, and any marks that the picture cuts short."""
        position: Any = self.match.position
        has_rows = self.match.rules.seats > 1
        notes = {name: n for name, n in position.notes.items() if not (has_rows and isinstance(n, tuple))}
        marks = [
            f"{self._place_name(place)}: {words}"
            for place, words in self.marks.items()
            if words[MARK_LETTERS:]
        ]
        return [tag("div", capital(line), class_="player") for line in (*Notes(notes).in_words(), *marks)]

    @abstractmethod
    def _place_name(self, place: Any) -> str: ...

    def banned(self) -> list[M]:
        """The moves that only a house rule forbids."""
        position: Any = self.match.position
        return [move for move in position.mechanics.built_in_moves(position) if move not in position.moves]

    def choices(self, listening: bool) -> Content:
        """Buttons of this game's own."""
        return None

    def name(self, seat: int, player: str | None = None) -> str:
        """Of whoever has a seat, or of a `player` who had it. Those who share a name are told apart."""
        seats = self.match.seats
        name, strategy = player or seats[seat].name, seats[seat].strategy
        if any(other.name == name for number, other in enumerate(seats) if number != seat):
            return f"{name} {seat + 1}"
        is_seated = name == seats[seat].name
        sees = is_seated and strategy is not None and find_strategy(self._game, strategy).clairvoyant
        return f"{name} (sees the piles)" if sees else name

    def _log_lines(self, count: int) -> list[LogLine]:
        """Tell the latest `count` steps in order. Rolls before a turn's move have a line of their own."""
        steps = self.match.turns
        lines = _lines_of_rolls(self._opening_rolls) if len(steps) < count else []
        for step, by in zip(steps[-count:], self.match.played_by[-count:], strict=True):
            story = self.story(step, self.name(step.before.seat, by.name))
            lines.append(LogLine(str(step.before.turn), story, by.strategy is None))
            *_, next_turns = step.rolls_by_phase()
            lines += _lines_of_rolls(next_turns)
        return lines

    def last_story(self) -> str:
        """Tell the latest step, or else the opening, and any rolls since."""
        lines = self._log_lines(1)
        rolls_since = [f"In turn {line.when}, {line.words}" for line in lines[1:]]
        return " ".join([*map(str, lines[:1]), *rolls_since])

    def log(self) -> Content:
        """The set-up, and then the latest turn first. Among rivals, people's own turns stand out."""
        match = self.match
        setup = "; ".join([f"Seed {match.seed}, game {match.game}", *match.rules.changes_in_words()])
        latest = reversed(self._log_lines(max(3, _LOGGED * match.rules.seats // 4)))
        has_rivals = match.rules.seats > 1
        lines = [tag("b", str(line)) if line.is_persons and has_rivals else str(line) for line in latest]
        return [tag("p", line) for line in (setup, *lines)]

    @abstractmethod
    def _card(self) -> Card:
        """Return the rules in force, as the kit prints them."""

    @cached_property
    def how_to_play(self) -> Markup:
        card = self._card()
        parts: list[Content] = [tag("p", card.credit)]
        if card.changed:
            parts.append(tag("p", ABOUT_THE_BAR, style=_BAR))
        for title, lines in card.sections.items():
            parts.append(_heading(title))
            for line in lines:
                if not line.is_for_paper:
                    name = line.name and tag("b", line.name, ". ")
                    parts.append(tag("p", name, line.words, style=_BAR if card.is_marked(line) else None))
        parts += [_heading("On the screen"), tag("p", self.ON_SCREEN), tag("p", _KEYS)]
        return tag("details", tag("summary", f"How to play {card.title}"), parts)


def _heading(title: str) -> Markup:
    return tag("h4", title, style="margin: 12px 0 4px")


def rolls_in_words(rolls: Iterable[Roll]) -> str:
    return " ".join(f"{roll.rule} rolled {roll.result}." for roll in rolls)


def _lines_of_rolls(rolls: Iterable[Roll]) -> list[LogLine]:
    """Return a line for the rolls of the set-up, and one for those of each turn."""

    def label(roll: Roll) -> str:
        return "Set-up" if roll.hook == "set_up" else str(roll.turn)

    return [LogLine(when, rolls_in_words(group)) for when, group in groupby(rolls, label)]


def _keys(options: list[str]) -> list[str]:
    """For the first answers. A digit must never give an answer that reads as another number."""
    if not any(option.isdigit() for option in options):
        return list("123456789"[: len(options)])
    return options if all(option.isdigit() and len(option) == 1 for option in options) else []


def capital(words: str) -> str:
    """Unlike `str.capitalize`, it leaves the rest of a user's words as they are."""
    return words[:1].upper() + words[1:]


AnyController = Controller[Any, Any, Any, Any]
