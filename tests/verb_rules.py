"""House rules that use the games' own verbs, each as a designer would type it."""

from itertools import pairwise

from simlib import HouseRule, choose, roll
from simlib import crocodile_hop as croc
from simlib import summ_herum as summ

# Crocodile Hop


class OwnSuit(HouseRule):
    """The crocodile misses if the frog of the tile's own suit makes the hop."""

    def after_move(self, turn):
        row, column = turn.before.face_up[turn.move.pile]
        is_own_suit = turn.move.frog == turn.before.suits[row][column]
        return turn.after.replace(bite=None) if is_own_suit else turn.after


class Regrow(HouseRule):
    """Once a game, you may give up the crowns frog to put an eaten pad back."""

    notes = {"eaten": 0}  # A bit for each pad. Those that were taken out at the start were not eaten.

    def before_move(self, position):
        suns, moons, crowns, arms = position.frogs
        eaten = [divmod(cell, 4) for cell in range(24) if crowns and position.notes["eaten"] >> cell & 1]
        pad = choose("Give up the crowns frog for a pad?", [False, *eaten], default=False, places=True)
        return (
            position.replace(frogs=[suns, moons, None, arms], pads=[*position.pads, pad]) if pad else position
        )

    def after_turn(self, turn):
        row, column = turn.before.face_up[turn.move.pile]
        return turn.after.replace(notes={"eaten": turn.after.notes["eaten"] | 1 << 4 * row + column})


class SwimHome(HouseRule):
    """After the twelfth tile, a frog on the top row may leave the pond and score in full."""

    def after_turn(self, turn):
        after = turn.after
        for frog, pad in zip(croc.Suit, after.frogs, strict=True):
            may_leave = turn.before.turn >= 12 and pad and pad[0] == 0 and not after.over
            if may_leave and choose(
                f"Does the {frog} frog leave?", [False, True], default=False, showing=after
            ):
                after = after.replace(saved=[*after.saved, frog])
        return after


class Cylinder(HouseRule):
    """The pond wraps from left to right, but not from top to bottom."""

    def allows(self, position, move):
        def stays_inside(route):
            rows = [row for row, _ in (position.frogs[move.frog], *route)]
            return all(abs(here - there) <= 1 for here, there in pairwise(rows))

        return move.frog is None or any(map(stays_inside, position.routes(move)))


class Echo(HouseRule):
    """A null tile repeats the distance of the last hop. Before the first hop it allows any, as usual."""

    notes = {"distance": 0}

    def allows(self, position, move):
        is_null = position.face_up[move.pile][0] == 5
        distances = {len(route) for route in position.routes(move)} if is_null else set()
        return not distances or position.notes["distance"] in {0, *distances}

    def after_move(self, turn):
        rank, _ = turn.before.face_up[turn.move.pile]
        if turn.move.frog is None or (rank == 5 and turn.after.notes["distance"]):
            return turn.after
        return turn.after.replace(notes={"distance": len(turn.before.routes(turn.move)[0])})


# Summ herum


class Beeline(HouseRule):
    """Before you roll, you may choose to fly exactly so many steps."""

    steps = 5

    def before_roll(self, position):
        is_taken = choose(f"Fly exactly {self.steps}?", [False, True], default=False)
        return position.replace(pips=self.steps) if is_taken else position


class FlyAgain(HouseRule):
    """After flying you may roll and fly again, but on a 1 that bee is captured."""

    def after_move(self, turn):
        after, bee = turn.after, turn.move.end
        if bee in (None, "blossom") or not choose("Roll again?", [False, True], default=False):
            return after
        pips = roll(after.rules.board.pips)
        if pips == 1:
            return after.caught(bee)
        flights = [move for move in after.flights(pips) if move.start == bee]
        return after.moved(choose("Which way?", flights, places=True)) if flights else after


class TurnRound(HouseRule):
    """On black the frog turns round, and sweeps the other way until the next black."""

    notes = {"clockwise": True}

    def after_move(self, turn):
        after, clockwise = turn.after, turn.after.notes["clockwise"]
        if after.face == "black":
            return after.replace(notes={"clockwise": not clockwise})
        return after.swept(after.face, clockwise).replace(face="black")


class Split(HouseRule):
    """You may split your roll between two bees."""

    notes = {"flown_to": -1}  # The square of the bee that has had its part, and may not fly again.

    def before_move(self, position):
        position = position.replace(notes={"flown_to": -1})
        parts = [steps for steps in range(1, position.pips) if position.flights(steps)]
        if not (steps := choose("How many steps for the first bee?", [0, *parts], default=0)):
            return position
        move = choose("Which flight?", position.flights(steps), places=True)
        square = move.end if isinstance(move.end, int) else -1
        return position.moved(move).replace(pips=position.pips - steps, notes={"flown_to": square})

    def allows(self, position, move):
        return move.start != position.notes["flown_to"]


POND_RULES = (OwnSuit, Regrow, SwimHome, Cylinder, Echo)
RACE_RULES = (Beeline, FlyAgain, TurnRound, Split)


def rules_with(rule, **changes):
    if rule in RACE_RULES:
        return summ.Rules(house=[rule()], **{"players": 2} | changes)
    return croc.Rules(house=[rule()], **changes)
