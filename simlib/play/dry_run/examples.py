"""Picking a few turns in which the rules acted, each in another way if there is one, and telling them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from simlib.core.game.positions import AnyPosition
from simlib.core.game.turns import AnyTurn
from simlib.play.dry_run.watching import HookCall

EXAMPLES = 3
_MOST_LISTED = 3  # A sentence names at most so many moves.
_OPENING_HOOKS = ("set_up", "before_roll", "before_move")  # These come before a turn's move.

_Effects = frozenset[tuple[str, str, str]]  # Each has a rule, its hook, and a part that this changed.


class Example(NamedTuple):
    """A turn in which a rule acted."""

    game: int
    turn: int
    story: str  # The turn in words.
    effects: list[str]  # A sentence for each hook that did something.
    before: AnyPosition
    after: AnyPosition


class _Candidate(NamedTuple):
    game: int
    steps: list[AnyTurn]
    calls: list[HookCall]


class ExamplePicker:
    """It keeps a few turns, from different games, for each set of effects that a turn may have."""

    def __init__(self) -> None:
        self._candidates: dict[_Effects, list[_Candidate]] = defaultdict(list)

    def consider(self, game: int, steps: Sequence[AnyTurn], calls: Sequence[HookCall]) -> None:
        """Take in a game's steps, and the calls of its hooks that changed anything."""
        steps_by_turn = defaultdict(list)
        for step in steps:
            steps_by_turn[step.before.turn].append(step)
        calls_by_turn = defaultdict(list)
        for call in calls:
            calls_by_turn[call.turn].append(call)

        for turn, turns_calls in calls_by_turn.items():
            effects = frozenset(
                (call.hook.rule, call.hook.kind, part)
                for call in turns_calls
                for part in _parts_changed(call)
            )
            similar = self._candidates[effects]
            if len(similar) < EXAMPLES and all(candidate.game != game for candidate in similar):
                similar.append(_Candidate(game, steps_by_turn[turn], turns_calls))

    def picked(self) -> list[Example]:
        """Return the turns that show most between them. A change to the notes alone shows least."""
        shown: set[tuple[str, str, str]] = set()
        examples: list[Example] = []
        waiting = [(effects, each) for effects, similar in self._candidates.items() for each in similar]

        def worth(entry: tuple[_Effects, _Candidate]) -> tuple[bool, int, bool]:
            effects, candidate = entry
            moves_pieces = any(part != "notes" for _, _, part in effects)
            is_new_game = all(example.game != candidate.game for example in examples)
            return moves_pieces, len(effects - shown), is_new_game

        while waiting and len(examples) < EXAMPLES:
            effects, candidate = waiting.pop(max(range(len(waiting)), key=lambda i: worth(waiting[i])))
            shown |= effects
            examples.append(_tell(candidate))
        return examples


def _parts_changed(call: HookCall) -> list[str]:
    if call.hook.kind in ("allows", "extra_moves"):
        return ["moves"]
    given, returned = call.given, call.detail
    parts = [*given.mechanics.parts, "notes"]
    return [part for part in parts if getattr(given, part) != getattr(returned, part)] or ["events"]


def _tell(candidate: _Candidate) -> Example:
    game, steps, calls = candidate
    first = calls[0]
    is_from_the_start = first.hook.kind in _OPENING_HOOKS
    whole_turns = [step.whole for step in steps if step.whole]
    before = whole_turns[0].before if whole_turns and not is_from_the_start else first.given
    # With no whole turn, the rule has ended the game before the move, or the game was broken off.
    ends = [turn.after for turn in whole_turns] or [
        call.detail for call in calls if call.hook.kind in _OPENING_HOOKS
    ]
    after = ends[-1] if ends else before

    calls_by_hook = defaultdict(list)
    for call in calls:
        calls_by_hook[call.hook].append(call)
    effects = [
        f"{hook.rule}.{hook.kind} {_effect_of(its_calls)}." for hook, its_calls in calls_by_hook.items()
    ]
    story = " ".join(step.describe_own_turn() for step in steps)
    return Example(game, first.turn, story, effects, before, after)


def _effect_of(calls: Sequence[HookCall]) -> str:
    """Say what one hook did in one turn. Only `allows` is called more than once."""
    call = calls[0]
    given = call.given
    if call.hook.kind == "allows":
        return f"bans {_list_moves(given, [each.detail for each in calls])}"
    if call.hook.kind == "extra_moves":
        moves = [given.mechanics.check_added_move(given, move) for move in call.detail]
        return f"adds {_list_moves(given, [move for move in moves if move not in given.moves])}"
    changes = [
        change for part in _parts_changed(call) for change in _describe_change(part, given, call.detail)
    ]
    return f"changes {'; '.join(changes)}" if changes else "acts, and leaves the position as it was"


def _list_moves(position: AnyPosition, moves: Sequence[Any]) -> str:
    listed = ", ".join(f"“{position.describe(move)}”" for move in moves[:_MOST_LISTED])
    others = len(moves) - _MOST_LISTED
    return f"{listed} and {others} more" if others > 0 else listed


def _describe_change(part: str, given: AnyPosition, returned: AnyPosition) -> list[str]:
    """Return words such as "drops from (0, 1) to (0, 2)". They use the names and values that a rule does."""
    if part == "events":
        return []
    old, new = getattr(given, part), getattr(returned, part)
    if part == "notes":
        return [f"the note {name} from {old[name]} to {new[name]}" for name in old if old[name] != new[name]]
    if part == "pads":  # There are too many to list.
        return [f"pads {'with' if pad in new else 'without'} {pad}" for pad in sorted({*old} ^ {*new})]
    if part in ("frogs", "bees", "piles"):
        pairs = enumerate(zip(old, new, strict=True))
        return [f"{part}[{i}] from {was} to {now}" for i, (was, now) in pairs if was != now]
    return [f"{part} from {old} to {new}"]
