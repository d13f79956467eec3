"""Building a position from its parts."""

from collections.abc import Iterable, Mapping, Sequence

from simlib.core.inputs.checks import brief, listed, whole
from simlib.core.rules.rules import Json
from simlib.crocodile_hop.cells import CellLike, cell_numbers, packed_suits, suit_number
from simlib.crocodile_hop.engine import NOBODY, NOWHERE, State
from simlib.crocodile_hop.positions import Position
from simlib.crocodile_hop.rules import CELLS, ROWS, Rules


def position(
    *,
    pads: Iterable[CellLike],
    frogs: Sequence[CellLike | None],
    face_up: Sequence[CellLike | None],
    face_down: Sequence[int],
    resting: int | str | None = None,
    rules: Rules | None = None,
    suits: Sequence[Sequence[int | str]] | None = None,
    notes: Mapping[str, float] | None = None,
) -> Position:
    """A position from its parts, refused if it cannot occur under `rules`.

    A pad is (row, column), or a name such as "3 of moons". `suits` gives each row's suits, and so where those
    names lie: by default every row is in suit order. `resting` is the frog that hopped last.
    """
    rules = Rules() if rules is None else rules
    if not isinstance(rules, Rules):
        raise ValueError(f"rules must be Crocodile Hop's Rules, not {brief(rules)}")
    layout = packed_suits([range(4)] * ROWS if suits is None else suits)
    pad_cells = cell_numbers("pads", listed("pads", pads, ordered=False), layout)
    if NOWHERE in pad_cells:
        raise ValueError("pads must hold cells, not None")
    frog_cells = cell_numbers("frogs", listed("frogs", frogs, 4), layout, pad_cells)
    tiles = cell_numbers("face_up", listed("face_up", face_up, 2), layout, pad_cells)
    down = [whole("face_down", n, 0, rules.pile_size - 1) for n in listed("face_down", face_down, 2)]
    if any(tile == NOWHERE and count for tile, count in zip(tiles, down, strict=True)):
        raise ValueError(f"face_down is {down}, but a pile with no face-up tile has none face down")
    hopper = NOBODY if resting is None else suit_number("resting", resting)

    mask, packed = sum(1 << cell for cell in pad_cells), int.from_bytes(bytes(frog_cells), "little")
    state = State(mask, packed, (tiles[0], tiles[1]), (down[0], down[1]), hopper)
    built = Position(rules, state, layout, rules.house.notes.changed({} if notes is None else notes))
    _check_history(built, hopper)
    return built


def _check_history(built: Position, hopper: int) -> None:
    played, pads = built.turn - 1, len(built.pads)
    expected = CELLS - built.rules.pads_out - played
    if pads != expected:
        raise ValueError(
            f"pads has {pads} cells, but with {built.turns_left} turns left these rules leave {expected}"
        )
    if built.rules.house:  # A typed rule may move the frogs in any way.
        return
    lost = built.frogs.count(None)
    if lost > 2 * played:
        raise ValueError(f"frogs has {lost} lost after {played} turns, but a turn costs two at the most")
    if played == 0 and hopper != NOBODY:
        raise ValueError(f"resting is {hopper}, but no frog has hopped before the first turn")


def parts_of(built: Position) -> dict[str, Json]:
    """What `position` takes, as JSON holds it."""
    cells = {"pads": built.pads, "frogs": built.frogs, "face_up": built.face_up}
    return {name: [cell and list(cell) for cell in each] for name, each in cells.items()} | {
        "face_down": list(built.face_down),
        "resting": None if built.resting is None else str(built.resting),
        "suits": [[str(suit) for suit in row] for row in built.suits],
        "notes": dict(built.notes),
    }
