"""Everyday words for numbers, lists, and the players and rules of our two games."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from simlib import summ_herum as summ
from simlib.core.inputs.checks import ORDINALS, plural
from simlib.core.rules.house_rule import name_of
from simlib.core.rules.rules import BaseRules, describe_setting, rule_fields
from simlib.summ_herum.boards.board import COLOUR_NAMES
from simlib.summ_herum.rules import ORDINARY_DIE

# Numbers and lists

_NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def spell_number(number: int) -> str:
    """Return a number below ten as a word, and any other in digits. Zero is "no"."""
    return _NUMBER_WORDS[number] if number < len(_NUMBER_WORDS) else f"{number:,}"


def spell_count(count: int, noun: str) -> str:
    """Return a phrase such as "two drops"."""
    ending = "" if count == 1 else "s"
    return f"{spell_number(count)} {noun}{ending}"


def join_words(items: Iterable[str], nothing: str = "none", conjunction: str = "and") -> str:
    """Return a phrase such as "a, b and c", or `nothing` if there are no items."""
    words = list(items)
    if not words:
        return nothing
    if len(words) == 1:
        return words[0]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


# Players

_PLAYER_KINDS = {
    "random": "random player",
    "greedy": "beginner",
    "runner": "racer",
    "careful": "careful player",
    "coached": "coached player",
    "optimal": "best play",
}


def player_kind(strategy: str) -> str:
    """Return the kind of player that a strategy stands for, in everyday words, or else its own name."""
    return _PLAYER_KINDS.get(strategy, strategy)


# Rules


def _head_start_phrase(drops_by_seat: tuple[int, ...]) -> str:
    head_starts = [
        f"{spell_count(drops, 'drop')} for the {ORDINALS[seat]} player"
        for seat, drops in enumerate(drops_by_seat)
        if drops
    ]
    return f"a head start of {' and '.join(head_starts) or 'nothing'}"


def _colours_phrase(colours: tuple[int, ...]) -> str:
    return f"the colours in the order {', '.join(COLOUR_NAMES[colour] for colour in colours)}"


# The phrase for each field of the rules when it differs from the standard game's, or a function of its value.
_RULE_PHRASES: dict[str, str | Callable[[Any], str]] = {
    "thrill_seeker": "two pads taken out at the start",
    "lap": "no hop right round onto the same pad",
    "doomed_pad_is_water": "the pad to be eaten counts as water",
    "water_per_tile": "water allowed whenever a tile reaches no pad",
    "lone_frog_hops": "no rest for the last frog",
    "pile_size": lambda tiles: f"piles of {spell_count(tiles, 'tile')}",
    "frogs_rest": "no rest after a hop",
    "diagonals": "no diagonal hops",
    "wrap": "no hops over the pond's edge",
    "pads_removed": lambda pads: f"{spell_count(pads, 'pad')} taken out at the start",
    "players": lambda players: spell_count(players, "player"),
    "experienced": "both dice rolled before anyone moves",
    "bees": lambda bees: f"{spell_count(bees, 'bee')} each",
    "drops": lambda drops: f"{spell_count(drops, 'drop')} to win",
    "colours": _colours_phrase,
    "tongue_start": lambda square: f"the tongue starting on square {square}",
    "turn_limit": lambda turns: f"a stop after {spell_count(turns, 'turn')}",
    "head_start": _head_start_phrase,
    "captured_to": "captured bees sent back only to a hideout",
    "one_way": "bees flying clockwise only",
    "catch_up": lambda steps: f"{spell_count(steps, 'extra step')} for whoever is behind in drops",
}


def rule_differences(rules: BaseRules, standard: BaseRules) -> list[str]:
    """Return a phrase for each way in which rules depart from the standard ones, on whichever board."""
    phrases: list[str] = []
    if isinstance(rules, summ.Rules) and isinstance(standard, summ.Rules):
        phrases += _board_differences(rules.board, standard.board)
    for name in rule_fields(type(rules)):
        value = getattr(rules, name)
        if name != "board" and value != getattr(standard, name):
            phrase = _RULE_PHRASES.get(name, describe_setting(name, value))
            phrases.append(phrase if isinstance(phrase, str) else phrase(value))
    return phrases + [f"the house rule {name_of(rule)}" for rule in rules.house]


def _board_differences(board: summ.Board, standard: summ.Board) -> Iterator[str]:
    """Yield a phrase for each change to the dice or the hideouts. Any other change makes it another board."""
    standard_fields = standard.to_dict()
    changed = {name for name, value in board.to_dict().items() if value != standard_fields[name]}
    if changed - {"name", "pips", "frog_die", "pockets"}:
        yield f"the board {board.name}"
        return
    if "pips" in changed:
        is_ordinary = tuple(sorted(board.pips)) == ORDINARY_DIE
        yield "an ordinary die" if is_ordinary else f"a die numbered {', '.join(map(str, board.pips))}"
    if "frog_die" in changed:
        black_faces = plural(board.frog_die.count("black"), "black face")
        yield f"a frog die with {black_faces} of {len(board.frog_die)}"
    if "pockets" in changed:
        yield f"hideouts {'beside' if board.pockets else 'on'} the track"
