"""Building a position from its parts."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from simlib.core.inputs.checks import brief, flag, listed, whole
from simlib.crocodile_hop.changes import apply_changes, with_new_deal
from simlib.crocodile_hop.engine import NOBODY, NOWHERE
from simlib.crocodile_hop.moves import Cell, CellLike, pack_suits, parse_cells
from simlib.crocodile_hop.packed import BUILT, TO_HOP, TURN
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import CELLS, MAX_PILE, ROWS, Rules


def position(
    *,
    pads: Iterable[CellLike],
    frogs: Sequence[CellLike | None],
    face_up: Sequence[CellLike | None] | None = None,
    face_down: Sequence[int] | None = None,
    resting: int | str | None = None,
    rules: Rules | None = None,
    suits: Sequence[Sequence[int | str]] | None = None,
    notes: Mapping[str, Any] | None = None,
    bonus: int = 0,
    piles: Sequence[Sequence[CellLike | None]] | None = None,
    unseen: Iterable[CellLike] | None = None,
    prepared: bool = False,
) -> Position:
    """A position from its parts, refused if it cannot occur under `rules`.

    A pad is (row, column), or a name such as "3 of moons". `suits` gives each row's suits, and so where those
    names lie: by default every row is in suit order. `resting` is the frog that hopped last.

    Under a typed rule, `piles` may stand for `face_up` and `face_down`, and `unseen` may leave out tiles.
    A game from here first calls the rule's `before_move`, unless the position is `prepared` already.
    """
    rules = Rules() if rules is None else rules
    if not isinstance(rules, Rules):
        raise ValueError(f"rules must be Crocodile Hop's Rules, not {brief(rules)}")
    layout = pack_suits([range(4)] * ROWS if suits is None else suits)
    pad_cells = parse_cells("pads", listed("pads", pads, ordered=False), layout)
    if NOWHERE in pad_cells:
        raise ValueError("pads must hold cells, not None")
    mask = sum(1 << cell for cell in pad_cells)
    if piles is None:
        piles = _piles(rules, face_up, face_down, layout, mask)
    elif face_up is not None or face_down is not None or not rules.house:
        raise ValueError("give face_up and face_down, or else, under a typed rule, piles")
    hidden = mask
    if unseen is not None and rules.house:
        hidden = sum(
            1 << cell for cell in parse_cells("unseen", listed("unseen", unseen, ordered=False), layout, mask)
        )
    elif unseen is not None:
        raise ValueError("only a typed rule can put a tile out of the game, so leave out unseen")

    turn = CELLS - rules.pads_out - len(pad_cells) + 1  # Each turn eats a pad.
    phase = BUILT if rules.house.hooks.before_move and not flag("prepared", prepared) else TO_HOP
    empty = (mask, 0, NOWHERE, NOWHERE, 0, 0, NOBODY, 0, 0, hidden, turn, phase, layout, 0, 0, 0)
    _check_turn(rules, len(pad_cells), empty[TURN], piles)
    frame = with_new_deal(apply_changes(rules, empty, listed("frogs", frogs, 4), resting, piles, bonus))
    built = Position(rules, frame, rules.house.first_notes(1).changed({} if notes is None else notes))
    _check_history(built, resting)
    return built


def _piles(rules: Rules, face_up: object, face_down: object, suits: int, pads: int) -> list[list[Any]]:
    tops = listed("face_up", face_up, 2)
    parse_cells("face_up", tops, suits, pads)
    most = (MAX_PILE if rules.house else rules.pile_size) - 1
    down = [whole("face_down", n, 0, most) for n in listed("face_down", face_down, 2)]
    if any(top is None and count for top, count in zip(tops, down, strict=True)):
        raise ValueError(f"face_down is {down}, but a pile with no face-up tile has none face down")
    return [[] if top is None else [top, *[None] * count] for top, count in zip(tops, down, strict=True)]


def _check_turn(rules: Rules, pads: int, turn: int, piles: object) -> None:
    """A typed rule may change the piles' heights."""
    left = sum(len(listed("each of piles", pile)) for pile in listed("piles", piles, 2))
    if turn < 1 or (not rules.house and pads != rules.lasting_pads + left):
        raise ValueError(
            f"pads has {pads} cells, but with {left} turns left these rules leave {rules.lasting_pads + left}"
        )


def _check_history(built: Position, resting: object) -> None:
    played = built.turn - 1
    if built.rules.house:  # A typed rule may move the frogs in any way.
        return
    lost = built.frogs.count(None)
    if lost > 2 * played:
        raise ValueError(f"frogs has {lost} lost after {played} turns, but a turn costs two at the most")
    if played == 0 and resting is not None:
        raise ValueError(f"resting is {resting}, but no frog has hopped before the first turn")


def parts_of(built: Position) -> dict[str, Any]:
    """What `position` takes, as JSON holds it."""

    def plain(cells: Iterable[Cell | None]) -> list[list[int] | None]:
        return [cell and list(cell) for cell in cells]

    parts: dict[str, Any] = {"pads": plain(built.pads), "frogs": plain(built.frogs)}
    if set(built.unseen) == set(built.pads) - set(built.face_up) and all(
        pile[0] for pile in built.piles if pile
    ):
        parts |= {"face_up": plain(built.face_up), "face_down": list(built.face_down)}
    else:
        parts |= {"piles": [plain(pile) for pile in built.piles], "unseen": plain(built.unseen)}
    parts |= {
        "resting": None if built.resting is None else str(built.resting),
        "suits": [[str(suit) for suit in row] for row in built.suits],
        "notes": built.notes.for_json(),
    }
    if built.bonus:
        parts["bonus"] = built.bonus
    if built.rules.house.hooks.before_move and not built.needs_before_move:
        parts["prepared"] = True
    return parts
