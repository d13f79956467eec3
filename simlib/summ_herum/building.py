"""Building a position from its parts."""

from collections.abc import Mapping, Sequence
from typing import Any

from simlib.core.inputs.checks import brief, flag, whole
from simlib.summ_herum.changes import apply_changes
from simlib.summ_herum.engine import MAX_STEPS, UNROLLED
from simlib.summ_herum.moves import Place
from simlib.summ_herum.packed import BUILT, TO_FLY
from simlib.summ_herum.positions import Position
from simlib.summ_herum.rules import Rules


def position(
    *,
    tongue: int,
    bees: Sequence[Sequence[Place]] | None = None,
    drops: Sequence[int] | None = None,
    seat: int = 0,
    pips: int | None = None,
    face: str | None = None,
    turn: int = 1,
    notes: Mapping[str, Any] | None = None,
    winners: Sequence[int] | None = None,
    prepared: bool = False,
    rules: Rules | None = None,
) -> Position:
    """A position from its parts, refused if it cannot occur under `rules`.

    `bees` and `drops` have an entry for each seat, and are by default as at the start. A die that is left
    out is rolled by each game that starts here. Without `rules`, it is the standard game for so many seats.
    Such a game first calls any rule's `before_move`, unless the position is `prepared` already.
    """
    if rules is None:
        seats = next((len(each) for each in (bees, drops) if isinstance(each, Sequence)), 4)
        rules = Rules(players=min(max(seats, 2), 4))
    if not isinstance(rules, Rules):
        raise ValueError(f"rules must be Summ herum's Rules, not {brief(rules)}")
    phase = BUILT if rules.house.hooks.before_move and not flag("prepared", prepared) else TO_FLY
    empty = (*[0] * 11, whole("turn", turn, 1, rules.turn_limit), 0, UNROLLED, 0, 0, 0, phase)
    frame = apply_changes(
        rules,
        empty,
        bees,
        rules.head_start if drops is None else drops,
        whole("tongue", tongue, 0, rules.board.squares - 1),
        seat,
        None if pips is None else whole("pips", pips, 1, MAX_STEPS),
        face,
        winners,
    )
    first_notes = rules.house.first_notes(rules.players)
    return Position(rules, frame, first_notes.changed({} if notes is None else notes))


def parts_of(built: Position) -> dict[str, Any]:
    """What `position` takes, as JSON holds it."""
    parts = {
        "tongue": built.tongue,
        "bees": [list(hand) for hand in built.bees],
        "drops": list(built.drops),
        "seat": built.seat,
        "pips": built.pips or None,
        "face": built.face,
        "turn": built.turn,
        "notes": built.notes.for_json(),
    }
    if built.has_named_winners:
        parts["winners"] = list(built.winners)
    if built.rules.house.hooks.before_move and not built.needs_before_move:
        parts["prepared"] = True
    return parts
