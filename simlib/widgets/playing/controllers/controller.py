"""The base class of the games' controllers, with the questions, the log and the rules that both games show.

A target is the name of something that can be clicked in the picture, such as "cell:2:3" or "place:hive:0".
A target is lit if clicking it is legal.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby, zip_longest
from typing import Any, Generic, NamedTuple

from simlib.core.game.choosers import Streams
from simlib.core.game.game import find_strategy, game_of
from simlib.core.game.hooks import OpeningLuck, Roll, RuleFailed
from simlib.core.game.positions import PositionT
from simlib.core.game.questions import Answer
from simlib.core.game.turns import TurnT
from simlib.core.rules.notes import Notes
from simlib.core.rules.rules import MoveT, RulesT
from simlib.play.match import Match
from simlib.printing.card import ABOUT_THE_BAR, Card
from simlib.svg import MARK_LETTERS, Content, Markup, Targets, tag
from simlib.widgets.parts.display import html_button

_LOGGED_ROUNDS = 3
_KEYBOARD_HELP = (
    "Keyboard: arrows or Tab move between lit places or answers, and Enter picks one. "
    "U undoes, R redoes and H hints."
)
_BAR_STYLE = "border-left: 3px solid; padding-left: 8px"  # It marks what differs from the standard game.


class LogLine(NamedTuple):
    when: str  # The turn's number, or "Set-up".
    words: str
    is_by_person: bool = False  # Whether it tells a move that a person played.

    def __str__(self) -> str:
        return f"{self.when}. {self.words}"


class Controller(ABC, Generic[RulesT, PositionT, MoveT, TurnT]):
    """The part of a board that knows one game. It draws and describes a match, and turns clicks into moves.

    A move may take several clicks, so the controller holds what has been chosen so far. It never plays.
    """

    SCREEN_HELP: str  # How to play shows this after the rules. It must be true under any rules.
    shows_danger = False  # The board sets this on each new controller, so that it outlasts one game.

    def __init__(self, match: Match[RulesT, PositionT, MoveT, TurnT]) -> None:
        self.match = match
        self._game = game_of(match.rules)
        self._opening_rolls = self._find_opening_rolls()
        self.reset()

    def reset(self) -> None:
        """Forget what was chosen, and take in the match's present position."""
        position: Any = self.match.position
        self.starred_move: MoveT | None = None
        # These are the legal moves of the game itself, so there are none while a question is open.
        self.moves: tuple[MoveT, ...] = () if position.question else position.moves
        self.marks_error = ""
        try:
            self.marks = position.marks
        except RuleFailed as error:  # The game can go on without a typed rule's marks.
            self.marks = {}
            self.marks_error = str(error)

    # What each game supplies

    @abstractmethod
    def picture(self, last_turn: TurnT | None, is_persons_turn: bool) -> Markup:
        """Return the picture, with `last_turn` animated, and the legal moves lit if a person is to move."""

    @abstractmethod
    def outcome(self) -> str:
        """Say how the finished game ended."""

    @abstractmethod
    def story(self, turn: TurnT, player: str) -> str:
        """Tell a step, without any roll for the next turn. `player` is the name of whoever played it."""

    @abstractmethod
    def _click_for_move(self, target: str) -> MoveT | None:
        """Do what `click` does when no question is open."""

    @abstractmethod
    def _prompt_for_move(self) -> str:
        """Do what `prompt` does when no question is open."""

    @abstractmethod
    def _targets_of_place(self, place: Any) -> list[str]:
        """Return where in the picture the place of an answer can be clicked."""

    @abstractmethod
    def _place_name(self, place: Any) -> str:
        """Return the name of a place that a typed rule has marked."""

    @abstractmethod
    def _rules_card(self) -> Card:
        """Return the rules in force, as the kit prints them."""

    # What a game may supply

    def players(self) -> Content:
        """Return how the players stand."""
        return None

    def choices(self, is_persons_turn: bool) -> Content:
        """Return the buttons that only this game has."""
        return None

    def pause_ms(self, last_turn: TurnT | None) -> int:
        """Return how many milliseconds a position stays on show before a strategy moves."""
        return 1_200

    def _question_prefix(self) -> str:
        """Return the words that come before a question in the prompt."""
        return ""

    # Choosing a move

    def click(self, target: str) -> MoveT | None:
        """Return the move or answer that this click completes, if any. A ValueError says why it is no use."""
        if not self.match.position.question:
            return self._click_for_move(target)
        answers = self._answers_by_target()
        if target not in answers:
            raise ValueError("Answer the question first, with one of its buttons.")
        return answers[target]

    def point_at(self, move: MoveT) -> None:
        """Choose all of a move but its last click, and mark that with a star."""
        self.starred_move = move

    def prompt(self) -> str:
        """Tell the person what to do next."""
        question = self.match.position.question
        if not question:
            position: Any = self.match.position
            lapse = (
                "A house rule forbids every move, so it lapses for now. " if position.has_ban_lapsed else ""
            )
            return lapse + self._prompt_for_move()
        or_place = " or a lit place" if self._answers_by_target() else ""
        return f"{self._question_prefix()}{question} Pick an answer{or_place}."

    def _banned_moves(self) -> list[MoveT]:
        """Return the moves that only a house rule forbids."""
        position: Any = self.match.position
        return [move for move in position.mechanics.built_in_moves(position) if move not in position.moves]

    def _move_button(self, move: MoveT) -> Markup:
        """Return a button for a move that cannot be made on the picture."""
        label = capitalise_first(self.match.position.describe(move))
        return html_button(label, f"play:{self.match.moves.index(move)}", class_=self._classes_for(move, ""))

    def _classes_for(self, move: object, classes: str) -> str:
        """Return the CSS classes of a move's button, with one more if the move has the star."""
        return f"{classes} best" if move == self.starred_move else classes

    # A typed rule's question

    def question(self, is_persons_turn: bool) -> Content:
        """Return the open question, after any rolls of its turn, with a button for each answer."""
        question = self.match.position.question
        if not question:
            return None
        answers: Any = self.match.moves
        shortcuts = _answer_shortcuts([self.match.position.describe(answer) for answer in answers])
        buttons = [
            self._answer_button(answer, is_persons_turn, shortcut)
            for answer, shortcut in zip_longest(answers, shortcuts)
        ]
        rolls = self._rolls_of_this_turn()
        return [
            tag("div", rolls_in_words(rolls)) if rolls else None,
            tag("p", tag("b", question)),
            tag("div", buttons, role="group", aria_label=question),
        ]

    def _answer_button(self, answer: Answer, enabled: bool, shortcut: str | None) -> Markup:
        position: Any = self.match.position
        label = position.describe(answer)
        classes = self._classes_for(answer, "answer")
        return html_button(label, f"play:{answer.number}", enabled, shortcut=shortcut, class_=classes)

    def _answers_by_target(self) -> dict[str, MoveT]:
        """Return the answers that are places. A target with two is left out, as a click is unclear."""
        answers: Any = self.match.moves
        answers_at: dict[str, list[MoveT]] = {}
        for answer in answers:
            if answer.place is not None:
                for target in self._targets_of_place(answer.place):
                    answers_at.setdefault(target, []).append(answer)
        return {target: candidates[0] for target, candidates in answers_at.items() if len(candidates) == 1}

    def _answer_targets(self) -> Targets:
        """Return what is lit in the picture while a person has a question to answer."""
        answers = self._answers_by_target()
        describe = self.match.position.describe
        lit = {target: f"Answer: {describe(answer)}" for target, answer in answers.items()}
        starred = next((target for target, answer in answers.items() if answer == self.starred_move), None)
        return Targets(lit, best=starred)

    def _find_opening_rolls(self) -> list[Roll]:
        """Open the game again, to see the typed rules' rolls before the first move or question."""
        match = self.match
        luck = OpeningLuck(Streams.of(match.seed, match.game).luck, match.rules.house)
        self._game.opening(match.rules, match.start, luck)
        return luck.rolls

    def _rolls_of_this_turn(self) -> list[Roll]:
        rolls = list(self._opening_rolls)
        for step in self.match.turns:
            rolls += step.rolls
        return [roll for roll in rolls if roll.turn == self.match.position.turn]

    # The players, the notes and the log

    def player_name(self, seat: int, name: str | None = None) -> str:
        """Return what to call whoever has a seat, or a player of this `name` who had it earlier.

        Players who share a name are told apart by their seats' numbers.
        """
        occupant = self.match.seats[seat]
        name = name or occupant.name
        if any(other.name == name for number, other in enumerate(self.match.seats) if number != seat):
            return f"{name} {seat + 1}"
        strategy = occupant.strategy if name == occupant.name else None
        if strategy is not None and find_strategy(self._game, strategy).clairvoyant:
            return f"{name} (sees the piles)"
        return name

    def notes(self) -> Content:
        """Return the typed rules' notes, and in full any marks that the picture cuts short."""
        position: Any = self.match.position
        notes = dict(position.notes.items())
        if self.match.rules.seats > 1:  # A tuple has a value for each seat, which is in that player's row.
            notes = {name: note for name, note in notes.items() if not isinstance(note, tuple)}
        lines = list(Notes(notes).in_words())
        for place, mark in self.marks.items():
            if len(mark) > MARK_LETTERS:
                lines.append(f"{self._place_name(place)}: {mark}")
        return [tag("div", capitalise_first(line), class_="player") for line in lines]

    def last_story(self) -> str:
        """Tell the latest step, or else the opening, and any rolls since."""
        lines = self._log_lines(1)
        if not lines:
            return ""
        first, *later_rolls = lines
        return " ".join([str(first), *(f"In turn {line.when}, {line.words}" for line in later_rolls)])

    def log(self) -> Content:
        """Return the set-up, and the latest turns, newest first. Among rivals, people's turns are bold."""
        match = self.match
        setup = "; ".join([f"Seed {match.seed}, game {match.game}", *match.rules.changes_in_words()])
        has_rivals = match.rules.seats > 1
        paragraphs = [tag("p", setup)]
        for line in reversed(self._log_lines(_LOGGED_ROUNDS * match.rules.seats)):
            is_bold = line.is_by_person and has_rivals
            paragraphs.append(tag("p", tag("b", str(line)) if is_bold else str(line)))
        return paragraphs

    def _log_lines(self, count: int) -> list[LogLine]:
        """Tell the latest `count` steps in order. Rolls before a turn's move have a line of their own."""
        steps = self.match.turns
        lines = []
        if len(steps) < count:
            first: Any = steps[0].before if steps else self.match.position
            lines = _lines_of_rolls(self._opening_rolls)
            lines += self._lines_of_events(first, [each.event for each in first.rule_events])
        for step, player in zip(steps[-count:], self.match.played_by[-count:], strict=True):
            story = self.story(step, self.player_name(step.before.seat, player.name))
            lines.append(LogLine(str(step.before.turn), story, player.strategy is None))
            _, _, rolls_for_next_turn = step.rolls_by_phase()
            lines += _lines_of_rolls(rolls_for_next_turn)
            *_, events_of_next_turn = step.rule_events_by_phase()
            lines += self._lines_of_events(step.after, events_of_next_turn)
        return lines

    def _lines_of_events(self, position: Any, events: list[Any]) -> list[LogLine]:
        """Return a line for what the rules' verbs did before a turn's move, if they did anything."""
        words = self._events_in_words(events)
        return [LogLine(str(position.turn), words)] if words else []

    def _events_in_words(self, events: list[Any]) -> str:
        position: Any = self.match.position
        return " ".join(position.mechanics.describe_event(position, event) for event in events)

    # The rules

    @cached_property
    def how_to_play(self) -> Markup:
        """The rules in force and the help for the screen, in a part that opens."""
        card = self._rules_card()
        parts: list[Content] = [tag("p", card.credit)]
        if card.changed:
            parts.append(tag("p", ABOUT_THE_BAR, style=_BAR_STYLE))
        for title, lines in card.sections.items():
            parts.append(_heading(title))
            for line in lines:
                if not line.is_for_paper:
                    name = tag("b", line.name, ". ") if line.name else None
                    style = _BAR_STYLE if card.is_marked(line) else None
                    parts.append(tag("p", name, line.words, style=style))
        parts += [_heading("On the screen"), tag("p", self.SCREEN_HELP), tag("p", _KEYBOARD_HELP)]
        return tag("details", tag("summary", f"How to play {card.title}"), parts)


AnyController = Controller[Any, Any, Any, Any]


def capitalise_first(words: str) -> str:
    """Make the first letter a capital. Unlike `str.capitalize`, leave the rest of a user's words alone."""
    return words[:1].upper() + words[1:]


def rolls_in_words(rolls: Iterable[Roll]) -> str:
    return " ".join(f"{roll.rule} rolled {roll.result}." for roll in rolls)


def _lines_of_rolls(rolls: Iterable[Roll]) -> list[LogLine]:
    """Return a line for the rolls of the set-up, and one for those of each turn."""

    def when_rolled(roll: Roll) -> str:
        return "Set-up" if roll.hook == "set_up" else str(roll.turn)

    return [LogLine(when, rolls_in_words(group)) for when, group in groupby(rolls, when_rolled)]


def _answer_shortcuts(labels: list[str]) -> list[str]:
    """Return the keys of the first answers. A digit never gives an answer that reads as another number."""
    if not any(label.isdigit() for label in labels):
        return list("123456789"[: len(labels)])
    if all(label.isdigit() and len(label) == 1 for label in labels):
        return labels
    return []


def _heading(title: str) -> Markup:
    return tag("h4", title, style="margin: 12px 0 4px")
