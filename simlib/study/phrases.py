"""Players and rules in everyday words."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from simlib import summ_herum as summ
from simlib.core.inputs.checks import ORDINALS, plural
from simlib.core.rules.house_rule import name_of
from simlib.core.rules.rules import BaseRules, in_words, rule_fields
from simlib.summ_herum.boards.board import COLOUR_NAMES
from simlib.summ_herum.presets import ORDINARY_DIE

# Each strategy as a kind of player.
KINDS = {
    "random": "random player",
    "greedy": "beginner",
    "runner": "racer",
    "careful": "careful player",
    "coached": "coached player",
    "optimal": "best play",
}

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def kind_of(strategy: str) -> str:
    return KINDS.get(strategy, strategy)


def spelt(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else f"{count:,}"


def counted(count: int, noun: str) -> str:
    """Such as "two drops"."""
    return f"{spelt(count)} {noun}{'' if count == 1 else 's'}"


def listing(items: Iterable[str], nothing: str = "none") -> str:
    """Such as "a, b and c"."""
    *most, last = list(items) or [nothing]
    return f"{', '.join(most)} and {last}" if most else last


def _head_start(drops: tuple[int, ...]) -> str:
    starts = [f"{counted(n, 'drop')} for the {ORDINALS[seat]} player" for seat, n in enumerate(drops) if n]
    return f"a head start of {' and '.join(starts) or 'nothing'}"


# What a rule says when it differs from the standard game's.
_RULES: dict[str, str | Callable[[Any], str]] = {
    "thrill_seeker": "two pads taken out at the start",
    "lap": "no hop right round onto the same pad",
    "doomed_pad_is_water": "the pad to be eaten counts as water",
    "water_per_tile": "water allowed whenever a tile reaches no pad",
    "lone_frog_hops": "no rest for the last frog",
    "pile_size": lambda n: f"piles of {counted(n, 'tile')}",
    "frogs_rest": "no rest after a hop",
    "diagonals": "no diagonal hops",
    "wrap": "no hops over the pond's edge",
    "pads_removed": lambda n: f"{counted(n, 'pad')} taken out at the start",
    "players": lambda n: counted(n, "player"),
    "experienced": "both dice rolled before anyone moves",
    "bees": lambda n: f"{counted(n, 'bee')} each",
    "drops": lambda n: f"{counted(n, 'drop')} to win",
    "colours": lambda order: (
        f"the colours in the order {', '.join(COLOUR_NAMES[colour] for colour in order)}"
    ),
    "tongue_start": lambda square: f"the tongue starting on square {square}",
    "turn_limit": lambda n: f"a stop after {counted(n, 'turn')}",
    "head_start": _head_start,
    "captured_to": "captured bees sent back only to a hideout",
    "one_way": "bees flying clockwise only",
    "catch_up": lambda n: f"{counted(n, 'extra step')} for whoever is behind in drops",
}


def differences(rules: BaseRules, standard: BaseRules) -> list[str]:
    """A phrase for each way in which these rules depart from the standard ones, which may be on any board."""
    phrases: list[str] = []
    if isinstance(rules, summ.Rules) and isinstance(standard, summ.Rules):
        phrases += _board_differences(rules.board, standard.board)
    for name in rule_fields(type(rules)):
        if name != "board" and (value := getattr(rules, name)) != getattr(standard, name):
            words = _RULES.get(name, in_words(name, value))
            phrases.append(words if isinstance(words, str) else words(value))
    return phrases + [f"the house rule {name_of(rule)}" for rule in rules.house]


def _board_differences(board: summ.Board, usual: summ.Board) -> Iterator[str]:
    ours, theirs = board.to_dict(), usual.to_dict()
    changed = {name for name in ours if ours[name] != theirs[name]}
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
