"""Whole games under some of tests/verb_rules.py, with each rule written into the plain ones.

They take the same arguments as those of `ideas`, and also count what a table's row should say.
"""

from collections import Counter
from dataclasses import replace

from tests.reference import crocodile_hop as hop
from tests.reference import summ_herum as race


def race_game(name, rules, tongue, dice, rolls, pick):
    """The tongue, the bees and the drops after each turn, and the counts."""
    seats, board = range(rules.players), rules.board
    bees, drops, way = [["hive"] * rules.bees for _ in seats], [0 for _ in seats], 1
    story, counts = [], Counter()

    def capture(place):
        victim = next(seat for seat in seats if place in bees[seat])
        bees[victim][bees[victim].index(place)] = race.captured_to(rules, bees, place)
        counts[f"captures_{victim}"] += 1

    for turn, (pips, face) in enumerate(dice, 1):
        seat = (turn - 1) % rules.players
        if name == "Beeline" and pick(turn, [False, True]):
            pips = 5
        move = pick(turn, race.moves(rules, bees, tongue, seat, pips, face))
        bees, tongue, drops = race.play(rules, bees, tongue, drops, seat, move, "black")
        bee = move[2]
        counts["passes"] += bee is None
        if name == "FlyAgain" and bee not in (None, "blossom") and pick(turn, [False, True]):
            pips = next(rolls)
            again = [each for each in race.moves(rules, bees, tongue, seat, pips, face) if each[1] == bee]
            if pips == 1:
                capture(bee)
            elif again:
                bees, tongue, drops = race.play(rules, bees, tongue, drops, seat, pick(turn, again), "black")

        has_won = drops[seat] == rules.drops
        if name == "TurnRound" and face == "black":
            way = -way
        counts["waking_rolls"] += face != "black" and not has_won
        while face != "black" and not has_won:
            tongue = (tongue + way) % board.squares
            if tongue not in board.hideouts and any(tongue in hand for hand in bees):
                capture(tongue)
                break
            if tongue in getattr(board.symbols, face):
                break
        story.append((tongue, [sorted(hand, key=str) for hand in bees], tuple(drops)))
        if has_won:
            break
    return story, counts


def hops(rules, pond, distances, wraps_down):
    """The legal moves, if a null tile allows these distances."""
    dry, wet = set(), set()
    piles = [pile for pile in (0, 1) if pond.face_up[pile]]
    for pile in piles:
        rank = pond.face_up[pile][0]
        for frog in hop.may_hop(rules, pond):
            start = pond.frogs[frog]
            for distance in distances if rank == 5 else [rank + 1]:
                for down, right in hop.STRAIGHT + hop.DIAGONAL:
                    row = start[0] + down * distance
                    cell = (row % 6, (start[1] + right * distance) % 4)
                    if (wraps_down or 0 <= row < 6) and (cell == start or cell not in pond.frogs):
                        (dry if cell in pond.pads else wet).add(
                            (pile, frog, cell if cell in pond.pads else None)
                        )
    return dry or wet or {(pile, None, None) for pile in piles}


def pond_game(name, rules, pond, suits, piles, pick):
    """The frogs, the pads and the score after each turn."""
    saved, eaten, distance, story = 0, set(), 0, []
    while any(pond.face_up):
        turn = len(story) + 1
        if name == "Regrow" and pond.frogs[2] and (pad := pick(turn, [False, *eaten])):
            pond = replace(pond, pads=pond.pads | {pad}, frogs=(*pond.frogs[:2], None, pond.frogs[3]))
        distances = [distance] if name == "Echo" and distance else range(1, 6)
        move = pile, frog, landing = pick(turn, hops(rules, pond, distances, name != "Cylinder"))
        tile = pond.face_up[pile]
        if frog is not None and tile[0] < 5:
            distance = tile[0] + 1
        elif frog is not None and not distance:
            distance = next(each for each in range(1, 6) if move in hops(rules, pond, [each], True))

        before = pond
        pond = hop.play(pond, move, piles[pile].pop(0) if piles[pile] else None)
        eaten.add(tile)
        if name == "OwnSuit" and frog == suits[tile[0]][tile[1]]:
            frogs = tuple(landing if each == frog else cell for each, cell in enumerate(before.frogs))
            pond = replace(pond, pads=before.pads, frogs=frogs)
        for each, cell in enumerate(pond.frogs):
            may_leave = name == "SwimHome" and turn >= 12 and cell and cell[0] == 0 and any(pond.face_up)
            if may_leave and pick(turn, [False, True]):
                pond = replace(pond, frogs=tuple(None if at == cell else at for at in pond.frogs))
                saved += hop.POINTS[each]
        story.append((pond.frogs, pond.pads, hop.score(pond) + saved))
    return story
