"""Building a position from the parts that a user gives, and taking one apart for a file."""

from collections.abc import Mapping, Sequence
from typing import Any

from simlib.core.inputs.checks import check_bool, check_int, short_repr
from simlib.summ_herum.changes import apply_changes
from simlib.summ_herum.engine import MAX_STEPS, UNROLLED
from simlib.summ_herum.moves import Place
from simlib.summ_herum.packed import BUILT, FACE, FIELDS, PHASE, TO_FLY, TURN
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
    """Build a position from its parts, or refuse it if it cannot occur under `rules`.

    `bees` and `drops` have an entry for each seat, and are by default as at the start. A die that is left
    out is rolled by each game that starts here. Without `rules`, it is the standard game for so many seats.
    A game from here first calls any `before_roll` and `before_move`, unless it is `prepared` already.
    """
    if rules is None:
        rules = Rules(players=_count_players(bees, drops))
    if not isinstance(rules, Rules):
        raise ValueError(f"rules must be Summ herum's Rules, not {short_repr(rules)}")
    needs_before_move = rules.house.hooks_before_turn and not check_bool("prepared", prepared)

    empty_board = [0] * FIELDS
    empty_board[TURN] = check_int("turn", turn, 1, rules.turn_limit)
    empty_board[FACE] = UNROLLED
    empty_board[PHASE] = BUILT if needs_before_move else TO_FLY
    packed = apply_changes(
        rules,
        tuple(empty_board),
        bees=bees,
        drops=rules.head_start if drops is None else drops,
        tongue=check_int("tongue", tongue, 0, rules.board.squares - 1),
        seat=seat,
        pips=None if pips is None else check_int("pips", pips, 1, MAX_STEPS),
        face=face,
        winners=winners,
    )
    all_notes = rules.house.first_notes(rules.players).with_changes({} if notes is None else notes)
    built = Position(rules, packed, all_notes)
    return built.with_dice_set(pips, face) if needs_before_move and rules.house.hooks.before_roll else built


def _count_players(bees: object, drops: object) -> int:
    """Return the number of players that the lists suggest. A list of the wrong length is refused later."""
    for by_seat in (bees, drops):
        if isinstance(by_seat, Sequence):
            return min(max(len(by_seat), 2), 4)
    return 4


def parts_of(position: Position) -> dict[str, Any]:
    """Return the arguments that build this position again, in the types that JSON holds."""
    parts = {
        "tongue": position.tongue,
        "bees": [list(places) for places in position.bees],
        "drops": list(position.drops),
        "seat": position.seat,
        "pips": position.pips or None,
        "face": position.face,
        "turn": position.turn,
        "notes": position.notes.for_json(),
    }
    if position.has_named_winners:
        parts["winners"] = list(position.winners)
    if position.rules.house.hooks_before_turn and not position.needs_before_move:
        parts["prepared"] = True
    return parts
