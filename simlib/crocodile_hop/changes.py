"""The changes that a typed rule may make to a position, and the moves that it may add. Each is checked."""

from collections.abc import Sequence

from simlib.core.game.positions import Frame, changed
from simlib.core.inputs.checks import ORDINALS, brief, listed, whole
from simlib.crocodile_hop import frames
from simlib.crocodile_hop.cells import CELL_AT, cell_number, cell_numbers, suit_number
from simlib.crocodile_hop.engine import NOBODY, NOWHERE, compiled_rules
from simlib.crocodile_hop.frames import (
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
    deal_of,
)
from simlib.crocodile_hop.moves import FROG_AT, Move
from simlib.crocodile_hop.rules import MAX_BONUS, MAX_PILE, Rules


def applied(
    rules: Rules,
    frame: Frame,
    frogs: object,
    resting: object,
    piles: object,
    bonus: object,
    ends: bool = False,
) -> Frame:
    """The frame with each part that is not None, or for `resting` not `...`. Refused if it cannot occur."""
    new = list(frame)
    if frogs is not None:
        cells = cell_numbers("frogs", listed("frogs", frogs, 4), frame[SUITS], frame[PADS])
        new[FROGS] = int.from_bytes(bytes(cells), "little")
    if resting is not ...:
        new[RESTING] = NOBODY if resting is None else suit_number("resting", resting)
    if (frogs is not None or resting is not ...) and frame[PHASE] != TO_BITE:  # Else the bite will tell.
        new[RESTING] = frames.resting(compiled_rules(rules), tuple(new))
    if piles is not None:
        _stack(new, piles)
    if bonus is not None:
        new[BONUS] = whole("bonus", bonus, -MAX_BONUS, MAX_BONUS)
    new[ENDED] |= ends
    return tuple(new)


def pile_of(frame: Sequence[int], pile: int) -> list[int]:
    """From the top down, with NOWHERE for a tile that nobody has seen."""
    known = [frame[KNOWN + pile] >> 5 * depth & 31 for depth in reversed(range(frame[FACE_DOWN + pile]))]
    top = [] if frame[FACE_UP + pile] == NOWHERE else [frame[FACE_UP + pile]]
    return top + [tile - 1 if tile else NOWHERE for tile in known]


def _stack(frame: list[int], given: object) -> None:
    """A tile that has been seen and is left out is out of the game, though its pad stays."""
    piles = [listed("each of piles", pile) for pile in listed("piles", given, 2)]
    if (longest := max(map(len, piles))) > MAX_PILE:
        raise ValueError(f"a pile holds at most {MAX_PILE} tiles, not {longest}")
    tiles = cell_numbers("piles", [*piles[0], *piles[1]], frame[SUITS], frame[PADS])
    frame[UNSEEN] &= ~sum(1 << tile for tile in tiles if tile != NOWHERE)
    if (hidden := tiles.count(NOWHERE)) > frame[UNSEEN].bit_count():
        raise ValueError(f"piles has {hidden} unseen tiles, and only {frame[UNSEEN].bit_count()} are left")
    for pile, own in enumerate((tiles[: len(piles[0])], tiles[len(piles[0]) :])):
        frame[FACE_UP + pile] = own.pop(0) if own and own[0] != NOWHERE else NOWHERE
        frame[FACE_DOWN + pile] = len(own)
        frame[KNOWN + pile] = sum(
            tile + 1 << 5 * depth for depth, tile in enumerate(reversed(own)) if tile != NOWHERE
        )


def dealt_anew(frame: Frame) -> Frame:
    """For a game that starts here, whose seed then shuffles the unseen tiles."""
    return (*frame[:DEAL], deal_of(frame[UNSEEN], pile_of(frame, 0).count(NOWHERE)))


def in_place_of(frame: Frame, usual: Frame, is_set_up: bool) -> Frame:
    """The frame that a hook returned, at the usual one's point in the game."""
    same_pond = frame[PADS] == usual[PADS] and frame[SUITS] == usual[SUITS]
    if is_set_up and not (
        same_pond and (frame[DEAL] == usual[DEAL] or frame[FACE_UP:RESTING] == usual[FACE_UP:RESTING])
    ):
        return changed(dealt_anew(frame), {PHASE: usual[PHASE]})
    if not same_pond:
        raise ValueError("a position with other pads or tiles: make it from turn.after")
    if frame[TURN:SUITS] == usual[TURN:SUITS] and frame[DEAL] == usual[DEAL]:
        return frame
    kept = {part: usual[part] for part in (TURN, PHASE, DEAL)}
    return changed(frame, kept | {UNSEEN: frame[UNSEEN] & usual[UNSEEN]})


def checked_move(frame: Frame, given: object) -> Move:
    """A move that a rule adds, of any distance."""
    if not isinstance(given, tuple) or len(given) != 3:
        raise ValueError(f"{brief(given)}, which is no Move(pile, frog, landing)")
    try:
        return _possible(frame, *given)
    except ValueError as error:
        raise ValueError(f"{brief(given)}, but {error}") from None


def _possible(frame: Frame, pile: object, frog: object, landing: object) -> Move:
    if frame[FACE_UP + (number := whole("pile", pile, 0, 1))] == NOWHERE:
        raise ValueError(f"the {ORDINALS[number]} pile is empty")
    if frog is None:
        if landing is not None:
            raise ValueError("a move with a landing needs a frog")
        return Move(number, None, None)
    cells, hopper = frame[FROGS].to_bytes(4, "little"), suit_number("frog", frog)
    if cells[hopper] == NOWHERE:
        raise ValueError(f"the {FROG_AT[hopper]} frog is lost")
    cell = NOWHERE if landing is None else cell_number("landing", landing, frame[SUITS])
    if cell != NOWHERE and not frame[PADS] >> cell & 1:
        raise ValueError(f"there is no pad at {CELL_AT[cell]}: a landing in the water is None")
    if cell not in (NOWHERE, cells[hopper]) and cell in cells:
        raise ValueError(f"the pad at {CELL_AT[cell]} is taken")
    return Move(number, FROG_AT[hopper], CELL_AT[cell])
