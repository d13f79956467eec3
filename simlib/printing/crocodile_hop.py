"""Crocodile Hop's kit."""

from collections.abc import Callable, Mapping
from itertools import product

from simlib.core.inputs.checks import ORDINALS
from simlib.crocodile_hop import Rules, Suit
from simlib.crocodile_hop.drawing import pieces
from simlib.crocodile_hop.moves import Cell
from simlib.crocodile_hop.players.card import CARD, HOW_TO_READ
from simlib.crocodile_hop.rules import CELLS, COLUMNS, POINTS, RANKS, ROWS
from simlib.printing.card import Card, Line, make_card
from simlib.printing.document import Block, Paper, heading, listing, page, paragraph, strong
from simlib.printing.house_needs import BONUS, Needs
from simlib.printing.house_page import house_page, mark
from simlib.printing.parts import CUT, card_page, drawing, playtest_sheet, ruler
from simlib.svg import INK, Content, at, box, circle, text

_STEP, _SCALE = 90, 0.38  # A cell of the pond in units, and millimetres to a unit.


def card(rules: Rules) -> Card:
    credit = "Crocodile Hop is a solitaire for the piecepack by Tim Schutz. These rules are in our own words."
    return make_card(rules, credit, _set_up(rules), _turn(rules), _end(rules))


def kit(rules: Rules, paper: Paper, rules_file: str | None = None) -> list[Block]:
    needs = Needs(rules)
    has_bonus = BONUS in needs.notes
    score = f"The points of the frogs that are left, {'with the bonus' if has_bonus else 'from 0 to 10'}."
    columns = {
        "minutes": "From the first hop to the last, without setting up.",
        "score": f'{score} If you stopped early, write "gave up".',
    }
    return [
        card_page(card(rules)),
        _how_to_win(rules),
        page(heading("The pond", 1), _pond(rules, needs.marks), ruler()),
        page(
            heading("Lily pads and frogs to cut out", 1),
            paragraph("Sit a frog on the edge of its pad, so that the suit shows."),
            _pads_and_frogs(),
        ),
        page(
            heading("Tiles to cut out", 1),
            paragraph("Stick them on card, so that they do not show through."),
            _one_of_each(
                lambda suit, rank: [
                    box(0, 0, _STEP, _STEP, 0, "none", **CUT),
                    at((0, 0), pieces.tile(suit, rank), scale=0.88),
                ],
                "Tiles",
            ),
        ),
        *house_page(rules, needs, _place),
        playtest_sheet(rules, rules_file, columns, paper),
    ]


def _place(cell: Cell) -> str:
    return f"the {ORDINALS[cell[1]]} pad of the {RANKS[cell[0]]} row"


def _set_up(rules: Rules) -> list[Line]:
    spare, shown = CELLS - 2 * rules.pile_size, rules.pads_out
    if shown == 0:
        taken = f"The other {spare} tiles stay secret."
    else:
        pads = "one, and take its pad" if shown == 1 else f"{shown}, and take their pads"
        taken = f"Of the other {spare} tiles show {pads} out of the pond. The rest stay secret."
    if shown == ROWS:
        taken += " If that would take every pad of one suit, show another tile in place of the last."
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
        Line(taken, ("thrill_seeker", "pads_removed", "pile_size")),
        Line(
            "For each frog roll an ordinary die for a row, and put it on the pad of its suit there. If that"
            " pad is gone, roll again."
        ),
    ]


def _turn(rules: Rules) -> list[Line]:
    ways = "along its row, its column or a diagonal" if rules.diagonals else "along its row or its column"
    if not rules.wrap:
        edges = "No hop may cross the edge of the pond."
    else:
        lap = "may even lap the pond and end on its own pad" if rules.lap else "may not end on its own pad"
        edges = f"The pond wraps round: a frog that leaves by one edge comes in at the other. It {lap}."
    rest = "Any frog may hop, even the one that hopped last."
    if rules.frogs_rest:
        alone = ", unless it is the only one left" if rules.lone_frog_hops else ""
        rest = f"The frog that hopped in the last turn is resting and cannot hop{alone}."
    doomed = (
        "counts as water for this hop"
        if rules.doomed_pad_is_water
        else "may be landed on, but the frog is then eaten"
    )
    when = "the tile that you picked gets no frog" if rules.water_per_tile else "neither tile gets any frog"
    return [
        Line("Pick one of the face-up tiles. It must be one with which you can hop, if there is one."),
        Line(
            f"Hop one frog {ways}, exactly as far as the tile's rank. An ace is 1, and a null is your choice"
            " of 1 to 5. It hops over anything, and lands on a pad with no other frog.",
            ("diagonals",),
        ),
        Line(edges, ("wrap", "lap")),
        Line(rest, ("frogs_rest", "lone_frog_hops")),
        Line(f"The pad that matches the tile {doomed}.", ("doomed_pad_is_water",)),
        Line(
            f"A frog hops into the water, and is lost, only if {when} to a pad. If no frog can hop at all,"
            " play either tile with no hop. No frog rests after that.",
            ("water_per_tile",),
        ),
        Line(
            "Then the crocodile eats the pad that matches the tile, with any frog on it. Put the tile away,"
            " and turn up the next of its pile."
        ),
    ]


def _end(rules: Rules) -> list[Line]:
    points = ", ".join(f"{suit} {POINTS[suit]}" for suit in sorted(Suit, key=lambda suit: -POINTS[suit]))
    bonus = " Add any bonus points that a house rule gives." if rules.house else ""
    win = rules.points_to_win
    verdicts = (
        f"{win} or more is a win, and with all four frogs a perfect game. {win - 1} is neither won nor lost"
    )
    if win > 2 or rules.house:
        verdicts += f", {win - 2} is a loss, and less is a disaster"
    return [
        Line(
            f"When all {2 * rules.pile_size} tiles are played, add up the frogs that are left: {points}."
            + bonus,
            ("pile_size",),
        ),
        Line(f"{verdicts}.", ("points_to_win",)),
    ]


def _how_to_win(rules: Rules) -> Block:
    caveat = (
        " It was worked out for the standard game, and may help less under these rules."
        if rules.changes()
        else ""
    )
    return page(
        heading("How to win", 1),
        paragraph(HOW_TO_READ, caveat),
        listing(([strong(rule.title, ". "), rule.words, " ", rule.why] for rule in CARD), numbered=True),
    )


def _pond(rules: Rules, marks: Mapping[Cell, str]) -> Block:
    width, height = COLUMNS * _STEP, ROWS * _STEP
    cells = [
        at(
            _middle(row, column),
            box(0, 0, _STEP, _STEP, 0, "#e3f3fa", stroke="#1d6683"),
            circle(0, 0, 38, "none", stroke="#9cc9dc"),
        )
        for row, column in product(range(ROWS), range(COLUMNS))
    ]
    labels = [
        [text(-42, _middle(row, 0)[1], rank, 17), text(width + 42, _middle(row, 0)[1], f"roll {row + 1}", 13)]
        for row, rank in enumerate(RANKS)
    ]
    edge = {"stroke_dasharray": "2 9"} if rules.wrap else {}
    bank = box(width / 2, height / 2, width + 10, height + 10, 8, "none", stroke=INK, stroke_width=4, **edge)
    tags = [at(_middle(row, column), mark(label, 80)) for (row, column), label in marks.items()]
    return drawing([cells, labels, bank, tags], (-64, -10, width + 130, height + 20), _SCALE, "The pond")


def _middle(row: float, column: float) -> tuple[float, float]:
    return (column + 0.5) * _STEP, (row + 0.5) * _STEP


def _one_of_each(piece: Callable[[Suit, int], Content], alt: str, beside: Content = None) -> Block:
    grid = [at(_middle(rank, suit), piece(suit, rank)) for rank, suit in product(range(ROWS), Suit)]
    suits = [text(_middle(0, suit)[0], -14, str(suit), 14) for suit in Suit]
    return drawing(
        [suits, grid, beside], (-2, -26, (COLUMNS + 1) * _STEP + 4, ROWS * _STEP + 28), _SCALE, alt
    )


def _pads_and_frogs() -> Block:
    frogs = [
        at(
            _middle(suit, COLUMNS),
            circle(0, 0, 30, "white", **CUT),
            at((0, 0), pieces.frog(suit), scale=0.78),
        )
        for suit in Suit
    ]
    return _one_of_each(
        lambda suit, rank: [circle(0, 0, 42, "none", **CUT), pieces.pad(suit, rank)], "Pads and frogs", frogs
    )
