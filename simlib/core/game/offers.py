"""The options that typed rules offer to players, and how often those are used.

To use an option is to make a move that a rule adds, or to give an answer other than the default.
"""

from collections import defaultdict
from typing import Any, NamedTuple

from simlib.core.game.positions import AnyPosition


class Offer(NamedTuple):
    """A decision at which a player may use an option."""

    option: str  # The name that `choose` was given, or else that of the rule.
    uses: tuple[Any, ...]  # The legal moves that use it.
    refusals: tuple[Any, ...]  # The other legal moves. A question with no default has none.


def offer_in(position: AnyPosition) -> Offer | None:
    """Return the option that is on offer to the player who is to move or to answer, if there is one."""
    if position.paused:
        question = position.paused.question
        answers = position.moves
        default = question.default
        if default is None:
            return Offer(question.name, answers, ())
        return Offer(question.name, answers[:default] + answers[default + 1 :], (answers[default],))

    hooks = position.rules.house.hooks.extra_moves
    if not hooks or position.changed_moves() is None:
        return None
    built_in = position.mechanics.built_in_moves(position)
    added = tuple([move for move in position.moves if move not in built_in])
    usual = tuple([move for move in position.moves if move in built_in])
    return Offer(" and ".join([hook.rule for hook in hooks]), added, usual) if added and usual else None


class OptionCounts:
    """How often each option has been offered and used in one game, by its name."""

    __slots__ = ("_latest_use", "offers", "uses")

    def __init__(self) -> None:
        self.offers: dict[str, int] = defaultdict(int)
        self.uses: dict[str, int] = defaultdict(int)
        self._latest_use: tuple[int, str] | None = None  # Its turn, and its option.

    def add(self, position: AnyPosition, move: Any) -> bool:
        """Count a player's decision, and return whether it was an offer."""
        if position.paused:  # A rule may ask in every turn, and `offer_in` would take much longer.
            question = position.paused.question
            option = question.name
            if question.default is None and self._latest_use == (position.turn, option):
                return False  # The player has chosen to use the option, and this question only asks how.
            is_use = move.number != question.default
        elif offer := offer_in(position):
            option = offer.option
            is_use = move in offer.uses
        else:
            return False

        self.offers[option] += 1
        if is_use:
            self.uses[option] += 1
            self._latest_use = (position.turn, option)
        return True
