"""Building a position from its parts."""

from collections.abc import Mapping, Sequence

from simlib.core.inputs.checks import brief, one_of, whole
from simlib.core.rules.rules import Json
from simlib.summ_herum.board import FACES
from simlib.summ_herum.engine import MAX_STEPS, UNROLLED, State
from simlib.summ_herum.places import Place, checked_state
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
    notes: Mapping[str, float] | None = None,
    rules: Rules | None = None,
) -> Position:
    """A position from its parts, refused if it cannot occur under `rules`.

    `bees` and `drops` have an entry for each seat, and are by default as at the start. A die that is left
    out is rolled by each game that starts here. Without `rules`, it is the standard game for so many seats.
    """
    if rules is None:
        seats = next((len(each) for each in (bees, drops) if isinstance(each, Sequence)), 4)
        rules = Rules(players=min(max(seats, 2), 4))
    if not isinstance(rules, Rules):
        raise ValueError(f"rules must be Summ herum's Rules, not {brief(rules)}")
    if face is not None and not rules.experienced:
        raise ValueError("face is known before a move only in the experienced variant")
    empty = State((0, 0, 0, 0), (0, 0, 0, 0), 0, whole("tongue", tongue, 0, rules.board.squares - 1), 0)
    return Position(
        rules,
        checked_state(rules, empty, bees, rules.head_start if drops is None else drops, None, seat),
        whole("turn", turn, 1, rules.turn_limit),
        0 if pips is None else whole("pips", pips, 1, MAX_STEPS),
        UNROLLED if face is None else one_of("face", face, {name: FACES.index(name) for name in FACES}),
        rules.house.notes.changed({} if notes is None else notes),
    )


def parts_of(built: Position) -> dict[str, Json]:
    """What `position` takes, as JSON holds it."""
    return {
        "tongue": built.tongue,
        "bees": [list(hand) for hand in built.bees],
        "drops": list(built.drops),
        "seat": built.seat,
        "pips": built.pips or None,
        "face": built.face,
        "turn": built.turn,
        "notes": dict(built.notes),
    }
