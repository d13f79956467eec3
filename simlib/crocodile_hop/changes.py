"""The changes that a typed rule may make to a position, and the moves that it may add. Each is checked."""

from collections.abc import Sequence

from simlib.core.game.positions import Packed, with_fields
from simlib.core.inputs.checks import ORDINALS, check_int, check_list, short_repr
from simlib.crocodile_hop.engine import NOBODY, NOWHERE, compiled_rules
from simlib.crocodile_hop.moves import CELL_AT, FROG_AT, Cell, Move, parse_cell, parse_cells, parse_suit
from simlib.crocodile_hop.packed import (
    BITE,
    BONUS,
    DEAL,
    ENDED,
    FACE_DOWN,
    FACE_UP,
    FROGS,
    KNOWN,
    PADS,
    PHASE,
    RESTING,
    SAVED,
    SUITS,
    TO_BITE,
    TURN,
    UNSEEN,
    pack_deal,
    resting_frog,
)
from simlib.crocodile_hop.rules import CELLS, MAX_BONUS, MAX_PILE, Rules, Suit


def apply_changes(
    rules: Rules,
    old: Packed,
    frogs: object = None,
    resting: object = ...,
    piles: object = None,
    bonus: object = None,
    ends_game: bool = False,
    pads: object = None,
    saved: object = None,
    bite: object = ...,
) -> Packed:
    """Set each part that is not None or, for `resting` and `bite`, not `...`. Refuse what cannot occur."""
    new = list(old)
    if pads is not None:
        new[PADS] = parse_pads(pads, old[SUITS])
    has_new_frogs = frogs is not None or saved is not None
    if frogs is not None:
        cells = parse_cells("frogs", check_list("frogs", frogs, 4), old[SUITS], new[PADS])
        new[FROGS] = int.from_bytes(bytes(cells), "little")
        if old[SAVED]:  # A saved frog that is put on a pad is back in the pond.
            new[SAVED] &= int.from_bytes(bytes(cell == NOWHERE for cell in cells), "little")
    if saved is not None:
        _set_saved(new, saved)
    if pads is not None:
        _check_frogs_have_pads(new)
        if not new[PADS] >> new[BITE] & 1:
            new[BITE] = NOWHERE
    if bite is not ...:
        new[BITE] = _parse_bite(new, bite)
    if resting is not ...:
        new[RESTING] = NOBODY if resting is None else parse_suit("resting", resting)
    # In the middle of a turn, who rests is settled after the bite.
    if (has_new_frogs or resting is not ...) and old[PHASE] != TO_BITE:
        new[RESTING] = resting_frog(compiled_rules(rules), tuple(new))
    if piles is not None:
        _set_piles(new, piles)
    if bonus is not None:
        new[BONUS] = check_int("bonus", bonus, -MAX_BONUS, MAX_BONUS)
    new[ENDED] |= ends_game
    return tuple(new)


def parse_pads(pads: object, suits: int) -> int:
    """Return the mask of the pads that a user gives."""
    cells = parse_cells("pads", check_list("pads", pads, ordered=False), suits)
    if NOWHERE in cells:
        raise ValueError("pads must hold cells, not None")
    return sum(1 << cell for cell in cells)


def _set_saved(packed: list[int], given: object) -> None:
    """Take these frogs out of the pond alive. One that was saved before, and is left out now, is lost."""
    cells = bytearray(packed[FROGS].to_bytes(4, "little"))
    packed[SAVED] = 0
    for entry in check_list("saved", given, ordered=False):
        frog = parse_suit("each of saved", entry)
        cells[frog] = NOWHERE
        packed[SAVED] |= 1 << 8 * frog
    packed[FROGS] = int.from_bytes(cells, "little")


def _check_frogs_have_pads(packed: Sequence[int]) -> None:
    for frog, cell in enumerate(packed[FROGS].to_bytes(4, "little")):
        if cell != NOWHERE and not packed[PADS] >> cell & 1:
            raise ValueError(
                f"pads lacks {CELL_AT[cell]}, where the {FROG_AT[frog]} frog sits: "
                "give frogs too, or use bite"
            )


def _parse_bite(packed: Sequence[int], given: object) -> int:
    if packed[PHASE] != TO_BITE:
        raise ValueError("bite can be changed only in after_move, between the hop and the bite")
    if given is None:
        return NOWHERE
    (cell,) = parse_cells("bite", [given], packed[SUITS], packed[PADS])
    return cell


def unpack_pile(packed: Sequence[int], pile: int) -> list[int]:
    """Return a pile's tiles from the top down, with NOWHERE for a tile that nobody has seen."""
    known = [packed[KNOWN + pile] >> 5 * depth & 31 for depth in reversed(range(packed[FACE_DOWN + pile]))]
    top = [] if packed[FACE_UP + pile] == NOWHERE else [packed[FACE_UP + pile]]
    return top + [tile - 1 if tile else NOWHERE for tile in known]


def _set_piles(packed: list[int], given: object) -> None:
    """Replace both piles. A seen tile that is left out is out of the game, though its pad stays."""
    piles = [check_list("each of piles", pile) for pile in check_list("piles", given, 2)]
    longest = max(map(len, piles))
    if longest > MAX_PILE:
        raise ValueError(f"a pile holds at most {MAX_PILE} tiles, not {longest}")
    _check_length(packed[TURN], len(piles[0]) + len(piles[1]))
    # A tile that is still in play stays so when its pad has gone.
    in_piles = sum(1 << tile for pile in range(2) for tile in unpack_pile(packed, pile) if tile != NOWHERE)
    tiles = parse_cells(
        "piles", [*piles[0], *piles[1]], packed[SUITS], packed[PADS] | packed[UNSEEN] | in_piles
    )
    packed[UNSEEN] &= ~sum(1 << tile for tile in tiles if tile != NOWHERE)
    wanted = tiles.count(NOWHERE)
    left = packed[UNSEEN].bit_count()
    if wanted > left:
        raise ValueError(f"piles has {wanted} unseen tiles, and only {left} are left")

    first_height = len(piles[0])
    for pile, pile_tiles in enumerate((tiles[:first_height], tiles[first_height:])):
        is_top_known = pile_tiles and pile_tiles[0] != NOWHERE
        packed[FACE_UP + pile] = pile_tiles.pop(0) if is_top_known else NOWHERE
        packed[FACE_DOWN + pile] = len(pile_tiles)
        packed[KNOWN + pile] = sum(
            (tile + 1) << 5 * depth for depth, tile in enumerate(reversed(pile_tiles)) if tile != NOWHERE
        )


def _check_length(turn: int, tiles_left: int) -> None:
    """Refuse more turns than there are tiles. With pads that last, a rule could make a game endless."""
    if turn - 1 + tiles_left > CELLS:
        raise ValueError(f"piles with which the game would last over {CELLS} turns, one for each tile")


def with_new_deal(packed: Packed) -> Packed:
    """Return a position for a game that starts there, whose seed then shuffles the unseen tiles."""
    in_first_pile = unpack_pile(packed, 0).count(NOWHERE)
    return (*packed[:DEAL], pack_deal(packed[UNSEEN], in_first_pile))


def move_to_time_of(returned: Packed, given: Packed, is_set_up: bool) -> Packed:
    """Move a position that a hook returned to the turn, phase and deal of the one that it was given.

    Only `set_up` may return another pond or other piles, and those are then dealt anew. Pads may differ
    wherever they were changed with `replace`, which leaves the time and the deal as they are.
    """
    has_same_suits = returned[SUITS] == given[SUITS]
    is_same_deal = returned[DEAL] == given[DEAL]
    is_same_time = returned[TURN] == given[TURN] and returned[PHASE] == given[PHASE]
    if has_same_suits and is_same_deal and is_same_time:
        return returned

    is_same_pond = has_same_suits and returned[PADS] == given[PADS]
    if is_set_up:
        has_same_piles = is_same_deal or returned[FACE_UP:RESTING] == given[FACE_UP:RESTING]
        if not (is_same_pond and has_same_piles):
            return with_fields(with_new_deal(returned), {PHASE: given[PHASE]})
    if not is_same_pond:
        raise ValueError("a position with other pads or tiles: make it from turn.after")
    _check_length(given[TURN], len(unpack_pile(returned, 0) + unpack_pile(returned, 1)))
    time = {field: given[field] for field in (TURN, PHASE, BITE, DEAL)}
    return with_fields(returned, time | {UNSEEN: returned[UNSEEN] & given[UNSEEN]})


def check_added_move(packed: Packed, given: object) -> Move:
    """Return a move that a rule adds, which may be of any distance, or refuse it."""
    if not isinstance(given, tuple) or len(given) != 3:
        raise ValueError(f"{short_repr(given)}, which is no Move(pile, frog, landing)")
    try:
        return _parse_move(packed, *given)
    except ValueError as error:
        raise ValueError(f"{short_repr(given)}, but {error}") from None


def _parse_move(packed: Packed, given_pile: object, given_frog: object, landing: object) -> Move:
    """Check that the pile has a tile, that the frog is in the pond, and that its landing is free."""
    pile = check_int("pile", given_pile, 0, 1)
    if packed[FACE_UP + pile] == NOWHERE:
        raise ValueError(f"the {ORDINALS[pile]} pile is empty")
    return Move(pile, *parse_hop(packed, given_frog, landing))


def parse_hop(packed: Packed, given_frog: object, landing: object) -> tuple[Suit | None, Cell | None]:
    """Return a move's frog and landing, or refuse them."""
    if given_frog is None:
        if landing is not None:
            raise ValueError("a move with a landing needs a frog")
        return None, None

    frog = parse_suit("frog", given_frog)
    frog_cells = packed[FROGS].to_bytes(4, "little")
    if frog_cells[frog] == NOWHERE:
        fate = "has left the pond" if packed[SAVED] >> 8 * frog & 1 else "is lost"
        raise ValueError(f"the {FROG_AT[frog]} frog {fate}")
    cell = NOWHERE if landing is None else parse_cell("landing", landing, packed[SUITS])
    if cell != NOWHERE and not packed[PADS] >> cell & 1:
        raise ValueError(f"there is no pad at {CELL_AT[cell]}: a landing in the water is None")
    if cell not in (NOWHERE, frog_cells[frog]) and cell in frog_cells:
        raise ValueError(f"the pad at {CELL_AT[cell]} is taken")
    return FROG_AT[frog], CELL_AT[cell]
