"""The changes that a typed rule may make to a position, and the moves that it may add. Each is checked."""

from collections.abc import Sequence

from simlib.core.game.positions import Packed, with_fields
from simlib.core.inputs.checks import ORDINALS, check_int, check_list, short_repr
from simlib.crocodile_hop.engine import NOBODY, NOWHERE, compiled_rules
from simlib.crocodile_hop.moves import CELL_AT, FROG_AT, Move, parse_cell, parse_cells, parse_suit
from simlib.crocodile_hop.packed import (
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
    SUITS,
    TO_BITE,
    TURN,
    UNSEEN,
    pack_deal,
    resting_frog,
)
from simlib.crocodile_hop.rules import MAX_BONUS, MAX_PILE, Rules


def apply_changes(
    rules: Rules,
    old: Packed,
    frogs: object,
    resting: object,
    piles: object,
    bonus: object,
    ends_game: bool = False,
) -> Packed:
    """Set each part that is not None, and `resting` unless it is `...`. Refuse what cannot occur."""
    new = list(old)
    if frogs is not None:
        cells = parse_cells("frogs", check_list("frogs", frogs, 4), old[SUITS], old[PADS])
        new[FROGS] = int.from_bytes(bytes(cells), "little")
    if resting is not ...:
        new[RESTING] = NOBODY if resting is None else parse_suit("resting", resting)
    # In the middle of a turn, who rests is settled after the bite.
    if (frogs is not None or resting is not ...) and old[PHASE] != TO_BITE:
        new[RESTING] = resting_frog(compiled_rules(rules), tuple(new))
    if piles is not None:
        _set_piles(new, piles)
    if bonus is not None:
        new[BONUS] = check_int("bonus", bonus, -MAX_BONUS, MAX_BONUS)
    new[ENDED] |= ends_game
    return tuple(new)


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
    tiles = parse_cells("piles", [*piles[0], *piles[1]], packed[SUITS], packed[PADS])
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


def with_new_deal(packed: Packed) -> Packed:
    """Return a position for a game that starts there, whose seed then shuffles the unseen tiles."""
    in_first_pile = unpack_pile(packed, 0).count(NOWHERE)
    return (*packed[:DEAL], pack_deal(packed[UNSEEN], in_first_pile))


def move_to_time_of(returned: Packed, given: Packed, is_set_up: bool) -> Packed:
    """Move a position that a hook returned to the turn, phase and deal of the one that it was given.

    Only `set_up` may return another pond or other piles, and those are then dealt anew.
    """
    is_same_pond = returned[PADS] == given[PADS] and returned[SUITS] == given[SUITS]
    is_same_deal = returned[DEAL] == given[DEAL]
    if is_set_up:
        has_same_piles = is_same_deal or returned[FACE_UP:RESTING] == given[FACE_UP:RESTING]
        if not (is_same_pond and has_same_piles):
            return with_fields(with_new_deal(returned), {PHASE: given[PHASE]})
    if not is_same_pond:
        raise ValueError("a position with other pads or tiles: make it from turn.after")
    if is_same_deal and returned[TURN] == given[TURN] and returned[PHASE] == given[PHASE]:
        return returned
    time = {field: given[field] for field in (TURN, PHASE, DEAL)}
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
    if given_frog is None:
        if landing is not None:
            raise ValueError("a move with a landing needs a frog")
        return Move(pile, None, None)

    frog = parse_suit("frog", given_frog)
    frog_cells = packed[FROGS].to_bytes(4, "little")
    if frog_cells[frog] == NOWHERE:
        raise ValueError(f"the {FROG_AT[frog]} frog is lost")
    cell = NOWHERE if landing is None else parse_cell("landing", landing, packed[SUITS])
    if cell != NOWHERE and not packed[PADS] >> cell & 1:
        raise ValueError(f"there is no pad at {CELL_AT[cell]}: a landing in the water is None")
    if cell not in (NOWHERE, frog_cells[frog]) and cell in frog_cells:
        raise ValueError(f"the pad at {CELL_AT[cell]} is taken")
    return Move(pile, FROG_AT[frog], CELL_AT[cell])
