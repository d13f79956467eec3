"""The players of the verdict's games. Most are `planner`, given only some of the legal moves."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from numpy.random import Generator

from simlib import summ_herum as summ
from simlib.core.game.game import game_of
from simlib.core.game.luck import Luck, draw_key
from simlib.core.game.offers import Offer, OptionCounts, offer_in
from simlib.core.game.positions import AnyPosition
from simlib.core.game.questions import Answer, RandomAnswer
from simlib.core.planning.planner import Planner

# If a learner goes on with an option after so many questions running, we test whether anything would stop it.
_MANY_QUESTIONS = 8


class Kind(Enum):
    """A way to play."""

    LEARNER = auto()  # This is `planner`, with a free choice.
    IGNORER = auto()  # This is `expert`, which ignores the rule.
    SIMPLE = auto()  # It moves as a racer or a beginner does, but uses options as a learner would.
    NEVER = auto()  # It never uses the option. It answers a question with no default at random.
    ALWAYS = auto()  # It always uses the option, or always gives one answer.
    HELPER = auto()  # It moves for itself, but answers for its friend, who sits in the next seat.
    THROWER = auto()  # It uses no option, and makes the move that is worst for itself.


class Lineup(NamedTuple):
    """Who plays a batch. One player is of a kind of its own, and moves on by one seat in each game."""

    subject: Kind
    others: Kind
    option: str = ""  # The option that the subject must never use, or always.
    answer: str = ""  # The words of the answer that it always gives, where the option has no default.


LEARNERS = Lineup(Kind.LEARNER, Kind.LEARNER)
IGNORERS = Lineup(Kind.IGNORER, Kind.IGNORER)
SIMPLE_PLAYERS = Lineup(Kind.SIMPLE, Kind.SIMPLE)


def subject_seat(game: int, seats: int) -> int:
    return game % seats


def friend_seat(game: int, seats: int) -> int:
    return (game + 1) % seats


class Choices:
    """What the players of one game chose, where a table of games has no column for it."""

    def __init__(self) -> None:
        self.options = OptionCounts()
        # This counts the answers to questions with no default, by the option's name and the answer's words.
        self.answers: Counter[tuple[str, str]] = Counter()
        self.drops_offered = 0
        self.drops_declined = 0

    def add(self, position: AnyPosition, move: Any) -> None:
        is_offer = self.options.add(position, move)
        if is_offer and position.paused and position.paused.question.default is None:
            self.answers[position.paused.question.name, position.describe(move)] += 1
        if is_drop_optional(position):
            self.drops_offered += 1
            self.drops_declined += move.end != "blossom"


def is_drop_optional(position: AnyPosition) -> bool:
    """Return whether the mover can fetch a drop of honey, and can also leave it."""
    if position.paused or not isinstance(position, summ.Position):
        return False
    return len({move.end == "blossom" for move in position.moves}) == 2


class Players:
    """All the players of one game. `choose` is the strategy of every seat."""

    def __init__(self, planner: Planner, lineup: Lineup, game: int) -> None:
        self._planner = planner
        self._lineup = lineup
        self._game = game
        self.choices = Choices()
        self.decisions = 0

    def choose(self, position: AnyPosition, moves: Sequence[Any], rng: Generator) -> Any:
        is_subject = position.seat == subject_seat(self._game, position.rules.seats)
        move = self._choose_as(self._lineup.subject if is_subject else self._lineup.others, position, rng)
        if position.paused and position.paused.question.earlier_questions == _MANY_QUESTIONS:
            _repeat_answer(position, move)
        self.choices.add(position, move)
        self.decisions += 1
        return move

    def _choose_as(self, kind: Kind, position: AnyPosition, rng: Generator) -> Any:
        moves = position.moves
        if len(moves) == 1:
            return moves[0]
        if kind is Kind.IGNORER:
            return game_of(position.rules).strategy_named("expert")(position, moves, rng)

        offer = offer_in(position)
        is_restricted = offer is not None and offer.option == self._lineup.option
        match kind:
            case Kind.SIMPLE:
                return self._play_simply(position, offer, rng)
            case Kind.NEVER if offer and is_restricted:
                return (
                    self._planner(position, offer.refusals, rng) if offer.refusals else _guess(position, rng)
                )
            case Kind.ALWAYS if offer and is_restricted:
                return self._insist(position, offer, rng)
            case Kind.HELPER if position.paused:
                friend = friend_seat(self._game, position.rules.seats)
                ranking = self._planner.rank_moves(position, moves, draw_key(rng), beam=0)
                return max(ranking, key=lambda rated: rated.chances[friend]).move
            case Kind.THROWER:
                usual_moves = offer.refusals if offer and offer.refusals else moves
                return self._planner.rank_moves(position, usual_moves, draw_key(rng), beam=0)[-1].move
        return self._planner(position, moves, rng)

    def _play_simply(self, position: AnyPosition, offer: Offer | None, rng: Generator) -> Any:
        if offer:
            move = self._planner(position, position.moves, rng)
            if position.paused or move in offer.uses:
                return move
        game = game_of(position.rules)
        return game.strategy_named(game.baseline)(position, offer.refusals if offer else position.moves, rng)

    def _insist(self, position: AnyPosition, offer: Offer, rng: Generator) -> Any:
        if offer.refusals or not self._lineup.answer:
            return self._planner(position, offer.uses, rng)
        same_answers = [move for move in offer.uses if position.describe(move) == self._lineup.answer]
        return same_answers[0] if same_answers else _guess(position, rng)


def _guess(position: AnyPosition, rng: Generator) -> RandomAnswer:
    assert position.paused
    return RandomAnswer(position.paused.question, int(rng.integers(len(position.moves))))


def _repeat_answer(position: AnyPosition, answer: Answer) -> None:
    """Give this answer for as long as the hook goes on asking. If it never stops, the step raises.

    A learner would come to the same end, but its search of a hundred questions would take minutes.
    """
    luck = Luck(0)
    while position.paused and position.paused.question.earlier_questions >= _MANY_QUESTIONS:
        answers = position.moves
        position = position.step_with_luck(answers[min(answer.number, len(answers) - 1)], luck).after
