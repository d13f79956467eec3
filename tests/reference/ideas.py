"""Whole games under some of tests/ideas.py, with each idea written into the plain rules.

They are given the dice or the piles, what a rule's own die shows, and `pick(turn, options)` for every choice.
"""

from dataclasses import replace

from tests.reference import crocodile_hop as hop
from tests.reference import summ_herum as race


def race_game(idea, rules, tongue, dice, rolls, pick):
    """The tongue and the drops after each turn, and the winners."""
    seats = range(rules.players)
    bees, drops, tokens, story = (
        [["hive"] * rules.bees for _ in seats],
        [0 for _ in seats],
        [0 for _ in seats],
        [],
    )
    for turn, (pips, face) in enumerate(dice, 1):
        seat = (turn - 1) % rules.players
        if idea == "Tokens" and tokens[seat] and pick(turn, [False, True]):
            pips, tokens[seat] = next(rolls), tokens[seat] - 1
        moves = race.moves(rules, bees, tongue, seat, pips, face)
        move = pick(turn, moves | {(False, None, None)} if idea == "MayPass" else moves)
        bees, tongue, drops = race.play(rules, bees, tongue, drops, seat, move, "black")

        winners, last = [], [each for each in seats if drops[each] == min(drops)]
        if idea == "Teams":
            winners = list(seats[seat % 2 :: 2]) if sum(drops[seat % 2 :: 2]) >= 4 else []
        elif idea != "FinishTheRound" and drops[seat] == rules.drops:
            winners = [seat]
        if not winners:
            if idea == "LastWakesTheFrog" and face == "black" and len(last) == 1:
                face = pick(turn, ["yellow", "pink", "blue"])
            before, (bees, tongue) = bees, race.frog(rules, bees, tongue, face)
            tokens = [n + (before[each] != bees[each]) for each, n in enumerate(tokens)]
        if idea == "FinishTheRound" and seat == seats[-1] and max(drops) >= rules.drops:
            winners = [each for each in seats if drops[each] == max(drops)]
        story.append((tongue, tuple(drops)))
        if winners:
            return story, tuple(winners)
    return story, ()


def pond_game(idea, rules, pond, piles, rolls, pick):
    """The frogs and the score after each turn. `piles` has the face-down tiles, from the top."""
    flies, bonus, has_buried, story = {(0, 0), (2, 2), (4, 1)}, 0, False, []
    while any(pond.face_up):
        turn = len(story) + 1
        tops = [pond.face_up[pile] for pile in (0, 1) if piles[pile]]
        if idea == "Bury" and not has_buried and (tile := pick(turn, [False, *tops])):
            pile, face_up, has_buried = pond.face_up.index(tile), list(pond.face_up), True
            piles[pile].append(tile)
            face_up[pile] = piles[pile].pop(0)
            pond = replace(pond, face_up=tuple(face_up))
        moves = hop.moves(rules, pond)
        if idea == "HopAgain":
            awake = hop.moves(rules, replace(pond, hopped=None))
            moves = awake if any(landing for *_, landing in awake) else moves
        pile, frog, landing = pick(turn, moves)
        bonus -= idea == "HopAgain" and frog is not None and frog == pond.hopped
        if idea == "Flies" and landing in flies:
            flies, bonus = flies - {landing}, bonus + 1

        bitten = pond.face_up[pile]
        frogs = [landing if each == frog else cell for each, cell in enumerate(pond.frogs)]
        if idea == "SavingThrow" and bitten in frogs:
            around = {
                ((bitten[0] + down) % 6, (bitten[1] + right) % 4)
                for down, right in hop.STRAIGHT + hop.DIAGONAL
            }
            if (free := around & pond.pads - set(frogs)) and next(rolls) >= 4:
                frogs[frogs.index(bitten)] = pick(turn, free)
        move, tile = (pile, frog, None if frog is None else frogs[frog]), piles[pile] and piles[pile].pop(0)
        pond = hop.play(replace(pond, frogs=tuple(frogs)), move, tile or None)
        story.append((pond.frogs, hop.score(pond) + bonus))
    return story
