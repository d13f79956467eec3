"""Building a position from its parts."""

from collections.abc import Iterable, Sequence

from simlib.core.checks import brief, listed, whole
from simlib.crocodile_hop.engine import NOBODY, NOWHERE, State
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import CELLS, COLUMNS, ROWS, Rules, Suit


def position(
    *,
    pads: Iterable[Sequence[int]],
    frogs: Sequence[Sequence[int] | None],
    face_up: Sequence[Sequence[int] | None],
    face_down: Sequence[int],
    resting: int | None = None,
    rules: Rules | None = None,
    suits: Sequence[Sequence[int | str]] | None = None,
) -> Position:
    """A position from its parts, refused if it cannot occur under `rules`.

    `resting` is the frog that hopped last. `suits` gives each row's suits, and changes only their names.
    """
    rules = Rules() if rules is None else rules
    if not isinstance(rules, Rules):
        raise ValueError(f"rules must be Crocodile Hop's Rules, not {brief(rules)}")
    pad_cells = _cells("pads", listed("pads", pads, ordered=False))
    if NOWHERE in pad_cells:
        raise ValueError("pads must hold cells, not None")
    frog_cells = _cells("frogs", listed("frogs", frogs, 4), pad_cells)
    tiles = _cells("face_up", listed("face_up", face_up, 2), pad_cells)
    down = [whole("face_down", n, 0, rules.pile_size - 1) for n in listed("face_down", face_down, 2)]
    if any(tile == NOWHERE and count for tile, count in zip(tiles, down, strict=True)):
        raise ValueError(f"face_down is {down}, but a pile with no face-up tile has none face down")
    hopper = NOBODY if resting is None else _suit("resting", resting)

    mask, packed = sum(1 << cell for cell in pad_cells), int.from_bytes(bytes(frog_cells), "little")
    state = State(mask, packed, (tiles[0], tiles[1]), (down[0], down[1]), hopper)
    built = Position(rules, state, _packed_suits([range(4)] * ROWS if suits is None else suits))
    _check_history(built, hopper)
    return built


def _check_history(built: Position, hopper: int) -> None:
    played, pads = built.turn - 1, len(built.pads)
    expected = CELLS - 1 - built.rules.thrill_seeker - played
    if pads != expected:
        raise ValueError(
            f"pads has {pads} cells, but with {built.turns_left} turns left these rules leave {expected}"
        )
    lost = built.frogs.count(None)
    if lost > 2 * played:
        raise ValueError(f"frogs has {lost} lost after {played} turns, but a turn costs two at the most")
    if played == 0 and hopper != NOBODY:
        raise ValueError(f"resting is {hopper}, but no frog has hopped before the first turn")


def _cells(field: str, given: tuple[object, ...], pads: list[int] | None = None) -> list[int]:
    cells: list[int] = []
    for each in given:
        cell = NOWHERE
        if each is not None:
            row, column = listed(f"a cell of {field}", each, 2)
            cell = whole(f"a row of {field}", row, 0, ROWS - 1) * COLUMNS
            cell += whole(f"a column of {field}", column, 0, COLUMNS - 1)
            if cell in cells:
                raise ValueError(f"{field} has {divmod(cell, COLUMNS)} twice")
            if pads is not None and cell not in pads:
                raise ValueError(f"{field} has {divmod(cell, COLUMNS)}, where there is no pad")
        cells.append(cell)
    return cells


def _suit(field: str, suit: object) -> int:
    if isinstance(suit, str) and suit.upper() in Suit.__members__:
        return int(Suit[suit.upper()])
    return whole(field, suit, 0, 3)


def _packed_suits(rows: object) -> int:
    flat: list[int] = []
    for row in listed("suits", rows, ROWS):
        flat += [_suit("a suit of suits", suit) for suit in listed("a row of suits", row, COLUMNS)]
        if len(set(flat[-COLUMNS:])) != COLUMNS:
            raise ValueError(f"a row of suits must hold each suit once, not {brief(row)}")
    return sum(suit << 2 * cell for cell, suit in enumerate(flat))
