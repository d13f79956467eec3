"""Building a position from the parts that a user gives, and taking one apart for a file."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from simlib.core.game.positions import Packed, with_fields
from simlib.core.inputs.checks import check_bool, check_int, check_list, short_repr
from simlib.crocodile_hop.changes import apply_changes, parse_pads, with_new_deal
from simlib.crocodile_hop.engine import NOBODY, NOWHERE, POND
from simlib.crocodile_hop.moves import Cell, CellLike, pack_suits, parse_cells
from simlib.crocodile_hop.packed import (
    BITE,
    BUILT,
    FACE_UP,
    FIELDS,
    PADS,
    PHASE,
    RESTING,
    SUITS,
    TO_HOP,
    TURN,
    UNSEEN,
)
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
    saved: Iterable[int | str] | None = None,
    turn: int | None = None,
) -> Position:
    """Build a position from its parts, or refuse it if it cannot occur under `rules`.

    A pad is (row, column), or a name such as "3 of moons". `suits` gives each row's suits, and so where those
    names lie: by default every row is in suit order. `resting` is the frog that hopped last.

    Under a typed rule, `piles` may stand for `face_up` and `face_down`, and `unseen` may leave out tiles.
    A game from here first calls the rule's `before_move`, unless the position is `prepared` already. Once a
    rule has changed the pads, they no longer say which turn it is, so give `turn`. A tile then needs no pad.
    """
    rules = Rules() if rules is None else rules
    if not isinstance(rules, Rules):
        raise ValueError(f"rules must be Crocodile Hop's Rules, not {short_repr(rules)}")
    packed_suits = pack_suits([range(4)] * ROWS if suits is None else suits)
    pad_mask = parse_pads(pads, packed_suits)
    if not rules.house and (saved is not None or turn is not None):
        raise ValueError("saved and turn are only for a position under a typed rule")
    possible_tiles = pad_mask if turn is None else POND
    if piles is None:
        piles = _piles_from_tops(rules, face_up, face_down, packed_suits, possible_tiles)
    elif face_up is not None or face_down is not None or not rules.house:
        raise ValueError("give face_up and face_down, or else, under a typed rule, piles")
    unseen_mask = pad_mask if unseen is None else _parse_unseen(rules, unseen, packed_suits, possible_tiles)
    needs_before_move = rules.house.hooks.before_move and not check_bool("prepared", prepared)

    pond = _empty_pond(rules, pad_mask, packed_suits, unseen_mask, BUILT if needs_before_move else TO_HOP)
    if turn is not None:
        seen_tiles = _mask_of_seen_tiles(piles, packed_suits)  # Setting the piles takes them out again.
        pond = with_fields(pond, {TURN: check_int("turn", turn, 1, CELLS), UNSEEN: unseen_mask | seen_tiles})
    _check_number_of_pads(rules, pond, piles)
    frogs = check_list("frogs", frogs, 4)
    packed = with_new_deal(apply_changes(rules, pond, frogs, resting, piles, bonus, saved=saved))
    all_notes = rules.house.first_notes(1).with_changes({} if notes is None else notes)
    new_position = Position(rules, packed, all_notes)
    _check_frogs_fit_turn(new_position, resting)
    return new_position


def _parse_unseen(rules: Rules, unseen: object, suits: int, pads: int) -> int:
    """Return the mask of the unseen tiles."""
    if not rules.house:
        raise ValueError("only a typed rule can put a tile out of the game, so leave out unseen")
    cells = parse_cells("unseen", check_list("unseen", unseen, ordered=False), suits, pads)
    return sum(1 << cell for cell in cells)


def _mask_of_seen_tiles(piles: object, suits: int) -> int:
    tiles = [tile for pile in check_list("piles", piles, 2) for tile in check_list("each of piles", pile)]
    return sum(1 << cell for cell in parse_cells("piles", tiles, suits) if cell != NOWHERE)


def _piles_from_tops(
    rules: Rules, face_up: object, face_down: object, suits: int, pads: int
) -> list[list[Any]]:
    """Return both piles from the top down, with None for each face-down tile."""
    tops = check_list("face_up", face_up, 2)
    parse_cells("face_up", tops, suits, pads)  # This call lets an error name `face_up`, and not `piles`.
    max_height = MAX_PILE if rules.house else rules.pile_size
    counts = [
        check_int("face_down", count, 0, max_height - 1) for count in check_list("face_down", face_down, 2)
    ]

    piles: list[list[Any]] = []
    for top, count in zip(tops, counts, strict=True):
        if top is None and count:
            raise ValueError(f"face_down is {counts}, but a pile with no face-up tile has none face down")
        piles.append([] if top is None else [top] + [None] * count)
    return piles


def _empty_pond(rules: Rules, pads: int, suits: int, unseen: int, phase: int) -> Packed:
    """Return a packed position that has its pads, but whose frogs and piles are still to be set."""
    packed = [0] * FIELDS
    packed[PADS] = pads
    packed[SUITS] = suits
    packed[UNSEEN] = unseen
    packed[FACE_UP] = packed[FACE_UP + 1] = packed[BITE] = NOWHERE
    packed[RESTING] = NOBODY
    packed[TURN] = _usual_turn(rules, pads.bit_count())
    packed[PHASE] = phase
    return tuple(packed)


def _usual_turn(rules: Rules, pads: int) -> int:
    """Return the turn in which so many pads are left, if each turn eats one."""
    return CELLS - rules.pads_out - pads + 1


def _check_number_of_pads(rules: Rules, pond: Packed, piles: object) -> None:
    """Refuse a number of pads that does not match the piles' heights.

    A typed rule may change those heights, so under one refuse only more pads than a game starts with.
    """
    pads = pond[PADS].bit_count()
    turns_left = sum(len(check_list("each of piles", pile)) for pile in check_list("piles", piles, 2))
    expected = rules.lasting_pads + turns_left
    if pond[TURN] < 1 or (not rules.house and pads != expected):
        raise ValueError(
            f"pads has {pads} cells, but with {turns_left} turns left these rules leave {expected}"
        )


def _check_frogs_fit_turn(position: Position, resting: object) -> None:
    """Refuse lost or resting frogs that the turns so far cannot account for."""
    if position.rules.house:  # A typed rule may move the frogs in any way.
        return
    turns_played = position.turn - 1
    lost = position.frogs.count(None)
    if lost > 2 * turns_played:
        raise ValueError(
            f"frogs has {lost} lost after {turns_played} turns, but a turn costs two at the most"
        )
    if turns_played == 0 and resting is not None:
        raise ValueError(f"resting is {resting}, but no frog has hopped before the first turn")


def parts_of(position: Position) -> dict[str, Any]:
    """Return the arguments that build this position again, in the types that JSON holds."""
    parts: dict[str, Any] = {"pads": _cells_for_json(position.pads), "frogs": _cells_for_json(position.frogs)}
    if _has_ordinary_piles(position):
        parts["face_up"] = _cells_for_json(position.face_up)
        parts["face_down"] = list(position.face_down)
    else:
        parts["piles"] = [_cells_for_json(pile) for pile in position.piles]
        parts["unseen"] = _cells_for_json(position.unseen)
    parts["resting"] = None if position.resting is None else str(position.resting)
    parts["suits"] = [[str(suit) for suit in row] for row in position.suits]
    parts["notes"] = position.notes.for_json()
    if position.bonus:
        parts["bonus"] = position.bonus
    if position.saved:
        parts["saved"] = [str(frog) for frog in position.saved]
    tiles = {tile for pile in position.piles for tile in pile if tile} | set(position.unseen)
    if position.turn != _usual_turn(position.rules, len(position.pads)) or not tiles <= set(position.pads):
        parts["turn"] = position.turn
    if position.rules.house.hooks.before_move and not position.needs_before_move:
        parts["prepared"] = True
    return parts


def _has_ordinary_piles(position: Position) -> bool:
    """Return whether each pile shows its top tile, and every other pad's tile is unseen."""
    are_others_unseen = set(position.unseen) == set(position.pads) - set(position.face_up)
    return are_others_unseen and all(pile[0] for pile in position.piles if pile)


def _cells_for_json(cells: Iterable[Cell | None]) -> list[list[int] | None]:
    return [None if cell is None else list(cell) for cell in cells]
