"""Summ herum's rules card and the pages of its kit."""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import ceil
from typing import NamedTuple

from simlib.core.inputs.checks import ORDINALS, plural
from simlib.printing.card import Card, Line, make_card
from simlib.printing.dice import die_table
from simlib.printing.document import Block, Paper, Words, heading, page, paragraph, table
from simlib.printing.house_rules import HouseNeeds, draw_mark, house_pages
from simlib.printing.parts import CUT_LINE, card_page, drawing, icon, playtest_sheet, ruler, tokens_to_cut_out
from simlib.study.phrases import join_words
from simlib.summ_herum import Board, Rules
from simlib.summ_herum.boards.board import COLOUR_NAMES, FACES, RECONSTRUCTION
from simlib.summ_herum.drawing import pieces
from simlib.summ_herum.drawing.empty_board import draw_colour_names, draw_one_way_arrows, draw_track
from simlib.summ_herum.drawing.geometry import SQUARE, TO_EDGE, Geometry
from simlib.summ_herum.moves import Place, describe_place
from simlib.svg import INK, Content, at, circle, path, text

# These two are in millimetres.
_OVERLAP = 8  # Each sheet of the board repeats so much of its neighbours.
_CAPTIONS_HEIGHT = 19  # A sheet's caption and its ruler take so much.

_MOST_DROP_TOKENS = 22
_SYMBOL_SHAPES = {"yellow": "triangle", "pink": "heart", "blue": "box"}


def rules_card(rules: Rules) -> Card:
    credit = (
        "Summ herum is published by HABA. These rules are in our own words. "
        f"{RECONSTRUCTION}, and this one is called {rules.board.name}."
    )
    return make_card(rules, credit, _set_up_lines(rules), _turn_lines(rules), _end_lines(rules))


def kit_pages(rules: Rules, paper: Paper, rules_file: str | None = None) -> list[Block]:
    needs = HouseNeeds(rules)
    return [
        card_page(rules_card(rules)),
        page(heading("The board's signs, and the dice", 1), _legend(rules.board), *_die_tables(rules.board)),
        page(heading("Pieces to cut out", 1), *_pieces_to_cut_out(rules, needs)),
        *house_pages(rules, needs, describe_place),
        *_board_pages(rules, paper, needs.fixed_marks),
        playtest_sheet(rules, rules_file, _sheet_instructions(needs), paper),
    ]


# The rules card


def _set_up_lines(rules: Rules) -> list[Line]:
    if rules.tongue_start is None:
        tongue_start = "a pink symbol, picked at random"
    else:
        tongue_start = f"square {rules.tongue_start}"
    lines = [
        Line(
            "You need two ordinary dice that you can tell apart: one for the bees and one for the frog. The"
            " next page says what their faces stand for.",
            is_for_paper=True,
        ),
        _dice_line(rules.board),
        _players_line(rules),
        Line(f"Put {plural(rules.bees, 'bee')} of your colour on your hive.", ("bees",)),
        Line(f"Lay the tongue beside {tongue_start}. It always points at one square.", ("tongue_start",)),
    ]
    if rules.head_start:
        gifts = [
            f"the {ORDINALS[seat]} player {plural(drops, 'drop')}"
            for seat, drops in enumerate(rules.head_start)
            if drops
        ]
        words = f"As a head start, give {' and '.join(gifts) or 'nobody a drop'}."
        lines.append(Line(words, ("head_start",)))
    return lines


def _dice_line(board: Board) -> Line:
    bee_die = _describe_die([str(pips) for pips in sorted(board.pips)])
    frog_die = _describe_die(sorted(board.frog_die, key=FACES.index))
    return Line(f"The bees' die {bee_die}. The frog's die {frog_die}.", ("board",))


def _describe_die(faces: list[str]) -> str:
    counts = Counter(faces)
    if len(counts) == 1:
        return f"always shows {faces[0]}"
    if len(set(counts.values())) == 1:
        *others, last = counts
        return f"shows {', '.join(others)} or {last}, each as often"
    return "shows " + join_words(f"{face} on {plural(count, 'face')}" for face, count in counts.items())


def _players_line(rules: Rules) -> Line:
    def colours(players: int) -> str:
        seating = rules if players == rules.players else Rules(players=players)
        return ", ".join(COLOUR_NAMES[colour] for colour in seating.seat_colours)

    fields = ("players", "colours", "head_start")
    if rules.changes().keys() & set(fields):
        words = f"It is for {rules.players} players, who take turns in this order: {colours(rules.players)}."
    else:
        words = (
            f"It is for 2 to 4 players. Four take turns in the order {colours(4)}. Three play {colours(3)},"
            f" and two {colours(2)}."
        )
    return Line(words, fields)


def _turn_lines(rules: Rules) -> list[Line]:
    lines = [_order_line(rules), _flight_line(rules)]
    if rules.catch_up:
        steps = plural(rules.catch_up, "step")
        words = f"If another player has more drops than you, add {steps} to your roll."
        lines.append(Line(words, ("catch_up",)))
    lines += [
        Line(
            "It may fly over bees. If it would end on one, it flies a step further, as often as it must. It"
            " may never step on the tongue's square. If no bee of yours can fly, you pass, but the frog still"
            " moves."
        ),
        Line(
            "A bee that gets to its blossom's path with a step left flies in. Take a drop, and put the bee"
            " back on its hive."
        ),
        _hideout_line(rules.board),
        Line(
            "On black the frog sleeps. On a colour his tongue sweeps clockwise to the next symbol of that"
            " colour. If it meets a bee that is not safe, on the way or there, it stops and captures that"
            " bee."
        ),
        _captured_bee_line(rules),
    ]
    return lines


def _order_line(rules: Rules) -> Line:
    if rules.experienced:
        words = "Roll both dice. Then choose whether your bee or the frog moves first. Both must move."
    else:
        words = "Roll the bees' die and fly a bee. Then roll the frog's die and move the tongue."
    return Line(words, ("experienced",))


def _flight_line(rules: Rules) -> Line:
    direction = "clockwise" if rules.one_way else "either way round, with no turning back"
    words = (
        f"One of your bees flies as many steps as you rolled, {direction}. From the hive, its first step is"
        " along the path to the ring."
    )
    return Line(words, ("one_way",))


def _hideout_line(board: Board) -> Line:
    if not board.pockets:
        return Line("A hideout is a square on which a bee is safe.")
    words = (
        "A bee in a pocket is safe. It may enter an empty pocket from the square beside it, with the last"
        " step of its roll, unless it has just left it. It leaves as from a hive."
    )
    return Line(words, ("board",))


def _captured_bee_line(rules: Rules) -> Line:
    if rules.captured_to == "hideout":
        words = (
            "A captured bee goes to the nearest empty hideout that is further from its blossom, but no"
            " further than its hive is. Of two, take the anticlockwise one. With none, it goes back to its"
            " hive."
        )
    else:
        words = "A captured bee goes back to its hive."
    return Line(words, ("captured_to",))


def _end_lines(rules: Rules) -> list[Line]:
    exception = ", unless a house rule says otherwise" if rules.house else ""
    win = f"The first player to have {plural(rules.drops, 'drop')} wins at once{exception}."
    lines = [Line(win, ("drops",))]
    if "turn_limit" in rules.changes():
        limit = f"After {plural(rules.turn_limit, 'turn')} in all, the game ends with no winner."
        lines.append(Line(limit, ("turn_limit",)))
    return lines


# The legend, the dice, the pieces and the playtest sheet


def _legend(board: Board) -> Block:
    def row(sign: Content, radius: float, meaning: str) -> list[Words]:
        return [icon(sign, radius, meaning, width=10), meaning]

    rows = [
        row(pieces.hive(0, ""), 38, "A hive, where bees start. Its colour is written on it."),
        row(pieces.blossom(0, ""), 38, "A blossom. A path joins each hive and blossom to the ring."),
    ]
    if board.hideouts:
        hideout = "A pocket, which is a hideout beside its square." if board.pockets else "A hideout."
        rows.append(row(pieces.hideout(), 29, f"{hideout} The frog cannot capture a bee there."))
    for face, squares in board.symbols._asdict().items():
        if squares:
            meaning = (
                f"A {face} symbol, the {_SYMBOL_SHAPES[face]}. It belongs to the square that it touches."
            )
            rows.append(row(pieces.symbol(face), 14, meaning))
    return table([], rows, widths=[0, 1])


def _die_tables(board: Board) -> list[Block]:
    return [
        *die_table("The bees' die", sorted(board.pips), _describe_pips),
        *die_table("The frog's die", sorted(board.frog_die, key=FACES.index), _describe_frog_face),
    ]


def _describe_pips(pips: int) -> Words:
    return f"Fly {plural(pips, 'step')}"


def _describe_frog_face(face: str) -> Words:
    action = "he sleeps" if face == "black" else f"the tongue sweeps to the next {_SYMBOL_SHAPES[face]}"
    return [icon(pieces.symbol(face), 11, face, width=4), f" {face.capitalize()}: {action}"]


def _pieces_to_cut_out(rules: Rules, needs: HouseNeeds) -> Iterator[Block]:
    scale = _scale_of(rules.board)
    yield paragraph("Stick them on card. Any pawns up to 16 mm wide will do for bees, and beads for drops.")

    yield heading("The tongue")
    yield paragraph("Lay it inside the ring, with its tip at the square that it is on.")
    tongue = [path("M8,14 H232 V66 H8Z", **CUT_LINE), at((26, 40), pieces.tongue(180, 16), turn=90)]
    yield drawing(tongue, (0, 0, 480, 80), scale, "The tongue")

    yield heading("Bees")
    bees = []
    for colour, colour_name in enumerate(COLOUR_NAMES):
        bee = [at((0, -6), pieces.bee(colour, ""), scale=0.55), text(0, 12, colour_name, 8)]
        bees += [bee] * rules.bees
    yield tokens_to_cut_out(bees, scale, "Bees")

    yield heading("Drops")
    # Without typed rules the most are held when one player wins, and all the others are one drop short.
    drop_count = max(rules.players * (rules.drops - 1) + 1, needs.most_drops)
    if drop_count > _MOST_DROP_TOKENS:
        yield paragraph("This game needs many, so keep count on paper.")
    else:
        drop = path("M0,-16 C16,4 11,15 0,15 S-16,4 0,-16Z", "#f7c600", stroke=INK, stroke_width=1.5)
        yield tokens_to_cut_out([drop] * drop_count, scale, "Drops")


def _sheet_instructions(needs: HouseNeeds) -> dict[str, str]:
    """Return the playtest sheet's headings, and what to write under each."""
    winner = 'A number, with 1 for whoever started, or the colour. If you stopped early, write "gave up".'
    if needs.can_share_win:
        winner += ' For a shared win write "1 and 3" or "all".'
    if needs.can_all_lose:
        winner += ' If all lose, write "nobody".'
    return {
        "players": "How many played.",
        "winner": winner,
        "turns": "Of all players together. A stroke for each turn will do.",
        "minutes": "From the first roll to the last, without the explaining.",
        "captures": "Bees that the frog caught.",
    }


# The board


class _Division(NamedTuple):
    """How the board is divided among sheets, across or down. Lengths are in the picture's units."""

    starts: list[float]  # Each sheet begins at one of these.
    sheet_length: float


def _scale_of(board: Board) -> float:
    """Return the millimetres to a unit at which a 16 mm pawn fits a square, or a pocket, which is smaller."""
    return (10.2 if board.pockets else 9.3) / SQUARE


def _board_pages(rules: Rules, paper: Paper, marks: Mapping[Place, str]) -> Iterator[Block]:
    """Yield the board, on as few sheets as hold it."""
    geometry = Geometry.at_full_size(rules.board)
    scale = _scale_of(rules.board)
    size = 2 * (geometry.ring + TO_EDGE)
    overlap = _OVERLAP / scale
    across = _divide(size, paper.width / scale, overlap)
    down = _divide(size, (paper.height - _CAPTIONS_HEIGHT) / scale, overlap)

    board = [
        _draw_board(rules, geometry, marks),
        [at((left + overlap / 2, 0), _draw_seam(size)) for left in across.starts[1:]],
        [at((0, top + overlap / 2), _draw_seam(size), turn=90) for top in down.starts[1:]],
    ]
    for row, top in enumerate(down.starts, 1):
        for column, left in enumerate(across.starts, 1):
            caption = f"Board: row {row} of {len(down.starts)}, column {column} of {len(across.starts)}."
            view_box = (left, top, across.sheet_length, down.sheet_length)
            part = drawing(board, view_box, scale, caption)
            yield page(paragraph(caption, _how_to_join(row, column)), part, ruler())


def _divide(size: float, longest_sheet: float, overlap: float) -> _Division:
    """Divide one side of the board, which is centred on 0, evenly among the fewest overlapping sheets."""
    count = ceil((size - overlap) / (longest_sheet - overlap))
    starts = [(size - overlap) * i / count - size / 2 for i in range(count)]
    return _Division(starts, (size - overlap) / count + overlap)


def _draw_board(rules: Rules, geometry: Geometry, marks: Mapping[Place, str]) -> Content:
    tags = [at(geometry.point(place, 0), at((0, 15), draw_mark(label, 48))) for place, label in marks.items()]
    return [
        circle(0, 0, geometry.ring, "none", stroke="#a8cf7c", stroke_width=10),
        draw_track(geometry, [(colour, "") for colour in range(len(COLOUR_NAMES))]),
        draw_colour_names(geometry),
        draw_one_way_arrows() if rules.one_way else None,
        pieces.frog(True),
        tags,
    ]


def _draw_seam(length: float) -> Content:
    """Draw an upright line to cut along, with ticks by which to line up two sheets."""
    half_length = int(length / 2)
    ticks = " ".join(f"M-10,{y} h20" for y in range(-half_length + 20, half_length, 130))
    return [path(f"M0,{-length / 2} v{length}", **CUT_LINE), path(ticks, stroke=INK)]


def _how_to_join(row: int, column: int) -> str:
    """Return how to join a sheet to those on its left and above it. The first sheet has neither."""
    edges = []
    if column > 1:
        edges.append("left")
    if row > 1:
        edges.append("top")
    if not edges:
        return ""
    where = " and ".join(edges)
    return f" Cut along the dashes at the {where}, and lay it over its neighbour so that the ticks meet."
