"""Summ herum's kit."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product
from math import ceil

from simlib.core.inputs.checks import ORDINALS, plural
from simlib.printing.card import Card, Line, make_card
from simlib.printing.dice import reading
from simlib.printing.document import Block, Paper, Words, heading, page, paragraph, table
from simlib.printing.house_needs import Needs
from simlib.printing.house_page import house_page, mark
from simlib.printing.parts import CUT, card_page, cut_out, die_table, drawing, icon, playtest_sheet, ruler
from simlib.study.phrases import listing
from simlib.summ_herum import Board, Rules
from simlib.summ_herum.boards.board import COLOUR_NAMES, FACES, RECONSTRUCTION
from simlib.summ_herum.drawing import pieces
from simlib.summ_herum.drawing.geometry import SQUARE, TO_EDGE, Geometry
from simlib.summ_herum.drawing.picture import arrows, colour_names, track
from simlib.summ_herum.moves import Place, describe_place
from simlib.svg import INK, Content, at, circle, path, text

_OVERLAP, _CAPTIONS = 8, 19  # Millimetres.
_MOST_DROPS = 22
_SHAPES = {"yellow": "triangle", "pink": "heart", "blue": "box"}
_COLUMNS = {
    "players": "How many played.",
    "winner": 'A number, with 1 for whoever started, or the colour. If you stopped early, write "gave up".',
    "turns": "Of all players together. A stroke for each turn will do.",
    "minutes": "From the first roll to the last, without the explaining.",
    "captures": "Bees that the frog caught.",
}


def scale_of(board: Board) -> float:
    """Millimetres to a unit. A 16 mm pawn then fits a square, and a pocket, which is smaller."""
    return (10.2 if board.pockets else 9.3) / SQUARE


def card(rules: Rules) -> Card:
    credit = (
        "Summ herum is published by HABA. These rules are in our own words. "
        f"{RECONSTRUCTION}, and this one is called {rules.board.name}."
    )
    return make_card(rules, credit, _set_up(rules), _turn(rules), _end(rules))


def kit(rules: Rules, paper: Paper, rules_file: str | None = None) -> list[Block]:
    needs, columns = Needs(rules), dict(_COLUMNS)
    if needs.shares_wins:
        columns["winner"] += ' For a shared win write "1 and 3" or "all".'
    if needs.all_lose:
        columns["winner"] += ' If all lose, write "nobody".'
    return [
        card_page(card(rules)),
        page(heading("The board's signs, and the dice", 1), _legend(rules.board), *_dice(rules.board)),
        page(heading("Pieces to cut out", 1), *_pieces(rules, needs)),
        *house_page(rules, needs, describe_place),
        *_sheets(rules, paper, needs.marks),
        playtest_sheet(rules, rules_file, columns, paper),
    ]


def _set_up(rules: Rules) -> list[Line]:
    def colours(players: int) -> str:
        seated = rules.seat_colours if players == rules.players else Rules(players=players).seat_colours
        return ", ".join(COLOUR_NAMES[colour] for colour in seated)

    if rules.changes().keys() & {"players", "colours", "head_start"}:
        who = f"It is for {rules.players} players, who take turns in this order: {colours(rules.players)}."
    else:
        who = (
            f"It is for 2 to 4 players. Four take turns in the order {colours(4)}. Three play {colours(3)},"
            f" and two {colours(2)}."
        )
    start = (
        "a pink symbol, picked at random" if rules.tongue_start is None else f"square {rules.tongue_start}"
    )
    lines = [
        Line(
            "You need two ordinary dice that you can tell apart: one for the bees and one for the frog. The"
            " next page says what their faces stand for.",
            is_for_paper=True,
        ),
        Line(_dice_in_words(rules.board), ("board",)),
        Line(who, ("players", "colours", "head_start")),
        Line(f"Put {plural(rules.bees, 'bee')} of your colour on your hive.", ("bees",)),
        Line(f"Lay the tongue beside {start}. It always points at one square.", ("tongue_start",)),
    ]
    if rules.head_start:
        starts = [
            f"the {ORDINALS[seat]} player {plural(n, 'drop')}" for seat, n in enumerate(rules.head_start) if n
        ]
        lines.append(
            Line(f"As a head start, give {' and '.join(starts) or 'nobody a drop'}.", ("head_start",))
        )
    return lines


def _dice_in_words(board: Board) -> str:
    def describe(faces: list[str]) -> str:
        counts = Counter(faces)
        if len(counts) == 1:
            return f"always shows {faces[0]}"
        if len(set(counts.values())) == 1:
            *others, last = counts
            return f"shows {', '.join(others)} or {last}, each as often"
        return "shows " + listing(f"{face} on {plural(count, 'face')}" for face, count in counts.items())

    pips = [str(face) for face in sorted(board.pips)]
    colours = sorted(board.frog_die, key=FACES.index)
    return f"The bees' die {describe(pips)}. The frog's die {describe(colours)}."


def _turn(rules: Rules) -> list[Line]:
    if rules.experienced:
        order = "Roll both dice. Then choose whether your bee or the frog moves first. Both must move."
    else:
        order = "Roll the bees' die and fly a bee. Then roll the frog's die and move the tongue."
    way = "clockwise" if rules.one_way else "either way round, with no turning back"
    if rules.board.pockets:
        safe = (
            "A bee in a pocket is safe. It may enter an empty pocket from the square beside it, with the last"
            " step of its roll, unless it has just left it. It leaves as from a hive."
        )
    else:
        safe = "A hideout is a square on which a bee is safe."
    home = "goes back to its hive."
    if rules.captured_to == "hideout":
        home = (
            "goes to the nearest empty hideout that is further from its blossom, but no further than its hive"
            " is. Of two, take the anticlockwise one. With none, it goes back to its hive."
        )
    lines = [
        Line(order, ("experienced",)),
        Line(
            f"One of your bees flies as many steps as you rolled, {way}. From the hive, its first step is"
            " along the path to the ring.",
            ("one_way",),
        ),
        Line(
            "It may fly over bees. If it would end on one, it flies a step further, as often as it must. It"
            " may never step on the tongue's square. If no bee of yours can fly, you pass, but the frog still"
            " moves."
        ),
        Line(
            "A bee that gets to its blossom's path with a step left flies in. Take a drop, and put the bee"
            " back on its hive."
        ),
        Line(safe, ("board",) if rules.board.pockets else ()),
        Line(
            "On black the frog sleeps. On a colour his tongue sweeps clockwise to the next symbol of that"
            " colour. If it meets a bee that is not safe, on the way or there, it stops and captures that"
            " bee."
        ),
        Line(f"A captured bee {home}", ("captured_to",)),
    ]
    if rules.catch_up:
        extra = (
            f"If another player has more drops than you, add {plural(rules.catch_up, 'step')} to your roll."
        )
        lines.insert(2, Line(extra, ("catch_up",)))
    return lines


def _end(rules: Rules) -> list[Line]:
    unless = ", unless a house rule says otherwise" if rules.house else ""
    lines = [
        Line(f"The first player to have {plural(rules.drops, 'drop')} wins at once{unless}.", ("drops",))
    ]
    if "turn_limit" in rules.changes():
        lines.append(
            Line(
                f"After {plural(rules.turn_limit, 'turn')} in all, the game ends with no winner.",
                ("turn_limit",),
            )
        )
    return lines


def _legend(board: Board) -> Block:
    hideout = "A pocket, which is a hideout beside its square." if board.pockets else "A hideout."
    signs = [
        (pieces.hive(0, ""), 38, "A hive, where bees start. Its colour is written on it."),
        (pieces.blossom(0, ""), 38, "A blossom. A path joins each hive and blossom to the ring."),
    ]
    if board.hideouts:
        signs.append((pieces.hideout(), 29, f"{hideout} The frog cannot capture a bee there."))
    for face, squares in board.symbols._asdict().items():
        if squares:
            words = f"A {face} symbol, the {_SHAPES[face]}. It belongs to the square that it touches."
            signs.append((pieces.symbol(face), 14, words))
    return table([], [[icon(sign, radius, words, 10), words] for sign, radius, words in signs], [0, 1])


def _dice(board: Board) -> Iterator[Block]:
    def frog(face: str) -> Words:
        does = "he sleeps" if face == "black" else f"the tongue sweeps to the next {_SHAPES[face]}"
        return [icon(pieces.symbol(face), 11, face, 4), f" {face.capitalize()}: {does}"]

    yield from die_table(
        "The bees' die", reading(sorted(board.pips)), lambda pips: f"Fly {plural(pips, 'step')}"
    )
    yield from die_table("The frog's die", reading(sorted(board.frog_die, key=FACES.index)), frog)


def _pieces(rules: Rules, needs: Needs) -> Iterator[Block]:
    def row(tokens: list[Content], alt: str) -> Block:
        return cut_out(tokens, scale_of(rules.board), alt)

    def bee(colour: int) -> Content:
        return [at((0, -6), pieces.bee(colour, ""), scale=0.55), text(0, 12, COLOUR_NAMES[colour], 8)]

    yield paragraph("Stick them on card. Any pawns up to 16 mm wide will do for bees, and beads for drops.")
    yield heading("The tongue")
    yield paragraph("Lay it inside the ring, with its tip at the square that it is on.")
    tongue = [path("M8,14 H232 V66 H8Z", **CUT), at((26, 40), pieces.tongue(180, 16), turn=90)]
    yield drawing(tongue, (0, 0, 480, 80), scale_of(rules.board), "The tongue")
    yield heading("Bees")
    yield row([bee(colour) for colour in range(len(COLOUR_NAMES)) for _ in range(rules.bees)], "Bees")
    yield heading("Drops")
    if (drops := max(rules.players * (rules.drops - 1) + 1, needs.drops)) > _MOST_DROPS:
        yield paragraph("This game needs many, so keep count on paper.")
    else:
        drop = path("M0,-16 C16,4 11,15 0,15 S-16,4 0,-16Z", "#f7c600", stroke=INK, stroke_width=1.5)
        yield row([drop] * drops, "Drops")


def _sheets(rules: Rules, paper: Paper, marks: Mapping[Place, str]) -> Iterator[Block]:
    """The board, on as few sheets as hold it. Each repeats a strip of its neighbours."""
    layout, scale = Geometry.roomy(rules.board), scale_of(rules.board)
    size, strip = 2 * (layout.ring + TO_EDGE), _OVERLAP / scale
    rooms = (paper.width / scale, (paper.height - _CAPTIONS) / scale)
    across, down = (ceil((size - strip) / (room - strip)) for room in rooms)
    lefts, tops = ([(size - strip) * i / count - size / 2 for i in range(count)] for count in (across, down))
    board = [
        circle(0, 0, layout.ring, "none", stroke="#a8cf7c", stroke_width=10),
        track(layout, [(colour, "") for colour in range(len(COLOUR_NAMES))]),
        colour_names(layout),
        rules.one_way and arrows(),
        pieces.frog(True),
        [at(layout.point(place, 0), at((0, 15), mark(label, 48))) for place, label in marks.items()],
        [at((left + strip / 2, 0), _seam(size)) for left in lefts[1:]],
        [at((0, top + strip / 2), _seam(size), turn=90) for top in tops[1:]],
    ]
    for (row, top), (column, left) in product(enumerate(tops, 1), enumerate(lefts, 1)):
        where = f"Board: row {row} of {down}, column {column} of {across}."
        edges = " and ".join(edge for edge, number in (("left", column), ("top", row)) if number > 1)
        how = (
            edges
            and f" Cut along the dashes at the {edges}, and lay it over its neighbour so that the ticks meet."
        )
        part = (left, top, (size - strip) / across + strip, (size - strip) / down + strip)
        yield page(paragraph(where, how), drawing(board, part, scale, where), ruler())


def _seam(length: float) -> Content:
    ticks = " ".join(f"M-10,{y} h20" for y in range(-int(length / 2) + 20, int(length / 2), 130))
    return [path(f"M0,{-length / 2} v{length}", **CUT), path(ticks, stroke=INK)]
