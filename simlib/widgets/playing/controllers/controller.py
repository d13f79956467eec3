"""What a board asks of a game's controller, and the words that both games share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, Generic

from simlib.core.game.game import find_strategy, game_of
from simlib.core.game.positions import P, T
from simlib.core.game.step import RuleFailed
from simlib.core.rules.house_rule import about
from simlib.core.rules.notes import Notes
from simlib.core.rules.rules import M, R, in_words, rule_fields
from simlib.play.match import Match
from simlib.svg import MARK_LETTERS, Content, Markup, Targets, tag
from simlib.widgets.parts.surface import html_button

_LOGGED = 12  # Turns: three rounds of four players.
_KEYS = (
    "Keyboard: arrows or Tab move between lit places or answers, and Enter picks one. "
    "U undoes, R redoes and H hints."
)


class Controller(ABC, Generic[R, P, M, T]):
    """It holds a move half chosen. `click` raises a ValueError that says why a click is no use."""

    RULES: tuple[str, ...]

    def __init__(self, match: Match[R, P, M, T]) -> None:
        self.match, self._game = match, game_of(match.rules)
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
    def _option_targets(self, options: Sequence[Any]) -> list[str | None]:
        """Where each option of the open question is in the picture, if it is a place."""

    def _answers_by_target(self) -> dict[str, M]:
        answers: Any = self.match.moves
        targets = self._option_targets([answer.option for answer in answers])
        pairs = zip(targets, answers, strict=True)
        return {target: answer for target, answer in pairs if target and targets.count(target) == 1}

    def _lit_answers(self) -> Targets:
        answers, describe = self._answers_by_target(), self.match.position.describe
        best = next((target for target, answer in answers.items() if answer == self.best), None)
        return Targets({target: f"Answer: {describe(each)}" for target, each in answers.items()}, best=best)

    def question(self, listening: bool) -> Content:
        """The open question, with a button for each answer."""
        if not (question := self.match.position.question):
            return None
        answers = self.match.moves
        keys = _keys([self.match.position.describe(answer) for answer in answers])
        buttons = [self._button(each, "answer", listening, key) for each, key in zip_longest(answers, keys)]
        return [tag("p", tag("b", question)), tag("div", buttons, role="group", aria_label=question)]

    def _button(self, move: M, kind: str = "", enabled: bool = True, shortcut: str | None = None) -> Markup:
        words, act = self.match.position.describe(move), f"play:{self.match.moves.index(move)}"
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
        """A turn in words. `player` is the name of whoever played it."""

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
        return [move for move in position._usual_moves() if move not in position.moves]

    def choices(self, listening: bool) -> Content:
        """Buttons of this game's own."""
        return None

    def change_view(self, target: str) -> bool:
        """Take a click that only changes the view, and say whether it was one."""
        return False

    def name(self, seat: int, player: str | None = None) -> str:
        """Of whoever has a seat, or of a `player` who had it. Those who share a name are told apart."""
        seats = self.match.seats
        name, strategy = player or seats[seat].name, seats[seat].strategy
        if any(other.name == name for number, other in enumerate(seats) if number != seat):
            return f"{name} {seat + 1}"
        is_seated = name == seats[seat].name
        sees = is_seated and strategy is not None and find_strategy(self._game, strategy).clairvoyant
        return f"{name} (sees the piles)" if sees else name

    def _stories(self, count: int) -> list[tuple[str, bool]]:
        """The latest turns, each with whether a person played it."""
        latest = zip(self.match.turns[-count:], self.match.played_by[-count:], strict=True)
        return [
            (
                f"{turn.before.turn}. {self.story(turn, self.name(turn.before.seat, by.name))}",
                by.strategy is None,
            )
            for turn, by in latest
        ]

    def last_story(self) -> str:
        return "".join(story for story, _ in self._stories(1))

    def log(self) -> Content:
        """The set-up, and then the latest turn first. Among rivals, people's own turns stand out."""
        match = self.match
        setup = "; ".join([f"Seed {match.seed}, game {match.game}", *match.rules.changes_in_words()])
        stories = reversed(self._stories(max(3, _LOGGED * match.rules.seats // 4)))
        lines = [tag("b", story) if own and match.rules.seats > 1 else story for story, own in stories]
        return [tag("p", line) for line in (setup, *lines)]

    def how_to_play(self) -> Markup:
        rules, known = self.match.rules, rule_fields(type(self.match.rules))
        changes = [
            (in_words(name, value), known[name].about)
            for name, value in rules.changes().items()
            if name in known
        ]
        changes += zip(rules.house.in_words(), map(about, rules.house), strict=True)
        differs = bool(changes) and [
            tag("p", "These are the standard rules. This game differs:"),
            tag("ul", [tag("li", tag("b", name), meaning and f". {meaning}") for name, meaning in changes]),
        ]
        paragraphs = [[tag("p", paragraph) for paragraph in self.RULES], differs, tag("p", _KEYS)]
        return tag("details", tag("summary", f"How to play {self._game.title}"), paragraphs)


def _keys(options: list[str]) -> list[str]:
    """For the first answers. A digit must never give an answer that reads as another number."""
    if not any(option.isdigit() for option in options):
        return list("123456789"[: len(options)])
    return options if all(option.isdigit() and len(option) == 1 for option in options) else []


def capital(words: str) -> str:
    """Unlike `str.capitalize`, it leaves the rest of a user's words as they are."""
    return words[:1].upper() + words[1:]


AnyController = Controller[Any, Any, Any, Any]
