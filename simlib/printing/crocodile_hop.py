"""Crocodile Hop's rules card and the pages of its kit."""

from collections.abc import Callable, Mapping
from itertools import product

from simlib.core.inputs.checks import ORDINALS
from simlib.crocodile_hop import Rules, Suit
from simlib.crocodile_hop.drawing import pieces
from simlib.crocodile_hop.moves import Cell
from simlib.crocodile_hop.players.card import CARD, HOW_TO_READ
from simlib.crocodile_hop.rules import CELLS, COLUMNS, POINTS, RANKS, ROWS
from simlib.printing.card import Card, Line, make_card
from simlib.printing.document import Block, Paper, Words, heading, item_list, page, paragraph, strong
from simlib.printing.house_rules import BONUS, HouseNeeds, draw_mark, house_pages
from simlib.printing.parts import CUT_LINE, card_page, drawing, playtest_sheet, ruler
from simlib.svg import INK, Content, at, box, circle, text

_CELL_SIZE = 90  # It is in a picture's units.
_SCALE = 0.38  # There are so many millimetres to a unit.


def rules_card(rules: Rules) -> Card:
    credit = "Crocodile Hop is a solitaire for the piecepack by Tim Schutz. These rules are in our own words."
    return make_card(rules, credit, _set_up_lines(rules), _turn_lines(rules), _end_lines(rules))


def kit_pages(rules: Rules, paper: Paper, rules_file: str | None = None) -> list[Block]:
    needs = HouseNeeds(rules)
    return [
        card_page(rules_card(rules)),
        _how_to_win_page(rules),
        page(heading("The pond", 1), _pond(rules, needs.fixed_marks), ruler()),
        _pads_and_frogs_page(),
        _tiles_page(),
        *house_pages(rules, needs, _describe_cell),
        playtest_sheet(rules, rules_file, _sheet_instructions(needs), paper),
    ]


# The rules card


def _set_up_lines(rules: Rules) -> list[Line]:
    return [
        Line(
            "There is a lily pad and a tile for each suit and rank. The suits are suns, moons, crowns and"
            " arms, and the ranks are ace (A), 2, 3, 4, 5 and null (N)."
        ),
        Line("Lay the pads on the pond, each rank in its own row, with the suits in any order by chance."),
        Line(
            f"Shuffle the tiles face down. Make two piles of {rules.pile_size}, and turn up the top tile of"
            " each.",
            ("pile_size",),
        ),
        _spare_tiles_line(rules),
        Line(
            "For each frog roll an ordinary die for a row, and put it on the pad of its suit there. If that"
            " pad is gone, roll again."
        ),
    ]


def _spare_tiles_line(rules: Rules) -> Line:
    spare_tiles = CELLS - 2 * rules.pile_size
    if rules.pads_out == 0:
        words = f"The other {spare_tiles} tiles stay secret."
    else:
        pads = "one, and take its pad" if rules.pads_out == 1 else f"{rules.pads_out}, and take their pads"
        words = f"Of the other {spare_tiles} tiles show {pads} out of the pond. The rest stay secret."
    if rules.pads_out == ROWS:
        words += " If that would take every pad of one suit, show another tile in place of the last."
    return Line(words, ("thrill_seeker", "pads_removed", "pile_size"))


def _turn_lines(rules: Rules) -> list[Line]:
    return [
        Line("Pick one of the face-up tiles. It must be one with which you can hop, if there is one."),
        _hop_line(rules),
        _edge_line(rules),
        _resting_line(rules),
        _doomed_pad_line(rules),
        _water_line(rules),
        Line(
            "Then the crocodile eats the pad that matches the tile, with any frog on it. Put the tile away,"
            " and turn up the next of its pile."
        ),
    ]


def _hop_line(rules: Rules) -> Line:
    directions = "its row, its column or a diagonal" if rules.diagonals else "its row or its column"
    words = (
        f"Hop one frog along {directions}, exactly as far as the tile's rank. An ace is 1, and a null is your"
        " choice of 1 to 5. It hops over anything, and lands on a pad with no other frog."
    )
    return Line(words, ("diagonals",))


def _edge_line(rules: Rules) -> Line:
    if rules.wrap:
        lap = "may even lap the pond and end on its own pad" if rules.lap else "may not end on its own pad"
        words = f"The pond wraps round: a frog that leaves by one edge comes in at the other. It {lap}."
    else:
        words = "No hop may cross the edge of the pond."
    return Line(words, ("wrap", "lap"))


def _resting_line(rules: Rules) -> Line:
    if rules.frogs_rest:
        exception = ", unless it is the only one left" if rules.lone_frog_hops else ""
        words = f"The frog that hopped in the last turn is resting and cannot hop{exception}."
    else:
        words = "Any frog may hop, even the one that hopped last."
    return Line(words, ("frogs_rest", "lone_frog_hops"))


def _doomed_pad_line(rules: Rules) -> Line:
    if rules.doomed_pad_is_water:
        words = "The pad that matches the tile counts as water for this hop."
    else:
        words = "The pad that matches the tile may be landed on, but the frog is then eaten."
    return Line(words, ("doomed_pad_is_water",))


def _water_line(rules: Rules) -> Line:
    if rules.water_per_tile:
        condition = "the tile that you picked gets no frog to a pad"
    else:
        condition = "neither tile gets any frog to a pad"
    words = (
        f"A frog hops into the water, and is lost, only if {condition}. If no frog can hop at all, play"
        " either tile with no hop. No frog rests after that."
    )
    return Line(words, ("water_per_tile",))


def _end_lines(rules: Rules) -> list[Line]:
    suits = sorted(Suit, key=lambda suit: -POINTS[suit])
    points = ", ".join(f"{suit} {POINTS[suit]}" for suit in suits)
    scoring = f"When all {2 * rules.pile_size} tiles are played, add up the frogs that are left: {points}."
    if rules.house:
        scoring += " Add any bonus points that a house rule gives."

    win = rules.points_to_win
    verdicts = (
        f"{win} or more is a win, and with all four frogs a perfect game. {win - 1} is neither won nor lost"
    )
    if win > 2 or rules.house:
        verdicts += f", {win - 2} is a loss, and less is a disaster"
    return [Line(scoring, ("pile_size",)), Line(f"{verdicts}.", ("points_to_win",))]


# The other pages


def _how_to_win_page(rules: Rules) -> Block:
    caveat = ""
    if rules.changes():
        caveat = " It was worked out for the standard game, and may help less under these rules."
    tips: list[Words] = [[strong(tip.title, ". "), tip.words, " ", tip.why] for tip in CARD]
    return page(heading("How to win", 1), paragraph(HOW_TO_READ, caveat), item_list(tips, numbered=True))


def _pond(rules: Rules, marks: Mapping[Cell, str]) -> Block:
    width = COLUMNS * _CELL_SIZE
    height = ROWS * _CELL_SIZE
    water = box(0, 0, _CELL_SIZE, _CELL_SIZE, 0, "#e3f3fa", stroke="#1d6683")
    place_for_pad = circle(0, 0, 38, "none", stroke="#9cc9dc")
    cells = [
        at(_centre(row, column), water, place_for_pad) for row, column in product(range(ROWS), range(COLUMNS))
    ]

    row_labels = []
    for row, rank in enumerate(RANKS):
        _, y = _centre(row, 0)
        row_labels += [text(-42, y, rank, 17), text(width + 42, y, f"roll {row + 1}", 13)]

    dots = {"stroke_dasharray": "2 9"} if rules.wrap else {}  # Frogs may cross a dotted bank.
    bank = box(width / 2, height / 2, width + 10, height + 10, 8, "none", stroke=INK, stroke_width=4, **dots)
    tags = [at(_centre(row, column), draw_mark(label, 80)) for (row, column), label in marks.items()]
    return drawing([cells, row_labels, bank, tags], (-64, -10, width + 130, height + 20), _SCALE, "The pond")


def _pads_and_frogs_page() -> Block:
    def draw_pad(suit: Suit, rank: int) -> Content:
        return [circle(0, 0, 42, "none", **CUT_LINE), pieces.pad(suit, rank)]

    def draw_frog(suit: Suit) -> Content:
        return [circle(0, 0, 30, "white", **CUT_LINE), at((0, 0), pieces.frog(suit), scale=0.78)]

    frogs = [at(_centre(row=suit, column=COLUMNS), draw_frog(suit)) for suit in Suit]
    return page(
        heading("Lily pads and frogs to cut out", 1),
        paragraph("Sit a frog on the edge of its pad, so that the suit shows."),
        _grid_of_pieces(draw_pad, "Pads and frogs", extra_column=frogs),
    )


def _tiles_page() -> Block:
    def draw_tile(suit: Suit, rank: int) -> Content:
        outline = box(0, 0, _CELL_SIZE, _CELL_SIZE, 0, "none", **CUT_LINE)
        return [outline, at((0, 0), pieces.tile(suit, rank), scale=0.88)]

    return page(
        heading("Tiles to cut out", 1),
        paragraph("Stick them on card, so that they do not show through."),
        _grid_of_pieces(draw_tile, "Tiles"),
    )


def _grid_of_pieces(
    draw_piece: Callable[[Suit, int], Content], alt: str, extra_column: Content = None
) -> Block:
    """Return a picture with a row for each rank and a column for each suit."""
    suit_labels = []
    for suit in Suit:
        x, _ = _centre(0, suit)
        suit_labels.append(text(x, -14, str(suit), 14))
    grid = [at(_centre(rank, suit), draw_piece(suit, rank)) for rank, suit in product(range(ROWS), Suit)]
    view_box = (-2, -26, (COLUMNS + 1) * _CELL_SIZE + 4, ROWS * _CELL_SIZE + 28)
    return drawing([suit_labels, grid, extra_column], view_box, _SCALE, alt)


def _centre(row: float, column: float) -> tuple[float, float]:
    """Return the x and y of a cell's centre."""
    return (column + 0.5) * _CELL_SIZE, (row + 0.5) * _CELL_SIZE


def _describe_cell(cell: Cell) -> str:
    row, column = cell
    return f"the {ORDINALS[column]} pad of the {RANKS[row]} row"


def _sheet_instructions(needs: HouseNeeds) -> dict[str, str]:
    """Return the playtest sheet's headings, and what to write under each."""
    points = "with the bonus" if BONUS in needs.note_values else "from 0 to 10"
    return {
        "minutes": "From the first hop to the last, without setting up.",
        "score": f'The points of the frogs that are left, {points}. If you stopped early, write "gave up".',
    }
